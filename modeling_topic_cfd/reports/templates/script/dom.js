// Users' text reaches the page only as text nodes and attributes.
const KANA = /[\u3040-\u30ff]/;

/** @returns {any} */
export function byId(id) {
  return document.getElementById(id);
}

/** @returns {any[]} */
export function all(selector) {
  return [...document.querySelectorAll(selector)];
}

// As in element("td.number", { title }, "12"). Children that are false or missing are left out.
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== false && value != null) made.setAttribute(name, value);
  }
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

// Without a language, browsers may draw Japanese with Chinese letter forms.
export function usersText(selector, ...children) {
  const made = element(selector, { dir: "auto" }, ...children);
  if (KANA.test(made.textContent)) made.lang = "ja";
  return made;
}

export function button(label, click, attributes = {}) {
  return element("button", { type: "button", click, ...attributes }, label);
}

// `options` are pairs of a value and a label.
export function fillMenu(menu, options, chosen) {
  fill(menu, options.map(([value, label]) => element("option", { value }, label)));
  menu.value = chosen;
  return menu;
}

export function goTo(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

// A control that is drawn again gets the focus back by its id. If it is gone, its section gets it.
export function keepingFocus(draw) {
  const before = document.activeElement;
  const section = before?.closest("section") ?? byId("sentences");
  draw();
  if (before === document.body || (before.isConnected && before.checkVisibility())) return;
  const again = before.id && byId(before.id);
  (again && again.checkVisibility() ? again : section).focus({ preventScroll: true });
}

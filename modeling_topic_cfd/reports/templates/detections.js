"use strict";
// Users' text reaches the page only as text nodes. Only one page of rows is ever drawn.
const PAGE_SIZE = 25;
const KANA = /[\u3040-\u30ff]/;
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const filters = all("[data-filter]");
const namesIn = (menu) => new Map([...menu.options].map((option) => [option.value, option.text]));
const topicNames = namesIn(byId("topic"));
const wishNames = namesIn(byId("wish"));
const valuesOf = data.columns.map((column) => new Map(column.used.map((code, place) => [code, column.values[place]])));
let matches = [];
let page = 0;
let searchable = null;

// Case, accents and full-width forms don't matter. Japanese voicing marks do, so they are put back.
function folded(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").normalize("NFC");
}

function cells(index) {
  return data.columns.map((column, place) => valuesOf[place].get(column.codes[index]));
}

function searchableTexts() {
  return data.parts.map((parts, index) => folded([parts.map(([, text]) => text).join(""), ...cells(index)].join("\n")));
}

function select() {
  const terms = folded(byId("search").value).split(/\s+/).filter(Boolean);
  if (terms.length) searchable ??= searchableTexts();
  const conditions = filters.map((menu, place) => [menu, data.columns[place].codes])
    .concat([[byId("wish"), data.wish], [byId("topic"), data.topic]])
    .filter(([menu]) => menu.value !== "")
    .map(([menu, codes]) => [Number(menu.value), codes]);
  const order = byId("order").value;
  // Asks arrive in the order of their wishes.
  const compare = {
    wish: () => 0,
    0: (first, second) => data.row[first] - data.row[second],
  }[order] ?? ((first, second) => Number(order) * (data.probability[first] - data.probability[second]));
  matches = [...data.row.keys()]
    .filter((index) => conditions.every(([wanted, codes]) => codes[index] === wanted))
    .filter((index) => terms.every((term) => searchable[index].includes(term)))
    .sort(compare);
  show(0);
}

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

// Without a language, browsers may draw Japanese with Chinese letter forms.
function withLanguage(node) {
  if (KANA.test(node.textContent)) node.lang = "ja";
  return node;
}

function topicCell(topic) {
  return Object.assign(element("td", "number", topic < 0 ? "–" : topic), { title: topicNames.get(String(topic)) ?? "" });
}

function tableRow(index) {
  const parts = data.parts[index].map(([kind, text]) => (kind ? element("mark", kind, text) : text));
  return element("tr", "",
    withLanguage(Object.assign(element("td", "sentence", ...parts), { dir: "auto" })),
    ...(byId("wish").hidden ? [] : [element("td", "value", wishNames.get(String(data.wish[index])) ?? "Asks for nothing")]),
    ...(byId("topic").hidden ? [] : [topicCell(data.topic[index])]),
    ...cells(index).map((cell) => element("td", "value", cell)),
    byId("wish").hidden
      ? element("td", "number", `${Math.round(100 * data.probability[index])}%`)
      : element("td", "value", data.form[index] ?? "–"),
    element("td", "number", data.row[index]));
}

function show(wanted) {
  page = wanted;
  const first = page * PAGE_SIZE;
  const last = Math.min(first + PAGE_SIZE, matches.length);
  const [from, to, total] = [first + 1, last, matches.length].map((count) => count.toLocaleString("en"));
  byId("rows").replaceChildren(...matches.slice(first, last).map(tableRow));
  byId("status").textContent = matches.length ? `${from}–${to} of ${total}` : "No sentence matches";
  byId("previous").disabled = page === 0;
  byId("next").disabled = last === matches.length;
}

function chooseUnit(unit) {
  for (const button of all("[data-choose]")) button.setAttribute("aria-pressed", button.dataset.choose === unit);
  for (const block of all("[data-unit]")) block.hidden = block.dataset.unit !== unit;
}

// A link names a wish or a topic, and may name the group that it stands in.
function follow({ wish = "", topic = "", within = "{}" }) {
  const groups = JSON.parse(within);
  filters.forEach((menu, place) => (menu.value = groups[place] ?? ""));
  byId("search").value = "";
  byId("wish").value = wish;
  byId("topic").value = topic;
  select();
}

byId("search").addEventListener("input", select);
for (const menu of all("select")) menu.addEventListener("change", select);
byId("previous").addEventListener("click", () => show(page - 1));
byId("next").addEventListener("click", () => show(page + 1));
for (const button of all("[data-choose]")) button.addEventListener("click", () => chooseUnit(button.dataset.choose));
for (const link of all("[data-wish], [data-topic]")) link.addEventListener("click", () => follow(link.dataset));
all("blockquote, q").forEach(withLanguage);
byId("legend").hidden = !data.parts.some((parts) => parts.some(([kind]) => kind));
select();

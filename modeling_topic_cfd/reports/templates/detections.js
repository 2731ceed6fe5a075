"use strict";
// Users' text reaches the page only as text nodes. Only one page of rows is ever drawn.
const PAGE_SIZE = 25;
const KANA = /[\u3040-\u30ff]/;
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const filters = all("[data-filter]");
const topicNames = new Map([...byId("topic").options].map((option) => [option.value, option.text]));
let matches = [];
let page = 0;
let searchable = null;

// Case, accents and full-width forms don't matter. Japanese voicing marks do, so they are put back.
function folded(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").normalize("NFC");
}

function searchableTexts() {
  const columns = data.columns.map((column) => ({ codes: column.codes, values: column.values.map(folded) }));
  return data.parts.map((parts, index) => {
    const sentence = folded(parts.map(([, text]) => text).join(""));
    return [sentence, ...columns.map((column) => column.values[column.codes[index]])].join("\n");
  });
}

function select() {
  const terms = folded(byId("search").value).split(/\s+/).filter(Boolean);
  if (terms.length) searchable ??= searchableTexts();
  const conditions = [[byId("topic"), data.topic], ...filters.map((menu, place) => [menu, data.filters[place].codes])]
    .filter(([menu]) => menu.value !== "")
    .map(([menu, codes]) => [Number(menu.value), codes]);
  const direction = Number(byId("order").value);
  matches = [...data.row.keys()]
    .filter((index) => conditions.every(([wanted, codes]) => codes[index] === wanted))
    .filter((index) => terms.every((term) => searchable[index].includes(term)))
    .sort((first, second) => direction * (data.probability[first] - data.probability[second]));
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

function tableRow(index) {
  const parts = data.parts[index].map(([kind, text]) =>
    kind ? Object.assign(element("mark", kind, text), { title: kind }) : text);
  const topic = element("td", "number", data.topic[index] < 0 ? "–" : data.topic[index]);
  topic.title = topicNames.get(String(data.topic[index])) ?? "";
  return element("tr", "",
    element("td", "number", data.row[index]),
    withLanguage(Object.assign(element("td", "sentence", ...parts), { dir: "auto" })),
    element("td", "number", data.probability[index].toFixed(3)),
    ...(byId("topic").hidden ? [] : [topic]),
    ...data.columns.map((column) => element("td", "value", column.values[column.codes[index]])));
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

function chooseTopic(topic) {
  for (const control of [byId("search"), ...filters]) control.value = "";
  byId("topic").value = topic;
  select();
}

byId("search").addEventListener("input", select);
for (const menu of all("select")) menu.addEventListener("change", select);
byId("previous").addEventListener("click", () => show(page - 1));
byId("next").addEventListener("click", () => show(page + 1));
for (const button of all("[data-choose]")) button.addEventListener("click", () => chooseUnit(button.dataset.choose));
for (const link of all("[data-topic]")) link.addEventListener("click", () => chooseTopic(link.dataset.topic));
all("blockquote").forEach(withLanguage);
byId("legend").hidden = !data.parts.some((parts) => parts.some(([kind]) => kind));
select();

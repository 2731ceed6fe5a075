// The sentences, with their search, filters and pages. Only one page of rows is ever drawn.
import { change, oneOf, view } from "./address.js";
import { choiceBox, offerChoices } from "./choosing.js";
import { documentsOf } from "./counting.js";
import { codeOf, data, isListed, listedValue, ranking, wordsOf } from "./data.js";
import { byId, element, fill, fillMenu, goTo } from "./dom.js";
import { capitalized, counted, number } from "./format.js";
import { chosenSort, filterName } from "./links.js";
import { wishOptions } from "./menus.js";
import { quote } from "./quote.js";
import { folded, termsOf } from "./search.js";
import { rankedWishes, state, wishOfLine, wishWithKey } from "./state.js";

const PAGE_SIZE = 25;
const SENTENCE_LENGTH = 400;

const filtered = data.columns.slice(0, data.filters);
const hasTopics = !byId("topic").hidden;
const foldedOnce = new Map();
let page = { number: 1, last: 1 };

function foldedText(text) {
  if (!foldedOnce.has(text)) foldedOnce.set(text, folded(text));
  return foldedOnce.get(text);
}

// The texts of a row beside its sentence, each with its column's title.
function cellsOf(line) {
  return [
    ...(ranking ? [["Wish", wishOfLine(line)?.name ?? "Asks for nothing"]] : []),
    ...(hasTopics ? [["Topic", String(listedValue("topic", line)).replace("-1", "none")]] : []),
    ...filtered.map((column) => [column.title, column.values[codeOf(column, line)]]),
    ...data.texts.shown.map(({ title, values }) => [title, values[wordsOf(line).text]]),
    ...(ranking ? [] : [["Sure", `${Math.round(100 * listedValue("probability", line))}%`]]),
  ];
}

// Only what can be seen, and no column that has a menu: "5" would find every five-star review.
function matches(line, terms) {
  const { sentence, text } = wordsOf(line);
  const words = data.showsText ? data.texts.sentences[text].join(" ") : sentence;
  const texts = [words, wishOfLine(line)?.name ?? "", ...data.texts.shown.map(({ values }) => values[text])];
  return terms.every((term) => texts.some((each) => foldedText(each).includes(term)));
}

function inOrder(lines, order) {
  if (order === "file") return lines.sort((one, other) => data.document[one] - data.document[other]);
  if (order !== "wish") {
    const sign = order === "surest" ? -1 : 1;
    return lines.sort((one, other) => sign * (listedValue("probability", one) - listedValue("probability", other)));
  }
  const wishes = new Set([...rankedWishes(chosenSort()), ...rankedWishes(chosenSort(), "regret"), ...state.wishes]);
  const places = new Map([...wishes].map((wish, place) => [wish, place]));
  const placed = lines.map((line) => [places.get(wishOfLine(line)) ?? places.size, line]);
  return placed.sort((one, other) => one[0] - other[0]).map(([, line]) => line);
}

// It sets each menu from the address, and gives the lines that they choose.
function chosenLines() {
  const now = view();
  const set = (menu, value) => menu.value = oneOf(value, [...menu.options].map((option) => option.value));
  const wish = ranking && wishWithKey(now.wish);
  if (ranking) fillMenu(byId("wish"), [["", "Any wish"], ...wishOptions(() => true, wish)], wish?.key ?? "");
  if (byId("search").value !== (now.search ?? "")) byId("search").value = now.search ?? "";
  let lines = wish?.lines ?? [...data.document.keys()];
  filtered.forEach((column, place) => {
    const code = set(byId(filterName(place)), now[filterName(place)]);
    if (code) lines = lines.filter((line) => codeOf(column, line) === Number(code));
  });
  const [topic, terms] = [set(byId("topic"), now.topic), termsOf(now.search ?? "")];
  const listed = lines.filter((line) =>
    isListed(line) && (!topic || listedValue("topic", line) === Number(topic)) &&
    (!terms.length || matches(line, terms))
  );
  // What is not listed can be counted, but not searched.
  const unlisted = topic || terms.length || !ranking ? 0 : lines.length - listed.length;
  return { lines: inOrder(listed, set(byId("order"), now.order)), unlisted };
}

function row(line) {
  const cells = cellsOf(line).map(([title, text]) =>
    element("td.value", { "data-name": capitalized(title) }, element("bdi", {}, text))
  );
  return element(
    "tr",
    {},
    ranking && element("td.choice", {}, choiceBox(line)),
    element("td.sentence", {}, quote(line, SENTENCE_LENGTH, data.showsText)),
    cells,
  );
}

export function drawTable() {
  const { lines, unlisted } = chosenLines();
  const last = Math.max(1, Math.ceil(lines.length / PAGE_SIZE));
  page = { number: Math.min(last, Math.max(1, Math.floor(Number(view().page)) || 1)), last };
  const first = (page.number - 1) * PAGE_SIZE;
  const shown = lines.slice(first, first + PAGE_SIZE);
  if (ranking) offerChoices(lines);
  const titles = shown.length ? cellsOf(shown[0]).map(([title]) => element("th.value", {}, capitalized(title))) : [];
  fill(byId("titles"), ranking && element("th.choice"), element("th", {}, "Sentence"), titles);
  fill(byId("rows"), shown.map(row)).closest(".card").hidden = !shown.length;

  const documents = documentsOf(lines).length;
  const found = `${counted(lines.length, "sentence")}${documents < lines.length ? ` in ${counted(documents)}` : ""}`;
  const range = last > 1 ? `${number(first + 1)}–${number(first + shown.length)} of ` : "";
  const left = unlisted > 0 &&
    `. The page has no room for ${number(unlisted)}${lines.length ? " more" : ""}, which the figures count`;
  fill(byId("status"), lines.length ? range + found : unlisted ? "None is listed" : "No sentence matches", left);
  byId("pager").hidden = last === 1;
  byId("previous").disabled = page.number === 1;
  byId("next").disabled = page.number === last;
}

export function watchTable() {
  byId("search").addEventListener(
    "input",
    ({ target }) => change({ search: target.value, page: "" }, "search" in view()),
  );
  for (const menu of byId("filters").querySelectorAll("select")) {
    menu.addEventListener("change", () => change({ [menu.id]: menu.value, page: "" }));
  }
  for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
    byId(id).addEventListener("click", () => {
      change({ page: page.number + step });
      goTo("listing");
    });
  }
}

// Links to the sentences of a wish or a topic, and the order that the reader chose for wishes.
import { addressOf, change, oneOf, view } from "./address.js";
import { data, ranking } from "./data.js";
import { element, goTo } from "./dom.js";
import { shortened } from "./format.js";

export const SORTS = [
  ["documents", `Most ${data.noun}s`],
  ...(ranking?.rated ? [["stars", "Most stars at stake"]] : []),
  ...(ranking?.thumbsUp ? [["thumbs-up", "Most thumbs-up"]] : []),
];

export function chosenSort() {
  return oneOf(view().sort, [ranking.sort, ...SORTS.map(([sort]) => sort)]);
}

export function filterName(place) {
  return `by${place + 1}`;
}

// A link clears the table's other choices, so that it lists what it says.
function only(values) {
  const filters = Object.fromEntries(data.columns.map((_, place) => [filterName(place), ""]));
  return { ...filters, search: "", wish: "", topic: "", page: "", ...values, at: "sentences" };
}

export function showSentences(values) {
  change(only(values));
  goTo("sentences");
}

export function wishLink(wish, filters = {}, label = shortened(wish.name, 120)) {
  const values = { ...filters, wish: wish.key };
  const click = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showSentences(values);
  };
  return element("a.wish-link", { href: addressOf(only(values)), click }, element("bdi", {}, label));
}

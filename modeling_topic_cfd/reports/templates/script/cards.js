// A top ten for each value of a column.
import { countBy } from "./counting.js";
import { data, ranking } from "./data.js";
import { byId, element, fill } from "./dom.js";
import { counted, digitsFor, number, percent } from "./format.js";
import { filterName, wishLink } from "./links.js";
import { rankedWishes, testedGroupOf } from "./state.js";

// For each card its wishes with their counts. Wishes that came up once have no order, and are left out.
function topsOf({ columns, cards }) {
  const placeOf = (codes) =>
    codes.reduce((place, code, at) => place * data.columns[columns[at]].values.length + code, 0);
  const tops = new Map(cards.map(({ codes }) => [placeOf(codes), []]));
  for (const wish of rankedWishes("documents")) {
    const counts = countBy(
      wish.documents,
      (document) => placeOf(columns.map((at) => data.columns[at].codes[document])),
    );
    for (const [place, count] of counts) if (count > 1) tops.get(place)?.push({ wish, count });
  }
  return [...tops.values()].map((top) => top.sort((one, other) => other.count - one.count).slice(0, ranking.top));
}

function card({ name, codes, size, marks }, top, columns) {
  const filters = Object.fromEntries(columns.map((column, at) => [filterName(column), codes[at]]));
  const digits = digitsFor(top.map(({ count }) => count / size));
  const rows = top.map(({ wish, count }) => {
    const mark = Object.keys(marks).length > 0 && marks[testedGroupOf(wish)];
    return element(
      "tr",
      {},
      element("td.name", {}, wishLink(wish, filters), mark && element("span.mark", {}, mark)),
      element("td.number", {}, element("b", {}, number(count))),
      size && element("td.number.interval", {}, percent(count / size, digits)),
    );
  });
  const heading = element(
    "div.heading",
    {},
    element("h3", {}, element("bdi", {}, name)),
    size && element("small", {}, counted(size)),
  );
  return element("article.card.group-top", {}, heading, element("table", {}, rows));
}

export function drawCards() {
  const sections = ranking.breakdowns.map((breakdown) => {
    const { title, columns, cards, leftOut } = breakdown;
    const drawn = topsOf(breakdown).map((top, at) => top.length > 0 && card(cards[at], top, columns));
    const more = leftOut > 0 && ` ${counted(leftOut, "other group is", "other groups are")} not shown.`;
    return drawn.some(Boolean) && [
      element("h2", {}, `Top wishes by ${title}`),
      element("p.lead", {}, `The ${data.noun}s with each wish that came up more than once.`, more),
      element("div.cards.groups", {}, drawn),
    ];
  });
  fill(byId("groups"), sections);
}

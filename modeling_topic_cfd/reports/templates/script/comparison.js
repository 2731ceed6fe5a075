// The section that compares two periods, versions, platforms or products.
import { change, view } from "./address.js";
import { compare, figuresOf, isComparable, usualSides } from "./changes.js";
import { isRanked } from "./counting.js";
import { data, ranking } from "./data.js";
import { byId, element, fill, fillMenu } from "./dom.js";
import { capitalized, counted, digitsFor, number, percent, signed } from "./format.js";
import { chosenSort, wishLink } from "./links.js";
import { rankedWishes, state } from "./state.js";

const MOST_MARKED = 30;
const MOST_NAMED = 5;

export const comparable = ranking?.hasAll
  ? [...data.columns.keys()].filter((at) => isComparable(data.columns[at]))
  : [];

let last = { key: "", comparison: null };

function chosenSides() {
  const { compare: column, first, second } = view();
  const place = comparable.find((at) => String(at) === column) ?? ranking.versus?.column ?? comparable[0];
  const range = (text = "") => {
    const ends = text.split("-").map(Number);
    return ends.length === 2 && ends.every((code) => data.columns[place].given.includes(code)) ? ends : null;
  };
  const isWhole = range(first) && (range(second) || !data.columns[place].isOrdered);
  return isWhole ? { column: place, first: range(first), second: range(second) } : usualSides(place);
}

export function currentComparison() {
  if (!comparable.length) return null;
  const sides = chosenSides();
  const key = JSON.stringify([state.version, sides]);
  if (last.key !== key) last = { key, comparison: compare(state.wishes.filter(isRanked), sides) };
  return last.comparison;
}

export function changeMark({ mark, growth }, where = "") {
  return element(
    `span.mark.${growth > 0 ? "up" : "down"}`,
    {},
    `${growth > 0 ? "▲" : "▼"} ${capitalized(mark)}${where}`,
  );
}

function sideMenus(sides, name, label) {
  const { given, values, isOrdered } = data.columns[sides.column];
  const options = [
    ...(name === "second" && !isOrdered ? [["", "All the rest"]] : []),
    ...given.map((code) => [code, values[code]]),
  ];
  const menu = (end) => {
    const choose = ({ target: { value } }) => {
      const ends = [0, 1].map((each) => each === end || !isOrdered ? Number(value) : sides[name][each]);
      const chosen = { ...sides, [name]: value === "" ? null : ends[0] <= ends[1] ? ends : [value, value] };
      change({ compare: sides.column, first: chosen.first.join("-"), second: chosen.second?.join("-") });
    };
    const attributes = {
      id: `${name}-${end}`,
      "aria-label": `${label}${isOrdered ? [", from", ", to"][end] : ""}`,
      change: choose,
    };
    return fillMenu(element("select", attributes), options, sides[name]?.[end] ?? "");
  };
  return element("span.side", {}, name === "second" && "against", menu(0), isOrdered && ["to", menu(1)]);
}

// It would be marked if it were the only wish compared.
function isHint({ mark, chance }) {
  return !mark && chance !== null && chance <= ranking.falseMarkChance;
}

// `changes` start with the one that grew most.
function verdict({ names, comparisons, isOrdered }, changes) {
  if (!comparisons) {
    return `No wish is in ${ranking.leastTested} or more of these ${data.noun}s, which is too few to compare.`;
  }
  const sentence = (tag, lead, some) => {
    const links = some.slice(0, MOST_NAMED).flatMap(({ wish }, place) => [place > 0 && ", ", wishLink(wish)]);
    const more = some.length > MOST_NAMED && ` and ${number(some.length - MOST_NAMED)} more`;
    return some.length > 0 && element("span", {}, element(tag, {}, `${lead}: `), links, more, ". ");
  };
  const sides = [changes.filter((each) => each.growth > 0), changes.filter((each) => each.growth < 0).reverse()];
  const words = isOrdered ? ["grew", "fell"] : [`more common in ${names[1]}`, `more common in ${names[0]}`];
  return [
    !changes.some((each) => each.mark) &&
    element("b", {}, `No wish clearly ${isOrdered ? "grew or fell" : "differs"}. `),
    sides.map((some, at) => [
      sentence("b", `Clearly ${words[at]}`, some.filter((each) => each.mark)),
      sentence("span", `Possibly ${words[at]}`, some.filter(isHint)),
    ]),
  ];
}

function remarkOn(change) {
  if (isHint(change)) return `possibly ${change.growth > 0 ? "higher" : "lower"}`;
  return change.chance === null ? "too few to tell" : "may be chance";
}

function table({ names, sizes }, changes) {
  const figures = changes.map((each) => figuresOf(each, sizes));
  const digits = digitsFor(figures.map(({ first, second }) => Math.max(first.value, second.value)));
  const widest = Math.max(...figures.flatMap(({ difference }) => [-difference.low, difference.high]));
  const [points, place] = [(share) => signed(100 * share, digits), (share) => 50 + 50 * share / widest];
  const rows = changes.map((each, at) => {
    const { first, second, difference: { value, low, high } } = figures[at];
    const side = (share, which) =>
      element(
        "td.side",
        { "data-name": names[which] },
        element("b", {}, percent(share.value, digits)),
        element("small", {}, counted(each.counts[which])),
      );
    const whisker = [
      element("i", { style: `left:${place(low)}%;width:${place(high) - place(low)}%` }),
      element("span", { style: `left:${place(value)}%` }),
    ];
    return element(
      `tr${each.mark ? value > 0 ? ".up" : ".down" : ""}`,
      {},
      element("td.wish", {}, wishLink(each.wish)),
      side(first, 0),
      side(second, 1),
      element(
        "td.difference",
        { "data-name": "Difference" },
        element("b", {}, `${points(value)} points`),
        element("small", {}, `likely ${points(low)} to ${points(high)}`),
      ),
      element("td.whisker", {}, element("div", {}, whisker)),
      element(
        "td.verdict",
        {},
        each.mark ? changeMark(each) : element("small", {}, remarkOn(each)),
      ),
    );
  });
  const headings = [
    element("th", {}, "Wish"),
    names.map((name, at) => element("th.side", {}, name, element("small", {}, counted(sizes[at])))),
    element("th.difference", { colspan: 3 }, "Difference", element("small", {}, "in percentage points")),
  ];
  return element("table.compared", {}, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows));
}

export function drawComparison(top) {
  const [sides, comparison] = [chosenSides(), currentComparison()];
  const choose = ({ target }) => change({ compare: target.value, first: "", second: "" });
  const menu = element("select", { id: "compared-by", "aria-label": "What to compare", change: choose });
  fillMenu(menu, comparable.map((at) => [at, capitalized(data.columns[at].title)]), sides.column);
  fill(byId("sides"), menu, sideMenus(sides, "first", "First side"), sideMenus(sides, "second", "Second side"));

  const changes = (comparison?.changes ?? []).filter(({ wish, counts }) =>
    wish.kind === "product" && counts[0] + counts[1]
  );
  changes.sort((one, other) => other.growth - one.growth);
  const clearest = changes.filter((each) => each.chance !== null).sort((one, other) => one.chance - other.chance);
  const shown = new Set([
    ...rankedWishes(chosenSort()).slice(0, top),
    ...clearest.slice(0, MOST_MARKED).filter((each) => each.mark || isHint(each)).map(({ wish }) => wish),
  ]);
  const rows = changes.filter(({ wish }) => shown.has(wish));
  fill(
    byId("verdict"),
    comparison ? verdict(comparison, changes) : "Choose two sides that don’t overlap.",
  );
  fill(byId("compared"), rows.length > 0 && table(comparison, rows)).hidden = !rows.length;
  byId("allowance").hidden = !comparison?.comparisons;
  fill(byId("comparisons"), counted(comparison?.comparisons ?? 0, "wish", "wishes"));
}

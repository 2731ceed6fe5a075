// The wishes as they stand after the reader's edits.
import { countWishes, ranked } from "./counting.js";
import { ranking } from "./data.js";
import { corrected } from "./edits.js";

export const state = { version: 0, groups: [], groupOf: [], moved: [], wishes: [], wishOf: [] };

let orders = new Map();

export function recount() {
  const now = corrected();
  Object.assign(state, now, countWishes(now), { version: state.version + 1 });
  orders = new Map();
}

export function rankedWishes(sort, kind = "product") {
  const key = `${kind} ${sort}`;
  if (!orders.has(key)) orders.set(key, ranked(state.wishes, kind, sort));
  return orders.get(key);
}

export function wishWithKey(key) {
  return key ? state.wishOf[state.groups.findIndex((group) => group.key === key)] : undefined;
}

export function wishOfLine(line) {
  return state.wishOf[state.groupOf[line]];
}

// Some marks were tested when the page was made, and hold only while the wish has the same asks. This gives the
// group that they are listed under.
export function testedGroupOf(wish) {
  const given = ranking.asks.group;
  const names = new Set(wish.groups.map((group) => ranking.groups[group]?.name.toLowerCase()));
  const isMoved = state.moved.some(({ line, to }) => state.wishOf[to] === wish || state.wishOf[given[line]] === wish);
  return names.size > 1 || isMoved
    ? undefined
    : wish.lines.reduce((least, line) => Math.min(least, given[line]), Infinity);
}

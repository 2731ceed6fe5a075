// How each wish's share differs between two sides. A side is a range of a column's values, or null for all the rest.
import { repetitionOf } from "./counting.js";
import { data, ranking } from "./data.js";
import { chanceOf, clearOnes, difference, shareOf } from "./statistics.js";

export function isComparable(column) {
  return column.given.length > 1;
}

// The halves of what has an order, or else the largest value against the rest.
export function usualSides(place) {
  if (ranking.versus?.column === place) return ranking.versus;
  const { given, sizes, isOrdered } = data.columns[place];
  const middle = Math.ceil(given.length / 2);
  if (isOrdered) return { column: place, first: [given[0], given[middle - 1]], second: [given[middle], given.at(-1)] };
  const largest = given.reduce((best, code) => sizes[code] > sizes[best] ? code : best);
  const [first, second] = given.length === 2 ? given : [largest];
  return { column: place, first: [first, first], second: second === undefined ? null : [second, second] };
}

// Null if the sides overlap or one is empty. Of ordered sides the earlier comes first.
export function compare(wishes, { column: place, first, second }) {
  const column = data.columns[place];
  const within = ([from, to]) => column.given.filter((code) => from <= code && code <= to);
  const codes = [within(first), second ? within(second) : column.given.filter((code) => code !== first[0])];
  if (codes.some((own) => !own.length) || codes[0].some((code) => codes[1].includes(code))) return null;
  if (column.isOrdered) codes.sort((one, other) => one[0] - other[0]);
  const sideOf = [];
  codes.forEach((own, side) => own.forEach((code) => sideOf[code] = side));
  const sizes = codes.map((own) => own.reduce((sum, code) => sum + column.sizes[code], 0));
  const names = codes.map((own) => [...new Set([own[0], own.at(-1)])].map((code) => column.values[code]).join(" to "));
  if (!second) [sizes[1], names[1]] = [sizes[1] + column.restSize, "All the rest"];

  const changes = wishes.map((wish) => {
    const documents = wish.documents.filter((document) => sideOf[column.codes[document]] !== undefined);
    const later = documents.filter((document) => sideOf[column.codes[document]]).length;
    const [counts, repetition] = [[documents.length - later, later], repetitionOf(documents)];
    const chance = documents.length >= ranking.leastTested ? chanceOf(counts, sizes, repetition) : null;
    return { wish, counts, repetition, chance, growth: counts[1] / sizes[1] - counts[0] / sizes[0], mark: null };
  });
  const tested = changes.filter(({ chance }) => chance !== null);
  for (const change of clearOnes(tested, ranking.falseMarkChance)) change.mark = markOf(change, column.isOrdered);
  return { names, sizes, changes, comparisons: tested.length, isOrdered: column.isOrdered };
}

// Apart from `compare`, because intervals are slow and only those that are shown are needed.
export function figuresOf({ counts, repetition }, sizes) {
  const [first, second] = counts.map((count, side) => shareOf(count, sizes[side], repetition));
  return { first, second, difference: difference(first, second) };
}

function markOf({ counts, growth }, isOrdered) {
  if (!isOrdered) return growth > 0 ? "more common" : "less common";
  return growth > 0 ? (counts[0] ? "rising" : "new") : counts[1] ? "falling" : "gone";
}

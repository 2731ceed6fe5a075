// From groups of asks to ranked wishes, as wish_ranking/counting.py does it.
import { data, isListed, ranking, wordsOf } from "./data.js";

const WEIGHTS = {
  documents: (wish) => wish.documents.length,
  stars: (wish) => wish.rating?.atStake ?? 0,
  "thumbs-up": (wish) => wish.thumbsUp ?? 0,
};

// Groups of one name and kind become one wish. `wishOf` has it for each group.
export function countWishes({ groups, groupOf }) {
  const named = new Map();
  const wishOf = groups.map(({ key, name, kind, isDropped, isPile, isNew }, number) => {
    const identity = isPile ? key : `${kind} ${Boolean(isDropped)} ${name.toUpperCase().toLowerCase()}`;
    if (!named.has(identity)) named.set(identity, { key, name, kind, isDropped, isPile, isNew, groups: [], lines: [] });
    named.get(identity).groups.push(number);
    return named.get(identity);
  });
  groupOf.forEach((group, line) => wishOf[group].lines.push(line));
  const wishes = [...named.values()];
  for (const wish of wishes) {
    const documents = documentsOf(wish.lines);
    const thumbsUp = ranking.thumbsUp && documents.reduce((sum, document) => sum + ranking.thumbsUp[document], 0);
    Object.assign(wish, { documents, thumbsUp, rating: ratingOf(documents) });
  }
  return { wishes, wishOf };
}

export function isRanked(wish) {
  return !wish.isPile && !wish.isDropped && (wish.kind === "product" || wish.kind === "regret");
}

export function ranked(wishes, kind, sort) {
  const weight = WEIGHTS[sort];
  return wishes.filter((wish) => isRanked(wish) && wish.kind === kind && wish.lines.length)
    .sort((one, other) => weight(other) - weight(one) || other.documents.length - one.documents.length);
}

export function documentsOf(lines) {
  return [...new Set(lines.map((line) => data.document[line]))];
}

// How many of these documents count as one, because an author who has a wish tends to repeat it.
export function repetitionOf(documents) {
  if (!ranking.authors || !documents.length) return 1;
  const counts = countBy(documents, (document) => ranking.authors[document]);
  return [...counts.values()].reduce((sum, count) => sum + count ** 2, 0) / documents.length;
}

export function countBy(items, keyOf) {
  const counts = new Map();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

function ratingOf(documents) {
  const given = ranking.ratings ? documents.map((each) => ranking.ratings[each]).filter((each) => each !== null) : [];
  if (!given.length) return null;
  const sum = given.reduce((total, rating) => total + rating);
  const rest = ranking.rated > given.length ? (ranking.ratingSum - sum) / (ranking.rated - given.length) : null;
  return { mean: sum / given.length, rest, atStake: rest === null ? null : rest - ranking.ratingSum / ranking.rated };
}

// Lines come with each wish's quotes first.
export function quotesOf(wish, most) {
  const quotes = new Map();
  for (const line of wish.lines) {
    if (quotes.size === most) break;
    const sentence = isListed(line) && wordsOf(line).sentence.toLowerCase();
    if (sentence && !quotes.has(sentence)) quotes.set(sentence, line);
  }
  return [...quotes.values()];
}

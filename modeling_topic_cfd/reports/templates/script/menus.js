// Wishes as the options of a menu.
import { isRanked } from "./counting.js";
import { number, shortened } from "./format.js";
import { chosenSort } from "./links.js";
import { rankedWishes, state } from "./state.js";

// A longer menu is slow to draw, and nobody reads it. The search finds the others by their names.
const MOST_OF_A_KIND = 300;

export function wishOptions(isOffered, needed = undefined) {
  const kinds = [
    rankedWishes(chosenSort()),
    rankedWishes(chosenSort(), "regret"),
    state.wishes.filter((wish) => !isRanked(wish) && wish.lines.length),
  ];
  const wishes = new Set([...kinds.flatMap((some) => some.slice(0, MOST_OF_A_KIND)), needed]);
  return [...wishes].filter((wish) => wish && isOffered(wish)).map((wish) => {
    const sort = wish.isDropped ? "Dropped: " : wish.kind === "regret" && !wish.isPile ? "Regret: " : "";
    return [wish.key, `${sort}${shortened(wish.name, 60)} (${number(wish.documents.length)})`];
  });
}

// As the file of groups reads it.
export function tidyName(typed) {
  return typed.replace(/\s+/g, " ").trim();
}

// One wish, above its sentences: its name, its trend, and what could be added to it.
import { view } from "./address.js";
import { isRanked, quotesOf } from "./counting.js";
import { isListed, ranking } from "./data.js";
import { button, byId, element, fill, fillMenu, goTo } from "./dom.js";
import { drop, merge, move, rename } from "./edits.js";
import { counted } from "./format.js";
import { chosenSort, wishLink } from "./links.js";
import { tidyName, wishOptions } from "./menus.js";
import { quote } from "./quote.js";
import { rankedWishes, state, wishOfLine, wishWithKey } from "./state.js";
import { formsOf } from "./summary.js";
import { trend } from "./trend.js";

const MOST_OFFERED = 4;
const QUOTE_LENGTH = 130;

// The nearest of each of the wish's groups first.
function near(wish, name) {
  const placed = wish.groups.flatMap((group) => [...(state.groups[group][name] ?? []).entries()]);
  return placed.sort((one, other) => one[0] - other[0]).map(([, each]) => each);
}

function offers(title, items) {
  return items.length > 0 && element("div.offers", {}, element("h3", {}, title), element("ul", {}, items));
}

function likelyMerges(wish) {
  const others = [...new Set(near(wish, "nearGroups").map((group) => state.wishOf[group]))];
  return others.filter((other) => other !== wish && isRanked(other) && other.lines.length).slice(0, MOST_OFFERED).map(
    (other, place) => {
      const quotes = quotesOf(other, 1).map((line) => quote(line, QUOTE_LENGTH));
      const about = element("div", {}, wishLink(other), element("small", {}, counted(other.documents.length)), quotes);
      return element(
        "li",
        {},
        about,
        button("Merge", () => merge(other, wishWithKey(wish.key)), {
          id: `merge-${place}`,
          "aria-label": `Merge ${other.name} into this wish`,
        }),
      );
    },
  );
}

function nearestSentences(wish) {
  const loose = [...new Set(near(wish, "nearAsks"))].filter((line) =>
    isListed(line) && wishOfLine(line).key === "ungrouped"
  );
  return loose.slice(0, MOST_OFFERED + 1).map((line, place) =>
    element(
      "li",
      {},
      quote(line, QUOTE_LENGTH),
      button("Add", () => move([line], wish), { id: `add-${place}`, "aria-label": "Add this sentence" }),
    )
  );
}

function applyName() {
  const [wish, typed] = [wishWithKey(view().wish), tidyName(byId("name")?.value ?? "")];
  if (wish && !wish.isPile && typed && typed !== wish.name) rename(wish, typed);
}

function actions(wish) {
  const name = element("input", { id: "name", value: wish.name, dir: "auto", "aria-label": "The wish’s name" });
  name.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && applyName());
  const target = element("select", { id: "merge-into", "aria-label": "The wish to merge this one into" });
  fillMenu(target, [["", "Merge into…"], ...wishOptions((other) => other !== wish && isRanked(other))], "");
  return element(
    "div.controls",
    {},
    element("span.pair.wide", {}, name, button("Rename", applyName, { id: "rename" })),
    element(
      "span.pair",
      {},
      target,
      button("Merge", () => target.value ? merge(wish, wishWithKey(target.value)) : target.focus(), { id: "merge" }),
    ),
    button(wish.isDropped ? "Bring back" : "Drop", () => drop(wish, !wish.isDropped), { id: "drop" }),
  );
}

// A wish that was dropped has no rank, and the next is the one that has taken its place.
let lastRank = 0;

function steps(wish) {
  const wishes = rankedWishes(chosenSort());
  const rank = wishes.indexOf(wish) + 1;
  const next = wishes[rank || (wish.isDropped ? lastRank - 1 : -1)];
  lastRank = rank || lastRank;
  const standing = rank ? `Rank ${rank}` : wish.isDropped ? "Dropped" : "Regret";
  const about = `${standing} · ${counted(wish.documents.length)}${wish.lines.length ? `: ${formsOf(wish)}` : ""}`;
  const back = button("↑ Ranking", () => goTo("wishes"), { class: "plain" });
  return element(
    "div.heading",
    {},
    element("small", {}, about),
    element("span.steps", {}, back, next && wishLink(next, {}, "Next wish →")),
  );
}

// A name that was typed is not lost when the reader goes on without confirming it.
export function watchPanel() {
  for (const part of [byId("panel"), byId("save")]) {
    part.addEventListener("click", ({ target }) => target.closest("a, button") && applyName(), true);
  }
}

export function drawPanel() {
  const wish = wishWithKey(view().wish);
  byId("panel").hidden = !wish || wish.isPile;
  if (byId("panel").hidden) return;
  fill(
    byId("panel"),
    steps(wish),
    actions(wish),
    ranking.timeline && wish.documents.length >= ranking.leastTested && trend(wish, 3),
    !wish.isDropped &&
      element(
        "div.asides",
        {},
        offers("The same wish?", likelyMerges(wish)),
        offers("Near it, and in no group", nearestSentences(wish)),
      ),
  );
}

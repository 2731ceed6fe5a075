// The ranking: its headline, the top wishes, and what else was found.
import { change, view } from "./address.js";
import { changeMark, currentComparison } from "./comparison.js";
import { countBy, documentsOf, isRanked, quotesOf, repetitionOf } from "./counting.js";
import { data, ranking } from "./data.js";
import { byId, element, fill, fillMenu } from "./dom.js";
import { capitalized, counted, digitsFor, number, percent, signed } from "./format.js";
import { chosenSort, SORTS, wishLink } from "./links.js";
import { quote } from "./quote.js";
import { rankedWishes, state, testedGroupOf } from "./state.js";
import { shareOf } from "./statistics.js";
import { trend } from "./trend.js";

const QUOTE_LENGTH = 110;
const MORE = 20;

export function topCount() {
  return Math.max(ranking.top, Math.floor(Number(view().top)) || 0);
}

function documentsWith(wishes) {
  return documentsOf(wishes.flatMap((wish) => wish.lines)).length;
}

function headline(top) {
  const asking = documentsWith(state.wishes.filter((wish) => wish.kind === "product"));
  if (!asking) return "No wish about the product or service was found.";
  const covers = top.length === 1 ? "The wish below covers" : `The top ${top.length} cover`;
  return [
    element("b", {}, counted(asking), ranking.size && ` (${percent(asking / ranking.size)})`),
    ` ${asking === 1 ? "asks" : "ask"} for a change to the product or service. `,
    top.length ? `${covers} ${number(documentsWith(top))} of them.` : "No two ask for the same thing.",
  ];
}

export function formsOf(wish) {
  const pairs = new Map(wish.lines.map((line) => [`${data.document[line]} ${ranking.asks.form[line]}`, line]));
  const counts = countBy(pairs.values(), (line) => ranking.forms[ranking.asks.form[line]]);
  return [...counts].map(([form, count]) => `${number(count)} as a ${form}`).join(", ");
}

function shareCell({ value, low, high }, digits, longest) {
  const width = (share) => `${(100 * share / longest).toFixed(1)}%`;
  return element(
    "td.share",
    {},
    element("b", {}, percent(value, digits)),
    element("small", {}, `likely ${percent(low, digits)} to ${percent(high, digits)}`),
    element(
      "div.range",
      {},
      element("span", { style: `width:${width(value)}` }),
      element("i", { style: `left:${width(low)};width:${width(high - low)}` }),
    ),
  );
}

function ratingCell({ rating }) {
  if (!rating) return element("td.rating", {}, element("small", {}, "not rated"));
  const title = rating.rest !== null && `All other ${data.noun}s: ${rating.rest.toFixed(1)} of ${ranking.scale}`;
  const stake = rating.atStake !== null && element("small", {}, `${signed(rating.atStake, 3)} at stake`);
  return element("td.rating", { title }, element("b", {}, rating.mean.toFixed(1)), ` of ${ranking.scale}`, stake);
}

function marksOf(wish, comparison) {
  const tested = state.groups[testedGroupOf(wish)]?.marks ?? [];
  const compared = comparison?.isOrdered && comparison.changes.find((each) => each.wish === wish && each.mark);
  const isSaid = compared?.growth > 0 && tested.some((text) => text.startsWith("Rising since"));
  return [
    wish.documents.length < ranking.leastTested && element("span.flag", {}, "rare"),
    wish.isNew && element("span.flag", {}, "not in the saved groups"),
    compared && !isSaid && changeMark(compared, ` in ${comparison.names[1]}`),
    ...tested.map((text) => element(`span.mark${text.startsWith("Rising") ? ".up" : ""}`, {}, text)),
  ];
}

function table(top) {
  const shares = ranking.size &&
    top.map(({ documents }) => shareOf(documents.length, ranking.size, repetitionOf(documents)));
  const digits = shares && digitsFor(shares.map((share) => share.value));
  const longest = shares && Math.max(...shares.map((share) => share.high));
  const comparison = currentComparison();
  const heading = (kind, text, hint = "") => element(`th.${kind}`, {}, text, element("small", {}, hint));
  const headings = [
    element(
      "th",
      { colspan: 2 },
      "Wish, in their own words",
      element("small.hint", {}, "Click a name to check and correct it"),
    ),
    heading("count", `${capitalized(data.noun)}s`, ranking.thumbsUp ? "and thumbs-up" : ""),
    shares && heading("share", `Share of all ${data.noun}s`),
    ranking.ratings &&
    heading("rating", "Their rating", ranking.rated ? `of all: ${(ranking.ratingSum / ranking.rated).toFixed(1)}` : ""),
    ranking.timeline && heading("period", `Share by ${ranking.timeline.period}`, `striped: few ${data.noun}s`),
  ];
  const rows = top.map((wish, place) =>
    element(
      "tr",
      {},
      element("td.rank", {}, String(place + 1)),
      element(
        "td.wish",
        {},
        element("p", {}, wishLink(wish), marksOf(wish, comparison)),
        quotesOf(wish, 2).map((line) => quote(line, QUOTE_LENGTH)),
      ),
      element(
        "td.count",
        { title: formsOf(wish) },
        element("b", {}, number(wish.documents.length)),
        element("span.unit", {}, ` ${data.noun}${wish.documents.length === 1 ? "" : "s"}`),
        ranking.thumbsUp && element("small", {}, `${number(wish.thumbsUp)} thumbs-up`),
      ),
      shares && shareCell(shares[place], digits, longest),
      ranking.ratings && ratingCell(wish),
      ranking.timeline &&
        element(
          "td.period",
          {},
          wish.documents.length < ranking.leastTested ? element("small", {}, "too few for a trend") : trend(wish),
        ),
    )
  );
  return element("table.top", {}, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows));
}

function aside(title, items) {
  const item = ([label, count]) => element("li", {}, element("span", {}, label), element("b", {}, number(count)));
  const heading = element("h3", {}, title, element("small", {}, `${data.noun}s`));
  return items.length > 0 && element("div", {}, heading, element("ul.counts", {}, items.map(item)));
}

export function drawSummary() {
  const wishes = rankedWishes(chosenSort());
  const [top, others] = [wishes.slice(0, topCount()), wishes.slice(topCount())];
  const entry = (wish) => [[wish.isDropped && "Dropped: ", wishLink(wish)], wish.documents.length];
  const unranked = state.wishes.filter((wish) => !isRanked(wish) && wish.lines.length);
  fill(byId("headline"), headline(top));
  fillMenu(byId("sort"), SORTS, chosenSort()).parentNode.hidden = SORTS.length < 2 || !top.length;
  fill(byId("top"), top.length > 0 && table(top)).hidden = !top.length;
  byId("more").hidden = !others.length;
  fill(
    byId("asides"),
    aside("What they wish they had done themselves", rankedWishes("documents", "regret").slice(0, 4).map(entry)),
    aside("Also found", [
      ...(others.length ? [[counted(others.length, "more wish", "more wishes"), documentsWith(others)]] : []),
      ...unranked.map(entry),
    ]),
  );
}

export function watchSummary() {
  byId("sort").addEventListener("change", () => change({ sort: byId("sort").value }));
  byId("more").addEventListener("click", () => {
    const shown = topCount();
    change({ top: shown + MORE });
    byId("top").querySelectorAll(".wish-link")[shown].focus();
  });
}

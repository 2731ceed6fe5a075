// A wish's share in every period, on an axis on which equal widths are equal times.
import { countBy } from "./counting.js";
import { data, ranking } from "./data.js";
import { element } from "./dom.js";
import { counted, percent } from "./format.js";

// A period is thin if it has too few documents for any share, or far fewer than the usual one.
const LEAST_SIZE = 20;
const LEAST_OF_USUAL = 0.25;
const MOST_GAPS = 40; // bars, above which the gaps between them would take all the room

export function barsOf(wish) {
  const { codes, sizes } = data.columns[ranking.timeline.column];
  const counts = countBy(wish.documents, (document) => codes[document]);
  const known = ranking.timeline.periods.filter(({ code }) => code !== null).map(({ code }) => sizes[code]);
  const usual = known.sort((one, other) => one - other)[Math.floor((known.length - 1) / 2)];
  return ranking.timeline.periods.map(({ name, code }) => {
    const [size, count] = [sizes[code] ?? 0, counts.get(code) ?? 0];
    return {
      name,
      size,
      count,
      share: size && count / size,
      isThin: size < Math.max(LEAST_SIZE, LEAST_OF_USUAL * usual),
    };
  });
}

export function trend(wish, ticks = 2) {
  const bars = barsOf(wish);
  // One review in a thin period would dwarf all the others, so such a bar may run off the scale.
  const highest = (some) => some.reduce((most, bar) => Math.max(most, bar.share), 0);
  const top = highest(bars.filter((bar) => !bar.isThin)) || highest(bars);
  if (!top) return element("small", {}, "No dates");
  const drawn = bars.map(({ name, size, count, share, isThin }) => {
    const figures = size ? `${percent(share)}, ${count} of ${counted(size)}` : `no ${data.noun}s`;
    const title = `${name}: ${figures}${size && isThin ? ", too few to be sure" : ""}`;
    const bar = element("i", { style: `height:${Math.min(100, 100 * share / top).toFixed(1)}%` });
    return element(`span${size ? isThin ? ".thin" : "" : ".none"}`, { title }, count > 0 && bar);
  });
  const peak = bars.find((bar) => bar.share === top);
  const label = `From ${bars[0].name} to ${bars.at(-1).name}, highest in ${peak.name} with ${percent(top)}`;
  const middle = ticks > 2 && bars.length > 2 ? [(bars.length - 1) >> 1] : [];
  const names = [0, ...middle, bars.length - 1].map((place, at) => {
    const style = middle.length && at === 1 &&
      `position:absolute;left:${100 * (place + 0.5) / bars.length}%;translate:-50%`;
    return element("span", { style }, bars[place].name.replace("Week of ", ""));
  });
  return element(
    "div.trend",
    { role: "img", "aria-label": label },
    element("small.peak", {}, percent(top)),
    element(`div.bars${bars.length > MOST_GAPS ? ".dense" : ""}`, {}, drawn),
    element("small.axis", {}, names),
  );
}

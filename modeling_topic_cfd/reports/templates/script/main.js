// Draws each part of the page when what it shows has changed.
import { change, oneOf, view } from "./address.js";
import { drawCards } from "./cards.js";
import { watchChoices } from "./choosing.js";
import { comparable, drawComparison } from "./comparison.js";
import { ranking } from "./data.js";
import { all, byId, goTo, keepingFocus, usersText } from "./dom.js";
import { showSentences } from "./links.js";
import { drawPanel, watchPanel } from "./panel.js";
import { drawEdits, watchEdits } from "./saving.js";
import { recount, state } from "./state.js";
import { drawSummary, topCount, watchSummary } from "./summary.js";
import { drawTable, watchTable } from "./table.js";

const RANKED_BY = ["sort", "top", "compare", "first", "second"];
const drawnFor = new Map();

// Drawing a part again would close the reviews that are open in it.
function drawIfChanged(draw, names) {
  const now = view();
  const key = JSON.stringify([state.version, ...names.map((name) => [name, now[name]])]);
  if (drawnFor.get(draw) !== key) draw();
  drawnFor.set(draw, key);
}

function drawCompared() {
  byId("compare").hidden = !comparable.length;
  all("nav [href='#compare']")[0].hidden = !comparable.length;
  if (comparable.length) drawComparison(topCount());
}

function drawUnit() {
  const buttons = all("[data-choose]");
  const unit = oneOf(view().unit, [byId("rates").dataset.first, ...buttons.map((each) => each.dataset.choose)]);
  for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.choose === unit);
  for (const block of all("[data-unit]")) block.hidden = block.dataset.unit !== unit;
}

function draw() {
  keepingFocus(() => {
    if (ranking) {
      drawIfChanged(drawSummary, RANKED_BY);
      drawIfChanged(drawCompared, RANKED_BY);
      drawIfChanged(drawCards, []);
      drawIfChanged(drawPanel, ["wish", "sort"]);
      drawIfChanged(drawEdits, []);
    }
    drawIfChanged(drawTable, Object.keys(view()).filter((name) => !["at", "unit"].includes(name)));
    drawUnit();
  });
}

// The parts above the sentences change their height, which must not move what the reader is working on.
function drawEdited() {
  const before = byId("sentences").getBoundingClientRect().top;
  recount();
  draw();
  if (before < innerHeight) scrollBy(0, byId("sentences").getBoundingClientRect().top - before);
}

function onClick(selector, act) {
  for (const target of all(selector)) {
    target.addEventListener("click", (event) => {
      event.preventDefault();
      act(target);
    });
  }
}

onClick("nav a", ({ hash }) => {
  change({ at: hash.slice(1) });
  goTo(hash.slice(1));
});
onClick("[data-choose]", ({ dataset }) => change({ unit: dataset.choose }));
onClick("[data-topic]", ({ dataset }) => showSentences({ topic: dataset.topic }));
for (const example of all("blockquote")) example.replaceWith(usersText("blockquote", ...example.childNodes));
addEventListener("viewed", draw);
addEventListener("popstate", draw);
addEventListener("edited", drawEdited);
watchTable();
if (ranking) {
  [watchSummary, watchPanel, watchChoices, watchEdits, recount].forEach((start) => start());
}
draw();
if (all("section").some(({ id }) => id === view().at)) goTo(view().at);

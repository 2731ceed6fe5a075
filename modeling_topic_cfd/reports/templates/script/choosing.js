// Ticking sentences, and moving those that are ticked.
import { isRanked } from "./counting.js";
import { ranking, wordsOf } from "./data.js";
import { all, byId, element, fill, fillMenu } from "./dom.js";
import { move, split } from "./edits.js";
import { capitalized, counted, number } from "./format.js";
import { tidyName, wishOptions } from "./menus.js";
import { wishWithKey } from "./state.js";

let offered = [];
let chosen = new Set();

function isAsk(line) {
  return line < ranking.asks.group.length;
}

function showChoice() {
  byId("chosen").hidden = !chosen.size;
  fill(byId("chosen-count"), counted(chosen.size, "sentence"));
  fill(byId("choose-all"), chosen.size ? "Untick all" : `Tick all ${number(offered.length)}`).hidden = !offered.length;
  for (const box of all("[data-line]")) box.checked = chosen.has(Number(box.dataset.line));
  if (!chosen.size) return;
  const { sentence, marks: [[start, end]] } = wordsOf([...chosen][0]);
  byId("new-name").placeholder = capitalized(tidyName(sentence.slice(start, end)));
  fillMenu(byId("move-to"), [["", "Move to…"], ...wishOptions(isRanked)], "");
}

// Ticks last from page to page, but nothing stays ticked that the filters hide.
export function offerChoices(lines) {
  offered = lines.filter(isAsk);
  if (chosen.size) chosen = new Set(offered.filter((line) => chosen.has(line)));
  showChoice();
}

export function choiceBox(line) {
  const change = () => {
    if (!chosen.delete(line)) chosen.add(line);
    showChoice();
  };
  const attributes = { type: "checkbox", id: `tick-${line}`, "data-line": line, checked: chosen.has(line), change };
  return isAsk(line) && element("label", {}, element("input", { ...attributes, "aria-label": "Tick this sentence" }));
}

function taken() {
  const lines = [...chosen];
  chosen = new Set();
  return lines;
}

export function watchChoices() {
  byId("choose-all").addEventListener("click", () => {
    chosen = new Set(chosen.size ? [] : offered);
    showChoice();
  });
  byId("move").addEventListener("click", () => {
    const to = wishWithKey(byId("move-to").value);
    if (to) move(taken(), to);
    else byId("move-to").focus();
  });
  for (const button of all("[data-pile]")) {
    button.addEventListener("click", () => move(taken(), wishWithKey(button.dataset.pile)));
  }
  const splitOff = () => {
    const name = tidyName(byId("new-name").value) || byId("new-name").placeholder;
    byId("new-name").value = "";
    split(taken(), name);
  };
  byId("split").addEventListener("click", splitOff);
  byId("new-name").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && splitOff());
}

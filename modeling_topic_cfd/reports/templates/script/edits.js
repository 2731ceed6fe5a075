// A reader's corrections, as a list that is stored, replayed and undone. As in the file, groups of one name are merged.
import { ranking } from "./data.js";
import { counted } from "./format.js";

const STORED_AS = `topic-cfd ${ranking?.digest}`;

export const edits = stored();
export const storage = { works: true };

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORED_AS)) ?? [];
  } catch {
    return []; // a preview or a private window may have no storage
  }
}

function changed() {
  try {
    localStorage.setItem(STORED_AS, JSON.stringify(edits));
  } catch {
    storage.works = false;
  }
  dispatchEvent(new Event("edited"));
}

// Otherwise a second tab of this page would overwrite the first one's edits.
addEventListener("storage", (event) => {
  if (event.key !== STORED_AS) return;
  edits.splice(0, Infinity, ...stored());
  dispatchEvent(new Event("edited"));
});

function add(edit) {
  edits.push(edit);
  changed();
}

export function undo() {
  edits.pop();
  changed();
}

export function rename(wish, name) {
  add({ text: `Renamed “${wish.name}” to “${name}”`, groups: wish.groups, set: { name } });
}

export function merge(wish, into) {
  const set = { name: into.name, kind: into.kind, isDropped: false };
  add({ text: `Merged “${wish.name}” into “${into.name}”`, groups: wish.groups, set });
}

export function drop(wish, isDropped) {
  add({ text: `${isDropped ? "Dropped" : "Brought back"} “${wish.name}”`, groups: wish.groups, set: { isDropped } });
}

export function move(lines, to) {
  add({ text: `Moved ${counted(lines.length, "sentence")} to “${to.name}”`, lines, to: to.groups[0] });
}

export function split(lines, name) {
  add({ text: `Made “${name}” of ${counted(lines.length, "sentence")}`, lines, name });
}

// The groups, each ask's group, and the asks that were moved.
export function corrected() {
  const groups = ranking.groups.map((group) => ({ ...group }));
  const targets = new Map(); // by the first of equal asks
  for (const { groups: changed = [], set, lines = [], to, name } of edits) {
    for (const group of changed) Object.assign(groups[group], set);
    if (name) groups.push({ key: freeKey(groups), name, kind: "product" });
    for (const line of lines) targets.set(line - ranking.asks.twin[line], { line, to: to ?? groups.length - 1 });
  }
  const groupOf = ranking.asks.group.map((group, line) => targets.get(line - ranking.asks.twin[line])?.to ?? group);
  return { groups, groupOf, moved: [...targets.values()].filter(({ line, to }) => to !== ranking.asks.group[line]) };
}

function freeKey(groups) {
  const last = groups.reduce((most, { key }) => Math.max(most, Number(key.split("-")[1]) || 0), 0);
  return `product-${last + 1}`;
}

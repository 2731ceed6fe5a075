// The bar with the last edit, which undoes it and saves the groups.
import { byId, element, fill } from "./dom.js";
import { edits, storage, undo } from "./edits.js";
import { counted } from "./format.js";
import { groupsFile } from "./groups_file.js";
import { state } from "./state.js";

export function drawEdits() {
  byId("edits").hidden = byId("corrected").hidden = !edits.length;
  byId("saved").hidden = true;
  const risk = !storage.works && " This browser forgets them on a reload.";
  fill(byId("last-edit"), element("b", {}, `${counted(edits.length, "change")}. `), `${edits.at(-1)?.text}.`, risk);
}

function save() {
  const href = URL.createObjectURL(new Blob([groupsFile(state)], { type: "application/yaml" }));
  element("a", { href, download: "groups.yaml" }).click();
  byId("saved").hidden = false;
}

export function watchEdits() {
  byId("undo").addEventListener("click", undo);
  byId("save").addEventListener("click", save);
}

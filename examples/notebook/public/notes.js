// Private notes, and the search in them.

import { onUse } from "./actions.js";
import { rowsOf, state, write } from "./data.js";
import { onAdd } from "./drafts.js";
import { connectEdits, deleteRow, showText } from "./edits.js";
import { fold } from "./folding.js";
import { newId } from "./ids.js";
import { showList } from "./lists.js";
import { byId, confirmed, find } from "./view.js";

/** @typedef {import("./data.js").Row} Row */

const search = find("#search", HTMLInputElement);

/**
 * The page has every note, so its search needs no server, and also finds what is not sent yet.
 * @param {Row} row
 */
function isFound(row) {
  if (!search.value) return true;
  const text = fold(row.text ?? "");
  return search.value.split(/\s+/).every((word) => text.includes(fold(word)));
}

const note = {
  template: "#note",
  /** @type {(item: HTMLElement, row: Row) => void} */
  connect(item, { id }) {
    connectEdits(find("textarea", HTMLTextAreaElement, item), { table: "notes", id, name: "text" });
    onUse(find("button", HTMLElement, item), () => remove(id));
  },
  /** @type {(item: HTMLElement, row: Row) => void} */
  show(item, row) {
    showText(find("textarea", HTMLTextAreaElement, item), row.text);
    item.hidden = !isFound(row) && !item.matches(":focus-within");
  },
};

/** @param {string} id */
async function remove(id) {
  const words = {
    question: "Delete this note?",
    consequence: "It goes from all your devices.",
    agree: "Delete it",
  };
  if (await confirmed(words)) await deleteRow({ table: "notes", id, name: "text" });
}

export function showNotes() {
  const rows = rowsOf("notes").reverse();
  showList(byId("notes"), rows, note);
  byId("no-notes").hidden = rows.length > 0 || !state.hasRows;
  byId("searching").hidden = rows.length === 0 && !search.value;
  byId("no-match").hidden = rows.length === 0 || byId("notes").querySelector("li:not([hidden])") !== null;
}

search.addEventListener("input", showNotes);
onAdd(find("#new-note", HTMLFormElement), (text) => {
  search.value = "";
  return write({ table: "notes", id: newId(), set: { text } });
});

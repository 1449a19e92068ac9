// Private notes, and the search in them.

import { call } from "./api.js";
import { onAdd, onEdit, showList, showText } from "./controls.js";
import { newId } from "./outbox.js";
import { rowsOf } from "./replica.js";
import { state, write } from "./sync.js";
import { attempt, byId, confirmed, find } from "./view.js";

const search = find("#search", HTMLInputElement);

/** @type {Set<string> | null} The notes that the server has found, while there is a search. */
let found = null;

const note = {
  template: "#note",
  /** @type {(item: HTMLElement, id: string) => void} */
  connect(item, id) {
    onEdit(find("textarea", HTMLTextAreaElement, item), (text) => write({ table: "notes", id, set: { text } }));
    find("button", HTMLElement, item).addEventListener("click", () => attempt(() => remove(id)));
  },
  /** @type {(item: HTMLElement, row: import("./replica.js").Row) => void} */
  show(item, row) {
    showText(find("textarea", HTMLTextAreaElement, item), row.text);
    item.hidden = found !== null && !found.has(row.id) && !item.matches(":focus-within");
  },
};

/** @param {string} id */
async function remove(id) {
  const words = {
    question: "Delete this note?",
    consequence: "It goes from all your devices.",
    agree: "Delete it",
  };
  if (await confirmed(words)) write({ table: "notes", id, delete: true });
}

export function showNotes() {
  const rows = rowsOf("notes").reverse();
  if (!search.value.trim()) found = null;
  showList(byId("notes"), rows, note);
  byId("no-notes").hidden = rows.length > 0 || !state.hasRows;
  byId("searching").hidden = rows.length === 0 && !search.value;
  byId("no-match").hidden = found?.size !== 0;
}

/** While the server is away, all notes are shown. */
export async function searchNotes() {
  const text = search.value;
  const answer = text.trim() ? await call("POST", "/api/search", { body: { text } }).catch(() => null) : null;
  if (text !== search.value) return;
  found = answer && new Set(answer.notes);
  showNotes();
}

search.addEventListener("input", searchNotes);
onAdd(find("#new-note", HTMLFormElement), (text) => {
  search.value = "";
  write({ table: "notes", id: newId(), set: { text } });
});

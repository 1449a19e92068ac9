// The tasks of the project that is open.

import { onUse } from "./actions.js";
import { rowsOf, state, write } from "./data.js";
import { onAdd } from "./drafts.js";
import { connectEdits, deleteRow, showText } from "./edits.js";
import { newId } from "./ids.js";
import { showList } from "./lists.js";
import { members } from "./members.js";
import { attempt } from "./messages.js";
import { setAside } from "./rejected.js";
import { byId, find } from "./view.js";

/** @typedef {import("./data.js").Row} Row */

let project = "";

const draft = onAdd(find("#new-task", HTMLFormElement), (title) =>
  write({ table: "tasks", id: newId(), set: { project_id: project, title } }),
);

/** @param {HTMLElement} item */
const partsOf = (item) => ({
  done: find("[type=checkbox]", HTMLInputElement, item),
  title: find(".title", HTMLTextAreaElement, item),
  assignee: find("select", HTMLSelectElement, item),
});

/**
 * @param {HTMLSelectElement} select
 * @param {string} assignee "" for nobody
 */
function showAssignee(select, assignee) {
  const choices = [["Nobody", ""], ...(members ?? []).map(({ handle, user }) => [handle, user])];
  if (!choices.some(([, user]) => user === assignee)) choices.push([members ? "Not a member" : "…", assignee]);
  // New options would close the menu under whoever is choosing from it.
  const shown = Array.from(select.options, ({ textContent, value }) => [textContent, value]);
  if (JSON.stringify(shown) !== JSON.stringify(choices)) {
    select.replaceChildren(...choices.map(([label, user]) => new Option(label, user)));
  }
  if (select.value !== assignee) select.value = assignee;
}

const task = {
  template: "#task",
  /** @type {(item: HTMLElement, row: Row) => void} */
  connect(item, { id }) {
    const { done, title, assignee } = partsOf(item);
    /** @param {{ done?: boolean, assignee_id?: string | null }} set */
    const change = (set) => attempt(() => write({ table: "tasks", id, set }));
    connectEdits(title, { table: "tasks", id, name: "title" });
    done.addEventListener("change", () => change({ done: done.checked }));
    assignee.addEventListener("change", () => change({ assignee_id: assignee.value || null }));
    onUse(find("button", HTMLElement, item), () => deleteRow({ table: "tasks", id, name: "title" }));
  },
  /** @type {(item: HTMLElement, row: Row) => void} */
  show(item, row) {
    const { done, title, assignee } = partsOf(item);
    showText(title, row.title);
    // A tick or a choice stays while it is being stored, and is taken back if that fails.
    if (state.writing > 0 && item.contains(document.activeElement)) return;
    done.checked = row.done === true;
    showAssignee(assignee, row.assignee_id ?? "");
  },
};

/** A half-typed task has no form left if its project has gone. */
function rescueDraft() {
  if (!state.user || draft.isEmpty || rowsOf("projects").some((row) => row.id === project)) return;
  setAside(project, { table: "tasks", id: "", why: "forbidden", text: draft.fields[0].value });
  draft.clear();
}

/** @param {string} id the open project's, or "" */
export function showTasks(id) {
  if (id !== project) {
    rescueDraft();
    project = id;
    draft.turnTo(id);
  }
  showList(byId("tasks"), rowsOf("tasks").filter((row) => row.project_id === id), task);
}

// The tasks of the project that is open.

import { onAdd, onEdit, showList, showText } from "./controls.js";
import { members } from "./members.js";
import { newId } from "./outbox.js";
import { rowsOf } from "./replica.js";
import { write } from "./sync.js";
import { attempt, byId, find } from "./view.js";

let project = "";

/** @param {HTMLElement} item */
const partsOf = (item) => ({
  done: find("[type=checkbox]", HTMLInputElement, item),
  title: find(".title", HTMLInputElement, item),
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
  /** @type {(item: HTMLElement, id: string) => void} */
  connect(item, id) {
    const { done, title, assignee } = partsOf(item);
    /** @param {import("./outbox.js").Fields} set */
    const change = (set) => write({ table: "tasks", id, set });
    onEdit(title, (title) => change({ title }));
    done.addEventListener("change", () => attempt(() => change({ done: done.checked })));
    assignee.addEventListener("change", () => attempt(() => change({ assignee_id: assignee.value || null })));
    const remove = () => write({ table: "tasks", id, delete: true });
    find("button", HTMLElement, item).addEventListener("click", () => attempt(remove));
  },
  /** @type {(item: HTMLElement, row: import("./replica.js").Row) => void} */
  show(item, row) {
    const { done, title, assignee } = partsOf(item);
    done.checked = row.done === true;
    showText(title, row.title);
    showAssignee(assignee, row.assignee_id ?? "");
  },
};

/** @param {string} id the open project's, or "" */
export function showTasks(id) {
  project = id;
  showList(byId("tasks"), rowsOf("tasks").filter((row) => row.project_id === id), task);
}

onAdd(find("#new-task", HTMLFormElement), (title) => {
  write({ table: "tasks", id: newId(), set: { project_id: project, title } });
});

// The list of projects, and which of them is open.

import { rowsOf, state, write } from "./data.js";
import { onAdd } from "./drafts.js";
import { connectEdits, showText } from "./edits.js";
import { newId } from "./ids.js";
import { showList } from "./lists.js";
import { showMembers } from "./members.js";
import { showTasks } from "./tasks.js";
import { byId, find } from "./view.js";

/** @typedef {import("./data.js").Row} Row */

let open = "";

const choice = {
  template: "#choice",
  /** @type {(item: HTMLElement, row: Row) => void} */
  connect(item, { id }) {
    item.addEventListener("click", () => {
      open = id;
      showProjects();
    });
  },
  /** @type {(item: HTMLElement, row: Row) => void} */
  show(item, row) {
    item.textContent = row.name?.trim() || "Unnamed";
    item.ariaPressed = String(row.id === open);
  },
};

/** Each project gets a field of its own, so that no text typed for one is saved to another. */
const name = {
  template: "#name",
  /** @type {(item: HTMLElement, row: Row) => void} */
  connect(item, { id }) {
    connectEdits(find("textarea", HTMLTextAreaElement, item), { table: "projects", id, name: "name" });
  },
  /** @type {(item: HTMLElement, row: Row) => void} */
  show: (item, row) => showText(find("textarea", HTMLTextAreaElement, item), row.name),
};

export function showProjects() {
  const rows = rowsOf("projects");
  const project = rows.find((row) => row.id === open) ?? rows.at(0);
  open = project?.id ?? "";
  showList(byId("projects"), rows, choice);
  showList(byId("project-name"), project ? [project] : [], name);
  showMembers(open);
  showTasks(open);
  byId("project").hidden = !project;
  byId("no-projects").hidden = rows.length > 0 || !state.hasRows;
}

onAdd(find("#new-project", HTMLFormElement), async (name) => {
  const id = newId();
  await write({ table: "projects", id, set: { name } });
  open = id;
  showProjects();
});

// The changes that could not be saved. Each stays listed, with its text, until it is discarded.

import { copy, onUse } from "./actions.js";
import { showList } from "./lists.js";
import { warn, withdraw } from "./messages.js";
import { rowsOf } from "./replica.js";
import { namesUnder, Stored } from "./storage.js";
import { on, state, write } from "./sync.js";
import { byId, find } from "./view.js";

/**
 * @typedef {object} Rejected
 * @property {string} table
 * @property {string} id the row's
 * @property {string} why a key of `CAUSES`
 * @property {string} [reason] the server's words, for a cause that has none here
 * @property {string} [text]
 */

const KIND = "rejected.";
/** How much of a text is repeated if it cannot be kept, in characters. */
const LONGEST_QUOTE = 200;

/** @type {Record<string, { noun: string, text: string }>} What a row is called, and its field of text. */
const TABLES = {
  notes: { noun: "note", text: "text" },
  projects: { noun: "project", text: "name" },
  tasks: { noun: "task", text: "title" },
};

/** @type {Record<string, string>} */
const CAUSES = {
  outdated: "its text was changed elsewhere meanwhile, and that newer text stays",
  deleted: "it has been deleted",
  forbidden: "it has been deleted, or you are no longer in its project",
  invalid: "it is too long, or the notebook cannot read it",
};

/** @param {Rejected} rejected */
const explain = ({ table, why, reason }) => `A change to a ${TABLES[table].noun} was not saved: ${CAUSES[why] ?? reason}.`;

/** @param {Rejected} rejected */
const currentRow = ({ table, id }) => rowsOf(table).find((row) => row.id === id);

/**
 * @param {string} name the same in each tab that learns of it
 * @param {Rejected} rejected
 */
export function setAside(name, rejected) {
  try {
    new Stored(KIND + name).set(rejected);
    warn("Something could not be saved. It is listed under “Not saved”, at the top.", KIND);
  } catch {
    const text = rejected.text ? ` This browser has no room to keep its text, which began: “${rejected.text.slice(0, LONGEST_QUOTE)}”` : "";
    warn(explain(rejected) + text);
  }
}

on.rejection = ({ device, seq, change }, why, reason) => {
  const { table, id } = change;
  const text = "set" in change ? change.set[TABLES[table].text] : undefined;
  setAside(`${device}.${String(seq).padStart(9, "0")}`, { table, id, why, reason, text });
  on.change();
};

/** @type {{ template: string } & Record<"connect" | "show", (item: HTMLElement, row: { id: string, rejected: Rejected }) => void>} */
const kind = {
  template: "#rejection",
  connect(item, { id: name, rejected }) {
    const [field, { table, id, text }] = [find("textarea", HTMLTextAreaElement, item), rejected];
    const discard = () => {
      new Stored(name).clear();
      on.change();
    };
    find("p", HTMLElement, item).textContent = explain(rejected);
    field.value = text ?? "";
    field.hidden = find(".copy", HTMLElement, item).hidden = !text;
    onUse(find(".copy", HTMLElement, item), () => copy(field));
    onUse(find(".discard", HTMLElement, item), discard);
    onUse(find(".use", HTMLElement, item), () => {
      write({ table, id, set: { [TABLES[table].text]: text } }, currentRow(rejected)?.[TABLES[table].text] ?? "");
      discard();
    });
  },
  show(item, { rejected }) {
    find(".use", HTMLElement, item).hidden = rejected.why !== "outdated" || !currentRow(rejected);
  },
};

export const countRejected = () => namesUnder(KIND).length;

export function showRejected() {
  const rows = (state.user ? namesUnder(KIND) : []).map((id) => ({ id, rejected: new Stored(id).get() }));
  showList(byId("rejections"), rows.filter((row) => row.rejected), kind);
  byId("rejected").hidden = rows.length === 0;
  if (rows.length === 0) withdraw(KIND);
}

addEventListener("storage", ({ key }) => key?.includes(KIND) && on.change());

// The changes that could not be saved. Each stays listed, with its text, until it is discarded.

import { copy, onUse } from "./actions.js";
import { dismiss, on, rowsOf, state, textEdit, write } from "./data.js";
import { showList } from "./lists.js";
import { warn, withdraw } from "./messages.js";
import { namesUnder, Stored } from "./storage.js";
import { byId, find } from "./view.js";

/**
 * @typedef {object} Rejected
 * @property {import("./data.js").Table} table
 * @property {string} id the row's
 * @property {string} why a key of `CAUSES`
 * @property {string} [reason] the server's words, for a cause that has none here
 * @property {string} [text]
 *
 * @typedef {{ id: string, rejected: Rejected, discard: () => unknown }} Item
 */

/** The sync client keeps its own reports. These are of text that never reached its outbox. */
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
    on.rejection();
  } catch {
    const text = rejected.text ? ` This browser has no room to keep its text, which began: “${rejected.text.slice(0, LONGEST_QUOTE)}”` : "";
    warn(explain(rejected) + text);
  }
}

on.rejection = () => warn("Something could not be saved. It is listed under “Not saved”, at the top.", KIND);

/**
 * @param {{ table: Rejected["table"], id: string, set?: Record<string, any> }} change
 * @param {string} why
 * @param {string} [reason]
 * @returns {Rejected}
 */
export const rejectionOf = ({ table, id, set }, why, reason) => ({ table, id, why, reason, text: set?.[TABLES[table].text] });

/** @type {{ template: string } & Record<"connect" | "show", (item: HTMLElement, row: Item) => void>} */
const kind = {
  template: "#rejection",
  connect(item, { rejected, discard }) {
    const [field, { table, id, text }] = [find("textarea", HTMLTextAreaElement, item), rejected];
    find("p", HTMLElement, item).textContent = explain(rejected);
    field.value = text ?? "";
    field.hidden = find(".copy", HTMLElement, item).hidden = !text;
    onUse(find(".copy", HTMLElement, item), () => copy(field));
    onUse(find(".discard", HTMLElement, item), discard);
    onUse(find(".use", HTMLElement, item), async () => {
      const name = TABLES[table].text;
      await write(textEdit({ table, id, name }, text, currentRow(rejected)?.[name]));
      await discard();
    });
  },
  show(item, { rejected }) {
    find(".use", HTMLElement, item).hidden = rejected.why !== "outdated" || rejected.text === undefined || !currentRow(rejected);
  },
};

export const countSetAside = () => namesUnder(KIND).length;

/** @returns {Item[]} */
function items() {
  const reported = state.reports.map((report) => ({
    id: String(report.change.seq),
    rejected: rejectionOf(report.change, report.code, report.reason),
    discard: () => dismiss(report),
  }));
  const stored = namesUnder(KIND).map((id) => ({
    id,
    rejected: new Stored(id).get(),
    discard() {
      new Stored(id).clear();
      on.change();
    },
  }));
  return [...reported, ...stored.filter((item) => item.rejected)];
}

export function showRejected() {
  const rows = state.user ? items() : [];
  showList(byId("rejections"), rows, kind);
  byId("rejected").hidden = rows.length === 0;
  if (rows.length === 0) withdraw(KIND);
}

addEventListener("storage", ({ key }) => key?.includes(KIND) && on.change());

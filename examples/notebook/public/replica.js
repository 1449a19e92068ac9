// The rows as this tab shows them: the server's, with the outbox's changes on top. A change is thus
// undone by taking it out of the outbox.

import { entries, fingerprint } from "./outbox.js";

/**
 * @typedef {import("./outbox.js").Fields} Fields
 * @typedef {{ id: string } & Fields} Row
 * @typedef {{ table: string, id: string, row: Fields | null }} Update
 */

/** @type {Map<string, Map<string, Fields>>} By table and id. */
const pulled = new Map();

/** The outbox can outlast a session, and is then not shown. */
let shownUser = "";

/** @param {string} user "" for nobody */
export function showChangesOf(user) {
  shownUser = user;
}

export function clearRows() {
  pulled.clear();
}

/** @param {Update[]} updates */
export function applyUpdates(updates) {
  for (const { table, id, row } of updates) {
    const rows = pulled.get(table) ?? new Map();
    pulled.set(table, rows);
    if (row) rows.set(id, row);
    else rows.delete(id);
  }
}

/**
 * @param {string} table
 * @returns {Row[]} in the order of their ids
 */
export function rowsOf(table) {
  const rows = new Map(pulled.get(table));
  for (const { user, change } of entries()) {
    if (user !== shownUser || change.table !== table) continue;
    if ("set" in change) rows.set(change.id, { ...rows.get(change.id), ...change.set });
    else rows.delete(change.id);
  }
  return Array.from(rows, ([id, fields]) => ({ ...fields, id })).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/**
 * Whether the edit would overwrite a text that its author has never seen.
 * @param {import("./outbox.js").Entry} entry
 */
export function isOutdated({ change, known }) {
  const row = pulled.get(change.table)?.get(change.id);
  if (!known || !row || !("set" in change)) return false;
  return Object.entries(change.set).some(([name, text]) => row[name] !== text && !known.includes(fingerprint(row[name] ?? "")));
}

/** @param {string} project */
export const isOnServer = (project) => pulled.get("projects")?.has(project) ?? false;

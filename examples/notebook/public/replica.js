// The rows as this tab shows them: the server's, with the outbox's changes on top. A change is thus
// undone by taking it out of the outbox.

import { entries } from "./outbox.js";

/**
 * @typedef {import("./outbox.js").Fields} Fields
 * @typedef {{ id: string } & Fields} Row
 * @typedef {{ table: string, id: string, row: Fields | null }} Update
 */

/** @type {Map<string, Map<string, Fields>>} By table and id. */
const pulled = new Map();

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
 * @param {"notes" | "projects" | "tasks"} table
 * @returns {Row[]} in the order of their ids
 */
export function rowsOf(table) {
  const rows = new Map(pulled.get(table));
  for (const { change } of entries()) {
    if (change.table !== table) continue;
    if ("set" in change) rows.set(change.id, { ...rows.get(change.id), ...change.set });
    else rows.delete(change.id);
  }
  return Array.from(rows, ([id, fields]) => ({ ...fields, id })).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** @param {string} project */
export const isOnServer = (project) => pulled.get("projects")?.has(project) ?? false;

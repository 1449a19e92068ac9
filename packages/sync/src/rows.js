// The rows as the application sees them: those that were pulled, with the outbox laid over them.

import { keyOf, resultOf } from "./database.js";
import { isSame } from "./json.js";
import { checkSize } from "./schema.js";

/**
 * @import { ListOptions } from "./api.js"
 * @import { Entry, StoredRow, Transaction } from "./database.js"
 * @import { CheckedChange, PlainChange, Table, Values } from "./schema.js"
 */

/** The most values that one request can ask for. */
const ALL = 2 ** 32 - 1;

/**
 * @param {Values | null} row
 * @param {{ change: PlainChange, creating?: string }} entry
 * @returns {Values | null}
 */
const overlay = (row, { change, creating }) => ("set" in change && (row || creating) ? { ...row, ...change.set } : null);

/**
 * @param {Table} table
 * @param {string} id
 * @param {Values} row
 */
function present(table, id, row) {
  /** @type {Values & { id: string }} */
  const shown = { id, ...row };
  // A client in another language may have written a large whole number there.
  for (const [field, kind] of table.kinds) {
    if (kind === "number" && typeof shown[field] === "bigint") shown[field] = Number(shown[field]);
  }
  return shown;
}

/**
 * @param {Transaction} transaction
 * @param {Table} table
 * @param {string} key
 * @returns {Promise<{ row: Values | null, pending: Entry[] }>}
 */
async function read({ pulled, local, outbox }, table, key) {
  /** @type {[StoredRow | undefined, Entry[]]} */
  const [stored, pending] = await Promise.all([
    resultOf((table.isLocal ? local : pulled).get(key)),
    table.isLocal ? [] : resultOf(outbox.index("key").getAll(key)),
  ]);
  return { row: pending.reduce(overlay, stored?.row ?? null), pending };
}

/**
 * @param {Transaction} transaction
 * @param {Table} table
 * @param {string} id
 */
export async function getRow(transaction, table, id) {
  const { row } = await read(transaction, table, keyOf({ table: table.name, id }));
  return row && present(table, id, row);
}

/**
 * @param {Transaction} transaction
 * @param {Table} table
 * @param {ListOptions} options
 */
export async function listRows({ pulled, local, outbox }, table, { after = "", limit = ALL, pulled: isBare }) {
  // The character after the slash is the zero.
  const range = IDBKeyRange.bound(keyOf({ table: table.name, id: after }), `${table.name}0`, true, true);
  /** @type {Entry[]} */
  const pending = table.isLocal || isBare ? [] : await resultOf(outbox.index("key").getAll(range));
  // Each pending change can hide one row.
  const wanted = Math.min(limit + pending.length, ALL);
  /** @type {StoredRow[]} */
  const stored = wanted ? await resultOf((table.isLocal ? local : pulled).getAll(range, wanted)) : [];
  /** @type {Map<string, Values | null>} */
  const rows = new Map(stored.map(({ id, row }) => [id, row]));
  for (const entry of pending) rows.set(entry.change.id, overlay(rows.get(entry.change.id) ?? null, entry));
  const ids = [...rows.keys()].filter((id) => rows.get(id));
  if (pending.length > 0) ids.sort();
  return ids.slice(0, limit).map((id) => present(table, id, rows.get(id) ?? {}));
}

/**
 * Whether an edit can take the place of the row's last one. Or each pause in typing would store a copy.
 * @param {Entry} entry
 * @param {Entry} last
 */
function continues(entry, last) {
  if (!("set" in entry.change && "set" in last.change && last.expected) || last.creating) return false;
  const fields = Object.keys(last.change.set).length;
  return Object.keys(last.expected).length === fields && isSame(entry.expected, last.change.set);
}

/**
 * @param {Transaction} transaction
 * @param {CheckedChange[]} writes
 * @returns {Promise<string[]>} the keys of the rows
 */
export async function writeRows(transaction, writes) {
  const { meta, local, outbox } = transaction;
  // All are asked for at once, since each wait is a trip to the browser's main process.
  const tables = new Map(writes.map(({ table, change }) => [keyOf(change), table]));
  const reads = Array.from(tables, async ([key, table]) => /** @type {const} */ ([key, await read(transaction, table, key)]));
  const states = new Map(await Promise.all(reads));
  let seq = meta.made;
  for (const { table, change, expected } of writes) {
    const key = keyOf(change);
    const { row: before, pending } = states.get(key) ?? { row: null, pending: [] };
    const set = "set" in change ? change.set : null;
    const creates = set && !before && (table.isLocal || !table.by || Object.hasOwn(set, table.by));
    const creating = creates ? key : undefined;
    const row = overlay(before, { change, creating });
    if (set) checkSize(row ?? set);
    states.set(key, { row, pending });
    if (table.isLocal) {
      if (row) local.put({ id: change.id, row }, key);
      else local.delete(key);
      continue;
    }
    /** @type {Entry} */
    const entry = { key, change: { seq: ++seq, ...change }, creating, expected, expecting: expected && seq };
    const last = pending.at(-1);
    if (last && last.change.seq > meta.sent && continues(entry, last)) {
      entry.expected = last.expected;
      outbox.delete(last.change.seq);
    }
    outbox.add(entry);
    pending.push(entry);
  }
  transaction.save({ made: seq });
  return [...tables.keys()];
}

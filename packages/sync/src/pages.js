// Takes in what a pull brings.

import { keyOf, resultOf } from "./database.js";

/**
 * @import { Pulled } from "./api.js"
 * @import { Entry, StoredRow, Transaction } from "./database.js"
 *
 * @typedef {object} Position Where a pull begins.
 * @property {string} device
 * @property {string | null} cursor
 * @property {number} acked the pull has the changes up to this one, and may lack any that is acknowledged later
 * @property {boolean} isSettled whether no acknowledged change is still laid over
 */

/** How many rows are in memory at a time while stale ones are sought. */
const SWEPT_AT_ONCE = 1000;

/**
 * @param {Transaction} transaction
 * @returns {Promise<Position>}
 */
export async function position({ meta: { device, cursor, acked }, outbox }) {
  return { device, cursor, acked, isSettled: (await resultOf(outbox.getKey(IDBKeyRange.upperBound(acked)))) === undefined };
}

/**
 * An index on the generation would make this quick, and every pull slow.
 * @param {IDBObjectStore} pulled
 * @param {number} generation
 * @param {Set<string>} changed
 */
async function sweep(pulled, generation, changed) {
  for (let after = ""; ; ) {
    const range = IDBKeyRange.lowerBound(after, true);
    /** @type {[IDBValidKey[], StoredRow[]]} */
    const [keys, rows] = await Promise.all([resultOf(pulled.getAllKeys(range, SWEPT_AT_ONCE)), resultOf(pulled.getAll(range, SWEPT_AT_ONCE))]);
    for (const key of keys.filter((_, at) => rows[at].generation !== generation)) {
      pulled.delete(key);
      changed.add(String(key));
    }
    if (keys.length < SWEPT_AT_ONCE) return;
    after = String(keys.at(-1));
  }
}

/**
 * @param {Transaction} transaction
 * @param {Position} from
 * @param {Pulled} page
 * @returns {Promise<string[] | null>} the keys of the rows that changed. Null if another pull has moved
 *   the cursor meanwhile, as this page may then be the older one
 */
export async function applyPage({ meta, pulled, outbox, save }, from, page) {
  if (meta.cursor !== from.cursor) return null;
  const startsOver = page.reset || from.cursor === null;
  const generation = meta.generation + Number(startsOver);
  /** @type {[IDBValidKey | undefined, Entry[], Entry[]]} */
  const [anyOldRow, creating, settled] = await Promise.all([
    startsOver ? resultOf(pulled.getKey(IDBKeyRange.lowerBound(""))) : undefined,
    resultOf(outbox.index("creating").getAll()),
    page.more ? [] : resultOf(outbox.getAll(IDBKeyRange.upperBound(from.acked))),
  ]);
  const isSweeping = meta.isSweeping || anyOldRow !== undefined;

  // No row is read, and no write is waited for: that is what keeps a first load quick.
  const [changed, present] = [new Set(), new Set()];
  for (const update of page.changes) {
    const key = keyOf(update);
    changed.add(key);
    if (update.row) {
      pulled.put({ id: update.id, row: update.row, generation }, key);
      present.add(key);
    } else pulled.delete(key);
  }
  // The server has these rows, so the changes are edits, and go out of sight if the row does.
  for (const entry of creating.filter(({ key }) => present.has(key))) outbox.put({ ...entry, creating: undefined });
  if (settled.length > 0) outbox.delete(IDBKeyRange.upperBound(from.acked));
  for (const { key } of settled) changed.add(key);
  if (isSweeping && !page.more) await sweep(pulled, generation, changed);
  save({ cursor: page.cursor, generation, isSweeping: isSweeping && page.more });
  return [...changed];
}

// The changes on their way to the server, and the reports of those that were rejected.

import { resultOf } from "./database.js";
import { bytesOf, isSame, stringify } from "./json.js";

/**
 * @import { Push, Pushed, RejectionCode } from "./api.js"
 * @import { Entry, StoredRow, Transaction } from "./database.js"
 * @import { Values } from "./schema.js"
 */

const MOST_CHANGES = 1000;
/** A code from a later release reads as `refused`. */
const CODES = /** @type {const} */ (["invalid", "forbidden", "deleted"]);

/**
 * The oldest unacknowledged changes, as many as fit but at least one. They count as sent from now on.
 * @param {Transaction} transaction
 * @param {object} limits
 * @param {number} limits.last the highest seq to send
 * @param {number} limits.checked a change with `expected` waits if its seq is higher, and so does all after it
 * @param {number} limits.budget in bytes
 * @param {boolean} limits.isVerified if not, only what has been sent before is taken, which may be nothing
 * @returns {Promise<{ push: Push, bytes: number, sent: number } | null>} null if there is nothing to send
 */
export async function takeBatch({ meta, outbox, save }, { last, checked, budget, isVerified }) {
  if (meta.acked >= last) return null;
  /** @type {Push} */
  const push = { device: meta.device, changes: [] };
  let [bytes, isDue] = [bytesOf(stringify(push)), false];
  const request = outbox.openCursor(IDBKeyRange.bound(meta.acked, last, true));
  for (let cursor; push.changes.length < MOST_CHANGES && (cursor = await resultOf(request)); cursor.continue()) {
    const { change, expected } = /** @type {Entry} */ (cursor.value);
    if (expected && change.seq > checked) break;
    isDue = true;
    const withIt = bytes + bytesOf(stringify(change)) + ",".length;
    if ((!isVerified && change.seq > meta.sent) || (withIt > budget && push.changes.length > 0)) break;
    bytes = withIt;
    push.changes.push(change);
  }
  const sent = Math.max(meta.sent, push.changes.at(-1)?.seq ?? 0);
  save({ sent });
  return isDue ? { push, bytes, sent } : null;
}

/**
 * @param {Transaction} transaction
 * @param {Entry} entry
 * @param {RejectionCode} code
 * @param {string} reason
 */
function reject({ outbox, reports }, { key, change }, code, reason) {
  outbox.delete(change.seq);
  reports.put({ change, code, reason });
  return key;
}

/**
 * Undoes and reports what was rejected. The rest stays laid over until a pull has it.
 * @param {Transaction} transaction
 * @param {Pushed} pushed
 * @returns {Promise<string[]>} the keys of the rows that changed
 */
export async function acknowledge(transaction, { acked, rejected }) {
  const undo = rejected.map(async ({ seq, code, reason }) => {
    const entry = seq <= acked && (await resultOf(transaction.outbox.get(seq)));
    return entry ? [reject(transaction, entry, CODES.find((known) => known === code) ?? "refused", reason)] : [];
  });
  transaction.save({ acked: Math.max(transaction.meta.acked, acked) });
  return (await Promise.all(undo)).flat();
}

/**
 * @param {Transaction} transaction
 * @returns {Promise<number>} the highest seq of an unacknowledged change with `expected`, or 0
 */
export async function lastExpecting({ meta, outbox }) {
  const cursor = await resultOf(outbox.index("expecting").openKeyCursor(IDBKeyRange.lowerBound(meta.acked, true), "prev"));
  return Number(cursor?.key ?? 0);
}

/**
 * @param {Values} row as the server has it
 * @param {Entry[]} pending the row's changes, oldest first
 * @param {number} sent
 * @returns {Entry[]} those that would overwrite a value which their author has not seen
 */
function findOutdated(row, pending, sent) {
  let current = row;
  return pending.filter(({ change, expected = {} }) => {
    const set = "set" in change ? change.set : {};
    // The server may have a later change of ours already, if only its answer was lost.
    const ours = pending.map((it) => it.change).filter(({ seq }) => seq > change.seq && seq <= sent);
    const sets = [expected, set, ...ours.flatMap((it) => ("set" in it ? [it.set] : []))];
    const isKnown = (/** @type {string} */ field) => sets.some((it) => Object.hasOwn(it, field) && isSame(it[field], current[field]));
    if (!Object.keys(expected).every(isKnown)) return true;
    current = { ...current, ...set };
    return false;
  });
}

/**
 * Rejects the changes up to `last` whose `expected` the pulled rows contradict.
 * @param {Transaction} transaction
 * @param {number} last
 * @returns {Promise<string[]>} the keys of the rows that changed
 */
export async function rejectOutdated(transaction, last) {
  const { meta, pulled, outbox } = transaction;
  const isDue = (/** @type {Entry} */ { change }) => change.seq > meta.acked && change.seq <= last;
  /** @type {Entry[]} */
  const expecting = await resultOf(outbox.index("expecting").getAll());
  const checks = Array.from(new Set(expecting.filter(isDue).map(({ key }) => key)), async (key) => {
    /** @type {[StoredRow | undefined, Entry[]]} */
    const [stored, pending] = await Promise.all([resultOf(pulled.get(key)), resultOf(outbox.index("key").getAll(key))]);
    // Of a row that has gone, the server knows best what to say.
    const outdated = stored ? findOutdated(stored.row, pending, meta.sent).filter(isDue) : [];
    return outdated.map((entry) => reject(transaction, entry, "outdated", "the value was changed elsewhere meanwhile"));
  });
  return (await Promise.all(checks)).flat();
}

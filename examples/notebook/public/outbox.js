// The changes that the server has yet to take. They outlast the tab.
//
// Each tab is a device of its own, and each change has a key of its own, so no tab overwrites what
// another has stored. Any tab may send any change, since the server applies each only once.

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{ table: string, id: string } & ({ set: Fields } | { delete: true })} Change
 * @typedef {{ user: string, device: string, seq: number, at: number, change: Change, known?: string[] }} Entry
 *   An edit of a text has `known`: the fingerprints of the texts that it is meant to replace.
 */

const PREFIX = "notebook.outbox.";

/** Later ids sort after earlier ones. */
export function newId() {
  const random = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36));
  return [Date.now().toString(36), ...random].join("-");
}

export let device = newId();
let seq = 0;

/** @param {Entry} entry */
export const keyOf = (entry) => `${PREFIX}${entry.device}.${entry.seq}`;
/** @param {string | null} key */
export const isOutboxKey = (key) => key?.startsWith(PREFIX) ?? false;

/** @returns {Entry[]} the oldest first */
export function entries() {
  const texts = Object.keys(localStorage).filter(isOutboxKey).map((key) => localStorage.getItem(key));
  return texts.flatMap((text) => (text ? [JSON.parse(text)] : [])).sort((a, b) => a.at - b.at);
}

/**
 * The text's length and its FNV-1a hash, so that an edit need not store a long text twice.
 * @param {string} text
 */
export function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}:${(hash >>> 0).toString(36)}`;
}

/**
 * An edit takes the place of this tab's earlier edits of the text, or each pause would store a copy.
 * @param {string} user
 * @param {Change} change
 * @param {string} [before] if the change edits the row's one text, what that was
 */
export function enqueue(user, change, before) {
  const all = entries();
  const isSameText = (/** @type {Entry} */ it) =>
    it.known && it.device === device && it.change.table === change.table && it.change.id === change.id;
  const replaced = before === undefined ? [] : all.filter(isSameText);
  // The server may have one of them already, if only its answer was lost.
  const known = before === undefined ? undefined : [...replaced.flatMap((it) => it.known ?? []), fingerprint(before)];
  // The order must hold even if the clock is set back.
  const at = Math.max(Date.now(), (all.at(-1)?.at ?? 0) + 1);
  const entry = { user, device, seq: ++seq, at, change, known };
  try {
    localStorage.setItem(keyOf(entry), JSON.stringify(entry));
  } catch {
    throw new Error("This browser has no room for more unsent changes, so this one is not saved.");
  }
  dequeue(replaced);
}

/** @param {Entry[]} done */
export function dequeue(done) {
  for (const entry of done) localStorage.removeItem(keyOf(entry));
}

export function clearOutbox() {
  dequeue(entries());
  // Or the server could tell that two accounts were used in one tab.
  device = newId();
  seq = 0;
}

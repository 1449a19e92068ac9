// The changes that the server has yet to take. They outlast the tab.
//
// Each tab is a device of its own, and each change has a key of its own, so no tab overwrites what
// another has stored. Any tab may send any change, since the server applies each only once.

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{ table: string, id: string } & ({ set: Fields } | { delete: true })} Change
 * @typedef {{ user: string, device: string, seq: number, at: number, change: Change }} Entry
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
const keyOf = (entry) => `${PREFIX}${entry.device}.${entry.seq}`;
/** @param {string | null} key */
export const isOutboxKey = (key) => key?.startsWith(PREFIX) ?? false;

/** @returns {Entry[]} the oldest first */
export function entries() {
  const texts = Object.keys(localStorage).filter(isOutboxKey).map((key) => localStorage.getItem(key));
  return texts.flatMap((text) => (text ? [JSON.parse(text)] : [])).sort((a, b) => a.at - b.at);
}

/**
 * @param {string} user
 * @param {Change} change
 */
export function enqueue(user, change) {
  // The order must hold even if the clock is set back.
  const at = Math.max(Date.now(), (entries().at(-1)?.at ?? 0) + 1);
  const entry = { user, device, seq: ++seq, at, change };
  try {
    localStorage.setItem(keyOf(entry), JSON.stringify(entry));
  } catch {
    throw new Error("This browser has no room for more unsent changes, so this one is not saved.");
  }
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

// What this browser remembers: tokens, and text that is not in the sync client's outbox.

const PREFIX = "notebook.";

/** @template T */
export class Stored {
  /**
   * @param {string} name
   * @param {Storage} [area]
   */
  constructor(name, area = localStorage) {
    this.key = PREFIX + name;
    this.area = area;
  }

  /** @returns {T | null} */
  get() {
    return JSON.parse(this.area.getItem(this.key) ?? "null");
  }

  /**
   * @param {T} value
   * @throws if the browser has no room for it
   */
  set(value) {
    this.area.setItem(this.key, JSON.stringify(value));
  }

  clear() {
    this.area.removeItem(this.key);
  }
}

/** @type {Stored<string>} */
export const session = new Stored("session");
/** @type {Stored<string>} The account whose work is stored. */
export const owner = new Stored("owner");
/**
 * The token that asks where a deletion stands, and nothing of its answer. Only this tab has it, so
 * the browser's next user is offered nothing. Signing in gives it again.
 * @type {Stored<string>}
 */
export const deletion = new Stored("deletion", sessionStorage);

/**
 * @param {string} start
 * @returns {string[]} the names that begin so, in order
 */
export function namesUnder(start) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
  return keys.map((key) => key.slice(PREFIX.length)).sort();
}

export function clearAllButSession() {
  for (const stored of namesUnder("").map((name) => new Stored(name))) {
    if (stored.key !== session.key) stored.clear();
  }
}

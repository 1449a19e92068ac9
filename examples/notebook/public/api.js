// Calls to the notebook, and the two tokens that this browser remembers.

/**
 * @typedef {{ cancel_token: string, due_at: string }} Deletion
 * @typedef {{ detail: string, reason?: string } & Partial<Deletion>} ProblemDocument
 */

/** A call that failed. Its message is fit to show. */
export class Problem extends Error {
  /**
   * @param {number} status 0 if there was no answer
   * @param {ProblemDocument} body
   */
  constructor(status, body) {
    super(`${body.detail.charAt(0).toUpperCase()}${body.detail.slice(1)}.`);
    this.status = status;
    this.body = body;
  }
}

/**
 * A value that outlasts the tab.
 * @template T
 */
class Stored {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
  }

  /** @returns {T | null} */
  get() {
    return JSON.parse(localStorage.getItem(this.key) ?? "null");
  }

  /** @param {T} value */
  set(value) {
    localStorage.setItem(this.key, JSON.stringify(value));
  }

  clear() {
    localStorage.removeItem(this.key);
  }
}

/** @type {Stored<string>} */
export const session = new Stored("notebook.session");
/** @type {Stored<Deletion>} */
export const deletion = new Stored("notebook.deletion");

/**
 * @param {string} method
 * @param {string} path
 * @param {{ body?: object, token?: string | null, signal?: AbortSignal }} [options] the token is the session's by default
 * @returns {Promise<any>} the answer's JSON, or null if it has none
 * @throws {Problem}
 */
export async function call(method, path, { body, token = session.get(), signal } = {}) {
  const headers = new Headers();
  if (token) headers.set("authorization", `Bearer ${token}`);
  if (body) headers.set("content-type", "application/json");
  // A share may be cached for 30 seconds, and its author must not edit an old copy.
  const request = fetch(path, { method, headers, body: JSON.stringify(body), cache: "no-cache", signal });
  const answer = await request.catch(() => Response.error());
  const json = await answer.json().catch(() => null);
  signal?.throwIfAborted();
  if (answer.ok && (json || answer.status === 204)) return json;
  const detail = "the notebook did not answer; try again in a moment";
  throw new Problem(answer.status, json?.detail ? json : { detail });
}

/**
 * @param {unknown} error
 * @param {number} status
 * @returns {error is Problem}
 */
export function hasStatus(error, status) {
  return error instanceof Problem && error.status === status;
}

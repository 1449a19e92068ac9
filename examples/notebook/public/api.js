// Calls to the notebook.

import { session } from "./storage.js";

/** @typedef {{ detail: string, reason?: string, cancel_token?: string }} ProblemDocument */

/** How long an answer may take, in milliseconds, unless the caller has a limit of its own. */
const PATIENCE = 45_000;

/** A call that failed. Its message is fit to show. */
export class Problem extends Error {
  /**
   * @param {number} status 0 if the notebook gave no answer
   * @param {ProblemDocument} body
   */
  constructor(status, body) {
    super(`${body.detail.charAt(0).toUpperCase()}${body.detail.slice(1)}.`);
    this.status = status;
    this.body = body;
  }
}

/** What the page does when a call finds that the session has ended. It must abandon the calls. */
export const onSession = { end() {} };

let underWay = new AbortController();

/** Has every call that is under way throw an `AbortError`, so that no late answer is shown. */
export function abandonCalls() {
  underWay.abort();
  underWay = new AbortController();
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{ body?: object, token?: string | null, signal?: AbortSignal }} [options] the token is the session's by default
 * @returns {Promise<any>} the answer's JSON, or null if it has none
 * @throws {Problem}
 */
export async function call(method, path, { body, token, signal: limit } = {}) {
  const [headers, bearer] = [new Headers(), token === undefined ? session.get() : token];
  if (bearer) headers.set("authorization", `Bearer ${bearer}`);
  if (body) headers.set("content-type", "application/json");
  const abandoned = underWay.signal;
  const signal = AbortSignal.any([abandoned, limit ?? AbortSignal.timeout(PATIENCE)]);
  // A share may be cached for 30 seconds, and its author must not edit an old copy.
  const request = fetch(path, { method, headers, body: JSON.stringify(body), cache: "no-cache", signal });
  const answer = await request.catch(() => Response.error());
  const json = await answer.json().catch(() => null);
  if (answer.status === 401 && token === undefined && !abandoned.aborted) onSession.end();
  abandoned.throwIfAborted();
  limit?.throwIfAborted();
  if (answer.ok && (json || answer.status === 204)) return json;
  if (answer.status === 413) throw new Problem(413, { detail: "this is too long for the notebook; shorten it" });
  if (json?.detail) throw new Problem(answer.status, json);
  const doubt = method === "GET" ? "" : ", so this may or may not have been done";
  throw new Problem(0, { detail: `the notebook did not answer${doubt}; it is safe to try again` });
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 * @returns {error is Problem}
 */
export function hasStatus(error, ...statuses) {
  return error instanceof Problem && statuses.includes(error.status);
}

/**
 * For `catch`: these statuses give null, and any other failure goes on.
 * @param {number[]} statuses
 * @returns {(error: unknown) => null}
 */
export function nullOn(...statuses) {
  return (error) => {
    if (hasStatus(error, ...statuses)) return null;
    throw error;
  };
}

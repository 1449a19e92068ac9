// The transport over HTTP.

import { refused, SyncError } from "./errors.js";
import { parse, stringify } from "./json.js";

/**
 * @import * as api from "./api.js"
 * @typedef {{ status: number, retryAfter?: number, body: any }} Answer
 */

/** How many characters of the server's explanation are repeated. */
const LONGEST_DETAIL = 300;

/**
 * @param {string} cause
 * @param {number} [retryAfter]
 */
const unavailable = (cause, retryAfter) => new SyncError("unavailable", `the server is out of reach: ${cause}`, { retryAfter });

/** @param {any} body */
const isPushed = (body) =>
  Number.isSafeInteger(body?.acked) &&
  Array.isArray(body.rejected) &&
  body.rejected.every((/** @type {any} */ it) => Number.isSafeInteger(it?.seq) && typeof it.reason === "string");

/** @param {any} body */
const isPulled = (body) =>
  typeof body?.cursor === "string" &&
  typeof body.more === "boolean" &&
  typeof body.reset === "boolean" &&
  Array.isArray(body.changes) &&
  body.changes.every((/** @type {any} */ it) => typeof it?.table === "string" && typeof it.id === "string" && typeof it.row === "object");

/** @param {string} text */
function checkUrl(text) {
  const page = globalThis.location?.href;
  const url = typeof text === "string" && URL.canParse(text || "/", page) ? new URL(text || "/", page) : null;
  if (url && /^https?:$/.test(url.protocol) && !(url.username || url.password || /[?#]/.test(url.href))) {
    return url.href.replace(/\/+$/, "");
  }
  throw new SyncError("setup", "the base URL must be like `https://notes.example` or `/api`, with no user, `?` or `#`");
}

/** @param {Response} response */
function retryAfterOf(response) {
  const text = response.headers.get("retry-after")?.trim() ?? "";
  const milliseconds = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return milliseconds > 0 ? milliseconds : undefined;
}

/** @param {string} text */
function parseOrNull(text) {
  try {
    return parse(text);
  } catch {
    return null;
  }
}

/**
 * @param {Answer} answer
 * @param {(body: any) => boolean} isWanted
 */
function read({ status, retryAfter, body }, isWanted) {
  if (status === 200 && isWanted(body)) return body;
  if (status === 200) throw unavailable("the answer is not a sync server's; check the URL, and whether the network wants a sign-in");
  const cause = typeof body?.detail === "string" ? `${status}: ${body.detail.slice(0, LONGEST_DETAIL)}` : String(status);
  throw [408, 425, 429].includes(status) || status >= 500 ? unavailable(cause, retryAfter) : refused(cause);
}

/** @type {typeof api.http} */
export const http = (baseUrl, { token, timeout = 60_000, fetch: send } = {}) => {
  const base = checkUrl(baseUrl);
  if (!(timeout > 0 && timeout < 2 ** 31)) throw new SyncError("setup", "`timeout` must be a number of milliseconds, above 0");

  /** @param {string} user */
  async function tokenOf(user) {
    try {
      return (await token?.(user)) || null;
    } catch (cause) {
      throw new SyncError("unavailable", "the server is out of reach: `token` failed", { cause });
    }
  }

  /**
   * @param {string} path
   * @param {{ body?: string, wait?: number }} request
   * @param {api.RequestContext} context
   * @returns {Promise<Answer>}
   */
  async function call(path, { body, wait = 0 }, { user, signal: stop }) {
    const bearer = await tokenOf(user);
    if (bearer && /[^ -~]/.test(bearer)) throw refused("the token cannot be sent in a header");
    const headers = { ...(bearer && { authorization: `Bearer ${bearer}` }), ...(body && { "content-type": "application/json" }) };
    const signal = AbortSignal.any([stop, AbortSignal.timeout(timeout + wait * 1000)]);
    // The cause is left out, since it can quote the URL with its cursor and device.
    const fail = () => {
      stop.throwIfAborted();
      throw unavailable(signal.aborted ? "it did not answer in time" : "the request failed");
    };
    // A redirect would take the user's rows to wherever the answer says.
    const request = (send ?? fetch)(base + path, { method: body ? "POST" : "GET", headers, body, signal, cache: "no-store", redirect: "manual" });
    const response = await request.catch(fail);
    if (response.type === "opaqueredirect") throw refused("it redirects; use the URL that it redirects to");
    if (response.status === 401) {
      // A 401 may wipe the device, and this one says nothing about the present token.
      if ((await tokenOf(user)) !== bearer) throw unavailable("the token changed during the request");
      throw new SyncError("unauthorized", "the server does not know who this is; sign in again");
    }
    return { status: response.status, retryAfter: retryAfterOf(response), body: parseOrNull(await response.text().catch(fail)) };
  }

  return {
    async push(push, context) {
      const answer = await call("/sync/push", { body: stringify(push) }, context);
      if (answer.status !== 413) return read(answer, isPushed);
      throw new SyncError("too_large", "the server or a proxy finds the push too large; raise its limit on bodies");
    },
    async pull({ device, cursor, wait }, context) {
      const query = new URLSearchParams({ device, ...(cursor !== null && { cursor }), wait: String(wait) });
      const answer = await call(`/sync/pull?${query}`, { wait }, context);
      if (answer.status !== 400 || cursor === null) return read(answer, isPulled);
      throw new SyncError("bad_cursor", "the server does not take the cursor that it gave; check the server and its proxies");
    },
  };
};

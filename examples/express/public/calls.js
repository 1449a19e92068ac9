const TIME_LIMIT_MS = 30_000;

/**
 * The status is 0 if no whole answer came. The call may have taken effect all the same.
 *
 * @typedef {{ status: number, body: Record<string, string | null> }} Answer
 */

/**
 * @param {string} method
 * @param {string | URL} url
 * @param {string} [bearer]
 * @returns {Promise<Answer>}
 */
export async function call(method, url, bearer) {
  try {
    const headers = bearer ? { authorization: `Bearer ${bearer}` } : undefined;
    const answer = await fetch(url, { method, headers, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    return { status: answer.status, body: await answer.json() };
  } catch {
    return { status: 0, body: {} };
  }
}

/** @type {string | null | undefined} */
let oblivioUrl;

/**
 * Calls `/api/me/delete`: GET says where the account stands, POST deletes it, and DELETE keeps it.
 *
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} bearer
 * @returns {Promise<Answer>}
 */
export async function callOblivio(method, bearer) {
  oblivioUrl ??= (await call("GET", "/settings.json")).body.oblivioUrl;
  if (!oblivioUrl) return { status: 0, body: {} };
  return call(method, new URL("/api/me/delete", oblivioUrl), bearer);
}

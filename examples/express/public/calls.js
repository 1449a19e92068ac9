const TIME_LIMIT_MS = 30_000;

/**
 * The status is 0 if no whole answer came. The call may have taken effect all the same.
 *
 * @typedef {{ status: number, body: Record<string, string | null> }} Answer
 */

/**
 * @param {string} method
 * @param {string} url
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

/**
 * Calls `/api/me/delete`: GET says where the account stands, POST deletes it, and DELETE keeps it.
 *
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} bearer
 * @returns {Promise<Answer>}
 */
export function callOblivio(method, bearer) {
  return call(method, "/api/me/delete", bearer);
}

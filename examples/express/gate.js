/** @import { RequestHandler } from "express" */

const TIME_LIMIT_MS = 2000;

/**
 * Has Oblivio check the request's JWT and its account, and sets `res.locals.userId`.
 *
 * @param {string} oblivioUrl
 * @returns {RequestHandler}
 */
export function gate(oblivioUrl) {
  return async (req, res, next) => {
    let answer;
    try {
      answer = await fetch(new URL("/v1/gate", oblivioUrl), {
        headers: { authorization: req.get("authorization") ?? "" },
        redirect: "error",
        signal: AbortSignal.timeout(TIME_LIMIT_MS),
      });
      // A body that is left unread keeps its connection from being used again.
      await answer.arrayBuffer();
    } catch (error) {
      console.error(`Oblivio's gate does not answer: ${error}`);
    }

    if (answer?.status === 401) {
      res.status(401).set("www-authenticate", "Bearer").json({ detail: "Sign in again." });
    } else if (answer?.status !== 204) {
      // Not 401, on which a client would throw away a token that may be good.
      res.status(503).json({ detail: "Try again in a moment." });
    } else if (!answer.headers.has("oblivio-subject")) {
      // With `auth.column`: a good token whose user has no row yet.
      res.status(403).json({ detail: "Sign up first." });
    } else {
      res.locals.userId = answer.headers.get("oblivio-subject");
      next();
    }
  };
}

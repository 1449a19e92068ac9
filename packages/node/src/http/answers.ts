// Answers in the form that `oblivio serve` gives them.

import { STATUS_CODES } from "node:http";
import { OblivioError } from "../errors.js";
import type { Refusal } from "../results.js";

const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

const REFUSALS = {
  suspended: "the account is suspended",
  erased: "the account is erased",
  revoked: "the session is from before the account's sessions were revoked",
};

export function json(status: number, body: object): Response {
  return Response.json(body, { status, headers: HEADERS });
}

export function problem(status: number, detail: string, reason?: string): Response {
  const answer = json(status, { type: "about:blank", title: STATUS_CODES[status], status, detail, reason });
  answer.headers.set("content-type", "application/problem+json");
  if (status === 401) answer.headers.set("www-authenticate", "Bearer");
  return answer;
}

export function signedOut(): Response {
  return problem(401, "sign in first");
}

export function refused(refusal: Refusal): Response {
  return problem(401, REFUSALS[refusal], refusal);
}

/** The application's own errors may name the person. */
function log(error: unknown): void {
  const why = error instanceof OblivioError ? error.message : `\`session\` threw ${(error as Error | null)?.name}`;
  console.error(`Oblivio answered 503: ${why}`);
}

/** Not 401, on which a client would throw away a session that may be good. */
export function unavailable(error: unknown, onError = log): Response {
  onError(error);
  return problem(503, "that cannot be done just now; try again");
}

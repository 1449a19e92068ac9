// Who a request is from, as the application has established it.

import type { Id } from "../arguments.js";
import type { Oblivio } from "../oblivio.js";
import type { Admission } from "../results.js";

/** A session or a token that the application has verified. `claim` is a value of the policy's `auth.column`. */
export type Session = ({ id: Id } | { claim: string }) & {
  /** When it was issued. A revocation ends those from before, and for good those with null. */
  issuedAt: Date | null;
  /** When the user last proved who they are. Default: `issuedAt`, which is wrong if renewing it moves that. */
  signedInAt?: Date | null;
  /** The session's id, or the token. With it, the session that asked for a deletion is still shown the undo. */
  secret?: string;
};

export interface SessionOptions<R> {
  /** Gives null unless the request has a good session. If it throws, the answer is 503. */
  session: (request: R) => Session | null | undefined | Promise<Session | null | undefined>;
  /** Gets the cause of each 503. Default: `console.error`, for Oblivio's own errors and others' names. */
  onError?: (error: unknown) => void;
}

export function admission(oblivio: Oblivio, session: Session): Promise<Admission> {
  const issuedAt = session.issuedAt ?? null;
  return "claim" in session ? oblivio.gateClaim(session.claim, issuedAt) : oblivio.gate(session.id, issuedAt);
}

/** The token in an `Authorization` header. */
export function bearerToken(header: string | null | undefined): string | null {
  return /^bearer +(\S+)$/i.exec(header ?? "")?.[1] ?? null;
}

// The "Delete my account" button, its undo, and what the page around them shows. The answers are
// those of `/api/me/delete` in docs/gate.md.

import { OblivioError, RefusedError } from "../errors.js";
import type { Oblivio } from "../oblivio.js";
import type { Standing } from "../results.js";
import { json, problem, refused, signedOut, unavailable } from "./answers.js";
import { farewell, isForeign } from "./screening.js";
import { admission, bearerToken, type Session, type SessionOptions } from "./session.js";

export interface DeletionOptions<R = Request> extends SessionOptions<R> {
  /** How recently the user must have signed in to ask, in milliseconds. Default: 10 minutes. */
  fresh?: number;
  /** The other origins whose pages may ask. CORS is for the application to add. */
  origins?: readonly string[];
}

type Handler = (request: Request) => Promise<Response>;

export interface DeletionHandlers {
  /** Says where the account stands. */
  GET: Handler;
  /** Requests its deletion. */
  POST: Handler;
  /** Keeps it, given the `cancel_token` as the bearer token. */
  DELETE: Handler;
  /** Any of these, by the request's method. */
  handle: Handler;
}

const ERASED = { account: "erased", case: null, due_at: null, would_be_due_at: null, cancel_token: null };

function noAccount(): Response {
  return problem(404, "this user has no account");
}

function signedInAt(session: Session): number {
  return (session.signedInAt ?? session.issuedAt)?.getTime() ?? -Infinity;
}

/** A session from before the request may be a thief's, however often it was renewed since. */
function isOwners(session: Session, standing: Standing): boolean {
  const since = Math.min(signedInAt(session), session.issuedAt?.getTime() ?? -Infinity);
  return standing.has_asked || since > (standing.access_ended_at ? Date.parse(standing.access_ended_at) : -Infinity);
}

async function show(oblivio: Oblivio, session: Session): Promise<Response> {
  const { refusal, subject, suspended } = await admission(oblivio, session);
  if (refusal === "erased") return json(200, ERASED);
  const id = subject ?? suspended;
  if (id === null) return refusal ? refused(refusal) : noAccount();
  const standing = await oblivio.standing(id, { session: session.secret });
  // A request may have ended the session since the gate let it in.
  const ending = refusal ?? (standing.case === null ? null : "suspended");
  if (ending && !isOwners(session, standing)) return refused(ending);
  const { account, case: caseId, due_at, would_be_due_at } = standing;
  const cancel_token = caseId && (await oblivio.cancelToken(caseId));
  return json(200, { account, case: caseId, due_at, would_be_due_at, cancel_token });
}

async function leave(oblivio: Oblivio, session: Session, request: Request, fresh: number): Promise<Response> {
  // First, since a slow body must not outlast the gate's decision.
  const body = await farewell(request);
  if (body instanceof Response) return body;
  const [{ refusal, subject }, now] = await Promise.all([admission(oblivio, session), oblivio.now()]);
  if (refusal) return refused(refusal);
  if (!(signedInAt(session) + fresh >= now.getTime())) {
    return problem(401, "the sign-in is too old to ask for deletion; sign in again first");
  }
  if (subject === null) return noAccount();
  const asker = session.secret ? { session: session.secret, sessionUntil: new Date(now.getTime() + fresh) } : {};
  const summary = await oblivio.requestOwn(subject, { by: "the account's owner, signed in", ...body, ...asker });
  if (summary.case === null) return noAccount();
  const cancel_token = await oblivio.cancelToken(summary.case);
  return json(202, { case: summary.case, due_at: summary.due_at, cancel_token });
}

async function keep(oblivio: Oblivio, request: Request): Promise<Response> {
  const token = bearerToken(request.headers.get("authorization"));
  try {
    const summary = token && (await oblivio.cancelByToken(token, { by: "the account's owner, with the cancel token" }));
    if (summary) return json(200, { case: summary.case, state: summary.state });
    return problem(401, "send the `cancel_token` as `Authorization: Bearer TOKEN`");
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    if (error.stale !== "newer_request") return problem(409, "the erasure has begun, and cannot be cancelled");
    return problem(409, "this request was cancelled before, and a newer one is pending", error.stale);
  }
}

/** Handlers for one route. Put it outside the gate, which keeps out those who may still undo. */
export function deletion(oblivio: Oblivio, options: DeletionOptions): DeletionHandlers {
  const { fresh = 600_000, origins = [], onError } = options;

  const answering = (handler: Handler) => (request: Request) =>
    handler(request).catch((error: unknown) => {
      if (error instanceof OblivioError && error.isNotFound) return noAccount();
      if (!(error instanceof RefusedError)) return unavailable(error, onError);
      // Never the message, which may tell of a legal hold.
      return problem(409, error.forThePerson ?? "support has to look at this account first");
    });

  const GET = answering(async (request) => {
    const session = await options.session(request);
    return session ? show(oblivio, session) : signedOut();
  });
  const POST = answering(async (request) => {
    if (isForeign(request, origins)) return problem(403, "a page of another origin may not ask for this");
    const session = await options.session(request);
    return session ? leave(oblivio, session, request, fresh) : signedOut();
  });
  const DELETE = answering((request) => keep(oblivio, request));
  const methods = new Map(Object.entries({ GET, HEAD: GET, POST, DELETE }));

  async function handle(request: Request): Promise<Response> {
    const handler = methods.get(request.method);
    if (handler) return handler(request);
    const answer = problem(405, "use GET, POST or DELETE");
    answer.headers.set("allow", [...methods.keys()].join(", "));
    return answer;
  }

  return { GET, POST, DELETE, handle };
}

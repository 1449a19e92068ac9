import { FailedError } from "../errors.js";
import type { Oblivio } from "../oblivio.js";
import { refused, signedOut, unavailable } from "./answers.js";
import { admission, type Session, type SessionOptions } from "./session.js";

export interface GateOptions<R = Request> extends SessionOptions<R> {
  /** How long to wait for a decision, in milliseconds. Default: 5 seconds. */
  timeout?: number;
}

export interface Admitted {
  /** The account's id. Null if the session has a `claim` that no row has yet, as at a sign-up. */
  subject: string | null;
  session: Session;
}

/**
 * Middleware that gives whom it lets in, or else the `Response` to send: 401 for a session that is
 * missing or has been ended, and 503 if it cannot tell.
 */
export function gate<R = Request>(
  oblivio: Oblivio,
  options: GateOptions<R>,
): (request: R) => Promise<Admitted | Response> {
  const { timeout = 5000, onError } = options;

  async function decide(request: R): Promise<Admitted | Response> {
    const session = await options.session(request);
    if (!session) return signedOut();
    const { refusal, subject } = await admission(oblivio, session);
    return refusal === null ? { subject, session } : refused(refusal);
  }

  return async (request) => {
    let timer;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new FailedError(`the gate did not decide within ${timeout} ms`)), timeout);
    });
    try {
      return await Promise.race([decide(request), late]);
    } catch (error) {
      return unavailable(error, onError);
    } finally {
      clearTimeout(timer);
    }
  };
}

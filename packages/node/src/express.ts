// The gate and the deletion's handlers as Express middleware. `session` gets Express's own request.

import type { IncomingMessage, ServerResponse } from "node:http";
import { problem } from "./http/answers.js";
import { deletion as standardDeletion, type DeletionOptions } from "./http/deletion.js";
import { gate as standardGate, type GateOptions } from "./http/gate.js";
import type { Oblivio } from "./oblivio.js";

type Middleware<R> = (
  req: R,
  res: ServerResponse & { locals: Record<string, unknown> },
  next: (error?: unknown) => void,
) => void;

async function send(answer: Response, res: ServerResponse): Promise<void> {
  const body = Buffer.from(await answer.arrayBuffer());
  res.writeHead(answer.status, { ...Object.fromEntries(answer.headers), "content-length": body.length }).end(body);
}

/** What a parser has left in `req.body`, or else the stream. */
async function* bodyOf(req: IncomingMessage & { body?: unknown }): AsyncIterable<Uint8Array> {
  const { body } = req;
  if (!req.readableEnded) yield* req.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
  else if (body instanceof Uint8Array) yield body;
  else if (body) yield Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
}

function standardRequest(req: IncomingMessage): Request {
  const headers = new Headers();
  for (const name of ["authorization", "host", "origin", "sec-fetch-site"]) {
    const value = req.headers[name];
    if (typeof value === "string") headers.set(name, value);
  }
  const body = req.method === "POST" ? bodyOf(req) : null;
  // The handlers read no URL. `Request` cannot have the method TRACE.
  const method = req.method === "TRACE" ? "OPTIONS" : req.method;
  return new Request("http://localhost/", { method, headers, body, duplex: "half" });
}

/** Lets a request on only for an account in use, whose id it puts in `res.locals.subject`. */
export function gate<R extends IncomingMessage = IncomingMessage>(
  oblivio: Oblivio,
  options: GateOptions<R>,
): Middleware<R> {
  const decide = standardGate(oblivio, options);
  return (req, res, next) => {
    decide(req)
      .then((decision) => {
        if (decision instanceof Response) return send(decision, res);
        if (decision.subject === null) return send(problem(403, "this user has no account; sign up first"), res);
        res.locals.subject = decision.subject;
        next();
      })
      // With no error, `next` would let the request on.
      .catch((error: unknown) => next(error instanceof Error ? error : new Error("the gate failed")));
  };
}

/** Answers GET, POST and DELETE on the route that it is given. Add it before the gate. */
export function deletion<R extends IncomingMessage = IncomingMessage>(
  oblivio: Oblivio,
  options: DeletionOptions<R>,
): Middleware<R> {
  return (req, res, next) => {
    standardDeletion(oblivio, { ...options, session: () => options.session(req) })
      .handle(standardRequest(req))
      .then((answer) => send(answer, res))
      .catch(next);
  };
}

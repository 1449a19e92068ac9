// Checks and reads the messages that Oblivio posts. docs/events.md has their format.

import { createHmac, timingSafeEqual } from "node:crypto";
import { InputError, SignatureError } from "./errors.js";
import type { OblivioEvent } from "./hooks.js";

/** Those of a `Request`, or of Node's and Express's request. */
export type WebhookHeaders = Headers | Record<string, string | string[] | undefined>;

/** As it arrived, and not parsed. */
export type WebhookBody = string | Uint8Array | ArrayBuffer;

export interface WebhookOptions {
  /** How far from now the message may have been signed, in milliseconds. Default: 5 minutes. */
  tolerance?: number;
}

/** What a store of the kind `webhook` is to purge: each key, and every key that has one of the prefixes. */
export interface Purge {
  /** The same each time that it is delivered. */
  id: string;
  keys: string[];
  prefixes: string[];
}

interface Message {
  id: string;
  type: OblivioEvent["kind"] | "purge";
  timestamp: string;
  data: { case: string | null; subject: string; empty_spaces?: string[]; keys: string[]; prefixes: string[] };
}

/** The event in a request to `[events] url`. Throws a `SignatureError` unless it was lately signed with `secret`. */
export function verifyEvent(
  body: WebhookBody,
  headers: WebhookHeaders,
  secret: string,
  options?: WebhookOptions,
): OblivioEvent {
  const { id, type, timestamp, data } = verified(body, headers, secret, options);
  if (type === "purge") throw new InputError("this message is a store's, and no event; use `verifyPurge`");
  const { subject, empty_spaces = [] } = data;
  return { id, kind: type, at: timestamp, case: data.case, subject, empty_spaces };
}

/** The same for a request to a store of the kind `webhook`. */
export function verifyPurge(
  body: WebhookBody,
  headers: WebhookHeaders,
  secret: string,
  options?: WebhookOptions,
): Purge {
  const { id, type, data } = verified(body, headers, secret, options);
  if (type !== "purge") throw new InputError("this message is an event, and not a store's; use `verifyEvent`");
  return { id, keys: data.keys, prefixes: data.prefixes };
}

function verified(body: WebhookBody, headers: WebhookHeaders, secret: string, options: WebhookOptions = {}): Message {
  const key = keyOf(secret);
  const [id, sent, signatures] = ["id", "timestamp", "signature"].map((name) => header(headers, `webhook-${name}`));
  if (!id || !sent || !signatures) throw new SignatureError("the request lacks the headers of a signed webhook");
  const bytes = bytesOf(body);
  const expected = Buffer.from(`v1,${createHmac("sha256", key).update(`${id}.${sent}.`).update(bytes).digest("base64")}`);
  const fits = (given: Buffer) => given.length === expected.length && timingSafeEqual(given, expected);
  if (!signatures.split(" ").some((it) => fits(Buffer.from(it)))) {
    throw new SignatureError("the signature does not fit this body and secret");
  }
  const isRecent = Math.abs(Date.now() - Number(sent) * 1000) <= (options.tolerance ?? 300_000);
  if (!isRecent) throw new SignatureError("the message was signed too long ago, or a clock is wrong");
  return { ...(JSON.parse(bytes.toString()) as Message), id };
}

function keyOf(secret: string): Buffer {
  const encoded = typeof secret === "string" ? secret.trim().replace(/^whsec_/, "") : "";
  const key = Buffer.from(encoded, "base64");
  // Node skips what is not Base64, and anyone can sign with an empty key.
  if (key.length > 0 && key.toString("base64") === encoded) return key;
  throw new InputError("`secret` is not `whsec_` and Base64; pass the one that the policy has");
}

function bytesOf(body: WebhookBody): Buffer {
  if (typeof body === "string" || body instanceof Uint8Array) return Buffer.from(body);
  if (body instanceof ArrayBuffer) return Buffer.from(body);
  throw new InputError("`body` is the request's text or bytes; in Express, put `express.raw` before any other parser");
}

function header(headers: WebhookHeaders, name: string): string | undefined {
  // Not `instanceof`, since a framework may bring its own class.
  const isStandard = typeof headers.get === "function";
  const all = isStandard ? [...(headers as Headers)] : Object.entries(headers);
  const value: unknown = all.find(([given]) => given.toLowerCase() === name)?.[1];
  return typeof value === "string" ? value : undefined;
}

// What the calls take, and how that is put for the binary.

import { InputError, OblivioError } from "./errors.js";
import type { CaseState } from "./results.js";

/** An account's id. A number must be a safe integer. */
export type Id = string | bigint | number;

/** An account, a case, or whoever has an identifier such as an address. */
export type Whom = Id | { case: string } | { identifier: string };

/** Who asks, and why, for the history. */
export interface Origin {
  by?: string;
  reason?: string;
  /** Refuses the call if the summary's `revision` is no longer this. */
  ifRevision?: string;
}

export interface Recipient {
  address: string;
  language?: string;
}

export interface RequestOptions extends Origin {
  /** The cancel window, such as `"7d"`, instead of the policy's. */
  window?: string;
  /** When the request arrived. */
  received?: string | Date;
  notify?: Recipient;
}

export interface OwnRequestOptions extends RequestOptions {
  /** The secret of the session that asks. Until `sessionUntil`, `standing` knows it again. */
  session?: string;
  sessionUntil?: Date;
}

export interface PlanOptions {
  scan?: boolean;
  newAccount?: boolean;
}

export interface EraseOptions extends Origin {
  noScan?: boolean;
  atomic?: boolean;
  newAccount?: boolean;
}

export interface ExportOptions extends Origin {
  received?: string | Date;
  language?: string;
  notify?: Recipient;
}

export interface CaseFilter {
  states?: readonly CaseState[];
  needsAttention?: boolean;
  onlyOverdue?: boolean;
  idStart?: string;
  identifier?: string;
  /** The last case of the page before. */
  after?: string;
  limit?: number;
  newestFirst?: boolean;
}

export interface RequestFilter {
  from?: string | Date;
  to?: string | Date;
  onlyUrgent?: boolean;
  after?: string;
  limit?: number;
}

export interface OrphanOptions {
  store?: string;
  remove?: boolean;
  force?: boolean;
  minAge?: string;
  limit?: number;
}

export interface Login {
  login: string;
  password: string;
}

export function idText(id: Id): string {
  if (typeof id === "string") return id;
  if (typeof id === "bigint" || Number.isSafeInteger(id)) return id.toString();
  // A number that has lost digits is somebody else's id.
  throw new InputError(
    typeof id === "number"
      ? "the id is not a safe integer, and may have lost digits; pass a string or a bigint"
      : "an id is a string, a bigint or a safe integer",
  );
}

function named(whom: Whom): Whom {
  if (typeof whom !== "object" || whom === null) return idText(whom);
  const [[name, value] = [], ...others] = Object.entries(whom);
  if ((name === "case" || name === "identifier") && typeof value === "string" && others.length === 0) return whom;
  throw new InputError(
    Array.isArray(whom)
      ? "this call takes one account, and not an array"
      : "name an account by its id, such as `user.id`, or by `{ case }` or `{ identifier }` with a string",
  );
}

/** The calls that take several accounts. */
const FOR_SEVERAL = new Set(["request_all", "cancel_all", "accounts", "approve", "plan", "erase"]);

function allNamed(whom: unknown): Whom[] {
  if (Array.isArray(whom)) return Array.from(whom as Whom[], named);
  throw new InputError("this call takes an array of accounts; put a single one in brackets");
}

function plain(call: string, name: string, value: unknown): unknown {
  if (name === "id") return idText(value as Id);
  if (name === "whom") return FOR_SEVERAL.has(call) ? allNamed(value) : named(value as Whom);
  // JSON has null for these, which would stand for the default.
  const number = value instanceof Date ? value.getTime() : value;
  if (typeof number === "number" && !Number.isFinite(number)) {
    throw new InputError(`\`${name}\` is not a valid number or date`);
  }
  return value;
}

const RENAMED = new Map([
  ["caseId", "case"],
  ["exportId", "export"],
]);

const protocolName = (name: string) => RENAMED.get(name) ?? name.replace(/[A-Z]/g, (it) => `_${it.toLowerCase()}`);
const camelCase = (name: string) => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** The arguments under the protocol's names. The binary refuses any that it does not know. */
export function protocolArguments(call: string, args: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(args).map(([name, it]) => [protocolName(name), plain(call, name, it)]));
}

/** Has an error of the binary name the arguments as the caller did. */
export function inCallersWords(error: unknown, args: object): unknown {
  if (!(error instanceof OblivioError)) return error;
  const given = (name: string) => Object.keys(args).find((it) => protocolName(it) === name) ?? camelCase(name);
  // Any other name in a message could be a column's.
  const message = error.message.replace(/(?<=argument `)[^`]+(?=`)|(?<=`)erase_within(?=`)/g, given);
  error.stack = error.stack?.replace(error.message, () => message);
  error.message = message;
  return error;
}

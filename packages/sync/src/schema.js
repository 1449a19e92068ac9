// The tables, and whether a change fits them. The rules and limits are the server's.

import { SyncError } from "./errors.js";
import { bytesOf, parse, stringify } from "./json.js";

/**
 * @import * as api from "./api.js"
 * @typedef {Record<string, api.Json>} Values
 * @typedef {{ table: string, id: string } & ({ set: Values } | { delete: true })} PlainChange
 * @typedef {{ name: string, kinds: Map<string, api.Kind>, by?: string, isLocal: boolean }} Table
 * @typedef {{ table: Table, change: PlainChange, expected?: Values }} CheckedChange
 */

const LONGEST_NAME = 63;
const LONGEST_ID = 255;
const LARGEST_ROW = 512 << 10;
const DEEPEST_VALUE = 32;
/** The server cannot read back an object with such a key. */
const RESERVED = "$serde_json::private::";

/** @type {Record<api.Kind, [fits: (value: unknown) => boolean, wanted: string]>} */
const KINDS = {
  text: [(value) => typeof value === "string", "text"],
  integer: [
    (value) => (typeof value === "bigint" ? BigInt.asIntN(64, value) === value : Number.isSafeInteger(value)),
    "a whole number of 64 bits, and a bigint from 2^53",
  ],
  number: [Number.isFinite, "a number"],
  boolean: [(value) => typeof value === "boolean", "true or false"],
  json: [() => true, "JSON"],
  user: [(value) => typeof value === "string", "a user's id, as text"],
};

/** @type {typeof api.table} */
export const table = (fields) => ({ fields });

/** @type {typeof api.sharedTable} */
export const sharedTable = (by, fields) => ({ fields: { ...fields, [by]: "text" }, by });

/** @param {string} message */
const invalid = (message) => new SyncError("invalid", message);

/** @param {unknown} name for a message that repeats what it was given */
const shortened = (name) => `\`${JSON.stringify(String(name).slice(0, LONGEST_NAME)).slice(1, -1)}\``;

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isPlainObject(value) {
  if (typeof value !== "object" || value === null) return false;
  // Not compared with `Object.prototype`, of which each window has its own.
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * @param {string} what
 * @param {string} name
 */
function checkName(what, name) {
  if (/^\w+$/.test(name) && name.length <= LONGEST_NAME) return;
  throw new SyncError("setup", `${shortened(name)} cannot name ${what}; use 1 to ${LONGEST_NAME} ASCII letters, digits and \`_\``);
}

/**
 * @param {string} what
 * @param {unknown} id
 */
export function checkId(what, id) {
  if (typeof id !== "string") throw invalid(`${what} must be text`);
  if (id === "") throw invalid(`${what} is empty`);
  if (bytesOf(id) > LONGEST_ID) throw invalid(`${what} is longer than ${LONGEST_ID} bytes`);
  if (/^\p{White_Space}|\p{White_Space}$/u.test(id)) throw invalid(`${what} begins or ends with a space`);
  if (/[\p{Cc}\p{Cs}\ufffd]/u.test(id)) throw invalid(`${what} has a control character, or bytes that are not text`);
}

/** @param {Values} row */
export function checkSize(row) {
  if (bytesOf(stringify(row)) > LARGEST_ROW) throw invalid(`the row would be larger than ${LARGEST_ROW >> 10} KiB`);
}

/**
 * @param {string} place
 * @param {unknown} value
 * @param {number} depth
 */
function checkValue(place, value, depth) {
  if (typeof value === "string") {
    if (value.includes("\0")) throw invalid(`${place} has a NUL character`);
    // The server would refuse the whole push, and so hold up the outbox for good.
    if (/\p{Cs}/u.test(value)) throw invalid(`${place} has half of a surrogate pair`);
  } else if (Array.isArray(value) || isPlainObject(value)) {
    if (depth === 0) throw invalid(`${place} nests deeper than ${DEEPEST_VALUE} levels`);
    const names = Array.isArray(value) ? [] : Object.keys(value);
    if (names.some((name) => name.startsWith(RESERVED))) throw invalid(`${place} has a key that begins with \`${RESERVED}\``);
    const parts = Array.isArray(value) ? value : Object.values(value).filter((part) => part !== undefined);
    for (const part of [...names, ...parts]) checkValue(place, part, depth - 1);
  } else if (typeof value === "bigint") {
    if (value < -(2n ** 63n) || value >= 2n ** 64n) throw invalid(`${place} has a whole number of more than 64 bits`);
  } else if (value !== null && typeof value !== "boolean" && !Number.isFinite(value)) {
    throw invalid(`${place} has a value that JSON cannot hold`);
  }
}

/**
 * @param {Table} table
 * @param {Record<string, unknown>} values
 * @returns {Values} a copy, in the form in which the server would give it back
 */
function checkValues(table, values) {
  for (const [field, value] of Object.entries(values)) {
    const [kind, place] = [table.kinds.get(field), `\`${table.name}.${field}\``];
    if (!kind) throw invalid(`\`${table.name}\` has no field ${shortened(field)}`);
    if (value === undefined || (value === null && field !== table.by)) continue;
    const [fits, wanted] = KINDS[kind];
    if (!fits(value)) throw invalid(`${place} must be ${field === table.by ? "the id of a space" : wanted}`);
    if (field === table.by || kind === "user") checkId(place, value);
    checkValue(place, value, DEEPEST_VALUE);
  }
  return parse(stringify(values));
}

export class Tables {
  /** @type {Map<string, Table>} */
  #byName = new Map();

  /**
   * @param {api.Schema} synced
   * @param {api.Schema} local
   */
  constructor(synced, local) {
    for (const [name, table] of Object.entries(synced)) this.#add(name, table, false);
    for (const [name, table] of Object.entries(local)) this.#add(name, table, true);
  }

  /**
   * @param {string} name
   * @param {api.Table} table
   * @param {boolean} isLocal
   */
  #add(name, table, isLocal) {
    checkName("a table", name);
    if (this.#byName.has(name)) throw new SyncError("setup", `\`${name}\` is both synced and local; rename one`);
    if (!isPlainObject(table?.fields)) throw new SyncError("setup", `make \`${name}\` with \`table\` or \`sharedTable\``);
    const kinds = new Map(Object.entries(table.fields));
    for (const [field, kind] of kinds) {
      checkName("a field", field);
      if (field === "id") throw new SyncError("setup", `\`${name}\` has \`id\` already; leave it out`);
      if (!Object.hasOwn(KINDS, kind)) {
        throw new SyncError("setup", `the kind of \`${name}.${field}\` must be one of ${Object.keys(KINDS).join(", ")}`);
      }
    }
    this.#byName.set(name, { name, kinds, by: table.by, isLocal });
  }

  /** @param {string} name */
  get(name) {
    const table = this.#byName.get(name);
    if (!table) throw invalid(`there is no table ${shortened(name)}`);
    return table;
  }

  /**
   * It depends on nothing that is stored.
   * @param {{ table: string, id: string, set?: unknown, delete?: unknown, expected?: unknown }} change
   * @returns {CheckedChange}
   */
  check(change) {
    const table = this.get(change?.table);
    const { id, set, expected } = change;
    checkId("the row's id", id);
    const values = !change.delete && isPlainObject(set) ? checkValues(table, set) : null;
    if (!values && (change.delete !== true || set !== undefined)) throw invalid("a change needs either `set`, an object, or `delete: true`");
    /** @type {CheckedChange} */
    const checked = { table, change: { table: table.name, id, ...(values ? { set: values } : { delete: true }) } };
    if (expected === undefined) return checked;
    if (table.isLocal || !isPlainObject(expected) || (values && !Object.keys(expected).every((field) => Object.hasOwn(values, field)))) {
      throw invalid("`expected` needs a synced table, and beside `set` may have only fields that `set` has");
    }
    return { ...checked, expected: checkValues(table, expected) };
  }
}

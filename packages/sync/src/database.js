// The IndexedDB database: what it stores, its transactions, and its deletion.

import { closed, SyncError } from "./errors.js";

/**
 * @import { PushedChange } from "./api.js"
 * @import { Values } from "./schema.js"
 *
 * @typedef {object} Meta The one value of `metas`. A database that lacks it is nobody's, and is empty.
 * @property {string} user
 * @property {string} epoch new after each reset. What began in an earlier one must leave no trace
 * @property {string} device
 * @property {string | null} cursor
 * @property {number} made the highest seq that was made
 * @property {number} sent the highest that may have left the device
 * @property {number} acked the highest that was answered
 * @property {number} generation goes up when pulling starts over
 * @property {boolean} isSweeping whether rows of earlier generations are still to go
 *
 * @typedef {{ id: string, row: Values, generation?: number }} StoredRow A value of `pulled` or `local`.
 *
 * @typedef {object} Entry A value of `outbox`.
 * @property {string} key its row's
 * @property {PushedChange} change
 * @property {string} [creating] the key again, if it makes the row. An edit shows only while there is a row
 * @property {Values} [expected]
 * @property {number} [expecting] the seq again, if it has `expected`
 *
 * @typedef {Record<typeof STORES[number], IDBObjectStore>} Stores
 * @typedef {Stores & { meta: Meta, save: (changed: Partial<Meta>) => void }} Transaction
 * @typedef {"read" | "relaxed" | "strict"} Mode The last two write. Only `strict` waits for the disk.
 */

const FORMAT = 1;
const STORES = /** @type {const} */ (["metas", "pulled", "local", "outbox", "reports"]);
export const META = "meta";

/**
 * No table's name has a slash. A string is a quicker key than an array.
 * @param {{ table: string, id: string }} row
 */
export const keyOf = ({ table, id }) => `${table}/${id}`;

/** @param {string} key */
export function splitKey(key) {
  const slash = key.indexOf("/");
  return { table: key.slice(0, slash), id: key.slice(slash + 1) };
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof SyncError) return error;
  const name = error instanceof Error ? error.name : "it was aborted";
  if (name === "QuotaExceededError") return new SyncError("full", "the browser has no room, so nothing was stored", { cause: error });
  if (name === "VersionError") return new SyncError("setup", "a later release has written the database; load the page again");
  return new SyncError("database", `the browser's database failed: ${name}`, { cause: error });
}

/** @param {IDBDatabase} database */
function createStores(database) {
  for (const name of ["metas", "pulled", "local"]) database.createObjectStore(name);
  database.createObjectStore("reports", { keyPath: "change.seq" });
  const outbox = database.createObjectStore("outbox", { keyPath: "change.seq" });
  for (const index of ["key", "creating", "expecting"]) outbox.createIndex(index, index);
}

export class Database {
  /** @type {Promise<IDBDatabase> | null} */
  #connection = null;
  #isClosed = false;
  /** Whether this client has made the database. */
  isNew = false;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  async #connect() {
    const request = indexedDB.open(this.name, FORMAT);
    request.onupgradeneeded = () => {
      this.isNew = true;
      createStores(request.result);
    };
    const connection = await resultOf(request);
    if (!STORES.every((name) => connection.objectStoreNames.contains(name))) {
      connection.close();
      throw new SyncError("setup", `the database \`${this.name}\` is not a sync client's; choose another name`);
    }
    // A reset or a later release waits until every tab has let go. The next call connects again.
    connection.onversionchange = connection.onclose = () => {
      connection.close();
      this.#connection = null;
    };
    return connection;
  }

  /**
   * Resolves once the transaction has committed. `work` may wait for nothing but its requests.
   * @template T
   * @param {Mode} mode
   * @param {(stores: Stores, meta: Meta | undefined) => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  async transact(mode, work) {
    if (this.#isClosed) throw closed();
    const connecting = (this.#connection ??= this.#connect());
    /** @type {IDBTransaction} */
    let transaction;
    try {
      const connection = await connecting;
      transaction = mode === "read" ? connection.transaction(STORES) : connection.transaction(STORES, "readwrite", { durability: mode });
    } catch (error) {
      if (this.#connection === connecting) this.#connection = null;
      throw explain(error);
    }
    // A full disk shows only here, after every request has succeeded.
    const hasCommitted = new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
    try {
      const stores = /** @type {Stores} */ (Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)])));
      const result = await work(stores, await resultOf(stores.metas.get(META)));
      if (await hasCommitted) return result;
      throw transaction.error;
    } catch (error) {
      try {
        transaction.abort();
      } catch {
        // It has aborted by itself.
      }
      throw explain(transaction.error ?? error);
    }
  }

  /** Emptied stores can stay in the browser's files for longer than a deleted database does. */
  async delete() {
    await resultOf(indexedDB.deleteDatabase(this.name)).catch((error) => Promise.reject(explain(error)));
  }

  /** Transactions that have been asked for still finish. */
  async close() {
    this.#isClosed = true;
    (await this.#connection?.catch(() => null))?.close();
  }
}

// The client's calls: each checks its arguments, and hands over to the module that does the work.

import { Background } from "./background.js";
import { resultOf } from "./database.js";
import { Device } from "./device.js";
import { hasCode, SyncError } from "./errors.js";
import { isSame } from "./json.js";
import { Rounds } from "./round.js";
import { getRow, listRows, writeRows } from "./rows.js";
import { checkId, Tables } from "./schema.js";

/**
 * @import * as api from "./api.js"
 * @import { Transaction } from "./database.js"
 * @import { Session } from "./device.js"
 */

const DAY = 86_400_000;

/** @param {api.Options} options */
function checkOptions({ name, schema, transport, wait = 25_000, firstRetry = 1000, longestRetry = 60_000 }) {
  /** @type {[holds: unknown, otherwise: string][]} */
  const checks = [
    [globalThis.indexedDB && globalThis.navigator?.locks, "the client needs IndexedDB and Web Locks; run it in a browser, on HTTPS or localhost"],
    [typeof name === "string" && name, "`name` must be text"],
    [schema && typeof schema === "object", "`schema` must be an object of tables"],
    [typeof transport?.push === "function" && typeof transport.pull === "function", "`transport` is missing; make one with `http`"],
    [wait >= 1000 && wait <= 60_000, "`wait` must be 1,000 to 60,000 milliseconds"],
    [firstRetry >= 1 && longestRetry >= firstRetry && longestRetry <= DAY, "`firstRetry` must be a millisecond or more, and `longestRetry` between that and a day"],
  ];
  for (const [holds, otherwise] of checks) if (!holds) throw new SyncError("setup", otherwise);
  return { wait, firstRetry, longestRetry };
}

/**
 * @template T
 * @param {Device} device
 * @param {T} nothing what it gives if there is no user
 * @param {(transaction: Transaction) => Promise<T>} work
 */
async function read(device, nothing, work) {
  try {
    return await device.transact(device.requireSession(), "read", work);
  } catch (error) {
    if (hasCode(error, "no_user", "interrupted")) return nothing;
    throw error;
  }
}

/**
 * @param {api.Options} options
 * @returns {Promise<api.Client>}
 */
export async function open(options) {
  const timing = checkOptions(options);
  const tables = new Tables(options.schema, options.localTables ?? {});
  const device = new Device(`oblivio-sync:${options.name}`);
  /** @param {Session} session */
  const handle = ({ epoch }) => options.onUnauthorized?.({ ...client, reset: () => device.reset(epoch) });
  const rounds = new Rounds(device, options.transport, options.onUnauthorized && handle);

  /** @type {api.Client} */
  const client = {
    async get(name, id) {
      const table = tables.get(name);
      return read(device, null, (transaction) => getRow(transaction, table, id));
    },
    async list(name, { after, limit, pulled } = {}) {
      const table = tables.get(name);
      if (limit !== undefined && !(limit >= 0 && Math.floor(limit) === limit)) {
        throw new SyncError("invalid", "`limit` must be a whole number, from 0");
      }
      return read(device, [], (transaction) => listRows(transaction, table, { after, limit, pulled }));
    },
    set: (table, id, set) => client.write([{ table, id, set }]),
    delete: (table, id) => client.write([{ table, id, delete: true }]),
    async write(changes) {
      const writes = Array.from(changes, (change) => tables.check(change));
      // A commit that a power cut undid would let a seq be used twice.
      await device.commit(device.requireSession(), "strict", (transaction) => writeRows(transaction, writes));
    },
    rejected: () => read(device, [], ({ reports }) => resultOf(reports.getAll())),
    async dismiss({ change }) {
      await device.commit(device.requireSession(), "strict", async ({ reports }) => {
        // A report from before a reset may have the seq of a new one.
        if (isSame((await resultOf(reports.get(change.seq)))?.change, change)) reports.delete(change.seq);
        return [];
      });
    },

    onChange: (listener) => device.onChange.add(listener),
    status: () => device.status,
    onStatus: (listener) => device.onStatus.add(listener),

    async sync(signal) {
      const session = device.requireSession();
      await rounds.sync(session, AbortSignal.any([session.ending.signal, ...(signal ? [signal] : [])]));
    },
    run: (signal = new AbortController().signal) => new Background(device, rounds, timing).run(signal),

    async setUser(user) {
      if (user !== null) checkId("the user's id", user);
      await device.setUser(user);
    },
    reset: () => device.reset(),
    close: () => device.close(),
  };

  try {
    await device.open();
    if (options.user !== undefined) await client.setUser(options.user);
  } catch (error) {
    await device.close();
    throw error;
  }
  return client;
}

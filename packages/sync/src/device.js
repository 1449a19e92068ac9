// This tab's way to the database: whose it is, wiping it, and what the tabs tell each other.

import { Database, META, resultOf, splitKey } from "./database.js";
import { closed, hasCode, interrupted, SyncError } from "./errors.js";
import { isSame } from "./json.js";
import { Listeners } from "./listeners.js";

/**
 * @import { Changed, State, Status } from "./api.js"
 * @import { Meta, Mode, Transaction } from "./database.js"
 * @typedef {{ user: string, epoch: string, ending: AbortController }} Session From `setUser` until the user is gone.
 * @typedef {{ state: State, lastError: string | null }} Outcome
 * @typedef {{ epoch?: string, keys?: string[], outcome?: Outcome, isJoining?: true }} Message
 */

/** @param {unknown} error */
function stateAfter(error) {
  if (hasCode(error, "unauthorized")) return "unauthenticated";
  return hasCode(error, "unavailable") ? "offline" : "failed";
}

export class Device {
  /** @type {Session | null} */
  session = null;
  /** @type {Status} */
  status = { state: "unsynced", user: null, unsent: 0, rejected: 0, lastError: null };
  /** @type {Listeners<Status>} */
  onStatus = new Listeners();
  /** @type {Listeners<Changed>} */
  onChange = new Listeners();
  #database;
  #channel;

  /** @param {string} name of the database, the channel and the locks */
  constructor(name) {
    this.name = name;
    this.#database = new Database(name);
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = ({ data }) => this.#hear(data);
  }

  get isClosed() {
    return this.status.state === "closed";
  }

  /** Finishes a reset that was cut short between its two steps. */
  async open() {
    await this.#asOwner(async () => {
      const isNobodys = await this.#database.transact("read", (_, meta) => !meta);
      if (isNobodys && !this.#database.isNew) await this.#database.delete();
    });
    await this.#recount();
  }

  /** @returns {Session} */
  requireSession() {
    if (this.session) return this.session;
    throw this.isClosed ? closed() : new SyncError("no_user", "nobody is signed in; call `setUser` first");
  }

  /**
   * A tab may not have heard of a reset yet, so it is the database that says whether the session holds.
   * @template T
   * @param {Session} session
   * @param {Mode} mode
   * @param {(transaction: Transaction) => T | Promise<T>} work
   * @returns {Promise<T>}
   */
  transact(session, mode, work) {
    return this.#database.transact(mode, (stores, meta) => {
      if (meta?.epoch !== session.epoch) {
        this.#end(session);
        throw interrupted();
      }
      /** @param {Partial<Meta>} changed */
      const save = (changed) => {
        if (!isSame({ ...meta, ...changed }, meta)) stores.metas.put(Object.assign(meta, changed), META);
      };
      return work({ ...stores, meta, save });
    });
  }

  /**
   * Writes, and then tells every tab.
   * @param {Session} session
   * @param {Mode} mode
   * @param {(transaction: Transaction) => Promise<string[] | null>} work gives the keys of the rows that it changed
   */
  async commit(session, mode, work) {
    const keys = await this.transact(session, mode, work);
    const message = { epoch: session.epoch, keys: keys ?? [] };
    this.#post(message);
    await this.#hear(message);
    return keys;
  }

  /** @param {string | null} user */
  async setUser(user) {
    if (this.session?.user !== user) this.#end(this.session);
    await this.#asOwner(async () => {
      if (this.session?.user !== user) this.#end(this.session);
      if (user === null) return;
      const epoch = await this.#database.transact("strict", ({ metas }, meta) => {
        if (meta && meta.user !== user) throw new SyncError("other_user", "the database holds another user's data; call `reset` first");
        if (meta) return meta.epoch;
        const [epoch, device] = [crypto.randomUUID(), crypto.randomUUID()];
        /** @type {Meta} */
        const first = { user, epoch, device, cursor: null, made: 0, sent: 0, acked: 0, generation: 0, isSweeping: false };
        metas.add(first, META);
        return epoch;
      });
      if (this.isClosed) throw closed();
      if (this.session?.epoch === epoch) return;
      this.#end(this.session);
      this.session = { user, epoch, ending: new AbortController() };
      this.update({ user, state: "unsynced", lastError: null });
      this.onChange.tell("everything");
      this.#post({ epoch, isJoining: true });
    });
    await this.#recount();
  }

  /**
   * The first step is one transaction, so a crash leaves all or nothing. It adds nothing, so it needs no room.
   * @param {string} [epoch] if given, the data of any other is spared
   */
  async reset(epoch) {
    if (!epoch || this.session?.epoch === epoch) this.#end(this.session);
    await this.#asOwner(async () => {
      const isWiped = await this.#database.transact("strict", (stores, meta) => {
        if (epoch && meta && meta.epoch !== epoch) return false;
        for (const store of Object.values(stores)) store.clear();
        return true;
      });
      if (!isWiped) return;
      this.#end(this.session);
      this.update({ unsent: 0, rejected: 0 });
      this.#post({});
      await this.#database.delete();
    });
  }

  async close() {
    this.update({ state: "closed" });
    this.session?.ending.abort(closed());
    this.session = null;
    this.#channel.close();
    await this.#database.close();
  }

  /**
   * Notes how an attempt to sync has ended, for every tab.
   * @param {Session} session
   * @param {unknown} [error]
   */
  record(session, error) {
    if (session !== this.session) return;
    /** @type {Outcome} */
    const outcome = error
      ? { state: stateAfter(error), lastError: error instanceof Error ? error.message : String(error) }
      : { state: "idle", lastError: null };
    this.update(outcome);
    this.#post({ epoch: session.epoch, outcome });
  }

  /** @param {Partial<Status>} changed */
  update(changed) {
    const status = { ...this.status, ...changed };
    if (this.isClosed || isSame(status, this.status)) return;
    this.status = Object.freeze(status);
    this.onStatus.tell(status);
  }

  /**
   * No tab may sign in between the two steps of another's reset.
   * @param {() => Promise<void>} work
   */
  async #asOwner(work) {
    if (this.isClosed) throw closed();
    await navigator.locks.request(`${this.name}:owner`, work);
  }

  /** @param {Session | null} session */
  #end(session) {
    if (!session || session !== this.session) return;
    this.session = null;
    session.ending.abort(interrupted());
    const isFailure = !["idle", "syncing"].includes(this.status.state);
    this.update({ user: null, state: isFailure ? this.status.state : "unsynced" });
    this.onChange.tell("everything");
  }

  /** @param {Message} message */
  #post(message) {
    if (!this.isClosed) this.#channel.postMessage(message);
  }

  /** @param {Message} message */
  async #hear({ epoch, keys, outcome, isJoining }) {
    // What was committed stays so, and the next call meets the same failure and reports it.
    await this.#recount().catch(() => {});
    if (!this.session || this.session.epoch !== epoch) return;
    if (keys?.length) this.onChange.tell(keys.map(splitKey));
    if (outcome) this.update(outcome);
    const { state, lastError } = this.status;
    if (isJoining && state !== "unsynced" && state !== "syncing") this.#post({ epoch, outcome: { state, lastError } });
  }

  async #recount() {
    const session = this.session;
    const [unsent, rejected] = await this.#database.transact("read", ({ outbox, reports }, meta) => {
      if (meta?.epoch !== session?.epoch) this.#end(session);
      return Promise.all([resultOf(outbox.count(IDBKeyRange.lowerBound(meta?.acked ?? 0, true))), resultOf(reports.count())]);
    });
    this.update({ unsent, rejected });
  }
}

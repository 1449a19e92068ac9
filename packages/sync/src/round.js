// One round with the server: push what is unsent, and pull until caught up.

import { hasCode, refused } from "./errors.js";
import { acknowledge, lastExpecting, rejectOutdated, takeBatch } from "./outbox.js";
import { applyPage, position } from "./pages.js";

/**
 * @import { Pulled, Pushed, RequestContext, Transport } from "./api.js"
 * @import { Device, Session } from "./device.js"
 * @import { Position } from "./pages.js"
 */

const LARGEST_PUSH = 1 << 20;
const TOO_LARGE = "the change is larger than the server or a proxy takes";

/** @param {string} cause */
const strange = (cause) => refused(`${cause}; check that it is a sync server`);

/**
 * A reset drops the request: neither it nor its 401 concerns whoever signs in next.
 * @template T
 * @param {Session} session
 * @param {AbortSignal} signal
 * @param {(context: RequestContext) => Promise<T>} request which may ignore its signal
 * @returns {Promise<T>}
 */
function ask({ user }, signal, request) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const drop = () => reject(signal.reason);
    signal.addEventListener("abort", drop);
    request({ user, signal })
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", drop));
  });
}

/** Each `signal` here includes the end of the session. */
export class Rounds {
  #device;
  #transport;
  #onUnauthorized;
  #isHandling = false;
  /** The most bytes to send at a time. */
  #budget = LARGEST_PUSH;
  /** Whether the server's count for this device was seen to agree with the database's. */
  #isVerified = false;

  /**
   * @param {Device} device
   * @param {Transport} transport
   * @param {(session: Session) => unknown} [onUnauthorized]
   */
  constructor(device, transport, onUnauthorized) {
    this.#device = device;
    this.#transport = transport;
    this.#onUnauthorized = onUnauthorized;
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async sync(session, signal) {
    try {
      await this.#round(session, signal);
    } catch (error) {
      // The handler may itself sync.
      if (!hasCode(error, "unauthorized") || !this.#onUnauthorized || this.#isHandling || signal.aborted) throw error;
      this.#isHandling = true;
      try {
        await this.#onUnauthorized(session);
      } catch (failure) {
        reportError(failure);
        throw error;
      } finally {
        this.#isHandling = false;
      }
      if (signal.aborted) throw error;
      await this.#round(session, signal);
    }
  }

  /**
   * One pull that may wait. It holds no lock meanwhile, so any tab can sync.
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {number} wait in seconds
   */
  async poll(session, signal, wait) {
    const from = await this.#device.transact(session, "read", position);
    const page = await this.#pull(session, signal, from, from.isSettled ? wait : 0);
    const isCaughtUp = await this.#alone(signal, () => this.#apply(session, from, page));
    return { isCaughtUp, hasChanges: page.changes.length > 0 };
  }

  /**
   * @template T
   * @param {AbortSignal} signal
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  async #alone(signal, work) {
    return await navigator.locks.request(`${this.#device.name}:round`, { signal }, work);
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  #round(session, signal) {
    const device = this.#device;
    return this.#alone(signal, async () => {
      signal.throwIfAborted();
      const before = device.status.state;
      if (before === "unsynced" || before === "idle") device.update({ state: "syncing" });
      try {
        // The server lets the last write win, so what a change expects is first compared with what it has.
        const checked = await device.transact(session, "read", lastExpecting);
        if (checked > 0) {
          await this.#exchange(session, signal, 0);
          await device.commit(session, "strict", (transaction) => rejectOutdated(transaction, checked));
        }
        await this.#exchange(session, signal, checked);
        device.record(session);
      } catch (error) {
        if (!signal.aborted) device.record(session, error);
        else if (device.status.state === "syncing") device.update({ state: before });
        throw error;
      }
    });
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {number} checked as for `takeBatch`
   */
  async #exchange(session, signal, checked) {
    /** @type {unknown} */
    let failure = null;
    for (let hasStartedOver = false; ; ) {
      try {
        // Between pages too, so that a long download holds up no write.
        if (!failure) await this.#push(session, signal, checked);
      } catch (error) {
        // A device that may not write can still read, and one that is full must still learn of a 401.
        if (!hasCode(error, "refused", "full")) throw error;
        failure = error;
      }
      try {
        if (await this.#download(session, signal)) break;
      } catch (error) {
        if (!hasCode(error, "bad_cursor") || hasStartedOver) throw error;
        hasStartedOver = true;
        await this.#device.transact(session, "relaxed", ({ save }) => save({ cursor: null }));
      }
    }
    if (failure) throw failure;
  }

  /**
   * Pulls until there is no more, or there is something to push. Each page is on its way while the one
   * before it is being stored.
   * @param {Session} session
   * @param {AbortSignal} signal
   * @returns {Promise<boolean>} whether the device has caught up
   */
  async #download(session, signal) {
    let from = await this.#device.transact(session, "read", position);
    for (let pulling = this.#pull(session, signal, from, 0); ; ) {
      const page = await pulling;
      const applying = this.#apply(session, from, page);
      if (!page.more || this.#device.status.unsent > 0) return applying;
      from = { ...from, cursor: page.cursor };
      pulling = this.#pull(session, signal, from, 0);
      // Nobody waits for it if this page cannot be stored.
      pulling.catch(() => {});
      await applying;
    }
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {number} checked
   */
  async #push(session, signal, checked) {
    const device = this.#device;
    // Later writes wait for the next turn, or a busy writer would never let a pull through.
    const { acked, made: last } = await device.transact(session, "read", ({ meta }) => meta);
    for (let [done, isRenewed] = [acked, false]; done < last; ) {
      // The first push has nothing new, and so may be empty. If this database is an old copy, the
      // server would take new changes for those that the original sent under the same numbers.
      const limits = { last, checked, budget: this.#budget, isVerified: this.#isVerified };
      const batch = await device.transact(session, "strict", (transaction) => takeBatch(transaction, limits));
      if (!batch) return;
      const [low, high] = [batch.push.changes.at(0)?.seq ?? 0, batch.push.changes.at(-1)?.seq ?? 0];
      /** @type {Pushed} */
      let answer;
      try {
        answer = await ask(session, signal, (context) => this.#transport.push(batch.push, context));
      } catch (error) {
        if (!hasCode(error, "too_large") || low === 0) throw error;
        if (low < high) {
          this.#budget = Math.floor(batch.bytes / 2);
          continue;
        }
        await this.#acknowledge(session, { acked: low, rejected: [{ seq: low, code: "invalid", reason: TOO_LARGE }] });
        continue;
      }
      if (answer.acked > batch.sent) {
        if (isRenewed) throw strange("it acknowledged changes that were never sent");
        isRenewed = true;
        // The numbering goes on, since the server allows gaps.
        await device.transact(session, "strict", ({ save }) => save({ device: crypto.randomUUID() }));
      } else if (answer.acked < low) {
        throw strange("it acknowledged no change of a push");
      } else if (low > 0) {
        // The answer has the rejections of this push alone, not those of a longer one.
        done = Math.min(answer.acked, high);
        await this.#acknowledge(session, { acked: done, rejected: answer.rejected });
      }
      this.#isVerified = true;
    }
  }

  /**
   * @param {Session} session
   * @param {Pushed} pushed
   */
  #acknowledge(session, pushed) {
    return this.#device.commit(session, "strict", (transaction) => acknowledge(transaction, pushed));
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {Position} from
   * @param {number} wait
   */
  async #pull(session, signal, { device, cursor }, wait) {
    const page = await ask(session, signal, (context) => this.#transport.pull({ device, cursor, wait }, context));
    if (page.more && !page.reset && page.cursor === cursor) throw strange("it has more rows, but gave the same cursor again");
    return page;
  }

  /**
   * A page that a power cut undoes is pulled again, so it does not wait for the disk.
   * @param {Session} session
   * @param {Position} from
   * @param {Pulled} page
   * @returns {Promise<boolean>} whether the device has caught up
   */
  async #apply(session, from, page) {
    const keys = await this.#device.commit(session, "relaxed", (transaction) => applyPage(transaction, from, page));
    return keys !== null && !page.more;
  }
}

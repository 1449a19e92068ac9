// The loop that keeps a device in step. Of the tabs that run it, one leads and the others wait their turn.

import { hasCode, SyncError } from "./errors.js";
import { Listeners } from "./listeners.js";

/**
 * @import { Status } from "./api.js"
 * @import { Device, Session } from "./device.js"
 * @import { Rounds } from "./round.js"
 * @typedef {{ wait: number, firstRetry: number, longestRetry: number }} Timing In milliseconds.
 * @typedef {(done: () => void) => () => void} Trigger Begins to watch for something, and returns how to stop.
 */

/**
 * The least time from one long poll to the next, if it brought changes and if it did not. A server that
 * is stopping, or one that does not wait, answers at once.
 */
const AFTER_CHANGES = 50;
const AFTER_NOTHING = 1000;
/** A poll that fails after this long was probably cut by a proxy, and is no reason to slow down. */
const HELD = 5000;
const LONGEST_RETRY_AFTER = 3_600_000;

/**
 * The jitter keeps the devices that lost a server together from coming back together.
 * @param {Timing} timing
 * @param {number} earlierFailures
 */
const backoff = ({ firstRetry, longestRetry }, earlierFailures) =>
  Math.min(firstRetry * 2 ** earlierFailures, longestRetry) * (0.5 + Math.random() / 2);

/** @type {(milliseconds: number) => Trigger} */
const after = (milliseconds) => (done) => {
  const timer = setTimeout(done, milliseconds);
  return () => clearTimeout(timer);
};

/** @type {(target: EventTarget | undefined, type: string) => Trigger} */
const onEvent = (target, type) => (done) => {
  target?.addEventListener(type, done);
  return () => target?.removeEventListener(type, done);
};

/** @type {(device: Device, holds: (status: Status) => boolean) => Trigger} */
const onStatus = (device, holds) => (done) => {
  if (holds(device.status)) done();
  return device.onStatus.add((status) => holds(status) && done());
};

/**
 * Waits until the signal is aborted, or one of the triggers fires.
 * @param {AbortSignal} signal
 * @param {Trigger[]} triggers
 */
async function firstOf(signal, ...triggers) {
  if (signal.aborted) return;
  /** @type {(() => void)[]} */
  let stops = [];
  await new Promise((resolve) => {
    stops = [onEvent(signal, "abort"), ...triggers].map((trigger) => trigger(() => resolve(null)));
  });
  for (const stop of stops) stop();
}

/** A worker has no document. */
const isVisible = () => globalThis.document?.hidden === false;

export class Background {
  #device;
  #rounds;
  #timing;
  #failures = 0;
  /** @type {Listeners<void>} The network is back, or the user is. */
  #onWake = new Listeners();
  /** @type {Trigger} */
  #woken = (done) => this.#onWake.add(done);

  /**
   * @param {Device} device
   * @param {Rounds} rounds
   * @param {Timing} timing
   */
  constructor(device, rounds, timing) {
    this.#device = device;
    this.#rounds = rounds;
    this.#timing = timing;
  }

  /** @param {AbortSignal} stop */
  async run(stop) {
    const device = this.#device;
    const stops = [
      onEvent(globalThis, "online")(() => this.#onWake.tell()),
      onEvent(globalThis.document, "visibilitychange")(() => isVisible() && this.#onWake.tell()),
    ];
    while (!stop.aborted && !device.isClosed) {
      const session = device.session;
      if (session) await this.#takeTurns(session, AbortSignal.any([stop, session.ending.signal]));
      else await firstOf(stop, onStatus(device, () => device.session !== null || device.isClosed));
    }
    for (const stop of stops) stop();
  }

  /**
   * A browser opens only six connections to a host, so one tab polls for all. It slows down or suspends
   * a hidden tab, so one that comes into view takes the lead.
   * @param {Session} session
   * @param {AbortSignal} stop
   */
  async #takeTurns(session, stop) {
    for (let steal = isVisible(); !stop.aborted; ) {
      const turn = new AbortController();
      const signal = AbortSignal.any([stop, turn.signal]);
      let isWanted = false;
      const stopWatching = this.#onWake.add(() => (isWanted = isVisible()) && turn.abort());
      const lead = () => {
        stopWatching();
        return this.#lead(session, signal);
      };
      await navigator.locks.request(`${this.#device.name}:lead`, steal ? { steal } : { signal }, lead).catch((error) => {
        // The lock was stolen, or the wait for it was given up.
        if (!signal.aborted && error?.name !== "AbortError") throw error;
      });
      stopWatching();
      turn.abort();
      steal = isWanted;
    }
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async #lead(session, signal) {
    const recovered = onStatus(this.#device, ({ state }) => state === "idle");
    for (this.#failures = 0; !signal.aborted; this.#failures++) {
      // One that comes while a request is failing must not be missed.
      let wasWoken = false;
      const stopWatching = this.#onWake.add(() => (wasWoken = true));
      const error = await this.#follow(session, signal, () => (wasWoken = false)).catch((error) => error);
      const asked = error instanceof SyncError ? error.retryAfter : undefined;
      if (asked) await firstOf(signal, recovered, after(Math.min(asked, LONGEST_RETRY_AFTER)));
      stopWatching();
      if (!wasWoken) await firstOf(signal, recovered, this.#woken, after(backoff(this.#timing, this.#failures)));
    }
  }

  /**
   * Ends only by a failure.
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {() => void} onAttempt
   */
  async #follow(session, signal, onAttempt) {
    await this.#rounds.sync(session, signal);
    for (let notBefore = 0; ; this.#failures = 0) {
      const interruption = new AbortController();
      const polling = AbortSignal.any([signal, interruption.signal]);
      const interrupt = () => interruption.abort();
      firstOf(polling, this.#woken, onStatus(this.#device, ({ unsent }) => unsent > 0)).then(interrupt);
      await firstOf(polling, after(notBefore - performance.now()));
      const began = performance.now();
      const polled = polling.aborted ? null : await this.#poll(session, polling).finally(interrupt);
      if (polled) notBefore = began + (polled.hasChanges ? AFTER_CHANGES : AFTER_NOTHING);
      if (polled?.isCaughtUp) continue;
      onAttempt();
      await this.#rounds.sync(session, signal);
    }
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @returns null if it was interrupted, or met something that only a round can deal with
   */
  async #poll(session, signal) {
    const began = performance.now();
    try {
      const polled = await this.#rounds.poll(session, signal, Math.floor(this.#timing.wait / 1000));
      if (polled.isCaughtUp) this.#device.record(session);
      return polled;
    } catch (error) {
      if (signal.aborted) return null;
      if (hasCode(error, "unauthorized", "bad_cursor")) return { isCaughtUp: false, hasChanges: false };
      this.#device.record(session, error);
      if (performance.now() - began > HELD) this.#failures = 0;
      throw error;
    }
  }
}

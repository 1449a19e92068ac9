// Keeps the replica in step with the server: sends the outbox, and otherwise waits for news.

import { call, hasStatus } from "./api.js";
import { clearOutbox, dequeue, device, enqueue, entries, isOutboxKey } from "./outbox.js";
import { applyUpdates, clearRows } from "./replica.js";

/**
 * @typedef {import("./outbox.js").Entry} Entry
 * @typedef {import("./outbox.js").Change} Change
 */

/** Less than the 30 seconds after which many proxies give up. */
const WAIT_SECONDS = 25;
/** How long an answer may take beyond that, and the pauses after failures, in milliseconds. */
const PATIENCE = 60_000;
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 10_000;
/** The server takes 1,000 changes and 1 MiB, and a character has up to three bytes. */
const MOST_CHANGES = 500;
const MOST_CHARACTERS = 250_000;

/** What the page does about it. */
export const on = {
  /** The rows or the outbox may have changed. */
  change() {},
  /** The server has answered a pull. */
  pull() {},
  /** @type {(change: Change, reason: string) => void} */
  rejection() {},
  unauthorized() {},
};

export const state = { user: "", hasRows: false, isAway: false };

let cursor = "";
let running = new AbortController();
/** Ends a wait, whether for news or after a failure. */
let waiting = new AbortController();

/** @param {string} user */
export function startSyncing(user) {
  pauseSyncing();
  dequeue(entries().filter((entry) => entry.user !== user));
  state.user = user;
  running = new AbortController();
  run(running.signal);
  on.change();
}

export function pauseSyncing() {
  running.abort();
  waiting.abort();
}

/** Stops, and drops the rows and the outbox. */
export function resetSync() {
  pauseSyncing();
  Object.assign(state, { user: "", hasRows: false, isAway: false });
  cursor = "";
  clearRows();
  clearOutbox();
  on.change();
}

/** @param {Change} change */
export function write(change) {
  if (!state.user) return;
  enqueue(state.user, change);
  waiting.abort();
  on.change();
}

/** @param {AbortSignal} stopped */
async function run(stopped) {
  let pause = FIRST_PAUSE;
  while (!stopped.aborted) {
    waiting = new AbortController();
    try {
      await exchange(stopped);
      [state.isAway, pause] = [false, FIRST_PAUSE];
      on.change();
      on.pull();
      // A browser opens only six connections to a host, so a tab that nobody sees keeps none.
      if (document.hidden && nextBatch().length === 0) await sleep(WAIT_SECONDS * 1000, waiting.signal);
    } catch (error) {
      if (stopped.aborted) return;
      if (hasStatus(error, 401)) return on.unauthorized();
      if (waiting.signal.aborted) continue;
      state.isAway = true;
      on.change();
      await sleep(pause * (1 + Math.random() / 2), waiting.signal);
      pause = Math.min(pause * 2, LONGEST_PAUSE);
    }
  }
}

/** @param {AbortSignal} stopped */
async function exchange(stopped) {
  const batch = nextBatch();
  if (batch.length === 0) return pull(state.isAway || document.hidden ? 0 : WAIT_SECONDS, waiting.signal);
  const taken = await push(batch, stopped);
  // They stay on top until the rows have them, or the page would show the old values meanwhile.
  await pull(0, stopped);
  dequeue(taken);
}

/** The oldest changes, as far as they are of one device and fit one push. */
function nextBatch() {
  const all = entries().filter((entry) => entry.user === state.user);
  let size = 0;
  const end = all.findIndex((entry, at) => {
    size += JSON.stringify(entry.change).length;
    return at > 0 && (entry.device !== all[0].device || at === MOST_CHANGES || size > MOST_CHARACTERS);
  });
  return end < 0 ? all : all.slice(0, end);
}

/**
 * @param {Entry[]} batch
 * @param {AbortSignal} signal
 * @returns {Promise<Entry[]>} those that the server has dealt with
 */
async function push(batch, signal) {
  const changes = batch.map(({ seq, change }) => ({ seq, ...change }));
  const body = { device: batch[0].device, changes };
  /** @type {{ seq: number, reason: string }[]} */
  let rejected;
  try {
    ({ rejected } = await call("POST", "/sync/push", { body, signal: limited(signal) }));
  } catch (error) {
    if (!hasStatus(error, 400) && !hasStatus(error, 413)) throw error;
    // One change that the server cannot read must not hold up the rest for good.
    if (batch.length > 1) return push(batch.slice(0, batch.length >> 1), signal);
    rejected = [{ seq: batch[0].seq, reason: error.body.detail }];
  }
  for (const entry of batch) {
    const rejection = rejected.find(({ seq }) => seq === entry.seq);
    if (!rejection) continue;
    dequeue([entry]);
    on.rejection(entry.change, rejection.reason);
  }
  return batch;
}

/**
 * Takes all pages at once, so that starting over never shows half the rows.
 * @param {number} wait
 * @param {AbortSignal} signal
 */
async function pull(wait, signal) {
  /** @type {import("./replica.js").Update[]} */
  let updates = [];
  let [next, isAfresh, hasMore] = [cursor, !cursor, true];
  for (; hasMore; wait = 0) {
    // Without the device two tabs ask for one URL, and a browser has the second wait for the first.
    const query = new URLSearchParams({ device, cursor: next, wait: String(wait) });
    const page = await call("GET", `/sync/pull?${query}`, { signal: limited(signal) }).catch((error) => {
      if (hasStatus(error, 400)) cursor = "";
      throw error;
    });
    updates = page.reset ? page.changes : updates.concat(page.changes);
    [next, isAfresh, hasMore] = [page.cursor, isAfresh || page.reset, page.more];
  }
  if (isAfresh) clearRows();
  applyUpdates(updates);
  [cursor, state.hasRows] = [next, true];
}

/** @param {AbortSignal} signal */
const limited = (signal) => AbortSignal.any([signal, AbortSignal.timeout(WAIT_SECONDS * 1000 + PATIENCE)]);

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal ends it early
 */
function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", resolve);
  });
}

document.addEventListener("visibilitychange", () => waiting.abort());
addEventListener("online", () => waiting.abort());
addEventListener("storage", ({ key }) => {
  if (state.user && isOutboxKey(key)) on.change();
});

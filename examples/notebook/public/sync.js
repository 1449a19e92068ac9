// Keeps the replica in step with the server: sends the outbox, and otherwise waits for news.

import { call, hasStatus } from "./api.js";
import { dequeue, device, enqueue, entries, isOutboxKey, keyOf } from "./outbox.js";
import { applyUpdates, clearRows, isOutdated, showChangesOf } from "./replica.js";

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
  /** @type {(entry: Entry, code: string, reason?: string) => void} */
  rejection() {},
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
  showChangesOf(user);
  running = new AbortController();
  run(running.signal);
  on.change();
}

function pauseSyncing() {
  running.abort();
  waiting.abort();
}

/** Stops, and drops the rows. The outbox stays. */
export function resetSync() {
  pauseSyncing();
  Object.assign(state, { user: "", hasRows: false, isAway: false });
  cursor = "";
  clearRows();
  showChangesOf("");
  on.change();
}

/**
 * @param {Change} change
 * @param {string} [before] as for `enqueue`
 */
export function write(change, before) {
  if (!state.user) return;
  enqueue(state.user, change, before);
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
    } catch {
      if (stopped.aborted) return;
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
  const current = await withoutOutdated(batch, stopped);
  if (current.length === 0) return;
  const taken = await push(current, stopped);
  // They stay on top until the rows have them, or the page would show the old values meanwhile.
  await pull(0, stopped);
  dequeue(taken);
}

/**
 * The server lets the last write win, so the edits of texts are first compared with what it has.
 * @param {Entry[]} batch
 * @param {AbortSignal} signal
 */
async function withoutOutdated(batch, signal) {
  if (!batch.some((entry) => entry.known)) return batch;
  await pull(0, signal);
  // Meanwhile a later edit may have replaced one, or another tab may have sent it.
  const unsent = new Set(entries().map(keyOf));
  const remaining = batch.filter((entry) => unsent.has(keyOf(entry)));
  const outdated = remaining.filter(isOutdated);
  dequeue(outdated);
  for (const entry of outdated) on.rejection(entry, "outdated");
  return remaining.filter((entry) => !outdated.includes(entry));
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
  /** @type {{ seq: number, code: string, reason?: string }[]} */
  let rejected;
  try {
    ({ rejected } = await call("POST", "/sync/push", { body, signal: limited(signal) }));
  } catch (error) {
    if (!hasStatus(error, 400, 413)) throw error;
    // One change that the server cannot read must not hold up the rest for good.
    if (batch.length > 1) return push(batch.slice(0, batch.length >> 1), signal);
    rejected = [{ seq: batch[0].seq, code: "invalid" }];
  }
  for (const entry of batch) {
    const rejection = rejected.find(({ seq }) => seq === entry.seq);
    if (!rejection) continue;
    dequeue([entry]);
    on.rejection(entry, rejection.code, rejection.reason);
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

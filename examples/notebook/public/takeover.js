// Takes over what release 0.1.0 left in `localStorage`: unsent changes, and a deletion's token.

import { SyncError } from "/oblivio-sync/index.js";
import { state, transport, write } from "./data.js";
import { rejectionOf, setAside } from "./rejected.js";
import { deletion, namesUnder, Stored } from "./storage.js";

/** @typedef {{ user: string, device: string, seq: number, at: number, change: any, stored: Stored<unknown> }} Entry */

/** How long the server has to say which of them it has had, in milliseconds. */
const PATIENCE = 10_000;

/** @returns {Entry[]} the oldest first */
export function oldChanges() {
  const places = namesUnder("outbox.").map((name) => new Stored(name));
  return places.map((stored) => ({ ...stored.get(), stored })).filter((entry) => entry.change).sort((a, b) => a.at - b.at);
}

export function takeOverDeletion() {
  const old = new Stored("deletion");
  const token = old.get()?.cancel_token;
  if (token) deletion.set(token);
  old.clear();
}

/**
 * @param {Entry} entry
 * @param {string} code
 * @param {string} [reason]
 */
function reject({ device, seq, change }, code, reason) {
  setAside(`${device}.${String(seq).padStart(9, "0")}`, rejectionOf(change, code, reason));
}

/**
 * If only an answer was lost, the change must not be made again, over whatever has been written since.
 * @param {Entry[]} entries of one device
 * @param {AbortSignal} stop
 */
async function dropReceived(entries, stop) {
  const [{ device, user }] = entries;
  const context = { user, signal: AbortSignal.any([stop, AbortSignal.timeout(PATIENCE)]) };
  const { acked } = await transport.push({ device, changes: [] }, context);
  for (const entry of entries.filter(({ seq }) => seq <= acked)) {
    // The server does not apply it again, and repeats its verdict.
    const { rejected } = await transport.push({ device, changes: [{ ...entry.change, seq: entry.seq }] }, context);
    stop.throwIfAborted();
    for (const { code = "refused", reason } of rejected) reject(entry, code, reason);
    entry.stored.clear();
  }
}

/**
 * Each is removed only once the outbox has it, so after a failure the next load goes on.
 * @param {AbortSignal} stop
 */
export async function takeOverChanges(stop) {
  const mine = () => oldChanges().filter(({ user }) => user === state.user);
  for (const device of new Set(mine().map((entry) => entry.device))) {
    // Without an answer, making a change twice is better than losing it.
    await dropReceived(mine().filter((entry) => entry.device === device), stop).catch(() => {});
  }
  for (const entry of mine()) {
    stop.throwIfAborted();
    await write(entry.change).catch((error) => {
      if (!(error.cause instanceof SyncError && error.cause.code === "invalid")) throw error;
      reject(entry, "invalid");
    });
    entry.stored.clear();
  }
}

// The person's rows, which `oblivio-sync` stores and syncs, and the copy in memory that the page draws from.

import { http, open, sharedTable, SyncError, table } from "/oblivio-sync/index.js";
import { onSession } from "./api.js";
import { attempt } from "./messages.js";

/** As in `src/sync/tables.rs`. */
const schema = {
  notes: table({ text: "text" }),
  projects: table({ name: "text" }),
  tasks: sharedTable("project_id", { title: "text", assignee_id: "user", done: "boolean" }),
};

/**
 * @import * as sync from "/oblivio-sync/index.js"
 * @typedef {keyof typeof schema} Table
 * @typedef {{ id: string } & Record<string, any>} Row
 * @typedef {{ table: Table, id: string, name: string }} Cell
 * @typedef {sync.Change<typeof schema>} Change
 * @typedef {sync.Rejected<typeof schema>} Report
 */

const TABLES = /** @type {Table[]} */ (Object.keys(schema));
/** If more rows than this have changed, reading the tables again is quicker. */
const MOST_SINGLE_READS = 50;

/** What the page does about it. */
export const on = {
  /** The rows or the outbox may have changed. */
  change() {},
  /** A write has begun. */
  progress() {},
  /** The rows are up to date with the server's. */
  pull() {},
  /** There is a new report. */
  rejection() {},
};

export const state = { user: "", hasRows: false, isAway: false, isStuck: false, writing: 0, unsent: 0, reports: /** @type {Report[]} */ ([]) };

/** @type {Record<Table, Map<string, Row>>} */
const rows = { notes: new Map(), projects: new Map(), tasks: new Map() };
let projectsOnServer = new Set();

/** The stored token may be another account's by now. This one is that of `state.user`. */
let token = "";
export const transport = http("/", { token: () => token });

/** @type {sync.Client<typeof schema>} */
let client;
/** @type {Promise<void> | null} */
let opening = null;
let running = new AbortController();
let reading = Promise.resolve();

/** It comes before all else here. */
export function openData() {
  const options = { name: "notebook", schema, transport, firstRetry: 250, longestRetry: 10_000 };
  // A 401 does not say whether the session has only expired, so `account.js` asks before it resets.
  opening ??= open({ ...options, onUnauthorized: () => onSession.end() }).then((opened) => {
    client = opened;
    client.onChange(refresh);
    client.onStatus(({ user }) => {
      refresh([]);
      if (user || !state.user) return;
      // Another tab has wiped the data, or the browser has.
      state.user = "";
      onSession.end();
    });
  });
  return opening;
}

/** @param {sync.Changed<typeof schema>} changed */
async function readRows(changed) {
  const isAll = changed === "everything" || changed.length > MOST_SINGLE_READS;
  for (const table of isAll ? TABLES : []) rows[table] = new Map((await client.list(table)).map((row) => [row.id, row]));
  for (const { table, id } of isAll ? [] : changed.filter((it) => TABLES.includes(it.table))) {
    const row = await client.get(table, id);
    if (row) rows[table].set(id, row);
    else rows[table].delete(id);
  }
  if (isAll || changed.some(({ table }) => table === "projects")) {
    projectsOnServer = new Set((await client.list("projects", { pulled: true })).map((row) => row.id));
  }
}

/**
 * One at a time, so that no older reading is drawn over a newer one.
 * @param {sync.Changed<typeof schema>} changed
 */
function refresh(changed) {
  const status = client.status();
  const read = async () => {
    await readRows(changed);
    const [known, reports] = [state.reports.map(({ change }) => change.seq), await client.rejected()];
    const isIdle = status.state === "idle";
    const hasRows = status.user !== null && (state.hasRows || isIdle);
    Object.assign(state, { reports, hasRows, unsent: status.unsent, isAway: status.state === "offline", isStuck: status.state === "failed" });
    if (state.user && reports.some(({ change }) => !known.includes(change.seq))) on.rejection();
    on.change();
    if (state.user && isIdle) on.pull();
  };
  return (reading = reading.then(() => attempt(read, refresh)));
}

/**
 * @param {Table} table
 * @returns {Row[]} in the order of their ids
 */
export const rowsOf = (table) => (state.user ? [...rows[table].values()].sort((a, b) => (a.id < b.id ? -1 : 1)) : []);

/** @param {string} project */
export const isOnServer = (project) => state.user !== "" && projectsOnServer.has(project);

/** How many changes only this browser has. That is known while nobody is signed in, too. */
export const countUnsent = () => client.status().unsent + client.status().rejected;

/**
 * @param {string} user
 * @returns {Promise<boolean>} false if what is stored is another account's
 */
export async function claim(user) {
  try {
    await client.setUser(user);
    return true;
  } catch (error) {
    if (error instanceof SyncError && error.code === "other_user") return false;
    throw error;
  }
}

/**
 * @param {string} user whose claim has been granted
 * @param {string} sessionToken
 * @param {(signal: AbortSignal) => Promise<void>} first is done before anything is sent
 */
export async function startSyncing(user, sessionToken, first) {
  await refresh([]);
  running.abort();
  const { signal } = (running = new AbortController());
  [state.user, token] = [user, sessionToken];
  on.change();
  attempt(() => first(signal)).then(() => client.run(signal));
}

/** Hides the rows. What is stored stays. */
export async function stopSyncing() {
  running.abort();
  state.user = token = "";
  on.change();
  await client.setUser(null);
  await reading;
}

export const wipe = () => client.reset();

/**
 * An edit that is rejected as `outdated` if it would overwrite a text that its author has not seen.
 * @param {Cell} cell
 * @param {string | undefined} text
 * @param {string | null} [before]
 */
export function textEdit({ table, id, name }, text, before = null) {
  return /** @type {Change} */ ({ table, id, set: { [name]: text }, expected: { [name]: before } });
}

/**
 * Once it resolves, the change is stored and `rowsOf` has it.
 * @param {Change} change
 */
export async function write(change) {
  state.writing++;
  // Not `on.change`, which would take back the tick that is being saved.
  on.progress();
  try {
    await client.write([change]);
    await reading;
  } catch (cause) {
    if (!(cause instanceof SyncError)) throw cause;
    const isFull = cause.code === "full";
    throw new Error(isFull ? "This browser has no room for more unsent changes, so this one is not saved." : `This change is not saved: ${cause.message}.`, { cause });
  } finally {
    state.writing--;
    on.change();
  }
}

/** @param {Report} report */
export const dismiss = (report) => client.dismiss(report);

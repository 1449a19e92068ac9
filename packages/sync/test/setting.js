// Clients of the real server, a network that a test can break, and assertions.

import { resultOf } from "../src/database.js";
import { http, open, table } from "../src/index.js";

export const schema = { notes: table({ text: "text", size: "number", extra: "json" }) };
const localTables = { drafts: table({ text: "text" }) };

export const unique = () => crypto.randomUUID();
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** It is independent of the client's own JSON, and tells a bigint from a number. */
function spell(value) {
  const sorted = (part) => (part?.constructor?.name === "Object" ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part);
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : sorted(part)));
}

export function equal(actual, wanted) {
  if (spell(actual) !== spell(wanted)) throw new Error(`${spell(actual)?.slice(0, 500)} is not ${spell(wanted)?.slice(0, 500)}`);
}

export const codeOf = (call) => call.then(() => "no error", (error) => error.code);

export async function until(holds) {
  for (const deadline = Date.now() + 20_000; !(await holds()); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`waited in vain until ${holds}`);
  }
}

/**
 * A client with a `network`, which lists its `requests`. Its `intercept` takes the place of `fetch`, and
 * is given a function that sends the request after all. A user's token is their id.
 */
export async function device(user, options = {}) {
  const network = { requests: [], intercept: (send) => send(), token: (user) => user };
  const send = async (url, request) => {
    const { searchParams } = new URL(url);
    const noted = { at: performance.now(), wait: Number(searchParams.get("wait")), push: request.body && JSON.parse(request.body) };
    network.requests.push(noted);
    return network.intercept(() => fetch(url, request), noted);
  };
  const transport = http("/", { token: (user) => network.token(user), fetch: send });
  const name = options.name ?? unique();
  return { ...(await open({ name, schema, localTables, user, transport, ...options })), name, network };
}

export const texts = async (client, table = "notes") => (await client.list(table)).map((row) => row.text).sort();

/** What a new device of the user's is given. */
export async function onServer(user) {
  const client = await device(user);
  await client.sync();
  return texts(client);
}

/** Every value in the client's database, read without the client. */
export async function stored({ name }) {
  const database = await resultOf(indexedDB.open(`oblivio-sync:${name}`));
  const names = [...database.objectStoreNames];
  const values = await Promise.all(names.map((store) => resultOf(database.transaction(store).objectStore(store).getAll())));
  database.close();
  return values.flat();
}

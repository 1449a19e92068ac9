// The benchmark: how many milliseconds a new device takes to have its 10,000 rows on disk.

import { resultOf } from "../src/database.js";
import { device, equal, unique } from "./setting.js";

const ROWS = 10_000;

const pages = [];
let rows = [];

export async function prepare() {
  const client = await device("ada");
  client.network.intercept = async (send) => {
    const answer = await send();
    pages.push(await answer.clone().text());
    return answer;
  };
  await client.sync();
  await client.reset();
  rows = pages.flatMap((page) => JSON.parse(page).changes).map(({ id, row }) => ({ id, ...row }));
  equal(rows.length, ROWS);
}

/** As quickly as IndexedDB takes them: objects that are in memory, one transaction, no index, no wait for the disk. */
export async function straight() {
  const request = indexedDB.open(unique());
  request.onupgradeneeded = () => request.result.createObjectStore("notes");
  const database = await resultOf(request);
  const began = performance.now();
  const transaction = database.transaction("notes", "readwrite", { durability: "relaxed" });
  const store = transaction.objectStore("notes");
  for (const row of rows) store.put(row, row.id);
  await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
  const time = performance.now() - began;
  equal(await resultOf(database.transaction("notes").objectStore("notes").count()), ROWS);
  database.close();
  await resultOf(indexedDB.deleteDatabase(database.name));
  return time;
}

async function load(intercept) {
  const client = await device("ada");
  client.network.intercept = intercept;
  const began = performance.now();
  await client.sync();
  const time = performance.now() - began;
  equal((await client.list("notes")).length, ROWS);
  await client.reset();
  await client.close();
  return time;
}

export const fromServer = () => load((send) => send());

export function fromMemory() {
  const left = [...pages];
  return load(() => new Response(left.shift()));
}

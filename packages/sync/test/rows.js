// Tests of reading and writing in one tab.

import { resultOf } from "../src/database.js";
import { http, table } from "../src/index.js";
import { codeOf, device, equal, onServer, schema, stored, texts, unique } from "./setting.js";

export async function listsPageOverPulledAndUnsentRows() {
  const [client, id] = [await device(unique()), unique()];
  const set = (letter, text = letter) => ({ table: "notes", id: id + letter, set: { text } });
  await client.write([..."bcdf"].map((letter) => set(letter)));
  await client.sync();
  await client.write([set("a"), { table: "notes", id: `${id}b`, delete: true }, set("d", "D"), set("e"), set("g")]);

  const page = async (options) => (await client.list("notes", options)).map((row) => row.text).join("");

  equal([await page(), await page({ pulled: true })], ["acDefg", "bcdf"]);
  equal([await page({ limit: 2 }), await page({ after: `${id}c`, limit: 3 }), await page({ limit: 0 })], ["ac", "Def", ""]);
  equal(await codeOf(client.list("notes", { limit: -1 })), "invalid");
}

export async function localTablesNeverLeaveTheDevice() {
  const client = await device(unique());
  await client.write(["one", "two"].map((id) => ({ table: "drafts", id, set: { text: id } })));
  await client.delete("drafts", "one");

  await client.sync();

  equal(await client.list("drafts"), [{ id: "two", text: "two" }]);
  equal(client.network.requests.filter((it) => it.push), []);
}

export async function valuesComeBackAsTheyWereWritten() {
  const [user, id] = [unique(), unique()];
  const [writer, reader] = [await device(user), await device(user)];
  const extra = { large: 2n ** 64n - 1n, floats: [1e18, -1e300, 0.1 + 0.2, 5e-324], ["__proto__"]: { digits: "12345678901234567890" } };
  const fields = { size: 2 ** 60, extra, text: undefined };

  const written = writer.set("notes", id, fields);
  fields.size = 0;
  await written;
  await writer.sync();
  await reader.sync();

  equal(await reader.get("notes", id), { id, size: 2 ** 60, extra });
}

export async function whatJsonCannotCarryIsRefused() {
  const client = await device(unique());
  const circle = [];
  circle.push(circle);
  const extras = [NaN, new Date(), new Map(), [undefined], () => {}, 2n ** 64n, circle, { "\ud800": 1 }, { "$serde_json::private::x": 1 }];
  for (const fields of [{ text: "half \ud83e" }, { size: Infinity }, { size: 1n }, ...extras.map((extra) => ({ extra }))]) {
    equal(await codeOf(client.set("notes", "n", fields)), "invalid");
  }
  equal(await codeOf(client.write([{ table: "notes", id: "n", set: {}, expected: { text: "" } }])), "invalid");
  equal(client.status().unsent, 0);
}

export async function fieldsOfALaterSchemaAreKept() {
  const [user, id] = [unique(), unique()];
  const later = { notes: table({ ...schema.notes.fields, later: "text" }) };
  const writer = await device(user, { schema: later });
  await writer.set("notes", id, { later: "kept" });
  await writer.sync();
  const old = await device(user, { schema: {} });
  await old.sync();
  await old.close();

  equal(await (await device(user, { name: old.name, schema: later })).list("notes"), [{ id, later: "kept" }]);
}

export async function moreThanAPushAndAPageSyncAndStartOver() {
  const [user, id] = [unique(), unique()];
  const [writer, reader] = [await device(user), await device(user)];
  await writer.write(Array.from({ length: 1100 }, (_, at) => ({ table: "notes", id: id + at, set: { size: at } })));
  await writer.sync();
  await reader.sync();
  equal(writer.network.requests.flatMap((it) => it.push?.changes.length ?? []), [0, 1000, 100]);
  await writer.write([0, 999].map((at) => ({ table: "notes", id: id + at, delete: true })));
  await writer.sync();
  reader.network.intercept = () => {
    reader.network.intercept = (send) => send();
    return new Response("", { status: 400 });
  };

  await reader.sync();

  equal((await reader.list("notes")).length, 1098);
  equal(await reader.list("notes"), await writer.list("notes"));
}

export async function listenersHearUntilTheyStopAndCannotFailAWrite() {
  const [client, heard, states] = [await device(unique()), [], []];
  client.onChange(() => equal("a listener", "broken"));
  const stop = client.onChange((changed) => heard.push(changed));
  client.onStatus(({ state, unsent }) => states.push(`${state} ${unsent}`));
  const id = `a/${unique()}`;

  await client.set("notes", id, {});
  await client.sync();
  await client.reset();
  stop();
  await client.setUser(unique());

  equal(heard, [[{ table: "notes", id }], [{ table: "notes", id }], "everything"]);
  equal(states.slice(0, 5), ["unsynced 1", "syncing 1", "syncing 0", "idle 0", "unsynced 0"]);
}

/** Two devices that have the note "0", and a way to edit it. */
async function twoEditors() {
  const [user, id] = [unique(), unique()];
  const [mine, other] = [await device(user), await device(user)];
  await mine.set("notes", id, { text: "0" });
  await mine.sync();
  await other.sync();
  const edit = (client, before, text) => client.write([{ table: "notes", id, set: { text }, expected: { text: before } }]);
  return { user, mine, other, edit };
}

export async function editsThatFollowEachOtherAreStoredOnceAndLoseToANewerValue() {
  const { user, mine, other, edit } = await twoEditors();
  await edit(mine, "0", "1");
  await edit(mine, "1", "12");
  await mine.set("notes", unique(), { text: "later" });
  equal(mine.status().unsent, 2);
  await edit(other, "0", "theirs");
  await other.sync();

  await mine.sync();

  equal((await mine.rejected()).map(({ change, code }) => [change.set.text, code]), [["12", "outdated"]]);
  equal([await texts(mine), await onServer(user), mine.status().unsent], [["later", "theirs"], ["later", "theirs"], 0]);
}

export async function anEditWhoseAnswerWasLostIsNotTakenForSomeoneElses() {
  const { user, mine, edit } = await twoEditors();
  mine.network.intercept = (send, { push }) => send().then((answer) => (push ? Promise.reject(new TypeError()) : answer));
  for (const [before, text] of ["01", "12", "23"]) {
    await edit(mine, before, text);
    equal(await codeOf(mine.sync()), "unavailable");
  }
  mine.network.intercept = (send) => send();

  await mine.sync();

  equal([await mine.rejected(), await onServer(user), mine.status().unsent], [[], ["3"], 0]);
}

export async function wrongOptionsAndOthersDatabasesAreRefused() {
  const tables = [{ "a b": table({}) }, { a: table({ id: "text" }) }, { a: table({ b: "string" }) }, { a: { b: "text" } }, { drafts: table({}) }];
  const options = [{ name: "" }, { transport: null }, { wait: 25 }, { firstRetry: 0 }, { longestRetry: 1 }, ...tables.map((schema) => ({ schema }))];
  for (const wrong of options) equal(await codeOf(device("ada", wrong)), "setup");
  for (const url of ["/api?key=1", "/#", "mailto:a", undefined]) equal(await codeOf((async () => http(url))()), "setup");

  for (const version of [1, 2]) {
    const name = unique();
    const request = indexedDB.open(`oblivio-sync:${name}`, version);
    request.onupgradeneeded = () => request.result.createObjectStore("theirs").put("kept", 1);
    (await resultOf(request)).close();
    equal([await codeOf(device("ada", { name })), await stored({ name })], ["setup", ["kept"]]);
  }
}

export async function closingKeepsAWriteThatWasAskedForAndEndsTheRest() {
  const user = unique();
  const client = await device(user);
  client.network.intercept = () => new Promise(() => {});
  const [running, syncing, writing] = [client.run(), codeOf(client.sync()), client.set("notes", unique(), { text: "kept" })];

  await client.close();

  await Promise.all([running, writing]);
  equal([await syncing, await codeOf(client.list("notes")), client.status().state], ["closed", "closed", "closed"]);
  equal(await texts(await device(user, { name: client.name })), ["kept"]);
}

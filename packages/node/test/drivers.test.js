// What is particular to one driver.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ConnectionError, InputError, sqliteTransaction } from "../dist/index.js";
import { connect, load } from "./drivers.js";
import { ANN, BOB, failure, needing, project } from "./project.js";

async function start(t, kind, driver, options) {
  const app = await project(t, { kind });
  const connection = await connect(driver, app.url, options);
  t.after(connection.close);
  return { app, connection, oblivio: app.open() };
}

async function erasesAnnAlone({ app, connection, oblivio }) {
  await connection.transaction((tx) => oblivio.eraseWithin(tx, ANN));
  assert.deepEqual(await app.contents(), app.withoutAnn);
}

test("pg's type parsers and settings change nothing", needing("postgres"), async (t) => {
  const types = { getTypeParser: (type) => (type === 20 ? Number : () => "parsed by the application") };
  const settings = { types, options: "-c bytea_output=escape" };
  const it = await start(t, "postgres", "pg", { settings });
  const listeners = () => it.connection.client.connection.listenerCount("readyForQuery");
  const before = listeners();
  await erasesAnnAlone(it);
  assert.equal(listeners(), before);
});

test("mysql2's casts, row modes and placeholders change nothing", needing("mysql"), async (t) => {
  const settings = { typeCast: () => "cast by the application", nestTables: true, namedPlaceholders: true };
  await erasesAnnAlone(await start(t, "mysql", "mysql2", { settings }));
});

test("a `queryFormat` that would rewrite a statement is refused", needing("mysql"), async (t) => {
  const settings = { queryFormat: (sql) => sql.replaceAll("SELECT", "select") };
  const { app, connection, oblivio } = await start(t, "mysql", "mysql2", { settings });
  await connection.transaction((tx) => failure(oblivio.eraseWithin(tx, ANN), ConnectionError, /queryFormat/));
  assert.deepEqual(await app.contents(), app.before);
});

test("pools and unknown objects are refused before a child is started", async (t) => {
  const oblivio = (await project(t)).open();
  const pools = [new (load("pg").Pool)(), load("mysql2").createPool({}), load("mysql2/promise").createPool({})];
  for (const pool of pools) await failure(oblivio.eraseWithin(pool, ANN), ConnectionError, /that is a pool/);
  for (const other of [undefined, null, "app.db", {}, { query() {} }, { select() {}, transaction() {} }]) {
    await failure(oblivio.eraseWithin(other, ANN), ConnectionError, /takes a connection of pg/);
  }
  assert.equal(oblivio.pid, undefined);
});

test("a connection to another kind of database is refused", needing("postgres"), async (t) => {
  const { app, connection } = await start(t, "postgres", "pg");
  const oblivio = (await project(t)).open();
  await connection.transaction((tx) => failure(oblivio.eraseWithin(tx, ANN), InputError, /database/));
  assert.deepEqual(await app.contents(), app.before);
});

test("an id that has lost digits is refused, since it is Bob's", async (t) => {
  const { app, connection, oblivio } = await start(t, "sqlite", "better-sqlite3");
  await connection.transaction((tx) => failure(oblivio.eraseWithin(tx, Number(ANN)), InputError, /safe integer/));
  assert.deepEqual(await app.contents(), app.before);
});

test("the synchronous `transaction()` of better-sqlite3 and of Drizzle gets a way out", async (t) => {
  const { app, connection, oblivio } = await start(t, "sqlite", "better-sqlite3");
  const db = connection.client;
  const drizzle = load("drizzle-orm/better-sqlite3").drizzle(db);
  for (const transaction of [(work) => db.transaction(work)(db), (work) => drizzle.transaction(work)]) {
    let erasure;
    transaction((tx) => void (erasure = oblivio.eraseWithin(tx, ANN)));
    await failure(erasure, ConnectionError, /sqliteTransaction/);
  }
  assert.deepEqual(await app.contents(), app.before);
});

test("calls of `sqliteTransaction` take turns, so one's rollback spares the other", async (t) => {
  const { app, connection, oblivio } = await start(t, "sqlite", "better-sqlite3");
  const db = connection.client;
  const undone = sqliteTransaction(db, () => oblivio.eraseWithin(db, ANN).then(() => assert.fail("undo")));
  const done = sqliteTransaction(db, () => db.exec("INSERT INTO chores VALUES (1)"));
  await Promise.all([assert.rejects(undone, /undo/), done]);
  assert.deepEqual(await app.contents(), { ...app.before, chores: [{ id: 1n }] });
});

for (const kind of ["sqlite", "postgres", "mysql"]) {
  test(`a transaction of Prisma on ${kind} that has timed out says so`, needing(kind), async (t) => {
    const { app, connection, oblivio } = await start(t, kind, "prisma");
    const late = async (tx) => {
      await sleep(200);
      await failure(oblivio.eraseWithin(tx, ANN), ConnectionError, /`timeout`/);
    };
    await assert.rejects(connection.transaction(late, 50), { code: "P2028" });
    assert.deepEqual(await app.contents(), app.before);
  });
}

const CELLS = {
  sqlite: ["", "", ["1.5", "x'31'", "1", "'1'", ANN], "'a'"],
  postgres: ["timestamp(6)", "jsonb", ["'2024-01-01 00:00:00.000001'"], "'2024-01-01'"],
  mysql: ["datetime(6)", "json", ["'2024-01-01 00:00:00.000001'"], "'2024-01-01'"],
};

for (const [kind, [key, json, anns, bobs]] of Object.entries(CELLS)) {
  test(`Prisma on ${kind} does not round a key into someone else's`, needing(kind), async (t) => {
    const more = 'visits.user_id = "delete"\nclicks.visit = "delete"\n';
    const app = await project(t, { kind, more });
    const rows = [...anns.map((it) => [it, ANN]), [bobs, BOB]];
    await app.sql(`
      CREATE TABLE visits (at ${key} PRIMARY KEY, user_id bigint, more ${json},
        FOREIGN KEY (user_id) REFERENCES users (id));
      CREATE TABLE clicks (id integer PRIMARY KEY, visit ${key}, FOREIGN KEY (visit) REFERENCES visits (at));
      INSERT INTO visits VALUES ${rows.map(([at, user]) => `(${at}, ${user}, '"text"')`)};
      INSERT INTO clicks VALUES ${rows.map(([at], id) => `(${id}, ${at})`)}`);
    const connection = await connect("prisma", app.url);
    t.after(connection.close);
    await erasesAnnAlone({ app, connection, oblivio: app.open() });
    const left = await app.sql("SELECT id, user_id FROM visits JOIN clicks ON visit = at");
    assert.deepEqual(left.map((it) => [Number(it.id), String(it.user_id)]), [[anns.length, BOB]]);
  });
}

// A small application for each test: Ann and Bob, whose ids a number cannot tell apart.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Oblivio, OblivioError } from "../dist/index.js";
import { load, NO_TLS } from "./drivers.js";

export const [ANN, BOB] = ["9007199254740993", "9007199254740992"];
export const PACKAGE = new URL("../dist/index.js", import.meta.url).href;

const SERVERS = { postgres: process.env.TEST_POSTGRES_URL, mysql: process.env.TEST_MYSQL_URL };

/** The options of a test that needs this database. */
export const needing = (kind) => ({ skip: kind !== "sqlite" && !SERVERS[kind] && `there is no ${kind} server` });

const schema = (bytes, literal) => `
  CREATE TABLE users (id bigint PRIMARY KEY, email varchar(99) NOT NULL UNIQUE, status varchar(20) NOT NULL,
    created_at timestamp(6) NOT NULL);
  CREATE TABLE posts (id ${bytes} PRIMARY KEY, user_id bigint NOT NULL, FOREIGN KEY (user_id) REFERENCES users (id));
  CREATE TABLE likes (id bigint PRIMARY KEY, post_id ${bytes} NOT NULL, FOREIGN KEY (post_id) REFERENCES posts (id));
  CREATE TABLE letters (id integer PRIMARY KEY, address varchar(99) NOT NULL);
  CREATE TABLE debts (id integer PRIMARY KEY, user_id bigint NOT NULL, FOREIGN KEY (user_id) REFERENCES users (id));
  CREATE TABLE chores (id integer PRIMARY KEY);
  INSERT INTO users VALUES (${ANN}, 'änn''s?%:a$1@example.test', 'active', '2024-01-01 10:00:00.123456'),
    (${BOB}, 'bob@example.test', 'active', '2024-02-01 10:00:00');
  INSERT INTO posts VALUES (${literal("00ff")}, ${ANN}), (${literal("00fe")}, ${BOB});
  INSERT INTO likes VALUES (${ANN}, ${literal("00ff")}), (${BOB}, ${literal("00fe")});
  INSERT INTO letters VALUES (1, 'änn''s?%:a$1@example.test'), (2, 'bob@example.test');`;

const SCHEMAS = {
  sqlite: schema("blob", (hex) => `x'${hex}'`),
  postgres: schema("bytea", (hex) => `'\\x${hex}'`),
  mysql: schema("varbinary(16)", (hex) => `x'${hex}'`),
};

const POLICY = `version = 1
database.url = "env:TEST_DATABASE_URL"

[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]

[rules]
posts.user_id = "delete"
likes.post_id = "delete"
letters.address = "delete @email"
debts.user_id = { action = "block", at = "request", reason = "an open debt" }
`;

/** Runs a script on a connection of its own, and gives the rows of a single statement. */
async function execute(kind, url, sql) {
  if (kind === "sqlite") {
    const db = new (load("better-sqlite3"))(url).defaultSafeIntegers();
    const rows = sql.startsWith("SELECT") ? db.prepare(sql).all() : db.exec(sql);
    return db.close() && rows;
  }
  if (kind === "postgres") {
    const client = new (load("pg").Client)(url);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  }
  const settings = { uri: url, ...NO_TLS, multipleStatements: true, supportBigNumbers: true };
  const client = await load("mysql2/promise").createConnection(settings);
  return (await client.query(sql).finally(() => client.end()))[0];
}

/** `more` is added to the policy. */
export async function project(t, { kind = "sqlite", more = "" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "oblivio-node-"));
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  const url = kind === "sqlite" ? join(folder, "app.db") : `${SERVERS[kind]}/${name}`;
  if (kind !== "sqlite") await execute(kind, SERVERS[kind], `CREATE DATABASE ${name}`);
  const sql = (text) => execute(kind, url, text);
  await sql(SCHEMAS[kind]);
  const [policy, env, handles] = [join(folder, "oblivio.toml"), { TEST_DATABASE_URL: url }, []];
  writeFileSync(policy, POLICY + more);
  t.after(async () => {
    await Promise.all(handles.map((it) => it.close()));
    rmSync(folder, { recursive: true, force: true });
  });

  async function contents() {
    const tables = ["users", "posts", "likes", "letters", "chores"];
    const read = async (table) => [table, await sql(`SELECT * FROM ${table} ORDER BY id`)];
    return Object.fromEntries(await Promise.all(tables.map(read)));
  }
  const before = await contents();
  const { users, posts, likes, letters } = before;
  const withoutAnn = { users: [users[0]], posts: [posts[0]], likes: [likes[0]], letters: [letters[1]], chores: [] };

  function open(options) {
    handles.push(new Oblivio(policy, { env, ...options }));
    return handles.at(-1);
  }
  return { folder, policy, url, env, sql, contents, before, withoutAnn, open };
}

/** Gives the error, which must be of that class and must not name Ann. */
export async function failure(promise, kind, words = /./) {
  const error = await promise.then(() => assert.fail(`there was no ${kind.name}`), (it) => it);
  assert.ok(error instanceof OblivioError, error);
  assert.equal(error.name, kind.name, error.message);
  assert.match(error.message, words);
  assert.doesNotMatch(error.stack, new RegExp(`${ANN}|änn`));
  return error;
}

export async function eventually(what, check) {
  for (const deadline = Date.now() + 30_000; !(await check()); await sleep(20)) {
    assert.ok(Date.now() < deadline, `it never came about that ${what}`);
  }
}

/** An orphan may stay a zombie, where nothing reaps it. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

// Each supported way to hold a transaction, behind one interface:
// `transaction(work)` calls `work(tx, run)`, where `run(sql)` is the application's own statement.
// The packages are loaded on demand, since the caller starts hundreds of times.

import { createRequire } from "node:module";
import { promisify } from "node:util";
import { sqliteTransaction } from "../dist/index.js";

export const load = createRequire(import.meta.url);

export const DRIVERS = {
  sqlite: ["better-sqlite3", "prisma", "drizzle"],
  postgres: ["pg", "prisma", "drizzle"],
  mysql: ["mysql2", "mysql2-callback", "prisma", "drizzle"],
};

/** The tests' MySQL server is their own, on loopback. */
export const NO_TLS = { allowPublicKeyRetrieval: true };

const kindOf = (url) => /^(postgres|mysql)/.exec(url)?.[0] ?? "sqlite";
const fileOf = (url) => url.replace(/^sqlite:(\/\/)?/, "");

/** Has the method tell of each statement before it runs. */
function watched(object, method, onStatement) {
  const original = object[method];
  object[method] = function (query, ...rest) {
    onStatement(query.text ?? query.sql ?? query);
    return original.call(this, query, ...rest);
  };
  return object;
}

function plain(tx, run, close) {
  async function transaction(work) {
    await run("BEGIN");
    try {
      const result = await work(tx, run);
      await run("COMMIT");
      return result;
    } catch (error) {
      await run("ROLLBACK");
      throw error;
    }
  }
  return { client: tx, transaction, close };
}

function betterSqlite3(url, { onStatement }) {
  const db = watched(new (load("better-sqlite3"))(fileOf(url)), "prepare", onStatement);
  const transaction = (work) => sqliteTransaction(db, () => work(db, (sql) => db.exec(sql)));
  return { client: db, transaction, close: () => db.close() };
}

async function pg(url, { onStatement, settings }) {
  const client = watched(new (load("pg").Client)({ connectionString: url, ...settings }), "query", onStatement);
  await client.connect();
  return plain(client, client.query.bind(client), () => client.end());
}

async function mysql2(url, { onStatement, settings }) {
  const client = await load("mysql2/promise").createConnection({ uri: url, ...NO_TLS, ...settings });
  watched(client.connection, "query", onStatement);
  return plain(client, client.query.bind(client), () => client.end());
}

function mysql2Callback(url, { onStatement, settings }) {
  const client = load("mysql2").createConnection({ uri: url, ...NO_TLS, ...settings });
  watched(client, "query", onStatement);
  return plain(client, promisify(client.query.bind(client)), () => client.promise().end());
}

function prismaAdapter(url) {
  if (kindOf(url) === "postgres") return new (load("@prisma/adapter-pg").PrismaPg)({ connectionString: url });
  if (kindOf(url) === "sqlite") {
    return new (load("@prisma/adapter-better-sqlite3").PrismaBetterSqlite3)({ url: fileOf(url) });
  }
  const { hostname: host, port, username: user, password, pathname } = new URL(url);
  const settings = { host, port: Number(port), user, password, database: pathname.slice(1), connectionLimit: 1 };
  return new (load("@prisma/adapter-mariadb").PrismaMariaDb)({ ...settings, ...NO_TLS });
}

function prisma(url, { onStatement }) {
  const { PrismaClient } = load(`./prisma/generated/${kindOf(url).replace("postgres", "postgresql")}`);
  const watch = ({ args, query }) => (onStatement(args[0]), query(args));
  const client = new PrismaClient({ adapter: prismaAdapter(url) }).$extends({
    query: { $queryRawUnsafe: watch, $executeRawUnsafe: watch },
  });
  const transaction = (work, timeout = 120_000) =>
    client.$transaction((tx) => work(tx, (sql) => tx.$executeRawUnsafe(sql)), { timeout, maxWait: 60_000 });
  return { client, transaction, close: () => client.$disconnect() };
}

function drizzle(url, options) {
  const { sql } = load("drizzle-orm");
  if (kindOf(url) === "sqlite") {
    const { client, close } = betterSqlite3(url, options);
    const db = load("drizzle-orm/better-sqlite3").drizzle(client);
    const transaction = (work) => sqliteTransaction(db, () => work(db, (text) => db.run(sql.raw(text))));
    return { client: db, transaction, close };
  }
  const isPostgres = kindOf(url) === "postgres";
  const pool = isPostgres
    ? new (load("pg").Pool)({ connectionString: url, max: 1 })
    : load("mysql2/promise").createPool({ uri: url, ...NO_TLS, connectionLimit: 1 });
  pool.on(isPostgres ? "connect" : "connection", (client) => watched(client, "query", options.onStatement));
  const db = load(isPostgres ? "drizzle-orm/node-postgres" : "drizzle-orm/mysql2").drizzle(pool);
  const transaction = (work) => db.transaction((tx) => work(tx, (text) => tx.execute(sql.raw(text))));
  return { client: db, transaction, close: () => pool.end() };
}

/** `settings` are the driver's own. */
export async function connect(driver, url, { onStatement = () => {}, settings } = {}) {
  const all = { "better-sqlite3": betterSqlite3, pg, mysql2, "mysql2-callback": mysql2Callback, prisma, drizzle };
  return all[driver](url, { onStatement, settings });
}

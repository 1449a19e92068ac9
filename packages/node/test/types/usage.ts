// Compiled and not run: the drivers' own types fit, and what is wrong does not.

import type Database from "better-sqlite3";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import type { MySql2Database } from "drizzle-orm/mysql2";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import express, { type Request } from "express";
import type * as callbacks from "mysql2";
import type * as promises from "mysql2/promise";
import type pg from "pg";
import * as forExpress from "../../dist/express.js";
import { Oblivio, RefusedError, sqliteTransaction } from "../../dist/index.js";
import type { PrismaClient } from "../prisma/generated/postgresql/index.js";

declare const client: pg.Client | pg.PoolClient | callbacks.Connection | promises.PoolConnection | Database.Database;
declare const [pool, prisma]: [pg.Pool, PrismaClient];
declare const [onPostgres, onMysql]: [NodePgDatabase, MySql2Database];
declare const onSqlite: BetterSQLite3Database & { $client: Database.Database };
const oblivio = new Oblivio();

(await oblivio.eraseWithin(client, 42n)).tables["users"]?.deleted satisfies number | undefined;
await prisma.$transaction((tx) => oblivio.eraseWithin(tx, 42));
await onPostgres.transaction((tx) => oblivio.eraseWithin(tx, "42"));
await onMysql.transaction((tx) => oblivio.eraseWithin(tx, 42));
await sqliteTransaction(onSqlite, () => oblivio.eraseWithin(onSqlite, 42));
await oblivio.request(42).catch((error: unknown) => error instanceof RefusedError && error.forThePerson?.length);

const session = (req: Request) => ({ id: req.get("x-user") ?? "", issuedAt: new Date() });
express().all("/me", forExpress.deletion(oblivio, { session })).use(forExpress.gate(oblivio, { session }));

// @ts-expect-error A pool has no transaction.
await oblivio.eraseWithin(pool, 42);
// @ts-expect-error There is no such option.
await oblivio.request(42, { windw: "1d" });

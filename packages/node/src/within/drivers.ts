// Tells the drivers apart by their shapes, so that the package depends on none of them.

import { ConnectionError } from "../errors.js";
import type { Link } from "./link.js";
import { type MysqlConnection, mysqlLink } from "./mysql.js";
import { type PgClient, postgresLink } from "./postgres.js";
import { prismaLink, type PrismaTransaction } from "./prisma/link.js";
import { type SqliteDatabase, sqliteLink } from "./sqlite.js";

/**
 * A connection of pg, mysql2 or better-sqlite3 that has a transaction open, or the `tx` of Prisma or
 * Drizzle. Not a pool.
 */
export type Transaction =
  | { query: unknown; escapeLiteral: unknown }
  | { query: unknown; beginTransaction: unknown }
  | SqliteDatabase
  | { $queryRawUnsafe: unknown }
  | { select: unknown; transaction: unknown };

type Shape = Record<string, unknown>;

const KNOWN = "a connection of pg, mysql2 or better-sqlite3, or a transaction of Prisma or of Drizzle on those";

function has(it: unknown, ...methods: string[]): it is Shape {
  return typeof it === "object" && it !== null && methods.every((name) => typeof (it as Shape)[name] === "function");
}

function driverLink(it: unknown): Link {
  if (has(it, "getConnection") || (has(it, "connect") && "totalCount" in it)) {
    throw new ConnectionError("that is a pool, which has no transaction; pass the connection that has yours, or `tx`");
  }
  if (has(it, "prepare", "pragma") && "inTransaction" in it) return sqliteLink(it as unknown as SqliteDatabase);
  if (has(it, "query", "escapeLiteral") && has(it.connection, "on")) return postgresLink(it as unknown as PgClient);
  if (has(it, "query", "beginTransaction", "format", "unprepare")) {
    return mysqlLink((has(it.connection, "query") ? it.connection : it) as unknown as MysqlConnection);
  }
  throw new ConnectionError(`\`eraseWithin\` takes ${KNOWN}`);
}

export function linkTo(transaction: unknown): Link {
  if (has(transaction, "$queryRawUnsafe")) return prismaLink(transaction as unknown as PrismaTransaction);
  // Drizzle's own calls would convert the values, and log the statements.
  const isDrizzle = has(transaction, "select", "transaction");
  return driverLink(isDrizzle ? (transaction.session as Shape | undefined)?.client : transaction);
}

// better-sqlite3.

import { bytes, ended, MARK } from "./link.js";
import type { Cell, DatabaseError, Link, Outcome, Statement } from "./link.js";

export interface SqliteDatabase {
  readonly inTransaction: boolean;
  prepare(sql: string): unknown;
  exec(sql: string): unknown;
}

interface Prepared {
  readonly reader: boolean;
  raw(): Prepared;
  safeIntegers(): Prepared;
  all(): unknown[][];
  run(): { changes: number };
}

const WAY =
  "use `await sqliteTransaction(db, async () => …)`, since the `transaction()` of better-sqlite3 and of Drizzle " +
  "cannot wait for `eraseWithin`";

/** The primary result codes, in the order of their numbers. */
const CODES = (
  "OK ERROR INTERNAL PERM ABORT BUSY LOCKED NOMEM READONLY INTERRUPT IOERR CORRUPT NOTFOUND FULL CANTOPEN " +
  "PROTOCOL EMPTY SCHEMA TOOBIG CONSTRAINT MISMATCH MISUSE NOLFS AUTH FORMAT RANGE NOTADB"
).split(" ");
const CONSTRAINT_TRIGGER = 1811;

/** The driver gives a code's name, and the binary wants its number. */
export function sqliteRefusal(name: unknown, message: string): DatabaseError | undefined {
  if (typeof name !== "string" || !name.startsWith("SQLITE_")) return undefined;
  const code = name === "SQLITE_CONSTRAINT_TRIGGER" ? CONSTRAINT_TRIGGER : CODES.indexOf(name.split("_")[1] ?? "");
  return code < 0 ? undefined : { code: String(code), message };
}

function cell(value: unknown): Cell {
  if (typeof value === "bigint") return { int: value.toString() };
  if (typeof value === "number") return { real: value.toString() };
  return value instanceof Uint8Array ? bytes(value) : (value as string | null);
}

function execute(db: SqliteDatabase, { sql, returns_rows }: Statement): Outcome {
  const statement = db.prepare(sql) as Prepared;
  if (returns_rows && statement.reader) {
    const rows = statement.raw().safeIntegers().all();
    return { rows: rows.map((row) => row.map(cell)) };
  }
  const { changes } = statement.run();
  return returns_rows ? { rows: [] } : { changed: changes };
}

export function sqliteLink(db: SqliteDatabase): Link {
  /** Another transaction may have begun since this one ended. A savepoint lasts only as long as its own. */
  function ensureSameTransaction(): void {
    try {
      db.exec(`RELEASE ${MARK}`);
    } catch (error) {
      throw (error as Error).message.startsWith("no such savepoint") ? ended(WAY) : error;
    }
  }

  return {
    database: "sqlite",
    connection: db,
    attach() {
      if (!db.inTransaction) throw ended(WAY);
      db.exec(MARK);
    },
    run(statement) {
      ensureSameTransaction();
      try {
        return execute(db, statement);
      } finally {
        // Outside a transaction, it would begin one.
        if (db.inTransaction) db.exec(MARK);
      }
    },
    refusal: (error) => sqliteRefusal((error as { code?: unknown }).code, (error as Error).message),
  };
}

/** The last transaction that was asked for on each connection. */
const turns = new WeakMap<object, Promise<unknown>>();

/**
 * Runs `work` in a transaction of better-sqlite3, or of Drizzle on top of it, and commits unless it
 * throws. Calls on one connection take turns, so they cannot be nested. Any other statement on the
 * connection meanwhile is part of the transaction.
 */
export function sqliteTransaction<T>(
  database: SqliteDatabase | { $client: SqliteDatabase },
  work: () => T | Promise<T>,
): Promise<T> {
  const db = "$client" in database ? database.$client : database;
  const result = (turns.get(db) ?? Promise.resolve()).then(async () => {
    db.exec("BEGIN IMMEDIATE");
    try {
      const value = await work();
      db.exec("COMMIT");
      return value;
    } catch (error) {
      if (db.inTransaction) db.exec("ROLLBACK");
      throw error;
    }
  });
  turns.set(db, Promise.allSettled([result]).then(() => {}));
  return result;
}

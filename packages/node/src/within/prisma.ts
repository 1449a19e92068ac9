// Prisma's interactive transactions. Their connection is out of reach, so this uses raw queries.

import { ConnectionError } from "../errors.js";
import { bytes, type Cell, type Database, type DatabaseError, ended, type Link, type Outcome } from "./link.js";
import type { Statement } from "./link.js";
import { exactRows } from "./prisma-sqlite.js";
import { sqliteRefusal } from "./sqlite.js";

export interface PrismaTransaction {
  _activeProvider?: string;
  $connect?: unknown;
  $queryRawUnsafe(sql: string): Promise<Record<string, unknown>[]>;
  $executeRawUnsafe(sql: string): Promise<number>;
  $transaction?(work: (nested: PrismaTransaction) => Promise<void>): Promise<void>;
}

interface PrismaError {
  code?: string;
  meta?: { driverAdapterError?: { cause?: { originalCode?: string; originalMessage?: string; state?: string } } };
}

const DATABASES: Record<string, Database> = { sqlite: "sqlite", postgresql: "postgres", mysql: "mysql" };
const TRANSACTION_CLOSED = "P2028";
const NOTHING: Outcome = { changed: 0 };

function cell(value: unknown): Cell {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value instanceof Uint8Array) return bytes(value);
  // A decimal's own text may have an exponent.
  const text = typeof value === "object" ? (value as { toFixed(): string }).toFixed() : (value as number).toString();
  return typeof value === "bigint" || Number.isSafeInteger(value) ? { int: text } : text;
}

function refusal(database: Database, error: unknown): DatabaseError | undefined {
  const cause = (error as PrismaError).meta?.driverAdapterError?.cause;
  const { originalCode: code, originalMessage: message = "", state = "HY000" } = cause ?? {};
  if (code === undefined) return undefined;
  if (database === "sqlite") return sqliteRefusal(code, message);
  if (database === "mysql") return { code: state, number: Number(code), message };
  // Prisma drops the routine, which tells a trigger's words from the server's. They may name the person.
  return { code, message: `the database refused a statement (SQLSTATE ${code})` };
}

/** MySQL cannot prepare a SAVEPOINT, as a raw query would. A nested transaction sets one in another way. */
class NestedSavepoint {
  #end: ((isKept: boolean) => Promise<void>) | undefined;

  /** Gives the transaction to go on in. */
  set(tx: PrismaTransaction): Promise<PrismaTransaction> {
    const undo = new Error("undone");
    return new Promise((resolve, reject) => {
      const whole = tx.$transaction!(
        (nested) =>
          new Promise((keep, drop) => {
            this.#end = (isKept) => {
              if (isKept) keep();
              else drop(undo);
              return isKept ? whole : whole.catch(() => {});
            };
            resolve(nested);
          }),
      );
      whole.catch(reject);
    });
  }

  async end(isKept: boolean): Promise<void> {
    const end = this.#end;
    this.#end = undefined;
    await end?.(isKept);
  }
}

export function prismaLink(outer: PrismaTransaction): Link {
  if (outer.$connect) {
    throw new ConnectionError("that is Prisma's client; pass the `tx` of `prisma.$transaction(async (tx) => …)`");
  }
  const database = DATABASES[outer._activeProvider ?? ""];
  if (!database) throw new ConnectionError("Prisma's provider must be sqlite, postgresql or mysql");
  if (database === "mysql" && !outer.$transaction) {
    throw new ConnectionError("on MySQL, this needs a version of Prisma that has nested transactions");
  }
  const savepoint = new NestedSavepoint();
  let tx = outer;

  async function run({ sql, returns_rows, joins }: Statement): Promise<Outcome> {
    if (database === "mysql" && /^(RELEASE |ROLLBACK TO )?SAVEPOINT /.test(sql)) {
      // Any other only asks whether a transaction is open, as it is for as long as `tx` works.
      if (joins) tx = await savepoint.set(outer);
      else if (sql.endsWith(" oblivio")) await savepoint.end(sql.startsWith("RELEASE"));
      return NOTHING;
    }
    if (!returns_rows) return { changed: await tx.$executeRawUnsafe(sql) };
    const query = (text: string) => tx.$queryRawUnsafe(text);
    if (database === "sqlite" && !/^(PRAGMA|EXPLAIN)\b/i.test(sql)) return { rows: await exactRows(query, sql) };
    return { rows: (await query(sql)).map((row) => Object.values(row).map(cell)) };
  }

  return {
    database,
    connection: outer,
    run: (statement) =>
      run(statement).catch((error: unknown) => {
        if ((error as PrismaError).code !== TRANSACTION_CLOSED) throw error;
        throw ended("await `eraseWithin`, and give `$transaction` a `timeout` that is long enough");
      }),
    refusal: (error) => refusal(database, error),
  };
}

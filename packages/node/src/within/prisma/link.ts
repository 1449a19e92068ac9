// Prisma's interactive transactions. Their connection is out of reach, so this uses raw queries.

import { ConnectionError } from "../../errors.js";
import { bytes, ended, RELEASE, ROLLBACK } from "../link.js";
import type { Cell, Database, DatabaseError, Link, Outcome, Statement } from "../link.js";
import { sqliteRefusal } from "../sqlite.js";
import { columnsOf } from "./columns.js";
import { mysqlRows } from "./mysql.js";
import { sqliteRows } from "./sqlite.js";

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
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return { int: (value as bigint).toString() };
  if (typeof value === "number") return value.toString();
  // A decimal, whose own text may have an exponent. On Postgres, the binary has all else cast to text.
  return (value as { toFixed(): string }).toFixed();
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
      // Prisma's error has no code if `tx` is no longer the innermost open transaction.
      whole.catch((error: Error & PrismaError) => reject(error.code ? error : ended()));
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
    if (database === "mysql" && /^(SAVEPOINT|RELEASE|ROLLBACK TO) /.test(sql)) {
      // The others ask whether a transaction is open, as it is while `tx` works, or precede our own rollback.
      if (joins) tx = await savepoint.set(outer);
      else if (sql === RELEASE || sql === ROLLBACK) await savepoint.end(sql === RELEASE);
      return NOTHING;
    }
    if (!returns_rows) return { changed: await tx.$executeRawUnsafe(sql) };
    const query = async (text: string) => (await tx.$queryRawUnsafe(text)).map((row) => Object.values(row));
    const columns = database === "postgres" ? undefined : columnsOf(sql);
    if (!columns) return { rows: (await query(sql)).map((row) => row.map(cell)) };
    return { rows: await (database === "sqlite" ? sqliteRows : mysqlRows)(query, sql, columns) };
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

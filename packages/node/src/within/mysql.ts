// mysql2. A promise connection is a wrapper around one of these.

import { ConnectionError } from "../errors.js";
import { bytes, ended, MARK } from "./link.js";
import type { Cell, DatabaseError, Link, Outcome, Statement } from "./link.js";

export interface MysqlConnection {
  _command?: unknown;
  _commands?: { length: number };
  format(sql: string, values: unknown[]): string;
  query(query: object, done: (error: Error | null, result: Cell[][] | { affectedRows: number }) => void): unknown;
}

interface Field {
  type: string;
  string(encoding: string): string | null;
}

const INTEGERS = new Set(["TINY", "SHORT", "INT24", "LONG", "LONGLONG"]);
const TEXT_OR_BYTES = /STRING|VARCHAR|BLOB|ENUM|SET|BIT/;
const NO_SUCH_SAVEPOINT = 1305;
/** A changed row and a deadlock, for which the server rolls the whole transaction back. */
const CONFLICTS = new Set<number | undefined>([1020, 1213]);

/** Instead of the connection's own settings, which may round a number or make a date. */
function typeCast(field: Field, standard: () => string | Uint8Array | null): Cell {
  const value = TEXT_OR_BYTES.test(field.type) ? standard() : field.string("utf8");
  if (value instanceof Uint8Array) return bytes(value);
  return value !== null && INTEGERS.has(field.type) ? { int: value } : value;
}

function query(connection: MysqlConnection, { sql, returns_rows }: Statement): Promise<Outcome> {
  if (connection.format(sql, []) !== sql) {
    throw new ConnectionError("the connection's `queryFormat` changes a statement that has no values; it must not");
  }
  return new Promise((resolve, reject) => {
    connection.query({ sql, values: [], rowsAsArray: true, nestTables: false, typeCast }, (error, result) => {
      if (error) reject(error);
      else if (Array.isArray(result)) resolve(returns_rows ? { rows: result } : { changed: 0 });
      else resolve(returns_rows ? { rows: [] } : { changed: result.affectedRows });
    });
  });
}

function refusal(error: unknown): DatabaseError | undefined {
  const { sqlState, errno, sqlMessage } = error as { sqlState?: string; errno?: number; sqlMessage?: string };
  return sqlState ? { code: sqlState, number: errno, message: sqlMessage ?? "" } : undefined;
}

export function mysqlLink(connection: MysqlConnection): Link {
  const mark = async (verb = "") => query(connection, { sql: verb + MARK, returns_rows: false });
  let conflict: Error | undefined;

  function remember(error: unknown): never {
    if (CONFLICTS.has(refusal(error)?.number)) conflict = error as Error;
    throw error;
  }

  /**
   * The application may have rolled back meanwhile, as after a `Promise.all` that failed, and its pool
   * may have begun someone else's transaction. A savepoint lasts only as long as its own.
   */
  async function ensureSameTransaction(): Promise<void> {
    await mark("RELEASE ").catch((error: unknown) => {
      throw refusal(error)?.number === NO_SUCH_SAVEPOINT ? ended() : error;
    });
  }

  return {
    database: "mysql",
    connection,
    // If it fails, so does the first statement.
    attach: () => void mark().catch(() => {}),
    async run(statement) {
      if (conflict) throw conflict;
      if (statement.returns_rows) return query(connection, statement).catch(remember);
      await ensureSameTransaction();
      while (connection._command || connection._commands?.length) await mark().then(ensureSameTransaction);
      // Both are queued at once, so that nothing comes between them.
      const [outcome] = await Promise.all([query(connection, statement).catch(remember), mark()]);
      return outcome;
    },
    refusal,
  };
}

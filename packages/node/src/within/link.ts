// What each driver's module provides.

import { ConnectionError } from "../errors.js";

export const RELEASE = "RELEASE SAVEPOINT oblivio";
export const ROLLBACK = "ROLLBACK TO SAVEPOINT oblivio";
/** Set between statements, to know the transaction again. */
export const MARK = "SAVEPOINT oblivio_mark";

export type Database = "sqlite" | "postgres" | "mysql";

/** A cell as JSON can hold it without loss. */
export type Cell = null | string | boolean | { int: string } | { real: string } | { bytes: string };

export type Outcome = { rows: Cell[][] } | { changed: number };

/** The database's own answer to a statement that it refuses. */
export interface DatabaseError {
  code: string;
  message: string;
  number?: number;
  routine?: string;
}

export interface Statement {
  sql: string;
  returns_rows: boolean;
  /** Whether it sets the savepoint. */
  joins?: boolean;
}

/** The caller's transaction, for the length of one call. */
export interface Link {
  readonly database: Database;
  /** The same for all that lead to one connection. */
  readonly connection: object;
  /** Takes note of the transaction at once, since the child may take a while to send a statement. */
  attach?(): void;
  /** Throws `ended()` rather than write outside that transaction. */
  run(statement: Statement): Promise<Outcome> | Outcome;
  /** Undefined if the error is not the database's. */
  refusal(error: unknown): DatabaseError | undefined;
  detach?(): void;
}

export function ended(advice = "begin one, and await `eraseWithin` before you end it"): ConnectionError {
  return new ConnectionError(`the connection has no transaction open, or that ended during the call; ${advice}`);
}

export function bytes(value: Uint8Array): Cell {
  return { bytes: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("hex") };
}

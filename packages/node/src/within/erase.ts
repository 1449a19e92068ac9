// Runs the binary's statements in the caller's transaction, and ends the savepoint whatever happens.

import type { Id } from "../arguments.js";
import { ConnectionError, FailedError } from "../errors.js";
import type { Reply } from "../process/child.js";
import type { Supervisor } from "../process/supervisor.js";
import type { Report } from "../results.js";
import { linkTo, type Transaction } from "./drivers.js";
import { type Link, RELEASE, ROLLBACK, type Statement } from "./link.js";

/** The last call in hand on each connection. Two at once would undo or release each other's savepoint. */
const turns = new WeakMap<object, Promise<Report>>();

export async function eraseWithin(rpc: Supervisor, transaction: Transaction, id: Id): Promise<Report> {
  const link = linkTo(transaction);
  const run = () => new Erasure(link).run(rpc, id);
  // If the call before has lost its transaction, then so has this one.
  const afterFailure = (error: unknown) => (error instanceof ConnectionError ? Promise.reject(error) : run());
  const report = turns.get(link.connection)?.then(run, afterFailure) ?? run();
  turns.set(link.connection, report);
  try {
    return await report;
  } finally {
    if (turns.get(link.connection) === report) turns.delete(link.connection);
  }
}

class Erasure {
  readonly #link: Link;
  #hasJoined = false;
  #statement: Promise<Reply> | undefined;
  /** It says more than the binary's error that follows from it. */
  #misuse: ConnectionError | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  async run(rpc: Supervisor, id: Id): Promise<Report> {
    const ask = (statement: unknown) => (this.#statement = this.#relay(statement as Statement));
    try {
      this.#link.attach?.();
      const report = await rpc.call<Report>("erase_within", { id, database: this.#link.database }, { ask });
      await this.#end(RELEASE);
      return report;
    } catch (error) {
      // A child that has died may have left a statement running, even the one that joins.
      await this.#statement;
      // This fails only if the transaction or the connection has gone, and the work with it.
      await this.#end(ROLLBACK)
        .then(() => this.#end(RELEASE))
        .catch(() => {});
      throw this.#misuse ?? error;
    } finally {
      this.#link.detach?.();
    }
  }

  async #relay(statement: Statement): Promise<Reply> {
    try {
      const result = await this.#link.run(statement);
      this.#hasJoined ||= statement.joins === true;
      return { result };
    } catch (error) {
      if (error instanceof ConnectionError) this.#misuse ??= error;
      return { error: this.#link.refusal(error) ?? { message: "the driver failed" } };
    }
  }

  async #end(sql: string): Promise<void> {
    if (!this.#hasJoined) return;
    try {
      await this.#link.run({ sql, returns_rows: false });
    } catch (error) {
      // The driver's own error may quote a value.
      throw error instanceof ConnectionError ? error : new FailedError("the savepoint could not be released");
    }
  }
}

import type * as Take from "./arguments.js";
import type { Id, Origin, Whom } from "./arguments.js";
import { absolute, type Path } from "./paths.js";
import { type OblivioOptions, Supervisor } from "./process/supervisor.js";
import type * as Give from "./results.js";
import type { Admission, Report, Summary } from "./results.js";
import type { Transaction } from "./within/drivers.js";
import { eraseWithin } from "./within/erase.js";

/**
 * A policy, and the child process that carries it out. Make one and share it: any number of calls
 * can run at once. The child starts with the first call. Each call rejects with an `OblivioError`.
 */
export class Oblivio {
  readonly #rpc: Supervisor;

  constructor(policy: Path = "oblivio.toml", options: OblivioOptions = {}) {
    this.#rpc = new Supervisor(absolute(policy), options);
  }

  /** The child's process id, while there is one. */
  get pid(): number | undefined {
    return this.#rpc.pid;
  }

  /** Stops `work`, waits for the calls in hand, and ends the child. A program that just ends need not. */
  close(): Promise<void> {
    return this.#rpc.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /**
   * Erases the account in your open transaction, which you then commit or roll back. If it throws, the
   * transaction is as it was. Run nothing else on the connection until it has settled.
   */
  eraseWithin(transaction: Transaction, id: Id): Promise<Report> {
    return eraseWithin(this.#rpc, transaction, id);
  }

  /** Opens a case, suspends and revokes. Repeating it gives the same case. */
  request(whom: Whom, options?: Take.RequestOptions): Promise<Summary> {
    return this.#rpc.call("request", { ...options, whom });
  }

  /** The same for the person's own button. It succeeds once the case is open. */
  requestOwn(whom: Whom, options?: Take.OwnRequestOptions): Promise<Summary> {
    return this.#rpc.call("request_own", { ...options, whom });
  }

  /** Look at each summary's `refused` and `error`. */
  requestAll(whom: readonly Whom[], options?: Take.RequestOptions): Promise<Summary[]> {
    return this.#rpc.call("request_all", { ...options, whom });
  }

  /** Withdraws the request, unless the erasure has begun. */
  cancel(whom: Whom, origin?: Origin): Promise<Summary> {
    return this.#rpc.call("cancel", { ...origin, whom });
  }

  /** Look at each summary's `refused` and `error`. */
  cancelAll(whom: readonly Whom[], origin?: Origin): Promise<Summary[]> {
    return this.#rpc.call("cancel_all", { ...origin, whom });
  }

  /** A token that cancels this case, and can do nothing else. */
  cancelToken(caseId: string): Promise<string> {
    return this.#rpc.call("cancel_token", { caseId });
  }

  /** Null if the text is no cancel token. */
  cancelByToken(token: string, origin?: Origin): Promise<Summary | null> {
    return this.#rpc.call("cancel_by_token", { ...origin, token });
  }

  status(whom: Whom): Promise<Summary> {
    return this.#rpc.call("status", { whom });
  }

  /** Null if the text is no cancel token. */
  statusByToken(token: string): Promise<Summary | null> {
    return this.#rpc.call("status_by_token", { token });
  }

  /** The id of a case's account. */
  subjectOf(caseId: string): Promise<string> {
    return this.#rpc.call("subject_of", { caseId });
  }

  cases(filter?: Take.CaseFilter): Promise<Summary[]> {
    return this.#rpc.call("cases", filter);
  }

  /** A page of the report on requests and their deadlines. */
  requests(filter?: Take.RequestFilter): Promise<Give.RequestLine[]> {
    return this.#rpc.call("requests", filter);
  }

  overview(): Promise<Give.Overview> {
    return this.#rpc.call("overview");
  }

  /** A page of the keys of deleted rows. Pass the last number as `after` for the next. */
  records(whom: Whom, after?: number): Promise<[number, Give.DeletedRow][]> {
    return this.#rpc.call("records", { whom, after });
  }

  /** The signed receipt of a closed case, for `verifyReceipt`. */
  receipt(whom: Whom): Promise<string> {
    return this.#rpc.call("receipt", { whom });
  }

  publicKey(): Promise<string> {
    return this.#rpc.call("public_key");
  }

  /** The accounts that have these ids now. */
  accounts(whom: readonly Whom[]): Promise<Give.Account[]> {
    return this.#rpc.call("accounts", { whom });
  }

  /** Whether the id has gone to another account between two calls of `accounts`. */
  isReplaced(before: Give.Account, after: Give.Account): Promise<boolean> {
    return this.#rpc.call("is_replaced", { before: before.reference, after: after.reference });
  }

  suspend(id: Id, origin?: Origin): Promise<Summary> {
    return this.#rpc.call("suspend", { ...origin, id });
  }

  reinstate(id: Id, origin?: Origin): Promise<Summary> {
    return this.#rpc.call("reinstate", { ...origin, id });
  }

  revoke(id: Id, origin?: Origin): Promise<Summary> {
    return this.#rpc.call("revoke", { ...origin, id });
  }

  addHold(id: Id, origin: Origin & { reason: string }): Promise<Summary> {
    return this.#rpc.call("add_hold", { ...origin, id });
  }

  liftHold(id: Id, origin?: Origin): Promise<Summary> {
    return this.#rpc.call("lift_hold", { ...origin, id });
  }

  holds(): Promise<Give.Hold[]> {
    return this.#rpc.call("holds");
  }

  approve(whom: readonly Whom[], origin?: Origin): Promise<Summary[]> {
    return this.#rpc.call("approve", { ...origin, whom });
  }

  /** Closes a case in spite of its residue. */
  accept(whom: Whom, origin: Origin & { reason: string }): Promise<Summary> {
    return this.#rpc.call("accept", { ...origin, whom });
  }

  /** Whom staff are to delete by hand for a case, and where. */
  manualSteps(whom: Whom): Promise<Give.ManualStep[]> {
    return this.#rpc.call("manual_steps", { whom });
  }

  /** Records that staff have done the steps at `provider`, which may be left out if there is only one. */
  confirmManual(whom: Whom, options?: Origin & { provider?: string }): Promise<Summary> {
    return this.#rpc.call("confirm_manual", { ...options, whom });
  }

  /** Whether a token issued at that time may still be used. If it throws, deny the request. */
  gate(id: Id, issuedAt: Date | null): Promise<Admission> {
    return this.#rpc.call("gate", { id, issuedAt });
  }

  /** The same for a value of the policy's `auth.column`. */
  gateClaim(claim: string, issuedAt: Date | null): Promise<Admission> {
    return this.#rpc.call("gate_claim", { claim, issuedAt });
  }

  /** The same for the account itself, which is never `revoked`. */
  gateAccount(id: Id): Promise<Admission> {
    return this.#rpc.call("gate_account", { id });
  }

  standing(id: Id, options?: { session?: string }): Promise<Give.Standing> {
    return this.#rpc.call("standing", { ...options, id });
  }

  /** What `erase` would do. It changes nothing. */
  plan(whom: readonly Whom[], options?: Take.PlanOptions): Promise<Report[]> {
    return this.#rpc.call("plan", { ...options, whom });
  }

  /** Erases now, with no cancel window. Look at each report's `refused`, `error` and `residue`. */
  erase(whom: readonly Whom[], options?: Take.EraseOptions): Promise<Report[]> {
    return this.#rpc.call("erase", { ...options, whom });
  }

  /** Scans for what is left of the person. */
  verify(whom: Whom, identifiers?: readonly string[]): Promise<Report> {
    return this.#rpc.call("verify", { whom, identifiers });
  }

  /** Erases again those whom a restore has brought back. */
  replay(options?: Take.EraseOptions): Promise<Give.Replayed> {
    return this.#rpc.call("replay", options);
  }

  /** What the worker would do now. */
  rehearse(): Promise<Give.Rehearsal> {
    return this.#rpc.call("rehearse");
  }

  /** Runs the worker until the signal aborts or the handle is closed. It rejects if the child dies. */
  work({ signal }: { signal?: AbortSignal } = {}): Promise<Give.Worked> {
    return this.#rpc.call("work", {}, { stop: [this.#rpc.closing, ...(signal ? [signal] : [])] });
  }

  workOnce(): Promise<Give.Worked> {
    return this.#rpc.call("work_once");
  }

  /** Writes a copy of the person's data, as a ZIP file. */
  export(whom: Whom, path: Path, options?: Take.ExportOptions): Promise<Give.Export> {
    return this.#rpc.call("export", { ...options, whom, path: absolute(path) });
  }

  /** Has the worker make that copy, for `download`. */
  requestExport(whom: Whom, options?: Take.ExportOptions): Promise<Give.Export> {
    return this.#rpc.call("request_export", { ...options, whom });
  }

  exportStatus(exportId: string): Promise<Give.Export> {
    return this.#rpc.call("export_status", { exportId });
  }

  /** Saves an export that is ready, and gives its size in bytes. */
  download(exportId: string, path: Path): Promise<number> {
    return this.#rpc.call("download", { exportId, path: absolute(path) });
  }

  /** Compares the policy with the schema, and tries the stores and providers unless `offline`. */
  check(options?: { offline?: boolean }): Promise<Give.Checked> {
    return this.#rpc.call("check", options);
  }

  graph(format: "svg" | "mermaid" | "dot"): Promise<string> {
    return this.#rpc.call("graph", { format });
  }

  orphans(options?: Take.OrphanOptions): Promise<Give.Orphans[]> {
    return this.#rpc.call("orphans", options);
  }

  /** Runs the drill with two accounts that may be destroyed. */
  drill(accounts: readonly [Take.Login, Take.Login]): Promise<Give.DrillCheck[]> {
    return this.#rpc.call("drill", { accounts: accounts.map((it) => [it.login, it.password]) });
  }

  /** Gives the key, which cannot be shown again. */
  createApiKey(name: string, scopes: readonly Give.Scope[]): Promise<string> {
    return this.#rpc.call("create_api_key", { name, scopes });
  }

  apiKeys(): Promise<Give.ApiKey[]> {
    return this.#rpc.call("api_keys");
  }

  async revokeApiKey(name: string): Promise<void> {
    await this.#rpc.call("revoke_api_key", { name });
  }

  /** Gives the number of cases written. */
  exportLedger(path: Path): Promise<number> {
    return this.#rpc.call("export_ledger", { path: absolute(path) });
  }

  importLedger(path: Path): Promise<{ added: number; known: number }> {
    return this.#rpc.call("import_ledger", { path: absolute(path) });
  }

  /** Binds the state to the policy's database, as `oblivio state rebind` does. */
  async rebind(options?: { also?: boolean }): Promise<void> {
    await this.#rpc.call("rebind", options);
  }

  async rotateKey(): Promise<void> {
    await this.#rpc.call("rotate_key");
  }

  /** Reads the handle's clock. */
  async now(): Promise<Date> {
    return new Date(await this.#rpc.call<string>("now"));
  }

  /** Has the clock run on from that time, or with null be the system's again. It needs `state: "memory"`. */
  async setClock(time: Date | null): Promise<void> {
    await this.#rpc.call("set_clock", { time });
  }
}

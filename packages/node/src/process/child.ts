// One `oblivio rpc` process, and the calls that it has in hand. docs/rpc.md has the protocol.

import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { BinaryError, ChildDiedError, ChildHungError, errorOf, VersionError } from "../errors.js";
import type { Failure, OblivioError } from "../errors.js";
import { findBinary, startError, VERSION } from "./binary.js";
import { decode, encode, onLines } from "./lines.js";

const TICK_MS = 250;
/** The binary ends within two seconds of its input. */
const END_MS = 3000;

export interface ChildOptions {
  /** The binary's path. Default: `OBLIVIO_BINARY`, or else the package's own. */
  binary?: string;
  /** Settings for the child on top of `process.env`, such as those that the policy reads with `env:`. */
  env?: Record<string, string | undefined>;
  /** How long the child may give no sign of life during a call, in milliseconds. Default: 30 seconds. */
  hangTimeout?: number;
}

export type Reply = { result: unknown } | { error: object };

export interface CallOptions {
  /** Answers the questions that belong to this call. It does not reject. */
  ask?: (args: unknown) => Promise<Reply>;
  /** Ends a `work` call. */
  stop?: AbortSignal[];
}

interface Call extends CallOptions {
  resolve(result: unknown): void;
  reject(error: OblivioError): void;
}

interface Line {
  version?: string;
  ask?: number;
  what?: string;
  args?: unknown;
  id?: number | null;
  result?: unknown;
  error?: Failure;
  notice?: unknown;
  progress?: unknown;
}

type Hook = (what: string, args: unknown) => Promise<unknown>;

/** The number under which the wait for the first line is kept among the calls. */
const GREETING = 0;

export class Child {
  /** Settles once the binary has said that it is of the right version. */
  readonly greeted: Promise<unknown>;
  /** Why it takes no more calls. */
  failure: OblivioError | undefined;
  readonly #path: string;
  readonly #hook: Hook;
  readonly #process: ChildProcessByStdio<Writable, Readable, null>;
  readonly #ended: Promise<void>;
  readonly #calls = new Map<number, Call>();
  readonly #hangTimeout: number;
  #lastCall = GREETING;
  #watch: NodeJS.Timeout | undefined;
  #silence = 0;

  constructor(options: ChildOptions, flags: string[], hook: Hook) {
    this.#path = options.binary ?? findBinary();
    this.#hook = hook;
    this.#hangTimeout = options.hangTimeout ?? 30_000;
    try {
      this.#process = spawn(this.#path, ["rpc", ...flags], {
        env: { ...process.env, ...options.env },
        stdio: ["pipe", "pipe", "inherit"],
        windowsHide: true,
      });
    } catch (error) {
      throw startError(this.#path, error as Error);
    }
    const child = this.#process;
    this.greeted = new Promise((resolve, reject) => this.#begin(GREETING, { resolve, reject }));
    child.on("error", (error) => this.#fail(startError(this.#path, error)));
    this.#ended = new Promise((resolve) => {
      child.on("close", (code, signal) => {
        this.#fail(this.#death(signal ?? `exit code ${code}`));
        resolve();
      });
    });
    // It could not be started, and may have no pipes.
    if (child.pid === undefined) return;
    // A broken pipe is reported as the child's end.
    child.stdin.on("error", () => {});
    onLines(child.stdout, (line) => this.#receive(line));
    // Only the watch keeps the application alive, so an idle child does not.
    for (const it of [child, child.stdin as Socket, child.stdout as Socket]) it.unref();
  }

  get pid(): number | undefined {
    return this.failure ? undefined : this.#process.pid;
  }

  async call(name: string, args: object, options: CallOptions = {}): Promise<unknown> {
    if (this.failure) throw this.failure;
    const id = ++this.#lastCall;
    const stop = () => this.#send({ stop: id });
    this.#send({ id, call: name, args });
    const result = new Promise((resolve, reject) => this.#begin(id, { ...options, resolve, reject }));
    for (const signal of options.stop ?? []) {
      if (signal.aborted) stop();
      signal.addEventListener("abort", stop);
    }
    try {
      return await result;
    } finally {
      for (const signal of options.stop ?? []) signal.removeEventListener("abort", stop);
    }
  }

  /** Resolves once the process has gone. */
  async end(): Promise<void> {
    if (this.#process.pid === undefined) return;
    this.#process.stdin.end();
    this.#process.ref();
    const timer = setTimeout(() => this.#process.kill("SIGKILL"), END_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  #send(message: object): void {
    if (this.#process.stdin.writable) this.#process.stdin.write(encode(message));
  }

  #begin(id: number, call: Call): void {
    this.#calls.set(id, call);
    if (this.#watch) return;
    this.#silence = 0;
    // It counts ticks and not time, since nothing is heard while this process is blocked or asleep.
    this.#watch = setInterval(() => {
      this.#silence += TICK_MS;
      if (this.#silence <= this.#hangTimeout) return;
      this.#fail(new ChildHungError(`Oblivio's process was silent for ${this.#hangTimeout} ms, and was killed`));
    }, TICK_MS);
  }

  #take(id: number): Call | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (this.#calls.size === 0) {
      clearInterval(this.#watch);
      this.#watch = undefined;
    }
    return call;
  }

  #death(how: string): OblivioError {
    if (!this.#calls.has(GREETING)) return new ChildDiedError(`Oblivio's process ended with ${how}`);
    return new BinaryError(
      `${this.#path} ended at its start with ${how}; it must be Oblivio ${VERSION}, built for this system`,
    );
  }

  #fail(error: OblivioError): void {
    if (this.failure) return;
    this.failure = error;
    if (this.#process.pid !== undefined) this.#process.kill("SIGKILL");
    for (const id of this.#calls.keys()) this.#take(id)?.reject(error);
  }

  #receive(text: string): void {
    if (this.failure) return;
    this.#silence = 0;
    try {
      this.#handle(decode(text) as Line);
    } catch {
      // Not the parser's error, which would quote the line.
      this.#fail(new BinaryError(`${this.#path} does not speak the protocol of Oblivio ${VERSION}`));
    }
  }

  #handle(line: Line): void {
    if (this.#calls.has(GREETING)) {
      if (line.version === VERSION) return this.#take(GREETING)?.resolve(null);
      const message = `the package is version ${VERSION}, and ${this.#path} is ${line.version ?? "another"}`;
      this.#fail(new VersionError(`${message}; install the same version of both, or unset OBLIVIO_BINARY`));
    } else if (line.ask !== undefined) {
      void this.#answer(line);
    } else if (typeof line.id === "number") {
      const error = line.error && errorOf(line.error);
      if (error) this.#take(line.id)?.reject(error);
      else this.#take(line.id)?.resolve(line.result);
    } else if (line.notice ?? line.progress) {
      // A log that fails must not stop the work.
      this.#hook(line.notice ? "notice" : "progress", line.notice ?? line.progress).catch(() => {});
    }
  }

  async #answer({ ask: answer, id, what = "", args }: Line): Promise<void> {
    try {
      const own = typeof id === "number" ? this.#calls.get(id)?.ask : undefined;
      this.#send({ answer, ...(own ? await own(args) : { result: await this.#hook(what, args) }) });
    } catch {
      // The application's own words might name the person.
      this.#send({ answer, error: { message: "it failed" } });
    }
  }
}

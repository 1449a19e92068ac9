// Starts a handle's child when it is first needed, and again after it has died.

import { inCallersWords, protocolArguments } from "../arguments.js";
import { ChildDiedError, InputError } from "../errors.js";
import { answer, declared, type Hooks } from "../hooks.js";
import { type CallOptions, Child, type ChildOptions } from "./child.js";

export interface OblivioOptions extends Hooks, ChildOptions {
  /** Instead of the policy's `database.url`. */
  databaseUrl?: string;
  /** For tests: keeps the cases in the child's memory, and allows `setClock`. */
  state?: "memory";
  /** The policy's stores and providers that such a test really uses, by name, and `"webhook"` for that. */
  realInTests?: readonly string[];
}

const OPTIONS: Record<keyof OblivioOptions, true> = {
  databaseUrl: true,
  state: true,
  realInTests: true,
  binary: true,
  env: true,
  hangTimeout: true,
  onEvent: true,
  beforeErase: true,
  onNotice: true,
  onProgress: true,
  stores: true,
  providers: true,
};

/** A test with such a mistake would write to the real database or state. */
function ensureMeant(options: OblivioOptions): void {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown !== undefined) {
    throw new InputError(`there is no option \`${unknown}\`; the options are ${Object.keys(OPTIONS).join(", ")}`);
  }
  if (options.state !== undefined && options.state !== "memory") {
    throw new InputError('`state` is "memory", or is left out for the policy\'s own');
  }
  if ("databaseUrl" in options && !options.databaseUrl) {
    throw new InputError("`databaseUrl` is empty; give a URL, or leave the option out for the policy's database");
  }
}

export class Supervisor {
  readonly #policy: string;
  readonly #options: OblivioOptions;
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();
  #child: Child | undefined;
  #opening: Promise<Child> | undefined;
  #isOpen = false;
  #isClosed = false;

  constructor(policy: string, options: OblivioOptions) {
    ensureMeant(options);
    for (const [name, provider] of Object.entries(options.providers ?? {})) {
      if (provider.suspend && !provider.reinstate) {
        throw new InputError(`the provider ${name} has \`suspend\`, so a cancel needs its \`reinstate\``);
      }
    }
    this.#policy = policy;
    this.#options = options;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Aborts when the handle begins to close. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  async call<T>(name: string, args: object = {}, options?: CallOptions): Promise<T> {
    const sent = protocolArguments(name, args);
    const result = this.#ready().then((child) => child.call(name, sent, options));
    this.#running.add(result);
    try {
      return (await result) as T;
    } catch (error) {
      throw inCallersWords(error, args);
    } finally {
      this.#running.delete(result);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    // Until these have ended, their hooks may still make calls.
    await Promise.allSettled(this.#running);
    this.#isClosed = true;
    await this.#child?.end();
  }

  async #ready(): Promise<Child> {
    if (this.#isClosed) throw new InputError("this handle is closed");
    if (this.#isOpen && this.#child?.failure) {
      if (this.#options.state === "memory") {
        const message = "Oblivio's process has ended, and its state in memory with it; make a new handle";
        throw new ChildDiedError(message, { cause: this.#child.failure });
      }
      this.#isOpen = false;
      this.#opening = undefined;
    }
    // What failed to open is tried again by the next call, as the policy may have been corrected.
    this.#opening ??= this.#open().catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    });
    return this.#opening;
  }

  async #open(): Promise<Child> {
    const [policy, options] = [this.#policy, this.#options];
    // The flag has it read the `.env` beside the policy.
    const child = new Child(options, ["--policy", policy], (what, args) => answer(options, what, args));
    this.#child = child;
    try {
      await child.greeted;
      const state = { database_url: options.databaseUrl, state_in_memory: options.state === "memory" };
      await child.call("open", { policy, ...state, real_in_tests: options.realInTests, ...declared(options) });
    } catch (error) {
      await child.end();
      throw error;
    }
    this.#isOpen = true;
    return child;
  }
}

// The application's own functions, which the binary asks for.

import type { Time } from "./results.js";

type Eventually<T> = T | Promise<T>;

export interface OblivioEvent {
  /** The same each time that it is delivered. */
  id: string;
  kind:
    | "profile_suspended"
    | "sessions_revoked"
    | "profile_reinstated"
    | "deletion_cancelled"
    | "before_erase"
    | "profile_deleted";
  at: Time;
  case: string | null;
  /** The account's id. */
  subject: string;
  empty_spaces: string[];
}

/** A line of the worker's log. It names nobody. */
export interface Notice {
  at: Time;
  case: string | null;
  what: string | null;
  detail: string;
}

export interface Progress {
  stage: string;
  table: string;
  done: number;
  total: number | null;
  awaited: string | null;
}

/** A key, or the start of some keys. */
export interface Target {
  text: string;
  isPrefix: boolean;
  covers(key: string): boolean;
}

/** A `[stores.NAME]` of the kind `custom`. Any call may be repeated, with the same `operation`. */
export interface Store {
  check?(): Eventually<unknown>;
  /** The keys that exist, and that any of the targets covers. */
  find(targets: Target[]): Eventually<Iterable<string>> | AsyncIterable<string>;
  remove(keys: string[], operation: string): Eventually<unknown>;
  /** With this, the objects are in exports. Null means that the object has gone. */
  download?(key: string): Eventually<Uint8Array | null>;
}

/** A `[providers.NAME]` of the kind `custom`. Any call may be repeated, with the same `operation`. */
export interface Provider {
  check?(): Eventually<unknown>;
  /** A cancel reinstates only those who were `active`. */
  lookUp(id: string): Eventually<"active" | "blocked" | "absent" | "unknown">;
  suspend?(id: string, operation: string): Eventually<unknown>;
  reinstate?(id: string, operation: string): Eventually<unknown>;
  revokeSessions?(id: string, operation: string): Eventually<unknown>;
  delete(id: string, operation: string): Eventually<unknown>;
}

/** What one of these throws is not logged, since it could name the person. */
export interface Hooks {
  /** Gets every event, at least once. If it throws, the event comes again. */
  onEvent?: (event: OblivioEvent) => unknown;
  /** Runs while the rows still exist. If it throws, the erasure waits and tries again. */
  beforeErase?: (event: OblivioEvent) => unknown;
  onNotice?: (notice: Notice) => unknown;
  onProgress?: (progress: Progress) => unknown;
  stores?: Record<string, Store>;
  providers?: Record<string, Provider>;
}

interface Asked {
  name: string;
  id: string;
  key: string;
  keys: string[];
  operation: string;
  targets: { text: string; is_prefix: boolean }[];
}

/** The arguments of `open` that declare them. */
export function declared(hooks: Hooks): object {
  const { onEvent, beforeErase, onNotice, onProgress, stores = {}, providers = {} } = hooks;
  const all = { on_event: onEvent, before_erase: beforeErase, on_notice: onNotice, on_progress: onProgress };
  return {
    hooks: Object.entries(all).flatMap(([name, hook]) => (hook ? [name] : [])),
    stores: Object.entries(stores).map(([name, it]) => ({ name, has_files: it.download !== undefined })),
    providers: Object.entries(providers).map(([name, it]) => ({
      name,
      suspends: it.suspend !== undefined,
      revokes: it.revokeSessions !== undefined,
    })),
  };
}

async function find(store: Store, asked: Asked): Promise<string[]> {
  const targets = asked.targets.map(({ text, is_prefix: isPrefix }) => ({
    text,
    isPrefix,
    covers: (key: string) => (isPrefix ? key.startsWith(text) : key === text),
  }));
  const keys = [];
  for await (const key of await store.find(targets)) keys.push(key);
  return keys;
}

async function download(store: Store, key: string): Promise<string | null> {
  const bytes = await store.download!(key);
  return bytes === null ? null : Buffer.from(bytes).toString("hex");
}

/** Answers one of the binary's questions. It asks only for what was declared. */
export async function answer(hooks: Hooks, what: string, args: unknown): Promise<unknown> {
  const asked = args as Asked;
  const store = () => hooks.stores![asked.name]!;
  const provider = () => hooks.providers![asked.name]!;
  const queries: Record<string, () => unknown> = {
    "store.find": () => find(store(), asked),
    "store.download": () => download(store(), asked.key),
    "provider.look_up": () => provider().lookUp(asked.id),
  };
  const actions: Record<string, () => unknown> = {
    on_event: () => hooks.onEvent!(args as OblivioEvent),
    before_erase: () => hooks.beforeErase!(args as OblivioEvent),
    notice: () => hooks.onNotice!(args as Notice),
    progress: () => hooks.onProgress!(args as Progress),
    "store.check": () => store().check?.(),
    "store.remove": () => store().remove(asked.keys, asked.operation),
    "provider.check": () => provider().check?.(),
    "provider.suspend": () => provider().suspend!(asked.id, asked.operation),
    "provider.reinstate": () => provider().reinstate!(asked.id, asked.operation),
    "provider.revoke_sessions": () => provider().revokeSessions!(asked.id, asked.operation),
    "provider.delete": () => provider().delete(asked.id, asked.operation),
  };
  if (queries[what]) return queries[what]();
  await actions[what]!();
  return null;
}

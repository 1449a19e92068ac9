// The package's public types. The modules beside this file are checked against them.

/** What a field holds. `user` is a user's id, which is cleared when that user is deleted. */
export type Kind = "text" | "integer" | "number" | "boolean" | "json" | "user";
export type Fields = Readonly<Record<string, Kind>>;

/** A whole number is a `bigint` only if a `number` could not hold it exactly. */
export type Json = null | boolean | number | bigint | string | readonly Json[] | { readonly [name: string]: Json };

interface Values {
  text: string;
  integer: number | bigint;
  number: number;
  boolean: boolean;
  json: Json;
  user: string;
}

export interface Table<F extends Fields = Fields, By extends string = string> {
  readonly fields: F;
  /** The field that names the row's space. */
  readonly by?: By;
}
export type Schema = Readonly<Record<string, Table>>;

/** A table that the server has as `Table::private` or `Table::spaces`, or a local one. */
export function table<const F extends Fields>(fields: F): Table<F, never>;
/** A table that the server has as `Table::shared`. It adds the text field `by`. */
export function sharedTable<const By extends string, const F extends Fields>(
  by: By,
  fields: F,
): Table<F & Record<By, "text">, By>;

/** Some of a table's fields. Any may be null, except the one that names the space. */
export type Patch<T extends Table> = {
  -readonly [N in keyof T["fields"]]?: Values[T["fields"][N]] | (N extends T["by"] ? never : null);
};
export type Row<T extends Table> = { id: string } & Patch<T>;

type Name<S> = keyof S & string;

export type Change<S extends Schema = Schema> = {
  [N in Name<S>]:
    | {
        table: N;
        id: string;
        set: Patch<S[N]>;
        /** The values that this edit replaces. If the server has others by then, it is rejected as `outdated`. */
        expected?: Patch<S[N]>;
      }
    | { table: N; id: string; delete: true; expected?: Patch<S[N]> };
}[Name<S>];

export type RejectionCode = "invalid" | "forbidden" | "deleted" | "refused" | "outdated";

/** A change that was not applied, and has been undone here. */
export interface Rejected<S extends Schema = Schema> {
  change: Change<S> & { seq: number };
  code: RejectionCode;
  reason: string;
}

/** What to read again. */
export type Changed<S extends Schema = Schema> = "everything" | readonly { table: Name<S>; id: string }[];

export type State = "unsynced" | "syncing" | "idle" | "offline" | "unauthenticated" | "failed" | "closed";

export interface Status {
  readonly state: State;
  /** Null until `setUser`, and after a reset in any tab. */
  readonly user: string | null;
  /** How many changes the server has not acknowledged. Like `rejected`, it is known without a user. */
  readonly unsent: number;
  readonly rejected: number;
  readonly lastError: string | null;
}

export interface ListOptions {
  /** Only ids that come after this one. */
  after?: string;
  limit?: number;
  /** Gives the rows as the server last gave them, without the outbox's changes. */
  pulled?: boolean;
}

/** One user's copy, which the tabs of a browser share. Without a user it reads as empty. */
export interface Client<S extends Schema = Schema> {
  get<N extends Name<S>>(table: N, id: string): Promise<Row<S[N]> | null>;
  /** In the order of the ids. */
  list<N extends Name<S>>(table: N, options?: ListOptions): Promise<Row<S[N]>[]>;
  /** Makes the row if it is new. Like every write, it is on disk if it resolves, and left nothing if it rejects. */
  set<N extends Name<S>>(table: N, id: string, fields: Patch<S[N]>): Promise<void>;
  delete(table: Name<S>, id: string): Promise<void>;
  /** Makes all of these changes here, or none. The server judges each by itself. */
  write(changes: Iterable<Change<S>>): Promise<void>;
  /** Oldest first. Each stays until it is dismissed. */
  rejected(): Promise<Rejected<S>[]>;
  dismiss(report: Rejected<S>): Promise<void>;

  /** Tells of changes made in any tab, pulled or undone. Returns a function that stops that. */
  onChange(listener: (changed: Changed<S>) => void): () => void;
  /** The same object until something in it differs. */
  status(): Status;
  /** Returns a function that stops the calls. */
  onStatus(listener: (status: Status) => void): () => void;

  /** Pushes the unsent changes, and pulls until there is no more. A rejected change is no error. */
  sync(signal?: AbortSignal): Promise<void>;
  /** Syncs whenever there is a user, until `signal` or `close`. Failures show in the status, and are retried. */
  run(signal?: AbortSignal): Promise<void>;

  /** Says who is signed in, and fails with `other_user` if the data is not theirs. Null hides the data and keeps it. */
  setUser(user: string | null): Promise<void>;
  /** Wipes everything, for every tab, and forgets the user. */
  reset(): Promise<void>;
  /** The outbox is kept. */
  close(): Promise<void>;
}

export interface Options<S extends Schema = Schema, L extends Schema = Schema> {
  /** Clients of one origin that have the same name share their data. */
  name: string;
  schema: S;
  transport: Transport;
  /** As for `setUser`. */
  user?: string | null;
  /** Tables that are read and written like the others, but never leave the device. */
  localTables?: L;
  /** How long the server may hold a pull, in milliseconds: 1 to 60 seconds, and by default 25. */
  wait?: number;
  /** The longest pause after one failure, in milliseconds. It doubles with each further one. By default a second. */
  firstRetry?: number;
  /** Where the doubling stops. By default a minute. */
  longestRetry?: number;
  /**
   * Called when a sync gets 401. It can renew the token, and the sync is then tried once more, or
   * call `reset` on the client that it is given, which spares whoever has signed in since the 401.
   */
  onUnauthorized?(client: Client<NoInfer<S & L>>): unknown;
}

/** Opens the database, or makes it. It sends no request. */
export function open<S extends Schema, L extends Schema = Record<never, Table>>(
  options: Options<S, L>,
): Promise<Client<S & L>>;

export type PushedChange = { seq: number; table: string; id: string } & ({ set: Record<string, Json> } | { delete: true });
export interface Push {
  device: string;
  changes: PushedChange[];
}
export interface Pushed {
  acked: number;
  rejected: { seq: number; code?: string; reason: string }[];
}
export interface Pull {
  device: string;
  cursor: string | null;
  /** In seconds. */
  wait: number;
}
export interface Pulled {
  cursor: string;
  changes: { table: string; id: string; row: Record<string, Json> | null }[];
  more: boolean;
  reset: boolean;
}
export interface RequestContext {
  /** Whose data the request is about. */
  user: string;
  signal: AbortSignal;
}

/** Carries requests to the server. A call must end by itself, and fails with a `SyncError`. */
export interface Transport {
  push(push: Push, context: RequestContext): Promise<Pushed>;
  pull(pull: Pull, context: RequestContext): Promise<Pulled>;
}

export interface HttpOptions {
  /** Asked for this user's bearer token before each request. Leave it out if a cookie signs requests in. */
  token?(user: string): string | null | undefined | Promise<string | null | undefined>;
  /** How long a request may take on top of a pull's wait, in milliseconds. By default a minute. */
  timeout?: number;
  /** Takes the place of the global one, as to add headers. */
  fetch?(url: string, request: RequestInit): Promise<Response>;
}

/** `baseUrl` is what comes before `/sync/push`, and may be relative to the page. */
export function http(baseUrl: string, options?: HttpOptions): Transport;

export type ErrorCode =
  | "invalid"
  | "setup"
  | "no_user"
  | "other_user"
  | "full"
  | "database"
  | "interrupted"
  | "closed"
  | "unauthorized"
  | "unavailable"
  | "too_large"
  | "bad_cursor"
  | "refused";

/** A failure. Its message names no person and holds no value of a row. */
export class SyncError extends Error {
  constructor(code: ErrorCode, message: string, options?: { retryAfter?: number; cause?: unknown });
  readonly code: ErrorCode;
  /** How long the server asks to be left alone, in milliseconds. */
  readonly retryAfter: number | undefined;
}

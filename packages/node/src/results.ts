// What the calls give: the objects of docs/json.md, under the same names.

/** A time in RFC 3339. */
export type Time = string;

export type CaseState = "unconfirmed" | "pending" | "erasing" | "settling" | "closed" | "cancelled";

export interface Counts {
  deleted: number;
  detached: number;
  kept: number;
  /** Those of `deleted` that also referred to another account. */
  others: number;
}

/** What was done in one store or provider. */
export interface Outside {
  kind: string;
  erased: number;
  accepted: number;
  /** Deletions that the provider has yet to finish. */
  pending: number;
  /** Users whom staff have yet to delete by hand. */
  manual: number;
  /** Users whom staff say that they have deleted by hand. That was not verified. */
  confirmed: number;
  notified: number;
  absent: number;
  shared: number;
  left: number;
  read_only: boolean;
}

export interface Place {
  table: string;
  column: string;
  rows: number;
  kinds?: string[];
  fixes?: string[];
  reason?: string;
}

export interface Omission {
  place: string;
  reason: string;
}

export interface Retained {
  table: string;
  rows: number;
  reason: string;
  until: string;
}

type Covered = "references" | "values" | "shared_values" | "traces" | "shared_traces" | "tables" | "columns";

/** What a scan found. */
export interface Verdict {
  residue: Place[];
  possible: Place[];
  retained: Place[];
  kept?: Place[];
  unseen: Omission[];
  skipped: Omission[];
  covered: Record<Covered | "binary_columns", number>;
  sought?: string[];
  left_out?: string[];
}

export interface Scan extends Verdict {
  at: Time;
  on_replica: boolean;
}

/** Who did something, and why, as far as they said. */
export interface Attribution {
  by?: string;
  reason?: string;
  api_key?: string;
}

export interface Happening extends Attribution {
  at: Time;
  what: string;
  detail: string;
}

/** A call about several accounts does not throw for one of them, so look at `refused` and `error`. */
export interface Outcome {
  /** Which input this is for, counting from 1. */
  position: number;
  case: string | null;
  state: CaseState | null;
  is_guest?: true;
  tables: Record<string, Counts>;
  outside?: Record<string, Outside>;
  refused: string | null;
  error: string | null;
  warnings: string[];
}

export interface Step {
  table: string;
  rows: number;
  action: string;
  rule: string;
  detail: string;
  parent: number | null;
}

export interface Report extends Outcome, Partial<Omit<Verdict, "residue">> {
  found: boolean;
  spaces: string[];
  empty_spaces: string[];
  steps?: Step[];
  recounts?: string[];
  clocks: Retained[];
  shared_identifiers: string[];
  /** Null if no scan ran. */
  residue: Place[] | null;
}

export interface Attention {
  kind:
    | "hold"
    | "blocked"
    | "switched_on"
    | "approval"
    | "policy"
    | "residue"
    | "doubt"
    | "undelivered"
    | "retention"
    | "clock"
    | "manual"
    | "failed";
  detail: string;
  since: Time;
  outlet?: string;
}

export interface Hold extends Attribution {
  subject: string;
  since: Time;
  count: number;
}

/** A user whom staff are to delete by hand. It names the person, so show it only to those staff. */
export interface ManualStep {
  case: string;
  provider: string;
  id: string;
  instructions: string;
  since: Time;
  /** The value to pass as `ifRevision`. */
  revision: string;
}

export interface Summary extends Outcome {
  changed: boolean;
  received_at: Time | null;
  deadline_at: Time | null;
  completed_at: Time | null;
  opened_at: Time | null;
  due_at: Time | null;
  began_at: Time | null;
  erased_at: Time | null;
  closed_at: Time | null;
  revoked_at: Time | null;
  can_be_cancelled: boolean;
  next: string | null;
  attention: Attention | null;
  suspended: boolean;
  /** Do not show it to the person. */
  hold: Hold | null;
  /** The value to pass as `ifRevision`. */
  revision: string;
  undelivered: number;
  scan: Scan | null;
  history?: Happening[];
}

export interface RequestLine {
  case: string;
  kind: "erasure" | "export";
  received: Time;
  deadline: Time;
  completed: Time | null;
  on_time: "yes" | "no" | null;
  state: string;
}

export interface Overview {
  cases: Partial<Record<CaseState, number>>;
  undelivered: number;
  wrong_clock?: string;
}

/** The primary key of a deleted row. An integer that a number cannot hold is text. */
export interface DeletedRow {
  table: string;
  key: Record<string, string | number | null>;
}

export interface Account {
  id: string;
  has_row: boolean;
  created_at: Time | null;
  reference: string;
}

export type Refusal = "suspended" | "revoked" | "erased";

export interface Admission {
  refusal: Refusal | null;
  /** The account that is let in. Null if no row has the value of `auth.column` yet. */
  subject: string | null;
  /** The account that is kept out as `suspended`. */
  suspended: string | null;
}

/** What an account's owner may be told. */
export interface Standing {
  account: "active" | "leaving" | "returning" | "suspended" | "erased";
  case: string | null;
  due_at: Time | null;
  would_be_due_at: Time | null;
  /** Only a sign-in after this may be offered the undo. */
  access_ended_at: Time | null;
  /** Whether the `session` given is the one that asked for the deletion. */
  has_asked: boolean;
}

type Done = "erased" | "restored" | "erased_again" | "closed" | "expired" | "exported" | "orphans" | "delivered";
export type Worked = Record<Done | "waiting" | "failed", number>;

export interface Replayed {
  checked: number;
  reused: number;
  suspended: number;
  reports: Report[];
}

export interface Rehearsal {
  expiring: number;
  undelivered: number;
  reports: Report[];
}

export interface Export extends Attribution, Partial<Record<"rows" | "tables" | "files" | "bytes", number>> {
  export: string;
  state: "pending" | "ready" | "done" | "dropped";
  received_at: Time;
  deadline_at: Time;
  completed_at: Time | null;
  expires_at: Time | null;
  error: string | null;
}

export interface Manifest {
  format: number;
  export: string;
  public_key: string;
  received_at: Time;
  made_at: Time;
  rows: Record<string, number>;
  omitted_columns: Record<string, string[]>;
  left_out: Omission[];
  shared_files: number;
  missing_files: number;
  files: { path: string; bytes: number; sha256: string }[];
}

export interface Receipt {
  format: number;
  case: string;
  public_key: string;
  is_guest?: true;
  received_at?: Time;
  requested_at: Time;
  erased_at: Time;
  closed_at: Time;
  steps: Happening[];
  tables: Record<string, Counts>;
  outside: Record<string, Outside>;
  counts_are_estimated: boolean;
  retained: Retained[];
  kept: Omission[];
  scan: Scan | null;
  spellings: string[];
  accepted: string[];
  out_of_reach: string[];
  policy_sha256: string;
  earlier_policy_sha256: string[];
}

export interface Finding {
  severity: "error" | "gap" | "warning";
  code: string;
  message: string;
  help: string;
  line: number;
  part?: string;
}

export interface Checked {
  ok: boolean;
  findings: Finding[];
  /** The findings as `oblivio check` prints them. */
  text: string;
}

export interface Orphans {
  store: string;
  examined: number;
  /** The object keys, which can identify people. */
  orphans: string[];
  removed: number;
  finished: boolean;
  refused: string | null;
  error: string | null;
}

export interface DrillCheck {
  rehearsal: string;
  check: string;
  outcome: "held" | "broken" | "unproven" | "failed";
  detail: string;
}

export type Scope = "request" | "expedite" | "read" | "list" | "suspend" | "hold" | "review" | "export" | "gate";

export interface ApiKey {
  name: string;
  scopes: Scope[];
  created_at: Time;
  revoked_at: Time | null;
}

export interface Draft {
  text: string;
  subject: string;
  rules: number;
  questions: number;
  is_changed: boolean;
}

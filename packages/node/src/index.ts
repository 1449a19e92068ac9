export type * from "./results.js";
export type {
  CaseFilter,
  EraseOptions,
  ExportOptions,
  Id,
  Login,
  Origin,
  OrphanOptions,
  OwnRequestOptions,
  PlanOptions,
  Recipient,
  RequestFilter,
  RequestOptions,
  Whom,
} from "./arguments.js";
export {
  BinaryError,
  ChildDiedError,
  ChildHungError,
  ConnectionError,
  type ErrorKind,
  FailedError,
  InputError,
  OblivioError,
  PolicyError,
  RefusedError,
  SignatureError,
  UnsupportedPlatformError,
  VersionError,
} from "./errors.js";
export type { Hooks, Notice, OblivioEvent, Progress, Provider, Store, Target } from "./hooks.js";
export { deletion, type DeletionHandlers, type DeletionOptions } from "./http/deletion.js";
export { type Admitted, gate, type GateOptions } from "./http/gate.js";
export { bearerToken, type Session } from "./http/session.js";
export { Oblivio } from "./oblivio.js";
export { VERSION } from "./process/binary.js";
export type { OblivioOptions } from "./process/supervisor.js";
export { draft, type DraftOptions, updateDraft, verifyExport, verifyReceipt } from "./standalone.js";
export type { Purge, WebhookBody, WebhookHeaders, WebhookOptions } from "./webhooks.js";
export { verifyEvent, verifyPurge } from "./webhooks.js";
export type { Transaction } from "./within/drivers.js";
export { sqliteTransaction } from "./within/sqlite.js";

// What the package exports. Its types are in api.d.ts.

export { open } from "./client.js";
export { SyncError } from "./errors.js";
export { http } from "./http.js";
export { sharedTable, table } from "./schema.js";

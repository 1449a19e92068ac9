// Why a call failed.

/** @import { ErrorCode, SyncError as Declared } from "./api.js" */

/** @implements {Declared} */
export class SyncError extends Error {
  name = "SyncError";

  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{ retryAfter?: number, cause?: unknown }} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.code = code;
    this.retryAfter = options?.retryAfter;
  }
}

/**
 * @param {unknown} error
 * @param {ErrorCode[]} codes
 */
export const hasCode = (error, ...codes) => error instanceof SyncError && codes.includes(error.code);

export const closed = () => new SyncError("closed", "the client is closed; open it again");

export const interrupted = () =>
  new SyncError("interrupted", "the client was reset or lost its user during this call, which therefore stored nothing");

/** @param {string} cause */
export const refused = (cause) => new SyncError("refused", `the server refused the request: ${cause}`);

import type { Checked } from "./results.js";

export type ErrorKind = "input" | "policy" | "refused" | "failed";

/** Every error of this package. No message names the person. */
export abstract class OblivioError extends Error {
  abstract readonly kind: ErrorKind;
  /** The case, if the call got as far as having one. The worker then completes its steps. */
  case: string | null = null;
  /** Whether the account or the case does not exist. */
  isNotFound = false;
}

/** An argument or a setting cannot be used. */
export class InputError extends OblivioError {
  override name = "InputError";
  readonly kind = "input";
}

/** `eraseWithin` was given something other than an open transaction of a driver that it knows. */
export class ConnectionError extends InputError {
  override name = "ConnectionError";
}

/** A request to a webhook is not Oblivio's, or is too old. */
export class SignatureError extends InputError {
  override name = "SignatureError";
}

/** The policy is wrong, or does not fit the schema. */
export class PolicyError extends OblivioError {
  override name = "PolicyError";
  readonly kind = "policy";
  checked: Checked | null = null;
}

/** Oblivio will not do it, and has changed nothing. */
export class RefusedError extends OblivioError {
  override name = "RefusedError";
  readonly kind = "refused";
  /** Why, in words that the person may be shown. The message may tell of a legal hold. */
  forThePerson: string | null = null;
  /** Set if things have changed since the caller looked. */
  stale: "newer_request" | "changed" | null = null;
}

/** Something that Oblivio needs has failed. */
export class FailedError extends OblivioError {
  override name = "FailedError";
  readonly kind = "failed";
}

/** The binary is missing or cannot be run. */
export class BinaryError extends FailedError {
  override name = "BinaryError";
}

/** The package has no binary that runs on this system. */
export class UnsupportedPlatformError extends BinaryError {
  override name = "UnsupportedPlatformError";
}

/** The binary is not of the package's version. */
export class VersionError extends BinaryError {
  override name = "VersionError";
}

/** The child ended during the call, which may have taken effect all the same. */
export class ChildDiedError extends FailedError {
  override name = "ChildDiedError";
}

/** The child gave no sign of life, and was killed. */
export class ChildHungError extends ChildDiedError {
  override name = "ChildHungError";
}

/** An error as the binary describes it. */
export interface Failure {
  kind: ErrorKind;
  message: string;
  is_not_found: boolean;
  stale: RefusedError["stale"];
  case: string | null;
  for_the_person: string | null;
  checked: Checked | null;
}

const CLASSES = { input: InputError, policy: PolicyError, refused: RefusedError, failed: FailedError };

export function errorOf(failure: Failure): OblivioError {
  const error = new CLASSES[failure.kind](failure.message);
  error.case = failure.case;
  error.isNotFound = failure.is_not_found;
  if (error instanceof PolicyError) error.checked = failure.checked;
  if (error instanceof RefusedError) {
    error.forThePerson = failure.for_the_person;
    error.stale = failure.stale;
  }
  return error;
}

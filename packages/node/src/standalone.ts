// The calls that need no policy to be open. Each has a child of its own.

import { inCallersWords, protocolArguments } from "./arguments.js";
import { Child, type ChildOptions } from "./process/child.js";
import { absolute, type Path } from "./paths.js";
import type { Draft, Manifest, Receipt } from "./results.js";

export interface DraftOptions extends ChildOptions {
  /** Default: `DATABASE_URL`, or for `updateDraft` the policy's own. */
  databaseUrl?: string;
}

async function callOnce<T>(name: string, args: Record<string, unknown>, options: ChildOptions): Promise<T> {
  const flags = typeof args.policy === "string" ? ["--policy", args.policy] : [];
  const child = new Child(options, flags, () => Promise.resolve(null));
  try {
    await child.greeted;
    return (await child.call(name, protocolArguments(name, args))) as T;
  } catch (error) {
    throw inCallersWords(error, args);
  } finally {
    await child.end();
  }
}

/** Does what `oblivio init` does for a policy at that path, but saves no file. */
export async function draft(policy: Path, options: DraftOptions & { subject?: string } = {}): Promise<Draft> {
  const { databaseUrl, subject } = options;
  return callOnce("draft", { policy: absolute(policy), databaseUrl, subject }, options);
}

/** Does what `oblivio init --update` does, but saves no file. */
export async function updateDraft(policy: Path, options: DraftOptions = {}): Promise<Draft> {
  return callOnce("update_draft", { policy: absolute(policy), databaseUrl: options.databaseUrl }, options);
}

/** Throws unless the receipt is signed with that key. */
export async function verifyReceipt(receipt: string, publicKey: string, options: ChildOptions = {}): Promise<Receipt> {
  return callOnce("verify_receipt", { receipt, publicKey }, options);
}

/** Throws unless the archive is whole, and signed with that key. */
export async function verifyExport(path: Path, publicKey: string, options: ChildOptions = {}): Promise<Manifest> {
  return callOnce("verify_export", { path: absolute(path), publicKey }, options);
}

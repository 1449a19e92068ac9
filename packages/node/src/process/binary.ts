// Finds the binary, and says why it does not run.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { BinaryError, UnsupportedPlatformError } from "../errors.js";

const ROOT = new URL("../../", import.meta.url);
const WAY_OUT = "build the command for this system, and set OBLIVIO_BINARY to its path";

export const VERSION = (JSON.parse(readFileSync(new URL("package.json", ROOT), "utf8")) as { version: string }).version;

export function findBinary(): string {
  if (process.env.OBLIVIO_BINARY) return process.env.OBLIVIO_BINARY;
  const platform = `${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "oblivio.exe" : "oblivio";
  const path = fileURLToPath(new URL(`binaries/${platform}/${name}`, ROOT));
  if (existsSync(path)) return path;
  if (!existsSync(new URL("binaries", ROOT))) {
    throw new BinaryError(`this copy of the package has no binary; install a packed one, or ${WAY_OUT}`);
  }
  throw new UnsupportedPlatformError(`this package has no binary for ${platform}; install one that has, or ${WAY_OUT}`);
}

export function startError(path: string, cause: NodeJS.ErrnoException): BinaryError {
  // What is missing then is the loader, as on Alpine.
  if (cause.code === "ENOENT" && existsSync(path)) {
    return new UnsupportedPlatformError(`${path} does not run here, as it needs glibc 2.28; ${WAY_OUT}`, { cause });
  }
  const why = cause.code === "ENOENT" ? "does not exist" : `cannot be run (${cause.code})`;
  return new BinaryError(`Oblivio's binary ${path} ${why}; install the package again, or correct OBLIVIO_BINARY`, {
    cause,
  });
}

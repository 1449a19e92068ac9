// `npx oblivio`: runs the binary as if it had been run directly.

import { type ChildProcess, spawn } from "node:child_process";
import { constants } from "node:os";
import { findBinary, startError } from "./process/binary.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** It can only kill a child outright, and its console tells the child of Ctrl-C itself. */
const IS_WINDOWS = process.platform === "win32";

function fail(error: Error): void {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}

export function runCommand(args: string[]): void {
  try {
    run(findBinary(), args);
  } catch (error) {
    fail(error as Error);
  }
}

/** SIGKILL cannot be passed on, so a shell waits for this process's end. Windows ends a child by itself. */
function endWithThisProcess(child: ChildProcess): void {
  if (IS_WINDOWS || child.pid === undefined) return;
  const watcher = spawn("/bin/sh", ["-c", `read -r _ || kill ${child.pid}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // The command still runs where there is no shell.
  watcher.on("error", () => {});
  child.on("exit", () => watcher.kill());
}

function run(path: string, args: string[]): void {
  // First, so that no signal finds a child and no handler.
  for (const signal of SIGNALS) process.on(signal, () => IS_WINDOWS || child.kill(signal));
  const child = spawn(path, args, { stdio: "inherit" });
  child.on("error", (error) => fail(startError(path, error)));
  endWithThisProcess(child);
  child.on("exit", (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
    if (!signal) return;
    for (const it of SIGNALS) process.removeAllListeners(it);
    setImmediate(() => process.kill(process.pid, signal));
  });
}

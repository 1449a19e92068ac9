// JSON lines that lose nothing.

import type { Readable } from "node:stream";
import { InputError } from "../errors.js";

const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;
const LONG_NUMBER = /[:,[]-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function encode(message: object): string {
  let line;
  try {
    line = JSON.stringify(message);
  } catch {
    throw new InputError("an argument has a type that the call does not take");
  }
  // The binary could not read the line, and would end along with everyone else's calls.
  if (line.includes("\\ud") && LONE_SURROGATE.test(line)) throw new InputError("a text is not valid Unicode");
  return `${line}\n`;
}

/** An integer that a number cannot hold becomes text. */
export function decode(line: string): unknown {
  const isUnsafe = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  const quoted = (token: string) => (isUnsafe(token) ? `"${token}"` : token);
  return JSON.parse(LONG_NUMBER.test(line) ? line.replace(STRING_OR_NUMBER, quoted) : line);
}

/** Not `readline`, which also ends a line at U+2028. JSON leaves that unescaped. */
export function onLines(stream: Readable, receive: (line: string) => void): void {
  let start = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = start + lines[0];
    start = lines.pop() ?? "";
    lines.forEach(receive);
  });
}

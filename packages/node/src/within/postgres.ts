// pg.

import type { EventEmitter } from "node:events";
import { bytes, type Cell, ended, type Link } from "./link.js";

export interface PgClient {
  connection: EventEmitter;
  readyForQuery?: boolean;
  query(query: object): Promise<{ rows: Cell[][]; rowCount: number | null }>;
}

const [BOOL, BYTEA, INT8, INT2, INT4] = [16, 17, 20, 21, 23];

function parser(type: number): (text: string) => Cell {
  if (type === BOOL) return (text) => text === "t";
  if (type === INT8 || type === INT4 || type === INT2) return (int) => ({ int });
  if (type === BYTEA) return (text) => (text.startsWith("\\x") ? { bytes: text.slice(2) } : unescaped(text));
  return (text) => text;
}

/** With `bytea_output = escape`. */
function unescaped(text: string): Cell {
  const byte = (_: string, code: string) => (code === "\\" ? code : String.fromCharCode(parseInt(code, 8)));
  return bytes(Buffer.from(text.replace(/\\(\\|[0-7]{3})/g, byte), "latin1"));
}

/** Instead of the application's own parsers, which may round a number or make a date. */
const types = { getTypeParser: parser };

export function postgresLink(client: PgClient): Link {
  let hasEnded = false;
  const watch = ({ status }: { status: string }) => (hasEnded ||= status === "I");
  return {
    database: "postgres",
    connection: client,
    attach: () => client.connection.prependListener("readyForQuery", watch),
    async run({ sql, returns_rows }) {
      // What the application has sent meanwhile may be a ROLLBACK, as after a `Promise.all` that failed.
      while (client.readyForQuery === false) await client.query({ text: ";" });
      if (hasEnded) throw ended();
      const result = await client.query({ text: sql, rowMode: "array", types });
      return returns_rows ? { rows: result.rows } : { changed: result.rowCount ?? 0 };
    },
    refusal(error) {
      // An error of the socket has a code too.
      const { severity, code, message, routine } = error as Record<string, string | undefined>;
      return severity && code ? { code, message: message ?? "", routine } : undefined;
    },
    detach: () => client.connection.off("readyForQuery", watch),
  };
}

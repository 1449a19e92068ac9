// On MySQL, Prisma parses JSON and cuts a time to milliseconds. So each cell is fetched as the server's
// own text too, and the first form only tells an integer from the rest.

import { bytes, type Cell } from "../link.js";
import type { Columns, Query } from "./columns.js";

function cell(parsed: unknown, text: unknown): Cell {
  if (parsed instanceof Uint8Array) return bytes(parsed);
  if (text instanceof Uint8Array) return bytes(text);
  const isInteger = typeof parsed === "bigint" || (Number.isSafeInteger(parsed) && /^-?\d+$/.test(text as string));
  return isInteger ? { int: text as string } : (text as string | null);
}

export async function mysqlRows(query: Query, sql: string, { all, end, isCombined }: Columns): Promise<Cell[][]> {
  const texts = all.map((it, at) => `, CONCAT(${isCombined ? it.name : it.expression}) AS oblivio_text_${at}`).join("");
  // In place where it can be, which keeps the statement's order and locks.
  const rows = await query(
    isCombined ? `SELECT q.*${texts} FROM (${sql}) AS q` : sql.slice(0, end) + texts + sql.slice(end),
  );
  return rows.map((row) => all.map((_, at) => cell(row[at], row[all.length + at])));
}

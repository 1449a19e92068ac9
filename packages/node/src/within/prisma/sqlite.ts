// On SQLite, Prisma gives a whole column the type of its first value, and cannot read bytes from an
// expression. So each cell is fetched as text, after a letter for its type.

import type { Cell } from "../link.js";
import type { Columns, Query } from "./columns.js";

function tagged(value: string, position: number): string {
  const cases = `'text' THEN 't' || ${value} WHEN 'blob' THEN 'b' || hex(${value}) WHEN 'integer' THEN 'i' || ${value}`;
  return `CASE typeof(${value}) WHEN ${cases} WHEN 'real' THEN 'r' || quote(${value}) END AS c${position}`;
}

function cell(value: unknown): Cell {
  if (typeof value !== "string") return null;
  const text = value.slice(1);
  if (value.startsWith("i")) return { int: text };
  if (value.startsWith("r")) return { real: text };
  return value.startsWith("b") ? { bytes: text } : text;
}

export async function sqliteRows(query: Query, sql: string, { all, start, end, isWrite }: Columns): Promise<Cell[][]> {
  const list = all.map((it, position) => tagged(isWrite ? it.expression : it.name, position)).join(", ");
  // A write cannot be a subquery.
  const rows = await query(isWrite ? sql.slice(0, start) + list + sql.slice(end) : `SELECT ${list} FROM (${sql})`);
  return rows.map((row) => row.map(cell));
}

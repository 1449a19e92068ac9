// Reads SQLite's cells through Prisma, which gives a whole column the type of its first value, and
// cannot read bytes from an expression. So each cell is fetched as text, after a letter for its type.

import type { Cell } from "./link.js";

type Query = (sql: string) => Promise<Record<string, unknown>[]>;

const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|\/\*.*?\*\//gs;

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

/** A write cannot be a subquery, so its own columns are replaced. Each is `+(…) AS name`. */
function taggedWrite(sql: string): string | undefined {
  const bare = sql.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const returning = / RETURNING /.exec(bare);
  if (!returning) return undefined;
  const list = returning.index + returning[0].length;
  const columns = [];
  for (let [at, start, depth] = [list, list, 0]; at < bare.length; at++) {
    if (bare[at] === "(" && depth++ === 0) start = at;
    if (bare[at] === ")" && --depth === 0) columns.push(sql.slice(start, at + 1));
  }
  return sql.slice(0, list) + columns.map(tagged).join(", ");
}

async function taggedRead(query: Query, sql: string): Promise<string> {
  // Prisma gives the columns' names only with a row.
  const [empty = {}] = await query(`SELECT q.* FROM (SELECT 1) LEFT JOIN (SELECT * FROM (${sql}) LIMIT 0) AS q`);
  const columns = Object.keys(empty).map((name) => `"${name.replaceAll('"', '""')}"`);
  return `SELECT ${columns.map(tagged).join(", ")} FROM (${sql})`;
}

export async function exactRows(query: Query, sql: string): Promise<Cell[][]> {
  const rows = await query(taggedWrite(sql) ?? (await taggedRead(query, sql)));
  return rows.map((row) => Object.values(row).map(cell));
}

// Finds the columns of one of the binary's statements, each of which has a name after AS.

export type Query = (sql: string) => Promise<unknown[][]>;

export interface Columns {
  all: { expression: string; name: string }[];
  /** Where their list starts and ends. */
  start: number;
  end: number;
  isWrite: boolean;
  /** Whether rows are grouped or put together, so that the list cannot simply be added to. */
  isCombined: boolean;
}

const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`|\/\*.*?\*\//gs;
const AFTER_LIST = /(?<!DISTINCT) FROM\b| (?:WHERE|GROUP|HAVING|ORDER|LIMIT|UNION|EXCEPT|INTERSECT|FOR|LOCK)\b|\)|$/;

/** The statement, with a filler of the same length for whatever is quoted or in brackets. */
function outermost(sql: string): string {
  const bare = sql.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  // The parts of a union may each stand in brackets.
  let depth = -(/^[_ ]*(\(*)/.exec(bare)?.[1]?.length ?? 0);
  return bare.replace(/[()]|[^()]+/g, (part) => {
    if (part === "(") depth++;
    const shown = depth > 0 ? "_".repeat(part.length) : part;
    if (part === ")") depth--;
    return shown;
  });
}

/** Undefined for a statement that names no columns, such as a PRAGMA. */
export function columnsOf(sql: string): Columns | undefined {
  const outer = outermost(sql);
  const verb = / RETURNING /.exec(outer) ?? /\bSELECT (?:DISTINCT )?/.exec(outer);
  if (!verb || /^[_ ]*EXPLAIN\b/.test(outer)) return undefined;
  const start = verb.index + verb[0].length;
  const end = start + outer.slice(start).search(AFTER_LIST);
  const all = [];
  for (const { 0: item, index } of outer.slice(start, end).matchAll(/[^,]+/g)) {
    const [text, as] = [sql.slice(start + index, start + index + item.length), item.lastIndexOf(" AS ")];
    if (as < 0) return undefined;
    all.push({ expression: text.slice(0, as), name: text.slice(as + " AS ".length) });
  }
  const isCombined = / (UNION|EXCEPT|INTERSECT|GROUP BY) /.test(outer);
  return { all, start, end, isWrite: verb[0] === " RETURNING ", isCombined };
}

// What a request to delete must be like, whoever it is from.

import { problem } from "./answers.js";

const BODY_BYTES = 16 * 1024;
const REASON_CHARACTERS = 2000;

/** Whether a page of another origin has had the browser send it, with the user's cookies. */
export function isForeign({ headers, url }: Request, trusted: readonly string[]): boolean {
  const [origin, site] = [headers.get("origin"), headers.get("sec-fetch-site")];
  if (origin !== null && trusted.includes(origin)) return false;
  if (site !== null) return site !== "same-origin" && site !== "none";
  // Only the host, since a proxy in front may have ended TLS.
  const host = headers.get("host") ?? new URL(url).host;
  return origin !== null && !(URL.canParse(origin) && new URL(origin).host === host);
}

/** Undefined if it is too long. */
async function bodyText(request: Request): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text || "{}");
    return value instanceof Object && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

/** Why the person leaves, if the body says, or else the answer to a body that is wrong. */
export async function farewell(request: Request): Promise<{ reason?: string } | Response> {
  const text = await bodyText(request);
  if (text === undefined) return problem(413, "the body is too large");
  const body = parsed(text);
  const { reason = null, ...others } = body ?? {};
  // A lone surrogate and NUL are not text that every state can store.
  const isText = typeof reason === "string" && [...reason].length <= REASON_CHARACTERS && !/[\p{Cs}\0]/u.test(reason);
  if (body && Object.keys(others).length === 0 && (isText || reason === null)) return isText ? { reason } : {};
  return problem(400, `send no body, or JSON with a \`reason\` of up to ${REASON_CHARACTERS} characters`);
}

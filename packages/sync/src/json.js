// JSON in which whole numbers keep all 64 bits.
//
// While `JSON` has such a number, it is a string that begins with NUL, which no text of a row may hold.

const LONG_DIGITS = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MARKED = /"\\u0000([\d.e+-]+)"/g;

const encoder = new TextEncoder();

/** @param {string} token */
const isLongInteger = (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

/**
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  // A reviver makes parsing several times slower, and few pages need one.
  if (!LONG_DIGITS.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"\\u0000${token}"` : token));
  return JSON.parse(marked, (_, value) => (typeof value === "string" && value[0] === "\0" ? BigInt(value.slice(1)) : value));
}

/** @param {unknown} value */
export function stringify(value) {
  const text = JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint") return `\0${part}`;
    // Written out in digits, a large float would come back as a bigint.
    return Number.isInteger(part) && !Number.isSafeInteger(part) ? `\0${part.toExponential()}` : part;
  });
  return text.replace(MARKED, "$1");
}

/** @param {string} text */
export const bytesOf = (text) => encoder.encode(text).length;

/**
 * Absent counts as null, and the order of members counts for nothing.
 * @param {any} one
 * @param {any} other
 * @returns {boolean}
 */
export function isSame(one, other) {
  if (!(one instanceof Object && other instanceof Object)) return (one ?? null) === (other ?? null);
  const names = Object.keys(one);
  return (
    Array.isArray(one) === Array.isArray(other) &&
    names.length === Object.keys(other).length &&
    names.every((name) => Object.hasOwn(other, name) && isSame(one[name], other[name]))
  );
}

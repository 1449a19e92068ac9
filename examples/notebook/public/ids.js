// Ids for rows, and for whatever else this page makes.

/** Later ids sort after earlier ones. */
export function newId() {
  const random = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36));
  return [Date.now().toString(36), ...random].join("-");
}

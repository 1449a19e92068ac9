/**
 * @param {string} name
 * @returns {string}
 */
export function required(name) {
  const value = process.env[name];
  if (!value) throw new Error(`set ${name}; see README.md`);
  return value;
}

export const port = Number(process.env.PORT ?? 3000);
export const oblivioUrl = process.env.OBLIVIO_URL ?? "http://127.0.0.1:8080";

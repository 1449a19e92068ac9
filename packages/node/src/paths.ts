import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export type Path = string | URL;

/** The child does not follow when the application changes its folder. */
export function absolute(path: Path): string {
  return path instanceof URL ? fileURLToPath(path) : resolve(path);
}

// Typed text that is put aside as the page closes. IndexedDB may not finish a write by then, and
// `localStorage` does.

import { state, write } from "./data.js";
import { newId } from "./ids.js";
import { namesUnder, Stored } from "./storage.js";

/** @typedef {import("./data.js").Change} Change */

const KIND = "parked.";

/** @type {WeakMap<Element, Stored<{ user: string, change: Change }>>} */
const places = new WeakMap();

/**
 * @param {Element} field
 * @param {Change} change with `expected`, so that it does no harm if the write does finish
 * @throws if the browser has no room for it
 */
export function park(field, change) {
  const place = places.get(field) ?? new Stored(KIND + newId());
  places.set(field, place);
  place.set({ user: state.user, change });
}

/** @param {Element} field */
export const unpark = (field) => places.get(field)?.clear();

export const countParked = () => namesUnder(KIND).length;

export async function saveParked() {
  for (const place of namesUnder(KIND).map((name) => new Stored(name))) {
    const parked = place.get();
    if (!state.user) return;
    if (parked?.user === state.user) await write(parked.change);
    place.clear();
  }
}

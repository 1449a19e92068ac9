// Functions that wait to be told something.

/** @template T */
export class Listeners {
  /** @type {Set<{ listener: (value: T) => void }>} */
  #all = new Set();

  /**
   * @param {(value: T) => void} listener
   * @returns {() => void} removes it
   */
  add(listener) {
    const entry = { listener };
    this.#all.add(entry);
    return () => void this.#all.delete(entry);
  }

  /**
   * One that throws must not fail a write that has been stored, or keep the others from hearing of it.
   * @param {T} value
   */
  tell(value) {
    for (const entry of [...this.#all]) {
      try {
        if (this.#all.has(entry)) entry.listener(value);
      } catch (error) {
        reportError(error);
      }
    }
  }
}

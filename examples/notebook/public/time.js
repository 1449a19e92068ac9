// Times in the reader's own zone, and periods. Both round down, so no deadline is overstated.

/** @type {[string, number][]} With their lengths in seconds. */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** @param {string} time */
export function spell(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * With its seconds and its zone, since a window can be short and a person can travel.
 * @param {string} time
 */
export function spellDeadline(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}

/**
 * 36 hours are not "1 day": a unit is used if it is exact, or there are two of it.
 * @param {number} seconds
 */
export function spellPeriod(seconds) {
  const [unit, length] = UNITS.find(([, length]) => seconds === length || seconds >= 2 * length) ?? ["second", 1];
  return new Intl.NumberFormat("en", { style: "unit", unit, unitDisplay: "long" }).format(Math.floor(seconds / length));
}

// Fields that show a row's text, and save what is typed into them.

import { on, rowsOf, state, textEdit, write } from "./data.js";
import { newId } from "./ids.js";
import { attempt, withdraw } from "./messages.js";
import { park, unpark } from "./parked.js";
import { setAside } from "./rejected.js";

/**
 * @typedef {HTMLInputElement | HTMLTextAreaElement} Field
 * @typedef {import("./data.js").Cell} Cell
 * @typedef {import("./data.js").Change} Change
 */

/** How long after the last key a text is saved, in milliseconds. */
const PAUSE = 500;

/** @type {Map<Field, Cell>} The fields whose text is not in the outbox yet. */
const unsaved = new Map();
/** @type {WeakMap<Field, string | null>} The row's text from which the typing in each field began. */
const shown = new WeakMap();
/** @type {WeakMap<Field, Promise<void>>} Each field's last save. */
const saves = new WeakMap();

/**
 * The limit is not a `maxlength`, which would cut a paste without a word.
 * @param {Field} field
 * @throws if it is longer than its `data-longest`
 */
export function textOf(field) {
  const [length, longest] = [field.value.length, Number(field.dataset.longest)];
  if (length <= longest) return field.value;
  const [has, may] = [length, longest].map((number) => number.toLocaleString("en"));
  throw new Error(`This text is not saved: it has ${has} characters, and may have ${may}. Shorten it.`);
}

/**
 * Saves the field's text after a pause in the typing, and when it is left.
 * @param {HTMLTextAreaElement} field
 * @param {Cell} cell
 */
export function connectEdits(field, cell) {
  let timer = 0;
  const saveOrWarn = () => attempt(() => save(field), field);
  field.addEventListener("input", () => {
    const isFirst = !unsaved.has(field);
    unsaved.set(field, cell);
    if (isFirst) on.change();
    clearTimeout(timer);
    timer = setTimeout(saveOrWarn, PAUSE);
  });
  // Removing the field fires this too, and a save draws the list that is then being drawn.
  field.addEventListener("change", () => queueMicrotask(saveOrWarn));
  field.addEventListener("keydown", (event) => {
    // A title is a textarea only so that it wraps.
    if (event.key !== "Enter" || event.isComposing || !field.matches(".title")) return;
    event.preventDefault();
    saveOrWarn();
  });
}

/** @param {Field} field */
function forget(field) {
  unsaved.delete(field);
  unpark(field);
}

/**
 * After a failure the text stays in the field, and counts as unsaved.
 * @param {Field} field
 */
async function store(field) {
  const [cell, text] = [unsaved.get(field), field.value];
  if (!cell) return;
  try {
    await write(textEdit(cell, textOf(field), shown.get(field)));
    shown.set(field, text);
    if (field.value === text) forget(field);
    field.ariaInvalid = null;
  } catch (error) {
    field.ariaInvalid = "true";
    throw error;
  } finally {
    on.change();
  }
}

/**
 * It waits for the field's last save, whose text it replaces.
 * @param {Field} field
 */
function save(field) {
  const done = Promise.allSettled([saves.get(field)]).then(() => store(field));
  saves.set(field, done);
  return done;
}

/**
 * Warns of no failure, which the field and the page's progress show.
 * @param {(field: Field) => boolean} isWanted
 */
export async function saveEdits(isWanted = () => true) {
  for (const [field, { table, id }] of [...unsaved].filter(([field]) => isWanted(field))) {
    try {
      await save(field);
      withdraw(field);
    } catch {
      if (field.isConnected || !state.user || !unsaved.has(field)) continue;
      forget(field);
      setAside(newId(), { table, id, why: "invalid", text: field.value });
      on.change();
    }
  }
}

/**
 * Deletes the cell's row, unless another device has changed that text by the time that this is sent.
 * @param {Cell} cell
 */
export async function deleteRow({ table, id, name }) {
  await saveEdits();
  const text = rowsOf(table).find((row) => row.id === id)?.[name] ?? null;
  await write(/** @type {Change} */ ({ table, id, delete: true, expected: { [name]: text } }));
}

/** @returns {boolean} whether all that has been typed is sure to outlast the page */
function secureEdits() {
  saveEdits();
  const outcomes = Array.from(unsaved, ([field, cell]) => {
    try {
      park(field, textEdit(cell, textOf(field), shown.get(field)));
      return !hasFailed(field);
    } catch {
      return false;
    }
  });
  return outcomes.every(Boolean);
}

/** @param {Field} field */
export const hasFailed = (field) => field.ariaInvalid !== null;

export const unsavedFields = () => [...unsaved.keys()];

export function dropEdits() {
  for (const field of unsaved.keys()) unpark(field);
  unsaved.clear();
}

/**
 * @param {Field} field
 * @param {string | null | undefined} text
 */
export function showText(field, text) {
  if (unsaved.has(field) || shown.get(field) === (text ?? null)) return;
  shown.set(field, text ?? null);
  const { selectionStart, selectionEnd } = field;
  field.value = text ?? "";
  if (field === document.activeElement) field.setSelectionRange(selectionStart, selectionEnd);
}

document.addEventListener("visibilitychange", secureEdits);
addEventListener("beforeunload", (event) => {
  if (!secureEdits()) event.preventDefault();
});

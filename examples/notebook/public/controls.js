// Lists and fields that follow the rows without disturbing whoever is typing in them.

import { attempt, find } from "./view.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/** How long after the last key a text is saved, in milliseconds. */
const PAUSE = 500;

/** @type {Map<Field, () => void>} The fields whose text is not saved yet, and how to save it. */
const unsaved = new Map();

/**
 * Saves the field's text after a pause in the typing, and when it is left.
 * @param {Field} field
 * @param {(text: string) => void} save
 */
export function onEdit(field, save) {
  let timer = 0;
  field.addEventListener("input", () => {
    unsaved.set(field, () =>
      attempt(() => {
        clearTimeout(timer);
        if (field.isConnected) save(field.value);
        unsaved.delete(field);
      }),
    );
    clearTimeout(timer);
    timer = setTimeout(() => unsaved.get(field)?.(), PAUSE);
  });
  field.addEventListener("change", () => unsaved.get(field)?.());
}

export function dropEdits() {
  unsaved.clear();
}

/**
 * @param {Field} field
 * @param {string | null | undefined} text
 */
export function showText(field, text) {
  if (unsaved.has(field) || field.value === (text ?? "")) return;
  const { selectionStart, selectionEnd } = field;
  field.value = text ?? "";
  if (field === document.activeElement) field.setSelectionRange(selectionStart, selectionEnd);
}

/**
 * Gives the list one item for each row. An item that stays is never moved, or it would lose the focus.
 * @template {{ id: string }} T
 * @param {HTMLElement} list
 * @param {T[]} rows always in the same order
 * @param {{ template: string, connect: (item: HTMLElement, id: string) => void, show: (item: HTMLElement, row: T) => void }} kind
 */
export function showList(list, rows, kind) {
  const wanted = new Set(rows.map((row) => row.id));
  const items = new Map();
  for (const item of [...list.children]) {
    const id = item.getAttribute("data-id") ?? "";
    if (wanted.has(id)) items.set(id, item);
    else {
      // Removing a field that has the focus would save it, and so draw the list in the midst of this.
      for (const field of unsaved.keys()) if (item.contains(field)) unsaved.delete(field);
      item.remove();
    }
  }
  let next = list.firstElementChild;
  for (const row of rows) {
    let item = items.get(row.id);
    if (item) next = item.nextElementSibling;
    else {
      const { content } = find(kind.template, HTMLTemplateElement);
      item = list.insertBefore(document.importNode(find("*", HTMLElement, content), true), next);
      item.dataset.id = row.id;
      kind.connect(item, row.id);
    }
    kind.show(item, row);
  }
}

/**
 * @param {HTMLFormElement} form with one field
 * @param {(text: string) => void} add
 */
export function onAdd(form, add) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const field = form.querySelector("textarea") ?? find("input", HTMLInputElement, form);
    attempt(() => {
      if (field.value.trim()) add(field.value.trim());
      form.reset();
    });
  });
}

document.addEventListener("visibilitychange", () => [...unsaved.values()].forEach((save) => save()));

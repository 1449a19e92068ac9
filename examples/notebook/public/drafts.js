// What has been typed into a form and not sent. It outlasts a reload, and all tabs show the same.

import { onUse } from "./actions.js";
import { state } from "./data.js";
import { textOf } from "./edits.js";
import { warn, withdraw } from "./messages.js";
import { namesUnder, Stored } from "./storage.js";

const KIND = "draft.";

/** @type {Draft[]} */
const drafts = [];

export class Draft {
  /**
   * @param {HTMLFormElement} form whose fields all have ids
   * @param {() => void} [onLoad] called after the fields have been set
   */
  constructor(form, onLoad) {
    this.form = form;
    this.onLoad = onLoad;
    this.fields = [...form.querySelectorAll("input"), ...form.querySelectorAll("textarea")];
    /** @type {Stored<Record<string, string>>} */
    this.stored = new Stored(KIND + form.id);
    form.addEventListener("input", () => this.keep());
    addEventListener("storage", ({ key }) => key === this.stored.key && this.load());
    drafts.push(this);
  }

  get isEmpty() {
    return this.fields.every((field) => field.type === "hidden" || !field.value);
  }

  /** @param {string} subject of a form that has a draft for each, such as a project's id */
  turnTo(subject) {
    this.stored = new Stored(`${KIND}${this.form.id}.${subject}`);
    this.load();
  }

  /** Empties the form while nobody is signed in. */
  load() {
    const values = (state.user && this.stored.get()) || {};
    for (const field of this.fields) field.value = values[field.id] ?? "";
    this.onLoad?.();
  }

  keep() {
    try {
      if (this.isEmpty) this.stored.clear();
      else this.stored.set(Object.fromEntries(this.fields.map((field) => [field.id, field.value])));
      withdraw(this);
    } catch {
      warn("This browser has no room for what you are typing, so it would be lost with this page.", this);
    }
  }

  clear() {
    this.stored.clear();
    this.load();
  }
}

export const countDrafts = () => namesUnder(KIND).length;

export function loadDrafts() {
  for (const draft of drafts) draft.load();
}

/**
 * @param {HTMLFormElement} form with one field
 * @param {(text: string) => Promise<void>} add
 */
export function onAdd(form, add) {
  const draft = new Draft(form);
  const [field] = draft.fields;
  onUse(form, async () => {
    const [typed, { key }] = [textOf(field), draft.stored];
    if (typed.trim()) await add(typed.trim());
    // Whatever was typed meanwhile stays.
    if (draft.stored.key !== key || !field.value.startsWith(typed)) return;
    field.value = field.value.slice(typed.length);
    draft.keep();
  });
  return draft;
}

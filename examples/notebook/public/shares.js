// The editor, and the list of one's own shares.

import { call, hasStatus, session } from "./api.js";
import { byId, confirmed, find, spell, tell } from "./view.js";

/**
 * @typedef {object} Share
 * @property {string} slug
 * @property {string} url
 * @property {string} title
 * @property {string} published_at
 * @property {string | null} expires_at
 */

/** A preview is drawn after its share is published. These are the waits for it, in milliseconds. */
const PREVIEW_WAITS = [200, 500, 1000, 2000, 4000, 8000];

const title = find("#title", HTMLInputElement);
const body = find("#body", HTMLTextAreaElement);
const expiry = find("#expiry", HTMLInputElement);

/** @type {Share[]} */
let shares = [];
/** @type {Share | null} */
let editing = null;

/**
 * @param {string | null | undefined} time
 * @returns {string} as an input of the type datetime-local has it
 */
function localTime(time) {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @param {Share | null} share what publishing is to replace */
function aimAt(share) {
  editing = share;
  byId("editor-heading").textContent = share ? "Edit your share" : "Write something";
  byId("publish").textContent = share ? "Replace" : "Publish";
  byId("discard").hidden = !share;
}

export function clearEditor() {
  find("#editor", HTMLFormElement).reset();
  aimAt(null);
}

/** @param {Share} share */
function entry(share) {
  const item = document.importNode(find("#share", HTMLTemplateElement).content, true);
  const link = find("a", HTMLAnchorElement, item);
  Object.assign(link, { id: `share-${share.slug}`, href: share.url, textContent: share.title });
  const ending = share.expires_at ? ` · ends ${spell(share.expires_at)}` : "";
  find("p", HTMLElement, item).textContent = spell(share.published_at) + ending;
  for (const button of item.querySelectorAll("button")) {
    button.value = share.slug;
    button.setAttribute("aria-describedby", link.id);
  }

  const [preview, waits] = [find("img", HTMLImageElement, item), [...PREVIEW_WAITS]];
  // The query gets past the cached picture of a share that has just been replaced.
  const load = () => (preview.src = `/api/og/${share.slug}.png?at=${Date.now()}`);
  preview.addEventListener("error", () => waits.length && setTimeout(load, waits.shift()));
  load();
  return item;
}

/** @param {Share[]} list */
export function showShares(list) {
  shares = list;
  byId("shares").replaceChildren(...shares.map(entry));
  byId("no-shares").hidden = shares.length > 0;
}

export async function loadShares() {
  const { shares } = await call("GET", "/api/shares");
  if (session.get()) showShares(shares);
}

export async function publish() {
  const replaced = editing;
  const endsAt = expiry.value ? new Date(expiry.value).toISOString() : null;
  // The field has no seconds, so sending it back untouched would end the share early.
  const isKept = replaced && expiry.value === localTime(replaced.expires_at);
  const ending = isKept ? {} : { expires_at: endsAt };
  const draft = { title: title.value, body: body.value, slug: replaced?.slug, ...ending };
  try {
    await call("POST", "/api/publish", { body: draft });
  } catch (error) {
    if (!hasStatus(error, 404) && !hasStatus(error, 410)) throw error;
    aimAt(null);
    await loadShares();
    throw new Error("That share has ended. You can publish your text as a new one.");
  }
  clearEditor();
  await loadShares();
  tell(replaced ? "Replaced. Its link is the same." : "Published. It is first in the list below.");
}

/** @param {string} slug */
export async function edit(slug) {
  const share = shares.find((share) => share.slug === slug) ?? null;
  const words = {
    question: "Discard what you have written?",
    consequence: "The editor holds one text at a time.",
    agree: "Discard it",
  };
  if ((title.value || body.value) && !(await confirmed(words))) return;
  const snapshot = await call("GET", `/api/snapshots/${slug}`);
  if (!session.get()) return;
  aimAt(share);
  title.value = snapshot.title;
  body.value = snapshot.body;
  expiry.value = localTime(share?.expires_at);
  title.focus();
}

/** @param {string} slug */
export async function revoke(slug) {
  const words = {
    question: "Revoke this share?",
    consequence: "Its text and its preview are erased, and its link never works again.",
    agree: "Revoke it",
  };
  if (!(await confirmed(words))) return;
  await call("DELETE", `/api/shares/${slug}`).catch((error) => {
    // It has expired, or was revoked in another tab.
    if (!hasStatus(error, 404) && !hasStatus(error, 410)) throw error;
  });
  if (editing?.slug === slug) aimAt(null);
  await loadShares();
  byId("shares-heading").focus();
  tell("Revoked.");
}

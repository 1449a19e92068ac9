// The form in which a share is written, or replaced.

import { onUse } from "./actions.js";
import { call, hasStatus, nullOn } from "./api.js";
import { Draft } from "./drafts.js";
import { newId } from "./ids.js";
import { tell } from "./messages.js";
import { byId, confirmed, find } from "./view.js";

const title = find("#title", HTMLInputElement);
const body = find("#body", HTMLTextAreaElement);
const expiry = find("#expiry", HTMLInputElement);
/** The share that publishing is to replace, what `expiry` first showed of it, and its text's digest then. */
const replaced = find("#replaced", HTMLInputElement);
const oldExpiry = find("#old-expiry", HTMLInputElement);
const oldText = find("#old-text", HTMLInputElement);
/** Names the text from its first publish until it is changed, so that a retry makes no second share. */
const key = find("#publish-key", HTMLInputElement);
/** The key of this draft's first publish that got no answer. */
const firstKey = find("#first-key", HTMLInputElement);

const form = find("#editor", HTMLFormElement);
// It comes before the draft's own listener, which stores the key.
form.addEventListener("input", () => (key.value = ""));
const draft = new Draft(form, showPurpose);

/** What the page does once the shares may have changed. */
export const onShares = { async change() {} };

function showPurpose() {
  byId("editor-heading").textContent = replaced.value ? "Edit your share" : "Write something";
  byId("publish").textContent = replaced.value ? "Replace" : "Publish";
  byId("discard").hidden = !replaced.value;
}

/**
 * @param {string | null} time
 * @returns {string} as an input of the type datetime-local has it
 */
function localTime(time) {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @typedef {{ title: string, body: string }} Text */

/** @param {Text} text */
async function digestOf({ title, body }) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify([title, body])));
  return new Uint8Array(digest).join();
}

/** @param {string} slug */
const readShare = (slug) => call("GET", `/api/snapshots/${slug}`).catch(nullOn(404, 410));

/**
 * Asks first, if the share has got another text since it was opened here.
 * @param {string} slug
 * @param {Text} text
 */
async function mayReplace(slug, text) {
  const current = await readShare(slug);
  // It has this text already if only the answer to an earlier attempt was lost.
  if (!current || [oldText.value, await digestOf(text)].includes(await digestOf(current))) return true;
  return confirmed({
    question: "Overwrite the newer text?",
    consequence: "This share was changed after you began to edit it. To read that text first, open the share’s link.",
    agree: "Overwrite it",
  });
}

/** @param {string} text */
function setKey(text) {
  key.value = text;
  draft.keep();
}

/**
 * @param {object} share
 * @returns {Promise<string>} the key under which it was published
 */
async function publishNew(share) {
  const first = key.value;
  if (await call("POST", "/api/publish", { body: { ...share, key: first } }).catch(nullOn(410))) return first;
  // An earlier attempt with that key failed, or its share has been revoked since.
  const second = newId();
  if (key.value === first) setKey(second);
  await call("POST", "/api/publish", { body: { ...share, key: second } });
  return second;
}

/**
 * @param {string} slug
 * @param {object} share
 * @param {string} sent the key that the text had when it was read
 * @returns {Promise<string>} that key
 */
async function replace(slug, share, sent) {
  if (await call("POST", "/api/publish", { body: { ...share, slug } }).catch(nullOn(404, 410))) return sent;
  stopReplacing(slug);
  onShares.change();
  throw new Error("That share has ended. You can publish your text as a new one.");
}

async function publish() {
  if (!key.value) setKey(newId());
  const slug = replaced.value;
  // The field has no seconds, so sending it back untouched would end the share early.
  const isKept = slug && expiry.value === oldExpiry.value;
  const ending = isKept ? {} : { expires_at: expiry.value ? new Date(expiry.value).toISOString() : null };
  const share = { title: title.value, body: body.value, ...ending };
  const [typed, earlier] = [key.value, firstKey.value];
  if (slug && !(await mayReplace(slug, share))) return;
  const sent = await (slug ? replace(slug, share, typed) : publishNew(share)).catch((error) => {
    if (!slug && hasStatus(error, 0)) firstKey.value ||= typed;
    draft.keep();
    throw error;
  });
  // Whatever was typed meanwhile stays.
  if (key.value === sent) draft.clear();
  onShares.change();
  const where = earlier && earlier !== typed ? "The text that got no answer may be published too, so check the list below." : "Its link is in the list below.";
  tell(slug ? "Replaced. Its link is the same." : `Published. ${where}`);
}

/** @param {{ slug: string, expires_at: string | null }} share */
export async function edit({ slug, expires_at }) {
  const snapshot = await readShare(slug);
  if (!snapshot) {
    onShares.change();
    throw new Error("That share has ended, so it cannot be edited.");
  }
  const words = {
    question: "Discard what you have written?",
    consequence: "The editor holds one text at a time.",
    agree: "Discard it",
  };
  if (!draft.isEmpty && !(await confirmed(words))) return;
  oldText.value = await digestOf(snapshot);
  [title.value, body.value, replaced.value, key.value] = [snapshot.title, snapshot.body, slug, ""];
  expiry.value = oldExpiry.value = localTime(expires_at);
  draft.keep();
  showPurpose();
  title.focus();
}

/** @param {string} slug of a share that has ended. If the editor has its text, that stays. */
export function stopReplacing(slug) {
  if (replaced.value !== slug) return;
  replaced.value = "";
  draft.keep();
  showPurpose();
}

onUse(form, publish);
onUse(byId("discard"), async () => {
  const isChanged = oldText.value !== (await digestOf({ title: title.value, body: body.value }));
  const words = { question: "Discard your changes?", consequence: "The share stays as it is.", agree: "Discard them" };
  if (isChanged && !(await confirmed(words))) return;
  draft.clear();
  byId("editor-heading").focus();
});

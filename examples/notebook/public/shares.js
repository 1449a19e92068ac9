// The list of one's own shares. They do not sync, so the server is asked for them.

import { copy, follower, onUse, whileShown } from "./actions.js";
import { call, nullOn } from "./api.js";
import { edit, onShares, stopReplacing } from "./editor.js";
import { showList } from "./lists.js";
import { tell } from "./messages.js";
import { spell } from "./time.js";
import { byId, confirmed, find } from "./view.js";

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

const kind = {
  template: "#share",
  /** @type {(item: HTMLElement, share: Share) => void} */
  connect(item, share) {
    const [link, address] = [find("a", HTMLAnchorElement, item), find("input", HTMLInputElement, item)];
    Object.assign(link, { id: `share-${share.slug}`, href: share.url, textContent: share.title });
    address.value = share.url;
    const ending = share.expires_at ? ` · ends ${spell(share.expires_at)}` : "";
    find("p", HTMLElement, item).textContent = spell(share.published_at) + ending;
    for (const control of item.querySelectorAll("button, input")) control.setAttribute("aria-describedby", link.id);
    onUse(find(".copy", HTMLElement, item), () => copy(address));
    onUse(find(".edit", HTMLElement, item), () => edit(share));
    onUse(find(".revoke", HTMLElement, item), () => revoke(share.slug));

    const [preview, waits] = [find("img", HTMLImageElement, item), [...PREVIEW_WAITS]];
    // The query gets past the cached picture of a share that has just been replaced.
    const load = () => item.isConnected && (preview.src = `/api/og/${share.slug}.png?at=${Date.now()}`);
    preview.addEventListener("error", () => waits.length && setTimeout(load, waits.shift()));
    load();
  },
};

/** @param {Share[] | null} shares null until the server has said */
export function showShares(shares) {
  // A share that is replaced moves to the top, with another preview, so it is a new item.
  showList(byId("shares"), (shares ?? []).map((share) => ({ ...share, id: `${share.slug} ${share.published_at}` })), kind);
  byId("no-shares").hidden = shares?.length !== 0;
}

const follow = follower((/** @type {{ shares: Share[] }} */ answer) => showShares(answer.shares), byId("shares-trouble"));

/** After a failure the list stays as it is, and says so. */
export async function refreshShares() {
  await follow(call("GET", "/api/shares")).catch(() => {});
}

/** @param {string} slug */
async function revoke(slug) {
  const words = {
    question: "Revoke this share?",
    consequence: "Its text and its preview are erased, and its link never works again.",
    agree: "Revoke it",
  };
  if (!(await confirmed(words))) return;
  // It may have expired, or have been revoked before.
  await call("DELETE", `/api/shares/${slug}`).catch(nullOn(404, 410));
  stopReplacing(slug);
  tell("Revoked.");
  await refreshShares();
}

onShares.change = refreshShares;
whileShown(byId("shares"), refreshShares);

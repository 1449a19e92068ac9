// The browser's half of OpenID Connect: to the provider, and back with an ID token.

import { Stored } from "./storage.js";

/** @type {Stored<{ state: string, nonce: string }>} */
const begun = new Stored("attempt", sessionStorage);

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const random = () => hex(crypto.getRandomValues(new Uint8Array(32)));

/** The provider gets only the nonce's digest, so the token is of use to this tab alone. */
export async function goToProvider() {
  if (!isSecureContext) throw new Error("Signing in needs https.");
  const [state, nonce] = [random(), random()];
  begun.set({ state, nonce });
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(nonce));
  location.assign(`/authorize?${new URLSearchParams({ state, nonce: hex(new Uint8Array(digest)) })}`);
}

/** @returns {{ id_token: string, nonce: string } | null} null unless the provider sent us here */
export function takeAnswer() {
  const answer = new URLSearchParams(location.hash.slice(1));
  if (!answer.has("id_token") && !answer.has("error")) return null;
  history.replaceState(null, "", "/");
  const attempt = begun.get();
  begun.clear();
  // Or a link could sign the person in to a stranger's account.
  if (!attempt || attempt.state !== answer.get("state")) {
    throw new Error("This sign-in did not begin in this tab. Sign in again.");
  }
  const token = answer.get("id_token");
  if (token) return { id_token: token, nonce: attempt.nonce };
  if (answer.get("error") === "access_denied") throw new Error("Signing in was cancelled at your provider.");
  throw new Error(`Your provider did not sign you in. Try again, or give its operator the code “${answer.get("error")}”.`);
}

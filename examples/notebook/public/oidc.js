// The browser's half of OpenID Connect: to the provider, and back with an ID token.

const ATTEMPT = "notebook.attempt";

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const random = () => hex(crypto.getRandomValues(new Uint8Array(32)));

/** The provider gets only the nonce's digest, so the token is of use to this tab alone. */
export async function goToProvider() {
  if (!isSecureContext) throw new Error("Signing in needs https.");
  const [state, nonce] = [random(), random()];
  sessionStorage.setItem(ATTEMPT, JSON.stringify({ state, nonce }));
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(nonce));
  location.assign(`/authorize?${new URLSearchParams({ state, nonce: hex(new Uint8Array(digest)) })}`);
}

/** @returns {{ id_token: string, nonce: string } | null} null unless the provider sent us here */
export function takeAnswer() {
  const answer = new URLSearchParams(location.hash.slice(1));
  if (!answer.has("id_token") && !answer.has("error")) return null;
  history.replaceState(null, "", "/");
  /** @type {{ state: string, nonce: string } | null} */
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "null");
  sessionStorage.removeItem(ATTEMPT);
  // Or a link could sign the person in to a stranger's account.
  if (!attempt || attempt.state !== answer.get("state")) {
    throw new Error("This sign-in did not begin in this tab. Sign in again.");
  }
  const token = answer.get("id_token");
  if (!token) throw new Error(`The provider did not sign you in: ${answer.get("error")}.`);
  return { id_token: token, nonce: attempt.nonce };
}

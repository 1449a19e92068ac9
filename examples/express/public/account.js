/** @type {{ oblivioUrl: string }} */
const { oblivioUrl } = await (await fetch("/settings.json")).json();
const deletion = new URL("/api/me/delete", oblivioUrl);

// Get the token from your identity provider's library instead.
const token = location.hash.slice(1);
history.replaceState(null, "", location.pathname);

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} text
 * @param {"leave" | "undo"} [offer]
 * @returns {void}
 */
function show(text, offer) {
  element("status").textContent = text;
  for (const id of ["leave", "undo"]) element(id).hidden = id !== offer;
}

/**
 * @param {string} method
 * @param {string | URL} url
 * @param {string} bearer
 * @returns {Promise<Response>} with the status 0 if there was no answer
 */
function call(method, url, bearer) {
  const headers = { authorization: `Bearer ${bearer}` };
  return fetch(url, { method, headers }).catch(() => Response.error());
}

/** @returns {Promise<void>} */
async function load() {
  const answer = await call("GET", "/api/draft", token);
  if (answer.ok) {
    // The deletion was cancelled some other way, or was someone else's.
    localStorage.removeItem("cancelToken");
    show(`Your draft: ${(await answer.json()).text}`, "leave");
  } else if (localStorage.getItem("cancelToken")) {
    show("You have asked to delete your account.", "undo");
  } else {
    show(answer.status === 401 ? "Sign in first." : "Try again in a moment.");
  }
}

/** @returns {Promise<void>} */
async function deleteAccount() {
  show("One moment…");
  const answer = await call("POST", deletion, token);
  if (answer.status === 202) {
    /** @type {{ due_at: string, cancel_token: string }} */
    const accepted = await answer.json();
    // It is given only once, and the JWT has stopped working.
    localStorage.setItem("cancelToken", accepted.cancel_token);
    show(`Your account will be erased on ${new Date(accepted.due_at).toLocaleString()}.`, "undo");
  } else if (answer.status === 401) {
    show("Sign in again to delete your account.");
  } else if (answer.status === 409) {
    show(`Your account cannot be deleted yet: ${(await answer.json()).detail}`, "leave");
  } else {
    show("That did not work. Try again in a moment.", "leave");
  }
}

/** @returns {Promise<void>} */
async function keepAccount() {
  show("One moment…");
  const answer = await call("DELETE", deletion, localStorage.getItem("cancelToken") ?? "");
  if (answer.ok) {
    localStorage.removeItem("cancelToken");
    show("Your account is kept. Sign in again.");
  } else if (answer.status === 409) {
    localStorage.removeItem("cancelToken");
    show(
      (await answer.json()).reason === "newer_request"
        ? "A newer request to delete your account is pending. Cancel it where you made it, or contact us."
        : "It is too late to keep it.",
    );
  } else {
    show("That did not work. Try again in a moment.", "undo");
  }
}

element("delete").addEventListener("click", deleteAccount);
element("undo").addEventListener("click", keepAccount);
// A link that differs only in its token would not load the page anew.
addEventListener("hashchange", () => location.reload());
await load();

/** @import { Answer } from "./calls.js" */

/** @typedef {{ text: string, offers: string[], terms?: string }} View */

/** @type {View} */
export const SIGNED_OUT = {
  text: "Sign in first. If you have asked to delete your account, you then see where that stands.",
  offers: [],
};

/** @type {View} */
export const UNKNOWN = {
  text: "We cannot tell where your account stands just now.",
  offers: ["retry", "sign-out"],
};

/**
 * In the reader's own time zone. Seconds are dropped, so a deadline is never shown too late.
 *
 * @param {string} time
 * @returns {string}
 */
function local(time) {
  return new Date(time).toLocaleString(undefined, {
    year: "numeric",
    month: "long",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
}

/**
 * @param {string | null} dueAt
 * @returns {string}
 */
function erasure(dueAt) {
  if (!dueAt) return "No deletion is pending.";
  return new Date(dueAt) > new Date()
    ? `Your account will be erased on ${local(dueAt)}.`
    : "Your account will be erased, which can now happen at any moment.";
}

/**
 * What the page says and offers, given Oblivio's answer to GET.
 *
 * @param {Answer} answer
 * @returns {View}
 */
export function viewOf({ status, body }) {
  if (body.reason === "revoked") {
    return { text: "Your account is kept, and will not be deleted. Sign in again.", offers: [] };
  }
  if (status === 401) return SIGNED_OUT;
  if (status === 404) return { text: "You have no account here.", offers: ["sign-out"] };
  switch (body.account) {
    case "active": {
      const then = body.would_be_due_at
        ? `Until ${local(body.would_be_due_at)} you can sign in again and choose to keep the account. ` +
          "After that, it and its data are erased for good."
        : "The account and its data are then erased at once, for good.";
      return {
        text: "You are signed in, and your account is not being deleted.",
        offers: ["leave", "sign-out"],
        terms: `You will be signed out everywhere. ${then}`,
      };
    }
    case "leaving":
      return {
        text: `${erasure(body.due_at)} Until then, signing in on any device brings you back here.`,
        offers: ["undo", "sign-out"],
      };
    case "returning":
      return {
        text: "Your account is kept. It may be a while until it is switched on again.",
        offers: ["retry", "sign-out"],
      };
    case "suspended":
      return {
        text: `We have switched your account off. Please contact us. ${erasure(body.due_at)}`,
        offers: ["sign-out"],
      };
    case "erased":
      return {
        text: "Your account has been erased, or is being erased. It is too late to keep it.",
        offers: ["sign-out"],
      };
    default:
      return UNKNOWN;
  }
}

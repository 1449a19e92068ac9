// Comparing texts as a reader would, and as src/folding.rs does on the server.

const UNSEEN = /[\p{Cc}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** @param {string} text */
export function fold(text) {
  const lowered = text.replace(UNSEEN, "").normalize("NFKC").toLowerCase().toUpperCase().toLowerCase();
  return lowered.replaceAll("ς", "σ").trim().normalize("NFKC");
}

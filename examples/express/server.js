import { fileURLToPath } from "node:url";
import express from "express";
import { gate } from "./gate.js";
import { oblivioUrl, port, required } from "./settings.js";
import { webhook } from "./webhook.js";

/**
 * Each account's draft. It stands for any copy that is out of Oblivio's reach.
 *
 * @type {Map<string, string>}
 */
const drafts = new Map();

const app = express();

// Before any `express.json()`, which would take the body.
app.post(
  "/hooks/oblivio",
  webhook(required("OBLIVIO_WEBHOOK_SECRET"), (event) => {
    if (event.type === "profile_deleted") drafts.delete(event.data.subject);
    console.log(`Handled ${event.type}`);
  }),
);

app.use(express.static(fileURLToPath(new URL("public", import.meta.url))));
app.get("/settings.json", (_req, res) => res.json({ oblivioUrl }));

app.use("/api", gate(oblivioUrl));
app.get("/api/draft", (_req, res) => res.json({ text: drafts.get(res.locals.userId) ?? "" }));
app.put("/api/draft", express.text(), (req, res) => {
  drafts.set(res.locals.userId, req.body ?? "");
  res.sendStatus(204);
});

app.listen(port, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`Listening on http://127.0.0.1:${port}`);
});

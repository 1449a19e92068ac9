/** @import { ErrorRequestHandler, Request, Response } from "express" */
import { STATUS_CODES } from "node:http";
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
const root = fileURLToPath(new URL("public", import.meta.url));

// Before any `express.json()`, which would take the body.
app.post(
  "/hooks/oblivio",
  webhook(required("OBLIVIO_WEBHOOK_SECRET"), (event) => {
    if (event.type === "profile_deleted") drafts.delete(event.data.subject);
    console.log(`Handled ${event.type}`);
  }),
);

app.use(express.static(root));
app.get("/settings.json", (_req, res) => res.json({ oblivioUrl }));

app.use("/api", gate(oblivioUrl));
app.get("/api/draft", (_req, res) => res.json({ text: drafts.get(res.locals.userId) ?? "" }));
app.put("/api/draft", express.text(), (req, res) => {
  drafts.set(res.locals.userId, req.body ?? "");
  res.sendStatus(204);
});

/** @type {(req: Request, res: Response, status: number) => void} */
function fail(req, res, status) {
  if (req.accepts("json", "html") === "html") res.status(status).sendFile("error.html", { root });
  else res.status(status).json({ detail: STATUS_CODES[status] });
}

/** @type {ErrorRequestHandler} */
const failed = (error, req, res, next) => {
  if (res.headersSent) return next(error);
  console.error(error);
  fail(req, res, error.status ?? 500);
};
app.use((req, res) => fail(req, res, 404));
app.use(failed);

app.listen(port, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`Listening on http://127.0.0.1:${port}`);
});

/** @import { ErrorRequestHandler, Request, Response } from "express" */
import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import express from "express";
import { Oblivio } from "oblivio";
import { deletion, gate } from "oblivio/express";
import { session } from "./session.js";
import { port } from "./settings.js";

/**
 * Each account's draft. It stands for any copy that is out of Oblivio's reach.
 *
 * @type {Map<string, string>}
 */
const drafts = new Map();

const oblivio = new Oblivio("oblivio.toml", {
  onEvent(event) {
    if (event.kind === "profile_deleted") drafts.delete(event.subject);
    console.log(`Handled ${event.kind}`);
  },
});

const app = express();
const root = fileURLToPath(new URL("public", import.meta.url));

app.use(express.static(root));
// Before the gate, which keeps out those who may still undo.
app.all("/api/me/delete", deletion(oblivio, { session }));
app.use("/api", gate(oblivio, { session }));
app.get("/api/draft", (_req, res) => res.json({ text: drafts.get(res.locals.subject) ?? "" }));
app.put("/api/draft", express.text(), (req, res) => {
  drafts.set(res.locals.subject, req.body ?? "");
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

// The worker erases accounts when their windows end, and delivers events. It fails if its process dies.
for (;;) {
  await oblivio.work().catch(console.error);
  await sleep(5000);
}

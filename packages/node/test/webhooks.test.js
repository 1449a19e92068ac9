// Receiving what the binary posts, in Express.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import express from "express";
import { verifyEvent, verifyPurge } from "../dist/index.js";
import { ANN, project } from "./project.js";

const SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";

const policy = (url) => `
[events]
url = "${url}/events"
secret = "${SECRET}"
subscriber = true

[stores.cdn]
kind = "webhook"
url = "${url}/purge"
secret = "${SECRET}"
erase = ["ñ/{users.id}/*", "{users.id}.png"]
`;

/** The bodies and headers that an erasure posts, and the events that its hook gets. */
async function erasure(t) {
  const [posts, events] = [{ events: [], purge: [] }, []];
  const server = express()
    .post("/:kind", express.raw({ type: "application/json" }), (req, res) => {
      posts[req.params.kind].push([req.body, req.headers]);
      res.sendStatus(204);
    })
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const app = await project(t, { more: policy(`http://127.0.0.1:${server.address().port}`) });
  await app.open({ onEvent: (event) => events.push(event) }).erase([ANN]);
  return { posts, events };
}

test("a webhook gets what a hook gets", async (t) => {
  const { posts, events } = await erasure(t);
  assert.deepEqual(posts.events.map((post) => verifyEvent(...post, SECRET)), events);
  assert.equal(events.at(-1).kind, "profile_deleted");

  const [body, headers] = posts.purge[0];
  const request = new Request("https://app.example.test/", { method: "POST", body, headers });
  for (const form of [body, await request.clone().text(), await request.arrayBuffer()]) {
    const { keys, prefixes } = verifyPurge(form, request.headers, SECRET);
    assert.deepEqual([keys, prefixes], [[`${ANN}.png`], [`ñ/${ANN}/`]]);
  }
  assert.throws(() => verifyEvent(body, headers, SECRET), /verifyPurge/);
});

test("a message that is changed or old is refused, and the receiver's own mistakes are told apart", async (t) => {
  const [body, headers] = (await erasure(t)).posts.events[0];
  const changed = ["id", "timestamp", "signature"].map((name) => [body, { ...headers, [`webhook-${name}`]: "1" }, SECRET]);
  for (const wrong of [[`${body} `, headers, SECRET], [body, headers, "whsec_b3RoZXI="], [undefined, {}, SECRET], ...changed]) {
    assert.throws(() => verifyEvent(...wrong), { name: "SignatureError" });
  }
  for (const secret of [undefined, "", "whsec_", "no secret"]) {
    assert.throws(() => verifyEvent(body, headers, secret), { name: "InputError" });
  }
  assert.throws(() => verifyEvent(JSON.parse(body), headers, SECRET), { name: "InputError", message: /express\.raw/ });
  const both = { ...headers, "webhook-signature": `v1,b3RoZXI= ${headers["webhook-signature"]}` };
  assert.equal(verifyEvent(body, both, SECRET).subject, ANN);

  const [now, clock] = [Date.now(), t.mock.method(Date, "now")];
  for (const shift of [-400_000, 400_000]) {
    clock.mock.mockImplementation(() => now + shift);
    assert.throws(() => verifyEvent(body, headers, SECRET), { name: "SignatureError", message: /clock/ });
    verifyEvent(body, headers, SECRET, { tolerance: 3_600_000 });
  }
});

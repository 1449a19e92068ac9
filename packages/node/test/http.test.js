// The gate and the deletion's handlers, by themselves and in Express.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import express from "express";
import * as forExpress from "../dist/express.js";
import { bearerToken, deletion, gate } from "../dist/index.js";
import { ANN, BOB, project } from "./project.js";

/** A test's token is its session. */
const token = (who, age = 1000, signInAge = age) =>
  btoa(JSON.stringify({ who: who.claim ? who : { id: who }, times: [Date.now() - age, Date.now() - signInAge] }));
const later = (who) => token(who, -1000);

function sessionOf(header) {
  const secret = bearerToken(header);
  if (!secret) return null;
  const { who, times } = JSON.parse(atob(secret));
  return { ...who, issuedAt: new Date(times[0]), signedInAt: new Date(times[1]), secret };
}

const init = (method, bearer, more = {}) => ({
  method,
  ...more,
  headers: { ...(bearer && { authorization: `Bearer ${bearer}` }), ...more.headers },
});
const read = async (answer) => ({ ...(await answer.json()), status: answer.status });

function standard(_, oblivio, options) {
  const all = { session: (request) => sessionOf(request.headers.get("authorization")), ...options };
  const request = (...parts) => new Request("https://app.example.test/", init(...parts));
  return {
    me: (...parts) => deletion(oblivio, all).handle(request(...parts)).then(read),
    async enter(bearer) {
      const decision = await gate(oblivio, all)(request("GET", bearer));
      return decision instanceof Response ? read(decision) : { status: 200, subject: decision.subject };
    },
  };
}

async function inExpress(t, oblivio, options, ...parsers) {
  const all = { session: (req) => sessionOf(req.get("authorization")), ...options };
  const server = express()
    .all("/me", ...parsers, forExpress.deletion(oblivio, all))
    .get("/", forExpress.gate(oblivio, all), (_, res) => res.json({ subject: res.locals.subject }))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    me: (...parts) => fetch(`${url}/me`, init(...parts)).then(read),
    enter: (bearer) => fetch(url, init("GET", bearer)).then(read),
  };
}

const afterParser = (t, oblivio, options) => inExpress(t, oblivio, options, express.text({ type: "*/*" }));
const pick = (answer, ...names) => names.map((name) => answer[name]);

for (const serve of [standard, inExpress, afterParser]) {
  async function start(t, options, more) {
    const app = await project(t, { more });
    const oblivio = app.open();
    return { app, oblivio, ...(await serve(t, oblivio, options)) };
  }

  test(`${serve.name}: a deletion is undone by the session that asked or a later one, and no other`, async (t) => {
    const { app, oblivio, me, enter } = await start(t);
    const [laptop, phone] = [token(ANN), token(ANN, 5000)];
    assert.deepEqual(await enter(phone), { status: 200, subject: ANN });
    assert.ok((await me("GET", laptop)).would_be_due_at);

    const accepted = await me("POST", laptop, { body: '{"reason": "bored"}' });
    assert.deepEqual(pick(accepted, "status", "case"), [202, (await oblivio.status(ANN)).case]);
    assert.deepEqual(pick(await enter(later(ANN)), "status", "reason"), [401, "suspended"]);
    assert.equal((await enter(token(BOB))).subject, BOB);
    for (const good of [laptop, later(ANN)]) {
      const { account, cancel_token } = await me("GET", good);
      assert.deepEqual([account, (await oblivio.statusByToken(cancel_token)).case], ["leaving", accepted.case]);
    }
    for (const old of [phone, token(ANN, -1000, 5000)]) assert.equal((await me("GET", old)).status, 401);
    assert.equal((await me("DELETE", laptop)).status, 401);

    assert.deepEqual(pick(await me("DELETE", accepted.cancel_token), "status", "state"), [200, "cancelled"]);
    assert.deepEqual(pick(await me("GET", laptop), "status", "reason"), [401, "revoked"]);
    assert.deepEqual([(await enter(phone)).status, (await enter(later(ANN))).status], [401, 200]);
    assert.deepEqual(await app.contents(), app.before);

    const { case: newer } = await oblivio.request(ANN);
    assert.deepEqual(pick(await me("DELETE", accepted.cancel_token), "status", "reason"), [409, "newer_request"]);
    assert.equal((await me("GET", laptop)).status, 401);
    await oblivio.erase([ANN]);
    assert.equal((await me("DELETE", await oblivio.cancelToken(newer))).status, 409);
    assert.equal((await me("GET", laptop)).account, "erased");
    assert.deepEqual(await app.contents(), app.withoutAnn);
  });

  test(`${serve.name}: a request that is not in order deletes nothing`, async (t) => {
    const { app, me } = await start(t, { origins: ["https://partner.example.test"] });
    await app.sql(`INSERT INTO debts VALUES (1, ${BOB})`);
    const ann = token(ANN);
    const bodies = ["{", "[]", '{"why": 1}', '{"reason": 1}', '{"reason": "\\ud800"}'];
    for (const [status, ...parts] of [
      [401, "POST"],
      [401, "POST", token(ANN, 1000, 601_000)],
      [404, "POST", token("404")],
      [404, "GET", token("404")],
      [405, "PUT", ann],
      [403, "POST", ann, { headers: { origin: "https://other.example.test" } }],
      [403, "POST", ann, { headers: { origin: "null" } }],
      [403, "POST", ann, { headers: { "sec-fetch-site": "same-site" } }],
      [409, "POST", token(BOB), { headers: { origin: "https://partner.example.test" } }],
      [413, "POST", ann, { body: " ".repeat(20_000) }],
      ...bodies.map((body) => [400, "POST", ann, { body }]),
    ]) {
      assert.equal((await me(...parts)).status, status, JSON.stringify(parts).slice(0, 200));
    }
    assert.deepEqual(await app.contents(), app.before);
  });

  test(`${serve.name}: the gate lets nobody in when it cannot tell`, async (t) => {
    const errors = [];
    const { oblivio, enter } = await start(t, { timeout: 2000, onError: (error) => errors.push(error.name) });
    await oblivio.gateAccount(ANN);
    assert.equal((await enter()).status, 401);
    assert.equal((await enter(btoa("not JSON"))).status, 503);
    process.kill(oblivio.pid, "SIGSTOP");
    assert.equal((await enter(token(ANN))).status, 503);
    process.kill(oblivio.pid, "SIGCONT");
    await oblivio.close();
    assert.equal((await enter(token(ANN))).status, 503);
    assert.deepEqual(errors, ["SyntaxError", "FailedError", "InputError"]);
  });
}

test("no answer tells of a legal hold, and a suspended owner gets no undo", async (t) => {
  const oblivio = (await project(t)).open();
  const { me } = standard(t, oblivio);
  await oblivio.addHold(ANN, { reason: "a lawsuit" });
  assert.doesNotMatch(JSON.stringify([await me("POST", token(ANN)), await me("GET", later(ANN))]), /hold|lawsuit/);
  await oblivio.suspend(BOB);
  await oblivio.request(BOB);
  assert.deepEqual(pick(await me("GET", later(BOB)), "account", "cancel_token"), ["suspended", null]);
});

test("a session may name its user by the policy's `auth.column`", async (t) => {
  const app = await project(t);
  const auth = `[auth]\nsecret = "${"s".repeat(32)}"\nissuer = "i"\naudience = "a"\ncolumn = "email"\n`;
  writeFileSync(app.policy, readFileSync(app.policy) + auth);
  const { me, enter } = await inExpress(t, app.open());
  const bob = { claim: "bob@example.test" };
  assert.equal((await enter(token(bob))).subject, BOB);
  assert.equal((await enter(token({ claim: "new@example.test" }))).status, 403);
  const { case: id } = await me("POST", token(bob));
  assert.deepEqual(pick(await me("GET", later(bob)), "account", "case"), ["leaving", id]);
});

// Each call and hook, on SQLite.

import assert from "node:assert/strict";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { draft, InputError, RefusedError, updateDraft, verifyExport, verifyReceipt } from "../dist/index.js";
import { ANN, BOB, eventually, failure, project } from "./project.js";

const DAY = 86_400_000;
const skip = async (oblivio, days) => oblivio.setClock(new Date((await oblivio.now()).getTime() + days * DAY));

test("a request is erased when its window has passed, and gets a receipt", async (t) => {
  const app = await project(t);
  const [events, notices] = [[], []];
  const oblivio = app.open({
    state: "memory",
    onEvent: (event) => events.push(event.kind),
    beforeErase: async ({ subject }) => events.push((await oblivio.accounts([subject]))[0].has_row),
    onNotice: (notice) => notices.push(notice),
  });
  const received = new Date(Date.now() - DAY);
  const { case: id } = await oblivio.request(ANN, { by: "support", window: "3d", received });
  assert.equal((await oblivio.workOnce()).erased, 0);
  assert.equal((await oblivio.gate(ANN, new Date())).suspended, ANN);
  assert.equal(await oblivio.subjectOf(id), ANN);
  assert.deepEqual((await oblivio.cases({ states: ["pending"], newestFirst: true })).map((it) => it.case), [id]);
  assert.equal((await oblivio.overview()).cases.pending, 1);

  await skip(oblivio, 4);
  assert.equal((await oblivio.rehearse()).reports[0].tables.users.deleted, 1);
  assert.equal((await oblivio.workOnce()).erased, 1);
  assert.deepEqual(await app.contents(), app.withoutAnn);
  assert.deepEqual(events, ["profile_suspended", "sessions_revoked", true, "profile_deleted"]);
  await eventually("the case is closed", async () => (await skip(oblivio, 2), (await oblivio.workOnce()).closed));

  const [signed, key] = [await oblivio.receipt({ case: id }), await oblivio.publicKey()];
  assert.equal((await verifyReceipt(signed, key)).tables.posts.deleted, 1);
  await assert.rejects(verifyReceipt(signed.replace(id, id.replace(/.$/, "x")), key), /sign/);
  assert.equal((await oblivio.requests({ from: new Date(Date.now() - 9 * DAY) }))[0].on_time, "yes");
  assert.ok(notices.some((it) => it.case === id && it.what === "erased"));
  assert.equal(existsSync(join(app.folder, ".oblivio")), false);
});

test("a request is cancelled by id, by token or with others", async (t) => {
  const app = await project(t);
  const oblivio = app.open();
  const token = await oblivio.cancelToken((await oblivio.requestOwn({ identifier: "bob@example.test" })).case);
  assert.equal((await oblivio.statusByToken(token)).state, "pending");
  assert.equal((await oblivio.cancel(BigInt(BOB), { reason: "a mistake" })).state, "cancelled");

  const [, bobs] = await oblivio.requestAll([ANN, BOB]);
  const stale = await failure(oblivio.cancelByToken(token), RefusedError);
  assert.deepEqual([stale.stale, stale.case, stale.kind], ["newer_request", bobs.case, "refused"]);
  assert.equal(await oblivio.cancelByToken("no token"), null);
  assert.equal((await oblivio.approve([ANN]))[0].state, "pending");
  assert.deepEqual((await oblivio.cancelAll([ANN, BOB])).map((it) => it.state), ["cancelled", "cancelled"]);
  assert.deepEqual(await app.contents(), app.before);
});

test("an account is suspended, revoked and held", async (t) => {
  const oblivio = (await project(t)).open();
  const before = new Date();
  assert.equal((await oblivio.suspend(ANN)).suspended, true);
  assert.equal((await oblivio.standing(ANN)).account, "suspended");
  assert.equal((await oblivio.reinstate(ANN)).suspended, false);
  await oblivio.revoke(ANN);
  assert.equal((await oblivio.gateClaim(ANN, before)).refusal, "revoked");
  assert.equal((await oblivio.gate(BOB, null)).subject, BOB);

  const { revision: old } = await oblivio.status(ANN);
  const { revision } = await oblivio.addHold(ANN, { reason: "a lawsuit" });
  assert.equal((await oblivio.holds())[0].subject, ANN);
  assert.match((await oblivio.erase([ANN]))[0].refused, /hold/);
  assert.equal((await failure(oblivio.liftHold(ANN, { ifRevision: old }), RefusedError)).stale, "changed");
  assert.equal((await oblivio.liftHold(ANN, { ifRevision: revision })).hold, null);
});

test("an erasure is planned, made, verified, and made again after a restore", async (t) => {
  const app = await project(t, { more: '[events]\nrecords = ["likes"]\n' });
  const stages = new Set();
  const oblivio = app.open({ onProgress: (it) => stages.add(it.stage) });
  const [before] = await oblivio.accounts([ANN]);
  assert.equal((await oblivio.plan([ANN], { scan: true }))[0].steps[0].table, "users");
  assert.deepEqual(await app.contents(), app.before);

  assert.deepEqual((await oblivio.erase([ANN]))[0].residue, []);
  assert.deepEqual(await app.contents(), app.withoutAnn);
  assert.deepEqual((await oblivio.records(ANN))[0][1], { table: "likes", key: { id: ANN } });
  assert.equal((await oblivio.verify(ANN, ["bob@example.test"])).found, true);
  assert.notEqual(stages.size, 0);
  await failure(oblivio.accept(ANN, { reason: "there is nothing to accept" }), RefusedError);

  await app.sql(`INSERT INTO users
    VALUES (${ANN}, 'änn''s?%:a$1@example.test', 'active', '2024-01-01 10:00:00.123456')`);
  assert.equal(await oblivio.isReplaced(before, (await oblivio.accounts([ANN]))[0]), false);
  assert.equal((await oblivio.replay({ noScan: true })).reports[0].tables.users.deleted, 1);
  assert.deepEqual(await app.contents(), app.withoutAnn);

  const ledger = join(app.folder, "ledger");
  assert.equal(await oblivio.exportLedger(ledger), 1);
  assert.deepEqual(await oblivio.importLedger(ledger), { added: 0, known: 1 });
});

const OUTLETS = `
[stores.previews]
kind = "custom"
erase = "previews/{users.id}/*"

[providers.sign_in]
kind = "custom"
id = "{users.id}"
`;

function outlets() {
  const files = new Map([ANN, BOB].map((id) => [`previews/${id}/a.png`, Buffer.from([0, 255])]));
  const [users, calls] = [new Map([ANN, BOB].map((id) => [id, "active"])), []];
  const previews = {
    check: () => calls.push("check"),
    async *find(targets) {
      yield* [...files.keys()].filter((key) => targets.some((target) => target.covers(key)));
    },
    remove: (keys) => keys.forEach((key) => files.delete(key)),
    download: (key) => files.get(key) ?? null,
  };
  const sign_in = {
    lookUp: (id) => users.get(id) ?? "absent",
    suspend: (id) => users.set(id, "blocked"),
    reinstate: (id) => users.set(id, "active"),
    revokeSessions: (id) => calls.push(id),
    delete: (id) => users.delete(id),
  };
  return { files, users, calls, hooks: { stores: { previews }, providers: { sign_in } } };
}

test("a custom store and provider lose only what is Ann's", async (t) => {
  const { files, users, calls, hooks } = outlets();
  const oblivio = (await project(t, { more: OUTLETS })).open(hooks);
  assert.equal((await oblivio.check()).ok, true);
  await oblivio.request(ANN);
  assert.deepEqual([...users.values()], ["blocked", "active"]);
  await oblivio.cancel(ANN);
  assert.deepEqual([...users.values()], ["active", "active"]);
  assert.deepEqual(new Set(calls), new Set(["check", ANN]));

  assert.equal((await oblivio.erase([ANN]))[0].outside["stores.previews"].erased, 1);
  assert.deepEqual([[...files.keys()], [...users]], [[`previews/${BOB}/a.png`], [[BOB, "active"]]]);
});

test("what a hook throws is not passed on, and its erasure waits", async (t) => {
  const app = await project(t);
  const fail = () => assert.fail("änn is to blame");
  const [report] = await app.open({ beforeErase: fail, onNotice: fail, onProgress: fail }).erase([ANN]);
  assert.equal(report.state, "erasing");
  assert.doesNotMatch(report.error, /änn/);
  assert.deepEqual((await app.contents()).posts, app.before.posts);
});

test("a drafted policy exports, at once or through the worker", async (t) => {
  const app = await project(t, { more: OUTLETS });
  const drafted = await draft(join(app.folder, "new.toml"), { databaseUrl: app.url, subject: "users" });
  assert.match(drafted.text, /user_id/);
  writeFileSync(app.policy, (await updateDraft(app.policy, { env: app.env })).text);
  const [oblivio, path] = [app.open(outlets().hooks), join(app.folder, "ann.zip")];

  assert.equal((await oblivio.export(ANN, path, { language: "de" })).files, 1);
  assert.equal((await verifyExport(path, await oblivio.publicKey())).rows.users, 1);
  const { export: id } = await oblivio.requestExport(ANN);
  await oblivio.workOnce();
  assert.equal((await oblivio.exportStatus(id)).state, "ready");
  assert.equal(await oblivio.download(id, `${path}.2.zip`), statSync(`${path}.2.zip`).size);
});

test("the operator's calls reach the library", async (t) => {
  const oblivio = (await project(t)).open();
  assert.match(await oblivio.graph("dot"), /digraph/);
  assert.ok(await oblivio.createApiKey("shop", ["gate"]));
  await oblivio.revokeApiKey("shop");
  const [key] = await oblivio.apiKeys();
  assert.deepEqual([key.scopes, typeof key.revoked_at], [["gate"], "string"]);
  await oblivio.addHold(ANN, { reason: "a lawsuit" });
  await oblivio.rebind({ also: true });
  await oblivio.rotateKey();
  assert.equal((await oblivio.holds())[0].reason, "a lawsuit");
  // This policy has nothing for these to work on, so the library's own reason is what comes back.
  const logins = [1, 2].map((n) => ({ login: `${n}`, password: "secret" }));
  await assert.rejects(oblivio.drill(logins), /\[drill\]/);
  await assert.rejects(oblivio.orphans({ store: "uploads", minAge: "1d" }), /no such store/);
});

test("bad arguments are refused, and the child lives on", async (t) => {
  const app = await project(t);
  const oblivio = app.open();
  assert.equal((await failure(oblivio.request(404), RefusedError)).isNotFound, true);
  const pid = oblivio.pid;
  for (const id of [Number(ANN), 1.5, NaN, undefined, null, true, [ANN], { id: ANN }]) {
    await failure(oblivio.request(id), InputError);
  }
  await failure(oblivio.request(ANN, { windw: "1d" }), InputError, /windw/);
  await failure(oblivio.request(ANN, { reason: "\ud800" }), InputError, /Unicode/);
  await failure(oblivio.gate(ANN, new Date("never")), InputError, /issuedAt/);
  await failure(oblivio.setClock(new Date()), InputError, /in memory/);
  for (const options of [{ state: "in-memory" }, { databaseURL: "test.db" }, { databaseUrl: undefined }]) {
    assert.throws(() => app.open(options), InputError);
  }
  assert.deepEqual([oblivio.pid, await app.contents()], [pid, app.before]);

  const reason = "a\u2028b \\ud800 😀 :12345678901234567890";
  assert.equal((await oblivio.addHold(BOB, { reason })).hold.reason, reason);
});

test("an error names an argument as the caller did", async (t) => {
  const oblivio = (await project(t)).open();
  for (const [call, words] of [
    [() => oblivio.gate(ANN, 1_700_000_000), /`issuedAt`/],
    [() => oblivio.requestOwn(ANN, { session: "secret" }), /`sessionUntil`/],
    [() => oblivio.erase([ANN], { dryRun: true }), /`dryRun`/],
    [() => oblivio.erase([ANN], { dry_run: true }), /`dry_run`/],
    [() => oblivio.cases({ caseURL: "" }), /`caseURL`/],
    [() => oblivio.subjectOf(1), /`caseId`/],
    [() => oblivio.exportStatus(), /`exportId`/],
    [() => verifyReceipt("", 1), /`publicKey`/],
    [() => oblivio.request({ id: ANN, email: "änn" }), /`user\.id`/],
    [() => oblivio.plan([{ case: 1 }]), /`{ case }`/],
    [() => oblivio.request([ANN]), /one account/],
    [() => oblivio.erase(ANN), /in brackets/],
  ]) {
    assert.match((await failure(call(), InputError, words)).stack.split("\n")[0], words);
  }
});

test("staff see and confirm a manual step", async (t) => {
  const app = await project(t, { more: '\n[providers.crm]\nkind = "manual"\nid = "{users.id}"\ninstructions = "Shred it."\n' });
  const oblivio = app.open();
  await oblivio.erase([ANN]);
  const [step] = await oblivio.manualSteps(ANN);
  assert.deepEqual([step.provider, step.id, step.instructions], ["crm", `${ANN}`, "Shred it."]);
  const summary = await oblivio.confirmManual(ANN, { provider: "crm", by: "eve", ifRevision: step.revision });
  assert.equal(summary.outside["providers.crm"].confirmed, 1);
  await failure(oblivio.confirmManual(ANN), RefusedError, /nothing to confirm/);
  assert.deepEqual(await app.contents(), app.withoutAnn);
});

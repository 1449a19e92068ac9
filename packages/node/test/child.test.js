// The child's life, and the command.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { BinaryError, ChildDiedError, ChildHungError, InputError, PolicyError, VersionError } from "../dist/index.js";
import { UnsupportedPlatformError, VERSION } from "../dist/index.js";
import { ANN, eventually, failure, isRunning, PACKAGE, project } from "./project.js";

const COMMAND = fileURLToPath(new URL("../bin/oblivio.js", import.meta.url));

function node(t, app, args, env) {
  const child = spawn(process.execPath, args, { cwd: app.folder, env: { ...process.env, ...app.env, ...env } });
  const run = { child, printed: "", ended: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (run.printed += text));
  t.after(() => child.kill("SIGKILL"));
  return run;
}

function program(t, app, body) {
  const text = `import { Oblivio } from "${PACKAGE}"; const oblivio = new Oblivio(); ${body}`;
  return node(t, app, ["--input-type=module", "-e", text]);
}

function script(app, text) {
  const path = join(app.folder, "binary");
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

test("one child starts with the first calls, and ends on close", async (t) => {
  const oblivio = (await project(t)).open();
  assert.equal(oblivio.pid, undefined);
  const pids = await Promise.all([1, 2, 3].map(() => oblivio.now().then(() => oblivio.pid)));
  assert.equal(new Set(pids).size, 1);

  const [working, requested] = [oblivio.work(), oblivio.request(ANN)];
  await oblivio.close();
  assert.deepEqual([(await working).failed, (await requested).state], [0, "pending"]);
  assert.equal(isRunning(pids[0]), false);
  await failure(oblivio.now(), InputError, /closed/);
});

test("a program waits for its call, but not for an idle child", async (t) => {
  const run = program(t, await project(t), "oblivio.now().then(() => console.log(oblivio.pid))");
  assert.deepEqual(await run.ended, [0, null]);
  assert.match(run.printed, /^\d+\n$/);
  await eventually("the child has ended", () => !isRunning(Number(run.printed)));
});

test("a working child does not outlive a parent that is killed", async (t) => {
  const run = program(t, await project(t), "oblivio.work(); await oblivio.now(); console.log(oblivio.pid)");
  await eventually("it works", () => run.printed);
  assert.ok(isRunning(Number(run.printed)));
  run.child.kill("SIGKILL");
  await eventually("the child has ended", () => !isRunning(Number(run.printed)));
});

test("a child that dies fails its calls, and the next call starts another", async (t) => {
  const oblivio = (await project(t)).open();
  const [working, { case: id }] = [oblivio.work(), await oblivio.request(ANN)];
  process.kill(oblivio.pid, "SIGKILL");
  await failure(working, ChildDiedError, /SIGKILL/);
  assert.equal((await oblivio.status(ANN)).case, id);
});

test("a state in memory is not silently begun anew", async (t) => {
  const oblivio = (await project(t)).open({ state: "memory" });
  await oblivio.now();
  process.kill(oblivio.pid, "SIGKILL");
  await eventually("it is noticed", () => oblivio.pid === undefined);
  await failure(oblivio.status(ANN), ChildDiedError, /in memory/);
});

test("a child that hangs is killed, and replaced", async (t) => {
  const oblivio = (await project(t)).open({ hangTimeout: 2000 });
  await oblivio.now();
  const pid = oblivio.pid;
  process.kill(pid, "SIGSTOP");
  await failure(oblivio.status(ANN), ChildHungError);
  await eventually("it has ended", () => !isRunning(pid));
  assert.equal((await oblivio.status(ANN)).case, null);
});

test("neither a long call nor a blocked parent is a hang", async (t) => {
  const oblivio = (await project(t)).open({ hangTimeout: 2000 });
  const working = oblivio.work({ signal: AbortSignal.timeout(5500) });
  await oblivio.now();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
  assert.equal((await working).failed, 0);
});

test("a binary that cannot serve says why", async (t) => {
  const app = await project(t);
  await failure(app.open({ binary: join(app.folder, "nothing") }).now(), BinaryError, /does not exist/);
  await failure(app.open({ binary: app.policy }).now(), BinaryError, /cannot be run/);
  for (const [text, kind, words] of [
    [`#!/bin/sh\necho '{"version":"0.0.1"}'; read -r _`, VersionError, new RegExp(`${VERSION}.*0\\.0\\.1`)],
    ["#!/bin/sh\necho hello; read -r _", BinaryError, /protocol/],
    ["#!/bin/sh\nexit 2", BinaryError, /at its start with exit code 2/],
    ["#!/no/such/loader\n", UnsupportedPlatformError, /glibc/],
  ]) {
    await failure(app.open({ binary: script(app, text) }).now(), kind, words);
  }
});

test("a package with no binary for this platform says so", async (t) => {
  const app = await project(t);
  for (const part of ["dist", "bin", "package.json"]) {
    cpSync(new URL(`../${part}`, import.meta.url), join(app.folder, part), { recursive: true });
  }
  mkdirSync(join(app.folder, "binaries/aix-ppc64"), { recursive: true });
  const run = node(t, app, ["bin/oblivio.js", "check"], { OBLIVIO_BINARY: "" });
  assert.deepEqual(await run.ended, [1, null]);
  assert.match(run.printed, new RegExp(`^error: this package has no binary for ${process.platform}-${process.arch}`));
});

test("a wrong policy comes with its findings, and is read again by the next call", async (t) => {
  const app = await project(t);
  const [oblivio, good] = [app.open(), readFileSync(app.policy, "utf8")];
  writeFileSync(app.policy, good.replace('"delete"', '"shred"'));
  assert.equal((await failure(oblivio.status(ANN), PolicyError)).checked.findings[0].code, "bad-value");
  writeFileSync(app.policy, good);
  assert.equal((await oblivio.status(ANN)).suspended, false);
});

test("the `.env` beside the policy is read", async (t) => {
  const app = await project(t);
  writeFileSync(join(app.folder, ".env"), `TEST_DATABASE_URL=${app.url}\n`);
  assert.equal((await app.open({ env: {} }).accounts([ANN]))[0].has_row, true);
});

test("the command passes on its exit code", async (t) => {
  const app = await project(t);
  await app.sql(`INSERT INTO debts VALUES (1, ${ANN})`);
  const run = node(t, app, [COMMAND, "erase", ANN, "--yes"]);
  assert.deepEqual(await run.ended, [3, null]);
  assert.match(run.printed, /an open debt/);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"]) {
  test(`the command and its binary both end on ${signal}`, async (t) => {
    const app = await project(t);
    const run = node(t, app, [COMMAND], { OBLIVIO_BINARY: script(app, "#!/bin/sh\necho $$; exec sleep 600") });
    const children = () => readFileSync(`/proc/${run.child.pid}/task/${run.child.pid}/children`, "utf8");
    await eventually("it runs, and is watched", () => run.printed && children().trim().includes(" "));
    run.child.kill(signal);
    assert.deepEqual(await run.ended, [null, signal]);
    await eventually("the binary has ended", () => !isRunning(Number(run.printed)));
  });
}

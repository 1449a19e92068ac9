// `request.js POLICY ROUNDS`, for scripts/bench-node. Node and Rust take turns on equal accounts, so
// that both meet the same load.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Oblivio } from "../dist/index.js";

const WARM_UP = 10;
const TARGET = 1.2;
const [policy, turns] = [process.argv[2], WARM_UP + Number(process.argv[3])];
let lastId = 100_000;

// Members of an existing team, each with an address and a token.
execFileSync("sqlite3", ["-bail", process.env.DATABASE_URL], {
  input: `
    CREATE TEMP TABLE new AS SELECT value AS id, 'member' || value AS name, '2025-01-01 10:00:00' AS at
      FROM generate_series(${lastId + 1}, ${lastId + 2 * turns});
    INSERT INTO core_user
      SELECT id, '!', NULL, 0, name, 'Member', name, name || '@bench.test', 0, 1, at, '', NULL, 'en', '' FROM new;
    INSERT INTO account_emailaddress SELECT id, id, name || '@bench.test', 1, 1 FROM new;
    INSERT INTO authtoken_token SELECT hex(randomblob(20)), id, at FROM new;
    INSERT INTO organizations_organizationuser
      SELECT id, at, at, 0, id, (SELECT min(id) FROM organizations_organization) FROM new;`,
});

const oblivio = new Oblivio(policy);
const rust = spawn(process.env.TIME_REQUEST, [policy], { stdio: ["pipe", "pipe", "inherit"] });
const printed = createInterface(rust.stdout)[Symbol.asyncIterator]();

async function inNode(id) {
  const start = performance.now();
  const summary = await oblivio.request(id);
  const spent = performance.now() - start;
  assert.ok(summary.changed);
  return spent;
}

async function inRust(id) {
  rust.stdin.write(`${id}\n`);
  const { value: microseconds } = await printed.next();
  assert.ok(microseconds, "time_request has ended");
  return microseconds / 1000;
}

const times = new Map([inNode, inRust].map((timer) => [timer, []]));
for (let turn = 0; turn < turns; turn++) {
  for (const timer of turn % 2 ? [inNode, inRust] : [inRust, inNode]) times.get(timer).push(await timer(++lastId));
}
rust.stdin.end();
await oblivio.close();

const median = (all) => all.toSorted((a, b) => a - b)[Math.floor(all.length / 2)];
const [own, other] = [...times.values()].map((all) => median(all.slice(WARM_UP)));
const [ownText, otherText, ratio] = [own, other, own / other].map((it) => it.toFixed(2));
console.log(`sqlite, request: Node ${ownText} ms, Rust ${otherText} ms, ratio ${ratio} (target ${TARGET.toFixed(2)})`);

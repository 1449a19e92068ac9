// The package as a user gets it.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { ANN, project } from "./project.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("the drivers' types fit", () => {
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2023".split(" ");
  const { status, stdout } = spawnSync(here("../node_modules/.bin/tsc"), [...flags, here("types/usage.ts")]);
  assert.equal(status, 0, String(stdout));
});

test("the packed files install with no network, script or Rust, and run", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "oblivio-install-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  const [tools, app] = ["tools", "app"].map((name) => join(folder, name));
  // Its own target folder, so that it replaces no release.
  const packing = { encoding: "utf8", env: { ...process.env, CARGO_TARGET_DIR: folder } };
  const printed = execFileSync(here("../../../scripts/package-node"), ["--bin", process.env.OBLIVIO_BINARY], packing);

  for (const it of [tools, app]) mkdirSync(it);
  for (const name of ["node", "npm", "npx", "sh"]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(tools, name));
  }
  const env = { PATH: tools, HOME: folder, npm_config_offline: "true", npm_config_update_notifier: "false" };
  const options = { cwd: app, env, encoding: "utf8", stdio: "pipe" };
  const run = (name, ...args) => execFileSync(join(tools, name), args, options);
  writeFileSync(join(app, "package.json"), "{}");
  run("npm", "install", "--ignore-scripts", "--no-audit", ...printed.trimEnd().split("\n"));

  const installed = join(app, "node_modules/oblivio");
  const { scripts, dependencies } = JSON.parse(readFileSync(join(installed, "package.json")));
  assert.deepEqual([scripts, dependencies], [undefined, undefined]);
  const licences = readdirSync(installed).filter((name) => name.startsWith("LICENSE"));
  assert.deepEqual(licences, ["LICENSE-APACHE", "LICENSE-MIT", "LICENSE-THIRD-PARTY"]);
  assert.match(run("npx", "oblivio", "demo"), /erased/i);

  const { policy, url, contents, withoutAnn } = await project(t);
  const use = `new Oblivio(${JSON.stringify(policy)}, { databaseUrl: ${JSON.stringify(url)} })`;
  const imports = 'import { Oblivio } from "oblivio"; import "oblivio/express"';
  run("node", "--input-type=module", "-e", `${imports}; await ${use}.erase(["${ANN}"])`);
  assert.deepEqual(await contents(), withoutAnn);
  const required = `const { Oblivio } = require("oblivio"); ${use}.gateAccount("${ANN}")`;
  assert.equal(run("node", "-e", `${required}.then((it) => console.log(it.refusal))`), "erased\n");
});

test("nothing is packed unless each package has the binary's version", (t) => {
  for (const name of ["node", "sync"]) {
    const copy = mkdtempSync(join(tmpdir(), "oblivio-versions-"));
    t.after(() => rmSync(copy, { recursive: true, force: true }));
    for (const path of ["scripts", "packages/node/package.json", "packages/sync/package.json"]) {
      cpSync(here(`../../../${path}`), join(copy, path), { recursive: true });
    }
    // So that it has nothing to install.
    symlinkSync(here("../node_modules"), join(copy, "packages/node/node_modules"));
    writeFileSync(join(copy, `packages/${name}/package.json`), '{ "version": "0.0.1" }');
    const { status, stderr } = spawnSync(join(copy, "scripts/package-node"), ["--bin", process.env.OBLIVIO_BINARY]);
    assert.equal(status, 1);
    assert.match(String(stderr), new RegExp(`is not oblivio 0.0.1, which packages/${name}/package.json names`));
  }
});

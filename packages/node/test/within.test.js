// `eraseWithin`, on every driver and database.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ChildDiedError, ConnectionError, FailedError, InputError, RefusedError } from "../dist/index.js";
import { connect, DRIVERS } from "./drivers.js";
import { ANN, BOB, failure, needing, project } from "./project.js";

const CHORE = "INSERT INTO chores VALUES (1)";
const isWrite = (sql) => /\bDELETE\b.*\bFROM\b/s.test(sql);
const chores = async (app) => (await app.contents()).chores.length;

const TRIGGERS = {
  sqlite: "CREATE TRIGGER keep BEFORE DELETE ON users BEGIN SELECT raise(ABORT, 'änn stays'); END",
  postgres: `CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN RAISE '% stays', old.email USING errcode = '42501'; END $$;
    CREATE TRIGGER keep BEFORE DELETE ON users FOR EACH ROW EXECUTE FUNCTION keep()`,
  mysql: "CREATE TRIGGER keep BEFORE DELETE ON users FOR EACH ROW SIGNAL SQLSTATE '45000' SET message_text = old.email",
};

function suite(kind, driver) {
  async function start(t, options) {
    const app = await project(t, { kind });
    const connection = await connect(driver, app.url, options);
    t.after(connection.close);
    return { app, connection, oblivio: app.open() };
  }

  /** The application's own statements, before the failure and after it, are committed, and nothing else. */
  async function survives({ app, connection }, fail) {
    await connection.transaction(async (tx, run) => {
      await run(CHORE);
      await fail(tx);
      await run("INSERT INTO chores VALUES (2)");
    });
    assert.deepEqual({ ...(await app.contents()), chores: [] }, app.before);
    assert.equal(await chores(app), 2);
  }

  test("a rollback undoes it, and a commit erases Ann alone", async (t) => {
    const { app, connection, oblivio } = await start(t);
    const undone = connection.transaction(async (tx) => {
      assert.equal((await oblivio.eraseWithin(tx, ANN)).tables.users.deleted, 1);
      throw new Error("second thoughts");
    });
    await assert.rejects(undone, /second thoughts/);
    await oblivio.workOnce();
    assert.deepEqual(await app.contents(), app.before);
    assert.equal((await oblivio.gateAccount(ANN)).refusal, null);

    const report = await connection.transaction((tx) => oblivio.eraseWithin(tx, BigInt(ANN)));
    assert.deepEqual([report.state, report.tables.likes.deleted], ["unconfirmed", 1]);
    assert.deepEqual(await app.contents(), app.withoutAnn);
    await oblivio.workOnce();
    assert.equal((await oblivio.gateAccount(ANN)).refusal, "erased");
    assert.equal((await oblivio.gateAccount(BOB)).refusal, null);
  });

  test("it sees accounts that the transaction has made, and two calls at once take turns", async (t) => {
    const { app, connection, oblivio } = await start(t);
    const reports = await connection.transaction(async (tx, run) => {
      for (const id of [1, 2]) await run(`INSERT INTO users VALUES (${id}, '${id}@example.test', 'x', '2025-01-01')`);
      return Promise.all([1, 2].map((id) => oblivio.eraseWithin(tx, id)));
    });
    assert.deepEqual(reports.map((it) => it.tables.users.deleted), [1, 1]);
    assert.deepEqual(await app.contents(), app.before);
  });

  test("a refusal leaves the transaction usable", async (t) => {
    const it = await start(t);
    await it.app.sql(`INSERT INTO debts VALUES (1, ${ANN})`);
    await survives(it, (tx) => failure(it.oblivio.eraseWithin(tx, ANN), RefusedError, /an open debt/));
  });

  test("a statement that fails after others have deleted leaves the transaction as it was", async (t) => {
    const it = await start(t);
    await it.app.sql(TRIGGERS[kind]);
    await survives(it, (tx) => failure(it.oblivio.eraseWithin(tx, ANN), FailedError, /trigger|42501/));
  });

  test("a child that dies in the middle leaves the transaction as it was", async (t) => {
    let writes = 0;
    const onStatement = (sql) => isWrite(sql) && ++writes === 1 && process.kill(it.oblivio.pid, "SIGKILL");
    const it = await start(t, { onStatement });
    await survives(it, (tx) => failure(it.oblivio.eraseWithin(tx, ANN), ChildDiedError, /SIGKILL/));

    await it.connection.transaction((tx) => it.oblivio.eraseWithin(tx, ANN));
    assert.deepEqual({ ...(await it.app.contents()), chores: [] }, it.app.withoutAnn);
  });

  test("a transaction on another database is refused", async (t) => {
    const it = await start(t);
    const other = await project(t, { kind });
    const words = /other|not in the policy's database/;
    await survives(it, (tx) => failure(other.open().eraseWithin(tx, ANN), InputError, words));
    assert.deepEqual(await other.contents(), other.before);
  });

  test("nothing is erased outside a transaction", async (t) => {
    const { app, connection, oblivio } = await start(t);
    const error = await oblivio.eraseWithin(connection.client, ANN).catch((it) => it);
    assert.ok(error instanceof InputError, error);
    assert.match(error.message, /no transaction|a pool|Prisma's client/);
    assert.deepEqual(await app.contents(), app.before);
  });

  if (kind !== "sqlite") {
    test("a deadlock is a failure that says so, and not the caller's mistake", async (t) => {
      const { app, connection, oblivio } = await start(t);
      const other = await connect(driver, app.url);
      t.after(other.close);
      const touch = (id) => `UPDATE users SET status = 'x' WHERE id = ${id}`;
      let resolve;
      let holders = 0;
      const hasBoth = new Promise((done) => (resolve = done));
      const cross = (it, held, erased) =>
        it.transaction(async (tx, run) => {
          await run(touch(held));
          if (++holders === 2) resolve();
          await hasBoth;
          await oblivio.eraseWithin(tx, erased);
          throw new Error("second thoughts");
        });
      const ends = await Promise.allSettled([cross(connection, BOB, ANN), cross(other, ANN, BOB)]);
      const errors = ends.map((it) => it.reason).filter((it) => it.message !== "second thoughts");
      assert.equal(errors.length, 1);
      assert.ok(errors[0] instanceof FailedError, errors[0]);
      assert.match(errors[0].message, /conflicted with another/);
      assert.deepEqual(await app.contents(), app.before);
    });
  }

  for (const when of ["before its first statement", "at its first write"]) {
    test(`it stops if its transaction is rolled back ${when}, and does not go on in the next`, async (t) => {
      let interrupt, erasures;
      const interrupted = new Promise((_, reject) => (interrupt = () => reject(new Error("something else failed"))));
      const { app, connection, oblivio } = await start(t, { onStatement: (sql) => isWrite(sql) && interrupt() });
      const all = (tx) => {
        erasures = [ANN, BOB].map((id) => oblivio.eraseWithin(tx, id));
        if (when.startsWith("before")) interrupt();
        return Promise.all([...erasures, interrupted]);
      };
      await assert.rejects(connection.transaction(all), /something else failed/);

      await connection.transaction(async (_, run) => {
        await run(CHORE);
        for (const erasure of erasures) await failure(erasure, ConnectionError, /ended during the call/);
      });
      assert.deepEqual({ ...(await app.contents()), chores: [] }, app.before);
      assert.equal(await chores(app), 1);
    });
  }
}

for (const [kind, drivers] of Object.entries(DRIVERS)) {
  for (const driver of drivers) describe(`${driver} on ${kind}`, needing(kind), () => suite(kind, driver));
}

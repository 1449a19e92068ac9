// Erases an account in a transaction of its own, for the shared row cases:
// `caller.js DRIVER ENDING ID`. crates/oblivio-testkit/src/cases/within.rs has the contract.

import { Oblivio, OblivioError } from "../dist/index.js";
import { connect } from "./drivers.js";

const EXIT_CODES = { failed: 1, input: 2, policy: 2, refused: 3 };
const [driver, ending, id] = process.argv.slice(2);
const ROLLBACK = new Error("roll back");

const oblivio = new Oblivio();
let isKilled = false;
const connection = await connect(driver, process.env.DATABASE_URL, {
  onStatement(sql) {
    if (ending !== "kill-binary" || isKilled || !/\b(DELETE\b.*\bFROM|UPDATE\b.*\bSET)\b/s.test(sql)) return;
    isKilled = process.kill(oblivio.pid, "SIGKILL");
  },
});

try {
  await connection.transaction(async (tx) => {
    try {
      console.log(JSON.stringify(await oblivio.eraseWithin(tx, id)));
    } catch (error) {
      // It commits all the same, which shows that the error has left nothing behind.
      if (!(error instanceof OblivioError)) throw error;
      console.error(`${error.name}: ${error.message}`);
      process.exitCode = EXIT_CODES[error.kind];
    }
    if (ending === "kill") process.kill(process.pid, "SIGKILL");
    if (ending === "rollback") throw ROLLBACK;
  });
} catch (error) {
  if (error !== ROLLBACK) throw error;
} finally {
  await Promise.all([connection.close(), oblivio.close()]);
}

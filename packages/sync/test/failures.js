// Tests of what the client makes of a server that fails.

import { http } from "../src/index.js";
import { codeOf, device, equal, onServer, sleep, unique, until } from "./setting.js";

const answer = (status, body = "", headers = {}) => () => new Response(body, { status, headers });
const cut = () => Promise.reject(new TypeError("no network"));

export async function eachAnswerGivesItsErrorAndStateAndKeepsTheOutbox() {
  const client = await device(unique());
  await client.set("notes", unique(), { text: "kept" });
  const cases = [
    ...[cut, answer(408), answer(429), answer(503), answer(200, "<html>"), answer(200, "{}")].map((it) => [it, "unavailable", "offline"]),
    [answer(401), "unauthorized", "unauthenticated"],
    [answer(413), "too_large", "failed"],
    [answer(200, '{"acked": 99, "rejected": []}'), "unavailable", "offline"],
    [answer(403, '{"detail": "not today"}'), "refused", "failed"],
  ];
  for (const [intercept, code, state] of cases) {
    client.network.intercept = intercept;
    equal([await codeOf(client.sync()), client.status().state, client.status().unsent], [code, state, 1]);
  }
  equal(client.status().lastError, "the server refused the request: 403: not today");

  client.network.intercept = (send) => send();
  await client.sync();
  equal(client.status(), { state: "idle", user: client.status().user, unsent: 0, rejected: 0, lastError: null });
}

export async function aRedirectIsNotFollowedAndASilentServerTimesOut() {
  const moved = await device(unique(), { transport: http("/moved", { token: (user) => user }) });
  equal(await codeOf(moved.sync()), "refused");

  const fetch = (_, { signal }) => new Promise((_, reject) => (signal.onabort = reject));
  const silent = await device(unique(), { transport: http("/", { fetch, timeout: 20 }) });
  equal([await codeOf(silent.sync()), silent.status().lastError], ["unavailable", "the server is out of reach: it did not answer in time"]);
}

export async function aServerThatNeverGetsOnIsGivenUp() {
  const client = await device(unique());
  client.network.intercept = answer(200, '{"cursor": "c", "changes": [], "more": true, "reset": false}');
  equal([await codeOf(client.sync()), client.network.requests.length], ["refused", 2]);
}

export async function aRenewedTokenIsTriedOnceMore() {
  const user = unique();
  let calls = 0;
  const client = await device(user, { onUnauthorized: () => ++calls === 2 && (client.network.token = () => user) });
  client.network.token = () => null;
  await client.set("notes", unique(), { text: "kept" });

  equal([await codeOf(client.sync()), await codeOf(client.sync()), calls], ["unauthorized", "no error", 2]);
  equal(await onServer(user), ["kept"]);
}

export async function a401ForAnOlderTokenWipesNothing() {
  const client = await device(unique(), { onUnauthorized: (client) => client.reset() });
  await client.set("notes", unique(), { text: "kept" });
  client.network.token = () => null;
  client.network.intercept = (send) => send().finally(() => (client.network.token = (user) => user));

  equal([await codeOf(client.sync()), client.status().unsent], ["unavailable", 1]);
}

/** The pauses that a client asks for after its first failures. They are cut short. */
async function pausesAfter(intercept, count) {
  const client = await device(unique(), { firstRetry: 100_000, longestRetry: 800_000 });
  const [real, pauses, stop] = [setTimeout, [], new AbortController()];
  window.setTimeout = (done, pause) => real(done, pause > 1000 ? pauses.push(pause) && 0 : pause);
  client.network.intercept = intercept;
  const running = client.run(stop.signal);
  await until(() => pauses.length >= count);
  stop.abort();
  await running;
  window.setTimeout = real;
  return pauses.slice(0, count);
}

export async function pausesDoubleUpToTheLimitAndVary() {
  const shares = (await pausesAfter(cut, 6)).map((pause, at) => pause / [1e5, 2e5, 4e5, 8e5, 8e5, 8e5][at]);
  equal([shares.filter((share) => share < 0.5 || share > 1), new Set(shares).size], [[], 6]);
}

export async function retryAfterIsKeptToForUpToAnHour() {
  const minutesFor = async (header) => Math.round((await pausesAfter(answer(429, "", { "retry-after": header }), 1))[0] / 60_000);
  const date = new Date(Date.now() + 600_000).toUTCString();
  equal([await minutesFor("300"), await minutesFor(date), await minutesFor("99999999999")], [5, 10, 60]);
}

export async function theNetworksReturnEndsAPauseButNotARetryAfter() {
  const client = await device(unique(), { firstRetry: 600_000, longestRetry: 600_000 });
  const { network } = client;
  network.intercept = cut;
  client.run();
  await until(() => client.status().state === "offline");
  network.intercept = answer(503, "", { "retry-after": "600" });
  dispatchEvent(new Event("online"));
  await until(() => client.status().lastError.includes("503"));

  network.intercept = (send) => send();
  dispatchEvent(new Event("online"));
  await sleep(200);
  equal(network.requests.length, 2);

  await client.sync();
  await until(() => network.requests.some((it) => it.wait === 25));
}

export async function aServerThatDoesNotWaitIsAskedOnceASecond() {
  const client = await device(unique());
  client.network.intercept = answer(200, '{"cursor": "c", "changes": [], "more": false, "reset": false}');
  const began = performance.now();
  client.run();
  await until(() => client.network.requests.length >= 4);
  equal(client.network.requests[3].at - began >= 1990, true);
}

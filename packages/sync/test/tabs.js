// Tests of tabs that share a database, and of users who follow each other in it.

import { codeOf, device, equal, onServer, stored, texts, unique, until } from "./setting.js";

/** A client in a window of its own. */
async function inNewTab(user, options) {
  const tab = window.open("/");
  await until(() => tab.document.title === "Sync");
  const setting = await tab.eval("import('/package/test/setting.js')");
  return { ...(await setting.device(user, options)), tab };
}

const note = (client, text) => client.set("notes", unique(), { text });
const isPolling = ({ network }) => network.requests.some((it) => it.wait > 0);

export async function twoTabsShareOneOutbox() {
  const user = unique();
  const first = await device(user);
  const [second, heard] = [await inNewTab(user, { name: first.name }), []];
  first.onChange((changed) => heard.push(...changed));

  const numbers = [...Array(20).keys()].map((at) => String(at).padStart(2, "0"));
  await Promise.all(numbers.map((text, at) => note(at % 2 ? first : second, text)));
  await until(() => heard.length === 20 && second.status().unsent === 20);
  equal(await texts(second), numbers);
  second.tab.close();
  await first.sync();

  const sent = first.network.requests.flatMap((it) => it.push?.changes ?? []);
  equal(sent.map((change) => change.seq), numbers.map((_, at) => at + 1));
  equal(await onServer(user), numbers);
}

export async function oneTabSyncsForAllAndAnotherTakesOverWhenItCloses() {
  const user = unique();
  const [first, phone] = [await device(user), await device(user)];
  first.run();
  await until(() => isPolling(first));
  const second = await inNewTab(user, { name: first.name });
  await until(() => second.status().state === "idle");
  second.run();
  await until(() => isPolling(second));
  first.network.requests.length = 0;

  await note(first, "first");
  await note(phone, "phone");
  await phone.sync();
  await until(async () => (await texts(first)).length === 2 && first.status().unsent === 0);
  equal(first.network.requests, []);
  second.tab.close();
  await note(first, "last");

  await until(() => first.status().unsent === 0);
  equal(await onServer(user), ["first", "last", "phone"]);
}

export async function aTabThatComesIntoViewTakesTheLeadFromOneThatStandsStill() {
  const user = unique();
  const first = await device(user);
  first.run();
  await until(() => isPolling(first));
  const second = await device(user, { name: first.name });
  second.network.intercept = () => new Promise(() => {});
  second.run();
  await until(() => second.network.requests.length > 0);
  await note(first, "sent");

  document.dispatchEvent(new Event("visibilitychange"));

  await until(() => first.status().unsent === 0);
  equal(await onServer(user), ["sent"]);
}

export async function aResetReachesEveryTabAndDropsTheirAnswers() {
  const [ada, bob] = [unique(), unique()];
  const [first, phone] = [await device(ada), await device(ada)];
  await note(phone, "Ada's");
  await phone.sync();
  const second = await inNewTab(ada, { name: first.name });
  let release;
  second.network.intercept = (send) => send().then((answer) => new Promise((resolve) => (release = () => resolve(answer))));
  const syncing = codeOf(second.sync());
  await until(() => release);

  await first.reset();
  await first.setUser(bob);
  await note(first, "Bob's");
  release();

  equal([await syncing, second.status().user, await texts(second)], ["interrupted", null, []]);
  equal([await codeOf(note(second, "late")), await codeOf(second.sync())], ["no_user", "no_user"]);
  second.tab.close();
  equal(JSON.stringify(await stored(first)).includes("Ada"), false);
  await first.sync();
  equal([await onServer(ada), await onServer(bob)], [["Ada's"], ["Bob's"]]);
}

export async function aTabThatHasNotHeardOfAResetTouchesNothingOfTheNextUser() {
  const [ada, bob] = [unique(), unique()];
  const first = await device(ada);
  const stale = [await device(ada, { name: first.name }), await device(ada, { name: first.name }), await device(ada, { name: first.name })];
  BroadcastChannel.prototype.postMessage = () => {};
  await first.reset();
  await first.setUser(bob);
  await note(first, "Bob's");

  equal([await texts(stale[0]), await codeOf(note(stale[1], "Ada's")), await codeOf(stale[2].sync())], [[], "interrupted", "interrupted"]);

  equal([await texts(first), stale[2].network.requests], [["Bob's"], []]);
}

export async function anExpiredSessionKeepsItsWorkForItsOwnUserAlone() {
  const [ada, bob] = [unique(), unique()];
  const client = await device(ada, { onUnauthorized: (client) => client.setUser(null) });
  client.network.token = () => null;
  await note(client, "unsent");
  await client.set("drafts", "d", { text: "draft" });
  client.run();
  await until(() => client.status().user === null);
  equal([await texts(client), await texts(client, "drafts"), client.status().unsent], [[], [], 1]);
  client.network.token = (user) => user;

  equal([await codeOf(client.setUser(bob)), await codeOf(device(bob, { name: client.name }))], ["other_user", "other_user"]);
  equal([await texts(client), await codeOf(client.sync())], [[], "no_user"]);
  await client.setUser(ada);

  await until(() => client.status().unsent === 0);
  equal([await onServer(ada), await onServer(bob), await texts(client, "drafts")], [["unsent"], [], ["draft"]]);
}

export async function aSlowHandlerDoesNotWipeWhoeverSignedInSince() {
  let proceed;
  const onUnauthorized = (client) => new Promise((resolve) => (proceed = resolve)).then(client.reset);
  const client = await device(unique(), { onUnauthorized });
  client.network.token = () => null;
  const syncing = codeOf(client.sync());
  await until(() => proceed);
  await client.reset();
  await client.setUser(unique());
  await note(client, "the next user's");

  proceed();

  equal([await syncing, await texts(client)], ["unauthorized", ["the next user's"]]);
}

export async function aResetThatIsCutShortLeavesNothingAndTheNextOpenFinishesIt() {
  const client = await device(unique());
  await note(client, "secret");
  const [real, deleted] = [indexedDB.deleteDatabase.bind(indexedDB), []];
  indexedDB.deleteDatabase = () => equal("the tab", "gone");
  await client.reset().catch(() => client.close());
  equal([client.status().state, await stored(client)], ["closed", []]);
  indexedDB.deleteDatabase = (name) => deleted.push(name) && real(name);

  const next = await device(unique(), { name: client.name });

  equal([deleted, next.status().unsent], [[`oblivio-sync:${client.name}`], 0]);
}

// Steps of tests in which something outside the page happens in between.

import { codeOf, device, equal, stored, texts, until } from "./setting.js";

const wiping = { onUnauthorized: (client) => client.reset() };
const clients = {};

export async function adaAndBobSync() {
  for (const user of ["ada", "bob"]) {
    const client = (clients[user] = await device(user, wiping));
    await client.set("notes", `${user}-sent`, { text: "sent" });
    await client.delete("notes", `${user}-never-was`);
    await client.set("drafts", "d", { text: "draft" });
    client.run();
    await until(() => client.status().state === "idle");
  }
}

export async function bothWriteOffline() {
  for (const [user, client] of Object.entries(clients)) {
    await client.set("notes", `${user}-unsent`, { text: "unsent" });
    await until(() => client.status().state === "offline");
    equal([await texts(client), client.status().unsent, client.status().rejected], [["sent", "unsent"], 1, 1]);
  }
}

export async function onlyAdaIsWiped() {
  const { ada, bob } = clients;
  await until(() => ada.status().unsent === 0 && bob.status().unsent === 0);
  equal([await stored(ada), ada.status().user, ada.status().state], [[], null, "unauthenticated"]);
  equal([await texts(bob), await texts(bob, "drafts"), bob.status().rejected], [["sent", "unsent"], ["draft"], 1]);
}

/** The browser compresses what it stores. */
const noise = () => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(60_000))));

export async function writeUntilFull() {
  const client = (clients.ada = await device("ada", wiping));
  let [count, code] = [0, "no error"];
  for (; code === "no error" && count < 200; count++) {
    code = await codeOf(client.write(["a", "b"].map((letter) => ({ table: "notes", id: letter + count, set: { text: noise() } }))));
  }
  const kept = 2 * (count - 1);
  equal([code, kept > 0, (await client.list("notes")).length, client.status().unsent], ["full", true, kept, kept]);
}

export async function wipeWhileFull() {
  const client = clients.ada;
  // The browser looks at its limit again only once the room that it remembers is used up.
  await until(async () => (await codeOf(client.set("drafts", "d", { text: noise() }))) === "full");
  equal(await codeOf(client.set("drafts", "d", {})), "full");
  client.network.token = () => null;

  equal([await codeOf(client.sync()), await stored(client)], ["unauthorized", []]);
}

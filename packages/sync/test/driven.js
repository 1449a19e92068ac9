// Clients that the conformance suite drives. A sync stands still at each request until it is answered.

import { http, open, sharedTable, SyncError, table } from "../src/index.js";
import { parse, stringify } from "../src/json.js";
import { equal } from "./setting.js";

const fields = { title: "text", rank: "integer", person: "user" };
const schema = { notes: table(fields), projects: table(fields), tasks: sharedTable("project", fields) };

const devices = new Map();

function requestOf(url, { body }) {
  if (body) return { Push: parse(body) };
  const query = Object.fromEntries(new URL(url).searchParams);
  return { Pull: { ...query, wait: Number(query.wait) } };
}

function endingOf(call, success) {
  const failed = (error) => (error instanceof SyncError ? error.code : Promise.reject(error));
  return call.then(() => success, failed).then((ending) => ({ Ended: ending }));
}

class Driven {
  name = crypto.randomUUID();

  async open(user) {
    const fetch = (url, request) =>
      new Promise((resolve, reject) => {
        this.reply = (answer) => (answer ? resolve(new Response(answer.body, answer)) : reject(new TypeError("lost")));
        this.onRequest({ Asks: requestOf(url, request) });
      });
    const onUnauthorized = (client) => client.reset();
    this.client = await open({ name: this.name, schema, user, transport: http("/", { fetch }), onUnauthorized });
  }

  /** Lets the sync run to its next request, or to its end. */
  #resume() {
    return Promise.race([this.round, new Promise((resolve) => (this.onRequest = resolve))]);
  }

  write(changes) {
    return endingOf(this.client.write(changes), "done");
  }

  sync() {
    this.round = endingOf(this.client.sync(), "caught_up");
    return this.#resume();
  }

  answer(answer) {
    this.reply(answer);
    return this.#resume();
  }

  async dismissOldest() {
    return endingOf(this.client.dismiss((await this.client.rejected())[0]), "done");
  }

  async restart(user) {
    await this.client.close();
    return endingOf(this.open(user), "done");
  }

  setUser(user) {
    return endingOf(this.client.setUser(user), "done");
  }
}

export async function create(user) {
  const device = new Driven();
  await device.open(user);
  devices.set(device.name, device);
  return device.name;
}

export async function perform(name, verb, text) {
  const [device, argument] = [devices.get(name), parse(text)];
  const stage = await device[verb](argument);
  const { client } = device;
  const tables = Object.keys(schema);
  const [reports, ...lists] = await Promise.all([client.rejected(), ...tables.map((table) => client.list(table))]);
  for (const { table, id } of verb === "write" && stage.Ended === "done" ? argument : []) {
    equal(await client.get(table, id), lists[tables.indexOf(table)].find((row) => row.id === id) ?? null);
  }
  const rows = lists.flatMap((list, at) => list.map(({ id, ...row }) => [tables[at], id, row]));
  const { unsent, rejected } = client.status();
  return stringify({ stage, rows, reports: reports.map(({ change, code }) => [change, code]), unsent, rejected });
}

export const close = (name) => devices.get(name).client.close();

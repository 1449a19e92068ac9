// What the types accept and refuse. It is compiled by scripts/lint, and never run.

import * as declared from "oblivio-sync";
import { http, open, type Row, sharedTable, table } from "oblivio-sync";
import * as implemented from "../src/index.js";

implemented satisfies Record<keyof typeof declared, unknown>;

const schema = {
  notes: table({ text: "text", rank: "integer" }),
  tasks: sharedTable("project_id", { done: "boolean", extra: "json" }),
};
const client = await open({
  name: "types",
  schema,
  localTables: { drafts: table({ text: "text" }) },
  transport: http("/", { token: async (user) => user }),
  onUnauthorized: (client) => client.delete("drafts", "d"),
});

await client.set("notes", "n", { text: null, rank: 2n ** 60n });
await client.write([
  { table: "tasks", id: "t", set: { project_id: "p", extra: { list: [1, "two"] } }, expected: { extra: null } },
  { table: "drafts", id: "d", delete: true },
]);
(await client.list("tasks")) satisfies Row<typeof schema.tasks>[];
(await client.get("tasks", "t"))?.project_id satisfies string | undefined;
for (const { change } of await client.rejected()) {
  if (change.table === "notes" && "set" in change) change.set.text satisfies string | null | undefined;
}

// @ts-expect-error There is no such table.
await client.list("nodes");
// @ts-expect-error There is no such field.
await client.set("notes", "n", { done: true });
// @ts-expect-error The field has another kind.
await client.set("notes", "n", { text: 1 });
// @ts-expect-error A row is always in a space.
await client.set("tasks", "t", { project_id: null });
// @ts-expect-error The field is another table's.
await client.write([{ table: "notes", id: "n", set: { done: true } }]);
// @ts-expect-error It may be a bigint.
(await client.get("notes", "n"))?.rank satisfies number | null | undefined;
// @ts-expect-error There is no such kind.
table({ text: "string" });

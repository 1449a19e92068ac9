// Seeds Directus through its own services with three people: Zelda (the subject), Bob and Carol.
import { Readable } from "node:stream";
import * as directus from "@directus/api";
import { registerAuthProviders } from "@directus/api/auth";
import getDatabase from "@directus/api/database/index";
import migrate from "@directus/api/database/migrations/run";
import install from "@directus/api/database/seeds/run";
import getMailer from "@directus/api/mailer";
import { getSchema } from "@directus/api/utils/get-schema";

const password = "correct-Horse-9";

// The ids are fixed, so that expect.toml can name them.
const subject = {
  id: "7342a1c4-5be0-4d19-8f63-2c9e07d1b5aa",
  first_name: "Zelda",
  last_name: "Quillfeather",
  email: "zelda.quillfeather@example.test",
  phone: "+1-202-555-0142",
  location: "14 Larkspur Row, Fenwick",
  ip: "192.0.2.142",
};
const bob = {
  id: "7343b2d5-6cf1-4e2a-9074-3daf18e2c6bb",
  first_name: "Bob",
  last_name: "Stone",
  email: "bob.stone@example.test",
  phone: "+1-202-555-0177",
  location: "3 Quarry Lane, Ashby",
  ip: "192.0.2.77",
};
const carol = {
  id: "7341c3e6-7d02-4f3b-a185-4eb029f3d7cc",
  first_name: "Carol",
  last_name: "Moss",
  email: "carol.moss@example.test",
  ip: "192.0.2.19",
};
const formerEmail = "zq.alt@example.test";

getMailer().sendMail = async () => {};
const database = getDatabase();
await install(database);
await migrate(database, "latest");
await registerAuthProviders();
let schema = await getSchema();

const system = (name) => new directus[`${name}Service`]({ schema });
const role = await system("Roles").createOne({
  name: "Administrator",
  admin_access: true,
});

// What Directus knows about a request from that person.
function context({ id, ip }) {
  const accountability = {
    user: id,
    role,
    admin: true,
    app: true,
    ip,
    userAgent: "Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0",
  };
  return { schema, accountability };
}

const as = (person, name) => new directus[`${name}Service`](context(person));
const items = (person, collection) =>
  new directus.ItemsService(collection, context(person));
const fullName = (person) => `${person.first_name} ${person.last_name}`;

function createPerson(users, { id, first_name, last_name, email }) {
  return users.createOne({ id, first_name, last_name, email, password, role });
}

// A collection with the optional fields that the app offers for a new one.
async function createCollection(person, collection, fields) {
  const stamp = (field, type) => ({
    field,
    type,
    meta: { special: [field.replace("_", "-")], readonly: true },
    schema: {},
  });
  await as(person, "Collections").createOne({
    collection,
    meta: {},
    schema: {},
    fields: [
      {
        field: "id",
        type: "integer",
        schema: { is_primary_key: true, has_auto_increment: true },
      },
      stamp("user_created", "uuid"),
      stamp("date_created", "timestamp"),
      stamp("user_updated", "uuid"),
      stamp("date_updated", "timestamp"),
      ...Object.entries(fields).map(([field, type]) => ({
        field,
        type,
        meta: {},
        schema: {},
      })),
    ],
  });
  schema = await getSchema();
  for (const field of ["user_created", "user_updated"]) {
    await relate(person, collection, field, "directus_users", {});
  }
}

async function relate(person, collection, field, related_collection, rules) {
  await as(person, "Relations").createOne({
    collection,
    field,
    related_collection,
    schema: rules,
  });
  schema = await getSchema();
}

function upload(person, title, filename_download) {
  return as(person, "Files").uploadOne(Readable.from(["<svg/>"]), {
    storage: "local",
    type: "image/svg+xml",
    title,
    filename_download,
  });
}

function comment(person, article, text) {
  const { user, ip, userAgent } = context(person).accountability;
  return as(person, "Activity").createOne({
    action: "comment",
    collection: "articles",
    item: String(article),
    comment: text,
    user,
    ip,
    user_agent: userAgent,
  });
}

// Carol sets the site up and adds the subject under a former address. The subject adds Bob.
await createPerson(system("Users"), carol);
await as(carol, "Fields").createField("directus_users", {
  field: "phone",
  type: "string",
  meta: {},
  schema: {},
});
schema = await getSchema();
await createPerson(as(carol, "Users"), { ...subject, email: formerEmail });
await createPerson(as(subject, "Users"), bob);

await createCollection(subject, "articles", {
  title: "string",
  status: "string",
  body: "text",
  cover: "uuid",
  reviewer: "uuid",
});
const setNull = { on_delete: "SET NULL" };
await relate(subject, "articles", "cover", "directus_files", setNull);
await relate(subject, "articles", "reviewer", "directus_users", setNull);
await createCollection(carol, "subscribers", {
  email: "string",
  name: "string",
});

// What each has to themselves: a profile, credentials, a session, a bookmark and a subscription.
for (const person of [subject, bob]) {
  const { id, email, phone, location, last_name } = person;
  const slug = last_name.toLowerCase();
  await as(person, "Users").updateOne(id, {
    email,
    phone,
    location,
    description: `${fullName(person)} writes about gardens and boats.`,
    avatar: await upload(person, fullName(person), `${slug}-portrait.svg`),
    token: `static-token-of-${slug}`,
  });
  await as({ ...person, id: null }, "Authentication").login("default", {
    email,
    password,
  });
  await as(person, "Presets").createOne({
    user: id,
    collection: "articles",
    bookmark: "My drafts",
    filter: { user_created: { _eq: id } },
  });
  await items(carol, "subscribers").createOne({
    email,
    name: fullName(person),
  });
}

// Each writes an article and edits the other's. Bob's has the subject's picture as its cover.
const harbour = await upload(subject, "The harbour", "harbour.svg");
const roses = await items(subject, "articles").createOne({
  title: "Pruning roses",
  status: "published",
  body: "Cut above a bud.",
  reviewer: bob.id,
});
await items(bob, "articles").updateOne(roses, {
  body: "Cut above a bud that faces outward.",
});
const boats = await items(bob, "articles").createOne({
  title: "Painting boats",
  status: "draft",
  body: "Sand the hull first.",
  cover: harbour,
  reviewer: subject.id,
});
await items(subject, "articles").updateOne(boats, { status: "published" });

// A mention sends a notification, which spells out the names of both people.
await comment(subject, boats, `@${bob.id} ring me on ${subject.phone}`);
await comment(bob, roses, `@${subject.id} is March too late?`);
await comment(carol, boats, `@${bob.id} a fine piece`);

// Each shares an article by a link, which a visitor opens.
for (const [person, article] of [
  [subject, roses],
  [bob, boats],
]) {
  const share = await as(person, "Shares").createOne({
    name: "Preview",
    collection: "articles",
    item: String(article),
    role,
  });
  await as({ id: null, ip: "192.0.2.200" }, "Shares").login({ share });
}

// As an administrator, the subject makes things that the whole site relies on.
await as(subject, "Settings").upsertSingleton({
  project_name: "Harbour News",
  project_logo: await upload(subject, "Logo", "logo.svg"),
});
const editors = await as(subject, "Roles").createOne({ name: "Editor" });
await as(subject, "Permissions").createOne({
  role: editors,
  collection: "articles",
  action: "read",
  fields: ["*"],
});
await as(subject, "Presets").createOne({
  role: editors,
  collection: "articles",
  layout: "cards",
});

const dashboard = await as(subject, "Dashboards").createOne({
  name: "Newsroom",
});
for (const [index, person] of [subject, bob].entries()) {
  await as(person, "Panels").createOne({
    dashboard,
    name: ["Articles", "Subscribers"][index],
    type: "metric",
    position_x: 1 + 8 * index,
    position_y: 1,
    width: 8,
    height: 6,
  });
}

// The flow is inactive, so that it sends nothing.
const flow = await as(subject, "Flows").createOne({
  name: "Announce articles",
  status: "inactive",
  trigger: "event",
  options: {
    type: "action",
    scope: ["items.create"],
    collections: ["articles"],
  },
});
const step = { flow, position_x: 19, position_y: 1 };
const mail = await as(bob, "Operations").createOne({
  ...step,
  key: "mail_editors",
  type: "mail",
  options: { to: [subject.email, bob.email], subject: "A new article" },
});
const notify = await as(subject, "Operations").createOne({
  ...step,
  key: "notify_editors",
  type: "notification",
  options: { recipient: [subject.id, bob.id], subject: "A new article" },
  resolve: mail,
});
await as(subject, "Flows").updateOne(flow, { operation: notify });

if (process.env.DELETE_SUBJECT) {
  // Directus refuses to delete an account that files or items name, so Carol clears those first.
  const clear = (service, field) =>
    service.updateByQuery(
      { filter: { [field]: { _eq: subject.id } } },
      { [field]: null },
    );
  await clear(as(carol, "Files"), "uploaded_by");
  await clear(as(carol, "Files"), "modified_by");
  await clear(items(carol, "articles"), "user_created");
  await clear(items(carol, "articles"), "user_updated");
  await as(carol, "Users").deleteOne(subject.id);
}

await database.destroy();
const { id, email } = subject;
console.log(JSON.stringify({ id, table: "directus_users", email }));

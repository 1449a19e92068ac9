// Seeds Ghost through its admin API and models with three people: Zelda (the subject), Bob and
// Carol. Zelda and Bob are on the staff, and each also reads the site as a member.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { createRequire } from "node:module";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { URL } from "node:url";

const require = createRequire(`${process.cwd()}/`);
const password = "correct-Horse-9";

// The ids are fixed, so that expect.toml can name them. Ghost gives the owner's account the id 1.
const subject = {
  id: "7342a1c45be04d198f632c9e",
  memberId: "8342d07d1b5aa4c7e9f01b36",
  name: "Zelda Quillfeather",
  slug: "zquillfeather",
  email: "zelda.quillfeather@example.test",
  formerEmail: "zq.alt@example.test",
  location: "14 Larkspur Row, Fenwick",
  phone: "+1-202-555-0142",
  ip: "192.0.2.142",
  role: "Administrator",
};
const bob = {
  id: "7343b2d56cf14e2a90743daf",
  memberId: "8343e18e2c6bb5d8fa012c47",
  name: "Bob Stone",
  slug: "bstone",
  email: "bob.stone@example.test",
  formerEmail: "bs.alt@example.test",
  location: "3 Quarry Lane, Ashby",
  phone: "+1-202-555-0177",
  ip: "192.0.2.77",
  role: "Administrator",
};
const carol = { name: "Carol Moss", email: "carol.moss@example.test", ip: "192.0.2.19" };

const target = new URL(process.env.TARGET);
Object.assign(process.env, {
  database__client: "mysql2",
  database__connection__host: target.hostname,
  database__connection__port: target.port || "3306",
  database__connection__user: decodeURIComponent(target.username),
  database__connection__password: decodeURIComponent(target.password),
  database__connection__database: target.pathname.slice(1),
});
const config = require("./core/shared/config");
require("./core/server/overrides");
const server = createServer(await require("./core/boot")({ server: false }));
await once(server.listen(0, "127.0.0.1"), "listening");
const models = require("./core/server/models");
const internal = () => ({ context: { internal: true } });
const urls = require("./core/server/services/url");
while (!urls.hasFinished()) await sleep(50);

async function send(person, method, path, body) {
  const outgoing = request(`http://127.0.0.1:${server.address().port}/ghost/api/admin/${path}`, {
    method,
    headers: {
      "content-type": "application/json",
      "user-agent": "Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0",
      "x-forwarded-for": person.ip,
      origin: config.get("url"),
      cookie: person.cookie ?? "",
    },
  });
  const [response] = await once(outgoing.end(body && JSON.stringify(body)), "response");
  if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${await text(response)}`);
  person.cookie = response.headers["set-cookie"]?.[0].split(";")[0] ?? person.cookie;
  return response.headers["content-type"]?.includes("json") ? json(response) : text(response);
}

async function add(person, kind, fields) {
  return (await send(person, "POST", `${kind}/`, { [kind]: [fields] }))[kind][0];
}

async function edit(person, kind, id, fields) {
  const { updated_at } = (await send(person, "GET", `${kind}/${id}/`))[kind][0];
  const query = kind === "posts" ? "?save_revision=true" : "";
  await send(person, "PUT", `${kind}/${id}/${query}`, { [kind]: [{ ...fields, updated_at }] });
}

function signIn(person, username = person.email) {
  person.cookie = undefined;
  return send(person, "POST", "session/", { username, password });
}

function lexical(words) {
  const paragraph = { type: "paragraph", children: [{ type: "text", text: words }] };
  return JSON.stringify({ root: { type: "root", children: [paragraph] } });
}

function write(person, title, status, fields = {}, kind = "posts") {
  return add(person, kind, { title, status, lexical: lexical(`${title}, in brief.`), ...fields });
}

// Accounts, profiles, sessions and staff tokens.
await send(carol, "POST", "authentication/setup/", {
  setup: [{ name: carol.name, email: carol.email, password, blogTitle: "Harbour Gazette" }],
});
await signIn(carol);
const { roles } = await send(carol, "GET", "roles/");
const roleId = (name) => roles.find((role) => role.name === name).id;
for (const person of [subject, bob]) {
  const { id, name, slug, email, formerEmail, location } = person;
  await models.User.add(
    { id, name, slug, password, email: formerEmail, roles: [roleId(person.role)] },
    internal(),
  );
  await signIn(person, formerEmail);
  await edit(person, "users", id, {
    email,
    location,
    bio: `${name} writes about the coast. Tips to ${person.phone}.`,
    website: `https://${slug}.example.test/`,
    twitter: `@${slug}`,
    profile_image: `${config.get("url")}/content/images/${slug}.png`,
    meta_title: `Stories by ${name}`,
  });
  await signIn(person);
  await send(person, "GET", `users/${id}/token/`);
  await edit(carol, "users", id, { comment_notifications: false });
}

// Stories, alone and together.
const tides = await write(subject, "Spring tides", "published", { tags: [{ name: "Coast" }] });
const sailing = await write(bob, "Sailing at dawn", "draft", { tags: [{ name: "Coast" }] });
await write(subject, "Notes to self", "draft", {
  lexical: lexical(`Ask the clinic to ring ${subject.phone}.`),
});
await write(bob, "Quarry notes", "draft", { lexical: lexical(`Call me on ${bob.phone}.`) });
await write(subject, "The new lighthouse", "published", {
  authors: [{ id: subject.id }, { id: bob.id }],
});
await edit(bob, "posts", tides.id, { lexical: lexical("Spring tides, with a table by the desk.") });

// The subject's work as an editor and administrator, and Bob's.
await edit(subject, "posts", sailing.id, {
  lexical: lexical("Sailing at dawn, corrected."),
  status: "published",
});
const masthead = await write(carol, "Masthead", "published", {}, "pages");
await edit(subject, "pages", masthead.id, { custom_excerpt: "Who we are" });
await send(subject, "PUT", "settings/", {
  settings: [
    { key: "description", value: "News from the quay" },
    { key: "comments_enabled", value: "all" },
  ],
});
for (const [person, word] of [
  [subject, "Weather"],
  [bob, "Ferries"],
]) {
  await add(person, "snippets", { name: `${word} box`, mobiledoc: "{}", lexical: lexical(word) });
  await add(person, "labels", { name: `${word} readers` });
  const integration = await add(person, "integrations", { name: `${word} feed` });
  // Nothing here deletes a tag, so the webhook never fires.
  await add(person, "webhooks", {
    event: "tag.deleted",
    target_url: `https://hooks.example.test/${word.toLowerCase()}`,
    integration_id: integration.id,
  });
  await add(person, "invites", {
    email: `${word.toLowerCase()}.desk@example.test`,
    role_id: roleId("Author"),
  });
}
await add(subject, "newsletters", { name: "Tide tables", sender_name: subject.name });
await add(bob, "newsletters", { name: "Ferry times", sender_name: bob.name });

// The same people as members, with a newsletter that both received.
const newsletter = await models.Newsletter.findOne({ slug: "default-newsletter" });
const issue = await models.Email.add(
  {
    post_id: sailing.id,
    newsletter_id: newsletter.id,
    status: "submitted",
    subject: sailing.title,
    recipient_filter: "all",
    email_count: 2,
    submitted_at: new Date(),
  },
  { context: { user: subject.id } },
);
const batch = await models.EmailBatch.add({ email_id: issue.id, status: "submitted" });
for (const person of [subject, bob]) {
  const { memberId: member_id, name, email, formerEmail } = person;
  const member = await models.Member.add(
    { id: member_id, name, email: formerEmail, email_disabled: false },
    internal(),
  );
  await edit(carol, "members", member_id, {
    email,
    note: `Print copy to ${person.location}`,
    labels: [{ name: "Weather readers" }],
    newsletters: [{ id: newsletter.id }],
  });
  await models.MemberLoginEvent.add({ member_id });
  await send(carol, "GET", `members/${member_id}/signin_urls/`);
  await models.EmailRecipient.add({
    email_id: issue.id,
    batch_id: batch.id,
    member_id,
    member_uuid: member.get("uuid"),
    member_email: email,
    member_name: name,
  });
  await models.Suppression.add({ email: formerEmail, email_id: issue.id, reason: "bounce" });
}

function comment(person, post, words, parent) {
  return models.Comment.add(
    {
      post_id: post.id,
      member_id: person.memberId,
      parent_id: parent?.id,
      html: `<p>${words}</p>`,
      status: "published",
    },
    internal(),
  );
}
const question = await comment(subject, sailing, "Which slipway was this?");
const answer = await comment(bob, sailing, "The north one.", question);
await comment(bob, tides, "The causeway floods first.");
const rant = await comment(bob, sailing, "The harbour dues are robbery.");
await models.CommentLike.add({ comment_id: answer.id, member_id: subject.memberId });
await models.CommentLike.add({ comment_id: question.id, member_id: bob.memberId });
await send(subject, "PUT", `comments/${rant.id}/`, {
  comments: [{ id: rant.id, status: "hidden" }],
});

// Ghost writes its history after it has answered.
await sleep(1000);
if (process.env.DELETE_SUBJECT) {
  await send(carol, "DELETE", `users/${subject.id}/`);
  await sleep(1000);
}

// The site's signing keys would trip secret scanners in the dump.
await models.Base.knex("settings").where("key", "like", "%private_key").update({ value: null });
console.log(JSON.stringify({ id: subject.id, email: subject.email }));
process.exit(0);

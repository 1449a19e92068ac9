// Seeds Better Auth through its own API with three people: Zelda (the subject), Bob and Carol.
import { betterAuth, generateId } from "better-auth";
import { getMigrations } from "better-auth/db/migration";
import {
  admin,
  emailOTP,
  magicLink,
  organization,
  twoFactor,
} from "better-auth/plugins";
import pg from "pg";

const password = "correct-Horse-9";

// Fixed, so that expect.toml can name them. In order of creation: the subject, Bob, Carol.
const userIds = [
  "Zq7hK2mVx9RtB4nLw6YcD1sFg8JpA3eU",
  "Bs5dN8kQy2WvH7jMr4XaC9tGf1LzE6oP",
  "Cm3fT6pRw1KxV9bNh5YdS2gJq8MzA4uL",
];

const sendNothing = async () => {};
const pool = new pg.Pool({ connectionString: process.argv[2] });
const options = {
  database: pool,
  baseURL: "http://127.0.0.1:3000",
  secret: "test-bed-secret-Zk39dkLq0v8Xw2pYt7Hn",
  telemetry: { enabled: false },
  logger: { disabled: true },
  advanced: {
    database: {
      generateId: ({ model }) =>
        model === "user" ? userIds.shift() : generateId(),
    },
  },
  user: { deleteUser: { enabled: true } },
  emailAndPassword: { enabled: true, sendResetPassword: sendNothing },
  plugins: [
    organization({
      teams: { enabled: true },
      sendInvitationEmail: sendNothing,
      requireEmailVerificationOnInvitation: false,
    }),
    admin(),
    twoFactor(),
    magicLink({ sendMagicLink: sendNothing }),
    emailOTP({ sendVerificationOTP: sendNothing }),
  ],
};

const { runMigrations } = await getMigrations(options);
await runMigrations();
const { api } = betterAuth(options);

async function createPerson(name, email, role) {
  const { user } = await api.createUser({
    body: { name, email, password, role },
  });
  const response = await api.signInEmail({
    body: { email, password },
    returnHeaders: true,
  });
  const cookies = response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0]);
  return {
    id: user.id,
    name,
    email,
    headers: new Headers({ cookie: cookies.join("; ") }),
  };
}

function createOrganization(owner, name, slug) {
  return api.createOrganization({
    headers: owner.headers,
    body: { name, slug },
  });
}

function invite(inviter, { id }, guest) {
  return api.createInvitation({
    headers: inviter.headers,
    body: { organizationId: id, email: guest.email, role: "member" },
  });
}

async function addMember(inviter, space, guest) {
  const { id } = await invite(inviter, space, guest);
  await api.acceptInvitation({
    headers: guest.headers,
    body: { invitationId: id },
  });
}

const subject = await createPerson(
  "Zelda Quillfeather",
  "zelda.quillfeather@example.test",
  "admin",
);
const bob = await createPerson("Bob Stone", "bob.stone@example.test", "user");
const carol = await createPerson(
  "Carol Moss",
  "carol.moss@example.test",
  "user",
);

// The subject is alone in one organization, the only owner of a shared one,
// a member of Bob's, and invited to Carol's.
await createOrganization(
  subject,
  "Zelda Quillfeather's workspace",
  "quillfeather",
);
const sharedCo = await createOrganization(subject, "Shared Co", "shared");
const bobCo = await createOrganization(bob, "Bob Co", "bobco");
const carolCo = await createOrganization(carol, "Carol Co", "carolco");
await addMember(subject, sharedCo, bob);
await invite(subject, sharedCo, carol);
await addMember(bob, bobCo, subject);
await invite(carol, carolCo, subject);

// Each of these mentions the subject in a column that has no foreign key.
const { email, name, headers } = subject;
await api.impersonateUser({ headers, body: { userId: bob.id } });
await api.requestPasswordReset({ body: { email } });
await api.signInMagicLink({ headers: new Headers(), body: { email, name } });
await api.sendVerificationOTP({ body: { email, type: "sign-in" } });

await api.enableTwoFactor({ headers, body: { password } });

if (process.env.DELETE_SUBJECT) {
  await api.deleteUser({ headers, body: { password } });
}

await pool.end();
console.log(JSON.stringify({ id: subject.id, table: "user", email }));

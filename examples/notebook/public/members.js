// The members of the project that is open. They do not sync, so the server is asked for them.

import { follower, onUse, whileShown } from "./actions.js";
import { call, hasStatus, nullOn } from "./api.js";
import { isOnServer, on, state } from "./data.js";
import { fold } from "./folding.js";
import { showList } from "./lists.js";
import { tell } from "./messages.js";
import { byId, confirmed, find } from "./view.js";

/** @typedef {{ user: string, handle: string, open_tasks: number }} Member */

const handle = find("#newcomer", HTMLInputElement);

let project = "";
/** @type {Member[] | null} null until the server has said */
export let members = null;

/** @param {string} id a project's */
const pathOf = (id) => `/api/projects/${encodeURIComponent(id)}/members`;

const member = {
  template: "#member",
  /** @type {(item: HTMLElement, row: Member) => void} */
  connect(item, row) {
    const [button, isMe] = [find("button", HTMLButtonElement, item), row.user === state.user];
    find("bdi", HTMLElement, item).textContent = row.handle;
    button.textContent = isMe ? "Leave" : "Remove";
    onUse(button, () => (isMe ? leave(project) : remove(project, row)));
  },
  /** @type {(item: HTMLElement, row: Member) => void} */
  show(item, { open_tasks: count }) {
    find(".muted", HTMLElement, item).textContent = `${count || "No"} open task${count === 1 ? "" : "s"}`;
  },
};

/** @param {string} id the open project's, or "" */
export function showMembers(id) {
  if (id !== project) {
    [project, members, handle.value] = [id, null, ""];
    refreshMembers();
  }
  showList(byId("members"), (members ?? []).map((row) => ({ ...row, id: row.user })), member);
  byId("new-member").hidden = !isOnServer(project);
  byId("no-members").hidden = isOnServer(project);
}

const follow = follower((/** @type {{ id: string, members: Member[] }} */ answer) => {
  if (answer.id !== project) return;
  members = answer.members;
  on.change();
}, byId("members-trouble"));

/**
 * @param {string} id a project's
 * @returns {Promise<Member[]>}
 */
async function load(id) {
  return (await follow(call("GET", pathOf(id)).then(({ members }) => ({ id, members })))).members;
}

/** After a failure the list stays as it is, and says so. */
export async function refreshMembers() {
  if (isOnServer(project)) await load(project).catch(() => {});
}

async function add() {
  const [id, name] = [project, handle.value];
  const present = (await load(id)).find((it) => fold(it.handle) === fold(name));
  if (!present) await call("POST", pathOf(id), { body: { handle: name } });
  if (handle.value === name) handle.value = "";
  tell(present ? `${present.handle} is a member already.` : "Added. They are a member now.");
  await refreshMembers();
}

/**
 * @param {string} id a project's
 * @param {Member} member
 */
async function remove(id, { user, handle }) {
  const words = { question: `Remove ${handle}?`, consequence: "They lose the project. What they wrote stays.", agree: "Remove them" };
  if (!(await confirmed(words))) return;
  await call("DELETE", `${pathOf(id)}/${user}`);
  await refreshMembers();
}

/** @param {string} id a project's */
async function leave(id) {
  // A 404 says that the person has left already.
  const present = await load(id).catch(nullOn(404));
  if (!present) return;
  const isLast = present.length === 1;
  const words = isLast
    ? { question: "Erase this project?", consequence: "You are its last member, so leaving erases it with its tasks.", agree: "Leave and erase it" }
    : { question: "Leave this project?", consequence: "Its tasks stay with the others, until the last of them leaves or has their account erased.", agree: "Leave it" };
  if (!(await confirmed(words))) return;
  try {
    // The others may have left while the question was shown.
    await call("DELETE", `${pathOf(id)}/${state.user}?unless_last=${!isLast}`).catch(nullOn(404));
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    await leave(id);
  }
}

onUse(byId("new-member"), add);
whileShown(byId("team"), refreshMembers);

// The members of the project that is open. They do not sync, so the server is asked for them.

import { call } from "./api.js";
import { showList } from "./controls.js";
import { isOnServer } from "./replica.js";
import { on, state } from "./sync.js";
import { byId, confirmed, find, tell } from "./view.js";

/** @typedef {{ user: string, handle: string, open_tasks: number }} Member */

const handle = find("#newcomer", HTMLInputElement);

let project = "";
/** @type {Member[] | null} null until the server has said */
export let members = null;
/** Only the answer to the latest question counts. */
let asked = 0;

const path = () => `/api/projects/${encodeURIComponent(project)}/members`;

const member = {
  template: "#member",
  /** @type {(item: HTMLElement, id: string) => void} */
  connect(item, id) {
    const button = find("button", HTMLButtonElement, item);
    Object.assign(button, { value: id, textContent: id === state.user ? "Leave" : "Remove" });
  },
  /** @type {(item: HTMLElement, row: Member) => void} */
  show(item, { handle, open_tasks: count }) {
    find("bdi", HTMLElement, item).textContent = handle;
    find(".muted", HTMLElement, item).textContent = `${count || "No"} open task${count === 1 ? "" : "s"}`;
  },
};

/** @param {string} id the open project's, or "" */
export function showMembers(id) {
  if (id !== project) {
    [project, members, handle.value] = [id, null, ""];
    loadMembers();
  }
  showList(byId("members"), (members ?? []).map((row) => ({ ...row, id: row.user })), member);
  byId("team").hidden = members === null;
}

/** After a failure the list stays as it is, until the next pull. */
export async function loadMembers() {
  const question = ++asked;
  const answer = isOnServer(project) ? await call("GET", path()).catch(() => null) : null;
  if (!answer || question !== asked) return;
  members = answer.members;
  on.change();
}

export async function addMember() {
  await call("POST", path(), { body: { handle: handle.value } });
  handle.value = "";
  await loadMembers();
  tell("Added. They see the project now.");
}

/** @param {string} user */
export async function removeMember(user) {
  const [target, name] = [`${path()}/${user}`, members?.find((it) => it.user === user)?.handle];
  const fate = members?.length === 1 ? "You are its last member, so it is erased with its tasks." : "Its tasks stay with the others.";
  const words =
    user === state.user
      ? { question: "Leave this project?", consequence: fate, agree: "Leave it" }
      : { question: `Remove ${name}?`, consequence: "They lose the project. What they wrote stays.", agree: "Remove them" };
  if (!(await confirmed(words))) return;
  await call("DELETE", target);
  if (user !== state.user) await loadMembers();
}

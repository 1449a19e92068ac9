"""Seeds Kallithea through its forms and API with three people: Zelda (the subject), Bob and Carol.

Takes the path of the site's configuration. Requests go straight to the WSGI application.
"""

import base64
import hashlib
import json
import os
import sys
from dataclasses import dataclass
from typing import Any

from kallithea.model import db, meta
from paste.deploy import loadapp
from webob import Request

PASSWORD = "correct-Horse-9"
app = loadapp(f"config:{sys.argv[1]}")


@dataclass
class Person:
    id: int
    username: str
    first_name: str
    last_name: str
    ip: str
    other_email: str = ""
    cookie: str = ""

    @property
    def email(self) -> str:
        return f"{self.first_name}.{self.last_name}@example.test".lower()

    def send(self, path: str, **options: Any) -> Any:
        request = Request.blank(path, base_url="http://code.example.test", **options)
        request.remote_addr = self.ip
        request.headers.update({"Cookie": self.cookie, "X-Partial-XHR": "1"})
        response = request.get_response(app)
        if response.status_code >= 400:
            raise RuntimeError(f"{path}: {response.status}")
        self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0].strip()
        return response

    def submit(self, path: str, **fields: object) -> Any:
        token = self.send("/_admin/session_csrf_secret_token").text
        return self.send(path, POST={"_session_csrf_secret_token": token, **fields})

    def call(self, method: str, **arguments: object) -> Any:
        key = db.User.get(self.id).api_key
        body = json.dumps({"id": 1, "api_key": key, "method": method, "args": arguments})
        response = self.send("/_admin/api", POST=body.encode(), content_type="application/json")
        answer = json.loads(response.body)
        if answer["error"]:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def commit(self, repo: str, filename: str) -> str:
        self.submit(
            f"/{repo}/add/tip/",
            filename=filename,
            location="",
            content=f"{filename}\n",
            message=f"Add {filename}",
        )
        return tip(repo)

    def propose(self, fork: str, title: str, description: str) -> int:
        """Opens a pull request from the fork to the repository `charts`."""
        response = self.submit(
            f"/{fork}/pull-request/new",
            org_repo=fork,
            org_ref=f"branch:default:{tip(fork)}",
            other_repo="charts",
            other_ref=f"branch:default:{tip('charts')}",
            pullrequest_title=title,
            pullrequest_desc=description,
        )
        return int(response.location.split("/pull-request/")[1].split("/")[0])

    def review(self, number: int, text: str, **fields: str) -> None:
        self.submit(f"/charts/pull-request-comment/{number}", text=text, **fields)


def tip(repo: str) -> str:
    return db.Repository.get_by_repo_name(repo).scm_instance_no_cache().get_changeset().raw_id


def public_key(person: Person) -> str:
    """A well-formed Ed25519 key that has no private half."""
    blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + hashlib.sha256(person.email.encode()).digest()
    return f"ssh-ed25519 {base64.b64encode(blob).decode()} {person.email}"


subject = Person(7342, "zquillfeather", "Zelda", "Quillfeather", "192.0.2.142", "zq.alt")
bob = Person(7343, "bstone", "Bob", "Stone", "192.0.2.77", "bs.alt")
carol = Person(2, "cmoss", "Carol", "Moss", "192.0.2.19")

# Accounts, addresses and keys.
meta.Session().execute("UPDATE sqlite_sequence SET seq = 7341 WHERE name = 'users'", mapper=db.User)
meta.Session().commit()
carol.call("update_user", userid=carol.id, firstname="Carol", lastname="Moss")
carol.submit("/_admin/login", username=carol.username, password=PASSWORD)
for person in (subject, bob):
    carol.call(
        "create_user",
        username=person.username,
        email=person.email,
        password=PASSWORD,
        firstname=person.first_name,
        lastname=person.last_name,
    )
    carol.submit(f"/_admin/users/{person.id}/edit/ips", new_ip=person.ip)
    carol.submit(
        f"/_admin/users/{person.id}/edit/permissions",
        create_repo_perm="True",
        create_user_group_perm="True",
        fork_repo_perm="True",
    )
    person.submit("/_admin/login", username=person.username, password=PASSWORD)
    person.submit("/_admin/my_account/emails", new_email=f"{person.other_email}@example.test")
    person.submit("/_admin/my_account/api_keys", description="Build server", lifetime="-1")
    person.submit("/_admin/my_account/ssh_keys", description="", public_key=public_key(person))

# Each has a private repository, a private gist, a team and a group of repositories.
for person, other, word in ((subject, bob, "navigators"), (bob, subject, "riggers")):
    diary = f"{person.username}-diary"
    person.call("create_repo", repo_name=diary, repo_type="hg", private=True, description="Private")
    person.commit(diary, "monday.txt")
    person.call(
        "create_gist",
        files={"todo.txt": {"content": "Ring the clinic"}},
        gist_type="private",
        description=f"Reminders for {person.first_name} {person.last_name}",
    )
    person.call("create_user_group", group_name=word, description=f"The {word}")
    for member in (person, other):
        person.call("add_user_to_user_group", usergroupid=word, userid=member.id)
    carol.call("create_repo_group", group_name=f"{word}-shed", owner=person.id)
    for member in (person, other):
        carol.call(
            "grant_user_permission_to_repo_group",
            repogroupid=f"{word}-shed",
            userid=member.id,
            perm="group.write",
        )
bob.call("create_repo", repo_name="navigators-shed/knots", repo_type="hg")

# Bob's repository, where the subject is a maintainer and made the latest commit.
bob.call("create_repo", repo_name="charts", repo_type="hg", description="Charts of the estuary")
bobs_commit = bob.commit("charts", "estuary.txt")
carol.call("grant_user_permission", repoid="charts", userid=subject.id, perm="repository.admin")
carol.call(
    "grant_user_group_permission",
    repoid="charts",
    usergroupid="navigators",
    perm="repository.write",
)
subject.commit("charts", "buoys.txt")
subject.submit(
    f"/charts/changeset-comment/{bobs_commit}", text="Soundings agree.", changeset_status="approved"
)
bob.submit(f"/charts/changeset-comment/{bobs_commit}", text="Thanks for checking.")

# The subject's public repository, which Bob works in and has forked.
subject.call("create_repo", repo_name="tides", repo_type="hg", description="Tide tables")
subjects_commit = subject.commit("tides", "spring.txt")
carol.call("grant_user_permission", repoid="tides", userid=bob.id, perm="repository.write")
bob.submit(f"/tides/changeset-comment/{subjects_commit}", text="Is this in local time?")
bob.call("fork_repo", repoid="tides", fork_name="tides-bstone")

# Pull requests in both directions.
for person, filename in ((subject, "wrecks.txt"), (bob, "lights.txt")):
    person.call("fork_repo", repoid="charts", fork_name=f"charts-{person.username}")
    person.commit(f"charts-{person.username}", filename)
wrecks = subject.propose("charts-zquillfeather", "Mark the wrecks", "From the spring survey.")
lights = bob.propose("charts-bstone", "Add the lights", "Two new sector lights.")
subject.call("edit_reviewers", pull_request_id=wrecks, add=[bob.username])
bob.call("edit_reviewers", pull_request_id=lights, add=[subject.username, carol.username])
bob.review(wrecks, "One of these was raised last year.", changeset_status="rejected")
subject.review(wrecks, f"Send the notice to {subject.email}, please.")
subject.review(lights, "Which colour?", f_path="lights.txt", line="n1")
bob.review(lights, "Green, @zquillfeather.", f_path="lights.txt", line="n1")
carol.review(lights, "Fine by me.", changeset_status="approved")
subject.review(lights, "Merged.", changeset_status="approved", save_close="close")

# Following.
for person, other, repo in ((subject, bob, "charts"), (bob, subject, "tides")):
    repo_id = db.Repository.get_by_repo_name(repo).repo_id
    person.submit("/_admin/toggle_following", follows_repository_id=repo_id)
    person.submit("/_admin/toggle_following", follows_user_id=other.id)
bob.submit("/_admin/toggle_following", follows_user_id=carol.id)

if os.environ["DELETE_SUBJECT"]:
    # Kallithea refuses to delete an owner, so Carol deletes what is private and takes the rest.
    carol.call("delete_repo", repoid="zquillfeather-diary")
    for repo in ("tides", "charts-zquillfeather"):
        carol.call("update_repo", repoid=repo, owner=carol.username)
    carol.call("update_user_group", usergroupid="navigators", owner=carol.username)
    db.RepoGroup.get_by_group_name("navigators-shed").owner_id = carol.id
    meta.Session().commit()
    carol.call("delete_user", userid=subject.id)

# The repositories themselves are not kept.
db.Ui.get_by_key("paths", "/").ui_value = "/srv/repos"
db.Ui.get_by_key("largefiles", "usercache").ui_value = "/srv/repos/.cache/largefiles"
meta.Session().commit()
print(json.dumps({"id": subject.id, "email": subject.email}))

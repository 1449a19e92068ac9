"""Seeds Gitea through its API with three people: Zelda (the subject), Bob and Carol."""

import base64
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

API = "http://127.0.0.1:3000/api/v1/"
PASSWORD = "correct-Horse-9"
EMAIL = "zelda.quillfeather@example.test"
ID_BASE = 7340

SUBJECT, BOB, CAROL = "zquillfeather", "bobstone", "carolmoss"
GARDEN = f"repos/{SUBJECT}/garden"
BOAT = f"repos/{BOB}/boat"


class Gitea:
    """A Gitea installation that keeps everything in one folder."""

    def __init__(self, programs: Path, folder: Path) -> None:
        folder.mkdir()
        shutil.copyfile(Path(__file__).with_name("app.ini"), folder / "app.ini")
        self.database = folder / "gitea.db"
        self.command: list[str | Path] = [programs / "gitea", "--config", folder / "app.ini"]
        self.options: dict[str, Any] = {
            "cwd": folder,
            "stdout": (folder / "log.txt").open("a"),
            "stderr": subprocess.STDOUT,
            "env": {
                "PATH": f"{programs}:{os.defpath}",
                "HOME": folder,
                "USER": "nobody",
                "GITEA_WORK_DIR": folder,
            },
        }

    def run(self, *arguments: str) -> None:
        subprocess.run([*self.command, *arguments], check=True, **self.options)

    def install(self) -> None:
        self.run("migrate")
        # The only direct write: it gives users ids that no other row has.
        with closing(sqlite3.connect(self.database)) as database, database:
            database.execute("INSERT INTO sqlite_sequence VALUES ('user', ?)", [ID_BASE])
        self.run(
            "admin",
            "user",
            "create",
            "--admin",
            f"--username={CAROL}",
            f"--password={PASSWORD}",
            "--email=carol.moss@example.test",
            "--must-change-password=false",
        )

    @contextmanager
    def serving(self) -> Iterator[None]:
        server = subprocess.Popen([*self.command, "web"], **self.options)
        try:
            retry(lambda: call(CAROL, "GET", "version"))
            yield
            # Feeds and notifications are written in the background.
            self.run("manager", "flush-queues")
        finally:
            server.terminate()
            server.wait()

    def copy_database(self, target: str) -> None:
        with closing(sqlite3.connect(self.database)) as source:
            source.execute("VACUUM INTO ?", [target])


def call(user: str, method: str, path: str, /, **body: object) -> Any:
    credentials = base64.b64encode(f"{user}:{PASSWORD}".encode()).decode()
    request = urllib.request.Request(
        API + path,
        method=method,
        data=None if method == "GET" else json.dumps(body).encode(),
        headers={
            "Authorization": f"Basic {credentials}",
            "Content-Type": "application/json",
        },
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(request) as response:
        return json.loads(response.read() or "null")


def post(user: str, path: str, /, **body: object) -> Any:
    return call(user, "POST", path, **body)


def put(user: str, path: str, /, **body: object) -> Any:
    return call(user, "PUT", path, **body)


def retry(action: Callable[[], object], seconds: float = 60) -> object:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


def create_person(username: str, full_name: str, email: str) -> Any:
    return post(
        CAROL,
        "admin/users",
        username=username,
        full_name=full_name,
        email=email,
        password=PASSWORD,
        must_change_password=False,
    )


def add_credentials() -> None:
    post(SUBJECT, "user/emails", emails=["zq.alt@example.test"])
    post(SUBJECT, f"users/{SUBJECT}/tokens", name="cli", scopes=["read:user"])


def create_repositories() -> None:
    post(SUBJECT, "user/repos", name="garden", auto_init=True)
    post(BOB, "user/repos", name="boat", auto_init=True)
    put(BOB, f"{BOAT}/collaborators/{SUBJECT}", permission="write")
    post(BOB, f"{GARDEN}/forks")


def discuss_issues() -> None:
    post(BOB, f"{GARDEN}/issues", title="Bob's issue in the subject's repository")
    post(CAROL, f"{GARDEN}/issues/1/comments", body="Carol's comment")

    post(
        SUBJECT,
        f"{BOAT}/issues",
        title="the subject's issue",
        body=f"reach me at {EMAIL}",
    )
    post(BOB, f"{BOAT}/issues/1/comments", body=f"thanks @{SUBJECT}")

    post(BOB, f"{BOAT}/issues", title="Bob's issue", assignees=[SUBJECT])
    comment = post(SUBJECT, f"{BOAT}/issues/2/comments", body="the subject's comment")
    comment_path = f"{BOAT}/issues/comments/{comment['id']}"
    call(SUBJECT, "PATCH", comment_path, body="the subject's comment, edited")
    post(BOB, f"{comment_path}/reactions", content="heart")
    post(SUBJECT, f"{BOAT}/issues/2/reactions", content="+1")
    post(SUBJECT, f"{BOAT}/issues/2/times", time=600)


def ship_a_release() -> None:
    """Both open a pull request; the subject reviews, merges and releases Bob's."""
    for user, branch in ((SUBJECT, "sails"), (BOB, "mast")):
        post(
            user,
            f"{BOAT}/contents/{branch}.txt",
            content="aGk=",
            message=f"add {branch}",
            new_branch=branch,
        )
        post(user, f"{BOAT}/pulls", base="main", head=branch, title=f"PR {branch}")
    post(BOB, f"{BOAT}/pulls/4/requested_reviewers", reviewers=[SUBJECT])
    post(SUBJECT, f"{BOAT}/pulls/4/reviews", event="APPROVED", body="good")
    # Gitea refuses the merge until it has checked for conflicts.
    retry(lambda: post(SUBJECT, f"{BOAT}/pulls/4/merge", Do="merge"))
    post(SUBJECT, f"{BOAT}/releases", tag_name="v1", name="v1")
    post(SUBJECT, f"{BOAT}/statuses/main", state="success", context="ci")


def protect_branches_and_tags() -> None:
    post(
        BOB,
        f"{BOAT}/branch_protections",
        rule_name="main",
        enable_push=True,
        enable_push_whitelist=True,
        push_whitelist_usernames=[SUBJECT, BOB],
        enable_merge_whitelist=True,
        merge_whitelist_usernames=[SUBJECT],
    )
    post(
        BOB,
        f"{BOAT}/tag_protections",
        name_pattern="v*",
        whitelist_usernames=[SUBJECT, BOB],
    )


def star_and_follow() -> None:
    put(SUBJECT, f"user/starred/{BOB}/boat")
    put(SUBJECT, f"{BOAT}/subscription")
    put(SUBJECT, f"user/following/{BOB}")
    put(BOB, f"user/following/{SUBJECT}")


def create_organizations() -> None:
    """The subject is the only owner of sharedco, and owns bobco together with Bob."""
    post(SUBJECT, "orgs", username="sharedco")
    devs = post(
        SUBJECT,
        "orgs/sharedco/teams",
        name="devs",
        permission="write",
        units=["repo.code", "repo.issues"],
        includes_all_repositories=True,
    )
    put(SUBJECT, f"teams/{devs['id']}/members/{BOB}")
    post(SUBJECT, "orgs/sharedco/repos", name="common", auto_init=True)
    post(BOB, "repos/sharedco/common/issues", title="Bob's issue in sharedco")

    post(BOB, "orgs", username="bobco")
    (owners,) = call(BOB, "GET", "orgs/bobco/teams")
    put(BOB, f"teams/{owners['id']}/members/{SUBJECT}")


def main(programs: str, folder: str, target: str) -> None:
    gitea = Gitea(Path(programs), Path(folder))
    gitea.install()
    with gitea.serving():
        subject = create_person(SUBJECT, "Zelda Quillfeather", EMAIL)
        create_person(BOB, "Bob Stone", "bob.stone@example.test")
        add_credentials()
        create_repositories()
        discuss_issues()
        ship_a_release()
        protect_branches_and_tags()
        star_and_follow()
        create_organizations()
        if os.environ.get("DELETE_SUBJECT"):
            call(CAROL, "DELETE", f"admin/users/{SUBJECT}?purge=true")
    gitea.copy_database(target)
    print(json.dumps({"id": subject["id"], "table": "user", "email": EMAIL}))


if __name__ == "__main__":
    main(*sys.argv[1:])

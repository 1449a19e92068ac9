"""Seeds a Trac site with three people: Zelda (the subject), Bob and Carol. Takes its folder."""

import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from wsgiref.util import setup_testing_defaults

from trac.attachment import Attachment
from trac.env import Environment
from trac.notification.model import Subscription, Watch
from trac.perm import PermissionSystem
from trac.ticket.model import Component, Milestone, Ticket
from trac.versioncontrol.api import DbRepositoryProvider, RepositoryManager
from trac.web.main import dispatch_request
from trac.web.session import DetachedSession
from trac.wiki.api import WikiSystem
from trac.wiki.model import WikiPage


@dataclass(frozen=True)
class Person:
    login: str
    name: str
    email: str
    address: str

    @property
    def mailbox(self) -> str:
        """How Trac records someone who is signed out, and how Git records everyone."""
        return f"{self.name} <{self.email}>"


CAROL = Person("carolmoss", "Carol Moss", "carol.moss@example.test", "192.0.2.11")
SUBJECT = Person(
    "zquillfeather", "Zelda Quillfeather", "zelda.quillfeather@example.test", "192.0.2.42"
)
BOB = Person("bobstone", "Bob Stone", "bob.stone@example.test", "192.0.2.73")

site = Path(sys.argv[1])
env = Environment(str(site))


def sign_in(person: Person) -> None:
    """Requests the login page, as a web server does once it has checked the password."""
    request: dict[str, Any] = {
        "trac.env_path": str(site),
        "SCRIPT_NAME": "",
        "PATH_INFO": "/login",
        "REMOTE_USER": person.login,
        "REMOTE_ADDR": person.address,
    }
    setup_testing_defaults(request)

    def respond(status: str, *_: object) -> object:
        assert status.startswith("302"), f"/login answered {status}"
        return io.BytesIO().write

    list(dispatch_request(request, respond))


def save_preferences(sid: str, person: Person, authenticated: bool, **more: str) -> None:
    session = DetachedSession(env, None)
    session.get_session(sid, authenticated)
    session.update(name=person.name, email=person.email, **more)
    session.save()


def subscribe(sid: str, authenticated: bool, rule: str) -> None:
    Subscription.add(
        env,
        {
            "sid": sid,
            "authenticated": authenticated,
            "distributor": "email",
            "format": None,
            "adverb": "always",
            "class": rule,
        },
    )


def create_people() -> None:
    permissions = PermissionSystem(env)
    permissions.grant_permission(CAROL.login, "TRAC_ADMIN")
    for action in ("TICKET_ADMIN", "MILESTONE_ADMIN", "REPORT_ADMIN"):
        permissions.grant_permission("crew", action)
    sign_in(CAROL)
    save_preferences(CAROL.login, CAROL, True)

    for person, zone, guest in (
        (SUBJECT, "GMT +1:00", "5f1c9a7e03b84d62a1e7c940"),
        (BOB, "GMT -5:00", "b27d40e6c9f3158a7d0b6e21"),
    ):
        permissions.grant_permission(person.login, "crew")
        permissions.grant_permission(person.login, "WIKI_ADMIN")
        sign_in(person)
        save_preferences(person.login, person, True, tz=zone)
        subscribe(person.login, True, "TicketOwnerSubscriber")
        subscribe(person.login, True, "CarbonCopySubscriber")
        Watch.add(env, person.login, True, "WatchSubscriber", "wiki", ["Sailing", "Gardening"])
        # They also filled in the preferences in a browser where they never signed in.
        save_preferences(guest, person, False)
        subscribe(guest, False, "NewTicketSubscriber")


def edit(person: Person, name: str, text: str, comment: str = "", readonly: bool = False) -> None:
    page = WikiPage(env, name)
    page.text += text
    page.readonly = int(readonly)
    page.save(person.login, comment)


def attach(person: Person, realm: str, parent: object, name: str) -> None:
    attachment = Attachment(env, realm, parent)
    attachment.author = person.login
    attachment.description = "A drawing."
    attachment.insert(name, io.BytesIO(b"lines"), 5)


def write_wiki() -> None:
    # The manual would fill the dump.
    for name in list(WikiSystem(env).get_pages()):
        WikiPage(env, name).delete()
    edit(CAROL, "WikiStart", "Welcome to the boatyard.")
    edit(SUBJECT, "ZeldaQuillfeather", f"I am {SUBJECT.mailbox}, of 14 Larkspur Wynd.")
    edit(SUBJECT, "ZeldaQuillfeather", " I keep bees.")
    attach(SUBJECT, "wiki", "ZeldaQuillfeather", "portrait.txt")
    edit(BOB, "BobStone", f"I am {BOB.mailbox}, of 3 Quay Road.")
    attach(BOB, "wiki", "BobStone", "portrait.txt")

    # The subject makes the current version of Bob's page, and Bob that of theirs.
    edit(BOB, "Sailing", "Boats float.", "start")
    edit(SUBJECT, "Sailing", " Masts stand.", "masts", readonly=True)
    edit(SUBJECT, "Gardening", "Plants grow.", "start")
    edit(BOB, "Gardening", " Weeds too.", "weeds")
    attach(SUBJECT, "wiki", "Sailing", "mast.txt")


def plan_work() -> None:
    for person, name in ((SUBJECT, "Rigging"), (BOB, "Hull")):
        component = Component(env)
        component.name, component.owner = name, person.login
        component.insert()
    milestone = Milestone(env)
    milestone.name = "Launch"
    milestone.insert()
    attach(SUBJECT, "milestone", "Launch", "slipway.txt")


def open_ticket(reporter: str, summary: str, description: str, **fields: str) -> int:
    ticket = Ticket(env)
    ticket.populate(
        {"reporter": reporter, "summary": summary, "description": description, "status": "new"}
        | fields
    )
    return int(ticket.insert())


def change(author: str, number: int, comment: str = "", reply_to: str = "", **fields: str) -> None:
    ticket = Ticket(env, number)
    ticket.populate(fields)
    ticket.save_changes(author, comment, replyto=reply_to or None)


def edit_comment(editor: Person, number: int, position: int, text: str) -> None:
    ticket = Ticket(env, number)
    ticket.modify_comment(ticket.get_change(position)["date"], editor.login, text)


def write_tickets() -> None:
    subject, bob, carol = SUBJECT.login, BOB.login, CAROL.login

    mast = open_ticket(
        subject, "Mast creaks", "In any wind.", component="Rigging", owner=bob, phone="555-0142"
    )
    change(bob, mast, "I will grease it.", status="accepted")
    change(subject, mast, "It is worse at night.", "1")
    # What the Reply button writes.
    quotation = f"Replying to [comment:2 {subject}]:\n> It is worse at night.\n\nThat is the damp."
    change(bob, mast, quotation, "2")
    attach(SUBJECT, "ticket", mast, "crack.txt")
    attach(BOB, "ticket", mast, "repair.txt")

    # Bob's ticket is now the subject's to fix.
    leak = open_ticket(
        bob, "Hull leaks", "Near the keel.", component="Hull", owner=bob, phone="555-0173"
    )
    change(carol, leak, owner=subject, status="assigned", cc=f"{bob}, {subject}, {carol}")
    change(bob, leak, "Two bukets a day.")
    edit_comment(SUBJECT, leak, 2, "Two buckets a day.")

    # This one was the subject's once, and they closed it.
    sail = open_ticket(
        carol, "Sail is torn", "At the clew.", owner=subject, cc=f"{SUBJECT.email}, {BOB.email}"
    )
    change(carol, sail, owner=bob, status="assigned", reviewer=subject)
    change(subject, sail, "Well sewn.", status="closed", resolution="fixed")

    # Both also wrote while signed out. The namesake has no account.
    rope = open_ticket(SUBJECT.mailbox, "Rope is frayed", "The main sheet.", owner=bob)
    change(BOB.mailbox, rope, "Sent from the ferry.")
    change(SUBJECT.mailbox, rope, "Sent from the train.")
    open_ticket("Zelda Marsh <zelda.marsh@example.test>", "Oar is lost", "Overboard.", reviewer=bob)


def commit_code() -> None:
    """Each commit mentions a ticket, so Trac comments there in its author's name."""
    folder = site.parent / "boatyard"

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", folder, *arguments], text=True).strip()

    folder.mkdir()
    git("init", "--quiet", "--initial-branch=main")
    commits = []
    for person, name, message in (
        (BOB, "hull.txt", "Draw the hull, refs #2"),
        (SUBJECT, "keel.txt", "Draw the keel, refs #2"),
        (BOB, "keel.txt", "Deepen the keel"),
    ):
        (folder / name).write_text(message)
        git("add", name)
        identity = ("-c", f"user.name={person.name}", "-c", f"user.email={person.email}")
        git(*identity, "commit", "--quiet", "--message", message)
        commits.append(git("rev-parse", "HEAD"))

    DbRepositoryProvider(env).add_repository("boatyard", str(folder / ".git"), "git")
    errors = RepositoryManager(env).notify("changeset_added", "boatyard", commits)
    assert not errors, errors
    # The only direct write: it keeps the temporary folder out of the dump.
    env.db_transaction(
        "UPDATE repository SET value = replace(value, %s, '/srv/git')", (str(site.parent),)
    )


create_people()
write_wiki()
plan_work()
write_tickets()
commit_code()
print(json.dumps({"id": SUBJECT.login, "table": "session", "email": SUBJECT.email}), flush=True)
# Trac's Git reader prints a traceback when Python shuts down. Everything is committed by now.
os._exit(0)

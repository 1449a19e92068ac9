"""Seeds goiardi, a Chef server, through its API: Zelda (the subject), Bob and Carol."""

import base64
import hashlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

PASSWORD = "correct-Horse-9"


@dataclass(frozen=True)
class Person:
    login: str
    name: str
    email: str
    phone: str
    ip: str
    unix_id: int

    @property
    def laptop(self) -> str:
        return f"{self.login}-laptop"

    @property
    def ssh_key(self) -> str:
        return f"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{digest(self.login)} {self.email}"


SUBJECT = Person(
    "zquillfeather",
    "Zelda Quillfeather",
    "zelda.quillfeather@example.test",
    "+1-202-555-0142",
    "192.0.2.142",
    2002,
)
BOB = Person(
    "bobstone", "Bob Stone", "bob.stone@example.test", "+1-202-555-0177", "192.0.2.77", 2003
)
CAROL = Person(
    "carolmoss", "Carol Moss", "carol.moss@example.test", "+1-202-555-0119", "192.0.2.19", 2001
)
FORMER_EMAIL = "zq.alt@example.test"
WEB = "web1"


def digest(text: str) -> str:
    return base64.b64encode(hashlib.sha1(text.encode()).digest()).decode()


def psql(url: str, *arguments: str | Path) -> None:
    command = ["psql", "-X", "--quiet", "--set=ON_ERROR_STOP=1", *map(str, arguments), url]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def migrate(usr: Path, url: str) -> None:
    """Runs the migrations in the order of their Sqitch plan.

    Sqitch itself would add a registry that holds the name and address of their real author.
    """
    bundle = usr / "share/goiardi/sql-files/sql-files/postgres-bundle"
    for line in (bundle / "sqitch.plan").read_text().splitlines():
        if line[:1].isalpha():
            psql(url, "--file", bundle / "deploy" / f"{line.split()[0]}.sql")
    # The only direct writes. The subject gets the id 7342, and so does the web server's client.
    for table in ("users", "clients"):
        psql(url, "--command", f"SELECT setval('goiardi.{table}_id_seq', 7339)")


class Chef:
    """A goiardi server on loopback, and the private keys of all who call it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]

    @contextmanager
    def serving(self, program: Path, url: str) -> Iterator[None]:
        database = urlsplit(url)
        (self.folder / "files").mkdir()
        (self.folder / "goiardi.conf").touch()
        options = {
            "config": self.folder / "goiardi.conf",
            "conf-root": self.folder,
            "local-filestore-dir": self.folder / "files",
            "log-level": "error",
            "ipaddress": "127.0.0.1",
            "hostname": "127.0.0.1",
            "port": self.port,
            "postgresql-host": database.hostname,
            "postgresql-port": database.port or 5432,
            "postgresql-username": unquote(database.username or ""),
            "postgresql-dbname": database.path[1:],
            "postgresql-ssl-mode": "disable",
        }
        switches = ["--use-auth", "--use-postgresql", "--pg-search", "--log-events"]
        server = subprocess.Popen(
            [program, *switches, *(f"--{name}={value}" for name, value in options.items())],
            env={"PGPASSWORD": unquote(database.password or "")},
            stdout=sys.stderr,
        )
        try:
            self.wait_for(server)
            yield
            # The search index is written in the background, and no call waits for it.
            time.sleep(2)
        finally:
            server.terminate()
            server.wait()

    def wait_for(self, server: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + 60
        while True:
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
                return
            except OSError:
                if server.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    def sign(self, actor: str, method: str, path: str, content: str) -> dict[str, str]:
        """The headers of version 1.2 of Chef's authentication protocol."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        canonical = (
            f"Method:{method}\nHashed Path:{digest(path)}\nX-Ops-Content-Hash:{digest(content)}\n"
            f"X-Ops-Timestamp:{now}\nX-Ops-UserId:{digest(actor)}"
        )
        signature = base64.b64encode(
            subprocess.check_output(
                ["openssl", "dgst", "-sha1", "-sign", self.folder / f"{actor}.pem"],
                input=canonical.encode(),
            )
        ).decode()
        return {
            "X-Ops-Sign": "algorithm=sha1;version=1.2",
            "X-Ops-UserId": actor,
            "X-Ops-Timestamp": now,
            "X-Ops-Content-Hash": digest(content),
        } | {
            f"X-Ops-Authorization-{number}": signature[start : start + 60]
            for number, start in enumerate(range(0, len(signature), 60), 1)
        }

    def send(self, actor: str, method: str, path: str, content: str) -> Any:
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}{path}",
            method=method,
            data=content.encode(),
            headers={
                "Accept": "application/json",
                "Content-Type": "application/json",
                "X-Chef-Version": "11.18.0",
                "X-Ops-Reporting-Protocol-Version": "0.1.0",
                **self.sign(actor, method, path, content),
            },
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request) as response:
                return json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            error.add_note(f"{method} {path}: {error.read().decode()}")
            raise

    def post(self, actor: str, path: str, /, **body: object) -> Any:
        return self.send(actor, "POST", path, json.dumps(body))

    def put(self, actor: str, path: str, /, **body: object) -> Any:
        return self.send(actor, "PUT", path, json.dumps(body))

    def register(self, actor: str, path: str, name: str, /, **body: object) -> None:
        """Creates a user or a client, and keeps its key."""
        created = self.post(actor, path, name=name, **body)
        (self.folder / f"{name}.pem").write_text(created["private_key"])


def create_people(chef: Chef) -> None:
    """All three are administrators, since nobody else may change anything.

    goiardi stores no full name or address with an account, only the login.
    """
    for creator, person in (("admin", CAROL), (CAROL.login, SUBJECT), (SUBJECT.login, BOB)):
        chef.register(creator, "/users", person.login, password=PASSWORD, admin=True)
    for person in (SUBJECT, BOB):
        path = f"/users/{person.login}"
        chef.put(person.login, path, name=person.login, admin=True, password=f"{PASSWORD}!")


def unix_account(person: Person, email: str) -> dict[str, object]:
    return {
        "id": person.login,
        "comment": person.name,
        "email": email,
        "pager": person.phone,
        "uid": person.unix_id,
        "groups": ["sysadmin"],
        "ssh_keys": [person.ssh_key],
    }


def fill_data_bags(chef: Chef) -> None:
    """Unix accounts as the `users` cookbook reads them, and a secret as chef-vault shares it."""
    chef.post(SUBJECT.login, "/data", name="users")
    chef.post(CAROL.login, "/data/users", **unix_account(CAROL, CAROL.email))
    chef.post(CAROL.login, "/data/users", **unix_account(SUBJECT, FORMER_EMAIL))
    chef.post(SUBJECT.login, "/data/users", **unix_account(BOB, BOB.email))
    chef.put(SUBJECT.login, f"/data/users/{SUBJECT.login}", **unix_account(SUBJECT, SUBJECT.email))

    chef.post(SUBJECT.login, "/data", name="secrets")
    chef.post(
        SUBJECT.login, "/data/secrets", id="shop", password={"encrypted_data": digest("shop")}
    )
    admins = [SUBJECT.login, BOB.login]
    keys = {reader: digest(f"key of {reader}") for reader in (*admins, WEB)}
    chef.post(BOB.login, "/data/secrets", id="shop_keys", admins=admins, clients=[WEB], **keys)


def upload_cookbook(chef: Chef, actor: Person, name: str, version: str, maintainer: Person) -> None:
    recipe = f"# {name} {version}\npackage '{name}'\n"
    checksum = hashlib.md5(recipe.encode()).hexdigest()
    sandbox = chef.post(actor.login, "/sandboxes", checksums={checksum: None})
    chef.send(actor.login, "PUT", f"/file_store/{checksum}", recipe)
    chef.put(actor.login, f"/sandboxes/{sandbox['sandbox_id']}", is_completed=True)
    file = {"name": "default.rb", "path": "recipes/default.rb", "specificity": "default"}
    chef.put(
        actor.login,
        f"/cookbooks/{name}/{version}",
        name=f"{name}-{version}",
        cookbook_name=name,
        version=version,
        json_class="Chef::CookbookVersion",
        chef_type="cookbook_version",
        recipes=[file | {"checksum": checksum}],
        metadata={
            "name": name,
            "version": version,
            "maintainer": maintainer.name,
            "maintainer_email": maintainer.email,
            "dependencies": {"nginx": ">= 1.0.0"} if name == "shop" else {},
        },
        **{"frozen?": False},
    )


def describe_the_site(chef: Chef) -> None:
    """Bob builds on the subject's cookbook, and each edits something that the other made."""
    upload_cookbook(chef, SUBJECT, "nginx", "1.0.0", maintainer=SUBJECT)
    upload_cookbook(chef, BOB, "nginx", "1.1.0", maintainer=SUBJECT)
    upload_cookbook(chef, BOB, "shop", "1.0.0", maintainer=BOB)
    upload_cookbook(chef, SUBJECT, "shop", "1.0.1", maintainer=BOB)

    role = {"name": "web", "description": "Web servers", "run_list": ["recipe[nginx]"]}
    chef.post(SUBJECT.login, "/roles", **role)
    sudo = {"authorization": {"sudo": {"users": [SUBJECT.login, BOB.login]}}}
    edits = {"run_list": ["recipe[nginx]", "recipe[shop]"], "default_attributes": sudo}
    chef.put(BOB.login, "/roles/web", **role | edits)

    production = {"name": "production", "cookbook_versions": {"nginx": "= 1.0.0"}}
    chef.post(BOB.login, "/environments", **production)
    chef.put(
        SUBJECT.login,
        "/environments/production",
        description=f"Ask {SUBJECT.name} before a deploy",
        default_attributes={"alerts": {"recipients": [SUBJECT.email, BOB.email]}},
        **production,
    )


def converge(chef: Chef, node: str, ip: str, people: list[Person], **settings: object) -> None:
    """Does what chef-client does: saves the facts about a machine, and reports the run."""
    accounts = {
        person.login: {"gecos": person.name, "uid": person.unix_id, "dir": f"/home/{person.login}"}
        for person in people
    }
    facts = {"hostname": node, "ipaddress": ip, "platform": "debian", "etc": {"passwd": accounts}}
    chef.post(node, "/nodes", name=node, **settings)
    chef.put(node, f"/nodes/{node}", name=node, automatic=facts, **settings)

    runs, run = f"/reports/nodes/{node}/runs", str(uuid.uuid5(uuid.NAMESPACE_DNS, node))
    now = time.strftime("%Y-%m-%d %H:%M:%S +0000", time.gmtime())
    chef.post(node, runs, action="start", run_id=run, start_time=now)
    chef.post(
        node,
        f"{runs}/{run}",
        action="end",
        status="success",
        start_time=now,
        end_time=now,
        run_list=json.dumps(settings.get("run_list", [])),
        total_res_count=str(len(people)),
        resources=[
            {"type": "user", "id": person.login, "after": {"comment": person.name}}
            for person in people
        ],
        data={},
    )


def bootstrap_machines(chef: Chef) -> None:
    chef.register(SUBJECT.login, "/clients", WEB)
    everyone = [CAROL, SUBJECT, BOB]
    converge(
        chef, WEB, "192.0.2.10", everyone, chef_environment="production", run_list=["role[web]"]
    )
    for person in (SUBJECT, BOB):
        chef.register(person.login, "/clients", person.laptop)
        converge(chef, person.laptop, person.ip, [person], normal={"owner": person.email})


def main(usr: str, folder: str, target: str) -> None:
    migrate(Path(usr), target)
    chef = Chef(Path(folder))
    with chef.serving(Path(usr, "bin/goiardi"), target):
        create_people(chef)
        fill_data_bags(chef)
        describe_the_site(chef)
        bootstrap_machines(chef)
        if os.environ.get("DELETE_SUBJECT"):
            chef.send(CAROL.login, "DELETE", f"/users/{SUBJECT.login}", "")
    print(json.dumps({"id": 7342, "table": "goiardi.users", "email": SUBJECT.email}))


if __name__ == "__main__":
    main(*sys.argv[1:])

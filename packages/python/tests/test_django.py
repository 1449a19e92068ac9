"""The Django app, in the project in `site`."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import Project
from drivers import DATABASES

from oblivio.django._database import url_of

TESTS = Path(__file__).parent
CALL_COMMAND = "from django.core.management import call_command"
PEOPLE = """
for name in "ann", "bob":
    Note.objects.create(author=Person.objects.create(email=f"{name}@example.test"))
"""
SIGN_IN = """
from django.contrib.auth.hashers import make_password
from django.test import Client
ann = Person.objects.create(email="ann@example.test", password=make_password("hers"))
client = Client(headers={"host": "localhost"})
sign_in = client.post("/sign-in/", {"username": ann.email, "password": "hers"})
client.force_login(ann)
client.get("/")
print("answers:", sign_in.status_code, client.get("/").status_code)
"""
TOMBSTONE = """
set = { email = "{unique}@erased.invalid", is_active = false, password = { sql = "''" } }
clear = ["last_login"]
"""
ERASING_TEST = """
from django.test import SimpleTestCase
from oblivio.django import get_handle

class Plain(SimpleTestCase):
    def test(self):
        get_handle().erase(["{id}"])
"""


class Site:
    def __init__(self, project):
        self.project, self.url = project, project.new_database()
        self.folder = shutil.copytree(TESTS / "site", project.folder / "site")
        self.upload = self.folder / "uploads/of/ann@example.test/photo"
        self.upload.parent.mkdir(parents=True)
        self.upload.touch()

    def start(self, *arguments):
        paths = os.pathsep.join([str(TESTS), os.environ.get("PYTHONPATH", "")])
        site = {
            "DJANGO_SETTINGS_MODULE": "settings",
            "SITE_DATABASE": self.url,
            "PYTHONPATH": paths,
        }
        return subprocess.Popen(
            [sys.executable, "-m", "django", *arguments],
            cwd=self.folder,
            env={**os.environ, **site},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def manage(self, *arguments, code=0):
        with self.start(*arguments) as command:
            output = command.communicate()[0]
        assert command.returncode == code, output
        return output

    def set(self, line):
        with open(self.folder / "settings.py", "a") as settings:
            print(line, file=settings)

    def query(self, sql):
        return self.project.execute(sql, self.url)


@pytest.fixture
def site(project):
    return Site(project)


def test_a_projects_own_suite_passes_and_leaves_the_real_state_and_files_alone(any_project):
    site = Site(any_project)
    output = site.manage("test", "--noinput")
    assert "Ran 14 tests" in output and "Destroying test database" in output
    assert ("skipped" in output) == (any_project.database == "sqlite")
    assert not (site.folder / ".oblivio").exists()
    assert site.upload.exists()


def test_that_suite_passes_in_parallel_on_sqlite_files(site):
    site.set("DATABASES['default']['TEST'] = {'NAME': 'testing.db'}")
    site.set("DATABASES['default']['OPTIONS'] = {'transaction_mode': 'IMMEDIATE'}")
    output = site.manage("test", "--parallel", "2")
    assert "Ran 14 tests" in output and "skipped" not in output


def test_a_store_is_real_in_tests_if_the_settings_say_so(site):
    site.set("DATABASES['default']['TEST'] = {'NAME': 'testing.db'}")
    site.set("OBLIVIO['REAL_IN_TESTS'] = ['uploads']")
    site.manage("test", "-k", "worker_erases")
    assert not site.upload.exists()


def test_a_test_with_no_database_of_its_own_cannot_reach_the_real_one(site):
    site.set("DATABASES['default']['TEST'] = {'NAME': DATABASES['default']['NAME'] + '.test'}")
    site.manage("migrate", "--run-syncdb")
    site.manage("shell", "-c", PEOPLE)
    before = site.query("SELECT id FROM people_person")
    (site.folder / "plain.py").write_text(ERASING_TEST.format(id=before[0][0]))

    assert "in memory" in site.manage("test", "plain", code=1)
    assert site.query("SELECT id FROM people_person") == before


@pytest.mark.parametrize(
    ("setting", "policy", "advice"),
    [
        ("OBLIVIO['BEFORE_ERASE'] = print", "", "add `before_erase = true`"),
        ("", "[database]\nurl = 'other.db'", "remove `[database] url`"),
    ],
)
def test_the_command_does_not_act_otherwise_than_the_project(site, setting, policy, advice):
    site.manage("migrate", "--run-syncdb")
    site.set(setting)
    with open(site.folder / "oblivio.toml", "a") as file:
        print(policy, file=file)

    assert advice in site.manage("check", code=1)
    assert advice in site.manage("oblivio", "work", "--once", code=1)


def test_the_check_names_a_hook_that_cannot_be_imported(site):
    site.manage("migrate", "--run-syncdb")
    site.set("OBLIVIO['ON_EVENT'] = 'people.nothing'")
    assert "(oblivio.E001) OBLIVIO names 'people.nothing'" in site.manage("check", code=1)


def test_the_commands_use_the_projects_database(any_project):
    site = Site(any_project)
    assert "not checked until" in site.manage("migrate", "--run-syncdb")
    site.manage("shell", "-c", PEOPLE)
    [(ann,), bob] = site.query("SELECT id FROM people_person ORDER BY email")

    assert "people_note" in site.manage("oblivio", "plan", str(ann), "--settings", "settings")
    from_code = f"{CALL_COMMAND}; call_command('oblivio', 'plan', '{ann}', '--json')"
    assert '"people_note"' in site.manage("shell", "-c", from_code)
    site.manage("oblivio", "request", "not an id", "--no-such-flag", code=2)
    site.manage("oblivio", "request", str(ann), "--window", "0s")
    with site.start("oblivio_work") as worker:
        assert any("erased" in line for line in worker.stdout)
        worker.send_signal(signal.SIGTERM)
        assert "erased: 1" in worker.communicate()[0]

    assert worker.returncode == 0
    assert site.query("SELECT author_id FROM people_note") == [bob]
    assert site.query("SELECT id FROM people_person") == [bob]


def test_the_check_fails_on_a_table_without_a_rule_until_a_migration_is_due(site):
    site.manage("migrate", "--run-syncdb")
    assert "no issues" in site.manage("check")

    site.query("CREATE TABLE likes (person_id char(32) REFERENCES people_person (id))")
    assert "likes" in site.manage("check", code=1)
    site.manage("migrate", "sessions", "zero", "--skip-checks")
    site.manage("migrate")


def test_a_project_with_no_policy_can_migrate_and_draft_one_but_is_not_live(site):
    (site.folder / "oblivio.toml").unlink()
    site.manage("makemigrations")
    assert "oblivio.W002" in site.manage("migrate", "--run-syncdb")
    site.manage("migrate")
    assert "oblivio.E005" in site.manage("check", code=1)
    assert "answers: 503 503" in site.manage("shell", "-c", SIGN_IN)

    site.manage("oblivio", "init", "--subject", "people_person")
    assert "people_note" in (site.folder / "oblivio.toml").read_text()


def test_with_no_policy_yet_the_gate_is_off_in_development_and_in_tests(site):
    (site.folder / "oblivio.toml").unlink()
    site.set("DATABASES['default']['TEST'] = {'NAME': 'testing.db'}")
    site.manage("test", "-k", "test_a_user_can_sign_in", "-k", "test_the_gate_lets_a_user_in")
    site.set("DEBUG = True")
    site.manage("migrate", "--run-syncdb")
    assert "gate is off" in site.manage("check")
    output = site.manage("shell", "-c", SIGN_IN)
    assert "answers: 302 200" in output and output.count("The gate is off") == 1


@pytest.mark.parametrize("tombstone", ["", TOMBSTONE], ids=["deleted", "tombstone"])
@pytest.mark.parametrize("database", ["memory", *DATABASES])
def test_an_erased_user_is_not_saved_back(tmp_path, database, tombstone):
    site = Site(Project(tmp_path, "sqlite" if database == "memory" else database))
    if database == "sqlite":
        site.set("DATABASES['default']['TEST'] = {'NAME': 'testing.db'}")
        site.set("DATABASES['default']['OPTIONS'] = {'transaction_mode': 'IMMEDIATE'}")
    site.set("DATABASES['other'] = {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'other.db'}")
    policy = site.folder / "oblivio.toml"
    policy.write_text(policy.read_text().replace("[subject]\n", f"[subject]\n{tombstone}"))
    assert "Ran 18 tests" in site.manage("test", "--noinput", "stale")


@pytest.mark.parametrize(
    ("line", "id"),
    [
        ("OBLIVIO = {'POLICI': 'x'}", "E001"),
        ("OBLIVIO = {'DATABASE': 'other'}", "E001"),
        ("OBLIVIO = {'GATE_TIMEOUT': '5'}", "E001"),
        ("OBLIVIO = {'POLICY': None}", "E001"),
        ("MIDDLEWARE.reverse()", "E002"),
        ("del AUTHENTICATION_BACKENDS", "W001"),
    ],
)
def test_the_check_finds_a_wrong_setting(site, line, id):
    site.set(line)
    assert f"oblivio.{id}" in site.manage("check", "--fail-level", "WARNING", code=1)


@pytest.mark.parametrize(
    ("vendor", "database", "url"),
    [
        ("sqlite", {"NAME": "file:memorydb_default?mode=memory&cache=shared"}, ":memory:"),
        ("sqlite", {"NAME": "file:/data/a%20b.db?cache=private"}, "/data/a b.db"),
        (
            "postgresql",
            {"NAME": "app", "USER": "a@b", "PASSWORD": "p/#?", "HOST": "::1", "PORT": 6432},
            "postgres://a%40b:p%2F%23%3F@[::1]:6432/app",
        ),
        (
            "postgresql",
            {"NAME": "app", "HOST": "/run/pg", "OPTIONS": {"pool": True, "options": "-c a=b"}},
            "postgres:///app?options=-c%20a%3Db&host=%2Frun%2Fpg",
        ),
        (
            "mysql",
            {"NAME": "app", "HOST": "db", "OPTIONS": {"user": "me", "ssl": {"ca": "ca.pem"}}},
            "mysql://me@db/app?ssl-ca=ca.pem",
        ),
        ("mysql", {"NAME": "app", "HOST": "/run/my"}, "mysql://localhost/app?socket=%2Frun%2Fmy"),
    ],
)
def test_a_database_setting_becomes_a_url(vendor, database, url):
    assert url_of(vendor, database) == url

"""The wheel, installed outside the checkout, with no Rust and no package index."""

import os
import subprocess
import sys
import zipfile

import pytest
from conftest import ANN

import oblivio

USE = """
import oblivio, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
with connection:
    oblivio.Oblivio().erase_within(connection, 1)
"""


@pytest.fixture
def wheel():
    return os.environ.get("OBLIVIO_TEST_WHEEL") or pytest.skip("no wheel; run scripts/test-python")


def test_it_installs_and_has_the_command_and_the_client(wheel, project, tmp_path):
    programs = tmp_path / "venv/bin"

    def run(*command, code=0, **more):
        environment = {"PATH": str(programs), "HOME": str(tmp_path), **more}
        ended = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert ended.returncode == code, ended.stderr
        return ended.stdout + ended.stderr

    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(
        sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-index", wheel
    )

    assert "receipt" in run("oblivio", "demo").lower()
    assert run("python", "-m", "oblivio", "--version") == f"oblivio {oblivio.__version__}\n"
    run("oblivio", "no-such-command", code=2)
    assert "own command" in run("oblivio", code=1, OBLIVIO_BINARY=str(programs / "oblivio"))
    after = project.without(ANN)
    run("python", "-c", USE, project.url)
    assert project.contents() == after


def test_it_has_types_templates_and_licences_and_needs_nothing(wheel):
    with zipfile.ZipFile(wheel) as archive:
        files = {name.rpartition("/")[2]: name for name in archive.namelist()}
        assert {"py.typed", "delete.html", "LICENSE-MIT", "LICENSE-APACHE"} <= files.keys()
        assert b"==== sqlx " in archive.read(files["LICENSE-THIRD-PARTY"])
        assert b"Requires-Dist" not in archive.read(files["METADATA"])
    assert "-any" not in wheel

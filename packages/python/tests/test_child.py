"""The binary's life: its start, its death, threads and forks."""

import gc
import os
import platform
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import eventually
from sabotage import child_of

import oblivio

FORKS = """
import os, sys, time, oblivio
from sabotage import child_of
handle = oblivio.Oblivio(sys.argv[1])
case = handle.request(1).case
first = child_of(handle).pid
if (forked := os.fork()) == 0:
    assert handle.status(1).case == case and child_of(handle).pid != first
    sys.exit()
assert os.waitpid(forked, 0)[1] == 0
assert handle.status(1).case == case and child_of(handle).pid == first
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print(first, flush=True)
time.sleep(60)
"""


def is_running(pid):
    found = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return found.stdout.strip()[:1] not in ("", "Z")


def use_binary(monkeypatch, folder, content):
    binary = folder / "binary"
    binary.write_text(content)
    binary.chmod(0o755)
    monkeypatch.setenv("OBLIVIO_BINARY", str(binary))


def test_threads_share_one_child_and_each_gets_its_own_answer(project):
    with oblivio.Oblivio(project.policy) as handle, ThreadPoolExecutor(8) as pool:

        def ask(id):
            return handle.accounts([id])[0].id, child_of(handle).pid

        ids, children = zip(*pool.map(ask, range(100)), strict=True)
    assert ids == tuple(map(str, range(100))) and len(set(children)) == 1


def test_a_fork_gets_its_own_child_and_none_outlives_a_killed_parent(project):
    command = [sys.executable, "-c", FORKS, project.policy]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parent, **pipes) as parent:
        child = int(parent.stdout.readline())
        assert is_running(child)
        parent.kill()
        eventually(lambda: not is_running(child))


def test_the_child_ends_with_its_handle(project):
    closed, dropped = oblivio.Oblivio(project.policy), oblivio.Oblivio(project.policy)
    children = [child_of(closed), child_of(dropped)]
    assert closed.now() <= dropped.now()
    closed.close()
    del dropped
    gc.collect()
    assert [child.poll() for child in children] == [0, 0]
    with pytest.raises(oblivio.InputError, match="closed"):
        closed.now()


def test_a_child_that_dies_fails_its_calls_and_is_replaced(project):
    with oblivio.Oblivio(project.policy) as handle:
        case = handle.request(1).case
        threading.Timer(0.2, child_of(handle).kill).start()
        with pytest.raises(oblivio.ChildDiedError, match="by signal 9"):
            handle.work()
        assert handle.status(1).case == case


def test_a_state_in_memory_is_not_silently_replaced_by_an_empty_one(handle):
    handle.request(1)
    threading.Timer(0.2, child_of(handle).kill).start()
    with pytest.raises(oblivio.ChildDiedError):
        handle.work()
    with pytest.raises(oblivio.ChildDiedError, match="state in memory is lost"):
        handle.gate_account(1)


@pytest.mark.parametrize(
    "reason", ["short", "more than a pipe holds " * 50_000], ids=["short", "long"]
)
def test_a_child_that_hangs_is_killed_and_replaced(project, reason):
    with oblivio.Oblivio(project.policy, hang_timeout=1.5) as handle:
        handle.now()
        child = child_of(handle)
        child.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, child.pid, os.WSTOPPED)
        with pytest.raises(oblivio.TimedOutError):
            handle.gate_account(1, timeout=0.1)
        with pytest.raises(oblivio.ChildHungError):
            handle.request(1, reason=reason)
        assert child.wait(5) == -signal.SIGKILL
        assert handle.status(1).case is None


@pytest.mark.parametrize(
    ("content", "kind", "words"),
    [
        ('#!/bin/sh\necho \'{"version":"9.9.9"}\'; cat', oblivio.VersionMismatchError, "9.9.9"),
        ("#!/bin/sh\necho hello", oblivio.VersionMismatchError, "not Oblivio"),
        ("#!/bin/sh\nexit 2", oblivio.ChildDiedError, "exit code 2"),
        ("#!/bin/sh\nexec sleep 60", oblivio.ChildHungError, "no sign of life"),
        ("\x7fELF for another processor", oblivio.UnsupportedPlatformError, "not a program for"),
    ],
    ids=["version", "stranger", "exit", "silence", "platform"],
)
def test_a_wrong_binary_is_a_typed_error(project, monkeypatch, content, kind, words):
    use_binary(monkeypatch, project.folder, content)
    with oblivio.Oblivio(project.policy, hang_timeout=1) as handle:
        with pytest.raises(kind, match=words):
            handle.now()


def test_a_missing_binary_is_noticed_at_the_first_call(project, monkeypatch):
    monkeypatch.setenv("OBLIVIO_BINARY", str(project.folder / "missing"))
    handle = oblivio.Oblivio(project.policy)
    with pytest.raises(oblivio.BinaryNotFoundError, match="not a file"):
        handle.now()
    monkeypatch.delenv("OBLIVIO_BINARY")
    with pytest.raises(oblivio.BinaryNotFoundError, match="install the wheel"):
        handle.now()
    monkeypatch.setattr(platform, "machine", lambda: "s390x")
    with pytest.raises(oblivio.UnsupportedPlatformError, match="s390x"):
        handle.now()


def test_the_env_file_beside_the_policy_is_read(project):
    project.policy.write_text(project.policy.read_text().replace(project.url, "env:APP_DATABASE"))
    (project.folder / ".env").write_text(f"APP_DATABASE={project.url}\n")
    with oblivio.Oblivio(project.policy) as handle:
        assert handle.accounts([1])[0].has_row

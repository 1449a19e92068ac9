"""Hooks, and the application's own stores and providers."""

import asyncio
import zipfile
from datetime import timedelta

import pytest
from conftest import ANN, eventually

import oblivio

STORE = '[stores.files]\nkind = "custom"\nerase = "files/{users.id}/*"\n'
PROVIDER = '[providers.login]\nkind = "custom"\nid = "user-{users.id}"\n'


class Files(oblivio.Store):
    def __init__(self):
        self.objects = {"files/1/a": b"\x00\xff", "files/1/b": b"", "files/12/a": b"not hers"}

    def find(self, targets):
        return (key for key in self.objects if any(target.covers(key) for target in targets))

    async def remove(self, keys, operation):
        return [self.objects.pop(key, None) for key in keys]

    def download(self, key):
        return self.objects.get(key)


class Login(oblivio.Provider):
    def __init__(self):
        self.users, self.revoked = {"user-1": "active", "user-2": "active"}, []

    def look_up(self, id):
        return self.users.get(id, "absent")

    def suspend(self, id, operation):
        self.users[id] = "blocked"

    def reinstate(self, id, operation):
        self.users[id] = "active"

    def revoke_sessions(self, id, operation):
        self.revoked.append(id)

    def delete(self, id, operation):
        self.users.pop(id, None)


def test_a_store_and_a_provider_lose_only_what_is_hers(project):
    project.add(STORE + PROVIDER)
    files, login = Files(), Login()
    with oblivio.Oblivio(
        project.policy, stores={"files": files}, providers={"login": login}
    ) as handle:
        assert handle.check()
        handle.request(1)
        assert (login.users["user-1"], login.revoked) == ("blocked", ["user-1"])
        handle.cancel(1)
        assert login.users["user-1"] == "active"
        [report] = handle.erase([1])
    assert report.outside["stores.files"].erased == 2
    assert (list(files.objects), login.users) == (["files/12/a"], {"user-2": "active"})


def test_a_stores_files_are_exported(project):
    project.add(STORE)
    project.policy.write_text(
        oblivio.Oblivio(project.policy).update_draft().text.split("[review]")[0]
    )
    with oblivio.Oblivio(project.policy, stores={"files": Files()}) as handle:
        assert handle.export(1, project.folder / "ann.zip").files == 2
    with zipfile.ZipFile(project.folder / "ann.zip") as archive:
        assert archive.read("files/files/files/1/a") == b"\x00\xff"


def test_a_store_that_finds_someone_elses_key_removes_nothing(project):
    class Careless(Files):
        def find(self, targets):
            return list(self.objects)

    project.add(STORE)
    files = Careless()
    with oblivio.Oblivio(project.policy, stores={"files": files}) as handle:
        assert "not asked for" in handle.erase([1])[0].error
    assert files.objects == Files().objects


def test_a_provider_that_could_not_undo_a_suspension_is_refused():
    class OneWay(Login):
        reinstate = oblivio.Provider.reinstate

    with pytest.raises(oblivio.InputError, match="both"):
        oblivio.Oblivio(providers={"login": OneWay()})


def test_a_hook_that_raises_holds_the_erasure_back_and_is_not_quoted(project, caplog):
    rows, notices, stages = [], [], []

    def before_erase(event):
        rows.append(handle.accounts([event.subject])[0].has_row)
        if len(rows) == 1:
            raise RuntimeError("ann@example.test")

    posts, after = project.contents()["posts"], project.without(ANN)
    hooks = {
        "before_erase": before_erase,
        "on_notice": notices.append,
        "on_progress": stages.append,
    }
    with oblivio.Oblivio(project.policy, state="memory", **hooks) as handle:
        [report] = handle.erase([1])
        assert report.error and project.contents()["posts"] == posts
        handle.set_clock(handle.now() + timedelta(hours=2))
        assert handle.work_once().erased == 1
    assert rows == [True, True] and project.contents() == after
    assert "RuntimeError" in caplog.text and "ann@" not in caplog.text + report.error + str(notices)
    assert report.case in {notice.case for notice in notices}
    assert "erasing" in {progress.stage for progress in stages}


def test_a_slow_hook_is_not_taken_for_a_hang(project):
    seen = []

    async def on_event(event):
        await asyncio.sleep(0 if seen else 3)
        seen.append(event.kind)

    with oblivio.Oblivio(project.policy, on_event=on_event, hang_timeout=2) as handle:
        handle.request(1)
        eventually(lambda: seen == ["profile_suspended", "sessions_revoked"])


def test_with_asyncio_a_hook_runs_on_the_callers_loop_and_may_make_calls(project):
    seen = []

    async def on_event(event):
        seen.append((asyncio.get_running_loop(), (await handle.status(event.subject)).case))

    async def main():
        async with handle:
            return asyncio.get_running_loop(), (await handle.request(1)).case

    handle = oblivio.AsyncOblivio(project.policy, on_event=on_event)
    assert [asyncio.run(main())] * 2 == seen

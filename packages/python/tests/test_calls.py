"""Each call, and the results and errors that it gives."""

import asyncio
import inspect
import re
import threading
import zipfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from conftest import ANN, eventually
from sqlalchemy import Column, Integer
from sqlalchemy.orm import declarative_base

import oblivio
from oblivio import Case, Identifier


def skip_ahead(handle, **period):
    handle.set_clock(handle.now() + timedelta(**period))


def test_both_handles_have_every_call_of_the_protocol():
    page = (Path(__file__).parents[3] / "docs/rpc.md").read_text()
    table = page.partition("## Calls")[2].partition("## Questions")[0]
    cells = [line.split("|")[1] for line in table.splitlines() if line.startswith("| `")]
    names = set(re.findall(r"`(\w+)`", " ".join(cells))) - {"open"}
    assert len(names) > 50
    for name in names:
        assert not inspect.iscoroutinefunction(getattr(oblivio.Oblivio, name))
        assert inspect.iscoroutinefunction(getattr(oblivio.AsyncOblivio, name))
        assert getattr(oblivio.Oblivio, name).__doc__


def test_a_request_is_erased_when_the_clock_passes_its_window_and_gets_a_receipt(project, handle):
    after, signed_in = project.without(ANN), datetime.now(UTC)
    assert handle.gate(1, signed_in)

    opened = handle.request(1, window=timedelta(days=2), received=date.today(), by="support")
    assert (opened.state, opened.due_at - opened.opened_at) == ("pending", timedelta(days=2))
    assert not handle.gate(1, signed_in.timestamp()) and handle.gate(2, None)
    assert handle.gate_claim("1", signed_in).refusal == "suspended"
    assert handle.standing(1).case == opened.case
    assert handle.subject_of(opened.case) == "1"
    assert [one.case for one in handle.cases(states=["pending"])] == [opened.case]
    assert handle.overview().cases["pending"] == 1
    assert handle.work_once().erased == 0

    skip_ahead(handle, days=3)
    assert handle.rehearse().reports[0].tables["posts"].deleted == 2
    assert handle.work_once().erased == 1
    assert project.contents() == after
    for _ in range(3):
        skip_ahead(handle, days=8)
        handle.work_once()
    assert handle.status(Case(opened.case)).scan.residue == []
    assert [line.on_time for line in handle.requests(from_=date(2020, 1, 1))] == ["yes"]

    receipt, key = handle.receipt(1), handle.public_key()
    elsewhere = oblivio.Oblivio("no-such-policy.toml")
    assert elsewhere.verify_receipt(receipt, key).tables["posts"].deleted == 2
    with pytest.raises(oblivio.Error, match="signature"):
        elsewhere.verify_receipt(receipt.replace('"deleted":2', '"deleted":3'), key)
    assert not (project.folder / ".oblivio").exists()


def test_requests_are_cancelled_by_id_by_token_and_together(project, handle):
    before = project.contents()
    asking = {"session": "a secret", "session_until": handle.now() + timedelta(minutes=10)}
    first = handle.request_own(Identifier("bob@example.test"), **asking).case
    assert handle.standing(2, session="a secret").has_asked
    assert not handle.standing(2, session="another").has_asked
    token = handle.cancel_token(first)
    assert handle.status_by_token(token).can_be_cancelled
    assert handle.cancel_by_token(token).state == "cancelled"
    assert handle.cancel_by_token("not a token") is None

    both = handle.request_all([1, 2, 77])
    assert [one.state for one in both] == ["pending", "pending", None]
    with pytest.raises(oblivio.RefusedError) as raised:
        handle.cancel_by_token(token)
    assert (raised.value.stale, raised.value.case) == ("newer_request", both[1].case)
    assert handle.approve([1])[0].case == both[0].case
    assert handle.cancel(1, reason="changed her mind").changed
    assert handle.cancel_all([2])[0].changed
    assert project.contents() == before


def test_holds_and_suspensions(project, handle):
    before = project.contents()
    shown = handle.add_hold(1, reason="a lawsuit", by="counsel")
    assert [(hold.subject, hold.by) for hold in handle.holds()] == [("1", "counsel")]
    assert "a lawsuit" in handle.erase([1])[0].refused
    handle.add_hold(1, reason="another")
    with pytest.raises(oblivio.RefusedError) as raised:
        handle.lift_hold(1, if_revision=shown.revision)
    assert raised.value.stale == "changed"
    assert handle.lift_hold(1).hold is None

    assert handle.suspend(2).suspended and not handle.gate_account(2)
    assert not handle.reinstate(2).suspended
    assert handle.revoke(2).revoked_at is not None
    assert project.contents() == before


def test_staff_see_and_confirm_a_manual_step(project):
    project.add('[providers.crm]\nkind = "manual"\nid = "{@email}"\ninstructions = "Shred it."\n')
    after = project.without({"users": [2], "posts": [3], "mails": [2]})
    with oblivio.Oblivio(project.policy, state="memory", real_in_tests=["crm"]) as handle:
        assert handle.erase([2])[0].outside["providers.crm"].manual == 1
        [step] = handle.manual_steps(2)
        assert (step.provider, step.id) == ("crm", "bob@example.test")
        summary = handle.confirm_manual(2, "crm", by="eve", if_revision=step.revision)
        assert summary.outside["providers.crm"].confirmed == 1
        with pytest.raises(oblivio.RefusedError):
            handle.confirm_manual(2)
    assert project.contents() == after


def test_an_erasure_is_planned_scanned_accepted_and_replayed(project, handle):
    project.add('[events]\nsubscriber = false\nrecords = ["posts"]\n')
    project.execute("UPDATE posts SET body = 'write to bob@example.test' WHERE id = 1")
    after = project.without({"users": [2], "posts": [3], "mails": [2]})
    [before] = handle.accounts([2])

    assert {step.table for step in handle.plan([2])[0].steps} == {"users", "posts", "mails"}
    [report] = handle.erase([2])
    assert [(place.table, place.column) for place in report.residue] == [("posts", "body")]
    assert handle.verify(2, identifiers=["bob@example.test"]).found
    assert [record.key for _, record in handle.records(2)] == [{"id": 3}]
    assert handle.accept(2, reason="her own words").case == report.case
    assert handle.replay().checked == 1
    assert project.contents() == after

    project.execute("INSERT INTO users VALUES (2, 'new@example.test', 1)")
    assert handle.is_replaced(before, *handle.accounts([2]))
    assert not handle.is_replaced(before, before)


def test_a_draft_exports(project, handle, tmp_path, monkeypatch):
    project.policy.unlink()
    drafter = oblivio.Oblivio(project.policy, database_url=project.url)
    draft = drafter.draft(subject="users")
    project.policy.write_text(re.sub(r"(?s)\n\[review\].*?(?=\n\[|$)", "", draft.text))
    assert draft.subject == "users" and not drafter.update_draft().is_changed

    with oblivio.Oblivio(project.policy, database_url=project.url, state="memory") as handle:
        assert "users" in handle.graph("dot")
        monkeypatch.chdir(tmp_path)
        assert handle.export(2, "bob.zip").rows > 0
        assert handle.verify_export("bob.zip", handle.public_key()).rows["users"] == 1
        export = handle.request_export(2).export
        handle.work_once()
        assert handle.export_status(export).state == "ready"
        assert handle.download(export, "later.zip") == Path("later.zip").stat().st_size
    with zipfile.ZipFile("later.zip") as archive:
        users = archive.read("tables/users.json")
    assert b"bob@example.test" in users and b"big@example.test" not in users


def test_the_state_its_keys_and_its_ledger(project, handle):
    ledger = project.folder / "ledger"
    with oblivio.Oblivio(project.policy) as lasting:
        lasting.erase([1])
        assert lasting.create_api_key("site", ["gate"])
        lasting.revoke_api_key("site")
        assert [(key.scopes, bool(key.revoked_at)) for key in lasting.api_keys()] == [
            (["gate"], True)
        ]
        lasting.rotate_key()
        lasting.rebind(also=True)
        assert lasting.export_ledger(ledger) == 1
        assert lasting.import_ledger(ledger).known == 1
        with pytest.raises(oblivio.InputError, match="in memory"):
            lasting.set_clock(datetime.now(UTC))
    with pytest.raises(oblivio.Error, match="drill"):
        handle.drill(("a", "b"), ("c", "d"))


def test_orphans_are_listed_and_then_removed(project, request):
    project.add('[stores.files]\nkind = "folder"\npath = "files"\nerase = "of/{users.id}.png"\n')
    (folder := project.folder / "files/of").mkdir(parents=True)
    for id in 1, 2, 77:
        (folder / f"{id}.png").touch()
    handle = oblivio.Oblivio(project.policy, state="memory", real_in_tests=["files"])
    request.addfinalizer(handle.close)
    handle.set_clock(datetime.now(UTC) + timedelta(days=2))

    assert [(one.orphans, one.removed) for one in handle.orphans()] == [(["of/77.png"], 0)]
    assert handle.orphans("files", remove=True, min_age=timedelta(hours=1))[0].removed == 1
    assert sorted(file.name for file in folder.iterdir()) == ["1.png", "2.png"]


def test_a_policy_that_is_wrong_gives_its_findings_and_can_be_mended(project, handle):
    good = project.policy.read_text()
    project.add("nonsense = [")
    with pytest.raises(oblivio.PolicyError):
        handle.status(1)

    project.policy.write_text(good)
    assert handle.check()
    project.execute("CREATE TABLE likes (user_id BIGINT REFERENCES users (id))")
    checked = handle.check(offline=True)
    assert not checked and "likes" in checked.findings[0].message
    with pytest.raises(oblivio.PolicyError, match="likes") as raised:
        handle.erase([1])
    assert raised.value.checked.findings[0].code == checked.findings[0].code


@pytest.mark.parametrize(
    "wrong",
    [
        lambda handle: handle.erase("12"),
        lambda handle: handle.erase(1),
        lambda handle: handle.erase([True]),
        lambda handle: handle.request(1.0),
        lambda handle: handle.request(None),
        lambda handle: handle.request("ann@example.test"),
        lambda handle: handle.request("ann\ud800"),
        lambda handle: handle.request(1, reason=object()),
        lambda handle: handle.request(1, windwo="0s"),
        lambda handle: handle.request(1, window=timedelta(days=-1)),
        lambda handle: handle.gate(1, datetime.now()),
        lambda handle: oblivio.Oblivio(state="state.db"),
    ],
)
def test_a_wrong_argument_changes_nothing_and_is_not_quoted(project, handle, wrong):
    before = project.contents()
    with pytest.raises(oblivio.InputError) as raised:
        wrong(handle)
    assert not re.search(r"\bann\b", str(raised.value))
    assert project.contents() == before and handle.cases() == []


def test_an_orms_object_is_refused_with_what_to_pass_instead(handle):
    class User(declarative_base()):
        __tablename__ = "users"
        key = Column(Integer, primary_key=True)

    with pytest.raises(oblivio.InputError, match="not a User; pass its primary key"):
        handle.request(User(key=1))


def test_an_unknown_account_is_not_found(handle):
    with pytest.raises(oblivio.NotFoundError):
        handle.request(77)


def test_the_worker_runs_until_it_is_stopped(project, handle):
    after, stop, totals = project.without(ANN), threading.Event(), []
    handle.request(1, window="0s")
    worker = threading.Thread(target=lambda: totals.append(handle.work(stop)))
    worker.start()
    eventually(lambda: handle.status(1).erased_at)
    stop.set()
    worker.join()
    assert totals[0].erased == 1 and project.contents() == after


def test_with_asyncio_calls_run_side_by_side_and_the_worker_ends_either_way(project):
    async def main():
        async with oblivio.AsyncOblivio(project.policy) as handle:
            summaries = await asyncio.gather(handle.request(1), handle.request(2))
            assert [await handle.subject_of(one.case) for one in summaries] == ["1", "2"]
            stop = asyncio.Event()
            asyncio.get_running_loop().call_later(0.2, stop.set)
            assert (await handle.work(stop)).failed == 0
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(handle.work(), 0.2)
            assert (await handle.cancel(1)).state == "cancelled"

    asyncio.run(main())

//! A store or a provider that fails: the account stays off, and a later run finishes the work.

use std::fs;

use anyhow::{Result, ensure};
use oblivio_testkit::fakes::{Fake, Fault, Rest};
use oblivio_testkit::{Output, Receiver, Response};

use crate::fixture::{ANN, App, HOUR, Layout, cut_off, on_both, without};
use crate::places::{
    ANNS_FILES, ANNS_LOGIN, LOGINS, OTHERS_FILES, anns_login, provider, sign_in_service,
    with_uploads, without_ann,
};

/// Fails if the output, the case's history or the state gives away an id, a key or a secret.
fn ensure_discreet(app: &App, output: &Output) -> Result<()> {
    let (history, state) = (app.run("status 1 --history --json", 0)?, app.state_contents()?);
    for text in [ANNS_LOGIN, Rest::KEY, ANN[0], "diary", "avatars/1"] {
        ensure!(!output.says(text), "{text} is in {output}");
        ensure!(!history.says(text), "{text} is in {history}");
        ensure!(state.tables_holding(text).is_empty(), "{text} is in the state");
    }
    Ok(())
}

/// Has the service fail requests of this method, with an answer that quotes them.
fn fail(service: &Fake<Rest>, method: &'static str) {
    service.fail(move |request| {
        let body = format!(r#"{{"error": "{} with {}"}}"#, request.target, Rest::KEY);
        let answer = Response::status(500).header("retry-after", "0").body(body);
        (request.method == method).then_some(Fault::Answer(answer))
    });
}

#[test]
fn a_failing_store_is_finished_by_the_next_run_although_the_rows_are_gone() -> Result<()> {
    on_both(|layout| {
        let service = sign_in_service()?;
        let app = with_uploads(layout, LOGINS, &provider("sign_in", &service))?;
        let [folder, away] = ["uploads", "away"].map(|name| app.project.folder().join(name));
        fs::rename(&folder, &away)?;

        ensure_discreet(&app, &app.run_saying("erase 1 --yes", 1, "stores.uploads")?)?;
        app.ensure_standing(1, "erasing/failed")?;
        app.ensure_changed_as_by(&without_ann())?;
        assert_eq!(anns_login(&service)?, "deleted");
        app.run("cancel 1", 3)?;
        ensure!(app.project.run_line("verify 1")?.code != 0, "a silent store passes for clean");

        fs::rename(&away, &folder)?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_standing(1, "settling")?;
        app.ensure_uploads(&[&OTHERS_FILES])?;
        app.run_saying("status 1 --history", 0, "rows deleted")?;
        app.close()?;
        let receipt = app.json("receipt show 1")?["receipt"].take();
        assert_eq!(receipt["tables"]["attachments"]["deleted"], 2, "{receipt}");
        assert_eq!(receipt["outside"]["stores.uploads"]["erased"], ANNS_FILES.len(), "{receipt}");
        assert_eq!(receipt["outside"]["providers.sign_in"]["erased"], 1, "{receipt}");
        assert_eq!(receipt["outside"]["providers.sign_in"]["absent"], 0, "{receipt}");
        app.ensure_changed_as_by(&without_ann())
    })
}

#[test]
fn a_failing_provider_is_finished_by_the_worker_although_the_rows_are_gone() -> Result<()> {
    on_both(|layout| {
        let service = sign_in_service()?;
        let app = with_uploads(layout, LOGINS, &provider("sign_in", &service))?;
        fail(&service, "DELETE");
        app.run("request 1 --window 0s", 0)?;

        ensure_discreet(&app, &app.run_saying("work --once", 1, "providers.sign_in")?)?;
        app.ensure_standing(1, "erasing/failed")?;
        assert_eq!(anns_login(&service)?, "suspended, signed out");
        app.ensure_uploads(&[&OTHERS_FILES])?;
        app.ensure_changed_as_by(&without_ann())?;

        service.mend();
        app.run("work --once", 0)?;
        app.ensure_standing(1, "settling")?;
        assert_eq!(anns_login(&service)?, "deleted");
        app.ensure_changed_as_by(&without_ann())
    })
}

#[test]
fn a_request_stands_when_the_provider_is_down_and_the_worker_catches_up() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    service.fail_with(503);
    ensure_discreet(&app, &app.run("request 1", 1)?)?;
    app.ensure_standing(1, "pending/failed")?;
    app.ensure_changed_as_by(&cut_off("1"))?;

    service.mend();
    app.run("work --once", 0)?;
    app.ensure_standing(1, "pending")?;
    assert_eq!(anns_login(&service)?, "suspended, signed out");
    Ok(())
}

#[test]
fn a_cancel_that_the_provider_missed_is_finished_by_the_worker() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    app.run("request 1", 0)?;
    fail(&service, "PATCH");
    ensure_discreet(&app, &app.run("cancel 1", 1)?)?;

    service.mend();
    app.work_after(15 * 24 * HOUR)?;
    app.ensure_standing(1, "cancelled")?;
    assert_eq!(anns_login(&service)?, "signed out");
    app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")
}

#[test]
fn a_suspension_whose_reply_was_lost_is_lifted_by_a_cancel() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    service.fail(|request| (request.method == "PATCH").then_some(Fault::LostReply));
    ensure_discreet(&app, &app.run("request 1", 1)?)?;

    service.mend();
    app.run("work --once", 0)?;
    app.run("cancel 1", 0)?;
    assert_eq!(anns_login(&service)?, "signed out");
    Ok(())
}

#[test]
fn a_deletion_that_is_accepted_but_not_done_is_a_failure() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    service.fail(|it| (it.method == "DELETE").then(|| Fault::Answer(Response::status(204))));
    app.run_saying("erase 1 --yes", 1, "still has the user")?;
    app.ensure_standing(1, "erasing/failed")
}

#[test]
fn one_users_failure_at_a_provider_stops_no_other_case() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    service.fail(|request| {
        let is_refused = request.method == "DELETE" && request.target.ends_with(ANNS_LOGIN);
        is_refused.then(|| Fault::Answer(Response::status(422)))
    });
    app.run("erase 1 2 --yes", 1)?;
    app.ensure_standing(1, "erasing/failed")?;
    app.ensure_standing(2, "settling")?;
    assert_eq!(Vec::from_iter(service.state().users.keys()), [ANNS_LOGIN, "idp_3_k7"]);
    app.ensure_changed_as_by(&without("1, 2"))
}

#[test]
fn a_store_that_cannot_be_seen_does_not_pass_for_one_without_traces() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, &without_ann(), "")?;
    app.edit_policy("path = 'uploads'", "path = 'unmounted'")?;
    app.run_saying("erase 1 --yes --no-scan", 1, "stores.uploads")?;
    app.run_saying("erase 1 --yes", 1, "stores.uploads").map(drop)
}

#[test]
fn saved_keys_that_no_template_reads_any_more_keep_the_case_open() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    app.edit_policy("path = 'uploads'", "path = 'unmounted'")?;
    app.run("erase 1 --yes", 1)?;
    app.edit_policy("path = 'unmounted'", "when = 'id > 0'\npath = 'uploads'")?;
    app.run_saying("erase 1 --yes", 4, "attachments.file")?;
    app.work_after(2 * HOUR)?;
    app.ensure_standing(1, "settling/residue")?;

    app.edit_policy("when = 'id > 0'\n", "")?;
    app.work_after(48 * HOUR)?;
    app.ensure_standing(1, "closed")?;
    app.ensure_uploads(&[&OTHERS_FILES])
}

#[test]
fn a_purge_that_fails_in_a_later_pass_is_sent_again() -> Result<()> {
    let cdn = Receiver::start()?;
    let policy = format!(
        "drafts.author = 'delete users'\n[stores.cdn]\nkind = 'webhook'\nurl = '{}'
         secret = 'whsec_{}'\nerase = ['drafts/{{drafts.file}}']",
        cdn.url("/purge"),
        "dGVzdHMt".repeat(4)
    );
    let setup = "CREATE TABLE drafts (id integer PRIMARY KEY, author integer, file text);";
    let app = App::extended(Layout::SQLITE, setup, &policy)?;
    app.run("erase 1 --yes", 0)?;
    app.db().execute("INSERT INTO drafts VALUES (1, 1, 'late')")?;
    cdn.answer(|_| Response::status(503).header("retry-after", "0"));
    app.run("erase 1 --yes", 1)?;

    cdn.answer(|_| Response::status(200));
    cdn.take();
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    let sent = cdn.take();
    assert_eq!(sent.len(), 1);
    assert!(String::from_utf8_lossy(&sent[0].body).contains("drafts/late"));
    Ok(())
}

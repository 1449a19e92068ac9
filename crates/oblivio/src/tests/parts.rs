//! A library's part of the policy, in a process that has it and in one that lacks it.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE, POLICY, SETUP, at_once, databases};
use super::memory::Memory;
use crate::{
    AttentionKind, BoxError, CaseState, CheckOptions, ErrorKind, Event, Origin, Part, Refusal,
    Severity, Status,
};

const TABLES: &str = "
CREATE TABLE oblivio_pins (id text PRIMARY KEY, user_id text NOT NULL);
CREATE TABLE oblivio_pins_seen (pin_id text NOT NULL REFERENCES oblivio_pins, reader integer REFERENCES users);
INSERT INTO oblivio_pins VALUES ('p', '1'), ('q', '2'), ('r', '10');
INSERT INTO oblivio_pins_seen VALUES ('p', 2), ('q', 1), ('q', 2);";

const PART: &str = r#"
[rules]
oblivio_pins.user_id = "delete @subject"
oblivio_pins_seen.pin_id = "delete"
oblivio_pins_seen.reader = "detach"

[stores.pictures]
kind = "custom"
erase = "pins/{oblivio_pins.id}/*"
"#;

const UNPINNING: &str = "
DELETE FROM oblivio_pins_seen WHERE pin_id = 'p'; DELETE FROM oblivio_pins WHERE id = 'p';
UPDATE oblivio_pins_seen SET reader = NULL WHERE reader = 1;";

const CUTTING_OFF: &str =
    "UPDATE users SET status = 'suspended' WHERE id = 1; DELETE FROM sessions WHERE user_id = 1;";

/// Its policy includes the part, and its handle lacks it.
fn including(backend: Backend, more: &str) -> Result<App> {
    let policy = format!("include = ['pins']\n{POLICY}{more}");
    App::custom((backend, backend), &format!("{SETUP}{TABLES}"), &policy)
}

fn part(pictures: &Memory) -> Part {
    Part::new("pins", PART).with_store("pictures", pictures.clone())
}

fn findings(app: &App) -> Result<Vec<(&'static str, Severity)>> {
    let checked = app.run(app.oblivio.check(&CheckOptions::default()))?;
    let found = checked.findings.iter().filter(|finding| finding.code != "no-index");
    Ok(found.map(|finding| (finding.code, finding.severity)).collect())
}

#[derive(Clone, Default)]
struct Calls(Arc<Mutex<Vec<String>>>);

impl Calls {
    fn cleaner(
        &self,
        name: &'static str,
    ) -> impl Fn(Event) -> std::future::Ready<Result<(), BoxError>> + use<> {
        let calls = self.clone();
        move |event| {
            calls.0.lock().unwrap().push(format!("{name} {}", event.subject));
            std::future::ready(Ok(()))
        }
    }

    fn made(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

#[test]
fn its_rules_and_its_store_take_only_the_subjects_and_its_cleaner_comes_last() -> Result<()> {
    for backend in databases() {
        let (mut app, calls) = (including(backend, "")?, Calls::default());
        let pictures = Memory::of(&["pins/p/a", "pins/q/a", "pins/r/a"]);
        let part = part(&pictures).before_erase(calls.cleaner("part"));
        app.oblivio = app.oblivio.clone().with_part(part)?.before_erase(calls.cleaner("own"));
        assert_eq!(findings(&app)?, []);

        let reports = app.run(app.oblivio.erase(&["1"], &Default::default()))?;
        assert_eq!(reports[0].status(), Status::Done, "{reports:?}");
        assert_eq!(calls.made(), ["own 1", "part 1"]);
        assert_eq!(pictures.names(), ["pins/q/a", "pins/r/a"]);
        app.ensure_changed_as_by(&format!("{UNPINNING}{ERASURE}"))?;
    }
    Ok(())
}

#[test]
fn its_text_column_points_at_a_key_of_any_type() -> Result<()> {
    let uuids = ("0b5c3a52-7c1e-4f6a-9d41-00000000000a", "0b5c3a52-7c1e-4f6a-9d41-00000000000b");
    let keys = [("integer", ("1", "10")), ("uuid", uuids), ("text", ("ann", "anna"))];
    for (backend, (kind, (own, other))) in databases().flat_map(|db| keys.map(|key| (db, key))) {
        let setup = format!(
            "CREATE TABLE people (serial integer PRIMARY KEY, uid {kind} NOT NULL UNIQUE);
             CREATE TABLE oblivio_pins (id integer PRIMARY KEY, owner text NOT NULL);
             CREATE INDEX oblivio_pins_by_owner ON oblivio_pins (owner);
             INSERT INTO people VALUES (7, '{own}'), (8, '{other}');
             INSERT INTO oblivio_pins VALUES (1, '{own}'), (2, '{other}'), (3, 'no key'), (4, '7');"
        );
        let policy = "include = ['pins']\nsubject = { table = 'people', key = 'uid' }";
        let mut app = App::custom((backend, Backend::Sqlite), &setup, policy)?;
        let part = Part::new("pins", "rules.oblivio_pins.owner = 'delete @subject'");
        app.oblivio = app.oblivio.clone().with_part(part)?;

        let reports = app.run(app.oblivio.erase(&[own], &Default::default()))?;
        assert_eq!(reports[0].status(), Status::Done, "{backend}, {kind}: {reports:?}");
        app.ensure_changed_as_by(
            "DELETE FROM oblivio_pins WHERE id = 1; DELETE FROM people WHERE serial = 7",
        )
        .context(kind)?;
    }
    Ok(())
}

#[test]
fn no_row_goes_while_its_cleaner_fails() -> Result<()> {
    let mut app = including(Backend::Sqlite, "")?;
    let part = part(&Memory::default()).before_erase(async |_| Err("not now".into()));
    app.oblivio = app.oblivio.clone().with_part(part)?;
    let reports = app.run(app.oblivio.erase(&["1"], &Default::default()))?;
    assert!(reports[0].error.as_ref().is_some_and(|error| error.contains("included part")));
    app.ensure_changed_as_by(CUTTING_OFF)
}

#[test]
fn its_cleaner_does_not_stand_in_for_the_applications() -> Result<()> {
    let (mut app, calls) =
        (including(Backend::Sqlite, "[events]\nbefore_erase = true")?, Calls::default());
    let part = part(&Memory::default()).before_erase(calls.cleaner("part"));
    app.oblivio = app.oblivio.clone().with_part(part)?;
    let reports = app.run(app.oblivio.erase(&["1"], &Default::default()))?;
    assert_eq!((reports[0].status(), calls.made()), (Status::Failed, vec![]));
    app.ensure_changed_as_by(CUTTING_OFF)
}

#[test]
fn it_is_added_once_and_only_to_a_policy_that_includes_it() -> Result<()> {
    let oblivio = including(Backend::Sqlite, "")?.oblivio;
    let stranger = oblivio.clone().with_part(Part::new("polls", "")).unwrap_err();
    assert_eq!(stranger.kind(), ErrorKind::Input);
    assert!(stranger.to_string().contains(r#"`include = ["polls"]`"#), "{stranger}");

    let again = oblivio.with_part(Part::new("pins", PART))?.with_part(Part::new("pins", PART));
    assert!(again.unwrap_err().to_string().contains("has the part `pins` already"));
    Ok(())
}

#[test]
fn a_mistake_in_it_is_shown_in_its_own_text() -> Result<()> {
    let policy = format!("include = ['pins', 'polls']\n{POLICY}");
    let app =
        App::custom((Backend::Sqlite, Backend::Sqlite), &format!("{SETUP}{TABLES}"), &policy)?;
    let oblivio = app.oblivio.clone().with_part(Part::new("pins", PART))?;
    let first_error = |toml: &str| match oblivio.clone().with_part(Part::new("polls", toml)) {
        Ok(oblivio) => app.run(oblivio.plan(&["1"], &Default::default())).unwrap_err(),
        Err(error) => error,
    };
    for (toml, code, line) in [
        ("# é\n[rules", "syntax", 2),
        ("[subject]", "unknown-key", 1),
        ("[rules]\n\nnotes.id = 'delte'", "bad-value", 3),
        ("[rules]\npolls.user_id = 'delete @subject'", "unknown-table", 2),
    ] {
        let error = first_error(toml);
        let checked = error.findings().context("no findings")?;
        let (first, drawn) = (&checked.findings[0], checked.render(false));
        assert_eq!((first.code, first.line, first.part.as_deref()), (code, line, Some("polls")));
        assert!(error.to_string().contains(&format!("line {line} of the part `polls`")), "{error}");
        assert!(drawn.contains(&format!("part polls:{line}")), "{drawn}");
    }
    Ok(())
}

#[test]
fn its_store_cannot_have_the_name_of_the_applications() -> Result<()> {
    let own = "[stores.pictures]\nkind = 'custom'\nerase = 'users/{users.id}/*'";
    let error = including(Backend::Sqlite, own)?.oblivio.with_part(Part::new("pins", PART));
    assert!(error.unwrap_err().to_string().contains("has a `stores.pictures` too"));

    let undeclared = Part::new("pins", "").with_store("pictures", Memory::default());
    let error = including(Backend::Sqlite, own)?.oblivio.with_part(undeclared);
    assert!(error.unwrap_err().to_string().contains("add `[stores.pictures]`"));
    Ok(())
}

#[test]
fn without_it_check_warns_and_nothing_plans_or_erases() -> Result<()> {
    for backend in databases() {
        let app = including(backend, "")?;
        assert_eq!(findings(&app)?, [("absent-part", Severity::Warning)]);
        for error in [
            app.run(app.oblivio.plan(&["1"], &Default::default())).unwrap_err(),
            app.run(app.oblivio.verify("1", &[""; 0])).unwrap_err(),
            app.run(app.oblivio.erase(&["1"], &Default::default())).unwrap_err(),
        ] {
            assert_eq!(error.kind(), ErrorKind::Policy);
            assert!(error.to_string().contains("the part `pins`"), "{error}");
        }
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn without_it_access_ends_and_returns_and_the_erasure_waits_for_a_process_with_it() -> Result<()> {
    for backend in databases() {
        let mut app = including(backend, "")?;
        let gate = app.run(app.oblivio.gate())?;
        let refusal = |app: &App| app.run(gate.check_account("1")).map(|answer| answer.refusal);
        let case = app.run(app.oblivio.request("1", &at_once()))?;
        assert_eq!((case.warnings, refusal(&app)?), (vec![], Some(Refusal::Suspended)));
        app.run(app.oblivio.cancel("1", &Origin::default()))?;
        assert_eq!(refusal(&app)?, None);

        app.run(app.oblivio.request("1", &at_once()))?;
        let worked = app.work()?;
        assert!(worked.erased == 0 && worked.misfit.is_some(), "{worked:?}");
        let case = app.status("1")?;
        assert_eq!(case.state, Some(CaseState::Pending));
        assert_eq!(case.attention.map(|attention| attention.kind), Some(AttentionKind::Policy));
        app.ensure_changed_as_by(CUTTING_OFF)?;

        let (pictures, calls) = (Memory::of(&["pins/p/a", "pins/q/a"]), Calls::default());
        let part = part(&pictures).before_erase(calls.cleaner("part"));
        app.oblivio = app.oblivio.clone().with_part(part)?;
        assert_eq!(app.work()?.erased, 1);
        assert_eq!(calls.made(), ["part 1"]);
        app.skip_hours(2);
        app.work()?;
        assert_eq!(app.state("1")?, Some(CaseState::Closed));
        assert_eq!(pictures.names(), ["pins/q/a"]);
        app.ensure_changed_as_by(&format!("{UNPINNING}{ERASURE}"))?;
    }
    Ok(())
}

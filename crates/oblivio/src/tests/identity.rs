//! A key that comes back, a hold that comes late, and a ledger that leaves the state.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE, at_once};
use crate::EventKind::{ProfileSuspended, SessionsRevoked};
use crate::{AttentionKind, CaseState, EraseOptions, Origin, RequestOptions};

#[test]
fn no_event_names_a_key_that_someone_else_has_by_then() -> Result<()> {
    let mut app = App::new(Backend::Sqlite)?;
    app.oblivio = app.oblivio.clone().before_erase(async |_| Err("it must not be called".into()));
    app.run(app.oblivio.request("1", &at_once()))?;
    let replaced = format!(
        "{ERASURE} INSERT INTO users VALUES (1, 'kim@example.test', 'active', '2030-05'); INSERT INTO notes VALUES (8, 1);"
    );
    app.db.execute(&replaced)?;
    assert_eq!((app.work()?.erased, app.heard()), (1, vec![ProfileSuspended, SessionsRevoked]));
    assert!(!app.status("1")?.suspended);
    app.ensure_changed_as_by(&replaced)
}

#[test]
fn a_hold_that_comes_while_the_worker_is_at_the_case_stops_it() -> Result<()> {
    let mut app = App::new(Backend::Sqlite)?;
    app.run(app.oblivio.request("1", &at_once()))?;
    let operator = app.oblivio.clone();
    app.oblivio = app.oblivio.clone().before_erase(move |_| {
        let operator = operator.clone();
        async move {
            Ok(operator
                .add_hold("1", &Origin::default().because("a court order"))
                .await
                .map(drop)?)
        }
    });
    app.run(app.oblivio.work_once())?;
    app.work()?;
    assert_eq!(app.status("1")?.attention.map(|it| it.kind), Some(AttentionKind::Hold));
    app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1; UPDATE users SET status = 'suspended' WHERE id = 1")
}

#[test]
fn an_imported_case_does_not_close_on_a_scan_that_could_not_search_and_holds_come_along()
-> Result<()> {
    let key = format!("[state]\nkey = '{}'", "k".repeat(32));
    let [old, new] = [(); 2].map(|()| App::extended((Backend::Sqlite, Backend::Sqlite), "", &key));
    let (old, new, mut ledger) = (old?, new?, Vec::new());
    old.run(old.oblivio.erase(&["1"], &EraseOptions::default()))?;
    old.run(old.oblivio.add_hold("2", &Origin::default().because("a court order")))?;
    old.run(old.oblivio.export_ledger(&mut ledger))?;

    new.db.execute(ERASURE)?;
    new.run(new.oblivio.import_ledger(&ledger[..]))?;
    new.skip_hours(2);
    new.work()?;
    let status = new.status("1")?;
    assert_eq!(
        (status.state, status.attention.map(|it| it.kind)),
        (Some(CaseState::Settling), Some(AttentionKind::Residue))
    );
    assert!(new.run(new.oblivio.request("2", &RequestOptions::default()))?.hold.is_some());
    Ok(())
}

#[test]
fn a_case_does_not_stand_for_a_later_account_or_for_one_that_stays() -> Result<()> {
    let app = App::new(Backend::Sqlite)?;
    let erased =
        app.run(app.oblivio.erase(&["1"], &EraseOptions::default()))?.remove(0).case.unwrap();
    assert_eq!(app.run(app.oblivio.subject_of(&erased))?, "1");
    app.db.execute("INSERT INTO users VALUES (1, 'kim@example.test', 'active', '2030-05')")?;
    app.run(app.oblivio.request("2", &at_once()))?;
    let cancelled = app.run(app.oblivio.cancel("2", &Origin::default()))?.case.unwrap();
    for case in [erased, cancelled] {
        assert_eq!(
            app.run(app.oblivio.subject_of(&case)).unwrap_err().kind(),
            crate::ErrorKind::Refused
        );
    }
    Ok(())
}

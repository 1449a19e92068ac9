//! Windows, later passes and retention periods, with a clock that is moved.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE, EXPIRY, at_once, databases};
use crate::{AttentionKind, CaseState, Origin, Receipt, RequestOptions};

const YEAR: i64 = 366 * 24;
const TRADES: &str = "CREATE TABLE trades (id integer PRIMARY KEY, buyer integer REFERENCES users, seller integer REFERENCES users);
                 INSERT INTO trades VALUES (1, 1, 2);";
const TRADE_RULES: &str =
    "trades.buyer = { action = 'detach', retain_for = '1y', reason = 'returns' }
                 trades.seller = { action = 'detach', retain_for = '5y', reason = 'warranty' }";

/// Account 1 is erased and its case is closed. Its invoice is on a clock.
fn closed(backend: Backend, setup: &str, rules: &str) -> Result<App> {
    let app = App::extended((backend, backend), setup, rules)?;
    app.run(app.oblivio.request("1", &at_once()))?;
    app.work()?;
    app.skip_hours(2);
    assert_eq!(app.work()?.closed, 1);
    Ok(app)
}

fn attention(app: &App) -> Result<Option<AttentionKind>> {
    Ok(app.status("1")?.attention.map(|attention| attention.kind))
}

#[test]
fn a_retained_row_goes_with_its_children_when_its_period_ends() -> Result<()> {
    for backend in databases() {
        let app = closed(backend, "", "")?;
        let (signed, key) =
            (app.run(app.oblivio.receipt("1"))?, app.run(app.oblivio.public_key())?);
        let retained = &Receipt::verify(signed.as_bytes(), &key)?.retained[0];
        assert_eq!((&*retained.until, &*retained.reason), ("2032-01-01T00:00:00Z", "tax law"));
        app.skip_hours(YEAR);
        assert_eq!(app.work()?.expired, 0);
        app.ensure_changed_as_by(ERASURE)?;
        app.skip_hours(YEAR);
        assert_eq!((app.work()?.expired, app.work()?.expired), (1, 0));
        app.ensure_changed_as_by(&[ERASURE, EXPIRY].concat())?;
    }
    Ok(())
}

#[test]
fn a_clock_does_not_take_another_row_with_the_same_key() -> Result<()> {
    for change in [
        "UPDATE invoices SET user_id = 2 WHERE id = 1;",
        "DELETE FROM lines WHERE id = 1; DELETE FROM invoices WHERE id = 1; INSERT INTO invoices VALUES (1, NULL, '2031-06-01');",
    ] {
        for backend in databases() {
            let app = closed(backend, "", "")?;
            app.db.execute(change)?;
            app.skip_hours(2 * YEAR);
            app.work()?;
            app.ensure_changed_as_by(&[ERASURE, change].concat())?;
            assert!(
                app.status("1")?.history.pop().is_some_and(|last| last.detail.contains("left 1"))
            );
        }
    }
    Ok(())
}

#[test]
fn a_hold_or_a_block_keeps_a_row_past_its_period_until_it_ends() -> Result<()> {
    let setup = "CREATE TABLE audits (invoice_id integer REFERENCES invoices);";
    let app = closed(
        Backend::Sqlite,
        setup,
        "audits.invoice_id = { action = 'block', reason = 'an audit' }",
    )?;
    app.run(app.oblivio.add_hold("1", &Origin::default().because("a court order")))?;
    app.skip_hours(2 * YEAR);
    assert_eq!((app.work()?.waiting, attention(&app)?), (1, Some(AttentionKind::Retention)));

    app.run(app.oblivio.lift_hold("1", &Origin::default()))?;
    app.db.execute("INSERT INTO audits VALUES (1)")?;
    assert_eq!(app.work()?.waiting, 1);
    assert!(
        app.status("1")?.attention.is_some_and(|attention| attention.detail.contains("an audit"))
    );
    app.db.execute("DELETE FROM audits")?;
    app.ensure_changed_as_by(ERASURE)?;

    assert_eq!((app.work()?.expired, attention(&app)?), (1, None));
    app.ensure_changed_as_by(&[ERASURE, EXPIRY].concat())
}

#[test]
fn a_row_that_two_cases_keep_goes_with_the_later_clock() -> Result<()> {
    let app = closed(Backend::Sqlite, TRADES, TRADE_RULES)?;
    app.run(app.oblivio.erase(&["2"], &Default::default()))?;
    for (years, rows) in [(2, 1), (4, 0)] {
        app.skip_hours(years * YEAR);
        assert_eq!(app.work()?.waiting, 0);
        assert!(app.db.holds(&format!("SELECT count(*) = {rows} FROM trades"))?);
    }
    Ok(())
}

#[test]
fn a_clock_that_jumps_back_loses_nothing() -> Result<()> {
    for backend in databases() {
        let app = App::new(backend)?;
        app.run(app.oblivio.request("1", &at_once()))?;
        let revoked_at = app.run(app.oblivio.request("2", &RequestOptions::default()))?.revoked_at;
        app.skip_hours(-48);
        assert_eq!(app.run(app.oblivio.revoke("2", &Origin::default()))?.revoked_at, revoked_at);
        assert_eq!(app.work()?.erased, 1);
        // Back to the right time. Tokens from before the request are still valid.
        app.skip_hours(48);
        app.work()?;
        assert_eq!(
            (app.state("1")?, app.state("2")?),
            (Some(CaseState::Settling), Some(CaseState::Pending))
        );
        app.run(app.oblivio.cancel("2", &Origin::default()))?;
        app.skip_hours(2);
        assert_eq!(app.work()?.closed, 1);
        app.ensure_changed_as_by(&format!("{ERASURE} DELETE FROM sessions"))?;
    }
    Ok(())
}

#[test]
fn a_hold_on_either_account_keeps_a_row_that_both_have_a_clock_on() -> Result<()> {
    let app = closed(Backend::Sqlite, TRADES, TRADE_RULES)?;
    app.run(app.oblivio.erase(&["2"], &Default::default()))?;
    app.skip_hours(2 * YEAR);
    app.work()?;
    app.run(app.oblivio.add_hold("1", &Origin::default().because("a court order")))?;
    app.skip_hours(4 * YEAR);
    app.work()?;
    assert!(app.db.holds("SELECT count(*) = 1 FROM trades")?);
    Ok(())
}

#[test]
fn without_retain_from_a_later_row_is_known_by_its_other_steady_columns() -> Result<()> {
    let setup = "CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users, created_at text, status text);
                 INSERT INTO orders VALUES (1, 1, '2030-01-01 10:00', 'paid'), (2, 1, '2030-01-02 10:00', 'paid');";
    let app = closed(
        Backend::Sqlite,
        setup,
        "orders.user_id = { action = 'detach', retain_for = '1y', reason = 'returns' }",
    )?;
    app.db.execute("UPDATE orders SET status = 'refunded'; REPLACE INTO orders VALUES (2, NULL, '2030-09-09 10:00', 'paid')")?;
    app.skip_hours(2 * YEAR);
    app.work()?;
    assert_eq!(app.db.query("SELECT id FROM orders")?, [[Some("2".to_owned())]]);
    Ok(())
}

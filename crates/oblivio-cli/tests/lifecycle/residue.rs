//! What a scan has found stays found, and what a receipt says agrees with `verify`.

use anyhow::Result;

use crate::fixture::{App, HOUR, LOGS, Layout, on_each, without};

const SIGN_UP: &str =
    "INSERT INTO users VALUES (9, 'ann@example.test', 'annie_lee', 'active', '2026-01-01');";

#[test]
fn residue_stays_listed_when_someone_else_takes_the_address_until_it_is_really_gone() -> Result<()>
{
    on_each(|layout| {
        let app = App::extended(layout, LOGS, "")?;
        app.run("erase 1 --yes", 4)?;
        app.db().execute(SIGN_UP)?;
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "settling/residue")?;
        app.run_saying("verify 1", 4, "logs.line")?;

        let clean_up = "DELETE FROM logs WHERE id = 1;";
        app.db().execute(clean_up)?;
        app.close()?;
        let receipt =
            app.run_saying("receipt show 1", 0, "an identifier that another account has too")?;
        assert!(!receipt.says("Residue: none") && !receipt.says("found no residue"), "{receipt}");
        app.ensure_changed_as_by(&format!("{} {SIGN_UP} {clean_up}", without("1")))
    })
}

#[test]
fn residue_stays_listed_when_a_new_account_gets_the_key() -> Result<()> {
    let setup = "CREATE TABLE audit (id integer PRIMARY KEY, user_id integer); INSERT INTO audit VALUES (1, 1);";
    let app = App::extended(Layout::SQLITE, setup, "")?;
    app.run("erase 1 --yes", 4)?;
    app.db().execute(
        "INSERT INTO users VALUES (1, 'new@example.test', 'newcomer', 'active', '2026-01-01')",
    )?;
    app.work_after(2 * HOUR)?;
    app.ensure_standing(1, "settling/residue")
}

#[test]
fn accepted_residue_stays_on_the_receipt_that_follows_a_late_write() -> Result<()> {
    let app = App::extended(Layout::SQLITE, LOGS, "")?;
    app.run("erase 1 --yes", 4)?;
    app.run("accept 1 --reason 'rotates weekly'", 0)?;
    app.close()?;
    app.db().execute("PRAGMA foreign_keys = off; INSERT INTO notes VALUES (9, 1, 'late')")?;
    app.run("replay", 0)?;
    app.work_after(5 * HOUR)?;
    app.ensure_standing(1, "closed")?;
    let receipt = app.run_saying("receipt show 1", 0, "Residue: logs.line")?;
    assert!(receipt.says("rotates weekly"), "{receipt}");
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn verify_and_replay_agree_with_a_receipt_whose_conditions_have_changed_since() -> Result<()> {
    let setup = "
        CREATE TABLE comments (id integer PRIMARY KEY, author integer, parent integer, body text);
        INSERT INTO comments VALUES (1, 1, NULL, 'first'), (2, 1, 1, 'and more'), (3, 2, NULL, 'other');";
    let rules = "comments.author = [
        { action = 'keep', to = 'users', reason = 'thread', set = { body = '-' }, when = 'EXISTS (SELECT 1 FROM comments c WHERE c.parent = comments.id)' },
        { action = 'delete', to = 'users' },
    ]";
    let change = format!(
        "UPDATE comments SET body = '-' WHERE id = 1; DELETE FROM comments WHERE id = 2; {}",
        without("1")
    );
    on_each(|layout| {
        let app = App::extended(layout, setup, rules)?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
        let ensure_agreement = || {
            app.run("verify 1", 0)?;
            assert_eq!(app.json("replay")?["back"], 0);
            assert_eq!(app.work_after(3 * HOUR)?.restored, 0);
            app.ensure_changed_as_by(&change)
        };
        ensure_agreement()?;
        app.run("ledger export ledger.txt", 0)?;
        app.lose_state()?;
        app.run("ledger import ledger.txt", 0)?;
        ensure_agreement()?;

        app.db().execute("UPDATE comments SET body = 'first' WHERE id = 1")?;
        app.run_saying("verify 1", 4, "comments.body").map(drop)
    })
}

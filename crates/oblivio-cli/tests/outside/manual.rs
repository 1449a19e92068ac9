//! Systems with no API: the case waits until staff confirm that they have deleted the person.

use anyhow::Result;

use crate::fixture::{ANN, App, HOUR, LOGS, Layout, on_both, without};

const CRM: &str = "
[providers.crm]
kind = 'manual'
id = '{@email}'
instructions = 'Open Contacts, and choose Delete.'
";
const BINDER: &str = "
[providers.binder]
kind = 'manual'
id = 'customer {users.id}'
instructions = 'Shred the page.'
";

#[test]
fn the_case_waits_for_each_system_and_the_receipt_says_on_whose_word_it_closed() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", &format!("{CRM}{BINDER}"))?;
        app.run("check", 0)?;
        assert_eq!(app.json("plan 1")?["outside"]["providers.crm"]["manual"], 1);
        app.run("request 1 --window 0s", 0)?;
        app.ensure_refused("manual confirm 1", "nothing to confirm")?;
        app.work_after(HOUR)?;
        app.work_after(48 * HOUR)?;
        app.ensure_standing(1, "settling/manual")?;
        app.ensure_changed_as_by(&without("1"))?;

        let steps = app.run("manual list --json", 0)?.json_lines()?;
        assert_eq!(Vec::from_iter(steps.iter().map(|it| &it["id"])), ["customer 1", ANN[0]]);
        app.run_saying("manual list 1", 0, "choose Delete")?;
        assert!(!app.run("status 1 --history --json", 0)?.says(ANN[0]));
        assert!(app.state_contents()?.tables_holding(ANN[0]).is_empty());

        app.ensure_refused("manual confirm 1", "`binder`, `crm`")?;
        app.ensure_refused("manual confirm 1 --provider mail", "`binder`, `crm`")?;
        app.ensure_refused("accept 1 --reason enough", "nothing to accept")?;
        app.run(&format!("manual confirm 1 --provider crm --by eve --reason {}", ANN[0]), 0)?;
        app.work_after(50 * HOUR)?;
        app.ensure_standing(1, "settling/manual")?;
        assert!(app.json("status 1")?["completed_at"].is_null());

        app.run("manual confirm 1", 0)?;
        app.work_after(50 * HOUR)?;
        app.ensure_standing(1, "closed")?;
        let shown =
            app.run_saying("receipt show 1", 0, "1 confirmed by staff, and not verified")?;
        assert!(!shown.says(ANN[0]) && !app.run("status 1 --history", 0)?.says(ANN[0]));
        let seen = app.json("receipt show 1")?["receipt"]["outside"]["providers.crm"].take();
        assert_eq!([&seen["confirmed"], &seen["erased"], &seen["manual"]], [1, 0, 0]);
        app.run_saying("manual list", 0, "nothing to delete")?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn accepting_residue_does_not_stand_in_for_the_step() -> Result<()> {
    let app = App::extended(Layout::SQLITE, LOGS, CRM)?;
    app.run("erase 1 --yes", 4)?;
    app.run_saying("manual list", 0, ANN[0])?;
    app.run("accept 1 --reason rotates", 0)?;
    app.work_after(2 * HOUR)?;
    app.ensure_standing(1, "settling/manual")?;
    app.run("manual confirm 1", 0)?;
    app.close()?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn staff_are_not_sent_after_a_held_person_or_an_address_that_is_anothers_by_now() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", CRM)?;
    app.run("erase 1 --yes", 0)?;
    app.run("hold add 1 --reason lawsuit", 0)?;
    app.run_saying("manual list", 0, "nothing to delete")?;
    app.run("hold lift 1", 0)?;
    app.run_saying("manual list", 0, ANN[0])?;

    let new = "INSERT INTO users VALUES (9, 'ann@example.test', 'new', 'active', '2026-01-01');";
    app.db().execute(new)?;
    app.close()?;
    let seen = app.json("receipt show 1")?["receipt"]["outside"]["providers.crm"].take();
    assert_eq!([&seen["shared"], &seen["confirmed"], &seen["manual"]], [1, 0, 0]);
    app.ensure_changed_as_by(&(without("1") + new))
}

#[test]
fn two_accounts_that_leave_with_one_identifier_both_wait() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", &BINDER.replace("users.id", "@handle"))?;
    app.db().execute("UPDATE users SET handle = 'annie_lee' WHERE id = 2")?;
    app.run("erase 1 2 --yes", 0)?;
    app.run("manual confirm 1", 0)?;
    app.close()?;
    app.ensure_standing(2, "settling/manual")?;
    app.ensure_changed_as_by(&without("1, 2"))
}

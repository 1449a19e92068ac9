//! The order in which the worker takes cases, and what it does about failures and restores.

use anyhow::Result;

use crate::fixture::{
    ANN, ANNS_ROWS, App, HOUR, Layout, cut_off, on_both, run_until, terminate, without,
};

#[test]
fn a_single_request_goes_before_an_earlier_bulk_one() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("request 2 3 --window 0s", 0)?;
        let single = app.json("request 1 --window 0s")?["case"].take();
        let log = app.run("work --once --json", 0)?.stderr;

        // On a slow machine there are lines of progress too.
        let notices = log.lines().filter(|line| line.starts_with('{')).map(serde_json::from_str);
        let notices: Vec<serde_json::Value> = notices.collect::<Result<_, _>>()?;
        let erased = notices.iter().filter(|notice| notice["what"] == "erased");
        let order = Vec::from_iter(erased.map(|notice| notice["case"] == single));
        assert_eq!(order, [true, false, false], "{log}");
        app.ensure_changed_as_by(&without("1, 2, 3"))
    })
}

#[test]
fn a_failing_case_does_not_stop_the_others() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        let head = "CREATE TRIGGER refuse BEFORE DELETE ON users FOR EACH ROW WHEN (OLD.id = 1)";
        let (trigger, removal) = match layout.db.is_postgres() {
            true => (
                format!(
                    "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                         AS $$ BEGIN RAISE EXCEPTION 'cannot delete %', OLD.email; END $$;
                     {head} EXECUTE FUNCTION refuse()"
                ),
                "DROP FUNCTION refuse CASCADE",
            ),
            false => (
                format!("{head} BEGIN SELECT RAISE(ABORT, 'cannot delete ' || OLD.email); END"),
                "DROP TRIGGER refuse",
            ),
        };
        app.db().execute(&trigger)?;
        app.run("request 1 2 --window 0s", 0)?;

        let log = app.run("work --once", 1)?;
        assert!(!log.says(ANN[0]), "{log}");
        app.ensure_standing(1, "erasing/failed")?;
        app.ensure_standing(2, "settling")?;

        app.ensure_changed_as_by(&(cut_off("1") + &without("2")))?;

        app.db().execute(removal)?;
        app.run("work --once", 0)?;
        app.ensure_standing(1, "settling")?;
        app.ensure_changed_as_by(&without("1, 2"))
    })
}

#[test]
fn the_worker_finds_a_closed_cases_account_back_and_erases_it_again() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        let case = app.json("erase 1 --yes")?["case"].take();
        app.close()?;
        app.db().execute(ANNS_ROWS)?;

        let worker = app.project.spawn(["work"])?;
        let log = terminate(run_until(worker, || Ok(app.standing(1)? == "settling"))?)?;
        assert!(log.says("found the account back"), "{log}");
        app.ensure_changed_as_by(&without("1"))?;

        app.work_after(4 * HOUR)?;
        let receipt = app.json("receipt show 1")?["receipt"].take();
        assert_eq!(receipt["case"], case);
        assert_eq!(receipt["tables"]["users"]["deleted"], 2);
        Ok(())
    })
}

#[test]
fn an_account_recreated_after_its_case_closed_is_left_alone() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.edit_policy("[subject]", "[subject]\nrecreated = 'erase'")?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    let recreated = ANNS_ROWS.replace("2024-01-01", "2025-06-01");
    app.db().execute(&recreated)?;
    app.run("work --once", 0)?;
    app.run("replay", 0)?;
    app.ensure_changed_as_by(&(without("1") + &recreated))
}

#[test]
fn a_tombstone_is_not_taken_for_a_restore() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        let tombstone = "set = { email = '{unique}@erased.invalid' }\nclear = ['handle']";
        app.edit_policy("[subject]", &format!("[subject]\n{tombstone}"))?;
        app.run("request 1 --window 0s", 0)?;
        app.run("work --once", 0)?;
        let erased = app.db().contents()?;
        assert!(ANN.iter().all(|name| erased.tables_holding(name).is_empty()));

        app.close()?;
        assert_eq!(app.json("work --once")?["restored"], 0);
        assert_eq!(app.json("replay")?["back"], 0);
        app.run("reinstate 1", 3)?;
        app.ensure_standing(1, "closed")?;
        app.db().contents()?.ensure_same_as(&erased)
    })
}

//! People with an address and no account.

use anyhow::Result;
use oblivio_testkit::Archive;
use serde_json::json;

use crate::fixture::{
    App, EXPORT, GUESTS, GUS, GUS_ERASED, HOUR, Layout, ORDERS_EXPORT, on_both, on_each, without,
};

const RESTORE: &str = "
INSERT INTO orders VALUES (1, NULL, 'Gus@Example.test', '2024-05-01'); INSERT INTO lines_ VALUES (1, 1);";

fn app(layout: Layout) -> Result<App> {
    App::extended(layout, GUESTS.0, GUESTS.1)
}

fn state(app: &App) -> Result<serde_json::Value> {
    Ok(app.json(&format!("status --identifier {GUS}"))?["state"].take())
}

#[test]
fn a_guest_has_a_case_later_passes_and_a_receipt_and_an_accounts_rows_stay() -> Result<()> {
    on_each(|layout| {
        let app = app(layout)?;
        let plan = app.json(&format!("plan --identifier {GUS}"))?;
        assert_eq!(
            (&plan["is_guest"], &plan["tables"]["orders"]["deleted"]),
            (&json!(true), &json!(1))
        );
        app.run_saying(&format!("request --identifier {GUS}"), 0, "Guest:")?;
        app.ensure_changed_as_by("")?;

        app.work_after(15 * 24 * HOUR)?;
        app.db()
            .execute("INSERT INTO orders VALUES (9, NULL, 'gus@example.test', '2024-09-01')")?;
        app.work_after(16 * 24 * HOUR)?;
        app.ensure_changed_as_by(GUS_ERASED)?;
        assert_eq!(state(&app)?, "closed");
        let receipt = app.run(&format!("receipt show --identifier {GUS} --json"), 0)?;
        assert_eq!(receipt.json()?["receipt"]["tables"]["orders"]["deleted"], 2);
        assert!(!receipt.says("gus") && app.state_contents()?.tables_holding(GUS).is_empty());
        Ok(())
    })
}

#[test]
fn a_row_that_points_at_a_live_account_is_never_touched() -> Result<()> {
    on_each(|layout| {
        let app = app(layout)?;
        let gift = "INSERT INTO orders VALUES (8, 2, 'gus@example.test', '2024-08-01');";
        app.db().execute(gift)?;
        app.run_saying(
            &format!("erase --identifier {GUS} --yes"),
            4,
            "rows of live accounts alone",
        )?;
        app.ensure_changed_as_by(&format!("{gift}{GUS_ERASED}"))
    })
}

#[test]
fn a_guest_who_signs_up_during_the_window_keeps_the_account_and_its_rows() -> Result<()> {
    on_both(|layout| {
        let app = app(layout)?;
        app.run(&format!("request --identifier {GUS}"), 0)?;
        let sign_up =
            "INSERT INTO users VALUES (7, 'gus@example.test', NULL, 'active', '2024-07-01');
            UPDATE orders SET user_id = 7 WHERE id = 1;";
        app.db().execute(sign_up)?;
        app.work_after(15 * 24 * HOUR)?;
        app.run_saying(
            &format!("status --identifier {GUS}"),
            0,
            "an account has taken this guest's identifier",
        )?;
        app.run(&format!("cancel --identifier {GUS}"), 0)?;
        app.ensure_changed_as_by(sign_up)
    })
}

#[test]
fn after_the_case_a_restored_row_goes_and_a_new_one_stays() -> Result<()> {
    on_each(|layout| {
        let app = app(layout)?;
        app.run(&format!("erase --identifier {GUS} --yes"), 0)?;
        app.work_after(2 * HOUR)?;
        assert_eq!(state(&app)?, "closed");

        // The new order has the key of the erased one.
        let new = "INSERT INTO orders VALUES (1, NULL, 'gus@example.test', '2025-01-01');";
        app.db().execute(new)?;
        app.work_after(30 * HOUR)?;
        assert_eq!(app.json("replay")?["back"], 0);
        app.ensure_changed_as_by(&format!("{GUS_ERASED}{new}"))?;

        app.db().execute(&format!("UPDATE orders SET id = 7 WHERE id = 1; {RESTORE}"))?;
        app.project.run_line("replay")?;
        app.ensure_changed_as_by(&format!("{GUS_ERASED}{}", new.replace("(1,", "(7,")))
    })
}

#[test]
fn what_lies_in_an_accounts_order_stays_and_a_comment_on_its_note_goes() -> Result<()> {
    let setup = "CREATE TABLE parcels (id integer PRIMARY KEY, order_id integer REFERENCES orders, email text);
        CREATE TABLE comments (id integer PRIMARY KEY, note_id integer REFERENCES notes, email text);
        INSERT INTO parcels VALUES (1, 2, 'ivo@example.test'); INSERT INTO comments VALUES (1, 1, 'ivo@example.test');";
    let rules = "parcels.order_id = 'delete'\nparcels.email = 'delete @email'\ncomments.note_id = 'delete'\ncomments.email = 'delete @email'";
    let app =
        App::extended(Layout::SQLITE, &[GUESTS.0, setup].concat(), &[GUESTS.1, rules].concat())?;
    app.run_saying("erase --identifier ivo@example.test --yes", 4, "parcels.email")?;
    app.ensure_changed_as_by("DELETE FROM comments")
}

#[test]
fn replay_takes_a_row_that_was_paused_and_only_with_a_sign_of_a_restore() -> Result<()> {
    let (setup, reader) = (
        "CREATE TABLE readers (id integer PRIMARY KEY, email text, status text);",
        "INSERT INTO readers VALUES (1, 'gus@example.test', 'active');",
    );
    let rule =
        "readers.email = { action = 'delete', to = '@email', pause = { status = 'paused' } }";
    let app = App::extended(
        Layout::SQLITE,
        &[GUESTS.0, setup, reader].concat(),
        &[GUESTS.1, rule].concat(),
    )?;
    app.run(&format!("request --identifier {GUS}"), 0)?;
    [15, 16].into_iter().try_for_each(|days| app.work_after(days * 24 * HOUR).map(drop))?;

    app.db().execute(reader)?;
    app.run("replay", 0)?;
    app.ensure_changed_as_by(GUS_ERASED)?;

    let sign_up = "UPDATE users SET email = 'gus@example.test' WHERE id = 3;";
    app.db().execute(&[RESTORE, sign_up].concat())?;
    app.run("replay", 0)?;
    app.ensure_changed_as_by(&format!("{GUS_ERASED}{sign_up} DELETE FROM readers"))
}

#[test]
fn a_guests_download_goes_with_the_account_that_they_made_later() -> Result<()> {
    let app = App::extended(Layout::SQLITE, GUESTS.0, &[GUESTS.1, EXPORT, ORDERS_EXPORT].concat())?;
    let oblivio = oblivio::Oblivio::open(app.project.folder().join("oblivio.toml"))?;
    let (guest, options) = (oblivio::Whom::Identifier(GUS.into()), Default::default());
    tokio::runtime::Runtime::new()?.block_on(oblivio.request_export(guest, &options))?;
    assert_eq!(app.json("work --once")?["exported"], 1);
    app.db().execute("UPDATE users SET email = 'gus@example.test' WHERE id = 3")?;
    app.run("erase 3 --yes", 0)?;
    assert!(app.connect_to_state()?.holds("SELECT count(*) = 0 FROM oblivio_downloads")?);
    Ok(())
}

#[test]
fn a_second_request_erases_what_was_written_since_the_first() -> Result<()> {
    let app = app(Layout::SQLITE)?;
    let first = app.json(&format!("erase --identifier {GUS} --yes"))?["case"].take();
    app.work_after(2 * HOUR)?;
    app.db().execute("INSERT INTO orders VALUES (9, NULL, 'gus@example.test', '2025-01-01')")?;
    assert_ne!(app.json(&format!("erase --identifier {GUS} --yes"))?["case"], first);
    app.ensure_changed_as_by(GUS_ERASED)
}

#[test]
fn an_identifier_means_the_one_account_that_has_it() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "UPDATE users SET handle = 'twins' WHERE id > 1;", "")?;
    for command in ["plan", "request", "erase --yes"] {
        app.run_saying(
            &format!("{command} --identifier ann@example.test --identifier twins"),
            3,
            "2 accounts have",
        )?;
    }
    app.ensure_changed_as_by("")?;
    app.run("erase --identifier ' Ann@Example.test' --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_request_for_an_unknown_address_is_refused_and_a_guests_can_be_cancelled() -> Result<()> {
    let app = app(Layout::SQLITE)?;
    app.run_saying("request --identifier guss@example.test", 3, "check its spelling")?;
    app.run(&format!("request --identifier {GUS}"), 0)?;
    app.run(&format!("cancel --identifier {GUS}"), 0)?;
    app.work_after(15 * 24 * HOUR)?;
    app.ensure_changed_as_by("")
}

#[test]
fn a_guests_export_has_no_row_of_an_account() -> Result<()> {
    on_each(|layout| {
        let setup = format!(
            "{} INSERT INTO orders VALUES (8, 2, 'gus@example.test', '2024-08-01');",
            GUESTS.0
        );
        let app = App::extended(layout, &setup, &format!("{}{EXPORT}{ORDERS_EXPORT}", GUESTS.1))?;
        app.run(&format!("export --identifier {GUS} --out copy.zip"), 0)?;
        let archive = Archive::open(app.project.folder().join("copy.zip"))?;
        assert_eq!(
            [archive.column("orders", "id")?, archive.column("lines_", "id")?],
            [json!([1]), json!([1])]
        );
        assert!(archive.rows("users")?.is_empty());
        Ok(())
    })
}

#[test]
fn a_file_may_have_a_column_of_addresses() -> Result<()> {
    for file in [
        "ann@example.test\ngus@example.test\n",
        "\u{feff}Requests in May\r\n\r\nName;E-Mail\r\nAnn;ANN@example.test\r\n;\r\nGus;Gus <gus@example.test>\r\n",
        "Email Address\n ann@example.test \nmailto:gus@example.test\n",
    ] {
        let app = app(Layout::SQLITE)?;
        app.project.write("people.csv", file)?;
        app.run("erase --file people.csv --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "{GUS_ERASED} DELETE FROM lines_ WHERE id = 2; DELETE FROM orders WHERE id = 2; {}",
            without("1")
        ))?;
    }
    let app = app(Layout::SQLITE)?;
    app.project
        .write("people.csv", "name,email\nAnn,ann@example.test\nBob,bob at example.test\n")?;
    app.run_saying("erase --file people.csv --yes", 2, "line 3 is not one email address")?;
    app.project.write("people.csv", "gus@example.test\nann@example.test\n2\n")?;
    app.run_saying("erase --file people.csv --yes", 2, "line 1")?;
    app.ensure_changed_as_by("")
}

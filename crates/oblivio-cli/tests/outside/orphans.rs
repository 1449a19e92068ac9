//! Files that no row yields: how they are listed, and when they are removed.

use std::fs::File;
use std::time::SystemTime;

use anyhow::Result;
use serde_json::json;

use crate::fixture::{App, HOUR, Layout, on_both};
use crate::places::{ANNS_FILES, OTHERS_FILES, with_uploads};

const ORPHANS: [&str; 3] = ["avatars/77/a.png", "files/lost", "files/stray"];
/// One is too young, and no row could yield the others.
const SPARED: [&str; 4] =
    ["files/young", "logo.png", "avatars/default.png", "avatars/default/a.png"];

/// Has every file but `files/young` written two days ago.
fn start(layout: Layout, policy: &str) -> Result<App> {
    let app = with_uploads(layout, "", policy)?;
    app.upload(&[&ORPHANS[..], &SPARED].concat())?;
    for key in [&ANNS_FILES[..], &OTHERS_FILES, &ORPHANS, &SPARED[1..]].concat() {
        let file = File::open(app.project.folder().join("uploads").join(key))?;
        file.set_modified(SystemTime::now() - 48 * HOUR)?;
    }
    Ok(app)
}

fn ensure_orphans_left(app: &App, orphans: &[&str]) -> Result<()> {
    app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES, &SPARED, orphans])
}

#[test]
fn old_orphans_are_listed_and_removed_only_with_yes() -> Result<()> {
    on_both(|layout| {
        let app = start(layout, "orphans = { min_age = '1d' }")?;
        assert_eq!(app.json("orphans")?["orphans"], json!(ORPHANS));
        assert_eq!(app.json("orphans --min-age 3d --yes")?["orphans"], json!([]));
        ensure_orphans_left(&app, &ORPHANS)?;

        assert_eq!(app.json("orphans --yes")?["removed"], 3);
        ensure_orphans_left(&app, &[])?;
        app.ensure_changed_as_by("")
    })
}

#[test]
fn a_store_without_the_setting_is_swept_only_by_name() -> Result<()> {
    let app = start(Layout::SQLITE, "")?;
    app.run_saying("orphans --yes", 0, "name the store")?;
    app.run("work --once", 0)?;
    app.run("orphans upload --yes", 2)?;
    ensure_orphans_left(&app, &ORPHANS)?;
    app.run("orphans uploads --yes", 0)?;
    ensure_orphans_left(&app, &[])
}

#[test]
fn a_run_stops_at_the_limit_and_the_next_goes_on_from_there() -> Result<()> {
    let app = start(Layout::SQLITE, "orphans = { limit = 2 }")?;
    assert_eq!(app.json("orphans --yes")?["finished"], false);
    ensure_orphans_left(&app, &ORPHANS[2..])?;

    let second = app.json("orphans --yes")?;
    assert_eq!([&second["examined"], &second["removed"]], [2, 1]);
    assert_eq!(second["finished"], true);
    ensure_orphans_left(&app, &[])
}

#[test]
fn an_empty_database_refuses_the_sweep() -> Result<()> {
    let app = start(Layout::SQLITE, "orphans = {}")?;
    let tables = ["attachments", "notes", "sessions", "users"];
    app.db().execute(&tables.map(|table| format!("DELETE FROM {table};")).concat())?;
    app.run_saying("orphans --yes", 3, "most of the store looks orphaned")?;
    assert_eq!(app.work_after(7 * HOUR)?.orphans, 0);
    ensure_orphans_left(&app, &ORPHANS)?;

    app.run("orphans --yes --force", 0)?;
    app.ensure_uploads(&[&SPARED])
}

#[test]
fn the_worker_sweeps_and_then_rests() -> Result<()> {
    let app = start(Layout::SQLITE, "orphans = { every = '3d' }")?;
    assert_eq!(app.json("work --once")?["orphans"], 3);
    assert_eq!(app.work_after(48 * HOUR)?.orphans, 0);
    ensure_orphans_left(&app, &[])?;

    assert_eq!(app.work_after(96 * HOUR)?.orphans, 1);
    app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES, &SPARED[1..]])?;
    app.ensure_changed_as_by("")
}

#[test]
fn the_file_of_a_row_that_when_leaves_out_is_no_orphan() -> Result<()> {
    let app = start(Layout::SQLITE, "orphans = {}\nwhen = 'id <> 4'")?;
    app.run("orphans --yes", 0)?;
    ensure_orphans_left(&app, &[])
}

#[test]
fn a_sound_template_does_not_vouch_for_one_without_rows() -> Result<()> {
    let app = start(Layout::SQLITE, "orphans = {}")?;
    app.db().execute("UPDATE attachments SET file = NULL")?;
    app.run_saying("orphans --yes", 3, "files/{attachments.file}")?;
    ensure_orphans_left(&app, &ORPHANS)
}

#[test]
fn a_held_account_keeps_its_files_when_its_row_is_gone() -> Result<()> {
    let app = start(Layout::SQLITE, "orphans = {}")?;
    app.run("hold add 10 --reason lawsuit", 0)?;
    app.db().execute("DELETE FROM users WHERE id = 10")?;
    app.run("orphans --yes", 0)?;
    ensure_orphans_left(&app, &[])
}

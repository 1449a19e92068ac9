//! Which files in a folder go with an account, and when.

use std::os::unix::fs::symlink;

use anyhow::Result;

use crate::fixture::{App, HOUR, Layout, on_both, without};
use crate::places::{ANNS_FILES, OTHERS_FILES, with_uploads, without_ann};

#[test]
fn plan_verify_and_the_receipt_cover_the_folder() -> Result<()> {
    on_both(|layout| {
        let app = with_uploads(layout, "", "")?;
        let planned = app.json("plan 1")?["outside"]["stores.uploads"].take();
        assert_eq!([&planned["erased"], &planned["shared"]], [3, 1]);
        app.run_saying("verify 1", 4, "stores.uploads")?;
        app.run("request 1", 0)?;
        app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES])?;

        assert_eq!(app.json("erase 1 --yes")?["outside"]["stores.uploads"], planned);
        app.run("verify 1", 0)?;
        app.close()?;
        assert_eq!(app.json("receipt show 1")?["receipt"]["outside"]["stores.uploads"], planned);
        app.ensure_uploads(&[&OTHERS_FILES])?;
        app.ensure_changed_as_by(&without_ann())
    })
}

#[test]
fn a_file_written_after_the_first_pass_goes_in_the_second() -> Result<()> {
    on_both(|layout| {
        let app = with_uploads(layout, "", "")?;
        app.run("erase 1 --yes", 0)?;
        app.upload(&["avatars/1/late.png", "files/diary"])?;
        let found = app.run("verify 1 --json", 4)?.json()?;
        assert_eq!(found["outside"]["stores.uploads"]["left"], 2);

        app.close()?;
        app.ensure_uploads(&[&OTHERS_FILES])?;
        app.ensure_changed_as_by(&without_ann())
    })
}

#[test]
fn a_key_that_another_account_takes_after_the_first_pass_is_kept() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    app.run("erase 1 --yes", 0)?;
    app.db().execute("INSERT INTO attachments VALUES (9, 3, 'diary')")?;
    app.upload(&["files/diary"])?;
    app.close()?;
    app.ensure_uploads(&[&OTHERS_FILES, &["files/diary"]])
}

#[test]
fn a_shared_file_goes_with_the_last_of_its_rows() -> Result<()> {
    for lines in [&["erase 1 --yes", "erase 2 --yes"][..], &["erase 1 2 --yes"]] {
        let app = with_uploads(Layout::SQLITE, "", "")?;
        lines.iter().try_for_each(|line| app.run(line, 0).map(drop))?;
        app.ensure_uploads(&[&["avatars/10/a.png"]])?;
        app.ensure_changed_as_by(&format!("DELETE FROM attachments; {}", without("1, 2")))?;
    }
    Ok(())
}

#[test]
fn a_value_that_climbs_out_refuses_the_erasure() -> Result<()> {
    for value in ["../avatars/2/a.png", "../../oblivio.toml", "./both", "/both", "diary/"] {
        let setup = format!("INSERT INTO attachments VALUES (9, 1, '{value}');");
        let app = with_uploads(Layout::SQLITE, &setup, "")?;
        for line in ["plan 1", "erase 1 --yes"] {
            assert!(!app.run_saying(line, 3, "out of its folder")?.says(value));
        }
        app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES])?;
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn a_glob_character_matches_only_itself() -> Result<()> {
    let setup = "INSERT INTO attachments VALUES (7, 1, '*'), (8, 1, 'diary?'), (9, 1, '[b]oth');";
    let app = with_uploads(Layout::SQLITE, setup, "")?;
    app.upload(&["files/*", "files/[b]oth"])?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_uploads(&[&OTHERS_FILES])?;
    app.ensure_changed_as_by(&without_ann())
}

#[test]
fn a_link_goes_and_what_it_points_at_stays() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "INSERT INTO attachments VALUES (9, 1, 'link');", "")?;
    let uploads = app.project.folder().join("uploads");
    symlink("../2", uploads.join("avatars/1/friend"))?;
    symlink("diary2", uploads.join("files/link"))?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_uploads(&[&OTHERS_FILES])?;
    app.ensure_changed_as_by(&without_ann())
}

#[test]
fn a_key_that_leads_through_a_link_is_residue_and_takes_nothing_there() -> Result<()> {
    let setup = "INSERT INTO attachments VALUES (9, 1, 'link/a.png');";
    let app = with_uploads(Layout::SQLITE, setup, "")?;
    symlink("../avatars/2", app.project.folder().join("uploads/files/link"))?;
    app.run("erase 1 --yes", 4)?;
    app.ensure_standing(1, "settling/residue")?;
    app.run("accept 1 --reason 'it is not theirs'", 0)?;
    app.close()?;
    app.ensure_uploads(&[&OTHERS_FILES, &["files/link"]])
}

#[test]
fn a_retained_rows_file_goes_when_its_period_ends() -> Result<()> {
    let setup = "
        CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users, pdf text);
        INSERT INTO invoices VALUES (1, 1, 'one.pdf'), (2, 2, 'two.pdf');";
    let policy = "invoices.user_id = { action = 'detach', retain_for = '30d', reason = 'tax law' }
        [stores.uploads]\nkind = 'folder'\npath = 'uploads'\nerase = ['invoices/{invoices.pdf}']";
    on_both(|layout| {
        let app = App::extended(layout, setup, policy)?;
        let files = ["invoices/one.pdf", "invoices/two.pdf"];
        app.upload(&files)?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
        app.ensure_uploads(&[&files])?;

        // The file's name outlives its row until the store can be reached.
        app.edit_policy("path = 'uploads'", "path = 'unmounted'")?;
        app.work_after(31 * 24 * HOUR)?;
        app.ensure_standing(1, "closed/retention")?;
        app.edit_policy("path = 'unmounted'", "path = 'uploads'")?;
        app.work_after(32 * 24 * HOUR)?;
        app.ensure_standing(1, "closed")?;
        app.ensure_uploads(&[&files[1..]])?;
        app.ensure_changed_as_by(&format!("DELETE FROM invoices WHERE id = 1; {}", without("1")))
    })
}

#[test]
fn a_store_of_sessions_is_emptied_when_they_are_revoked() -> Result<()> {
    let store = "[stores.sessions]\nkind = 'folder'\npath = 'uploads'
        erase = ['sessions/{sessions.id}']\nat = 'revoke'";
    for line in ["request 1", "revoke 1"] {
        let app = with_uploads(Layout::SQLITE, "", store)?;
        app.upload(&["sessions/1", "sessions/2"])?;

        // The first try revokes the rows, and cannot reach the store.
        app.edit_policy("path = 'uploads'\n  ", "path = 'unmounted'\n  ")?;
        app.run(line, 1)?;
        assert!(app.db().holds("SELECT count(*) = 0 FROM sessions WHERE user_id = 1")?);
        app.edit_policy("'unmounted'", "'uploads'")?;
        app.run(line, 0)?;
        app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES, &["sessions/2"]])?;
    }
    Ok(())
}

#[test]
fn the_files_of_an_account_that_the_application_deleted_itself_go() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, &without_ann(), "")?;
    assert_eq!(app.json("erase 1 --yes")?["found"], true);
    app.ensure_uploads(&[&OTHERS_FILES, &["files/diary"]])
}

#[test]
fn a_new_account_with_the_erased_key_keeps_its_files() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    app.run("erase 1 --yes", 0)?;
    let row = "(1, 'new@example.test', 'newcomer', 'active', '2025-06-01')";
    app.db().execute(&format!("INSERT INTO users VALUES {row}"))?;
    app.upload(&["avatars/1/new.png"])?;
    app.work_after(2 * HOUR)?;
    app.ensure_uploads(&[&OTHERS_FILES, &["avatars/1/new.png"]])
}

#[test]
fn a_row_of_another_store_in_the_same_folder_keeps_its_file() -> Result<()> {
    let store =
        "[stores.drafts]\nkind = 'folder'\npath = './uploads/'\nerase = ['files/{notes.body}']";
    let app = with_uploads(Layout::SQLITE, "UPDATE notes SET body = 'diary' WHERE id = 3;", store)?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_uploads(&[&OTHERS_FILES, &["files/diary"]])
}

#[test]
fn a_row_of_a_store_in_a_folder_inside_or_around_keeps_its_file() -> Result<()> {
    for (path, template) in [("uploads/files", "{notes.body}"), (".", "uploads/files/{notes.body}")]
    {
        let store =
            format!("[stores.drafts]\nkind = 'folder'\npath = '{path}'\nerase = '{template}'");
        let setup = "UPDATE notes SET body = 'diary' WHERE id = 3;";
        let app = with_uploads(Layout::SQLITE, setup, &store)?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_uploads(&[&OTHERS_FILES, &["files/diary"]])?;
    }
    Ok(())
}

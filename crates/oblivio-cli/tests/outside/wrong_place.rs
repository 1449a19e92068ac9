//! A store or a provider that is not the application's, and right ones that only look so.

use std::fs;

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, Rest, Stripe};
use oblivio_testkit::{Backend, Bucket, Minio, Project};

use crate::fixture::{App, HOUR, Layout, cut_off, on_both, without};
use crate::places::{
    ANNS_FILES, ANNS_LOGIN, LOGINS, OTHERS_FILES, anns_login, billing, provider, sign_in_service,
    with_bucket, with_uploads, without_ann,
};

const AVATARS: &str =
    "[stores.uploads]\nkind = 'folder'\npath = 'uploads'\nerase = 'avatars/{users.id}/*'\n";
/// Accounts 4 to 3,000.
const MANY: &str = "
WITH RECURSIVE n (id) AS (SELECT 4 UNION ALL SELECT id + 1 FROM n WHERE id < 3000)
INSERT INTO users SELECT id, id || '@example.test', NULL, 'active', '2024-05-01' FROM n;";

/// Leaves an empty folder in place of `uploads`, until what it returns is called.
fn unmount(app: &App) -> Result<impl FnOnce() -> std::io::Result<()> + use<>> {
    let [folder, away] = ["uploads", "away"].map(|name| app.project.folder().join(name));
    fs::rename(&folder, &away)?;
    fs::create_dir(&folder)?;
    Ok(move || fs::rename(away, folder))
}

#[test]
fn an_empty_mount_fails_check_and_the_case_waits_for_the_real_one() -> Result<()> {
    on_both(|layout| {
        let app = with_uploads(layout, "", "")?;
        let mount = unmount(&app)?;
        app.run_saying("check", 2, "wrong-place")?;
        app.run_saying("plan 1", 1, "empty mount")?;
        assert!(!app.run_saying("erase 1 --yes", 1, "empty mount")?.says("diary"));
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "erasing/failed")?;
        app.run_saying("verify 1", 4, "empty mount")?;

        mount()?;
        app.run("check", 0)?;
        app.run("work --once", 0)?;
        app.work_after(4 * HOUR)?;
        app.ensure_standing(1, "closed")?;
        app.ensure_uploads(&[&OTHERS_FILES])?;
        app.ensure_changed_as_by(&without_ann())
    })
}

#[test]
fn every_database_gives_a_sample_from_its_latest_rows() -> Result<()> {
    let digits = "(SELECT 0 AS d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5)";
    let setup = format!(
        "CREATE TABLE users (id integer PRIMARY KEY, photo varchar(40));
         INSERT INTO users (id) SELECT a.d + 6 * (b.d + 6 * (c.d + 6 * (e.d + 6 * (f.d + 6 * g.d))))
         FROM {digits} a, {digits} b, {digits} c, {digits} e, {digits} f, {digits} g WHERE g.d < 3;
         UPDATE users SET photo = 'old' WHERE id = 5;
         UPDATE users SET photo = 'new' WHERE id = 23000;"
    );
    for backend in Backend::available().into_iter().chain(Backend::available_mysql()) {
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
        project.db().execute(&setup)?;
        let store = AVATARS.replace("{users.id}/*", "{users.photo}");
        project
            .write("oblivio.toml", format!("version = 1\n[subject]\ntable = 'users'\n{store}"))?;
        project.write("uploads/other", "x")?;
        assert!(project.run_line("check")?.ensure_code(2)?.says("wrong-place"), "{backend}");
        project.write("uploads/avatars/new", "x")?;
        project.run_line("check")?.ensure_code(0)?;
    }
    Ok(())
}

#[test]
fn a_mount_that_vanishes_before_the_last_pass_keeps_the_case_open() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    app.run("erase 1 --yes", 0)?;
    app.upload(&["avatars/1/late.png"])?;
    let mount = unmount(&app)?;
    app.run_saying("erase 1 --yes", 1, "empty mount")?;
    app.work_after(2 * HOUR)?;
    app.ensure_standing(1, "settling/failed")?;

    mount()?;
    app.work_after(4 * HOUR)?;
    app.ensure_standing(1, "closed")?;
    app.ensure_uploads(&[&OTHERS_FILES])
}

#[test]
fn another_installations_bucket_with_the_same_numbers_loses_nothing() -> Result<()> {
    let Some(server) = Minio::shared()? else { return Ok(()) };
    let bucket = Bucket::plain(server)?;
    let staging = ["avatars/1/s.png", "avatars/2/s.png", "files/staging"];
    bucket.put(&staging)?;
    let app = with_bucket("", &bucket.policy_lines()?)?;
    app.run_saying("erase 1 --yes", 1, "files/{attachments.file}")?;
    app.run_saying("check", 2, "wrong store")?;
    app.ensure_standing(1, "erasing/failed")?;
    assert_eq!(bucket.keys()?, staging);
    Ok(())
}

/// Each setup comes with the files of a folder that is not the application's.
#[test]
fn a_folder_without_the_files_that_rows_name_is_wrong_whatever_else_it_has() -> Result<()> {
    let more = "INSERT INTO attachments VALUES (5, 2, 'old'), (6, 3, 'older'), (7, 2, 'new');";
    let folders: [(&str, &[&str]); 5] = [
        ("", &["avatars/1/stranger.png", "files/both"]),
        (more, &["files/new"]),
        ("", &["avatars/2/a.png"]),
        ("", &["avatars/1/stranger.png"]),
        ("DELETE FROM attachments WHERE user_id <> 1;", &["avatars/1/stranger.png"]),
    ];
    for (setup, files) in folders {
        let app = with_uploads(Layout::SQLITE, setup, "")?;
        let mount = unmount(&app)?;
        app.upload(files)?;
        app.run_saying("erase 1 --yes", 1, "files/{attachments.file}")?;
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "erasing/failed")?;
        app.ensure_uploads(&[files])?;

        fs::remove_dir_all(app.project.folder().join("uploads"))?;
        mount()?;
        app.run("erase 1 --yes", 0)?;
        app.work_after(4 * HOUR)?;
        app.ensure_standing(1, "closed")?;
        let uploads = app.project.folder().join("uploads");
        assert!(ANNS_FILES.iter().all(|file| !uploads.join(file).exists()), "{files:?}");
        assert!(uploads.join("files/diary2").exists());
    }
    Ok(())
}

#[test]
fn another_installation_is_told_by_the_folders_that_rows_name() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    app.edit_policy("{attachments.file}", "{attachments.file}/*")?;
    let _mount = unmount(&app)?;
    let files = ["avatars/1/s.png", "avatars/2/s.png", "files/staging/a"];
    app.upload(&files)?;
    app.run_saying("erase 1 --yes", 1, "wrong store")?;
    app.ensure_uploads(&[&files])
}

#[test]
fn check_warns_if_most_files_that_rows_name_are_missing() -> Result<()> {
    let setup =
        "INSERT INTO attachments VALUES (5, 3, 'a'), (6, 3, 'b'), (7, 3, 'c'), (8, 3, 'd');";
    let app = with_uploads(Layout::SQLITE, setup, "")?;
    app.run_saying("check", 0, "few-files")?;
    app.upload(&["files/a", "files/b"])?;
    assert!(!app.run("check", 0)?.says("few-files"));
    Ok(())
}

#[test]
fn a_template_that_gets_a_when_after_the_rows_have_gone_is_unseen() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    let mount = unmount(&app)?;
    app.run_saying("erase 1 --yes", 1, "empty mount")?;
    mount()?;
    let moved = "'thumbs/{attachments.file}']\nmay_be_empty = true\n[stores.files]\nkind = 'folder'\n\
                 path = 'uploads'\nwhen = 'id > 0'\nerase = ['files/{attachments.file}']";
    app.edit_policy("'files/{attachments.file}']", moved)?;
    app.run_saying("erase 1 --yes", 4, "put the template back")?;
    app.edit_policy("when = 'id > 0'", "")?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    app.ensure_uploads(&[&OTHERS_FILES])
}

#[test]
fn a_file_that_is_gone_already_does_not_speak_against_the_folder() -> Result<()> {
    let setup = "INSERT INTO attachments VALUES (5, 3, 'lost');";
    let app = with_uploads(Layout::SQLITE, setup, "")?;
    app.run("check", 0)?;
    app.run("erase 3 --yes", 0)?;
    app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES])
}

#[test]
fn one_avatar_among_thousands_of_accounts_shows_the_folder_to_be_right() -> Result<()> {
    let app = App::extended(Layout::SQLITE, MANY, AVATARS)?;
    app.upload(&["avatars/1500/a.png"])?;
    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    let _mount = unmount(&app)?;
    app.run_saying("erase 2 --yes", 1, "empty mount").map(drop)
}

#[test]
fn a_case_that_empties_the_folder_closes() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", AVATARS)?;
    app.upload(&["avatars/1/a.png"])?;
    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    app.run("verify 1", 0)?;
    app.ensure_uploads(&[])
}

#[test]
fn an_empty_store_raises_no_alarm_where_nothing_is_expected_in_it() -> Result<()> {
    let no_rows = AVATARS.replace("{users.id}/*", "{users.photo}");
    for policy in [
        format!("{AVATARS}may_be_empty = true"),
        format!("{AVATARS}at = 'revoke'"),
        format!("{AVATARS}when = 'id > 3'"),
        no_rows,
    ] {
        let app =
            App::extended(Layout::SQLITE, "ALTER TABLE users ADD COLUMN photo text;", &policy)?;
        fs::create_dir(app.project.folder().join("uploads"))?;
        app.run("check", 0)?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
    }
    Ok(())
}

#[test]
fn a_template_without_objects_does_not_speak_against_one_that_has_them() -> Result<()> {
    let policy = AVATARS.replace(
        "'avatars/{users.id}/*'",
        "['avatars/{users.id}/*', 'exports/{users.handle}.zip']",
    );
    let app = App::extended(Layout::SQLITE, "", &policy)?;
    app.upload(&["avatars/2/a.png"])?;
    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    app.close()
}

#[test]
fn tombstones_are_no_sample() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", AVATARS)?;
    let tombstone = "set = { email = '{unique}@gone.invalid' }\nclear = ['handle']\ncreated =";
    app.edit_policy("created =", tombstone)?;
    app.upload(&["avatars/1/a.png"])?;
    app.run("erase 1 2 3 --yes", 0)?;
    app.run("check", 0).map(drop)
}

#[test]
fn another_tenant_fails_check_and_the_case_waits_for_the_right_one() -> Result<()> {
    on_both(|layout| {
        let (right, wrong) = (sign_in_service()?, Fake::start(Rest::default())?);
        wrong.state().add_user("stranger");
        let app = App::extended(layout, LOGINS, &provider("sign_in", &wrong))?;
        assert!(!app.run_saying("check", 2, "wrong tenant")?.says("idp_2"));
        app.run_saying("revoke 1", 1, "wrong tenant")?;
        app.run_saying("request 1 --window 0s", 1, "wrong tenant")?;
        app.run("work --once", 1)?;
        app.ensure_changed_as_by(&cut_off("1"))?;

        app.edit_policy(&wrong.url("/v1"), &right.url("/v1"))?;
        app.run("work --once", 0)?;
        app.close()?;
        assert_eq!(anns_login(&right)?, "deleted");
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn another_billing_account_is_noticed_at_the_erasure_too() -> Result<()> {
    let stripe = Fake::start(Stripe::default())?;
    let policy = billing(&stripe, "'{users.idp}'") + "skip = 'suspend'";
    let app = App::extended(Layout::SQLITE, LOGINS, &policy)?;
    app.run_saying("erase 1 --yes", 1, "wrong tenant")?;

    for id in [ANNS_LOGIN, "idp_2_k7"] {
        stripe.state().add_customer(id, &[]);
    }
    app.run("work --once", 0)?;
    app.close()?;
    let counts = app.json("receipt show 1")?["receipt"]["outside"]["providers.billing"].take();
    assert_eq!([&counts["erased"], &counts["absent"]], [1, 0]);
    assert!(stripe.state().has_customer("idp_2_k7"));
    Ok(())
}

#[test]
fn a_user_who_is_gone_from_the_right_tenant_is_absent() -> Result<()> {
    let service = sign_in_service()?;
    service.state().users.remove(ANNS_LOGIN);
    let app = with_uploads(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    let outside = app.json("erase 1 --yes")?["outside"].take();
    assert_eq!(outside["providers.sign_in"]["absent"], 1);
    assert_eq!(outside["stores.uploads"]["erased"], ANNS_FILES.len());
    app.close()
}

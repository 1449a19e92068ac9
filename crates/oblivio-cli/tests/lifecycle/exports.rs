//! `export`: what an archive holds, its record, and what stops it.

use std::io::Cursor;

use anyhow::{Context, Result};
use oblivio::{ExportOptions, ExportState, Manifest, Oblivio};
use oblivio_testkit::{Archive, Backend};
use serde_json::json;

use crate::fixture::{ANN, App, EXPORT, HOUR, Layout, cut_off, on_both, on_each};

fn export(app: &App, whom: &str) -> Result<Archive> {
    app.run(&format!("export {whom} --out copy.zip"), 0)?;
    Archive::open(app.project.folder().join("copy.zip"))
}

/// Fails unless the command says `words`, and leaves no file and no record.
fn ensure_stopped(app: &App, line: &str, code: i32, words: &str) -> Result<()> {
    app.run_saying(&format!("export {line} --out no.zip"), code, words)?;
    ensure_nothing_is_left(app)
}

fn ensure_nothing_is_left(app: &App) -> Result<()> {
    for entry in std::fs::read_dir(app.project.folder())? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        assert!(name != "no.zip" && !name.ends_with(".partial"), "{name}");
    }
    assert!(!app.run("report --csv", 0)?.says(",export,"));
    Ok(())
}

#[test]
fn an_archive_has_the_persons_rows_and_a_manifest_that_verifies() -> Result<()> {
    on_each(|layout| {
        let app = App::extended(layout, "", EXPORT)?;
        let archive = export(&app, "1")?;
        let paths = ["index.html", "manifest.json", "tables/notes.json", "tables/users.json"];
        assert_eq!(Vec::from_iter(archive.0.keys()), paths);
        assert_eq!(
            archive.rows("notes")?,
            [json!({"id": 1, "body": "a"}), json!({"id": 2, "body": "b"})]
        );
        assert_eq!(archive.column("users", "email")?, json!([ANN[0]]));
        assert!(archive.files_holding("bob").is_empty());
        app.ensure_changed_as_by("")?;

        let key = app.run("receipt key", 0)?.stdout;
        let manifest =
            Manifest::verify(std::fs::File::open(app.project.folder().join("copy.zip"))?, &key)?;
        assert_eq!((manifest.rows["notes"], &*manifest.left_out[0].place), (2, "sessions"));
        app.run_saying(
            &format!("receipt verify copy.zip --public-key {key}"),
            0,
            &manifest.export,
        )?;
        app.run_saying("report --csv", 0, &format!("{},export,", manifest.export))?;
        assert!(app.state_contents()?.tables_holding(ANN[0]).is_empty());
        Ok(())
    })
}

#[test]
fn an_archive_that_was_changed_or_cut_short_does_not_verify() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", EXPORT)?;
    export(&app, "1")?;
    let (key, whole) =
        (app.run("receipt key", 0)?.stdout, std::fs::read(app.project.folder().join("copy.zip"))?);
    let mut changed = whole.clone();
    changed[60] ^= 1;
    // What a reader skips, another program may take for an entry.
    let padded = [&whole[..100], &whole].concat();
    for bytes in [&changed[..], &padded, &whole[..whole.len() - 30]] {
        assert!(Manifest::verify(Cursor::new(bytes), &key).is_err());
    }
    let other = "ec46a46796e46a41222c4b116067ac96551252b90ee2831f570cb3766cc07d77";
    app.run_saying(&format!("receipt verify copy.zip --public-key {other}"), 1, "another key")
        .map(drop)
}

#[test]
fn values_keep_their_types() -> Result<()> {
    on_each(|layout| {
        let (time, bytes, blob) = match layout.db {
            Backend::Postgres => ("timestamptz", "bytea", r"'\x00ff'"),
            _ => ("datetime", "blob", "x'00ff'"),
        };
        let zone = if layout.db == Backend::Postgres { "+00:00" } else { "" };
        let setup = format!(
            "CREATE TABLE facts (id bigint PRIMARY KEY, user_id integer REFERENCES users (id), flag boolean,
               price decimal(9, 2), at_ {time}, doc json, photo {bytes}, digits text, nothing_ text);
             INSERT INTO facts VALUES (9007199254740993, 1, true, 12.25, '2024-05-06 07:08:09{zone}',
               '{{\"a\": [1], \"apiKey\": \"k\"}}', {blob}, '007', NULL);"
        );
        let columns = "['id', 'flag', 'price', 'at_', 'doc', 'photo', 'digits', 'nothing_']";
        let policy = format!(
            "facts.user_id = 'delete'\n{EXPORT}facts = {{ by = 'user_id', include = {columns}, omit = 'user_id' }}"
        );
        let wanted = json!({
            "id": 9_007_199_254_740_993_u64, "flag": true, "price": 12.25, "at_": format!("2024-05-06T07:08:09{zone}"),
            "doc": {"a": [1], "apiKey": "[secret]"}, "photo": {"base64": "AP8="}, "digits": "007", "nothing_": null,
        });
        assert_eq!(export(&App::extended(layout, &setup, &policy)?, "1")?.rows("facts")?, [wanted]);
        Ok(())
    })
}

#[test]
fn the_page_shows_text_as_text_in_the_language_asked_for() -> Result<()> {
    let setup = r#"UPDATE notes SET body = '<script>alert(1)</script><img src="http://x.test/">' WHERE id = 1;
        CREATE TABLE "../<b>" (user_id integer REFERENCES users, "<i>" text); INSERT INTO "../<b>" VALUES (1, 'x');"#;
    let policy = format!(
        "'../<b>'.user_id = 'delete'\n{EXPORT}'../<b>' = {{ by = 'user_id', include = ['user_id', '<i>'] }}"
    );
    let archive = export(&App::extended(Layout::SQLITE, setup, &policy)?, "1 --language de")?;
    let page = archive.text("index.html")?;
    assert!(
        page.contains(r#"lang="de""#) && page.contains("alert(1)") && page.contains("2 Datensätze"),
        "{page}"
    );
    assert!(
        !["<script", "<img", "<b>", "<i>", "<link"].iter().any(|it| page.contains(it)),
        "{page}"
    );
    assert!(archive.0.contains_key("tables/..__b_.json"), "{:?}", archive.0.keys());
    Ok(())
}

#[test]
fn it_works_until_the_erasure_begins() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", EXPORT)?;
        let case = app.json("request 1")?["case"].take();
        for whom in ["--identifier ' ANN@example.test'".to_owned(), format!("--case {case}")] {
            assert_eq!(export(&app, &whom)?.column("notes", "id")?, json!([1, 2]));
        }
        app.ensure_changed_as_by(&cut_off("1"))?;
        app.run("erase 1 --yes", 0)?;
        app.run_saying("export 1 --out no.zip", 3, "erasure has begun").map(drop)
    })
}

#[test]
fn bad_input_leaves_no_file_and_no_record() -> Result<()> {
    let app =
        App::extended(Layout::SQLITE, "UPDATE users SET handle = 'twins' WHERE id > 1;", EXPORT)?;
    for (line, code, words) in [
        ("7", 3, "no account"),
        ("--identifier twins", 3, "2 accounts have"),
        ("--identifier nobody@example.test", 3, "no account has"),
        ("1 --received 03/04/2026", 2, "ambiguous"),
        ("1 --received 2999-01-01", 2, "future"),
        ("1 --language xx", 2, "de, en, es, fr"),
    ] {
        ensure_stopped(&app, line, code, words).context(line)?;
    }
    app.run_saying("export 1 --out app.db", 2, "a database")?;
    app.run_saying("export 1 --out missing/a.zip", 2, "does not exist")?;
    ensure_stopped(&App::new(Layout::SQLITE)?, "1", 2, "init --update")
}

#[test]
fn a_link_against_its_foreign_key_is_refused() -> Result<()> {
    let setup = "CREATE TABLE tags (note_id integer REFERENCES notes);";
    let policy = format!(
        "tags.note_id = 'delete'\n{EXPORT}tags = {{ by = {{ column = 'note_id', to = 'users' }}, include = 'note_id' }}"
    );
    ensure_stopped(&App::extended(Layout::SQLITE, setup, &policy)?, "1", 2, "does not point at")
}

#[test]
fn an_undecided_column_stops_check_and_the_export_but_no_erasure() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "ALTER TABLE notes ADD COLUMN pin text;", EXPORT)?;
    app.run_saying("check", 2, "notes.pin")?;
    ensure_stopped(&app, "1", 2, "notes.pin")?;
    app.run("erase 1 --yes", 0).map(drop)
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_file_and_keeps_the_earlier_one() -> Result<()> {
    let setup = "UPDATE notes SET body = hex(randomblob(3000000)) WHERE user_id = 1;";
    let app = App::extended(Layout::SQLITE, setup, EXPORT)?;
    app.project.write("copy.zip", "earlier")?;
    let mut command = std::process::Command::new("sh");
    command
        .current_dir(app.project.folder())
        .args(["-c", r#"trap '' XFSZ; ulimit -f 2000; exec "$0" export 1 --out copy.zip"#]);
    let output =
        oblivio_testkit::Running::start(command.arg(env!("CARGO_BIN_EXE_oblivio")))?.wait()?;
    assert!(output.ensure_code(1)?.says("cannot write the archive"));
    assert_eq!(app.project.read("copy.zip")?, "earlier");
    ensure_nothing_is_left(&app)
}

#[test]
fn all_tables_are_read_at_one_moment() -> Result<()> {
    on_each(|layout| {
        let setup =
            "CREATE TABLE zones (id integer PRIMARY KEY, user_id integer REFERENCES users (id));";
        let policy = format!(
            "zones.user_id = 'delete'\n{EXPORT}zones = {{ by = 'user_id', include = ['id', 'user_id'] }}"
        );
        let app = App::extended(layout, setup, &policy)?;
        // Progress is first reported as the first row arrives.
        let (writer, file) = (
            std::sync::Mutex::new(Some(app.db().connect()?)),
            app.project.folder().join("copy.zip"),
        );
        let oblivio = Oblivio::open(app.project.folder().join("oblivio.toml"))?.on_progress(
            move |progress| {
                if let Some(mut writer) =
                    writer.lock().unwrap().take_if(|_| progress.stage == "exporting")
                {
                    std::thread::spawn(move || {
                        writer.execute("INSERT INTO zones VALUES (1, 1)").unwrap()
                    })
                    .join()
                    .unwrap();
                }
            },
        );
        tokio::runtime::Runtime::new()?.block_on(oblivio.export(
            "1",
            &file,
            &ExportOptions::default(),
        ))?;
        assert!(app.db().holds("SELECT count(*) = 1 FROM zones")?);
        assert!(Archive::open(file)?.rows("zones")?.is_empty());
        Ok(())
    })
}

#[test]
fn a_download_is_stored_encrypted_and_goes_when_it_expires_is_replaced_or_the_account_is_erased()
-> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", EXPORT)?;
        let (oblivio, runtime) = (
            Oblivio::open(app.project.folder().join("oblivio.toml"))?,
            tokio::runtime::Runtime::new()?,
        );
        let ask = |id: &str| {
            anyhow::Ok(
                runtime.block_on(oblivio.request_export(id, &ExportOptions::default()))?.export,
            )
        };
        let ready = |id: &str| ask(id).and_then(|export| app.run("work --once", 0).map(|_| export));
        let state =
            |export: &str| anyhow::Ok(runtime.block_on(oblivio.export_status(export))?.state);
        let stored = |count: u32| {
            app.connect_to_state()?
                .holds(&format!("SELECT count(*) = {count} FROM oblivio_downloads"))
        };

        let (first, bobs) = (ready("1")?, ready("2")?);
        let bytes =
            runtime.block_on(async { oblivio.download(&first).await?.next_piece().await })?;
        assert_eq!(Archive::of(&bytes.context("no piece")?)?.column("notes", "id")?, json!([1, 2]));
        assert!(app.state_contents()?.tables_holding("index.html").is_empty() && stored(2)?);

        let (second, late) = (ready("1")?, ask("1")?);
        assert_eq!([state(&first)?, state(&second)?], [ExportState::Done, ExportState::Ready]);
        app.run("erase 1 --yes", 0)?;
        assert_eq!(
            [state(&second)?, state(&late)?, state(&bobs)?],
            [ExportState::Done, ExportState::Dropped, ExportState::Ready]
        );
        assert!(stored(1)? && runtime.block_on(oblivio.download(&second)).is_err());

        app.work_after(8 * 24 * HOUR)?;
        assert!(state(&bobs)? == ExportState::Done && stored(0)?);
        Ok(())
    })
}

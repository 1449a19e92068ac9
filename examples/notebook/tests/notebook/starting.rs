//! Flags, and the data folder's state at the start.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use jiff::Timestamp;
use oblivio_testkit::eventually;

use crate::fixture::{Notebook, PATIENT, database_in, spawn};

#[test]
fn a_bad_flag_is_refused_with_its_remedy_before_anything_is_made() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let data = folder.path().join("data");
    for (flags, remedy) in [
        ("--window 14", "500ms or 14d"),
        ("--window -1d", "whole number"),
        ("--window 1.5h", "whole number"),
        ("--window 2mo", "min, h or d"),
        ("--window 4000000000d", "3650d"),
        ("--tick d", "whole number"),
        ("--tick 0s", "longer than zero"),
        ("--listen 8080", "127.0.0.1:8080"),
        ("--listen 0.0.0.0:0 --dev-signin", "loopback only"),
        ("--url notes.example.test", "https://notes.example.com"),
        ("--url https://example.test/notes", "no path"),
        ("--oidc-issuer https://id.example.test", "--oidc-client-id"),
        ("--oidc-issuer http://id.example.test --oidc-client-id notebook", "https URL"),
    ] {
        let output = spawn(&data, flags)?.wait()?.ensure_code(2)?;
        assert!(output.says(remedy), "{output}");
    }
    assert!(!data.exists());
    Ok(())
}

#[test]
fn a_window_means_the_same_to_the_page_and_to_the_policy() -> Result<()> {
    for (window, seconds) in [("90000ms", 90), ("2m", 120), ("2min", 120), ("3h", 10_800)] {
        let notebook = Notebook::start(&format!("--dev-signin --window {window}"))?;
        let deletion = notebook.request_deletion(&notebook.sign_in("ann", "Ann")?)?;
        let summary = notebook.status(&deletion)?;
        let [opened, due] =
            [summary.opened_at, summary.due_at].map(|at| at.map(Timestamp::as_second));
        assert_eq!(due, opened.map(|opened| opened + seconds), "{window}");
        assert_eq!(
            notebook.call("GET /api/settings").expect(200)?.json()?["window_seconds"],
            seconds
        );
    }
    Ok(())
}

#[test]
fn a_missing_data_folder_is_made_for_its_owner_alone() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let data = folder.path().join("new/it's here");
    let process = spawn(&data, PATIENT)?;
    eventually("it is ready", || Ok(process.printed()?.0.contains("http://").then_some(())))?;
    assert_eq!(data.metadata()?.permissions().mode() & 0o777, 0o700);
    Ok(())
}

#[test]
fn what_cannot_be_used_is_named() -> Result<()> {
    let (folder, taken) = (tempfile::tempdir()?, TcpListener::bind("127.0.0.1:0")?);
    let file = tempfile::NamedTempFile::new()?;
    for (data, flags, remedy) in [
        (folder.path(), format!("--listen {}", taken.local_addr()?), "--listen"),
        (folder.path(), format!("--fonts {}", folder.path().join("none").display()), "no font"),
        (file.path(), String::new(), "--data"),
    ] {
        let output = spawn(data, &flags)?.wait()?.ensure_code(1)?;
        assert!(output.says(remedy), "{output}");
    }
    Ok(())
}

#[test]
fn a_newer_schema_is_refused_and_left_alone() -> Result<()> {
    let (data, _) = Notebook::start(PATIENT)?.stop()?;
    let mut db = database_in(data.path())?;
    db.execute("PRAGMA user_version = 99")?;

    let output = spawn(data.path(), PATIENT)?.wait()?.ensure_code(1)?;

    assert!(output.says("version 99") && output.says("run a newer one"), "{output}");
    assert!(db.holds("SELECT user_version = 99 FROM pragma_user_version")?);
    Ok(())
}

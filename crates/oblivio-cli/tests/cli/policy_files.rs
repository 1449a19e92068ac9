//! The policy as a file: its size, its encoding and its place.

use anyhow::Result;
use oblivio_testkit::Backend;

use crate::fixture::{Fixture, POLICY, without};

const LIMIT: usize = 4 << 20;

/// The text as editors on Windows save it.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn byte_order_marks_crlf_and_utf_16_are_read() -> Result<()> {
    for bytes in savings(&format!("# Zoë’s policy\n{POLICY}")) {
        let app = Fixture::new(Backend::Sqlite)?;
        app.project.write("oblivio.toml", bytes)?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_finding_has_the_same_place_however_the_file_was_saved() -> Result<()> {
    let mistyped = format!("# Zoë’s policy\n{}", POLICY.replace("created =", "craeted ="));
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("oblivio.toml", &mistyped)?;
    let plain = app.run_saying("check", 2, "oblivio.toml:6:1")?;
    for bytes in savings(&mistyped) {
        app.project.write("oblivio.toml", bytes)?;
        assert_eq!(app.run("check", 2)?.stderr, plain.stderr);
    }
    Ok(())
}

#[test]
fn another_encoding_is_refused() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("oblivio.toml", [b"# Zo\xeb\n", POLICY.as_bytes()].concat())?;
    app.run_saying("erase 1 --yes", 2, "save it as UTF-8")?;
    app.ensure_unchanged()
}

#[test]
fn four_mebibytes_are_read_and_one_byte_more_is_refused() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let padded = |size: usize| format!("{POLICY}{}", "#".repeat(size - POLICY.len()));
    app.project.write("oblivio.toml", padded(LIMIT))?;
    app.run("check", 0)?;

    app.project.write("oblivio.toml", padded(LIMIT + 1))?;
    app.run_saying("check", 2, "4 MiB")?;
    app.run_saying("erase 1 --yes", 2, "4 MiB")?;
    app.ensure_unchanged()
}

#[test]
fn a_missing_policy_points_to_init() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run_saying("erase 1 --yes --policy gone.toml", 2, "oblivio init")?;
    app.ensure_unchanged()
}

#[test]
fn the_database_and_the_state_are_found_from_the_policys_folder() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("config/erasure.toml", format!("{POLICY}[database]\nurl = '../app.db'"))?;
    app.run("erase 1 --yes --policy config/erasure.toml", 0)?;
    assert!(app.has("config/.oblivio") && !app.has(".oblivio"));
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_mistake_beside_a_password_does_not_show_it() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for line in ["uri = 'mongodb://ann:hunter2@'", "url = 'mongodb://ann:hunter2@"] {
        app.project.write("oblivio.toml", format!("{POLICY}[database]\n{line}\n"))?;
        for command in ["check", "erase 1 --yes --json"] {
            let output = app.run_saying(command, 2, "oblivio.toml:11")?;
            assert!(!output.says("hunter2"), "{output}");
        }
    }
    app.ensure_unchanged()
}

#[test]
fn a_mistake_beside_the_states_key_does_not_show_it() -> Result<()> {
    let (app, key) = (Fixture::new(Backend::Sqlite)?, "hunter2".repeat(6));
    app.project.write("oblivio.toml", format!("{POLICY}[state]\nkye = '{key}'\n"))?;
    let output = app.run("check", 2)?;
    assert!(!output.says(&key), "{output}");
    Ok(())
}

//! Receipts: what they say, and that only the signed bytes verify.

use anyhow::Result;
use oblivio::Receipt;
use oblivio_testkit::{Output, Running, slow_suites_enabled};

use crate::fixture::{App, LOGS, Layout, on_both};

/// The signed receipt of account 1, and the key that verifies it.
fn signed(layout: Layout) -> Result<(App, Vec<u8>, String)> {
    let app = App::new(layout)?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    let receipt = app.run("receipt show 1 --json", 0)?.stdout.trim_end().into();
    let key = app.run("receipt key", 0)?.stdout.trim_end().to_owned();
    Ok((app, receipt, key))
}

/// Verifies as an auditor would, with nothing but the file and the key.
fn verify(receipt: &[u8], key: &str) -> Result<Output> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("receipt.json"), receipt)?;
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_oblivio"));
    command.env_clear().current_dir(folder.path());
    command.args(["receipt", "verify", "receipt.json", "--public-key", key]);
    let output = Running::start(&mut command)?.wait()?;
    assert_eq!(std::fs::read_dir(folder.path())?.count(), 1, "verifying made a file");
    Ok(output)
}

fn flipped(bytes: &[u8], at: usize, bits: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at] ^= bits;
    bytes
}

#[test]
fn a_receipt_verifies_in_an_empty_folder() -> Result<()> {
    on_both(|layout| {
        let (app, receipt, key) = signed(layout)?;
        app.run("receipt show 1 --out saved.json", 0)?;
        for copy in [receipt, app.project.read("saved.json")?.into()] {
            assert!(verify(&copy, &key)?.ensure_code(0)?.says("Valid"));
        }
        Ok(())
    })
}

#[test]
fn a_receipt_with_any_byte_changed_does_not_verify() -> Result<()> {
    let (_app, receipt, key) = signed(Layout::SQLITE)?;
    Receipt::verify(&receipt, &key)?;
    // Checking a signature is slow in a debug build.
    let stride = if slow_suites_enabled() { 1 } else { 16 };
    for (at, byte) in receipt.iter().enumerate().step_by(stride) {
        // Hexadecimal digits mean the same in either case.
        let bits = if byte.is_ascii_alphabetic() { 0x20 } else { 1 };
        assert!(Receipt::verify(&flipped(&receipt, at, bits), &key).is_err(), "byte {at}");
    }
    for at in [0, receipt.len() / 2, receipt.len() - 3, receipt.len() - 1] {
        verify(&flipped(&receipt, at, 1), &key)?.ensure_code(1)?;
    }
    for other in [&receipt[..receipt.len() - 1], &[&receipt[..], b" "].concat(), b""] {
        verify(other, &key)?.ensure_code(1)?;
    }
    Ok(())
}

#[test]
fn a_receipt_does_not_verify_with_another_key() -> Result<()> {
    let ((_app, receipt, key), (_other, _, other_key)) =
        (signed(Layout::SQLITE)?, signed(Layout::SQLITE)?);
    assert!(verify(&receipt, &other_key)?.ensure_code(1)?.says("another key"));
    assert!(verify(&receipt, &key[2..])?.ensure_code(2)?.says("64 hexadecimal digits"));
    Ok(())
}

#[test]
fn only_a_closed_case_has_a_receipt() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("erase 1 --yes", 0)?;
        app.run("request 2", 0)?;
        app.ensure_untouched_by(|| {
            app.run_saying("receipt show 1 --out receipt.json", 3, "settling")?;
            app.run_saying("receipt show 2", 3, "pending")?;
            app.run("receipt show 3", 3)
        })?;
        assert!(!app.project.folder().join("receipt.json").exists());
        Ok(())
    })
}

/// Replaces times, ids, digests and keys, which differ from run to run.
fn redact(text: &str) -> String {
    let redact = |piece: &str| {
        let word = piece.trim_end();
        let is_hexadecimal = word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        match word.len() {
            36 if is_hexadecimal => piece.replace(word, "[case]"),
            64 if is_hexadecimal => piece.replace(word, "[hex]"),
            _ if word.parse::<oblivio::Timestamp>().is_ok() => piece.replace(word, "[time]"),
            _ => piece.to_owned(),
        }
    };
    text.split_inclusive([' ', '\n']).map(redact).collect()
}

#[test]
fn a_receipt_reads_well() -> Result<()> {
    let invoices = "
        CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users, issued text);
        INSERT INTO invoices VALUES (1, 1, '2090-01-01'), (2, 2, '2090-01-01');";
    let rule = "invoices.user_id = \
        { action = 'detach', retain_for = '7y', retain_from = 'issued', reason = 'tax law' }";
    let app = App::extended(Layout::SQLITE, &format!("{LOGS}{invoices}"), rule)?;
    app.run("request 1 --window 0s --by support", 0)?;
    app.run("work --once", 0)?;
    app.run("accept 1 --reason 'the log rotates in a week'", 0)?;
    app.close()?;
    insta::assert_snapshot!("shown", redact(&app.run("receipt show 1", 0)?.stdout));
    Ok(())
}

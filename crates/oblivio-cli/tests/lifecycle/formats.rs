//! What each format stored, in `tests/formats`, opens and means what it meant.

use anyhow::{Context, Result};
use oblivio::{Oblivio, Timestamp};
use oblivio_testkit::{Archive, Backend, Output, Project, Scratch, repository_path};

use crate::fixture::HOUR;

const PUBLIC_KEY: &str = "ec46a46796e46a41222c4b116067ac96551252b90ee2831f570cb3766cc07d77";

/// What had been done to the rows when the state was dumped.
const DONE: &str = "
    DELETE FROM tags WHERE note_id IN (10, 40); DELETE FROM notes WHERE user_id IN (1, 4);
    UPDATE invoices SET user_id = NULL WHERE id = 1; DELETE FROM users WHERE id IN (1, 4);
    UPDATE users SET status = 'suspended' WHERE id = 2;";
const RESTORE: &str =
    "INSERT INTO users VALUES (1, 'closed@example.test', 'active', '2024-01-01');";

fn stored(name: &str) -> Result<String> {
    Ok(std::fs::read_to_string(repository_path("tests/formats/1").join(name))?)
}

/// The application with the key, and the policy with `more`.
fn project(more: &str) -> Result<Project> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    project.db().execute(&(stored("app.sql")? + DONE))?;
    let database = format!("[database]\nurl = '{}'\n", project.db().url());
    project.write("oblivio.toml", stored("oblivio.toml")? + &database + more)?;
    project.write(".oblivio/key", stored("key")?)?;
    Ok(project)
}

fn run(project: &Project, line: &str, code: i32) -> Result<Output> {
    project.run_line(line)?.ensure_code(code)
}

fn ensure_rows(project: &Project, change: &str) -> Result<()> {
    let twin = Scratch::new(Backend::Sqlite)?;
    twin.execute(&(stored("app.sql")? + DONE + change))?;
    project.db().contents()?.ensure_same_as(&twin.contents()?)
}

#[test]
fn a_state_goes_on_where_it_was() -> Result<()> {
    for (backend, name) in [(Backend::Sqlite, "sqlite"), (Backend::Postgres, "postgres")] {
        if backend.is_available() {
            let state = Scratch::new(backend)?;
            state.execute(&stored(&format!("state-{name}.sql"))?)?;
            let project = project(&format!("[state]\nurl = '{}'", state.url()))?;
            go_on(&project).context(backend)?;
            assert!(state.holds("SELECT version = 4 FROM oblivio_format")?);
            assert_eq!(run(&project, "report --json", 0)?.json_lines()?.len(), 3);
            run(&project, "receipt show 4", 0)?;
            let (server, key) = (project.serve("serve")?, stored(&format!("api-key-{name}"))?);
            server.call("GET /v1/deletions").bearer(key.trim()).expect(200)?;
        }
    }
    Ok(())
}

fn go_on(project: &Project) -> Result<()> {
    run(project, "state rebind", 0)?;
    assert!(run(project, "status 1 --history", 0)?.says("asked by mail"));
    assert_eq!(
        run(project, "receipt show 1 --json", 0)?.json()?["receipt"]["tables"]["notes"]["deleted"],
        1
    );
    assert!(run(project, "hold list", 0)?.says("a lawsuit"));
    assert!(run(project, "key list", 0)?.says("support"));
    run(project, "erase 3 --yes", 3)?;
    run(project, "cancel 2", 0)?;

    // Only a note of the settling case says whose the tag is, and only a clock when the invoice goes.
    project.db().execute(&format!("{RESTORE} INSERT INTO tags VALUES (5, 40)"))?;
    let oblivio = Oblivio::open(project.folder().join("oblivio.toml"))?;
    let oblivio = oblivio.with_clock(|| Timestamp::now() + HOUR * 24 * 366 * 100);
    tokio::runtime::Runtime::new()?.block_on(oblivio.work_once())?;
    assert_eq!(run(project, "status 4 --json", 0)?.json()?["state"], "closed");
    ensure_rows(
        project,
        "UPDATE users SET status = 'trial' WHERE id = 2; DELETE FROM invoices WHERE id = 1",
    )
}

#[test]
fn a_ledger_and_its_key_erase_whom_a_restore_brought_back() -> Result<()> {
    let project = project("")?;
    project.write("ledger.txt", stored("ledger.txt")?)?;
    run(&project, "ledger import ledger.txt", 0)?;
    assert_eq!(
        run(&project, "receipt show 1 --json", 0)?.stdout.trim(),
        stored("receipt.json")?.trim()
    );
    assert!(run(&project, "receipt key", 0)?.says(PUBLIC_KEY));
    project.db().execute(RESTORE)?;
    run(&project, "replay --no-scan", 0)?;
    ensure_rows(&project, "")
}

#[test]
fn a_receipt_verifies() -> Result<()> {
    let (project, line) =
        (project("")?, format!("receipt verify receipt.json --public-key {PUBLIC_KEY}"));
    project.write("receipt.json", stored("receipt.json")?)?;
    assert!(run(&project, &line, 0)?.says("Valid"));
    Ok(())
}

#[test]
fn a_row_that_a_condition_spared_is_not_taken_for_a_late_write() -> Result<()> {
    let has_reply = "EXISTS (SELECT 1 FROM comments c WHERE c.reply_to = comments.id)";
    let project = project(&format!(
        "[rules.comments]
         user_id = [{{ action = 'keep', to = 'users', when = '{has_reply}', reason = 'a thread' }}, {{ action = 'delete', to = 'users' }}]"
    ))?;
    // Its reply went with the account, or has been deleted since.
    let kept = "CREATE TABLE comments (id integer PRIMARY KEY, user_id integer, reply_to integer);
        INSERT INTO comments VALUES (1, 1, NULL)";
    project.db().execute(kept)?;
    project.write("ledger.txt", stored("ledger.txt")?)?;
    run(&project, "ledger import ledger.txt", 0)?;
    run(&project, "work --once", 0)?;
    run(&project, "verify 1", 0)?;
    run(&project, "replay --no-scan", 0)?;
    assert_eq!(run(&project, "status 1 --json", 0)?.json()?["state"], "closed");
    ensure_rows(&project, kept)
}

/// The application, with the SQLite state in this folder of `tests/formats`.
fn with_state(folder: &str) -> Result<(Project, Scratch)> {
    let state = Scratch::new(Backend::Sqlite)?;
    state.execute(&stored(&format!("../{folder}/state-sqlite.sql"))?)?;
    let project = project(&format!("[state]\nurl = '{}'", state.url()))?;
    run(&project, "state rebind", 0)?;
    Ok((project, state))
}

#[test]
fn an_erasure_that_went_table_by_table_is_finished() -> Result<()> {
    for line in ["erase 1 --yes", "work --once"] {
        let (project, _state) = with_state("1-half-erased")?;
        // All tags and the notes 10 and 11 had gone. Only the state says whose the late tag is.
        project.db().execute(
            "INSERT INTO users VALUES (1, 'closed@example.test', 'suspended', '2024-01-01');
             INSERT INTO notes VALUES (12, 1, 'f'), (13, 1, 'g'), (14, 1, 'h');
             INSERT INTO tags VALUES (8, 11)",
        )?;
        run(&project, line, 0)?;
        assert_eq!(run(&project, "status 1 --json", 0)?.json()?["state"], "settling");
        ensure_rows(&project, "")?;
    }
    Ok(())
}

#[test]
fn a_compressed_case_gives_its_receipt_byte_for_byte() -> Result<()> {
    let (project, _state) = with_state("2")?;
    assert!(run(&project, "status 1 --history", 0)?.says("signed the receipt"));
    assert_eq!(run(&project, "receipt show 1 --json", 0)?.stdout, stored("../2/receipt.json")?);
    Ok(())
}

#[test]
fn an_accounts_timeline_and_a_settling_cases_address_go_on() -> Result<()> {
    let (project, _state) = with_state("4")?;
    let (key, server) = (project.api_key("staff", "read")?, project.serve("serve --no-worker")?);
    for (text, words) in [("3", "a lost phone"), ("settling@example.test", "badge settling")] {
        let found =
            server.call("POST /console/find").bearer(&key).form(&[("text", text)]).expect(303)?;
        let page = found.header("location").context("it leads nowhere")?;
        server.call(page).bearer(&key).expect(200)?.saying(words)?;
    }
    Ok(())
}

#[test]
fn a_download_a_pause_and_a_guests_case_go_on() -> Result<()> {
    let (project, state) = with_state("3")?;
    let policy = project
        .read("oblivio.toml")?
        .replace("invoices.user_id", "readers.email = 'delete @email'\ninvoices.user_id");
    project.write("oblivio.toml", policy)?;
    project.db().execute(
        "CREATE TABLE readers (id integer PRIMARY KEY, email text, created_at text);
         INSERT INTO readers VALUES (1, 'guest@example.test', '2024-05-01'); UPDATE notes SET body = 'paused' WHERE id = 20",
    )?;
    let export = run(&project, "report --json", 0)?
        .json_lines()?
        .into_iter()
        .find(|it| it["kind"] == "export");
    let export = export.context("no export")?["case"].take();
    let oblivio = Oblivio::open(project.folder().join("oblivio.toml"))?;
    let download =
        async { oblivio.download(export.as_str().unwrap_or_default()).await?.next_piece().await };
    let bytes = tokio::runtime::Runtime::new()?.block_on(download)?.context("no piece")?;
    assert_eq!(Archive::of(&bytes)?.column("users", "email")?[0], "held@example.test");

    assert!(state.holds("SELECT count(*) = 1 FROM oblivio_mails")?);
    run(&project, "cancel 2", 0)?;
    run(&project, "replay", 0)?;
    ensure_rows(
        &project,
        "CREATE TABLE readers (id integer PRIMARY KEY, email text, created_at text); UPDATE users SET status = 'trial' WHERE id = 2",
    )
}

//! `[databases]`: one case for all of an application's databases.

use std::time::Duration;

use anyhow::{Context, Result};
use oblivio::{Oblivio, OpenOptions, Timestamp};
use oblivio_testkit::{Archive, Backend, Proxy, Scratch};
use serde_json::json;
use sqlx::{Connection, SqliteConnection};

use crate::fixture::{ANN, Fixture, POLICY, postgres, without};

const MAIN: &str = "
CREATE TABLE devices (id varchar(20) PRIMARY KEY, user_id integer NOT NULL, FOREIGN KEY (user_id) REFERENCES users (id));
CREATE INDEX devices_by_user ON devices (user_id);
INSERT INTO devices VALUES ('phone', 1), ('laptop', 2);
";
const ANALYTICS: &str = "
CREATE TABLE events (id integer PRIMARY KEY, user_id integer, name text);
CREATE TABLE crashes (id integer PRIMARY KEY, device_id varchar(20));
CREATE TABLE visits (id integer PRIMARY KEY, email text);
CREATE TABLE disputes (id integer PRIMARY KEY, user_id integer);
CREATE INDEX events_by_user ON events (user_id); CREATE INDEX crashes_by_device ON crashes (device_id);
CREATE INDEX disputes_by_user ON disputes (user_id);
INSERT INTO events VALUES (1, 1, 'in'), (2, 1, 'out'), (3, 2, 'in');
INSERT INTO crashes VALUES (1, 'phone'), (2, 'laptop');
INSERT INTO visits VALUES (1, 'Ann@example.test'), (2, 'bob@example.test');
INSERT INTO disputes VALUES (1, 3);
";
const RULES: &str = r#"
[databases.analytics.rules]
events.user_id = "delete main:users"
crashes.device_id = "delete main:devices"
visits.email = "delete @email"
disputes.user_id = { action = "block", to = "main:users", reason = "a dispute is open" }
"#;
const ERASED_THERE: &str = "DELETE FROM events WHERE user_id = 1; DELETE FROM crashes WHERE id = 1; DELETE FROM visits WHERE id = 1";

struct Two {
    app: Fixture,
    analytics: Scratch,
}

impl Two {
    fn new(main: Backend, second: Backend) -> Result<Self> {
        let schema = crate::fixture::SCHEMA.replace("email text", "email varchar(40)");
        let schema = schema.replace("REFERENCES users,", "REFERENCES users (id),");
        let (app, analytics) =
            (Fixture::custom(main, &(schema + MAIN), "")?, Scratch::new(second)?);
        analytics.execute(ANALYTICS)?;
        let this = Self { app, analytics };
        this.write_policy(&this.analytics.url(), RULES).map(|()| this)
    }

    fn write_policy(&self, url: &str, more: &str) -> Result<()> {
        let (head, main) = POLICY.split_once('\n').context("no version")?;
        let own = self.app.db().url();
        let policy = format!(
            "{head}\ndatabase.url = '{own}'\n{main}devices.user_id = 'delete'\n\
             [databases.analytics]\nurl = '{url}'\n{more}"
        );
        self.app.project.write(
            "oblivio.toml",
            policy.replace("user_id = \"delete\"", "user_id = 'delete users'"),
        )
    }

    fn ensure_analytics_changed_as_by(&self, change: &str) -> Result<()> {
        let twin = Scratch::new(self.analytics.backend())?;
        twin.execute(format!("{ANALYTICS}{change}").trim_end())?;
        self.analytics.contents()?.ensure_same_as(&twin.contents()?)
    }

    fn ensure_main_erased(&self) -> Result<()> {
        self.app.ensure_changed_as_by(&format!(
            "DELETE FROM devices WHERE user_id = 1; {}",
            without("1")
        ))
    }

    fn ensure_erased(&self) -> Result<()> {
        self.ensure_main_erased()?;
        self.ensure_analytics_changed_as_by(ERASED_THERE)
    }

    fn ensure_unchanged(&self) -> Result<()> {
        self.app.ensure_unchanged()?;
        self.ensure_analytics_changed_as_by("")
    }

    fn open(&self) -> Result<Oblivio> {
        Ok(Oblivio::open(self.app.project.folder().join("oblivio.toml"))?)
    }

    /// Has the worker take turns, each a day after the last, from this day on.
    #[tokio::main(flavor = "current_thread")]
    async fn work_from(&self, day: u64) -> Result<()> {
        for day in day..day + 3 {
            let later = move || Timestamp::now() + Duration::from_hours(24 * day);
            self.open()?.with_clock(later).work_once().await?;
        }
        Ok(())
    }
}

fn mixes() -> impl Iterator<Item = (Backend, Backend)> {
    use Backend::{MySql, Postgres, Sqlite};
    let all = [(Sqlite, Sqlite), (Postgres, MySql), (MySql, Sqlite), (Sqlite, Postgres)];
    all.into_iter().filter(|(main, second)| main.is_available() && second.is_available())
}

#[test]
fn one_case_exports_erases_and_scans_both_and_has_one_receipt() -> Result<()> {
    for (main, second) in mixes() {
        let two = Two::new(main, second)?;
        two.app.run("init --update", 0)?;
        two.app.project.write(
            "oblivio.toml",
            oblivio_testkit::without_review(&two.app.project.read("oblivio.toml")?),
        )?;
        two.app.run("check", 0)?;
        two.app.run("export 1 --out copy.zip", 0)?;
        let archive = Archive::open(two.app.project.folder().join("copy.zip"))?;
        assert_eq!(archive.column("analytics_events", "name")?, json!(["in", "out"]));
        assert_eq!(archive.column("analytics_crashes", "device_id")?, json!(["phone"]));
        two.app.run_saying("erase 3 --yes", 3, "a dispute is open")?;
        two.ensure_unchanged()?;

        two.app.run("erase 1 --yes", 0)?;
        two.ensure_erased()?;
        two.work_from(1)?;
        let receipt = two.app.run("receipt show 1 --json", 0)?.stdout;
        assert!(receipt.contains("analytics:events") && receipt.contains("\"notes\""), "{receipt}");
        two.ensure_erased()?;
    }
    Ok(())
}

#[test]
fn the_scan_finds_the_person_in_the_other_database() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    two.analytics.execute(&format!("UPDATE events SET name = 'wrote to {ANN}' WHERE id = 3"))?;
    two.app
        .run_saying("erase 1 --yes", 4, "add to [databases.analytics.rules]: events.name")
        .map(drop)
}

#[test]
fn a_restore_of_the_other_database_alone_is_noticed() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    two.app.run("erase 1 --yes", 0)?;
    two.work_from(1)?;
    assert_eq!(two.app.run("status 1 --json", 0)?.json()?["state"], "closed");
    let restore = "INSERT INTO events VALUES (1, 1, 'in'); INSERT INTO crashes VALUES (1, 'phone')";
    two.analytics.execute(restore)?;
    two.work_from(4)?;
    two.ensure_erased()?;
    two.analytics.execute(restore)?;
    two.app.run("replay", 0)?;
    two.ensure_erased()
}

#[test]
fn while_one_is_down_a_request_is_taken_and_the_case_waits_with_its_name() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    let file = two.analytics.file().context("no file")?;
    std::fs::rename(file, file.with_extension("away"))?;
    two.app.run_saying("check", 2, "in the database `analytics`")?;
    two.app.run_saying("erase 1 --yes", 1, "in the database `analytics`")?;
    two.app.run("request 1 --window 0s", 0)?;
    two.work_from(1)?;
    let status = two.app.run("status 1", 0)?;
    assert!(status.says("in the database `analytics`"), "{status}");
    std::fs::rename(file.with_extension("away"), file)?;
    two.ensure_unchanged()?;
    two.work_from(4)?;
    two.ensure_erased()
}

#[test]
fn nothing_changes_while_one_is_read_only() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let two = Two::new(Backend::Sqlite, backend)?;
    let name = two.analytics.name();
    two.analytics
        .execute(&format!("ALTER DATABASE {name} SET default_transaction_read_only = on"))?;
    two.app.run_saying(
        "erase 1 --yes",
        1,
        "in the database `analytics`, the database is read-only",
    )?;
    two.ensure_unchanged()
}

#[test]
fn another_database_under_a_known_name_is_refused_until_the_state_is_rebound() -> Result<()> {
    let mut two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    two.app.run("erase 2 --yes", 0)?;
    two.analytics = Scratch::new(Backend::Sqlite)?;
    two.analytics.execute(ANALYTICS)?;
    two.write_policy(&two.analytics.url(), RULES)?;
    two.app.run_saying("erase 1 --yes", 2, "as `analytics`, not sqlite:")?;
    two.ensure_analytics_changed_as_by("")?;
    two.app.run("state rebind", 0)?;
    two.app.run("erase 1 --yes", 0)?;
    two.ensure_analytics_changed_as_by(ERASED_THERE)
}

/// Cuts the connection in place of its first commit of a write.
fn lose_the_commit(url: &str) -> Result<(Proxy, String)> {
    let (proxy, url) = Proxy::before(&format!("{url}?sslmode=disable"))?;
    let has_written = std::sync::atomic::AtomicU8::new(0);
    proxy.edit(move |bytes| {
        use std::sync::atomic::Ordering::SeqCst;
        let has = |word: &[u8]| bytes.windows(word.len()).any(|it| it == word);
        if has(b"DELETE FROM") {
            let _ = has_written.compare_exchange(0, 1, SeqCst, SeqCst);
        } else if has(b"COMMIT\0") && has_written.compare_exchange(1, 2, SeqCst, SeqCst).is_ok() {
            // No message of the protocol begins so, and the server ends the connection.
            bytes.fill(b'!');
        }
    });
    Ok((proxy, url))
}

#[test]
fn a_row_that_changes_hands_between_the_two_commits_makes_the_case_wait() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let two = Two::new(backend, Backend::Sqlite)?;
    let (_proxy, url) = lose_the_commit(&two.app.db().url())?;
    let policy = two.app.project.read("oblivio.toml")?;
    two.app.project.write("oblivio.toml", policy.replace(&two.app.db().url(), &url))?;
    two.app.run("erase 1 --yes", 1)?;
    two.app.ensure_unchanged()?;
    two.ensure_analytics_changed_as_by(ERASED_THERE)?;
    two.app.db().execute("UPDATE devices SET user_id = 2")?;
    two.app.run_saying("erase 1 --yes", 4, "devices:phone (has lost rows of analytics:crashes)")?;
    two.app.ensure_changed_as_by(&format!("UPDATE devices SET user_id = 2; {}", without("1")))
}

#[test]
fn with_atomic_the_main_database_commits_first_and_the_worker_does_the_rest() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let two = Two::new(Backend::Sqlite, backend)?;
    let (_proxy, url) = lose_the_commit(&two.analytics.url())?;
    two.write_policy(&url, RULES)?;
    two.app.run_saying("erase 1 --yes --atomic", 1, "in the database `analytics`")?;
    two.ensure_main_erased()?;
    two.ensure_analytics_changed_as_by("")?;
    two.work_from(1)?;
    two.ensure_erased()
}

#[tokio::main(flavor = "current_thread")]
async fn erase_within(two: &Two, oblivio: &Oblivio, id: &str) -> Result<()> {
    let mut connection = SqliteConnection::connect(&two.app.db().url()).await?;
    let mut transaction = connection.begin().await?;
    let report = oblivio.erase_within(&mut transaction, id).await;
    transaction.commit().await?;
    Ok(report.map(drop)?)
}

#[test]
fn erase_within_asks_the_others_for_blocks_and_leaves_their_rows_to_the_worker() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    let refusal = erase_within(&two, &two.open()?, "3").err().context("it was not refused")?;
    assert!(refusal.to_string().contains("a dispute is open"), "{refusal}");
    erase_within(&two, &two.open()?, "1")?;
    two.ensure_main_erased()?;
    two.ensure_analytics_changed_as_by("")?;
    two.work_from(1)?;
    two.ensure_erased()
}

#[test]
fn a_test_with_a_state_in_memory_leaves_the_other_databases_alone() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    let mut options = OpenOptions::default();
    options.state_in_memory = true;
    let oblivio = Oblivio::open_with(two.app.project.folder().join("oblivio.toml"), &options)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(oblivio.erase(&["1"], &Default::default()))?;
    two.ensure_main_erased()?;
    two.ensure_analytics_changed_as_by("")
}

#[test]
fn what_points_at_a_revoked_row_from_elsewhere_goes_with_the_account() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    let policy = two.app.project.read("oblivio.toml")?;
    let revoking = "devices.user_id = { action = 'delete', at = 'revoke' }";
    two.app
        .project
        .write("oblivio.toml", policy.replace("devices.user_id = 'delete'", revoking))?;
    two.app.run("request 1 --window 1h", 0)?;
    two.app.ensure_changed_as_by("DELETE FROM devices WHERE user_id = 1")?;
    two.work_from(1)?;
    two.ensure_erased()
}

#[test]
fn check_refuses_what_cannot_be_done_across_databases() -> Result<()> {
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    let url = two.analytics.url();
    for (more, words) in [
        ("events.name = 'delete billing:users'", "there is no database `billing`"),
        ("events.name = 'delete users'", "write `main:users`"),
        ("events.name = 'delete_target main:devices'", "cannot have `delete_target`"),
        ("[rules.users]\ncreated_at = 'detach analytics:events'", "makes a circle"),
        ("[recount]\n'users.created_at' = 'analytics:events.user_id'", "counts rows of another"),
        (
            "[spaces.'analytics:visits']\nmembers = { table = 'analytics:events', space = 'id', user = 'user_id' }",
            "a space must be in the database of the accounts",
        ),
        ("[databases.main]\nurl = 'a.db'", "cannot be the name of a database"),
        ("[databases.billing]\nurl = 'env:UNSET_URL'", "the URL of the database `billing`"),
        (&format!("[databases.again]\nurl = '{url}'"), "same database as that of `analytics`"),
    ] {
        two.write_policy(&url, &format!("{RULES}{more}"))?;
        two.app.run_saying("check", 2, words)?;
    }
    two.ensure_unchanged()
}

#[test]
fn a_uuid_beside_the_key_is_drafted_scanned_for_and_erased_again_after_a_restore() -> Result<()> {
    const UUID: &str = "c4ca4238-a0b9-4382-8dcc-509a6f75849";
    let two = Two::new(Backend::Sqlite, Backend::Sqlite)?;
    two.app.db().execute(&format!(
        "ALTER TABLE users ADD uuid text; UPDATE users SET uuid = '{UUID}' || id"
    ))?;
    two.analytics.execute("CREATE TABLE clicks (id integer PRIMARY KEY, user_uuid text)")?;
    let restore = format!("INSERT OR IGNORE INTO clicks VALUES (1, '{UUID}1'), (2, '{UUID}2')");
    two.analytics.execute(&restore)?;
    two.app.run_saying("plan 1 --scan", 4, "analytics:clicks.user_uuid")?;

    two.app.run("init --update", 0)?;
    let policy = oblivio_testkit::without_review(&two.app.project.read("oblivio.toml")?);
    two.app.project.write("oblivio.toml", policy)?;
    let naming = || two.analytics.query("SELECT id FROM clicks WHERE user_uuid IS NOT NULL");
    two.app.run("erase 1 --yes", 0)?;
    assert_eq!(naming()?, [[Some("2".to_owned())]]);
    two.work_from(1)?;
    two.analytics.execute(&restore.replace("IGNORE", "REPLACE"))?;
    two.work_from(4)?;
    assert_eq!(naming()?, [[Some("2".to_owned())]]);
    Ok(())
}

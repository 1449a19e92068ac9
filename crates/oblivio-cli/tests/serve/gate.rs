//! What the gate says as an account's life goes on, with every change made by another process.

use anyhow::Result;

use crate::fixture::{ANNS_ROWS, App, Layout, on, on_both};
use crate::site::{AUTH, LATER, Site, problem, token};

const EARLIER: i64 = 1_000;
const NEWCOMER: &str =
    "INSERT INTO users VALUES (1, 'dee@example.test', 'dee', 'active', '2026-05-01')";

/// What both routes say of an earlier and of a later token of account 1.
fn verdicts(site: &Site) -> Result<[String; 2]> {
    let both = [site.gate("1", EARLIER)?, site.gate("1", LATER)?];
    assert_eq!([site.forward(&token("1", EARLIER))?, site.forward(&token("1", LATER))?], both);
    assert_eq!(site.gate("2", EARLIER)?, "in");
    Ok(both)
}

#[test]
fn each_change_counts_on_the_next_request() -> Result<()> {
    on(&Layout::ALL, |layout| {
        let site = Site::start(layout, "", AUTH)?;
        assert_eq!(verdicts(&site)?, ["in", "in"]);
        for (command, wanted) in [
            ("suspend 1", ["suspended", "suspended"]),
            ("reinstate 1", ["in", "in"]),
            ("revoke 1", ["revoked", "in"]),
            ("request 1", ["suspended", "suspended"]),
            ("cancel 1", ["revoked", "in"]),
            ("erase 1 --yes", ["erased", "erased"]),
        ] {
            site.app.run(command, 0)?;
            assert_eq!(verdicts(&site)?, wanted, "after {command}");
        }
        site.app.close()?;
        assert_eq!(verdicts(&site)?, ["erased", "erased"]);
        site.app.db().execute(ANNS_ROWS)?;
        assert_eq!(verdicts(&site)?, ["erased", "erased"], "after a restore");
        Ok(())
    })
}

#[test]
fn a_token_from_the_second_of_the_revoke_or_of_no_known_age_is_refused() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.api("/v1/gate/1").expect(204)?;
    let revoked: oblivio::Timestamp =
        site.api("POST /v1/subjects/1/revoke").expect(200)?.member("revoked_at")?.parse()?;
    site.api("/v1/gate/1").expect(403)?;
    site.api(&format!("/v1/gate/01?issued_at={}", revoked.as_second())).expect(403)?;
    site.api(&format!("/v1/gate/1?issued_at={}", revoked.as_second() + 1)).expect(204).map(drop)
}

#[test]
fn a_later_account_with_the_key_is_let_in_but_not_with_the_earlier_ones_token() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", AUTH)?;
        site.app.run("erase 1 --yes", 0)?;
        site.app.db().execute(NEWCOMER)?;
        assert_eq!(verdicts(&site)?, ["erased", "in"]);
        assert_eq!(site.api("/v1/subjects/1").expect(200)?.json()?["erased"], false);
        site.app.run("suspend 1", 0)?;
        assert_eq!(verdicts(&site)?, ["erased", "suspended"]);
        Ok(())
    })
}

#[test]
fn a_tombstone_is_kept_out() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", &format!("{AUTH}column = 'handle'"))?;
    app.edit_policy(
        "identifiers.handle = [\"users.handle\"]",
        "set = { email = '{unique}@erased.invalid' }",
    )?;
    assert!(app.project.run_line("check")?.says("login-kept"));
    let site = Site::of(app, "serve --no-worker")?;
    site.app.run_saying("erase 1 --yes", 4, "users.handle")?;
    assert_eq!([site.gate("1", LATER)?, site.forward(&token("annie_lee", LATER))?], ["erased"; 2]);
    site.app.db().execute(
        "INSERT INTO users VALUES (4, 'ann@example.test', 'annie_lee', 'active', '2026-05-01')",
    )?;
    let admitted = site.server.call("/v1/gate").bearer(&token("annie_lee", LATER)).expect(204)?;
    assert_eq!(admitted.header("oblivio-subject"), Some("4"));
    assert_eq!(site.forward(&token("annie_lee", EARLIER))?, "erased");
    Ok(())
}

#[test]
fn with_a_column_an_earlier_token_stays_out_and_a_later_one_is_a_new_sign_up() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", &format!("{AUTH}column = 'handle'"))?;
        let verdicts = || -> Result<_> {
            assert_eq!(site.forward(&token("bobby_tan", EARLIER))?, "in");
            Ok([
                site.forward(&token("annie_lee", EARLIER))?,
                site.forward(&token("annie_lee", LATER))?,
            ])
        };
        for (command, wanted) in [
            ("request 1", ["suspended", "suspended"]),
            ("cancel 1", ["revoked", "in"]),
            ("erase 1 --yes", ["erased", "in"]),
        ] {
            site.app.run(command, 0)?;
            assert_eq!(verdicts()?, wanted, "after {command}");
        }
        site.app.close()?;
        assert_eq!(verdicts()?, ["erased", "in"]);
        assert!(!format!("{:?}", site.app.state_contents()?).contains("annie_lee"));
        site.app.db().execute(
            "INSERT INTO users VALUES (4, 'a@example.test', 'annie_lee', 'active', '2026-05-01')",
        )?;
        assert_eq!(verdicts()?, ["erased", "in"]);

        site.app.run("ledger export ledger", 0)?;
        let Site { app, server, .. } = site;
        server.stop()?;
        app.lose_state()?;
        app.run("ledger import ledger", 0)?;
        assert_eq!(
            Site::of(app, "serve --no-worker")?.forward(&token("annie_lee", EARLIER))?,
            "erased"
        );
        Ok(())
    })
}

#[test]
fn callers_that_come_together_each_get_their_own_answer() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.edit_policy("created = \"created_at\"", "")?;
        let site = Site::of(app, "serve --no-worker")?;
        site.app.run("erase 1 --yes", 0)?;
        site.app.db().execute(NEWCOMER)?;
        site.app.run("suspend 2", 0)?;
        let wanted = [
            ("1", EARLIER, "erased"),
            ("1", LATER, "in"),
            ("2", LATER, "suspended"),
            ("3", EARLIER, "in"),
        ];
        std::thread::scope(|scope| {
            for (id, age, verdict) in wanted.repeat(4) {
                let site = &site;
                scope.spawn(move || {
                    (0..15).for_each(|_| assert_eq!(site.gate(id, age).unwrap(), verdict))
                });
            }
        });
        Ok(())
    })
}

#[test]
fn it_fails_closed_and_recovers() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", AUTH)?;
        let is_undecided = |id: &str| -> Result<()> {
            problem(site.api(&format!("/v1/gate/{id}?issued_at=9999999999")), 503)?;
            let answer = problem(site.server.call("/v1/gate").bearer(&token(id, LATER)), 503)?;
            assert!(
                !answer.text.contains("oblivio_") && !answer.text.contains("users"),
                "{answer}"
            );
            Ok(())
        };
        site.app.run("suspend 1", 0)?;
        assert_eq!(site.gate("1", 0)?, "suspended");
        site.app.db().execute("ALTER TABLE users RENAME TO people")?;
        is_undecided("1")?;
        assert_eq!(site.gate("2", 0)?, "in");
        site.app.db().execute("ALTER TABLE people RENAME TO users; CREATE TABLE unruled (user_id integer REFERENCES users)")?;
        assert_eq!(site.gate("1", 0)?, "suspended");

        let mut state = site.app.connect_to_state()?;
        state.execute("ALTER TABLE oblivio_revocations RENAME TO elsewhere")?;
        is_undecided("2")?;
        state.execute("ALTER TABLE elsewhere RENAME TO oblivio_revocations")?;
        assert_eq!(site.gate("2", 0)?, "in");
        if layout.state.is_postgres() {
            state.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")?;
            assert_eq!(site.gate("2", 0)?, "in", "after its connections were cut");
        }
        site.app.lose_state()?;
        is_undecided("2")?;
        assert!(site.server.log()?.contains("the gate cannot tell"));
        Ok(())
    })
}

#[test]
fn it_cannot_tell_whose_row_has_a_key_when_nothing_says() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    for line in [
        "created = \"created_at\"",
        "identifiers.email = [\"users.email\"]",
        "identifiers.handle = [\"users.handle\"]",
    ] {
        app.edit_policy(line, "")?;
    }
    let site = Site::of(app, "serve --no-worker")?;
    site.app.run("erase 1 --yes", 0)?;
    site.app.db().execute(NEWCOMER)?;
    assert_eq!(site.gate("1", EARLIER)?, "erased");
    problem(site.api("/v1/gate/1?issued_at=9999999999"), 503).map(drop)
}

#[test]
fn a_token_from_between_two_owners_of_a_key_is_not_the_later_ones() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let oblivio = oblivio::Oblivio::open(site.app.project.folder().join("oblivio.toml"))?;
    let yesterday = oblivio.with_clock(|| oblivio::Timestamp::now() - 24 * crate::fixture::HOUR);
    tokio::runtime::Runtime::new()?.block_on(yesterday.erase(&["1"], &Default::default()))?;
    site.app.db().execute(&NEWCOMER.replace("'2026-05-01'", "datetime('now', '-1 minute')"))?;
    assert_eq!([site.gate("1", EARLIER)?, site.gate("1", 30)?], ["erased", "in"]);
    site.app
        .db()
        .execute("UPDATE users SET created_at = datetime('now', '+9 hours') WHERE id = 1")?;
    assert_eq!(site.gate("1", 30)?, "in");
    Ok(())
}

#[test]
fn with_a_column_the_earlier_owner_of_a_key_is_no_concern_of_the_later() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", &format!("{AUTH}column = 'handle'"))?;
    site.app.run("erase 1 --yes", 0)?;
    site.app.db().execute(NEWCOMER)?;
    assert_eq!(
        [site.forward(&token("dee", EARLIER))?, site.forward(&token("annie_lee", EARLIER))?],
        ["in", "erased"]
    );
    site.app.run("revoke 1", 0)?;
    assert_eq!(site.forward(&token("dee", EARLIER))?, "revoked");
    Ok(())
}

#[test]
fn it_goes_on_after_a_migration_that_breaks_suspending() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.app.run("suspend 1", 0)?;
    site.app.db().execute("ALTER TABLE users RENAME status TO standing")?;
    assert_eq!([site.gate("1", 0)?, site.gate("2", 0)?], ["suspended", "in"]);
    Ok(())
}

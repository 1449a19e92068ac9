//! What lies outside the database is found even if `before_erase` deletes the rows that name it.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE, at_once, databases, execute};
use super::memory::Memory;
use crate::CaseState;

const TABLES: &str = "
CREATE TABLE uploads (name text PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
CREATE TABLE logins (name text PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
INSERT INTO uploads VALUES ('own', 1), ('gift', 1), ('other', 2);
INSERT INTO logins VALUES ('ann', 1), ('bob', 2);";

const POLICY: &str = "
uploads.user_id = 'delete'
logins.user_id = 'delete'

[stores.files]
kind = 'custom'
erase = 'files/{uploads.name}'

[providers.forum]
kind = 'custom'
id = '{logins.name}'
";

const CLEAN_UP: &str = "
UPDATE uploads SET user_id = 2 WHERE name = 'gift';
DELETE FROM uploads WHERE user_id = 1; DELETE FROM logins WHERE user_id = 1;";

fn erases_what_the_rows_named(backend: Backend, fails_at_first: bool) -> Result<()> {
    let mut app = App::extended((backend, backend), TABLES, POLICY)?;
    let files = Memory::of(&["files/gift", "files/other", "files/own"]);
    let (forum, pool) = (Memory::of(&["ann", "bob"]), app.pool());
    let is_failing = AtomicBool::new(fails_at_first);
    let oblivio = app.oblivio.clone().before_erase(move |_| {
        let (pool, fails) = (pool.clone(), is_failing.swap(false, Ordering::Relaxed));
        async move {
            execute(pool, CLEAN_UP).await?;
            if fails { Err("cut short".into()) } else { Ok(()) }
        }
    });
    app.oblivio = oblivio.with_store("files", files.clone()).with_provider("forum", forum.clone());

    app.run(app.oblivio.request("1", &at_once()))?;
    if fails_at_first {
        assert_eq!(app.run(app.oblivio.work_once())?.failed, 1);
        assert_eq!(files.names().len(), 3);
    }
    app.work()?;
    assert_eq!(app.state("1")?, Some(CaseState::Settling));
    assert_eq!(files.names(), ["files/gift", "files/other"]);
    assert_eq!(forum.names(), ["bob"]);
    app.ensure_changed_as_by(&format!("{CLEAN_UP}{ERASURE}"))
}

#[test]
fn what_a_deleted_row_named_goes_and_what_changed_hands_stays() -> Result<()> {
    databases().try_for_each(|backend| erases_what_the_rows_named(backend, false))
}

#[test]
fn the_keys_outlast_a_clean_up_that_fails_after_deleting() -> Result<()> {
    databases().try_for_each(|backend| erases_what_the_rows_named(backend, true))
}

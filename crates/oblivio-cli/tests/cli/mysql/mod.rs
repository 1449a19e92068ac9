//! What MySQL and MariaDB do otherwise than the other databases.

mod access;
mod connecting;
mod locks;
mod rows;
mod time;
mod values;

use anyhow::{Context, Result};
use oblivio_testkit::Backend;

use crate::fixture::{Fixture, POLICY};

/// The tables of [`POLICY`].
const SCHEMA: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, created_at datetime NOT NULL);
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL, FOREIGN KEY (user_id) REFERENCES users (id));
INSERT INTO users VALUES (1, 'ann@example.test', '2024-01-01'), (2, 'bob@example.test', '2024-02-01');
INSERT INTO notes VALUES (1, 1), (2, 1), (3, 2);
";

fn on_both_alone(setup: &str, policy: &str, test: impl Fn(Fixture) -> Result<()>) -> Result<()> {
    let run = |backend| test(Fixture::custom(backend, setup, policy)?).context(backend);
    Backend::available_mysql().into_iter().try_for_each(run)
}

/// With [`SCHEMA`] and [`POLICY`], each with more after it.
fn on_both(setup: &str, rules: &str, test: impl Fn(Fixture) -> Result<()>) -> Result<()> {
    on_both_alone(&format!("{SCHEMA}{setup}"), &format!("{POLICY}{rules}"), test)
}

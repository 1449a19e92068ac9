//! On random schemas, data and policies, the binary does what a slow model says it must.
//!
//! A failure names its seed. To run that one again:
//! `OBLIVIO_SEED=17 cargo test -p oblivio-cli --test model`.

use oblivio_testkit::{Backend, model};

fn agrees_with_the_model(backend: Backend) {
    if backend.is_available()
        && let Err(failure) = model::check(env!("CARGO_BIN_EXE_oblivio"), backend)
    {
        panic!("{failure:#}");
    }
}

#[test]
fn agrees_with_the_model_on_sqlite() {
    agrees_with_the_model(Backend::Sqlite);
}

#[test]
fn agrees_with_the_model_on_postgres() {
    agrees_with_the_model(Backend::Postgres);
}

#[test]
fn agrees_with_the_model_through_pgbouncer() {
    agrees_with_the_model(Backend::PgBouncer);
}

#[test]
fn agrees_with_the_model_on_mysql() {
    agrees_with_the_model(Backend::MySql);
}

#[test]
fn agrees_with_the_model_on_mariadb() {
    agrees_with_the_model(Backend::MariaDb);
}

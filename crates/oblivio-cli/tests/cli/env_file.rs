//! `.env`.

use anyhow::Result;
use oblivio_testkit::{Backend, Output, Running};

use crate::fixture::{Fixture, without};

fn without_url(app: &Fixture, line: &str) -> Result<Output> {
    Running::start(app.project.command().env_remove("DATABASE_URL").args(line.split(' ')))?.wait()
}

#[test]
fn it_is_read_as_people_save_it() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    without_url(&app, "check")?.ensure_code(2)?;
    let url = app.db().url();
    let utf_16 = format!("\u{feff}DATABASE_URL={url}\r\n");
    for bytes in [
        format!("# the database\n\nexport DATABASE_URL='{url}' # here\n").into_bytes(),
        format!("\u{feff}NOTE=\"it's\"\r\nDATABASE_URL = \"{url}\"\r\n").into_bytes(),
        format!("PLACE={url}\nDATABASE_URL=${{PLACE}}").into_bytes(),
        utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        app.project.write(".env", bytes)?;
        let checked = without_url(&app, "check")?.ensure_code(0)?;
        assert!(!checked.says(".env"), "{checked}");
    }
    app.ensure_unchanged()
}

#[test]
fn a_line_that_cannot_be_read_is_left_out_and_not_shown() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project
        .write(".env", format!("PASSWORD=open sesame\nDATABASE_URL={}\n", app.db().url()))?;
    let checked = without_url(&app, "check")?.ensure_code(0)?;
    assert!(checked.says("1 of its lines") && !checked.says("sesame"), "{checked}");
    Ok(())
}

#[test]
fn the_environment_wins_and_then_the_working_folder() -> Result<()> {
    let (app, other) = (Fixture::new(Backend::Sqlite)?, Fixture::new(Backend::Sqlite)?);
    let setting = |app: &Fixture| format!("DATABASE_URL={}\n", app.db().url());
    app.project.write("conf/oblivio.toml", app.project.read("oblivio.toml")?)?;
    app.project.write("conf/.env", setting(&app))?;
    without_url(&app, "erase 1 --yes --policy conf/oblivio.toml")?.ensure_code(0)?;
    app.project.write(".env", setting(&other))?;
    assert!(without_url(&app, "plan 2 --policy conf/oblivio.toml")?.says("the state serves"));
    app.run("erase 2 --yes --policy conf/oblivio.toml", 0)?;
    app.ensure_changed_as_by(&without("1, 2"))?;
    other.ensure_unchanged()
}

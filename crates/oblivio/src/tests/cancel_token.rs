//! The token that withdraws one request.

use anyhow::{Context, Result};
use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE, at_once, databases};
use crate::{CaseState, ErrorKind, Origin, Stale};

fn request(app: &App, id: &str) -> Result<String> {
    let case = app.run(app.oblivio.request(id, &at_once()))?.case.context("no case")?;
    Ok(app.run(app.oblivio.cancel_token(&case))?)
}

fn cancel(app: &App, token: &str) -> Result<Option<CaseState>, crate::Error> {
    let summary = app.run(app.oblivio.cancel_by_token(token, &Origin::default()))?;
    Ok(summary.and_then(|summary| summary.state))
}

#[test]
fn it_cancels_its_own_case_and_no_other() -> Result<()> {
    for backend in databases() {
        let app = App::new(backend)?;
        let token = request(&app, "1")?;
        request(&app, "2")?;
        assert_eq!(cancel(&app, &token)?, Some(CaseState::Cancelled));
        app.ensure_changed_as_by(
            "DELETE FROM sessions; UPDATE users SET status = 'suspended' WHERE id = 2",
        )?;

        request(&app, "1")?;
        let refusal = cancel(&app, &token).unwrap_err();
        assert_eq!(refusal.stale(), Some(Stale::NewerRequest));
        assert_eq!(refusal.case(), app.status("1")?.case.as_deref());
        assert_eq!([app.state("1")?, app.state("2")?], [Some(CaseState::Pending); 2]);
    }
    Ok(())
}

#[test]
fn nothing_else_passes_for_one() -> Result<()> {
    let (app, elsewhere) = (App::new(Backend::Sqlite)?, App::new(Backend::Sqlite)?);
    let (token, foreign) = (request(&app, "1")?, request(&elsewhere, "1")?);
    let case = app.status("1")?.case.context("no case")?;
    for text in ["", "1", "é", &case, &token[..token.len() - 2], &format!("{token}00"), &foreign] {
        assert_eq!(cancel(&app, text)?, None);
    }
    assert_eq!(app.state("1")?, Some(CaseState::Pending));
    Ok(())
}

#[test]
fn it_is_refused_once_the_erasure_has_begun() -> Result<()> {
    let app = App::new(Backend::Sqlite)?;
    let token = request(&app, "1")?;
    app.work()?;
    assert_eq!(cancel(&app, &token).unwrap_err().kind(), ErrorKind::Refused);
    app.ensure_changed_as_by(ERASURE)
}

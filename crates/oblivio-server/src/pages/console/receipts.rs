//! Receipts in a readable form, shown only if their signature is good.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use oblivio::{Receipt, Scope, Whom};
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::Staff;
use super::timeline::Entry;
use crate::app::{App, Shared};
use crate::pages::{self, Posted, render};

#[derive(Template)]
#[template(path = "console/receipt.html")]
struct ReceiptPage {
    staff: Staff,
    receipt: Receipt,
    steps: Vec<Entry>,
    now: Timestamp,
}

#[derive(Template)]
#[template(path = "console/check_receipt.html")]
struct CheckPage<'a> {
    staff: Staff,
    pasted: &'a str,
    public_key: String,
}

#[derive(Deserialize)]
pub(super) struct Pasted {
    receipt: String,
}

async fn verify(app: &App, mut staff: Staff, text: &str) -> Result<Response> {
    let (public_key, now) = (app.oblivio.public_key().await?, app.now());
    match Receipt::verify(text.trim().as_bytes(), &public_key) {
        Ok(receipt) => {
            let steps = receipt.steps.iter().map(|step| Entry::of(step, now)).collect();
            render(&ReceiptPage { staff, receipt, steps, now })
        }
        Err(error) => {
            staff.refused = Some(error.to_string());
            let page = render(&CheckPage { staff, pasted: text, public_key })?;
            Ok(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).answer_with(page))
        }
    }
}

pub(super) async fn show(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    verify(&app, staff, &app.oblivio.receipt(Whom::Case(case)).await?).await
}

pub(super) async fn form(State(app): State<Shared>, staff: Staff) -> Result<Response> {
    staff.require_list_or_read()?;
    render(&CheckPage { staff, pasted: "", public_key: app.oblivio.public_key().await? })
}

pub(super) async fn check(
    State(app): State<Shared>,
    staff: Staff,
    Posted(Pasted { receipt }): Posted<Pasted>,
) -> Result<Response> {
    staff.require_list_or_read()?;
    verify(&app, staff, &receipt).await
}

pub(super) async fn download(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    Ok(pages::download(&case, app.oblivio.receipt(Whom::Case(case.clone())).await?))
}

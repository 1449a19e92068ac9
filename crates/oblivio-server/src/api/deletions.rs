//! `/v1/deletions`: cases.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use oblivio::server::Period;
use oblivio::{CaseFilter, CaseState, RequestOptions, Scope, Whom};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::bodies::{Acceptance, Case, Decision, Details, Key, Notify, Outcome, Why, whom};
use super::extract::{Caller, Fields, Id, LONGEST_PAGE, Parameters, given, page_length};
use super::{by_key, require};
use crate::app::Shared;
use crate::metrics::STATES;

/// A request to delete an account, or a guest's data. It has either `subject` or `identifier`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"subject": "42", "by": "support", "reason": "asked by mail"})))]
pub(super) struct Deletion {
    subject: Option<Key>,
    /// An address or another identifier. If no account has it, a guest is meant.
    identifier: Option<String>,
    /// When the request arrived. The deadline counts from there. The default is now.
    #[schema(example = "2027-01-31")]
    received: Option<String>,
    notify: Option<Notify>,
    /// Who asks, for the history.
    #[schema(max_length = 2000)]
    by: Option<String>,
    /// Why, for the history.
    #[schema(max_length = 2000)]
    reason: Option<String>,
    /// How long it can be cancelled. One that is shorter than the policy's needs the scope `expedite`.
    #[schema(example = "30d")]
    window: Option<String>,
}

/// Open a case
///
/// Suspends the account and revokes its sessions now. The worker erases it when the window ends.
#[utoipa::path(post, path = "/v1/deletions", tag = "cases", operation_id = "request_deletion",
    security(("api_key" = ["request"])), request_body = Deletion, responses(
    (status = 201, description = "The case is open", body = Outcome),
    (status = 200, description = "The account has this case already", body = Outcome),
    (status = 404, description = "No account has this id, or nothing is stored under this identifier"),
    (status = 409, description = "The policy refuses it or several accounts have the identifier, and nothing changed"),
    (status = 503, description = "Something failed. With `case`, the request is accepted and the worker does the rest"),
))]
pub(super) async fn request(
    State(app): State<Shared>,
    key: Caller,
    Fields(asked): Fields<Deletion>,
) -> Result<impl IntoResponse> {
    let (now, usual) = (app.now(), app.policy.cancel_window);
    if asked
        .window
        .as_deref()
        .and_then(Period::parse)
        .is_some_and(|window| window.end(now) < usual.end(now))
    {
        require(&key, Scope::Expedite)?;
    }
    let mut options = RequestOptions::default();
    (options.window, options.origin) = (asked.window, by_key(&key, asked.by, asked.reason));
    (options.received, options.notify) = (asked.received, asked.notify.map(Into::into));
    let summary = app.oblivio.request(whom(asked.subject, asked.identifier)?, &options).await?;
    let status = if summary.changed { StatusCode::CREATED } else { StatusCode::OK };
    let location = format!("/v1/deletions/{}", summary.case.as_deref().unwrap_or_default());
    Ok((status, [(header::LOCATION, location)], Json(Outcome::from(summary))))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Filter {
    /// Only cases in these states, separated by commas.
    #[param(example = "pending,erasing")]
    state: Option<String>,
    /// Only cases that need attention, or only those that do not.
    attention: Option<bool>,
    /// The `next` of the page before.
    after: Option<String>,
    /// The most cases on a page. The default is 100.
    #[param(value_type = Option<u16>, minimum = 1, maximum = 1000)]
    limit: Option<String>,
}

/// A page of cases, the oldest first.
#[derive(Serialize, ToSchema)]
pub(super) struct Cases {
    cases: Vec<Case>,
    /// What to give as `after` for the next page. Null on the last.
    next: Option<String>,
}

fn state_named(name: &str) -> Result<CaseState> {
    STATES.into_iter().find(|state| state.name().eq_ignore_ascii_case(name.trim())).ok_or_else(
        || {
            Problem::bad_request(format!(
                "`state` takes any of: {}",
                STATES.map(CaseState::name).join(", ")
            ))
        },
    )
}

/// List cases
#[utoipa::path(get, path = "/v1/deletions", tag = "cases", operation_id = "list_deletions",
    security(("api_key" = ["list"])), params(Filter),
    responses((status = 200, description = "A page", body = Cases)))]
pub(super) async fn list(
    State(app): State<Shared>,
    Parameters(asked): Parameters<Filter>,
) -> Result<Json<Cases>> {
    let limit = page_length(asked.limit)?;
    let mut filter = CaseFilter::default();
    filter.states = given(asked.state)
        .iter()
        .flat_map(|states| states.split(','))
        .map(state_named)
        .collect::<Result<_>>()?;
    if let Some(after) = given(asked.after) {
        filter.after = app.oblivio.status(Whom::Case(after)).await?.case;
    }
    filter.needs_attention = asked.attention;
    let (cases, next) = app.page_of_cases(filter, limit).await?;
    Ok(Json(Cases { cases: cases.iter().map(Case::from).collect(), next }))
}

/// Show a case
#[utoipa::path(get, path = "/v1/deletions/{case}", tag = "cases", operation_id = "show_deletion",
    security(("api_key" = ["read"])), params(("case" = String, Path, format = "uuid")),
    responses((status = 200, description = "The case, with its history", body = Details)))]
pub(super) async fn show(State(app): State<Shared>, Id(case): Id) -> Result<Json<Details>> {
    Ok(Json(app.oblivio.status(Whom::Case(case)).await?.into()))
}

/// Cancel a case
///
/// Reinstates the account. Its earlier sessions and tokens stay revoked.
#[utoipa::path(delete, path = "/v1/deletions/{case}", tag = "cases", operation_id = "cancel_deletion",
    security(("api_key" = ["request"])), params(("case" = String, Path, format = "uuid")),
    request_body = Option<Why>, responses(
    (status = 200, description = "It is cancelled", body = Outcome),
    (status = 409, description = "The erasure has begun. With the `reason` `newer_request`, it was cancelled before, and `case` is pending"),
))]
pub(super) async fn cancel(
    State(app): State<Shared>,
    key: Caller,
    Id(case): Id,
    Fields(why): Fields<Why>,
) -> Result<Json<Outcome>> {
    Ok(Json(app.oblivio.cancel(Whom::Case(case), &why.with(&key)).await?.into()))
}

/// Approve a case
///
/// Lets it past the limits of `approve_above`. Its window still counts, and it waits again if it
/// comes to take more rows of other people than were approved.
#[utoipa::path(post, path = "/v1/deletions/{case}/approve", tag = "cases", operation_id = "approve_deletion",
    security(("api_key" = ["review"])), params(("case" = String, Path, format = "uuid")),
    request_body = Option<Decision>, responses(
    (status = 200, description = "It needs no further approval", body = Outcome),
    (status = 409, description = "The case is cancelled, or has `changed` since `if_revision`"),
))]
pub(super) async fn approve(
    State(app): State<Shared>,
    key: Caller,
    Id(case): Id,
    Fields(why): Fields<Decision>,
) -> Result<Json<Outcome>> {
    Ok(Json(app.approve(case, &why.with(&key)).await?.into()))
}

/// Accept a case's residue
///
/// Lets it close with what its last scan found. The receipt shows the reason. If a scan has
/// found more than the one before it, this needs `if_revision`.
#[utoipa::path(post, path = "/v1/deletions/{case}/accept", tag = "cases", operation_id = "accept_residue",
    security(("api_key" = ["review"])), params(("case" = String, Path, format = "uuid")),
    request_body = Acceptance, responses(
    (status = 200, description = "It is accepted", body = Outcome),
    (status = 409, description = "There is nothing to accept, or it has `changed`"),
))]
pub(super) async fn accept(
    State(app): State<Shared>,
    key: Caller,
    Id(case): Id,
    Fields(why): Fields<Acceptance>,
) -> Result<Json<Outcome>> {
    Ok(Json(app.oblivio.accept(Whom::Case(case), &why.with(&key)).await?.into()))
}

/// Get a case's receipt
///
/// The bytes are as they were signed, for `oblivio receipt verify`.
#[utoipa::path(get, path = "/v1/deletions/{case}/receipt", tag = "cases", operation_id = "get_receipt",
    security(("api_key" = ["read"])), params(("case" = String, Path, format = "uuid")), responses(
    (status = 200, description = "`receipt` and its `signature`", body = Object),
    (status = 409, description = "The case is not closed"),
))]
pub(super) async fn receipt(State(app): State<Shared>, Id(case): Id) -> Result<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, "application/json")], app.oblivio.receipt(Whom::Case(case)).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Position {
    /// The `next` of the page before.
    #[param(value_type = Option<i64>, minimum = 0)]
    after: Option<String>,
}

/// A deleted row.
#[derive(Serialize, ToSchema)]
#[schema(value_type = Object, example = json!({"table": "notes", "key": {"id": 7}}))]
struct Record(oblivio::Record);

/// Up to 1,000 deleted rows.
#[derive(Serialize, ToSchema)]
pub(super) struct Records {
    records: Vec<Record>,
    /// What to give as `after` for the next page. Null on the last, though a later pass may add more.
    next: Option<i64>,
}

/// List a case's deleted rows
///
/// For the tables named in `events.records`, until the case closes. A row may come more than once.
#[utoipa::path(get, path = "/v1/deletions/{case}/records", tag = "cases", operation_id = "list_records",
    security(("api_key" = ["read"])), params(("case" = String, Path, format = "uuid"), Position), responses(
    (status = 200, description = "A page", body = Records),
    (status = 409, description = "The case is closed, and its records were dropped"),
))]
pub(super) async fn records(
    State(app): State<Shared>,
    Id(case): Id,
    Parameters(asked): Parameters<Position>,
) -> Result<Json<Records>> {
    let after =
        given(asked.after).map_or(Some(0), |after| after.parse().ok()).filter(|after| *after >= 0);
    let after =
        after.ok_or_else(|| Problem::bad_request("`after` is the `next` of the page before"))?;
    let records = app.oblivio.records(Whom::Case(case), after).await?;
    let next = records.last().map(|(number, _)| *number).filter(|_| records.len() == LONGEST_PAGE);
    Ok(Json(Records {
        records: records.into_iter().map(|(_, record)| Record(record)).collect(),
        next,
    }))
}

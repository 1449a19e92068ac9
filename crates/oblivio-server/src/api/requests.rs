//! `/v1/requests`: erasures and exports with their deadlines.

use axum::Json;
use axum::extract::State;
use oblivio::{RequestFilter, RequestLine};
use oblivio_http::Result;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::bodies::Time;
use super::extract::{Parameters, given, page_length};
use crate::app::Shared;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Period {
    /// Only requests that were received on this date or later.
    #[param(example = "2027-01-01")]
    from: Option<String>,
    /// Only requests that were received on this date or earlier.
    #[param(example = "2027-12-31")]
    to: Option<String>,
    /// Only open requests that are past their deadline or within seven days of it, the most urgent first.
    urgent: Option<bool>,
    /// The `next` of the page before.
    after: Option<String>,
    /// The most requests on a page. The default is 100.
    #[param(value_type = Option<u16>, minimum = 1, maximum = 1000)]
    limit: Option<String>,
}

/// A request and its deadline. It does not say whose it is.
#[derive(Serialize, ToSchema)]
struct Request {
    /// The id of the case, or of the export.
    #[schema(format = "uuid")]
    case: String,
    /// `erasure` or `export`.
    kind: &'static str,
    state: String,
    received: Time,
    deadline: Time,
    /// When the data was erased or copied, or the request was withdrawn.
    completed: Option<Time>,
    /// `yes`, `no`, or null while there is still time.
    on_time: Option<&'static str>,
}

/// A page of requests, in the order in which they were received.
#[derive(Serialize, ToSchema)]
pub(super) struct Requests {
    requests: Vec<Request>,
    /// What to give as `after` for the next page. Null on the last.
    next: Option<String>,
}

/// List requests with their deadlines
#[utoipa::path(get, path = "/v1/requests", tag = "cases", operation_id = "list_requests", security(("api_key" = ["list"])),
    params(Period), responses((status = 200, description = "A page", body = Requests)))]
pub(super) async fn list(
    State(app): State<Shared>,
    Parameters(asked): Parameters<Period>,
) -> Result<Json<Requests>> {
    let mut filter =
        RequestFilter::between(given(asked.from).as_deref(), given(asked.to).as_deref())?;
    (filter.only_urgent, filter.after) = (asked.urgent == Some(true), given(asked.after));
    let (lines, next) = app.page_of_requests(filter, page_length(asked.limit)?).await?;
    let request = |line: RequestLine| Request {
        on_time: line.on_time_word(),
        case: line.case,
        kind: line.kind.name(),
        state: line.state,
        received: Time(line.received),
        deadline: Time(line.deadline),
        completed: line.completed.map(Time),
    };
    Ok(Json(Requests { requests: lines.into_iter().map(request).collect(), next }))
}

//! The three public reads. They are cached alike, so that text and picture stop together.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use oblivio_http::Problem;
use serde_json::json;

use super::{LastSegment, page};
use crate::error::Result;
use crate::rows::Share;
use crate::service::Shares;
use crate::slug::Slug;

const CACHING: &str = "public, max-age=30, must-revalidate";

#[derive(Clone, Copy)]
enum Form {
    Snapshot,
    Preview,
    Page,
}

pub(super) async fn snapshot(
    State(shares): State<Shares>,
    LastSegment(slug): LastSegment,
    headers: HeaderMap,
) -> Response {
    shares
        .answer(&slug, Form::Snapshot, &headers)
        .await
        .map_err(|error| shares.problem(error))
        .into_response()
}

pub(super) async fn preview(
    State(shares): State<Shares>,
    LastSegment(file): LastSegment,
    headers: HeaderMap,
) -> Response {
    let Some(slug) = file.strip_suffix(".png") else {
        return Problem::not_found("a preview's name is the slug and `.png`").into_response();
    };
    shares
        .answer(slug, Form::Preview, &headers)
        .await
        .map_err(|error| shares.problem(error))
        .into_response()
}

pub(super) async fn page(
    State(shares): State<Shares>,
    LastSegment(slug): LastSegment,
    headers: HeaderMap,
) -> Response {
    let accepted = headers.get(header::ACCEPT).and_then(|accepted| accepted.to_str().ok());
    match shares.answer(&slug, Form::Page, &headers).await.map_err(|error| shares.problem(error)) {
        Err(problem) if accepted.is_some_and(|accepted| accepted.contains("text/html")) => {
            page::failure(&shares, problem)
        }
        answer => answer.into_response(),
    }
}

impl Shares {
    async fn answer(&self, slug: &str, form: Form, headers: &HeaderMap) -> Result<Response> {
        let slug = Slug::parse(slug)?;
        let mut share = self.live(&slug).await?;
        let response = match form {
            _ if has_tag(headers, &self.tag(&share)) => StatusCode::NOT_MODIFIED.into_response(),
            Form::Snapshot => {
                let snapshot = self.snapshot_of(&slug, &mut share).await?;
                Json(json!({ "title": snapshot.title, "body": snapshot.body })).into_response()
            }
            Form::Page => {
                match page::of(self, &slug, &self.snapshot_of(&slug, &mut share).await?) {
                    Ok(page) => page,
                    Err(problem) => return Ok(problem.into_response()),
                }
            }
            Form::Preview => match self.preview_of(&slug, &mut share).await? {
                Some(png) => ([(header::CONTENT_TYPE, "image/png")], png).into_response(),
                None => {
                    return Ok(Problem::not_found("the preview is not drawn yet; try again")
                        .into_response());
                }
            },
        };
        let headers = [
            ("cache-control", CACHING),
            ("etag", &format!("W/{}", self.tag(&share))),
            // A search engine's copy would outlive the share.
            ("x-robots-tag", "noindex, noarchive"),
        ];
        Ok((headers, response).into_response())
    }

    /// Made from the row and the settings alone, so that a revalidation reads no object.
    fn tag(&self, share: &Share) -> String {
        let (options, release) = (&self.0.options, env!("CARGO_PKG_VERSION"));
        let look = (&options.base_url, &options.site_name, options.drawers > 0, release);
        let row = (share.published_at, &share.preview_gaps);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((row, look));
        format!("\"{}-{hash:x}\"", share.version)
    }
}

fn has_tag(headers: &HeaderMap, tag: &str) -> bool {
    let lists = headers.get_all(header::IF_NONE_MATCH).iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|given| given.trim().trim_start_matches("W/") == tag)
}

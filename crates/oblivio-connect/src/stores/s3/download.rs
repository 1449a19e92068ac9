//! Reads an object in ranges, so that each request is short and can be repeated.

use futures_util::{StreamExt, stream};
use reqwest::StatusCode;

use super::bucket::{Bucket, error_element, failure, malformed};
use crate::Result;
use crate::stores::Chunks;

const RANGE_BYTES: u64 = 4 << 20;

pub(super) async fn download<'a>(bucket: &'a Bucket, key: &'a str) -> Result<Option<Chunks<'a>>> {
    let first = bucket.get_range(key, 0..RANGE_BYTES, None).await?;
    let size: u64 = match first.status {
        StatusCode::PARTIAL_CONTENT => {
            let size =
                first.header("content-range").and_then(|it| it.rsplit_once('/')?.1.parse().ok());
            size.ok_or_else(malformed)?
        }
        StatusCode::OK => first.body.len() as u64,
        // An empty object has no first byte.
        StatusCode::RANGE_NOT_SATISFIABLE => return Ok(Some(stream::empty().boxed())),
        _ if error_element(&first).text_of("Code") == Some("NoSuchKey") => return Ok(None),
        _ => return Err(failure(&first)),
    };
    let start = (first.body.len() as u64, first.header("etag").map(str::to_owned));
    let next = move |(done, tag): (u64, Option<String>)| async move {
        if done >= size {
            return Ok(None);
        }
        let reply = bucket.get_range(key, done..done + RANGE_BYTES, tag.as_deref()).await?;
        match reply.status {
            StatusCode::PARTIAL_CONTENT if reply.body.is_empty() => Err(malformed()),
            StatusCode::PARTIAL_CONTENT => {
                let done = done + reply.body.len() as u64;
                Ok(Some((reply.body, (done, tag))))
            }
            _ => Err(failure(&reply)),
        }
    };
    Ok(Some(stream::iter([Ok(first.body)]).chain(stream::try_unfold(start, next)).boxed()))
}

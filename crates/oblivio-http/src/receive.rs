//! Reads a request's body, within limits of size, time and memory.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use http_body_util::BodyExt;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;

use crate::problem::{Problem, Result};
use crate::request::{LARGEST_BODY, cut_short, too_large};

/// Most clients read no answer until they have sent everything, so this much is read and dropped.
const MOST_DROPPED: usize = 32 << 20;
/// Few requests need more, and only so many that do may be in memory at once.
const USUAL_BODY: usize = 32 << 10;
static LARGE_BODIES: Semaphore = Semaphore::const_new(64);

/// Reads the whole body, so that no handler meets a large or a slow one.
pub(crate) async fn receive(request: Request, time_limit: Duration) -> Result<Request> {
    if request.body().is_end_stream() {
        return Ok(request);
    }
    let (mut head, mut body) = request.into_parts();
    let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if declared > MOST_DROPPED
        || (declared > LARGEST_BODY && head.headers.contains_key(header::EXPECT))
    {
        return Err(too_large());
    }
    let (mut bytes, mut length) = (Vec::new(), 0);
    let read = timeout(time_limit, async {
        while let Some(frame) = body.frame().await.filter(|_| length <= MOST_DROPPED) {
            let data = frame?.into_data().unwrap_or_default();
            length += data.len();
            if length > USUAL_BODY && head.extensions.get::<Arc<SemaphorePermit>>().is_none() {
                head.extensions
                    .insert(Arc::new(LARGE_BODIES.acquire().await.map_err(axum::Error::new)?));
            }
            if length <= LARGEST_BODY {
                bytes.extend_from_slice(&data);
            }
        }
        Ok::<_, axum::Error>(())
    });
    match read.await {
        _ if length.max(declared) > LARGEST_BODY => Err(too_large()),
        Err(_) => {
            Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "the body took too long to arrive"))
        }
        Ok(Err(_)) => Err(cut_short()),
        Ok(Ok(())) => Ok(Request::from_parts(head, Body::from(bytes))),
    }
}

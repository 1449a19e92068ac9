//! Whether an answer means that the service did what it was asked.

use crate::http::Reply;
use crate::{Error, Result};

/// The reply if it is a success. `code` is the service's name for the error.
pub(super) fn accepted(reply: Reply, code: Option<&str>) -> Result<Reply> {
    // A web application in the service's place answers 200 on every route.
    let body = reply.body.trim_ascii_start();
    let begins = |tag: &[u8]| body.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag));
    if reply.status.is_success() && (begins(b"<!doctype html") || begins(b"<html")) {
        return Err(Error::outage("it answered with a web page; check the URL"));
    }
    if reply.status == 404 {
        return Err(Error::new(format!(
            "{}, without saying that the user is missing; check the URL and the other settings",
            reply.error(code)
        )));
    }
    reply.ensure_success(code).map(|()| reply)
}

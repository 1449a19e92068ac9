//! Requests as a web framework would hand them to a service.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Request, Response};

/// A request, decoded.
pub struct Asked<'a> {
    /// As it arrived.
    pub request: &'a Request,
    /// The body, or null if it is not JSON.
    pub json: Value,
    segments: Vec<String>,
    fields: BTreeMap<String, String>,
}

impl<'a> Asked<'a> {
    /// Decodes one.
    pub fn read(request: &'a Request) -> Self {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let is_form = request.header("content-type").is_ok_and(|kind| kind.contains("urlencoded"));
        let form = if is_form { String::from_utf8_lossy(&request.body) } else { "".into() };
        let pairs = query.split('&').chain(form.split('&')).filter_map(|pair| pair.split_once('='));
        let field = |text: &str| decode(&text.replace('+', " "));
        Self {
            request,
            json: request.json().unwrap_or_default(),
            segments: path.split('/').skip(1).map(decode).collect(),
            fields: pairs.map(|(name, value)| (field(name), field(value))).collect(),
        }
    }

    /// The method and then the segments of the path, to match on.
    pub fn route(&self) -> Vec<&str> {
        [&self.request.method].into_iter().chain(&self.segments).map(String::as_str).collect()
    }

    /// A field of the query or of the form.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(String::as_str)
    }

    /// The header of this name, which must be in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.request.header(name).ok()
    }

    /// The bearer token.
    pub fn bearer(&self) -> Option<&str> {
        self.header("authorization")?.strip_prefix("Bearer ")
    }
}

/// An answer with a JSON body.
pub fn json_response(status: u16, body: Value) -> Response {
    Response::status(status).header("content-type", "application/json").body(body.to_string())
}

fn decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
        bytes.extend(hex::decode(digits).unwrap_or_default());
        bytes.extend(rest.as_bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

//! Reads `[drill]`: the application's own requests, which only `drill` sends.

use serde_json::Value as Json;

use super::outlets::to_json;
use super::reader::{Fields, Node, Reader};

/// Stands for what an account signs in with.
pub const LOGIN: &str = "{login}";
/// Stands for its password.
pub const PASSWORD: &str = "{password}";
/// Stands for the token, or the cookies, that signing in gave.
pub const CREDENTIAL: &str = "{credential}";

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

/// The requests with which `drill` signs in to a staging application, reads and signs out.
#[derive(Clone, Debug)]
pub struct Drill {
    /// Where it is. It may be `env:NAME`.
    pub url: String,
    /// A JSON pointer to the bearer token in the answer to `sign_in`. `None` for cookies.
    pub token: Option<String>,
    /// Signs in, and so gets a credential.
    pub sign_in: Request,
    /// Signs out, which ends the credential.
    pub sign_out: Request,
    /// Any request that needs the credential.
    pub read: Request,
}

/// One of the application's requests, with placeholders.
#[derive(Clone, Debug)]
pub struct Request {
    /// Its key in `[drill]`.
    pub name: &'static str,
    /// As in `POST`.
    pub method: &'static str,
    /// The path and the query, under the URL.
    pub path: String,
    /// Names and values. A value may be `env:NAME`.
    pub headers: Vec<(String, String)>,
    /// The body, if it is JSON.
    pub json: Option<Json>,
    /// The body, if it is a form.
    pub form: Option<Vec<(String, String)>>,
}

impl Request {
    fn texts(&self) -> Vec<&str> {
        let pairs = self.headers.iter().chain(self.form.iter().flatten());
        let mut texts = Vec::from_iter(pairs.map(|(_, value)| value.as_str()));
        texts.push(&self.path);
        let mut pending = Vec::from_iter(&self.json);
        while let Some(json) = pending.pop() {
            match json {
                Json::String(text) => texts.push(text),
                Json::Array(items) => pending.extend(items),
                Json::Object(members) => pending.extend(members.values()),
                _ => {}
            }
        }
        texts
    }
}

/// Each word that stands in braces, with them, and its offset. Other braces are text, as in GraphQL.
pub fn placeholders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('{').filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let length = rest.find(|c: char| !c.is_ascii_alphabetic() && c != '_')?;
        (length > 0 && rest[length..].starts_with('}')).then(|| (at, &text[at..at + length + 2]))
    })
}

impl<'a> Reader<'a> {
    pub(super) fn drill(&mut self, node: Node<'a>) -> Option<Drill> {
        let fields = self.fields(node, &["url", "credential", "sign_in", "sign_out", "read"]);
        let url = self.required(&fields, "url", node);
        let token = fields.get("credential").map_or(Some(None), |node| self.credential(node));
        let [sign_in, sign_out, read] =
            ["sign_in", "sign_out", "read"].map(|name| self.drill_request(&fields, name, node));
        Some(Drill {
            url: url?.value,
            token: token?,
            sign_in: sign_in?,
            sign_out: sign_out?,
            read: read?,
        })
    }

    fn credential(&mut self, node: Node<'a>) -> Option<Option<String>> {
        let help = "write `credential = \"cookies\"` or `credential = { bearer = \"/token\" }`";
        if node.get_ref().as_str() == Some("cookies") {
            return Some(None);
        }
        if !node.get_ref().is_table() {
            return self.findings.error("bad-value", &node.span(), "unknown credential", help);
        }
        let fields = self.fields(node, &["bearer"]);
        let pointer = self.required(&fields, "bearer", node)?;
        if !pointer.starts_with('/') {
            let message = "`bearer` is a JSON pointer, which begins with `/`";
            return self.findings.error("bad-value", &pointer.span, message, help);
        }
        Some(Some(pointer.value))
    }

    fn drill_request(
        &mut self,
        section: &Fields<'a>,
        name: &'static str,
        owner: Node,
    ) -> Option<Request> {
        let Some(node) = section.get(name) else {
            if section.sound {
                let help = format!("add `{name} = {{ path = \"/...\" }}`");
                let message = format!("`{name}` is missing");
                self.findings.reject("missing-key", &owner.span(), message, help);
            }
            return None;
        };
        let fields = self.fields(node, &["method", "path", "headers", "json", "form"]);
        let method = match fields.get("method") {
            Some(node) => self.name(node).and_then(|word| {
                self.choice(&word, "method", &METHODS.map(|method| (method, method)))
            }),
            None => Some(if name == "read" { "GET" } else { "POST" }),
        };
        if let Some((form, _)) = fields.get("form").zip(fields.get("json")) {
            let message = "a request has one body";
            self.findings.reject("bad-value", &form.span(), message, "keep `json` or `form`");
        }
        let headers = fields.get("headers").map(|node| self.text_pairs(node)).unwrap_or_default();
        let form = fields.get("form").map(|node| self.text_pairs(node));
        let path = self.required(&fields, "path", node)?;
        if !path.starts_with('/') {
            let (message, help) = ("a path begins with `/`", "the path is appended to `url`");
            return self.findings.error("bad-value", &path.span, message, help);
        }
        let json = fields.get("json").map(to_json);
        let request = Request { name, method: method?, path: path.value, headers, json, form };
        if fields.sound {
            self.check_placeholders(&request, node);
        }
        Some(request)
    }

    /// A `sign_in` with a fixed login would say nothing of the account that is erased, and a `read`
    /// with the password nothing of its sessions.
    fn check_placeholders(&mut self, request: &Request, node: Node) {
        let (name, is_sign_in) = (request.name, request.name == "sign_in");
        let known = [LOGIN, if is_sign_in { PASSWORD } else { CREDENTIAL }];
        let used: Vec<_> =
            request.texts().into_iter().flat_map(placeholders).map(|(_, word)| word).collect();
        let help = format!("the placeholders of `{name}` are {} and {}", known[0], known[1]);
        for word in used.iter().filter(|word| !known.contains(word)) {
            let message = format!("`{name}` cannot use `{word}`");
            self.findings.reject("bad-value", &node.span(), message, &help);
        }
        for word in known.iter().filter(|word| is_sign_in && !used.contains(word)) {
            let message = format!("`sign_in` does not send `{word}`");
            let help = "put it in `json` or `form`, where the application expects it";
            self.findings.reject("bad-value", &node.span(), message, help);
        }
    }

    fn text_pairs(&mut self, node: Node<'a>) -> Vec<(String, String)> {
        let entries = self.entries(node).into_iter();
        entries.filter_map(|(name, node)| Some((name.value, self.text(node)?))).collect()
    }
}

//! Lists with a delimiter, such as `10,1,2`, `/4/17/` or `{a@x.test,b@x.test}`.

use super::{Content, Node, range_in};

/// These part any words.
const DELIMITERS: [char; 4] = [',', ';', '|', '\n'];
/// Prose, paths and times have these too, so they part only numbers, UUIDs and email addresses.
const WEAK_DELIMITERS: [char; 4] = ['/', ':', ' ', '\t'];

/// Whether it is an array as Postgres prints one.
pub(super) fn is_in_braces(source: &str) -> bool {
    let inner = source.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    inner.is_some_and(|inner| !inner.contains([':', '{', '"', '\'']))
}

/// `None` for prose. One word is a list of one.
pub(super) fn parse(source: &str) -> Option<Node> {
    let body = if is_in_braces(source) { &source[1..source.len() - 1] } else { source };
    let split = |delimiter: char| {
        Vec::from_iter(body.split(delimiter).map(str::trim).filter(|item| !item.is_empty()))
    };
    let is_id = |item: &&str| {
        item.bytes().all(|byte| byte.is_ascii_digit())
            || uuid::Uuid::try_parse(item).is_ok()
            || (item.contains('@') && !item.contains(WEAK_DELIMITERS))
    };
    let items = match DELIMITERS.into_iter().find(|delimiter| body.trim().contains(*delimiter)) {
        Some(delimiter) => split(delimiter),
        None => WEAK_DELIMITERS
            .into_iter()
            .map(split)
            .find(|items| items.iter().all(is_id))
            .unwrap_or_else(|| split(',')),
    };
    if items.is_empty() || items.iter().any(|item| item.contains(char::is_whitespace)) {
        return None;
    }
    let node = |item: &&str| Node {
        range: range_in(source, item),
        content: Content::Text((*item).into()),
    };
    Some(Node {
        range: range_in(source, body),
        content: Content::List(items.iter().map(node).collect()),
    })
}

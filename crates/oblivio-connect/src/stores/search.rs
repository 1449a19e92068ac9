//! What search indexes have in common: targets of the form `field=value`, and the exact comparison.
//!
//! A server's idea of "equal" can ignore letter case, split words or round numbers. So a query only
//! narrows the candidates, and what the document itself holds decides.

use std::collections::{BTreeMap, HashSet};

use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::{Object, Pages, Target};
use crate::{Error, Result};

/// The most documents in one answer, and the most values in one query.
pub(super) const PAGE: usize = 1000;

/// The values that are looked for in one field.
pub(super) struct Wanted<'a> {
    pub field: &'a str,
    /// In order.
    pub values: Vec<&'a str>,
}

/// An index that is read one query after another, and each query one page after another.
pub(super) trait Index: Sync {
    /// A query, with how far it has been read.
    type Query<'a>: Send;

    /// Makes all that was written visible, fails if the index or a field is wrong, and gives queries
    /// that between them find every document.
    fn queries<'a>(
        &self,
        wanted: Vec<Wanted<'a>>,
    ) -> impl Future<Output = Result<Vec<Self::Query<'a>>>> + Send;

    /// The exact matches among the next candidates, and whether there are more candidates.
    fn page(
        &self,
        query: &mut Self::Query<'_>,
    ) -> impl Future<Output = Result<(Vec<Object>, bool)>> + Send;
}

/// Each document that one of `targets` names, once.
pub(super) fn find<'a, I: Index>(index: &'a I, targets: &'a [Target]) -> Pages<'a> {
    stream::try_unfold((None, HashSet::new()), move |(queries, mut seen)| async move {
        let mut queries: Vec<I::Query<'a>> = match queries {
            Some(queries) => queries,
            None => index.queries(by_field(targets)?).await?,
        };
        while let Some(query) = queries.last_mut() {
            let (mut objects, has_more) = index.page(query).await?;
            if !has_more {
                queries.pop();
            }
            objects.retain(|object| seen.insert(object.handle.clone()));
            if !objects.is_empty() {
                return Ok(Some((objects, (Some(queries), seen))));
            }
        }
        Ok(None)
    })
    .boxed()
}

/// The fields that the policy's templates name, with no values.
pub(super) fn fields(shapes: &[String]) -> Result<Vec<Wanted<'_>>> {
    shapes.iter().map(|shape| Ok(Wanted { field: split(shape)?.0, values: Vec::new() })).collect()
}

fn by_field(targets: &[Target]) -> Result<Vec<Wanted<'_>>> {
    let mut fields = BTreeMap::<_, Vec<_>>::new();
    for target in targets {
        if target.is_prefix {
            return Err(Error::new("a search index takes no prefix; remove the final `*`"));
        }
        let (field, value) = split(&target.text)?;
        fields.entry(field).or_default().push(value);
    }
    fields.values_mut().for_each(|values| values.sort_unstable());
    Ok(fields.into_iter().map(|(field, values)| Wanted { field, values }).collect())
}

fn split(text: &str) -> Result<(&str, &str)> {
    text.split_once('=').filter(|(field, _)| !field.is_empty()).ok_or_else(|| {
        Error::new("a search index takes `field=value`, as in \"user_id={users.id}\"")
    })
}

impl Wanted<'_> {
    /// The text of a target whose value is exactly one of `held`.
    pub fn key(&self, held: &[&Value]) -> Option<String> {
        let mut texts = held.iter().filter_map(|value| text(value));
        let value = texts.find(|text| self.values.binary_search(&text.as_str()).is_ok())?;
        Some(format!("{}={value}", self.field))
    }
}

/// What `document` holds at `path`, through arrays. A dot may lead into an object or be part of a name.
pub(super) fn held<'a>(document: &'a Value, path: &str) -> Vec<&'a Value> {
    fn walk<'a>(value: &'a Value, path: Option<&str>, found: &mut Vec<&'a Value>) {
        match (value, path) {
            (Value::Array(items), _) => items.iter().for_each(|item| walk(item, path, found)),
            (_, None) => found.push(value),
            (Value::Object(members), Some(path)) => {
                for (name, rest) in cuts(path) {
                    if let Some(member) = members.get(name) {
                        walk(member, rest, found);
                    }
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    walk(document, Some(path), &mut found);
    found
}

/// Each way to read `path` as a name and what follows it.
pub(super) fn cuts(path: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    path.match_indices('.')
        .map(|(at, _)| (&path[..at], Some(&path[at + 1..])))
        .chain([(path, None)])
}

/// A value as a template would have written it.
pub(super) fn text(value: &Value) -> Option<String> {
    /// From here on, a floating-point number stands for several whole numbers.
    const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().filter(|number| number.abs() < INEXACT).map(|number| number.to_string())
        }
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

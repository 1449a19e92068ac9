//! Says what is wrong with a body or a query, in the terms of JSON and not of Rust. No value is
//! repeated, since one may name a person.

use serde_path_to_error::{Error, Path};

use crate::problem::Problem;

pub(crate) fn in_syntax(error: &serde_json::Error) -> Problem {
    Problem::bad_request(format!("the body is not valid JSON: {error}"))
}

pub(crate) fn in_body(error: Error<serde_json::Error>) -> Problem {
    let cause = error.inner();
    if !cause.is_data() {
        return in_syntax(cause);
    }
    let (message, position) =
        (cause.to_string(), format!(" at line {} column {}", cause.line(), cause.column()));
    explain(message.strip_suffix(&position).unwrap_or(&message), error.path(), "the body")
}

pub(crate) fn in_query(error: Error<serde_urlencoded::de::Error>) -> Problem {
    explain(&error.inner().to_string(), error.path(), "the query")
}

/// Serde's errors have no kind, so they can only be told apart by how their messages begin.
fn explain(message: &str, path: &Path, whole: &str) -> Problem {
    let place = match path.iter().next() {
        Some(_) => format!("`{path}`"),
        None => whole.to_owned(),
    };
    let begins = |words: &str| message.starts_with(words);
    let expected = message.rsplit_once("expected ").map(|(_, expected)| expected);
    Problem::bad_request(match expected {
        _ if begins("missing field") => format!("{message}; add it to {place}"),
        _ if begins("duplicate field") => format!("{message}; give it only once in {place}"),
        _ if begins("unknown field") => match message.rsplit_once(", expected ") {
            Some((unknown, known)) => format!("{unknown}; remove it, or write {known}"),
            None => format!("{whole} has an unknown field; remove {place}"),
        },
        Some(expected) => format!("{place} must be {}", in_plain_words(expected)),
        None if message.contains("float") => format!("{place} must be a number"),
        None if message.contains("`true` or `false`") => format!("{place} must be true or false"),
        None if ["digit", "integer", "number too"].iter().any(|it| message.contains(it)) => {
            format!("{place} must be a whole number within its range")
        }
        None => format!("{place} cannot be read: {message}"),
    })
}

fn in_plain_words(expected: &str) -> &str {
    match expected {
        "a string" => "text in quotes",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        "f32" | "f64" => "a number",
        "u8" | "u16" | "u32" | "u64" | "usize" => {
            "a whole number that is not negative or too large"
        }
        "i8" | "i16" | "i32" | "i64" => "a whole number within its range",
        _ if expected == "a map" || expected.starts_with("struct ") => "an object",
        _ => expected,
    }
}

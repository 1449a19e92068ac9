//! What only the text of a `CREATE TABLE` tells.

use oblivio_core::policy::quoted_length;
use oblivio_core::schema::Check;

/// The words, quoted texts and signs of a statement, each with its offset, without the comments.
fn tokens(statement: &str) -> Vec<(usize, &str)> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = statement[at..].chars().next() {
        let rest = &statement[at..];
        let through = |end: &str| rest[1..].find(end).map(|found| 1 + found + end.len());
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match first {
            '\'' | '"' | '`' => quoted_length(rest, first),
            '[' => through("]"),
            '-' if rest.starts_with("--") => through("\n"),
            '/' if rest.starts_with("/*") => through("*/"),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        if !(first.is_whitespace() || token.starts_with("--") || token.starts_with("/*")) {
            tokens.push((at, token));
        }
        at += token.len();
    }
    tokens
}

pub(super) fn checks(statement: &str) -> Vec<Check> {
    let tokens = tokens(statement);
    let check = |at: usize| {
        let mut depth = 0;
        let (open, _) = tokens.get(at + 1).filter(|(_, token)| *token == "(")?;
        let (close, _) = tokens[at + 1..].iter().find(|(_, token)| {
            depth += i32::from(*token == "(") - i32::from(*token == ")");
            depth == 0
        })?;
        let sql = statement[open + 1..*close].to_owned();
        let name = match tokens[..at] {
            [.., (_, word), (_, name)] if word.eq_ignore_ascii_case("constraint") => {
                name.trim_matches(['"', '`']).to_owned()
            }
            _ => Vec::from_iter(sql.split_whitespace()).join(" "),
        };
        Some(Check { name, sql, is_validated: true })
    };
    (0..tokens.len())
        .filter(|at| tokens[*at].1.eq_ignore_ascii_case("check"))
        .filter_map(check)
        .collect()
}

/// The module that keeps a virtual table, in lower case.
pub(crate) fn module(statement: &str) -> Option<String> {
    let tokens = tokens(statement);
    let using = tokens.windows(2).find(|pair| pair[0].1.eq_ignore_ascii_case("using"))?;
    Some(using[1].1.trim_matches(['\'', '"', '`']).to_ascii_lowercase())
}

/// Whether a virtual table is a full-text index with no content that takes no deletes.
pub(super) fn is_contentless(statement: &str) -> bool {
    let content = option(statement, "content");
    matches!(content, Some("" | "," | ")")) && option(statement, "contentless_delete") != Some("1")
}

/// What a virtual table's module is given for `name`.
pub(crate) fn option<'a>(statement: &'a str, name: &str) -> Option<&'a str> {
    let tokens = tokens(statement);
    let setting =
        tokens.windows(3).find(|it| it[0].1.eq_ignore_ascii_case(name) && it[1].1 == "=")?;
    Some(setting[2].1.trim_matches(['\'', '"']))
}

/// Whether a trigger runs when rows are deleted, and names `table`.
pub(crate) fn tells_of_deletes(trigger: &str, table: &str) -> bool {
    let words = Vec::from_iter(
        tokens(trigger).into_iter().map(|(_, word)| word.trim_matches(['\'', '"', '`', '[', ']'])),
    );
    words
        .windows(2)
        .any(|pair| pair[0].eq_ignore_ascii_case("delete") && pair[1].eq_ignore_ascii_case("on"))
        && words.iter().any(|word| word.eq_ignore_ascii_case(table))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_are_found_outside_quotes_and_comments() {
        let statement = "CREATE TABLE t (\"check\" text DEFAULT 'check (no)', -- check (no)\n\
a int CHECK (a IN (1, 2) OR b = ')'), CONSTRAINT \"named\" check(a > 0))";
        let found = Vec::from_iter(checks(statement).into_iter().map(|it| (it.name, it.sql)));
        let first = "a IN (1, 2) OR b = ')'".to_owned();
        assert_eq!(found, [(first.clone(), first), ("named".to_owned(), "a > 0".to_owned())]);
    }

    #[test]
    fn only_an_index_with_no_content_and_no_deletes_is_contentless() {
        let is =
            |options| is_contentless(&format!("CREATE VIRTUAL TABLE t USING fts5(a, {options})"));
        assert!(is("content=''") && is("CONTENT = \"\"") && is("content="));
        assert!(
            !is("content='notes'") && !is("content='', contentless_delete=1") && !is("content")
        );
    }
}

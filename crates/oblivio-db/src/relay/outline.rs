//! Reads as much of Oblivio's own SQL as it takes to split a script, and to rename a statement's
//! columns.

use std::ops::Range;

use oblivio_core::policy::quoted_length;

const VERBS: [&str; 4] = ["SELECT", "INSERT", "UPDATE", "DELETE"];
/// Statements that give rows, under names of their own.
const REPORTS: [&str; 3] = ["EXPLAIN", "PRAGMA", "SHOW"];
const AFTER_COLUMNS: [&str; 12] = [
    "FROM",
    "WHERE",
    "GROUP",
    "HAVING",
    "ORDER",
    "LIMIT",
    "UNION",
    "EXCEPT",
    "INTERSECT",
    "FOR",
    "LOCK",
    ")",
];

/// A word, a quoted text or a sign, and how many brackets are around it.
struct Token {
    range: Range<usize>,
    depth: usize,
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut at, mut depth) = (Vec::new(), 0, 0usize);
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match first {
            '\'' | '"' | '`' => quoted_length(rest, first),
            _ if rest.starts_with("/*") => rest.find("*/").map(|end| end + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(first.len_utf8()),
        };
        let range = at..at + length.unwrap_or(rest.len());
        at = range.end;
        // MySQL runs what is in a comment that begins with `!`, and MariaDB with `M!` too.
        let is_comment =
            rest.strip_prefix("/*").is_some_and(|it| !it.trim_start_matches('M').starts_with('!'));
        if !first.is_whitespace() && !is_comment {
            tokens.push(Token { range, depth });
        }
        match first {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    tokens
}

/// The statements of a script.
pub(super) fn statements(script: &str) -> impl Iterator<Item = &str> {
    let ends = tokens(script).into_iter().filter(|token| &script[token.range.clone()] == ";");
    let ends = ends.map(|token| token.range.start).chain([script.len()]);
    let texts = ends.scan(0, |start, end| Some(&script[std::mem::replace(start, end + 1)..end]));
    texts.map(str::trim).filter(|text| !text.is_empty())
}

/// A column of the result: its expression, and whether a name follows that.
struct Column {
    expression: Range<usize>,
    is_named: bool,
}

pub(super) struct Outline<'a> {
    text: &'a str,
    pub returns_rows: bool,
    columns: Vec<Column>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let word = |token: &Token| &text[token.range.clone()];
        let is = |token: &Token, words: &[&str]| {
            words.iter().any(|wanted| word(token).eq_ignore_ascii_case(wanted))
        };
        let all = tokens(text);
        if all.first().is_some_and(|first| is(first, &REPORTS)) {
            return Self { text, returns_rows: true, columns: Vec::new() };
        }
        // The parts of a union may each stand in brackets. The first one names the columns.
        let depth = all.iter().take_while(|token| word(token) == "(").count();
        let own = Vec::from_iter(all.iter().enumerate().filter(|(_, it)| it.depth == depth));
        let verb = own.iter().position(|(_, token)| is(token, &VERBS));
        let start = match verb {
            Some(verb) if is(own[verb].1, &["SELECT"]) => Some(verb),
            _ => own.iter().position(|(_, token)| is(token, &["RETURNING"])),
        };
        let Some(start) = start else {
            return Self { text, returns_rows: false, columns: Vec::new() };
        };
        let list = &own[start + 1..];
        let list = &list[list.first().is_some_and(|(_, it)| is(it, &["DISTINCT"])).into()..];
        let ends = |(at, token): &(usize, &Token)| {
            is(token, &AFTER_COLUMNS) && !is(&all[at - 1], &["DISTINCT", "."])
        };
        let end = list.iter().find(|it| ends(it)).map_or(all.len(), |(at, _)| *at);
        let list = &all[list.first().map_or(end, |(at, _)| *at)..end];
        let column = |item: &[Token]| {
            let is_named =
                matches!(item, [.., before, _] if before.depth == depth && is(before, &["AS"]));
            let (first, last) = (item.first()?, item.iter().rev().nth(2 * usize::from(is_named))?);
            let expression = first.range.start..last.range.end;
            (word(last) != "*").then_some(Column { expression, is_named })
        };
        let items = list.split(|token| token.depth == depth && word(token) == ",");
        Self { text, returns_rows: true, columns: items.filter_map(column).collect() }
    }

    /// The statement with a name of its own for each column. With `hides_types`, each is also an
    /// expression, from which no driver of SQLite can learn a declared type to convert by.
    pub fn with_plain_columns(&self, hides_types: bool) -> String {
        let (mut sql, mut done) = (String::with_capacity(self.text.len()), 0);
        let (open, close) = if hides_types { ("+(", ")") } else { ("", "") };
        for (number, Column { expression, is_named }) in self.columns.iter().enumerate() {
            let name = if *is_named { String::new() } else { format!(" AS oblivio_{number}") };
            let before = &self.text[done..expression.start];
            sql.extend([before, open, &self.text[expression.clone()], close, &name]);
            done = expression.end;
        }
        sql + &self.text[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_columns_of_the_result_are_renamed() {
        for (statement, wanted) in [
            ("SELECT a, f(b, c) AS d FROM t", "SELECT +(a) AS oblivio_0, +(f(b, c)) AS d FROM t"),
            (
                "/* select, */ WITH r AS (SELECT 1, 2) SELECT DISTINCT 'from, ''' FROM r",
                "/* select, */ WITH r AS (SELECT 1, 2) SELECT DISTINCT +('from, ''') AS oblivio_0 FROM r",
            ),
            (
                "(SELECT a IS DISTINCT FROM CAST(b AS text)) UNION (SELECT c)",
                "(SELECT +(a IS DISTINCT FROM CAST(b AS text)) AS oblivio_0) UNION (SELECT c)",
            ),
            (
                "DELETE FROM t WHERE a IN (SELECT b) RETURNING \"é,\", t.*",
                "DELETE FROM t WHERE a IN (SELECT b) RETURNING +(\"é,\") AS oblivio_0, t.*",
            ),
            ("SELECT '' /*!80000 'a' */", "SELECT +('' /*!80000 'a' */) AS oblivio_0"),
            ("EXPLAIN SELECT a", "EXPLAIN SELECT a"),
        ] {
            let outline = Outline::of(statement);
            assert_eq!(
                (outline.with_plain_columns(true), outline.returns_rows),
                (wanted.to_owned(), true)
            );
        }
    }

    #[test]
    fn a_write_gives_no_rows_whatever_it_reads() {
        for statement in
            ["WITH r AS (SELECT 1) UPDATE t SET a = (SELECT 'returning')", "SAVEPOINT a"]
        {
            assert!(!Outline::of(statement).returns_rows, "{statement}");
        }
    }

    #[test]
    fn a_script_is_split_outside_its_quotes() {
        assert_eq!(Vec::from_iter(statements("a ';'; /* ; */ b;")), ["a ';'", "/* ; */ b"]);
    }
}

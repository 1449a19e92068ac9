//! Pieces of SQL that a policy contains.

/// SQL from a policy that is safe to put between parentheses in a larger statement.
///
/// This guards against slips, such as a stray `)` that would widen a `WHERE`. The policy's author
/// is trusted, and the database judges whether the SQL means anything.
#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    sql: String,
    /// The bare words, in lower case.
    words: Vec<String>,
    /// The names in quotes, with the positions of those quotes in `sql`.
    quoted: Vec<(String, usize, usize)>,
    calls: bool,
    has_pipes: bool,
}

/// Words before a parenthesis that read nothing but their operands.
const PURE: [&str; 22] = [
    "and", "or", "not", "in", "is", "when", "then", "else", "between", "like", "any", "all",
    "array", "cast", "coalesce", "nullif", "lower", "upper", "length", "trim", "substr", "abs",
];

impl Fragment {
    /// Checks `text` and takes its comments out. The error says what is wrong.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let mut this = Self {
            sql: String::new(),
            words: vec![],
            quoted: vec![],
            calls: false,
            has_pipes: false,
        };
        let mut depth = 0usize;
        let mut rest = text.trim();
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            match first {
                '-' | '/' if rest.starts_with("--") || rest.starts_with("/*") => {
                    rest = match first {
                        '-' => rest.split_once('\n').map_or("", |(_, after)| after),
                        _ => rest.split_once("*/").ok_or("a comment is not closed")?.1,
                    };
                    this.sql.push(' ');
                    continue;
                }
                '\'' | '"' | '`' => {
                    length = quoted_length(rest, first).ok_or("a quote is not closed")?;
                    if first != '\'' {
                        let at = this.sql.len();
                        this.quoted.push((
                            rest[1..length - 1]
                                .replace(&first.to_string().repeat(2), &rest[..1])
                                .to_lowercase(),
                            at,
                            at + length - 1,
                        ));
                    }
                }
                '|' => this.has_pipes |= rest.starts_with("||"),
                '(' => depth += 1,
                ')' => depth = depth.checked_sub(1).ok_or("a `)` closes nothing")?,
                ';' => return Err("it has a `;`, but must be one expression"),
                '$' => return Err("it has a `$` outside quotes, but takes no parameters"),
                '\0' => return Err("it has a NUL character"),
                _ if first.is_alphanumeric() || first == '_' => {
                    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
                    length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
                    let word = rest[..length].to_lowercase();
                    this.calls |= rest[length..].trim_start().starts_with('(')
                        && !PURE.contains(&word.as_str());
                    this.words.push(word);
                }
                _ => {}
            }
            this.sql.push_str(&rest[..length]);
            rest = &rest[length..];
        }
        match depth {
            _ if this.sql.trim().is_empty() => Err("it is empty"),
            0 => Ok(this),
            _ => Err("a `(` is not closed"),
        }
    }

    /// The SQL.
    pub fn sql(&self) -> &str {
        &self.sql
    }

    /// The SQL with `quote` around its quoted names.
    pub fn sql_quoted_with(&self, quote: &str) -> String {
        let mut sql = self.sql.clone();
        for at in self.quoted.iter().flat_map(|(_, open, close)| [*open, *close]).rev() {
            sql.replace_range(at..=at, quote);
        }
        sql
    }

    /// Whether it may mention something called `name`.
    pub fn mentions(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.words.contains(&name)
            || self.quoted.iter().any(|(quoted, ..)| *quoted == name)
            || self.sql.to_lowercase().contains(&format!("[{name}]"))
    }

    /// Whether it has `||` outside quotes.
    pub fn has_pipes(&self) -> bool {
        self.has_pipes
    }

    /// Whether it may read anything but its own row.
    pub fn reads_other_rows(&self) -> bool {
        self.calls || self.words.iter().any(|word| word == "select" || word == "table")
    }
}

/// The length of the quoted text at the start of `text`, in which a doubled quote is a quote.
pub fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with(quote) {
        end += text[end + 1..].find(quote)? + 2;
    }
    Some(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_can_leave_its_parentheses() {
        for text in ["a) OR (1=1", "(a", "a; DROP TABLE t", "a = 'x", "a /* b", "a = $1", " -- a"] {
            assert!(Fragment::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn quotes_hide_punctuation_and_comments_go() {
        let fragment = Fragment::parse("\"a)\" = 'it''s; -- $1' -- why\nOR b").unwrap();
        assert_eq!(fragment.sql(), "\"a)\" = 'it''s; -- $1'  OR b");
        assert_eq!(fragment.sql_quoted_with("`"), "`a)` = 'it''s; -- $1'  OR b");
        assert!(fragment.mentions("B") && fragment.mentions("a)") && !fragment.mentions("why"));
    }

    #[test]
    fn subqueries_and_unknown_functions_read_other_rows() {
        let reads = |text| Fragment::parse(text).unwrap().reads_other_rows();
        assert!(reads("EXISTS (SELECT 1)") && reads("has_replies(id)"));
        assert!(!reads("lower(kind) IN ('select', 'b') AND (n > 1)"));
    }
}

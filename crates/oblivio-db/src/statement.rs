//! SQL text together with its parameters. Values are never pasted into the text as they are.

use oblivio_core::policy::Fragment;
use oblivio_core::value::Value;

/// A statement, or a piece of one.
#[derive(Clone, Debug, Default)]
pub struct Sql {
    text: String,
    /// Each parameter, with the offset in `text` at which its placeholder belongs.
    params: Vec<(usize, Param)>,
}

/// A value that is bound to a statement. Only Postgres gets arrays.
#[derive(Clone, Debug)]
pub enum Param {
    /// A single value.
    One(Value),
    /// A `bigint[]`.
    Integers(Vec<Option<i64>>),
    /// A `text[]`.
    Texts(Vec<Option<String>>),
}

/// Joins pieces. A string is taken as SQL, so it must be a constant or a quoted name.
#[macro_export]
macro_rules! sql {
    ($($piece:expr),* $(,)?) => {{
        let mut sql = $crate::Sql::default();
        $(sql.push($piece);)*
        sql
    }};
}

impl Sql {
    /// Appends a piece.
    pub fn push(&mut self, piece: impl Into<Sql>) {
        let piece = piece.into();
        let offset = self.text.len();
        self.text.push_str(&piece.text);
        self.params.extend(piece.params.into_iter().map(|(at, param)| (offset + at, param)));
    }

    /// The pieces with `separator` between them.
    pub fn join<T: Into<Sql>>(pieces: impl IntoIterator<Item = T>, separator: &str) -> Self {
        let mut sql = Self::default();
        for (position, piece) in pieces.into_iter().enumerate() {
            sql.text.push_str(if position == 0 { "" } else { separator });
            sql.push(piece);
        }
        sql
    }

    /// The pieces with commas between them.
    pub fn list<T: Into<Sql>>(pieces: impl IntoIterator<Item = T>) -> Self {
        Self::join(pieces, ", ")
    }

    /// `SELECT cells FROM from WHERE condition`.
    pub fn select(cells: impl Into<Sql>, from: impl Into<Sql>, condition: impl Into<Sql>) -> Self {
        sql!["SELECT ", cells, " FROM ", from, " WHERE ", condition]
    }

    /// 1 where `condition` holds, and 0 where it is false or NULL.
    pub fn flag(condition: impl Into<Sql>) -> Self {
        sql!["CASE WHEN ", condition, " THEN 1 ELSE 0 END"]
    }

    /// The flag of a condition that holds if it is left out.
    pub fn flag_or_true(condition: Option<&Fragment>) -> Self {
        condition.map_or_else(|| "1".into(), Self::flag)
    }

    /// Whether its text has no `;`, and each parameter is as wanted.
    pub(crate) fn is_single_with(&self, is_wanted: impl Fn(&Param) -> bool) -> bool {
        !self.text.contains(';') && self.params.iter().all(|(_, param)| is_wanted(param))
    }

    /// The text with `placeholder(n, parameter)` for the nth parameter, and the parameters.
    pub(crate) fn render(
        self,
        placeholder: impl Fn(usize, &Param) -> String,
    ) -> (String, Vec<Param>) {
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        for (number, (at, param)) in self.params.iter().enumerate() {
            text.extend([&self.text[done..*at], &placeholder(number + 1, param)]);
            done = *at;
        }
        text.push_str(&self.text[done..]);
        (text, self.params.into_iter().map(|(_, param)| param).collect())
    }
}

impl From<&str> for Sql {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Sql {
    fn from(text: String) -> Self {
        Self { text, params: Vec::new() }
    }
}

impl From<&Fragment> for Sql {
    fn from(fragment: &Fragment) -> Self {
        format!("({})", fragment.sql()).into()
    }
}

impl From<Param> for Sql {
    fn from(param: Param) -> Self {
        Self { text: String::new(), params: vec![(0, param)] }
    }
}

impl From<Value> for Sql {
    fn from(value: Value) -> Self {
        // A parameter has a type, and NULL must fit any.
        if value.is_null() { "NULL".into() } else { Param::One(value).into() }
    }
}

//! The values of a statement's placeholders.

/// The value of a placeholder.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// Text, or NULL.
    Text(Option<&'a str>),
    /// An integer.
    Integer(i64),
}

impl<'a> Value<'a> {
    pub(crate) fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { text } else { None }
    }

    pub(crate) fn integer(self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(number) } else { None }
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Some(text))
    }
}

impl<'a> From<&'a String> for Value<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(Some(text))
    }
}

impl<'a> From<Option<&'a str>> for Value<'a> {
    fn from(text: Option<&'a str>) -> Self {
        Self::Text(text)
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

/// An array of [`Value`]s, from anything that converts to one.
#[macro_export]
macro_rules! values {
    ($($value:expr),* $(,)?) => { [$($crate::Value::from($value)),*] };
}

/// `?, ?, ?`.
pub fn placeholders(count: usize) -> String {
    vec!["?"; count].join(", ")
}

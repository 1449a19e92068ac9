//! The words in the names of tables and columns.

use heck::ToSnakeCase;

/// Words in snake case and the singular, with spaces between them.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.split_ascii_whitespace()
    }

    /// Whether `word` is one of them.
    pub fn has(self, word: &str) -> bool {
        self.iter().any(|known| known == word)
    }

    /// Whether a name in snake case ends in one of them.
    pub fn end(self, name: &str) -> bool {
        self.iter().any(|word| ends_in(name, word))
    }

    /// Whether any word of a name in snake case is one of them.
    pub fn occur_in(self, name: &str) -> bool {
        name.split('_').any(|word| self.has(word)) || self.end(name)
    }

    /// Whether a row of the table is one of these things. Django runs a model's words together.
    pub fn name_table(self, table: &str) -> bool {
        let name = singular(table);
        let joined = name.rsplit('_').next().unwrap_or_default();
        let is_joined = |word: &str| word.len() > 4 && joined.ends_with(&word.replace('_', ""));
        self.end(&name) || self.iter().any(is_joined)
    }
}

/// What a column of keys is named after.
pub fn stem(name: &str) -> Option<&str> {
    let bare = ["id_", "fk_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let suffixes = ["_id", "_uuid", "_guid", "_uid", "_fk", "_ids"];
    suffixes.iter().find_map(|suffix| bare.unwrap_or(name).strip_suffix(suffix)).or(bare)
}

/// Whether the last words of `name` are `words`.
pub fn ends_in(name: &str, words: &str) -> bool {
    name.strip_suffix(words).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
}

/// Each run of words that a name ends in: `a_b_c`, `b_c` and `c`.
pub fn endings(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |rest| Some(rest.split_once('_')?.1))
}

/// A table's name as one row of it would be called, in snake case.
pub fn singular(name: &str) -> String {
    let name = name.to_snake_case();
    let endings = [
        ("people", "person"),
        ("series", "series"),
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("tuses", "tus"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let replace = |(plural, one): &(&str, &str)| Some(name.strip_suffix(plural)?.to_owned() + one);
    endings.iter().find_map(replace).unwrap_or(name)
}

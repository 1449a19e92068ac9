//! Keys and ids that are made from a row, as in `avatars/{users.id}/*`.

use std::collections::BTreeSet;
use std::ops::Range;

/// Text with placeholders. `{{` and `}}` are braces, and a final `*` makes it a prefix.
#[derive(Clone, Debug)]
pub struct Template {
    /// As the policy has it.
    pub text: String,
    /// What stands before, between and after the placeholders.
    literals: Vec<String>,
    /// Each placeholder's `table.column`.
    pub(crate) names: Vec<String>,
    /// Whether it stands for every key that begins so.
    pub is_prefix: bool,
}

/// A template with one row's values in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filled {
    /// The key, or how the keys begin.
    pub text: String,
    /// Where the values are in it.
    pub values: Vec<Range<usize>>,
}

impl Template {
    /// Refuses whatever could make one row's key, or prefix, cover another row's.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (mut rest, is_prefix) =
            text.strip_suffix('*').map_or((text, false), |rest| (rest, true));
        let (mut literals, mut names, mut literal) = (Vec::new(), Vec::new(), String::new());
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            match first {
                '{' | '}' if rest.starts_with(first) => {
                    literal.push(first);
                    rest = &rest[1..];
                }
                '{' => {
                    let name;
                    (name, rest) = rest.split_once('}').ok_or("a `{` is not closed")?;
                    names.push(name.trim().to_owned());
                    literals.push(std::mem::take(&mut literal));
                }
                '}' => return Err("a `}` closes nothing; write `}}` for the character"),
                '*' => return Err("`*` can only be the last character"),
                _ => literal.push(first),
            }
        }
        if names.is_empty() {
            return Err("it has no placeholder, so it would name the same thing for every account");
        }
        if literals[1..].iter().any(String::is_empty) {
            return Err(
                "nothing stands between two placeholders, so different rows can give the same key",
            );
        }
        if is_prefix && literal.chars().next().is_none_or(char::is_alphanumeric) {
            return Err("no delimiter follows its last placeholder, so the prefix for id 1 would \
                 also match the keys of id 10");
        }
        literals.push(literal);
        Ok(Self { text: text.to_owned(), literals, names, is_prefix })
    }

    /// The identifier that fills it in the place of a row, as in `@email`.
    pub fn identifier(&self) -> Option<&str> {
        self.names.iter().map(String::as_str).find(|name| name.starts_with('@'))
    }

    /// With `{}` for each placeholder.
    pub fn shape(&self) -> String {
        self.literals.join("{}") + if self.is_prefix { "*" } else { "" }
    }

    /// What all its keys begin with.
    pub fn head(&self) -> &str {
        &self.literals[0]
    }

    /// `None` if a value is empty or missing.
    pub fn fill(&self, values: &[String]) -> Option<Filled> {
        let mut filled = Filled { text: self.head().to_owned(), values: Vec::new() };
        for (at, literal) in self.literals[1..].iter().enumerate() {
            let (value, start) =
                (values.get(at).filter(|value| !value.trim().is_empty())?, filled.text.len());
            filled.values.push(start..start + value.len());
            filled.text.extend([value.as_str(), literal]);
        }
        Some(filled)
    }

    /// The values that the placeholder at `wanted` could have in a row that gives `key`, or a prefix
    /// of it. There are none if the key has another form.
    pub fn readings<'k>(&self, key: &'k str, wanted: usize) -> Vec<&'k str> {
        let mut starts =
            BTreeSet::from_iter(key.starts_with(self.head()).then_some(self.head().len()));
        let mut readings = Vec::new();
        for (at, literal) in self.literals[1..].iter().enumerate() {
            let Some(&first) = starts.first() else { break };
            let must_end = at + 1 == self.names.len() && !self.is_prefix;
            let is_end = |end: &usize| {
                key.get(*end..).is_some_and(|rest| {
                    if must_end { rest == literal } else { rest.starts_with(literal) }
                })
            };
            let ends: Vec<_> = (first + 1..=key.len()).filter(is_end).collect();
            if at == wanted {
                readings.extend(
                    ends.iter().flat_map(|end| starts.range(..end).map(|start| &key[*start..*end])),
                );
            }
            starts = ends.iter().map(|end| end + literal.len()).collect();
        }
        if starts.is_empty() { Vec::new() } else { readings }
    }
}

impl Filled {
    /// Whether, as a path, it could lead anywhere but where the template says.
    pub fn leaves_its_folder(&self) -> bool {
        let climbs = self.text.split(['/', '\\']).any(|part| part == ".." || part == ".");
        climbs
            || self.text.contains('\0')
            || (self.text.starts_with('/') && self.values[0].start == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(template: &str, values: &[&str]) -> Option<Filled> {
        Template::parse(template)
            .unwrap()
            .fill(&Vec::from_iter(values.iter().map(|value| (*value).to_owned())))
    }

    #[test]
    fn a_template_that_could_reach_other_keys_is_refused() {
        for text in
            ["avatars/*", "a/{t.id}*", "a/{t.id}0*", "{t.a}{t.b}", "*/{t.id}", "{t.id", "t.id}", ""]
        {
            assert!(Template::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn values_stay_text_and_an_empty_one_gives_no_key() {
        assert_eq!(fill("u:{{{t.id}}}:*", &["{a}*"]).unwrap().text, "u:{{a}*}:");
        assert_eq!(fill("f/{t.a}/{t.b}", &["x", " "]), None);
    }

    #[test]
    fn a_value_cannot_climb() {
        let leaves = |template, value| fill(template, &[value]).unwrap().leaves_its_folder();
        assert!(
            leaves("f/{t.k}", "../x")
                && leaves("f/{t.k}/*", "..")
                && leaves("f/{t.k}/*", ".")
                && leaves("{t.k}", "/etc")
        );
        assert!(!leaves("f/{t.k}", "2024/a..b.png"));
    }

    #[test]
    fn every_value_that_could_give_a_key_is_read_from_it() {
        let readings =
            |template: &str, key, at| Template::parse(template).unwrap().readings(key, at);
        assert_eq!(readings("a/{t.id}/*", "a/1/old/é.png", 0), ["1", "1/old"]);
        assert_eq!(readings("{t.a}-{t.b}.png", "x-y-z.png", 1), ["y-z", "z"]);
        assert!(
            readings("{t.a}-{t.b}.png", "x-y.jpg", 0).is_empty()
                && readings("a/{t.id}", "b/1", 0).is_empty()
        );
    }
}

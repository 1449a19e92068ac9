//! What the parts of a name mean.

use oblivio_core::naming::{ends_in, is_role};

use super::facts::Facts;
use super::words::{ABBREVIATIONS, ASSIGNEES, AUTHORS, HOLDERS, OTHER_ROLES, RECEIVERS};

/// What a column of keys is named after.
pub(crate) fn stem(name: &str) -> Option<&str> {
    let suffixed =
        ["_id", "_uuid", "_uid", "_fk", "_ids"].iter().find_map(|suffix| name.strip_suffix(suffix));
    suffixed.or_else(|| ["id_", "fk_"].iter().find_map(|prefix| name.strip_prefix(prefix)))
}

/// Whether a name is a word for a person.
pub(crate) fn is_person(facts: &Facts, name: &str) -> bool {
    let lists = [AUTHORS, ASSIGNEES, RECEIVERS, OTHER_ROLES];
    is_role(name)
        || ends_in(name, facts.last_word(facts.accounts))
        || (HOLDERS.has(name) && name.starts_with('u'))
        || lists.iter().any(|words| words.end(name) && name != "agent" && !name.ends_with("_agent"))
}

/// Whether a name is of someone who does a thing or has it done, such as `merger` or `payee`.
pub(crate) fn is_agent(stem: &str) -> bool {
    const THINGS: [&str; 22] = [
        "order",
        "folder",
        "server",
        "provider",
        "container",
        "header",
        "filter",
        "layer",
        "tier",
        "number",
        "cluster",
        "color",
        "error",
        "counter",
        "trigger",
        "transfer",
        "chapter",
        "offer",
        "cursor",
        "sensor",
        "tree",
        "fee",
    ];
    let word = stem.rsplit('_').next().unwrap_or_default();
    ["er", "or", "ee"].iter().any(|ending| word.ends_with(ending))
        && word.len() > 3
        && !THINGS.contains(&word)
}

/// Whether `word` is how programmers shorten `noun`.
pub(crate) fn is_short_for(word: &str, noun: &str) -> bool {
    let rest = noun.strip_prefix(word).filter(|_| ABBREVIATIONS.has(word));
    rest.is_some_and(|rest| rest == "_request" || (rest.len() > 2 && !rest.contains('_')))
}

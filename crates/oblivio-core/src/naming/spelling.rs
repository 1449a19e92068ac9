//! Puts a column's name into snake case, also where its words are run together.

use std::collections::HashSet;

use super::{endings, is_role};
use crate::schema::Table;
use heck::ToSnakeCase;

/// The name of each column. `things` are the words that the tables' names end in.
pub(super) fn column_names(table: &Table, things: &HashSet<&str>) -> Vec<String> {
    // Some mappers spell `UserIDs` as `user_i_ds`.
    let snake = |name: &str| name.to_snake_case().replace("_i_ds", "_ids");
    let names = Vec::from_iter(table.columns.iter().map(|column| snake(&column.name)));
    let has = |stem: &str, last: &str| names.contains(&format!("{stem}{last}"));
    let is_a_thing = |stem: &str| {
        endings(stem).any(|it| it.len() > 2 && things.contains(it))
            || is_role(stem)
            || stem == "member"
    };
    let split = |name: &String| {
        let parts = ["uid", "id", "type", "by", "phone"].iter().find_map(|last| {
            let stem =
                name.strip_suffix(last).filter(|stem| stem.len() > 1 && !stem.ends_with('_'))?;
            let is_word = match *last {
                "uid" => {
                    is_role(stem)
                        || stem.ends_with("poster")
                        || ["edit", "add", "mod", "from", "to"].contains(&stem)
                }
                "id" => {
                    is_a_thing(stem) || ["from", "to", "buddy"].contains(&stem) || has(stem, "type")
                }
                "type" => has(stem, "id"),
                "by" => stem.ends_with("ed"),
                _ => ["home", "work", "mobile", "day"].contains(&stem),
            };
            is_word.then(|| format!("{stem}_{last}"))
        });
        parts.unwrap_or_else(|| name.clone())
    };
    names.iter().map(split).collect()
}

//! Tables that put one prefix on every column, as `watchlist` does with `wl_id` and `wl_user`.

use super::is_role;

/// The prefix of a table called `noun`, whose columns have these names. `nouns` are all the tables'.
pub(super) fn find(noun: &str, columns: &[&str], nouns: &[String]) -> Option<String> {
    let (prefix, _) = columns.first()?.split_once('_')?;
    let has_it = |name: &&str| name.split_once('_').is_some_and(|(first, _)| first == prefix);
    let mut letters = noun.chars();
    let abbreviates = prefix.chars().all(|letter| letters.any(|own| own == letter));
    // In `user_notes`, `user_id` is the user's id and not the note's.
    let names_another = noun.split('_').any(|word| word == prefix)
        || is_role(prefix)
        || nouns.iter().any(|other| other == prefix);
    let is_own_name =
        noun.rsplit('_').next() == Some(prefix) && !is_of_another(noun, prefix, nouns);
    (columns.len() > 1
        && columns.iter().all(has_it)
        && abbreviates
        && (is_own_name || !names_another))
        .then(|| prefix.to_owned())
}

/// Whether the table is such as `banned_user`, beside `user`.
fn is_of_another(noun: &str, prefix: &str, nouns: &[String]) -> bool {
    let ends_in_it = |other: &&String| other.rsplit('_').next() == Some(prefix);
    nouns.iter().filter(ends_in_it).any(|other| other.len() < noun.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_is_the_tables_own_and_on_every_column() {
        let nouns = ["user", "post", "logging", "mail_log"].map(str::to_owned);
        let prefix = |noun, columns: &[&str]| find(noun, columns, &nouns);
        assert_eq!(prefix("watchlist", &["wl_id", "wl_user"]).unwrap(), "wl");
        assert_eq!(prefix("user", &["user_id", "user_name"]).unwrap(), "user");
        assert_eq!(prefix("logging", &["log_id", "log_type"]).unwrap(), "log");
        assert_eq!(prefix("watchlist", &["wl_id", "user_id"]), None);
        assert_eq!(prefix("user_note", &["user_id", "user_text"]), None);
        assert_eq!(prefix("banned_user", &["user_id", "user_ip"]), None);
        assert_eq!(prefix("postmeta", &["post_id", "post_key"]), None);
        assert_eq!(prefix("stamp", &["created_at", "created_by"]), None);
    }
}

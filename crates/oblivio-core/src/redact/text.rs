//! Secrets that their shape, or the name in front of them, gives away in any text.

use std::borrow::Cow;

use regex::{Captures, Regex};

use super::{REDACTED, is_secret_member};
use crate::naming::Words;

/// A link with one of these in it lets whoever has it in, as one in a stored mail does.
const LINKS_THAT_ADMIT: Words = Words(
    "reset confirm verif activat invit magic token login signin unsubscribe password hook ical",
);
const SHORTEST_TOKEN: usize = 10;

/// The keys of common services, JWTs, and the hashes of common libraries.
const KEYS: &str = concat!(
    r"(?:[sr]k_(?:live|test)_|whsec_|sk-(?:proj|ant)-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|Bearer |AKIA|AIza)[A-Za-z0-9_.=+/-]{6,}",
    r"|eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    r"|(?:\$2[aby]\$|\$argon2|\$scrypt\$|\$pbkdf2|pbkdf2_|:pbkdf2:|\$P\$|\$wp\$|bcrypt_sha256\$)[!#-&(-;=?-\[\]-~]{24,}",
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*",
);
/// A name and its value, as a query, an `hstore` and XML write them.
const PAIRS: &str = r#"([A-Za-z][A-Za-z0-9_-]*)(?:"? ?=> ?"?|=|>)([^\s"'&<>,;]+)"#;
/// A link's password, and what follows its host. A cell may have only that path.
const LINKS: &str = r#"(?:^/|://(?:[^\s/:@]*:([^\s/@]+)@)?[^\s/?"'<>]*)([^\s"'<>]*)"#;

pub(super) struct TextSecrets {
    keys: Regex,
    pairs: Regex,
    links: Regex,
}

impl TextSecrets {
    pub fn new() -> Option<Self> {
        let [keys, pairs, links] = [KEYS, PAIRS, LINKS].map(|pattern| Regex::new(pattern).ok());
        Some(Self { keys: keys?, pairs: pairs?, links: links? })
    }

    /// `None` if the text has none.
    pub fn cleaned(&self, text: &str) -> Option<String> {
        let mut clean = self.keys.replace_all(text, REDACTED);
        if clean.starts_with('/') || clean.contains("://") {
            clean = Cow::Owned(self.links.replace_all(&clean, clean_link).into_owned());
        }
        if clean.contains(['=', '>']) {
            clean = Cow::Owned(self.pairs.replace_all(&clean, clean_pair).into_owned());
        }
        (clean != text).then(|| clean.into_owned())
    }
}

fn clean_pair(pair: &Captures) -> String {
    match is_secret_member(&pair[1], Some(&pair[2])) {
        true => [&pair[0][..pair[0].len() - pair[2].len()], REDACTED].concat(),
        false => pair[0].to_owned(),
    }
}

fn clean_link(link: &Captures) -> String {
    let (start, path) = link[0].split_at(link[0].len() - link[2].len());
    let mut clean = match link.get(1) {
        Some(password) => {
            start.replacen(&format!(":{}@", password.as_str()), &format!(":{REDACTED}@"), 1)
        }
        None => start.to_owned(),
    };
    let lower =
        [path, if start.contains("hooks.") { "hook" } else { "" }].concat().to_ascii_lowercase();
    let admits = LINKS_THAT_ADMIT.iter().any(|it| lower.contains(it));
    let is_letter = |it: char| it.is_ascii_alphanumeric() || "-_.%".contains(it);
    for part in path.split_inclusive(|it| !is_letter(it)) {
        let run = part.trim_end_matches(|it| !is_letter(it));
        clean.extend([if admits && is_token(run) { REDACTED } else { run }, &part[run.len()..]]);
    }
    clean
}

/// A slug is long too, but its words are short.
fn is_token(text: &str) -> bool {
    let is_random =
        |run: &str| run.len() >= SHORTEST_TOKEN && run.contains(|it: char| it.is_ascii_digit());
    text.split(['-', '_', '.']).any(is_random) || uuid::Uuid::try_parse(text).is_ok()
}

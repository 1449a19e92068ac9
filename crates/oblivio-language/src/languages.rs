//! All the languages that a policy has, and the choice among them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use unic_langid::LanguageIdentifier;

use crate::files::{self, MessageFile};
use crate::{Argument, Language};

/// Every message may use these.
const COMMON_VARIABLES: [&str; 4] = ["product", "has_product", "window", "link_lifetime"];
/// No browser asks for more.
const MOST_ASKED: usize = 20;

/// The built-in languages, and those of a team.
pub struct Languages {
    all: Vec<Arc<Language>>,
    default: Arc<Language>,
}

impl Languages {
    /// Reads the team's files in `folder`, if there is one. The error says what to fix.
    pub fn load(folder: Option<&Path>, default: Option<&str>) -> Result<Self, String> {
        let mut files = files::built_in()?;
        files.extend(folder.map(files::in_folder).transpose()?.into_iter().flatten());
        let language = |id: &LanguageIdentifier| {
            let applies = |file: &&MessageFile| file.language.matches(id, true, false);
            let english = files
                .iter()
                .filter(|file| file.language == files[0].language && file.path.is_none());
            Arc::new(Language::new(id.clone(), english.chain(files.iter().filter(applies))))
        };
        let ids = BTreeSet::from_iter(files.iter().map(|file| &file.language));
        let all = Vec::from_iter(ids.into_iter().map(language));
        let english = language(&files[0].language);
        let built_in = Language::new(english.id.clone(), files[..1].iter());
        for file in files.iter().filter(|file| file.path.is_some()) {
            check(file, &language(&file.language), (&files[0], &built_in))?;
        }
        let mut languages = Self { all, default: english };
        if let Some(tag) = default {
            languages.default =
                languages.named(tag).map_err(|why| format!("`page.language`: {why}"))?;
        }
        Ok(languages)
    }

    /// Each of them, in the order of their tags.
    pub fn all(&self) -> &[Arc<Language>] {
        &self.all
    }

    /// The one for a person who asks for none of them.
    pub fn default(&self) -> Arc<Language> {
        Arc::clone(&self.default)
    }

    /// The best for a tag, or for the value of an `Accept-Language` header.
    pub fn best_for(&self, asked: &str) -> Option<Arc<Language>> {
        let weighted = asked.split(',').take(MOST_ASKED).filter_map(|item| {
            let (tag, weight) = item.split_once(';').unwrap_or((item, "q=1"));
            Some((tag.trim().parse().ok()?, weight.trim().strip_prefix("q=")?.parse().ok()?))
        });
        let mut asked: Vec<(LanguageIdentifier, f32)> =
            weighted.filter(|(_, weight)| *weight > 0.0).collect();
        asked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let asked = Vec::from_iter(asked.into_iter().map(|(id, _)| id));
        let ids = Vec::from_iter(self.all.iter().map(|language| &language.id));
        let best =
            **negotiate_languages(&asked, &ids, None, NegotiationStrategy::Lookup).first()?;
        self.all.iter().find(|language| language.id == *best).cloned()
    }

    /// The language that a setting or an argument names.
    pub fn named(&self, tag: &str) -> Result<Arc<Language>, String> {
        self.best_for(tag).ok_or_else(|| {
            let tags = Vec::from_iter(self.all.iter().map(|language| language.tag()));
            format!(
                "there is no such language; use one of {}, or add a translation",
                tags.join(", ")
            )
        })
    }
}

/// The variables that a message needs. `format` reports each one that it is not given.
fn variables(language: &Language, id: &str) -> BTreeSet<String> {
    let errors = language.format(id, &[]).1;
    errors
        .iter()
        .filter_map(|error| Some(error.to_string().rsplit_once('$')?.1.to_owned()))
        .collect()
}

/// Fails for a message that Oblivio never says, one that it could not fill in, and a mail with no link.
fn check(
    file: &MessageFile,
    language: &Language,
    english: (&MessageFile, &Language),
) -> Result<(), String> {
    let (path, known) = (file.path.as_deref().unwrap_or_default(), english.0.ids());
    for id in file.ids() {
        if !known.contains(id) {
            return Err(format!(
                "{path} has `{id}`, which is not one of Oblivio's messages; check its spelling"
            ));
        }
        let mut names = variables(english.1, id);
        names.extend(COMMON_VARIABLES.map(str::to_owned));
        let marked = |name: &String| Argument::from(format!("<{name}>"));
        let arguments = Vec::from_iter(names.iter().map(|name| (name.as_str(), marked(name))));
        let (text, errors) = language.format(id, &arguments);
        if let Some(error) = errors.first() {
            let names = Vec::from_iter(names.iter().map(|name| format!("${name}"))).join(", ");
            return Err(format!(
                "`{id}` in {path} cannot be filled in ({error}); it can use {names}"
            ));
        }
        let with_product =
            language.say(id, &[&arguments[..], &[("has_product", "yes".into())]].concat());
        if names.contains("link") && ![text, with_product].iter().all(|it| it.contains("<link>")) {
            return Err(format!(
                "`{id}` in {path} has no link; write {{ $link }} where it is to stand"
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_files(files: &[(&str, &str)]) -> Result<Languages, String> {
        let folder = tempfile::tempdir().unwrap();
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Languages::load(Some(folder.path()), None)
    }

    #[test]
    fn each_built_in_language_has_every_message_with_the_same_variables() {
        let (files, languages) = (files::built_in().unwrap(), Languages::load(None, None).unwrap());
        let english = languages.default();
        for file in &files {
            let language = languages.named(&file.language.to_string()).unwrap();
            assert_eq!(file.ids(), files[0].ids(), "{}", file.language);
            for id in file.ids() {
                assert_eq!(
                    variables(&language, id),
                    variables(&english, id),
                    "{id} in {}",
                    file.language
                );
            }
        }
    }

    #[test]
    fn plurals_and_dates_follow_the_language() {
        let (languages, at) =
            (Languages::load(None, None).unwrap(), "2027-03-05T09:30:00Z".parse().unwrap());
        let days = |tag: &str, count: u32| {
            languages.named(tag).unwrap().say("length-day", &[("count", count.into())])
        };
        assert_eq!(
            [days("de", 1), days("de", 14), days("fr", 0), days("en", 0)],
            ["1 Tag", "14 Tage", "0 jour", "0 days"]
        );
        assert_eq!(languages.named("de").unwrap().time(at), "5. März 2027 um 09:30 UTC");
        assert_eq!(languages.named("es").unwrap().day(at), "5 de marzo de 2027");
    }

    #[test]
    fn a_browser_gets_the_first_language_that_there_is() {
        let languages = Languages::load(None, None).unwrap();
        let best = |asked| languages.best_for(asked).map(|language| language.tag());
        assert_eq!(best("da, de-CH;q=0.9, en;q=0.8").as_deref(), Some("de"));
        assert_eq!(best("fr;q=0.1, es;q=0.9, de;q=0").as_deref(), Some("es"));
        assert_eq!([best("ja"), best(""), best("../<>")], [None, None, None]);
    }

    #[test]
    fn a_team_adds_a_language_and_changes_a_sentence() {
        let polish = "\u{feff}length-day = { $count ->\r\n  [few] { $count } dni!\r\n *[other] { $count } dnia\r\n}\r\n";
        let languages =
            with_files(&[("pl.ftl", polish), ("DE.FTL", "ask-button = Los"), ("notes.txt", "{")])
                .unwrap();
        let [polish, german] = ["pl", "de"].map(|tag| languages.named(tag).unwrap());
        assert_eq!(polish.say("length-day", &[("count", 3.into())]), "3 dni!");
        assert_eq!(polish.day("2027-03-05T00:00:00Z".parse().unwrap()), "5 marca 2027");
        assert_eq!([polish.say("ask-button", &[]), polish.name()], ["Send me the link", "pl"]);
        assert_eq!([german.say("ask-button", &[]), german.name()], ["Los", "Deutsch"]);
    }

    #[test]
    fn a_wrong_file_is_refused_with_its_fault() {
        for (name, text, fault) in [
            ("de.ftl", "ask-button = Los\nno equals sign", "line 2 of"),
            ("de.ftl", "ask-buton = Los", "`ask-buton`"),
            ("de.ftl", "ask-button = { $who }", "cannot be filled in"),
            ("de.ftl", "mail-link-text = Hallo", "has no link"),
            ("german.ftl", "", "not named for a language"),
        ] {
            let error = with_files(&[(name, text)]).err().unwrap();
            assert!(error.contains(fault), "{error}");
        }
    }
}

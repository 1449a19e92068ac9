//! One language: its messages, and its way to write a date.

use std::collections::BTreeSet;
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource};
use icu_datetime::fieldsets::{YMD, YMDT};
use icu_datetime::input::{Date, DateTime, Time};
use icu_datetime::options::TimePrecision;
use icu_datetime::{DateTimeFormatterPreferences, FixedCalendarDateTimeFormatter};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::Argument;
use crate::files::MessageFile;

/// The messages of one language. English stands in for those that it lacks.
pub struct Language {
    pub(crate) id: LanguageIdentifier,
    bundle: FluentBundle<Arc<FluentResource>>,
    /// The messages that the team's own files have.
    own: BTreeSet<String>,
}

impl Language {
    /// A later file's messages replace an earlier one's.
    pub(crate) fn new<'a>(
        id: LanguageIdentifier,
        files: impl Iterator<Item = &'a MessageFile>,
    ) -> Self {
        let (mut bundle, mut own) =
            (FluentBundle::new_concurrent(vec![id.clone()]), BTreeSet::new());
        // The marks would become part of a link in a mail.
        bundle.set_use_isolating(false);
        for file in files {
            bundle.add_resource_overriding(Arc::clone(&file.resource));
            own.extend(file.ids().into_iter().filter(|_| file.path.is_some()).map(str::to_owned));
        }
        Self { id, bundle, own }
    }

    /// Its tag, as in `de` or `pt-BR`.
    pub fn tag(&self) -> String {
        self.id.to_string()
    }

    /// What its speakers call it.
    pub fn name(&self) -> String {
        let name = self.say("language-name", &[]);
        match self.has_own("language-name") {
            false if name == "English" && self.id.language != "en" => self.tag(),
            false if self.tag().contains('-') => format!("{name} ({})", self.tag()),
            _ => name,
        }
    }

    /// `ltr` or `rtl`, for HTML's `dir`.
    pub fn direction(&self) -> &'static str {
        if self.id.character_direction() == CharacterDirection::RTL { "rtl" } else { "ltr" }
    }

    /// Whether there is such a message.
    pub fn has(&self, id: &str) -> bool {
        self.bundle.has_message(id)
    }

    /// Whether the team's own files have this message.
    pub fn has_own(&self, id: &str) -> bool {
        self.own.contains(id)
    }

    /// A message with its variables filled in, as plain text.
    pub fn say(&self, id: &str, arguments: &[(&str, Argument)]) -> String {
        self.format(id, arguments).0
    }

    pub(crate) fn format(
        &self,
        id: &str,
        arguments: &[(&str, Argument)],
    ) -> (String, Vec<FluentError>) {
        let (arguments, mut errors) =
            (FluentArgs::from_iter(arguments.iter().cloned()), Vec::new());
        let pattern = self.bundle.get_message(id).and_then(|message| message.value());
        let text = pattern.map(|it| self.bundle.format_pattern(it, Some(&arguments), &mut errors));
        (text.map_or_else(|| id.to_owned(), String::from), errors)
    }

    fn preferences(&self) -> DateTimeFormatterPreferences {
        DateTimeFormatterPreferences::from_locale_strict(
            &self.tag().parse().unwrap_or(icu_locale_core::Locale::UNKNOWN),
        )
        .unwrap_or_else(|it| it)
    }

    /// The day in UTC, as in "5. Januar 2027".
    pub fn day(&self, at: Timestamp) -> String {
        let civil = TimeZone::UTC.to_datetime(at);
        let date =
            Date::try_new_gregorian(civil.year().into(), civil.month() as u8, civil.day() as u8);
        let formatter = FixedCalendarDateTimeFormatter::try_new(self.preferences(), YMD::long());
        let text = formatter
            .ok()
            .zip(date.ok())
            .map(|(formatter, date)| formatter.format(&date).to_string());
        text.unwrap_or_else(|| civil.date().to_string())
    }

    /// The day and the time, as in "5. Januar 2027 um 09:30 UTC".
    pub fn time(&self, at: Timestamp) -> String {
        let civil = TimeZone::UTC.to_datetime(at);
        let date =
            Date::try_new_gregorian(civil.year().into(), civil.month() as u8, civil.day() as u8);
        let time = Time::try_new(civil.hour() as u8, civil.minute() as u8, 0, 0);
        let moment = date.ok().zip(time.ok()).map(|(date, time)| DateTime { date, time });
        let fields = YMDT::long().with_time_precision(TimePrecision::Minute);
        let formatter = FixedCalendarDateTimeFormatter::try_new(self.preferences(), fields);
        let text =
            formatter.ok().zip(moment).map(|(formatter, it)| formatter.format(&it).to_string());
        text.unwrap_or_else(|| civil.to_string()) + " UTC"
    }
}

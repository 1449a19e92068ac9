//! The values that a scan looks for, and what each counts as where it is found.

use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::sync::Arc;

use oblivio_core::matching::{Equality, Finder, Setting, Sighting, Sought, Standing, fold};
use oblivio_core::naming::{Detail, is_for_user_name};
use oblivio_core::schema::{Column, ColumnId, Kind, Table};
use oblivio_core::trace::{Trace, TraceKind};
use oblivio_core::value::Value;
use oblivio_db::{Result, Sessions};

use crate::stored::{Identifier, SubjectIndex};
use crate::verify::references::Values;
use crate::verify::{ACCOUNT_ID, Class, Verifier};

/// A key at least this long cannot be in a text by chance.
const DISTINCTIVE_KEY: usize = 16;
/// A number with this many digits is not an amount, a time in seconds or a row's id by chance.
const DISTINCTIVE_NUMBER: usize = 11;
/// A shorter user name is too often a part of something else to be worth a mention.
const SHORTEST_POSSIBLE_NAME: usize = 5;

/// A user name of this many letters or fewer, and nothing else, may be an ordinary word.
const LONGEST_WORD: usize = 7;

/// How many values were searched for on behalf of one subject, and of which kinds.
#[derive(Default)]
pub(in crate::verify) struct Searched {
    pub values: u64,
    pub traces: u64,
    pub shared_traces: u64,
    pub kinds: BTreeSet<String>,
}

pub(super) struct Search<'a> {
    pub wanted: Vec<Wanted<'a>>,
    /// Knows each value by its position in `wanted`.
    pub finder: Arc<Finder>,
    pub has_uuid: bool,
    pub has_number: bool,
}

pub(super) struct Wanted<'a> {
    pub owner: SubjectIndex,
    pub origin: Origin<'a>,
    pub sought: Sought,
    /// The position of the value that this is another form of, or else its own.
    pub principal: usize,
    /// Whether another account has it by now. It then counts only where an earlier scan found it.
    pub is_taken: bool,
}

pub(super) enum Origin<'a> {
    Key,
    Identifier(&'a Identifier),
    Trace(&'a Trace),
    /// An IP address as one integer.
    IpNumber(&'a Trace),
    /// The last word of a name, which counts beside the `first`.
    LastName {
        trace: &'a Trace,
        first: String,
    },
}

/// What results call the values of an identifier such as `@email`.
pub(in crate::verify) fn identifier_kind(label: &str) -> String {
    let unknown = || format!("identifier `{}`", label.trim_start_matches('@'));
    identifier_detail(label).map_or_else(unknown, |it| it.name().to_owned())
}

fn identifier_detail(label: &str) -> Option<Detail> {
    let name = label.trim_start_matches('@');
    Detail::of_name(name).or((name == "name").then_some(Detail::FullName))
}

impl<'a> Verifier<'a> {
    /// The subjects' identifiers and traces, and their keys if those are distinctive.
    pub(super) async fn wanted(&mut self, session: &mut Sessions<'_>) -> Result<Search<'a>> {
        let (plan, group, mut wanted) = (self.group.plan, self.group, Vec::<Wanted>::new());
        let mut add = |owner, is_taken: bool, forms: Vec<(Origin<'a>, Sought)>| {
            let principal = wanted.len();
            if !is_taken || !group.subject(owner).residue.is_empty() {
                let form = |(origin, sought)| Wanted { owner, origin, sought, principal, is_taken };
                wanted.extend(forms.into_iter().map(form));
            }
        };
        for owner in group.leaving() {
            let mut declared = BTreeSet::new();
            for (identifier, is_taken) in group.identifiers(owner) {
                let target = plan.targets.iter().find(|target| target.label == identifier.kind);
                let equality = target.map_or(Equality::Identifier, |target| target.equality[0]);
                let text = identifier.value.clone();
                declared.insert(equality.canonical(&text.as_str().into()).to_text());
                let is_phone = equality == Equality::Phone || text.starts_with('+');
                let sought = match identifier_detail(&identifier.kind) {
                    _ if is_phone => Sought::Phone(text),
                    Some(Detail::FullName) => Sought::Name(text),
                    Some(Detail::Street) => Sought::Street(text),
                    Some(Detail::Ip) if let Ok(address) = text.parse() => Sought::Ip(address),
                    _ => Sought::Text(text),
                };
                add(owner, is_taken, vec![(Origin::Identifier(identifier), sought)]);
            }
            declared.insert(fold(&group.subject(owner).key.to_text()));
            let traces = group.subject(owner).traces.iter();
            for trace in traces.filter(|trace| !declared.contains(&trace.canonical())) {
                add(owner, false, forms(trace));
            }
        }
        let equality = plan.targets[plan.subject.target].equality[0];
        let Values { own, taken } = self.values(session, plan.subject.target).await?;
        for (keys, is_taken) in [(own, false), (taken, true)] {
            let keys = BTreeSet::from_iter(
                keys.iter().map(|(it, owner)| (equality.texts(&it[0]), *owner)),
            );
            for (texts, owner) in
                keys.into_iter().filter(|(it, _)| it[0].chars().count() >= DISTINCTIVE_KEY)
            {
                add(
                    owner,
                    is_taken,
                    texts.into_iter().map(|it| (Origin::Key, Sought::Text(it))).collect(),
                );
            }
        }

        for (_, it) in
            wanted.iter().enumerate().filter(|(at, it)| it.principal == *at && !it.is_taken)
        {
            let searched = self.searched.entry(it.owner).or_default();
            *(if it.trace().is_some() { &mut searched.traces } else { &mut searched.values }) += 1;
            searched.kinds.insert(it.kind());
        }
        let has_text = |is: fn(&str) -> bool| {
            wanted.iter().any(|it| matches!(&it.sought, Sought::Text(text) if is(text)))
        };
        Ok(Search {
            finder: Arc::new(Finder::new(wanted.iter().map(|it| it.sought.clone()), true)),
            has_uuid: has_text(|text| uuid::Uuid::try_parse(text).is_ok()),
            has_number: has_text(|text| {
                text.parse::<u128>().is_ok_and(|it| it > super::read::SMALL_NUMBERS)
            }) || wanted.iter().any(|it| matches!(it.sought, Sought::Phone(_))),
            wanted,
        })
    }
}

/// The trace itself, and the forms of it that count only in some columns.
fn forms(trace: &Trace) -> Vec<(Origin<'_>, Sought)> {
    let mut forms = vec![(Origin::Trace(trace), trace.sought())];
    match trace.kind {
        TraceKind::Ip if let Ok(address) = trace.value.parse::<Ipv4Addr>() => {
            forms.push((Origin::IpNumber(trace), Sought::Text(address.to_bits().to_string())));
        }
        TraceKind::Name => {
            // Either part may have several words.
            for (at, _) in trace.value.match_indices(' ').take(3) {
                let (first, last) = (fold(&trace.value[..at]), trace.value[at..].trim().to_owned());
                forms.push((Origin::LastName { trace, first }, Sought::Text(last)));
            }
        }
        _ => {}
    }
    forms
}

impl<'a> Wanted<'a> {
    pub fn trace(&self) -> Option<&'a Trace> {
        match self.origin {
            Origin::Key | Origin::Identifier(_) => None,
            Origin::Trace(trace) | Origin::IpNumber(trace) | Origin::LastName { trace, .. } => {
                Some(trace)
            }
        }
    }

    /// What it is. `None` for the account id, and for an identifier whose name does not say.
    pub fn detail(&self) -> Option<Detail> {
        match self.origin {
            Origin::Identifier(it) => identifier_detail(&it.kind),
            _ => self.trace().map(|trace| trace.kind.detail()),
        }
    }

    pub fn is_user_name(&self) -> bool {
        self.detail() == Some(Detail::UserName)
    }

    /// Whether `[ignore]` can keep it. Other people's words may name the person.
    pub fn may_be_kept(&self) -> bool {
        self.trace().is_some() || self.is_user_name() || self.detail() == Some(Detail::FullName)
    }

    /// What results call it.
    pub fn kind(&self) -> String {
        match (&self.origin, self.trace()) {
            (Origin::Identifier(identifier), _) => identifier_kind(&identifier.kind),
            (_, Some(trace)) => trace.kind.name().to_owned(),
            (_, None) => ACCOUNT_ID.to_owned(),
        }
    }

    /// The most that finding it can count as.
    pub fn strongest(&self) -> Class {
        if self.trace().is_some_and(|trace| trace.is_weak) {
            Class::Possible
        } else {
            Class::Residue
        }
    }

    /// What a sighting counts as, if anything. With no column, it is judged as in the most telling one.
    pub fn class(&self, sighting: &Sighting, column: Option<&Column>) -> Option<Class> {
        let Sighting { standing, setting, .. } = sighting;
        let is_named = |is: &dyn Fn(&str) -> bool| match setting {
            Setting::Alone => column.is_none_or(|column| is(&column.name)),
            Setting::Named(name) => is(name),
            _ => false,
        };
        let holds = |detail| is_named(&|name| Detail::of_name(name) == Some(detail));
        let is_number = column.is_some_and(|it| matches!(it.kind, Kind::Integer | Kind::Number));
        let is_whole = *standing == Standing::Whole;
        let is_as_user_name =
            || is_whole && (*setting == Setting::Mention || is_named(&is_for_user_name));
        let is_sure = match (&self.origin, &self.sought) {
            (Origin::Identifier(it), _)
                if self.is_user_name()
                    && it.value.len() <= LONGEST_WORD
                    && it.value.chars().all(char::is_alphabetic) =>
            {
                is_as_user_name()
            }
            (Origin::IpNumber(_), _) => Some(true).filter(|_| is_whole && holds(Detail::Ip))?,
            (Origin::LastName { .. }, _) => {
                Some(false).filter(|_| is_whole && holds(Detail::LastName))?
            }
            (Origin::Trace(Trace { kind: TraceKind::UserName, value, .. }), _) => {
                let is_sure = is_as_user_name();
                let is_word = *setting == Setting::Prose && value.chars().all(char::is_alphabetic);
                Some(is_sure)
                    .filter(|_| is_sure || (!is_word && value.len() >= SHORTEST_POSSIBLE_NAME))?
            }
            (_, Sought::Phone(_)) if *setting == Setting::Alone && holds(Detail::Phone) => true,
            _ if is_number && *setting != Setting::Alone => return None,
            (_, Sought::Text(text) | Sought::Phone(text)) if is_number => {
                is_whole && (text.len() >= DISTINCTIVE_NUMBER || holds(Detail::ProviderId))
            }
            _ => is_whole,
        };
        Some(if is_sure { self.strongest() } else { Class::Possible })
    }
}

/// Whether a row has this first name in a column for one, or in quotes in a document.
pub(super) fn has_first_name(
    first: &str,
    table: &Table,
    columns: &[ColumnId],
    row: &[Value],
) -> bool {
    let (finder, mut found) = (Finder::new([Sought::Text(first.to_owned())], true), Vec::new());
    columns.iter().zip(row).any(|(column, cell)| {
        found.clear();
        finder.search(cell, &mut found).is_ok()
            && found.iter().any(|sighting| {
                let name = match &sighting.setting {
                    Setting::Alone => &table.columns[*column].name,
                    Setting::Named(name) => name,
                    _ => return false,
                };
                Detail::of_name(name) == Some(Detail::FirstName)
            })
    })
}

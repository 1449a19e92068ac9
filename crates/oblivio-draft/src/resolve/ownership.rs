//! Tells what a person owns from what they only touched.

use super::copies::repeats_name;
use super::doubts::Doubt;
use super::graph::{Graph, Role, Sort};
use super::links::{Evidence, Link};
use super::words::{ERRANDS, LABELS, SNAPSHOTS, UTTERANCES};
use crate::schema::Kind;

/// What should become of a row that points at the person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Revoke,
    Delete,
    /// It stays where this condition holds, and is deleted otherwise.
    DeleteUnless(String),
    Stay,
    /// It stays, on a clock.
    Retain,
}

pub(super) struct Verdict {
    pub fate: Fate,
    pub why: String,
    pub doubt: Option<Doubt>,
}

fn sure(fate: Fate, why: &str) -> Verdict {
    Verdict { fate, why: why.to_owned(), doubt: None }
}

fn unsure(fate: Fate, why: &str, doubt: Doubt) -> Verdict {
    Verdict { doubt: Some(doubt), ..sure(fate, why) }
}

impl Graph<'_> {
    pub fn verdict(&self, link: &Link) -> Verdict {
        let wish = self.wish(link);
        if wish.fate == Fate::Stay {
            return wish;
        }
        let dangers = self.dangers(link.table, Some(link));
        let dangers = Vec::from_iter(dangers.into_iter().filter(|danger| {
            wish.fate != Fate::Retain || self.sort(danger.link.table) != Sort::RecordInLaw
        }));
        let Some(first) = dangers.first() else { return wish };
        let why = format!(
            "rows of {} hang from it, and may be other people's",
            self.facts.table(first.link.table).label
        );
        let condition = self
            .sql_has_others(link, &dangers)
            .filter(|_| wish.fate == Fate::Delete && link.when.is_none());
        match condition {
            _ if wish.fate == Fate::Retain => sure(Fate::Stay, &wish.why),
            Some(condition) => unsure(Fate::DeleteUnless(condition), &why, Doubt::DeletedUnless),
            None => unsure(Fate::Stay, &why, Doubt::Stays),
        }
    }

    /// The verdict, if nothing hung from the row.
    fn wish(&self, link: &Link) -> Verdict {
        let (facts, table, role) = (self.facts, link.table, self.role(link));
        let is_theirs = matches!(role, Role::Holder | Role::Receiver | Role::Topic);
        let has_no_holder = !self.people_of(table).any(|other| self.role(other) == Role::Holder);
        let is_unshared = || {
            !self.from(table).any(|other| {
                other.parent != table && !self.is_people(other.parent) && self.lies_in(other)
            })
        };
        match self.sort(table) {
            _ if link.is_list => sure(Fate::Stay, "a list of people"),
            Sort::Credential if role == Role::Holder => sure(Fate::Revoke, "it lets them in"),
            _ if link.evidence == Evidence::Guess && !self.only_joins(link) => {
                sure(Fate::Stay, "it seems to name a person")
            }
            // Without its impersonator, a session would pass for the other person's own.
            Sort::Credential if is_theirs || has_no_holder || link.stem.contains("impersonat") => {
                sure(Fate::Revoke, "it lets them in")
            }
            Sort::RecordInLaw
                if is_theirs
                    && !facts.table(table).key.is_empty()
                    && !facts.table(table).key.contains(&link.column()) =>
            {
                unsure(Fate::Retain, "a record that the law may want kept", Doubt::Law)
            }
            Sort::RecordInLaw => sure(Fate::Stay, "a record that the law may want kept"),
            Sort::Membership if role == Role::Holder => sure(Fate::Delete, "their membership"),
            Sort::Private if is_theirs || (has_no_holder && !link.stem.ends_with("_by")) => {
                sure(Fate::Delete, "theirs alone")
            }
            Sort::Mark
                if is_theirs || self.only_joins(link) || (has_no_holder && is_unshared()) =>
            {
                sure(Fate::Delete, "it means nothing without them")
            }
            Sort::Pending if is_theirs || self.is_required(link) => {
                sure(Fate::Delete, "it waits on them")
            }
            // What has an owner is no log, whatever it is called.
            Sort::Log if link.stem == "owner" => self.of_content(link, role),
            Sort::Log if role == Role::Topic => self.of_entry_about_them(link),
            Sort::Log
                if is_theirs
                    && self.people_of(table).any(|other| other.stem.starts_with("act")) =>
            {
                sure(Fate::Delete, "their own feed")
            }
            Sort::Log if is_theirs && self.is_required(link) && !self.names_other_things(link) => {
                unsure(Fate::Delete, "a log of their own", Doubt::Deleted)
            }
            Sort::Log => sure(Fate::Stay, "a record of what happened to other things"),
            Sort::Content
                if role == Role::Topic
                    && self.people_of(table).all(|other| other.columns == link.columns) =>
            {
                sure(Fate::Delete, "attached to their account")
            }
            Sort::Content if matches!(role, Role::Holder | Role::Author) => {
                self.of_content(link, role)
            }
            _ if role == Role::Assignee => sure(Fate::Stay, "they only had a duty there"),
            _ => sure(Fate::Stay, "they only touched it"),
        }
    }

    /// Whether a log's entries are about anything but their person.
    fn names_other_things(&self, link: &Link) -> bool {
        let mut columns = self.facts.columns(link.table);
        columns.any(|(id, name, _)| id != link.column() && name.ends_with("_id"))
            || self.from(link.table).count() > 1
    }

    fn of_entry_about_them(&self, link: &Link) -> Verdict {
        let has = |words: super::words::Words| {
            self.facts.columns(link.table).any(|(_, name, _)| words.end(name))
        };
        let has_other_author =
            self.people_of(link.table).any(|other| other.columns != link.columns);
        match has(LABELS) && !has(SNAPSHOTS) && has_other_author {
            true => sure(Fate::Stay, "a record of what someone did to the account"),
            false => sure(Fate::Delete, "an entry about them, which can repeat their data"),
        }
    }

    fn of_content(&self, link: &Link, role: Role) -> Verdict {
        let (facts, table) = (self.facts, link.table);
        let others = self.people_of(table).filter(|other| other.columns != link.columns);
        // Who made or last changed a row says nothing against its holder.
        let involves_others =
            others.clone().any(|other| role == Role::Author || !other.stem.ends_with("_by"));
        let is_utterance = facts.is(table, UTTERANCES);
        match self.is_required(link) {
            _ if role == Role::Holder
                && facts.table(table).is_unique(&link.columns)
                && !self.is_in_shared_place(link) =>
            {
                sure(Fate::Delete, "there is one for each person")
            }
            // The bytes of Supabase's uploads have no other owner.
            _ if facts.table(table).namespace.as_deref() == Some("storage")
                && facts.noun(table) == "object" =>
            {
                unsure(Fate::Delete, "their upload", Doubt::Deleted)
            }
            true if is_utterance
                && !others.clone().any(|other| self.role(other) == Role::Receiver) =>
            {
                unsure(Fate::Delete, "their own words", Doubt::Deleted)
            }
            _ if involves_others => {
                unsure(Fate::Stay, "other people have a part in it", Doubt::Stays)
            }
            _ if role == Role::Holder && self.is_only_signed(link) => {
                unsure(Fate::Stay, "it seems to say who made it, not whose it is", Doubt::Stays)
            }
            _ if self.is_in_shared_place(link) => {
                unsure(Fate::Stay, "it lies in something that is shared", Doubt::Stays)
            }
            true if role == Role::Holder
                && link.stem != "owner"
                && self.dangers(table, Some(link)).is_empty() =>
            {
                sure(Fate::Delete, "theirs, and nobody else has a part in it")
            }
            true if !link.stem.ends_with("_by") => {
                unsure(Fate::Delete, "theirs, and nobody else has a part in it", Doubt::Deleted)
            }
            false
                if role == Role::Holder
                    && !facts.is(table, ERRANDS)
                    && self.is_always_filled(link) =>
            {
                unsure(
                    Fate::Delete,
                    "every row has an owner, and nobody else a part in it",
                    Doubt::Deleted,
                )
            }
            _ => unsure(Fate::Stay, "it may be of use without them", Doubt::Stays),
        }
    }

    /// Whether the row is known to all by a key that has nothing of its person, or keeps their name
    /// beside a history of who changed it.
    fn is_only_signed(&self, link: &Link) -> bool {
        let (facts, table) = (self.facts, link.table);
        let is_plain = |id: &usize| {
            let is_pointer = self.from(table).any(|link| link.columns.contains(id));
            !is_pointer
                && !facts.name(table, *id).ends_with("id")
                && facts.column(table, *id).kind != Kind::Time
        };
        let key = &facts.table(table).key;
        let has_history = self.to(table).any(|entry| {
            self.sort(entry.table) == Sort::Log
                && self.is_part(entry)
                && self.people_of(entry.table).next().is_some()
        });
        (key.len() > 1 && key.iter().all(is_plain))
            || (has_history && facts.columns(table).any(|(id, ..)| repeats_name(self, link, id)))
    }

    /// Whether the sample has several rows, and each names a person although the column could be NULL.
    fn is_always_filled(&self, link: &Link) -> bool {
        let rows = self.facts.sample.rows(link.table);
        rows.len() > 1 && rows.iter().all(|row| !super::sample::is_nobody(&row[link.column()]))
    }
}

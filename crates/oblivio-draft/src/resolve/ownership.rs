//! Tells what a person owns from what they only touched.

use oblivio_core::schema::{Kind, OnDelete};

use super::edges::{Edge, Evidence};
use super::graph::{Category, Graph, Role};
use super::repeats::repeats_name;
use crate::evidence::sample::is_nobody;
use crate::evidence::words::{
    ASSETS, COMMON, LABELS, MESSAGES, OFFICIALS, RESTRICTIONS, SNAPSHOTS, WORK_ITEMS, Words,
};
use crate::questions::Question;

const BY_ANSWER: &str = "decided in the review";
pub(crate) const KEPT_BY_LAW: &str = "a record that may have to be kept by law";

/// What should become of a row that points at the person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Treatment {
    Revoke,
    Delete,
    /// It stays where this condition holds, and is deleted otherwise.
    DeleteUnless(String),
    Stay,
    /// It stays for a retention period.
    Retain,
}

pub(crate) struct Decision {
    pub treatment: Treatment,
    pub why: String,
    pub question: Option<Question>,
}

fn sure(treatment: Treatment, why: &str) -> Decision {
    Decision { treatment, why: why.to_owned(), question: None }
}

fn unsure(treatment: Treatment, why: &str, question: Question) -> Decision {
    Decision { question: Some(question), ..sure(treatment, why) }
}

/// Whether the column only says who made or last changed a row.
pub(crate) fn is_stamp(edge: &Edge) -> bool {
    edge.stem.ends_with("_by")
        || ["creator", "user_created", "user_updated"].contains(&edge.stem.as_str())
}

impl Graph<'_> {
    pub fn decision(&self, edge: &Edge) -> Decision {
        let drafted = self.unanswered(edge);
        let is_denied =
            |question| self.facts.answers.is_denied(question, edge.table, &edge.columns);
        match drafted.question.filter(|it| is_denied(*it)) {
            Some(Question::Stays) => self.unless_needed(edge, sure(Treatment::Delete, BY_ANSWER)),
            Some(question) if question.is_about_a_loss() => sure(Treatment::Stay, BY_ANSWER),
            _ => drafted,
        }
    }

    fn unanswered(&self, edge: &Edge) -> Decision {
        if let Some(decision) = self.of_copy(edge) {
            return decision;
        }
        if let Some(decision) = self.of_publication(edge) {
            return decision;
        }
        let preferred = self.preferred(edge);
        match preferred.treatment {
            Treatment::Stay => self.of_staying(edge, preferred),
            Treatment::Delete if preferred.question.is_none() && self.has_other_owner(edge) => {
                self.unless_needed(edge, Decision { question: Some(Question::Shared), ..preferred })
            }
            _ => self.unless_needed(edge, preferred),
        }
    }

    /// A copy goes with its original.
    fn of_copy(&self, edge: &Edge) -> Option<Decision> {
        let original = self.original(edge.table)?.parent;
        if edge.evidence == Evidence::Copy {
            return Some(sure(Treatment::Delete, "an earlier version of their row"));
        }
        let same = self.people_of(original).find(|it| it.stem == edge.stem && it.when == edge.when);
        Some(match same.map(|same| self.decision(same).treatment) {
            None | Some(Treatment::Stay | Treatment::Retain) => {
                sure(Treatment::Stay, "an earlier version of a row that stays")
            }
            Some(_) => sure(Treatment::Delete, "an earlier version of a row of theirs"),
        })
    }

    /// What was published stays, and a draft goes unless others have worked on it.
    fn of_publication(&self, edge: &Edge) -> Option<Decision> {
        let is_own = matches!(self.role(edge), Role::Holder | Role::Author)
            && edge.when.is_none()
            && !edge.is_list;
        let published = self
            .sql_is_published(edge.table)
            .filter(|_| is_own && self.category(edge.table) == Category::Content)?;
        // Nobody has been able to build anything further on what they could not see.
        let mut dependents = self.dependents(edge.table, Some(edge));
        dependents.retain(|it| it.is_direct && it.edge.when.is_none());
        let others = self.sql_has_others(edge, &dependents)?;
        let editors =
            self.people_of(edge.table).filter(|it| it.columns != edge.columns && it.when.is_none());
        let own = self.facts.sql_column(edge.table, edge.column());
        let edited = editors
            .map(|it| format!("{} <> {own}", self.facts.sql_column(edge.table, it.column())));
        let tests = [published, others].into_iter().chain(edited).filter(|it| !it.is_empty());
        let condition = Vec::from_iter(tests).join(" OR ");
        Some(unsure(
            Treatment::DeleteUnless(condition),
            "it was published, or others have worked on it",
            Question::DeletedUnless,
        ))
    }

    /// Whether another column of the row names someone whose row it is no less.
    fn has_other_owner(&self, edge: &Edge) -> bool {
        let mut others = self.people_of(edge.table).filter(|it| it.columns != edge.columns);
        self.role(edge) != Role::Holder
            && self.category(edge.table) == Category::Content
            && others
                .any(|it| matches!(self.role(it), Role::Holder | Role::Receiver | Role::Author))
    }

    /// Narrows a decision to keep rows, where some of them are the person's alone.
    fn of_staying(&self, edge: &Edge, staying: Decision) -> Decision {
        let is_holder = self.role(edge) == Role::Holder && edge.when.is_none() && !edge.is_list;
        if !is_holder
            || self.category(edge.table) != Category::Content
            || edge.evidence == Evidence::Guess
        {
            return staying;
        }
        let dependents = self.dependents(edge.table, Some(edge));
        if self.may_mean_everyone(edge) && dependents.is_empty() {
            let why = "with no person, the row would apply to others";
            return unsure(Treatment::Delete, why, Question::NullMeans);
        }
        let others = self.sql_has_others(edge, &dependents);
        match self.sql_is_visible(edge).zip(others) {
            Some((visible, others)) => {
                let condition =
                    if others.is_empty() { visible } else { format!("{visible} OR {others}") };
                unsure(
                    Treatment::DeleteUnless(condition),
                    "others can see it",
                    Question::DeletedUnless,
                )
            }
            None if !self.is_required(edge)
                && staying.question.is_none()
                && self.may_lack_person(edge) =>
            {
                Decision { question: Some(Question::Stays), ..staying }
            }
            None => staying,
        }
    }

    /// Narrows a decision to delete rows, where other people's rows depend on them.
    fn unless_needed(&self, edge: &Edge, preferred: Decision) -> Decision {
        let dependents = self.dependents(edge.table, Some(edge));
        let dependents = Vec::from_iter(dependents.into_iter().filter(|dependent| {
            preferred.treatment != Treatment::Retain
                || !(self.category(dependent.edge.table) == Category::LegalRecord
                    || self.is_part(dependent.edge))
        }));
        let Some(first) = dependents.first() else { return preferred };
        let why = format!(
            "rows of {} depend on it, and may be other people's",
            self.facts.table(first.edge.table).label
        );
        let condition = self
            .sql_has_others(edge, &dependents)
            .filter(|_| preferred.treatment == Treatment::Delete);
        match condition {
            _ if preferred.treatment == Treatment::Retain => sure(Treatment::Stay, &preferred.why),
            Some(condition) => {
                unsure(Treatment::DeleteUnless(condition), &why, Question::DeletedUnless)
            }
            None => unsure(Treatment::Stay, &why, Question::Stays),
        }
    }

    /// The decision if no other row depended on this one.
    fn preferred(&self, edge: &Edge) -> Decision {
        let (facts, table, role) = (self.facts, edge.table, self.role(edge));
        let is_theirs = matches!(role, Role::Holder | Role::Receiver | Role::Topic);
        let has_no_holder = !self.people_of(table).any(|other| self.role(other) == Role::Holder);
        let is_official = OFFICIALS.end(edge.stem.trim_end_matches("_user"))
            || ["banned_by", "approved_by", "decided_by", "reviewed_by"]
                .contains(&edge.stem.as_str());
        let is_unshared = || {
            !self.from(table).any(|other| {
                other.parent != table && !self.is_people(other.parent) && self.lies_in(other)
            })
        };
        match self.category(table) {
            _ if edge.is_list => sure(Treatment::Stay, "a list of people"),
            Category::Credential if role == Role::Holder => {
                sure(Treatment::Revoke, "it lets the person sign in")
            }
            Category::Content | Category::Private | Category::Interaction
                if RESTRICTIONS.occur_in(&edge.stem)
                    && !is_stamp(edge)
                    && !self.is_required(edge) =>
            {
                unsure(
                    Treatment::Delete,
                    "with no person, it would be open to everyone",
                    Question::NullMeans,
                )
            }
            _ if edge.evidence == Evidence::Guess && !self.only_joins(edge) => {
                sure(Treatment::Stay, "it seems to name a person")
            }
            // Without its impersonator, a session would pass for the other person's own.
            Category::Credential
                if is_theirs || has_no_holder || edge.stem.contains("impersonat") =>
            {
                sure(Treatment::Revoke, "it lets the person sign in")
            }
            Category::LegalRecord
                if is_theirs
                    && !facts.table(table).key.is_empty()
                    && !facts.table(table).key.contains(&edge.column()) =>
            {
                unsure(Treatment::Retain, KEPT_BY_LAW, Question::Retention)
            }
            Category::LegalRecord => sure(Treatment::Stay, KEPT_BY_LAW),
            Category::Membership if role == Role::Holder => {
                sure(Treatment::Delete, "their membership")
            }
            Category::Private if is_theirs || (has_no_holder && !edge.stem.ends_with("_by")) => {
                match self.sql_is_in_a_space(edge) {
                    Some(condition) => unsure(
                        Treatment::DeleteUnless(condition),
                        "a team uses it",
                        Question::DeletedUnless,
                    ),
                    None => sure(Treatment::Delete, "theirs alone"),
                }
            }
            Category::Interaction if is_official && self.says_more(table) => {
                sure(Treatment::Stay, "a decision about someone else, which stands")
            }
            Category::Interaction
                if is_theirs || self.only_joins(edge) || (has_no_holder && is_unshared()) =>
            {
                sure(Treatment::Delete, "it means nothing without the person")
            }
            Category::Pending if is_theirs || self.is_required(edge) => {
                sure(Treatment::Delete, "it is pending for the person")
            }
            // A table with an owner is not a log, whatever it is called.
            Category::Log if edge.stem == "owner" => self.of_content(edge, role),
            Category::Log if role == Role::Topic => self.of_entry_about_them(edge),
            Category::Log
                if is_theirs
                    && self.people_of(table).any(|other| other.stem.starts_with("act")) =>
            {
                sure(Treatment::Delete, "their own feed")
            }
            Category::Log
                if is_theirs && self.is_required(edge) && !self.names_other_things(edge) =>
            {
                unsure(Treatment::Delete, "a log of their own", Question::Deleted)
            }
            Category::Log => sure(Treatment::Stay, "a record of what happened to other things"),
            Category::Content
                if role == Role::Topic
                    && self
                        .people_of(table)
                        .all(|other| other.columns == edge.columns || is_stamp(other)) =>
            {
                sure(Treatment::Delete, "attached to their account")
            }
            Category::Content if matches!(role, Role::Holder | Role::Author) => {
                self.of_content(edge, role)
            }
            Category::Content
                if role != Role::Assignee
                    && !is_official
                    && !edge.stem.ends_with("_by")
                    && self.people_of(table).count() == 1
                    && self.on_delete(edge) == OnDelete::Cascade
                    && !self.is_in_shared_place(edge) =>
            {
                unsure(
                    Treatment::Delete,
                    "the database deletes it with its only person",
                    Question::Deleted,
                )
            }
            _ if role == Role::Assignee => {
                sure(Treatment::Stay, "the person was only assigned to it")
            }
            _ => sure(Treatment::Stay, "it only refers to the person"),
        }
    }

    /// Whether a log's entries are about anything but their person.
    fn names_other_things(&self, edge: &Edge) -> bool {
        let mut columns = self.facts.columns(edge.table);
        columns.any(|(id, name, _)| id != edge.column() && name.ends_with("_id"))
            || self.from(edge.table).count() > 1
    }

    fn of_entry_about_them(&self, edge: &Edge) -> Decision {
        let has = |words: Words| self.facts.columns(edge.table).any(|(_, name, _)| words.end(name));
        let has_other_author =
            self.people_of(edge.table).any(|other| other.columns != edge.columns);
        match has(LABELS) && !has(SNAPSHOTS) && has_other_author {
            true => sure(Treatment::Stay, "a record of what someone did to the account"),
            false => Decision {
                question: self
                    .from(edge.table)
                    .any(|it| {
                        it.when.is_none()
                            && self.is_required(it)
                            && !self.is_people(it.parent)
                            && !it.stem.ends_with("type")
                    })
                    .then_some(Question::Deleted),
                ..sure(Treatment::Delete, "an entry about them, which can repeat their data")
            },
        }
    }

    fn of_content(&self, edge: &Edge, role: Role) -> Decision {
        let (facts, table) = (self.facts, edge.table);
        let others = self.people_of(table).filter(|other| other.columns != edge.columns);
        // Who made or last changed a row says nothing against its holder.
        let involves_others = others.clone().any(|other| role == Role::Author || !is_stamp(other));
        let is_message = facts.is(table, MESSAGES);
        match self.is_required(edge) {
            _ if role == Role::Holder
                && facts.table(table).is_unique(&edge.columns)
                && !self.is_in_shared_place(edge) =>
            {
                sure(Treatment::Delete, "there is one for each person")
            }
            _ if role == Role::Holder && self.only_joins(edge) && !involves_others => unsure(
                Treatment::Delete,
                "there is one for each person and thing",
                Question::Deleted,
            ),
            // The bytes of Supabase's uploads have no other owner.
            _ if facts.table(table).namespace.as_deref() == Some("storage")
                && facts.noun(table) == "object" =>
            {
                unsure(Treatment::Delete, "their upload", Question::Deleted)
            }
            true if is_message
                && !others.clone().any(|other| self.role(other) == Role::Receiver) =>
            {
                unsure(Treatment::Delete, "their own words", Question::Deleted)
            }
            _ if facts.is(table, COMMON)
                && !(self.is_required(edge) && facts.is(table, ASSETS)) =>
            {
                unsure(Treatment::Stay, "everyone may use it", Question::Stays)
            }
            _ if involves_others => {
                unsure(Treatment::Stay, "other people are involved in it", Question::Stays)
            }
            _ if role == Role::Holder && self.is_only_signed(edge) => unsure(
                Treatment::Stay,
                "it seems to say who made it, not whose it is",
                Question::Stays,
            ),
            _ if self.is_in_shared_place(edge) => {
                unsure(Treatment::Stay, "it is part of something shared", Question::Stays)
            }

            // Whoever set up a queue or a category does not own it.
            true if !is_stamp(edge) => unsure(
                Treatment::Delete,
                "theirs, and nobody else is involved in it",
                Question::Deleted,
            ),
            false
                if role == Role::Holder
                    && !facts.is(table, WORK_ITEMS)
                    && self.is_always_filled(edge) =>
            {
                unsure(
                    Treatment::Delete,
                    "theirs, and nobody else is involved in it",
                    Question::Deleted,
                )
            }
            _ => unsure(Treatment::Stay, "it may be useful without the person", Question::Stays),
        }
    }

    /// Whether the column only records who made a shared row: the row has a natural key without the
    /// person in it, or it copies their name and has a history of edits.
    fn is_only_signed(&self, edge: &Edge) -> bool {
        let (facts, table) = (self.facts, edge.table);
        let is_plain = |id: &usize| {
            let is_pointer = self.from(table).any(|edge| edge.columns.contains(id));
            !is_pointer
                && !facts.name(table, *id).ends_with("id")
                && facts.column(table, *id).kind != Kind::Time
        };
        let is_named_as_copy = |name: &str| {
            name.strip_prefix(&edge.stem).is_some_and(|it| ["_text", "_name"].contains(&it))
        };
        let key = &facts.table(table).key;
        let has_history = self.to(table).any(|entry| {
            self.category(entry.table) == Category::Log
                && self.is_part(entry)
                && self.people_of(entry.table).next().is_some()
        });
        (key.len() > 1 && key.iter().all(is_plain))
            || (has_history
                && facts
                    .columns(table)
                    .any(|(id, name, _)| is_named_as_copy(name) || repeats_name(self, edge, id)))
    }

    /// Whether nothing suggests that a row is of use without its person, although the column could be NULL.
    fn is_always_filled(&self, edge: &Edge) -> bool {
        let mut rows = self.facts.sample.rows(edge.table).iter();
        match self.on_delete(edge) {
            OnDelete::Cascade => true,
            OnDelete::SetNull => false,
            OnDelete::Other => rows.all(|row| !is_nobody(&row[edge.column()])),
        }
    }
}

//! Tells what a person owns from what they only touched.

use oblivio_core::schema::{OnDelete, TableId};

use super::edges::{Edge, Evidence};
use super::graph::{Category, Graph};
use super::roles::{Role, is_edit_stamp, is_official, is_stamp};
use super::signs::Balance;
use crate::evidence::words::{
    ANY_ROW, AUDITS, DEEDS, LABELS, RESTRICTIONS, RIGHTS, SNAPSHOTS, Words,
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

impl Graph<'_> {
    pub fn decision(&self, edge: &Edge) -> Decision {
        let drafted = self.unanswered(edge);
        let is_denied =
            |question| self.facts.answers.is_denied(question, edge.table, &edge.columns);
        match drafted.question.filter(|it| is_denied(*it)) {
            Some(Question::Stays) if !is_denied(Question::DeletedUnless) => {
                self.unless_needed(edge, sure(Treatment::Delete, BY_ANSWER))
            }
            Some(Question::Stays) => sure(Treatment::Stay, BY_ANSWER),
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
            _ if preferred.question.is_none() && !self.is_plainly_theirs(edge) => self
                .unless_needed(edge, Decision { question: Some(Question::Deleted), ..preferred }),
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

    /// Whether more than the table's name says that nobody else loses by the row's deletion.
    fn is_plainly_theirs(&self, edge: &Edge) -> bool {
        let is_theirs = matches!(self.role(edge), Role::Holder | Role::Receiver | Role::Topic);
        let is_placed = || {
            self.from(edge.table).any(|it| self.lies_in(it) && !self.is_people(it.parent))
                && self.says_more(edge.table)
                && self.is_in_shared_place(edge)
        };
        match self.category(edge.table) {
            _ if self.on_delete(edge) == OnDelete::SetNull => false,
            _ if self.is_keyed_by(edge) => true,
            Category::Private | Category::Credential | Category::Interaction => {
                is_theirs && (self.facts.last_word(edge.table) == "notification" || !is_placed())
            }
            _ => is_theirs,
        }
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
        let is_only_person = self.people_of(table).count() == 1;
        let is_unshared = || {
            !self.from(table).any(|other| {
                other.parent != table && !self.is_people(other.parent) && self.lies_in(other)
            })
        };
        // Whoever granted a right is not the one who has it.
        let is_their_act = || {
            !(is_stamp(edge)
                && (!is_only_person
                    || facts.is(table, RIGHTS)
                    || self.on_delete(edge) == OnDelete::SetNull))
                && ((is_only_person && role == Role::Author) || is_unshared())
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
            _ if is_edit_stamp(edge) && role == Role::Actor => {
                sure(Treatment::Stay, "it only says who last changed the row")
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
            Category::Private
                if self.on_delete(edge) == OnDelete::SetNull && self.from(table).count() > 1 =>
            {
                self.of_content(edge, role)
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
            Category::Interaction
                if is_official(edge)
                    && (self.says_more(table) || !self.is_keyed_by(edge))
                    && !facts.noun(table).ends_with(&edge.stem) =>
            {
                sure(Treatment::Stay, "a decision about someone else, which stands")
            }
            Category::Interaction
                if is_theirs || self.only_joins(edge) || (has_no_holder && is_their_act()) =>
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
                if is_theirs
                    && self.is_required(edge)
                    && (!self.names_other_things(edge) || self.is_keyed_by(edge)) =>
            {
                unsure(Treatment::Delete, "a log of their own", Question::Deleted)
            }
            Category::Log
                if role == Role::Holder
                    && self.is_required(edge)
                    && !self.is_audit_trail(table) =>
            {
                self.of_content(edge, role)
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
            Category::Content => self.of_content(edge, role),
            _ if role == Role::Assignee => {
                sure(Treatment::Stay, "the person was only assigned to it")
            }
            _ => sure(Treatment::Stay, "it only refers to the person"),
        }
    }

    /// Whether a log says what was done to other rows, and is not one that people keep for themselves.
    fn is_audit_trail(&self, table: TableId) -> bool {
        let says_what_changed =
            |(_, name, _): (_, &str, _)| SNAPSHOTS.occur_in(name) || DEEDS.occur_in(name);
        !self.facts.noun(table).ends_with("log")
            || AUDITS.iter().any(|word| self.facts.noun(table).contains(word))
            || self.facts.columns(table).any(says_what_changed)
    }

    /// Whether a log's entries can be about any row, and so about other people's.
    pub fn is_audit_of_others(&self, table: TableId) -> bool {
        let is_of_a_row = |(_, name, _): (_, &str, _)| {
            (SNAPSHOTS.occur_in(name) && name != "properties")
                || LABELS.end(name)
                || ANY_ROW.has(name.trim_end_matches("_id"))
        };
        self.facts.columns(table).any(is_of_a_row)
            || self.from(table).any(|it| {
                self.category(it.parent) == Category::Content
                    && self.people_of(it.parent).next().is_some()
            })
            || Words("audit admin mod").iter().any(|word| self.facts.noun(table).contains(word))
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
        let (facts, table) = (self.facts, self.facts.table(edge.table));
        if role == Role::Holder && table.is_unique(&edge.columns) && !self.is_in_shared_place(edge)
        {
            return sure(Treatment::Delete, "there is one for each person");
        }
        // The bytes of Supabase's uploads have no other owner.
        let is_upload =
            table.namespace.as_deref() == Some("storage") && facts.noun(edge.table) == "object";
        let Balance { is_own, why } = self.weigh(edge);
        match role {
            Role::Holder | Role::Author if is_upload => {
                unsure(Treatment::Delete, "their upload", Question::Deleted)
            }
            _ if is_own => unsure(Treatment::Delete, &why, Question::Deleted),
            Role::Holder | Role::Author => unsure(Treatment::Stay, &why, Question::Stays),
            _ if !is_stamp(edge)
                && self.is_required(edge)
                && !is_official(edge)
                && role != Role::Assignee =>
            {
                unsure(Treatment::Stay, &why, Question::Stays)
            }
            _ => sure(Treatment::Stay, &why),
        }
    }
}

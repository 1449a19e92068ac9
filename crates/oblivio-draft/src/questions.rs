//! The questions that a draft asks under `[review]`.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::schema::{ColumnId, Schema, TableId};

/// Columns of one table, which a rule or a question is about.
pub(crate) type Place = (TableId, Vec<ColumnId>);

/// What is asked of each place, with the evidence for the draft's choice.
pub(crate) type Questions = BTreeMap<(Question, Place), String>;

/// Above this many lines, questions of one kind share a line.
const MOST_LINES: usize = 12;
const MOST_NAMED: usize = 8;

/// What a person has to confirm, the most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Question {
    Subject,
    Unreadable,
    NoData,
    Tombstone,
    Blocked,
    OtherAccounts,
    OtherHalf,
    Target,
    Refused,
    Shared,
    NullMeans,
    Deleted,
    DeletedUnless,
    ByValue,
    Empty,
    Left,
    Promote,
    Ownerless,
    Suspend,
    Retention,
    Stays,
    Guessed,
    Unexplained,
    Blanked,
    Recounted,
    Counter,
    Files,
    Added,
    Copied,
    /// Stands for those that have no room of their own.
    Minor,
}

impl Question {
    /// Whether it asks about rows that would be deleted.
    pub fn is_about_a_loss(self) -> bool {
        matches!(
            self,
            Self::Shared
                | Self::NullMeans
                | Self::Deleted
                | Self::DeletedUnless
                | Self::ByValue
                | Self::Retention
        )
    }

    /// What the draft does if it is told that it is wrong, where it knows another way.
    pub fn other_choice(self) -> Option<&'static str> {
        Some(match self {
            Self::Deleted | Self::DeletedUnless | Self::NullMeans => {
                "keep all these rows, without the person"
            }
            Self::Stays => "delete these rows, unless others depend on them",
            Self::Target => "take it for the key of the other table",
            Self::Empty => "keep an empty one",
            Self::Promote => "refuse to erase the last owner",
            Self::Suspend => "suspend nobody",
            Self::Guessed => "take it for no reference",
            Self::Recounted => "leave the number alone",
            _ => return None,
        })
    }

    /// Whether it is about columns, and not about whole tables.
    fn names_columns(self) -> bool {
        matches!(
            self,
            Self::Suspend
                | Self::Target
                | Self::Unexplained
                | Self::Left
                | Self::Recounted
                | Self::Guessed
                | Self::Blanked
                | Self::Counter
                | Self::Files
                | Self::Added
                | Self::Copied
                | Self::Minor
        )
    }

    /// `{}` stands for the tables or the columns.
    fn template(self) -> &'static str {
        match self {
            Self::Subject => {
                "{} does not look like the table of accounts. Is each of its rows one person's \
                 account? If not, delete this file and run `init` with another `--subject`."
            }
            Self::NoData => {
                "{} is empty, so this draft comes from names alone. Data would settle which \
                 columns hold account ids, which counters are real, and what text names a \
                 person. Can you draft again on a copy of production? If not, try `plan --scan` \
                 on the first real accounts."
            }
            Self::OtherHalf => {
                "Each account points at one row of {}, which looks like the same person and is \
                 not erased. Is it? If so, draft again with that table as `--subject`."
            }
            Self::Target => {
                "No foreign key says whether {} holds the id of an account or that of a profile. \
                 Does the rule name the right table? If not, change its target, or an erasure \
                 will act on someone else's rows."
            }
            Self::Refused => {
                "In a rehearsal, the erasure of some rows of {} was refused. `plan ID` says why. \
                 Is that what should happen? If not, change the rule that it names."
            }
            Self::Unexplained => {
                "Nothing says what {} refers to, so it has no rule. Does it hold an account id? \
                 Then add a rule, or the person's rows there will stay as they are."
            }
            Self::Shared => {
                "Rows of {} that are deleted can point at another person too. May that person \
                 lose them? If not, change the rule to `detach` or `block`."
            }
            Self::NullMeans => {
                "A row of {} with no person may apply to a group or to everyone, so the person's \
                 rows are deleted and not detached. Is that so? If such a row applies to nobody, \
                 `detach` is safe too."
            }
            Self::Left => {
                "In a rehearsal on a few accounts, {} still named the person, so `erase` would \
                 exit with code 4. Can a rule or your application remove that? `plan --scan` \
                 shows what is there. If it may stay, give the reason under [ignore]."
            }
            Self::Ownerless => {
                "It is not clear who owns a row of {}, so one can be left with no owner. Which \
                 members are owners? Say so with `owner` and `promote` under [spaces]."
            }
            Self::Recounted => {
                "By its name, {} counts rows that an erasure deletes, so it is counted again. No \
                 data confirms that. Does it? If not, delete its line under [recount], or an \
                 erasure will overwrite it."
            }
            Self::Unreadable => {
                "This database role cannot read all of {}, so the rules there come from \
                 names alone. Can you grant it the right to read? Erasing needs that too."
            }
            Self::Tombstone => {
                "Some kept rows have a NOT NULL reference to the person, so the person's \
                 row of {} is anonymised instead of deleted. Do [subject.set], and the rule \
                 for a profile if there is one, leave rows that name nobody and that your application accepts?"
            }
            Self::Blocked => {
                "Rows of {} cannot be detached, and other people may need them, so the \
                 erasure is refused while any exist. May they be deleted, or passed to a \
                 placeholder account?"
            }
            Self::OtherAccounts => {
                "{} looks like a table of accounts too, and this policy does not erase those. Do \
                 they need erasing as well? Then draft a second policy, with that table as \
                 `--subject`."
            }
            Self::Suspend => {
                "Does your application keep a person out once {} has the value in `suspend`?"
            }
            Self::Promote => {
                "When the last owner in {} leaves, the member who joined first becomes an \
                 owner. Is that right? Without `promote`, the owner must hand over first."
            }
            Self::Empty => {
                "When the last member leaves a row of {}, it is deleted with all that is \
                 in it. Is that right? With `empty = \"report\"` it stays."
            }
            Self::Retention => {
                "Rows of {} look like records that must be kept by law, so they stay for \
                 ten years from the erasure. Is that your retention period? `retain_from` \
                 counts it from a date in the row."
            }
            Self::Deleted => {
                "The person's rows of {} are deleted. Are they the person's alone, and of \
                 no use to anyone else? If not, change the rule to `detach` or `keep`."
            }
            Self::DeletedUnless => {
                "The person's rows of {} are deleted, except those that others can see \
                 or depend on. Those stay, without the person's account. Is that \
                 right? If all may go, keep only the `delete` rule. If all must stay, keep only \
                 the other rule, without its `when`."
            }
            Self::ByValue => {
                "A row of {} that has the person's address, user name or id is deleted. Is such \
                 a row theirs alone? If not, change the rule to `detach`, which keeps the row."
            }
            Self::Stays => {
                "The person's rows of {} stay, since others may need them. Only the \
                 columns that the rule names are changed. Is that right? If the rows say more about \
                 the person, `clear` that too. If they are the person's alone, or would apply to \
                 everyone once they have no person, change the rule to `delete`."
            }
            Self::Guessed => {
                "No foreign key says that {} holds an account id, and the data does not \
                 settle it. Does it? If not, move it to [ignore]."
            }
            Self::Blanked => {
                "The person's address, name or id is overwritten in {}, and the rest of the row \
                 stays. Does the row say more about them? Then `clear` that too. If the value can be \
                 someone else's there, delete the rule."
            }
            Self::Counter => {
                "{} looks like a count of rows that an erasure deletes, but the data does \
                 not agree, so it is not updated. Which rows does it count? Say so under \
                 [recount]."
            }
            Self::Files => {
                "{} may name files, which are not deleted with their rows. Where are they \
                 kept? Fill in [stores.files], which is commented out below."
            }
            Self::Minor => {
                "The draft is also unsure of {}. Are the lines about these right? Each has its reason in a comment."
            }
            Self::Added => "The rules for {} are new. Are they right?",
            Self::Copied => {
                "[export] now puts {} in a person's copy of their data. Is all of that theirs, and no secret? If not, move it to `omit`."
            }
        }
    }

    pub fn about(self, schema: &Schema, places: &[&Place], asked: &Questions) -> String {
        let name = |(table, columns): &&Place| match self.names_columns() {
            true => schema.tables[*table].place(columns),
            false => schema.tables[*table].label.clone(),
        };
        let mut names = Vec::from_iter(places.iter().map(name));
        names.dedup();
        let more = names.split_off(names.len().min(MOST_NAMED)).len();
        let mut by_evidence = BTreeMap::<_, Vec<_>>::new();
        for place in places.iter().filter(|place| names.contains(&name(place))) {
            if let Some(why) = asked.get(&(self, (*place).clone())).filter(|it| !it.is_empty()) {
                by_evidence.entry(why).or_default().push(name(place));
            }
        }
        let evidence = by_evidence.into_iter().map(|(why, mut its)| {
            its.dedup();
            match its == names {
                true => format!(" Evidence: {why}."),
                false => format!(" Evidence for {}: {why}.", in_words(its)),
            }
        });
        let evidence = String::from_iter(evidence);
        names.extend((more > 0).then(|| format!("{more} more that are marked \"review\"")));
        self.template().replace("{}", &in_words(names)) + &evidence
    }
}

fn in_words(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// What the user has said of each question: whether the draft is right.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answers(pub BTreeMap<(Question, Place), bool>);

impl Answers {
    fn get(&self, question: Question, table: TableId, columns: &[ColumnId]) -> Option<bool> {
        self.0.get(&(question, (table, columns.to_vec()))).copied()
    }

    pub fn is_confirmed(&self, question: Question, table: TableId, columns: &[ColumnId]) -> bool {
        self.get(question, table, columns) == Some(true)
    }

    pub fn is_denied(&self, question: Question, table: TableId, columns: &[ColumnId]) -> bool {
        self.get(question, table, columns) == Some(false) && question.other_choice().is_some()
    }
}

/// Each line's key and question.
pub(crate) fn lines(schema: &Schema, questions: &Questions) -> Vec<(String, String)> {
    let mut by_kind = BTreeMap::<Question, Vec<&Place>>::new();
    questions
        .keys()
        .for_each(|(question, place)| by_kind.entry(*question).or_default().push(place));
    let mut largest =
        Vec::from_iter(by_kind.iter().map(|(question, places)| (places.len(), *question)));
    largest.sort();
    let (mut count, mut merged) = (questions.len(), BTreeSet::new());
    while let Some((size, question)) =
        largest.pop().filter(|(size, _)| count > MOST_LINES || *size > 3)
    {
        merged.insert(question);
        count -= size - 1;
    }
    let mut lines: Vec<(String, String)> = Vec::new();
    let mut minor: Vec<&Place> = Vec::new();
    for (question, places) in by_kind {
        for places in places.chunks(if merged.contains(&question) { places.len() } else { 1 }) {
            let is_free = |key: &String| lines.iter().all(|(known, _)| known != key);
            let free = places.iter().map(|place| key(schema, place)).find(is_free);
            let (key, text) = (
                free.unwrap_or_else(|| key(schema, places[0])),
                question.about(schema, places, questions),
            );
            let is_full = count > MOST_LINES && lines.len() + 1 >= MOST_LINES;
            match lines.iter_mut().find(|(known, _)| *known == key) {
                Some((_, earlier)) => *earlier = format!("{earlier} {text}"),
                None if is_full => minor.extend(places),
                None => lines.push((key, text)),
            }
        }
    }
    let rest = minor
        .iter()
        .map(|place| key(schema, place))
        .find(|key| lines.iter().all(|(it, _)| it != key));
    lines.extend(rest.map(|key| (key, Question::Minor.about(schema, &minor, questions))));
    lines
}

pub(crate) fn key(schema: &Schema, (table, columns): &Place) -> String {
    schema.tables[*table].place(columns)
}

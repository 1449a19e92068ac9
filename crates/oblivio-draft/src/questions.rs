//! The questions that a draft asks under `[review]`.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::schema::{ColumnId, Schema, TableId};

/// Columns of one table, which a rule or a question is about.
pub(crate) type Place = (TableId, Vec<ColumnId>);

/// Above this many lines, questions of one kind share a line.
const MOST_LINES: usize = 15;
const MOST_NAMED: usize = 8;

/// What a person has to confirm, the most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Question {
    Unreadable,
    Tombstone,
    Blocked,
    Unreached,
    Suspend,
    Promote,
    Empty,
    Retention,
    Deleted,
    DeletedUnless,
    ByAddress,
    Stays,
    Guessed,
    Blanked,
    Counter,
    Files,
    Added,
}

impl Question {
    /// Whether it is about columns, and not about whole tables.
    fn names_columns(self) -> bool {
        matches!(
            self,
            Self::Suspend
                | Self::Guessed
                | Self::Blanked
                | Self::Counter
                | Self::Files
                | Self::Added
        )
    }

    /// `{}` stands for the tables or the columns.
    fn template(self) -> &'static str {
        match self {
            Self::Unreadable => {
                "This database role cannot read all of {}, so the rules there come from \
                 names alone. Can you grant it the right to read? Erasing needs that too."
            }
            Self::Tombstone => {
                "Some kept rows have a NOT NULL reference to the person, so the person's \
                 row of {} is anonymised instead of deleted. Does [subject.set] leave a row \
                 that names nobody and that your application accepts?"
            }
            Self::Blocked => {
                "Rows of {} cannot be detached, and other people may need them, so the \
                 erasure is refused while any exist. May they be deleted, or passed to a \
                 placeholder account?"
            }
            Self::Unreached => {
                "A row of {} is anonymised instead of deleted if kept rows point at it. No \
                 rule then reaches the other rows that point at it. Will your application \
                 delete those, in `before_erase`?"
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
                 no use to anyone else?"
            }
            Self::DeletedUnless => {
                "The person's rows of {} are deleted, except those that someone else's \
                 rows depend on. Those stay, and no longer identify the person. Is that \
                 right?"
            }
            Self::ByAddress => {
                "A row of {} that has the person's email address is deleted. Is such a \
                 row theirs alone?"
            }
            Self::Stays => {
                "The person's rows of {} stay, since others may need them, but no longer \
                 identify the person. Should they be deleted instead?"
            }
            Self::Guessed => {
                "No foreign key says that {} holds an account id, and the data does not \
                 settle it. Does it? If not, move it to [ignore]."
            }
            Self::Blanked => {
                "The person's email address or id is overwritten in {}, and the rest of \
                 the text stays. Does that text say more about them?"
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
            Self::Added => "The rules for {} are new. Are they right?",
        }
    }

    fn about(self, schema: &Schema, places: &[&Place]) -> String {
        let name = |(table, columns): &&Place| match self.names_columns() {
            true => schema.tables[*table].place(columns),
            false => schema.tables[*table].label.clone(),
        };
        let mut names = Vec::from_iter(places.iter().map(name));
        names.dedup();
        let more = names.split_off(names.len().min(MOST_NAMED)).len();
        names.extend((more > 0).then(|| format!("{more} more that are marked \"review\"")));
        let last = names.pop().unwrap_or_default();
        let list = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
        self.template().replace("{}", &list)
    }
}

/// Each line's key and question.
pub(crate) fn lines(
    schema: &Schema,
    questions: &BTreeSet<(Question, Place)>,
) -> Vec<(String, String)> {
    let mut by_kind = BTreeMap::<Question, Vec<&Place>>::new();
    questions
        .iter()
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
    for (question, places) in by_kind {
        for places in places.chunks(if merged.contains(&question) { places.len() } else { 1 }) {
            let (key, text) =
                (schema.tables[places[0].0].place(&places[0].1), question.about(schema, places));
            match lines.iter_mut().find(|(known, _)| *known == key) {
                Some((_, earlier)) => *earlier = format!("{earlier} {text}"),
                None => lines.push((key, text)),
            }
        }
    }
    lines
}

//! The questions of `[review]`.

use std::collections::{BTreeMap, BTreeSet};

use super::sheet::Place;
use crate::schema::Schema;

/// Past this many lines, the questions of one sort share a line.
const MOST_LINES: usize = 15;
const MOST_NAMED: usize = 8;

/// The weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Unreadable,
    Tombstone,
    Blocked,
    Unreached,
    Suspend,
    Promote,
    Empty,
    Law,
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

impl Doubt {
    /// `{}` stands for the tables, and `{.}` for the columns.
    fn question(self) -> &'static str {
        match self {
            Self::Unreadable => {
                "This role cannot read all of {}, so only names were judged there. Can it be given the right, which erasing needs too?"
            }
            Self::Tombstone => {
                "Rows that must stay cannot stop pointing at the person, so their row of {} stays, emptied. Does [subject.set] leave a row that names nobody and that your application accepts?"
            }
            Self::Blocked => {
                "Rows of {} cannot stop pointing, and deleting them could take what others need, so the erasure is refused. May they be deleted, or passed to a placeholder account?"
            }
            Self::Unreached => {
                "A row of {} stays, emptied, while rows that must be kept point at it, and then no rule reaches what else points at it. Will your application delete that, in `before_erase`?"
            }
            Self::Suspend => {
                "Does your application keep a person out once {.} has the value in `suspend`?"
            }
            Self::Promote => {
                "When the last owner in {} leaves, the member of longest standing becomes an owner. Is that right? Without `promote`, the owner must hand over first."
            }
            Self::Empty => {
                "When the last member leaves a row of {}, it is deleted with all that is in it. Is that right? With `empty = \"report\"` it stays."
            }
            Self::Law => {
                "Rows of {} look like records that the law wants kept, so they stay for ten years from the erasure. Is that your period? `retain_from` counts it from a date of the row's own."
            }
            Self::Deleted => {
                "The person's rows of {} are deleted. Are they the person's alone, and of no use to anyone else?"
            }
            Self::DeletedUnless => {
                "The person's rows of {} are deleted, but one from which someone else's work hangs stays, and no longer leads to their name. Is that right?"
            }
            Self::ByAddress => {
                "A row of {} that has the person's e-mail address is deleted. Is such a row theirs alone?"
            }
            Self::Stays => {
                "What the person made in {} stays, though it no longer leads to their name, as others may need it. Should it be deleted instead?"
            }
            Self::Guessed => {
                "No foreign key says that {.} holds the key of an account, and the data does not settle it. Does it? If not, move it to [ignore]."
            }
            Self::Blanked => {
                "Where the person's address or id stands in {.}, it is overwritten, and the rest stays. Does that text say more about them?"
            }
            Self::Counter => {
                "{.} looks like a count of rows that an erasure deletes, but the data does not agree, so it is not redone. Which rows does it count? Say so under [recount]."
            }
            Self::Files => {
                "{.} may name files, which stay when their rows go. Where are they kept? A comment has a store for them."
            }
            Self::Added => "The rules for {.} are new. Are they right?",
        }
    }

    fn about(self, schema: &Schema, places: &[&Place]) -> String {
        let question = self.question();
        let by_column = question.contains("{.}");
        let name = |(table, columns): &&Place| match by_column {
            true => schema.tables[*table].place(columns),
            false => schema.tables[*table].label.clone(),
        };
        let mut names = Vec::from_iter(places.iter().map(name));
        names.dedup();
        let more = names.split_off(names.len().min(MOST_NAMED)).len();
        names.extend((more > 0).then(|| format!("{more} more that are marked \"review\"")));
        let last = names.pop().unwrap_or_default();
        let list = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
        question.replace(if by_column { "{.}" } else { "{}" }, &list)
    }
}

/// Each line's key and question.
pub(super) fn lines(schema: &Schema, doubts: &BTreeSet<(Doubt, Place)>) -> Vec<(String, String)> {
    let mut sorts = BTreeMap::<Doubt, Vec<&Place>>::new();
    doubts.iter().for_each(|(doubt, place)| sorts.entry(*doubt).or_default().push(place));
    let mut largest = Vec::from_iter(sorts.iter().map(|(doubt, places)| (places.len(), *doubt)));
    largest.sort();
    let (mut count, mut merged) = (doubts.len(), BTreeSet::new());
    while let Some((size, doubt)) =
        largest.pop().filter(|(size, _)| count > MOST_LINES || *size > 3)
    {
        merged.insert(doubt);
        count -= size - 1;
    }
    let mut lines: Vec<(String, String)> = Vec::new();
    for (doubt, places) in sorts {
        for places in places.chunks(if merged.contains(&doubt) { places.len() } else { 1 }) {
            let (key, question) =
                (schema.tables[places[0].0].place(&places[0].1), doubt.about(schema, places));
            match lines.iter_mut().find(|(known, _)| *known == key) {
                Some((_, earlier)) => *earlier = format!("{earlier} {question}"),
                None => lines.push((key, question)),
            }
        }
    }
    lines
}

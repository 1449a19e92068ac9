//! The questions of a new draft, to be answered one at a time. Each answer gives a new draft.

use std::collections::BTreeMap;
use std::sync::Arc;

use oblivio_core::schema::Schema;

use crate::draft::{Draft, Sources, has_same_rules, write};
use crate::evidence::sample::Sample;
use crate::questions::{self, Place, Question};

/// One kind of question, and the tables or columns that it is asked of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenQuestion {
    /// The question, as under `[review]`.
    pub text: String,
    /// Each `table.column` that it is about.
    pub places: Vec<String>,
    /// What the draft would do instead, if it knows another way.
    pub other_choice: Option<&'static str>,
    asked: Vec<(Question, Place)>,
}

/// Lets `draft`, which was made from these, take answers.
pub fn begin_review(
    draft: &mut Draft,
    schema: Schema,
    sample: Sample,
    subject: Option<&str>,
    url: Option<&str>,
) {
    let (subject, url) = (subject.map(str::to_owned), url.map(str::to_owned));
    draft.sources = Some(Arc::new(Sources { schema, sample, subject, url }));
}

impl Draft {
    /// The questions that have had no answer, the most important first. An update has none.
    pub fn open_questions(&self) -> Vec<OpenQuestion> {
        let Some(sources) = &self.sources else { return Vec::new() };
        let mut by_kind = BTreeMap::<Question, Vec<&Place>>::new();
        for asked @ (question, place) in self.asked.keys() {
            if !self.answers.0.contains_key(asked) {
                by_kind.entry(*question).or_default().push(place);
            }
        }
        let open = |(question, places): (Question, Vec<&Place>)| OpenQuestion {
            text: question.about(&sources.schema, &places, &self.asked),
            places: places.iter().map(|place| questions::key(&sources.schema, place)).collect(),
            other_choice: question.other_choice(),
            asked: places.into_iter().map(|place| (question, place.clone())).collect(),
        };
        by_kind.into_iter().map(open).collect()
    }

    /// Says for each of a question's places whether the draft is right there. Where it is, the
    /// question goes. Where it is not, the draft takes the other choice, or keeps the question under
    /// `[review]` if it knows none.
    pub fn answer(&mut self, question: &OpenQuestion, is_right: &[bool]) {
        let Some(sources) = self.sources.clone() else { return };
        self.answers.0.extend(question.asked.iter().cloned().zip(is_right.iter().copied()));
        let Sources { schema, sample, subject, url } = &*sources;
        if let Ok(mut new) =
            write(schema, sample, subject.as_deref(), url.as_deref(), self.answers.clone())
        {
            new.rehearsal = self.rehearsal.take().filter(|_| has_same_rules(self, &new));
            *self = Self { sources: Some(Arc::clone(&sources)), ..new };
        }
    }
}

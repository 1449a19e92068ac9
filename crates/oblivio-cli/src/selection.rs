//! The accounts or cases that the arguments select, and a call for all of them in batches.

use std::collections::BTreeMap;
use std::ops::Range;

use oblivio::{Oblivio, Status, Whom};

use crate::args::{Accounts, OneAccount, Person};
use crate::context::{Context, Heading};
use crate::exit::{BadInput, Exit};
use crate::id_file;
use crate::render::tally;

/// A result takes a hundred times the memory of its id, so a longer list goes in several calls.
const BATCH_SIZE: usize = 25_000;

/// Accounts or cases, in the order in which they were given.
pub struct Selection {
    pub whom: Vec<Whom>,
    /// How many of them are arguments. Those of the file come next.
    arguments: usize,
    /// The line of each that is from the file.
    lines: Vec<u64>,
}

/// The result of a call for one account or case.
pub trait Outcome: serde::Serialize {
    /// Which one, counted from 1.
    fn position(&mut self) -> &mut usize;
    fn status(&self) -> Status;
}

impl Selection {
    pub async fn read(oblivio: &Oblivio, subjects: Accounts) -> anyhow::Result<Self> {
        let (arguments, mut lines) = (subjects.ids.len() + subjects.identifiers.len(), Vec::new());
        let mut whom = Vec::from_iter(subjects.ids.into_iter().map(Whom::Subject));
        whom.extend(subjects.identifiers.into_iter().map(Whom::Identifier));
        if let Some(file) = &subjects.file {
            for (line, one) in id_file::read(file, &oblivio.key_format().await?)? {
                whom.push(one);
                lines.push(line);
            }
        }
        whom.extend(subjects.cases.into_iter().map(Whom::Case));
        let selection = Self { whom, arguments, lines };
        if selection.whom.len() > BATCH_SIZE {
            selection.check_later_batches(oblivio).await?;
        }
        Ok(selection)
    }

    /// A wrong id or case must be found before the first call has changed anything.
    async fn check_later_batches(&self, oblivio: &Oblivio) -> anyhow::Result<()> {
        let format = oblivio.key_format().await?;
        let mut identifiers = Vec::new();
        for (whom, position) in self.whom.iter().zip(1..).skip(BATCH_SIZE) {
            let wrong = |fault| Err(BadInput(format!("id number {position} {fault}")));
            match whom {
                Whom::Subject(id) => format.fault(id).map_or(Ok(()), wrong)?,
                Whom::Identifier(_) => identifiers.push(whom.clone()),
                _ => drop(oblivio.status(whom.clone()).await?),
            }
        }
        for identifiers in identifiers.chunks(BATCH_SIZE) {
            oblivio.accounts(identifiers).await?;
        }
        Ok(())
    }

    fn line(&self, at: usize) -> Option<u64> {
        self.lines.get(at.checked_sub(self.arguments)?).copied()
    }

    /// A label that tells the account from the others without naming the person. Positions count
    /// from 1.
    pub fn label(&self, position: usize) -> String {
        match (&self.whom[position - 1], self.line(position - 1)) {
            (Whom::Case(case), _) => format!("Case {case}"),
            (_, Some(line)) => format!("Line {line}"),
            _ => format!("Argument {position} of {}", self.arguments),
        }
    }

    /// The positions that go into each call.
    pub fn batches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let all = self.whom.len();
        (0..all).step_by(BATCH_SIZE).map(move |start| start..all.min(start + BATCH_SIZE))
    }

    /// Makes `call` for each batch and prints the outcomes. If there are several, a tally by
    /// `class` follows.
    pub async fn run_in_batches<T: Outcome>(
        &self,
        context: &Context,
        call: impl AsyncFn(Range<usize>) -> Result<Vec<T>, oblivio::Error>,
        text: impl Fn(&T) -> String,
        class: impl Fn(&T) -> String,
    ) -> anyhow::Result<Exit> {
        let (mut classes, mut worst) = (BTreeMap::new(), None::<Status>);
        let mut are_several = self.whom.len() > BATCH_SIZE;
        for batch in self.batches() {
            let outcomes = call(batch.clone()).await?;
            are_several |= outcomes.len() > 1;
            for mut outcome in outcomes {
                *outcome.position() += batch.start;
                let heading = are_several.then(|| Heading {
                    title: self.label(*outcome.position()),
                    is_first: worst.is_none(),
                });
                context.print_under(heading, &outcome, || text(&outcome));
                *classes.entry(class(&outcome)).or_insert(0) += 1;
                worst = worst.into_iter().chain([outcome.status()]).min();
            }
        }
        if are_several && !context.output.json {
            context.output.say(&format!("\n{}", tally(&classes)));
        }
        Ok(Exit::of_all(worst.into_iter()))
    }
}

impl Person {
    pub fn is_given(&self) -> bool {
        self.id.is_some() || self.case.is_some() || self.identifier.is_some()
    }

    pub fn whom(self) -> Whom {
        self.identifier
            .map_or_else(|| OneAccount { id: self.id, case: self.case }.whom(), Whom::Identifier)
    }
}

impl OneAccount {
    pub fn whom(self) -> Whom {
        self.case.map_or(Whom::Subject(self.id.unwrap_or_default()), Whom::Case)
    }

    pub async fn key(self, oblivio: &Oblivio) -> anyhow::Result<String> {
        match self.case {
            Some(case) => Ok(oblivio.subject_of(&case).await?),
            None => Ok(self.id.unwrap_or_default()),
        }
    }
}

impl Outcome for oblivio::Report {
    fn position(&mut self) -> &mut usize {
        &mut self.position
    }

    fn status(&self) -> Status {
        self.status()
    }
}

impl Outcome for oblivio::Summary {
    fn position(&mut self) -> &mut usize {
        &mut self.position
    }

    fn status(&self) -> Status {
        self.status()
    }
}

//! Whom the arguments name, and a call for all of them.

use std::collections::BTreeMap;
use std::ops::Range;

use oblivio::{Oblivio, Status, Whom};

use crate::args::{One, Subjects};
use crate::context::Context;
use crate::exit::{BadInput, Exit};
use crate::id_file;
use crate::render::tally;

/// A result takes a hundred times the memory of its id, so a longer list goes in several calls.
const MOST_AT_ONCE: usize = 25_000;

/// Accounts or cases, in the order in which they were given.
pub struct Given {
    pub whom: Vec<Whom>,
    /// How many of them are arguments. Those of the file come next.
    arguments: usize,
    /// The line of each that is from the file.
    lines: Vec<u64>,
}

/// What a call gives for one of those that it was asked about.
pub trait Answer: serde::Serialize {
    /// Which one, counted from 1.
    fn position(&mut self) -> &mut usize;
    fn status(&self) -> Status;
}

impl Given {
    pub async fn read(oblivio: &Oblivio, subjects: Subjects) -> anyhow::Result<Self> {
        let (arguments, mut lines) = (subjects.ids.len(), Vec::new());
        let mut whom = Vec::from_iter(subjects.ids.into_iter().map(Whom::Subject));
        if let Some(file) = &subjects.file {
            for (line, key) in id_file::read(file, &oblivio.key_format().await?)? {
                whom.push(Whom::Subject(key));
                lines.push(line);
            }
        }
        whom.extend(subjects.cases.into_iter().map(Whom::Case));
        let given = Self { whom, arguments, lines };
        if given.whom.len() > MOST_AT_ONCE {
            given.check_later_parts(oblivio).await?;
        }
        Ok(given)
    }

    /// A wrong id or case must be found before the first call has changed anything.
    async fn check_later_parts(&self, oblivio: &Oblivio) -> anyhow::Result<()> {
        let format = oblivio.key_format().await?;
        for (whom, position) in self.whom.iter().zip(1..).skip(MOST_AT_ONCE) {
            if let Whom::Subject(id) = whom {
                let wrong = |fault| Err(BadInput(format!("id number {position} {fault}")));
                format.fault(id).map_or(Ok(()), wrong)?;
            } else {
                oblivio.status(whom.clone()).await?;
            }
        }
        Ok(())
    }

    fn line(&self, at: usize) -> Option<u64> {
        self.lines.get(at.checked_sub(self.arguments)?).copied()
    }

    /// Words that say which it is without naming the person. Positions count from 1.
    pub fn origin(&self, position: usize) -> String {
        match (&self.whom[position - 1], self.line(position - 1)) {
            (Whom::Case(case), _) => format!("Case {case}"),
            (_, Some(line)) => format!("Line {line}"),
            _ => format!("Argument {position} of {}", self.arguments),
        }
    }

    pub async fn keys(&self, oblivio: &Oblivio) -> anyhow::Result<Vec<String>> {
        let mut keys = Vec::with_capacity(self.whom.len());
        for whom in &self.whom {
            keys.push(key_of(oblivio, whom).await?);
        }
        Ok(keys)
    }

    /// What each call is to be about.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let all = self.whom.len();
        (0..all).step_by(MOST_AT_ONCE).map(move |start| start..all.min(start + MOST_AT_ONCE))
    }

    /// Makes `call` for each part, and prints its answers. Several end in a tally by `class`.
    pub async fn answer<T: Answer>(
        &self,
        context: &Context,
        call: impl AsyncFn(Range<usize>) -> Result<Vec<T>, oblivio::Error>,
        text: impl Fn(&T) -> String,
        class: impl Fn(&T) -> String,
    ) -> anyhow::Result<Exit> {
        let (mut classes, mut worst) = (BTreeMap::new(), None::<Status>);
        let mut are_several = self.whom.len() > MOST_AT_ONCE;
        for part in self.parts() {
            let answers = call(part.clone()).await?;
            are_several |= answers.len() > 1;
            for mut answer in answers {
                *answer.position() += part.start;
                let origin = are_several.then(|| self.origin(*answer.position()));
                context.under(origin, worst.is_none(), &answer, || text(&answer));
                *classes.entry(class(&answer)).or_insert(0) += 1;
                worst = worst.into_iter().chain([answer.status()]).min();
            }
        }
        if are_several && !context.output.json {
            context.output.say(&format!("\n{}", tally(&classes)));
        }
        Ok(Exit::of_all(worst.into_iter()))
    }
}

async fn key_of(oblivio: &Oblivio, whom: &Whom) -> anyhow::Result<String> {
    match whom {
        Whom::Subject(key) => Ok(key.clone()),
        Whom::Case(case) => Ok(oblivio.subject_of(case).await?),
        _ => anyhow::bail!("this command takes an account's key or a case"),
    }
}

impl One {
    pub fn whom(self) -> Whom {
        self.case.map_or(Whom::Subject(self.id.unwrap_or_default()), Whom::Case)
    }

    pub async fn key(self, oblivio: &Oblivio) -> anyhow::Result<String> {
        key_of(oblivio, &self.whom()).await
    }
}

impl Answer for oblivio::Report {
    fn position(&mut self) -> &mut usize {
        &mut self.position
    }

    fn status(&self) -> Status {
        self.status()
    }
}

impl Answer for oblivio::Summary {
    fn position(&mut self) -> &mut usize {
        &mut self.position
    }

    fn status(&self) -> Status {
        self.status()
    }
}

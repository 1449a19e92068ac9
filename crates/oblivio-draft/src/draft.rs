//! Drafts a new policy.

use std::fmt;
use std::sync::Arc;

use oblivio_core::finding::{Finding, Severity};
use oblivio_core::plan::Plan;
use oblivio_core::schema::Schema;

use crate::document::{Bound, bind, parse};
use crate::evidence::accounts;
use crate::evidence::facts::Facts;
use crate::evidence::sample::Sample;
use crate::questions::{Answers, Questions};
use crate::resolve::resolve;
use crate::rules::{self, Existing};
use crate::{export, staying};

/// A drafted policy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draft {
    /// The text of `oblivio.toml`. Of the data it has only the names of classes, roles and states.
    pub text: String,
    /// The table that was taken for the accounts.
    pub subject: String,
    /// How many columns it has rules for. After an update, how many of them are new.
    pub rules: usize,
    /// How many lines `[review]` has. After an update, how many of them are new.
    pub questions: usize,
    /// Whether it differs from the policy that was there. A new draft does.
    pub is_changed: bool,
    /// The tables that could not be read in full, and were judged by their names alone.
    pub unreadable: Vec<String>,
    /// Whether the policy says where the database is. If not, `DATABASE_URL` has to.
    pub has_database_url: bool,
    /// What a rehearsal of this draft showed. `None` after an update, and if there was no account to try.
    pub rehearsal: Option<Rehearsed>,
    pub(crate) asked: Questions,
    pub(crate) answers: Answers,
    pub(crate) sources: Option<Arc<Sources>>,
}

/// What a draft was made from.
pub(crate) struct Sources {
    pub schema: Schema,
    pub sample: Sample,
    pub subject: Option<String>,
    pub url: Option<String>,
}

/// The sample holds personal data.
impl fmt::Debug for Sources {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Sources")
    }
}

/// What erasing the most connected accounts by a draft would leave. Nothing was changed to find out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rehearsed {
    /// On how many accounts the draft was tried.
    pub accounts: usize,
    /// Each `table.column` in which any of them would still be found.
    pub left: Vec<String>,
    /// How many of them would be refused, and so were not searched for.
    pub refused: usize,
    /// The tables that are so large that only their latest rows were searched.
    pub unsearched: Vec<String>,
    /// Why it stopped early, if it did.
    pub stopped: Option<String>,
}

/// A draft's rules, ready to be tried, unless they have an error.
pub fn plan_of(schema: &Schema, draft: &Draft) -> Option<Plan> {
    let Bound { plan, findings, .. } = bind(schema, &draft.text).ok()?;
    let is_fault = |it: &Finding| it.severity == Severity::Error && it.code != "unreviewed";
    (!findings.iter().any(is_fault)).then_some(plan)
}

/// Whether two drafts differ in no more than their questions and comments.
pub fn has_same_rules(a: &Draft, b: &Draft) -> bool {
    let rules = |draft: &Draft| {
        let mut table = draft.text.parse::<toml::Table>().ok()?;
        table.remove("review");
        Some(table)
    };
    rules(a) == rules(b)
}

pub(crate) fn unreadable_labels(facts: &Facts) -> Vec<String> {
    facts.unreadable().map(|table| facts.table(table).label.clone()).collect()
}

/// Fails as [`draft`] would if it is not clear what an account is, so that no data is read in vain.
pub fn ensure_accounts(schema: &Schema, subject: Option<&str>) -> Result<(), String> {
    accounts::find(schema, subject).map(drop)
}

/// Drafts a policy for `schema`, whose accounts are in `subject` if that is given. `url` is written
/// into it. The error says why it is not clear what an account is.
///
/// If [`Sample::take_lookups`] then has any, a draft with their answers is a better one.
pub fn draft(
    schema: &Schema,
    sample: &Sample,
    subject: Option<&str>,
    url: Option<&str>,
) -> Result<Draft, String> {
    write(schema, sample, subject, url, Answers::default())
}

pub(crate) fn write(
    schema: &Schema,
    sample: &Sample,
    subject: Option<&str>,
    url: Option<&str>,
    answers: Answers,
) -> Result<Draft, String> {
    let mut facts = Facts::new(schema, sample, accounts::find(schema, subject)?);
    facts.answers = answers;
    let resolved = resolve(&facts);
    let proposal = rules::propose(&resolved, Existing::NOTHING);
    let mut document = parse(&proposal.render(schema, url))?;
    staying::decide(&facts, &mut document)?;
    export::decide(&resolved.graph, &mut document)?;
    Ok(Draft {
        text: document.to_string(),
        subject: facts.table(facts.accounts).label.clone(),
        rules: proposal.rules.len(),
        questions: proposal.render_review(schema).len(),
        is_changed: true,
        unreadable: unreadable_labels(&facts),
        has_database_url: url.is_some(),
        rehearsal: None,
        asked: proposal.questions,
        answers: facts.answers,
        sources: None,
    })
}

//! `drill`: rehearses on a staging system, with throw-away accounts, what the policy is for.

mod application;
mod checklist;
mod database;
mod rehearsals;

use oblivio_core::policy::drill::Drill;
use secrecy::SecretString;

use self::application::Application;
use self::checklist::Checklist;
pub use self::checklist::{DrillCheck, DrillOutcome};
use self::database::DatabaseChecks;
use self::rehearsals::TestAccount;
use crate::commands::{PlanOptions, plan};
use crate::context::Context;
use crate::error::{Answer, Error, Result};

/// A throw-away account for [`Oblivio::drill`](crate::Oblivio::drill).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrillAccount {
    login: String,
    password: SecretString,
}

impl DrillAccount {
    /// `login` is what it signs in with, and must be one of its `identifiers` in the policy.
    pub fn new(login: impl Into<String>, password: impl Into<String>) -> Self {
        Self { login: login.into(), password: password.into().into() }
    }
}

pub(crate) fn plan_drill<'a>(
    context: &'a Context,
    logins: [&'a str; 2],
) -> Answer<'a, [String; 2]> {
    Box::pin(async move {
        Application::new(drill_section(context)?)?;
        let rows = DatabaseChecks::open(context).await?.find_both(logins).await?;
        let keys = rows.map(|row| row.key.to_text());
        ensure_erasable(context, &keys).await?;
        Ok(keys)
    })
}

pub(crate) fn drill<'a>(
    context: &'a Context,
    accounts: &'a [DrillAccount; 2],
) -> Answer<'a, Vec<DrillCheck>> {
    Box::pin(async move {
        let application = Application::new(drill_section(context)?)?;
        let database = DatabaseChecks::open(context).await?;
        let rows = database.find_both([&accounts[0].login, &accounts[1].login]).await?;
        ensure_erasable(context, &[rows[0].key.to_text(), rows[1].key.to_text()]).await?;
        let [first, second] = [0, 1].map(|at| TestAccount {
            context,
            application: &application,
            database: &database,
            account: &accounts[at],
            row: &rows[at],
        });
        let mut checklist = Checklist::default();
        first.logout(checklist.begin("logout")).await;
        first.theft(checklist.begin("stolen account")).await;
        first.shutdown(checklist.begin("shutdown")).await;
        second.dispute(checklist.begin("dispute")).await;
        Ok(checklist.checks)
    })
}

fn drill_section(context: &Context) -> Result<&Drill> {
    context.policy().drill.as_ref().ok_or_else(|| {
        Error::input(
            "the policy has no [drill]; add one with the staging application's `url`, and its \
             requests `sign_in`, `sign_out` and `read`",
        )
    })
}

async fn ensure_erasable(context: &Context, keys: &[String; 2]) -> Result<()> {
    context.ensure_connectors(|_| true)?;
    // An earlier drill may have erased accounts with the same ids.
    let options = PlanOptions { new_account: true, ..PlanOptions::default() };
    for report in plan(context, &[(&keys[0]).into(), (&keys[1]).into()], &options).await? {
        let which = format!("account {}", report.position);
        if let Some(error) = report.error {
            return Err(Error::failed(error));
        }
        if let Some(why) = report.refused {
            return Err(Error::refused(format!("{which} cannot be erased: {why}")));
        }
        if report.case.is_some() {
            let why = format!("{which} has a case already; cancel that, or name another");
            return Err(Error::refused(why));
        }
    }
    Ok(())
}

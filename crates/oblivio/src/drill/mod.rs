//! `drill`: rehearses on a staging system, with throw-away accounts, what the policy is for.

mod application;
mod database;
mod rehearsals;
mod sheet;

use oblivio_core::policy::drill::Drill;
use secrecy::SecretString;

use self::application::Application;
use self::database::Database;
use self::rehearsals::Actor;
use self::sheet::Sheet;
pub use self::sheet::{DrillCheck, DrillOutcome};
use crate::error::{Error, Result};
use crate::inspect::PlanOptions;
use crate::service::Oblivio;

/// A throw-away account for [`Oblivio::drill`].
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

impl Oblivio {
    /// The keys of the accounts that [`Oblivio::drill`] would erase for these logins. It fails
    /// where that would fail before it begins, sends nothing to the application, and changes nothing.
    pub async fn plan_drill(&self, logins: [&str; 2]) -> Result<[String; 2]> {
        Application::new(self.drill_section()?)?;
        let rows = Database::open(self).await?.cast(logins).await?;
        let keys = rows.map(|row| row.key.to_text());
        self.ensure_erasable(&keys).await?;
        Ok(keys)
    }

    /// Rehearses a logout, a stolen account and a shutdown with the first account, and a shutdown
    /// followed by a refund dispute with the second, by the requests in the policy's `[drill]`.
    ///
    /// **It erases both accounts**, each only after it has signed in to it and seen a request shut
    /// it out. An `Err` means that nothing changed; otherwise look at each check's outcome.
    pub async fn drill(&self, accounts: &[DrillAccount; 2]) -> Result<Vec<DrillCheck>> {
        let application = Application::new(self.drill_section()?)?;
        let database = Database::open(self).await?;
        let rows = database.cast([&accounts[0].login, &accounts[1].login]).await?;
        self.ensure_erasable(&[rows[0].key.to_text(), rows[1].key.to_text()]).await?;
        let [first, second] = [0, 1].map(|at| Actor {
            oblivio: self,
            application: &application,
            database: &database,
            account: &accounts[at],
            row: &rows[at],
        });
        let mut sheet = Sheet::default();
        first.logout(sheet.begin("logout")).await;
        first.theft(sheet.begin("stolen account")).await;
        first.shutdown(sheet.begin("shutdown")).await;
        second.dispute(sheet.begin("dispute")).await;
        Ok(sheet.checks)
    }

    fn drill_section(&self) -> Result<&Drill> {
        self.config.policy.drill.as_ref().ok_or_else(|| {
            Error::input(
                "the policy has no [drill]; add one with the staging application's `url`, and its \
                 requests `sign_in`, `sign_out` and `read`",
            )
        })
    }

    async fn ensure_erasable(&self, keys: &[String; 2]) -> Result<()> {
        self.ensure_connectors(|_| true)?;
        // An earlier drill may have erased accounts with the same keys.
        let options = PlanOptions { new_account: true, ..PlanOptions::default() };
        for report in self.plan(keys, &options).await? {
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
}

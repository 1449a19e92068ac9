//! The checks of a drill that look at the database and the state.

use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::value::Key;
use oblivio_sql::accounts::Account;
use oblivio_sql::{Clock, Connection, Group, lookup};

use super::sheet::{DrillOutcome, Miss, Tried, holds_if};
use crate::admit::{Meant, admit};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::inspect::close;
use crate::journal::Journal;
use crate::service::Oblivio;
use crate::state::State;

/// It connects for each look, so that no reader is in the way of an erasure.
pub(super) struct Database<'a> {
    oblivio: &'a Oblivio,
    plan: Plan,
}

/// The records that the policy retains of an account.
pub(super) struct Retained {
    /// The rows that go on holding its key, by column.
    pub kept: Vec<(ReferenceId, Vec<Key>)>,
    pub clocks: Vec<Clock>,
}

impl<'a> Database<'a> {
    pub async fn open(oblivio: &'a Oblivio) -> Result<Self> {
        let (connection, planned) = oblivio.connect(Need::Write).await?;
        connection.close().await;
        Ok(Self { oblivio, plan: planned.plan })
    }

    async fn connect(&self) -> Result<Connection> {
        Connection::open(&self.oblivio.address).await.or_database()
    }

    async fn holders(&self, login: &str) -> Result<Vec<Account>> {
        let mut connection = self.connect().await?;
        let holders = lookup::holders(&mut connection.session(), &self.plan, login, None).await;
        connection.close().await;
        Ok(holders.or_database()?.into_iter().map(|(row, _)| row).collect())
    }

    /// The one account that each login names.
    pub async fn cast(&self, logins: [&str; 2]) -> Result<[Account; 2]> {
        let rows = [self.only(logins[0], 1).await?, self.only(logins[1], 2).await?];
        match has_key(&rows[0], &rows[1]) {
            true => Err(Error::input("both logins are of one account; a drill needs two")),
            false => Ok(rows),
        }
    }

    async fn only(&self, login: &str, number: usize) -> Result<Account> {
        if login.trim().is_empty() {
            return Err(Error::input(format!("login {number} is empty")));
        }
        let mut rows = self.holders(login).await?;
        rows.retain(|row| row.is_account);
        match (rows.pop(), rows.is_empty()) {
            // The drill names the account to the other commands by its key, as text.
            (Some(row), true) if row.key.to_text().trim() != row.key.to_text() => {
                Err(Error::refused(format!(
                    "the key of account {number} begins or ends with a space; use another account"
                )))
            }
            (Some(row), true) => Ok(row),
            (Some(_), false) => Err(Error::refused(format!(
                "several accounts have login {number}; name one that has its own"
            ))),
            (None, _) => Err(Error::input(format!(
                "no account has login {number}; make the account, and list the column that it \
                 signs in with under `identifiers` in [subject]"
            ))),
        }
    }

    pub async fn is_same(&self, login: &str, was: &Account) -> Tried {
        let mut rows = self.holders(login).await?;
        rows.retain(|row| row.is_account);
        match rows.as_slice() {
            [row] if has_key(row, was) && row.created == was.created => holds_if(true, ""),
            [] => holds_if(false, "no account has the login now"),
            _ => holds_if(false, "another account has the login now"),
        }
    }

    pub async fn is_not_found(&self, login: &str, was: &Account) -> Tried {
        // A tombstone may have stopped counting as an account, and still have the address.
        match self.holders(login).await?.iter().any(|row| row.is_account || has_key(row, was)) {
            true => holds_if(false, "a row of the accounts' table still has the login"),
            false => holds_if(true, ""),
        }
    }

    /// What an erasure would retain.
    pub async fn retained(&self, row: &Account) -> Tried<Retained> {
        let (mut connection, state) = (self.connect().await?, State::open(self.oblivio).await?);
        let (plan, now) = (&self.plan, self.oblivio.now());
        let (journal, session) =
            (Journal::new(self.oblivio, plan, state.as_deref()), &mut connection.session());
        let keys = std::slice::from_ref(&row.key);
        let subject = admit(session, &journal, keys, Meant::Present).await?.remove(0).subject;
        let mut group =
            Group::new(session, plan, &journal, vec![subject], now).await.or_database()?;
        let decision = group.decide(session).await.or_database()?;
        connection.close().await;
        close(state.as_deref()).await;
        if let Some(why) = decision.refusal(0) {
            return Err(Error::refused(why).into());
        }
        let (kept, clocks) =
            (lookup::kept(&decision, plan), decision.previews(plan, 1).remove(0).clocks);
        if kept.is_empty() && clocks.is_empty() {
            let why = "the policy retains no row of account 2, so this rehearsal proved nothing; \
                       give the account an invoice, or whatever a `keep` or `retain_for` rule keeps";
            return Err(Miss(DrillOutcome::Unproven, why.to_owned()));
        }
        let holding: usize = kept.iter().map(|(_, rows)| rows.len()).sum();
        let seen = format!("{holding} to keep the key, {} to go on a clock", clocks.len());
        Ok((Retained { kept, clocks }, seen))
    }

    pub async fn still_join(&self, was: &Account, kept: &[(ReferenceId, Vec<Key>)]) -> Tried {
        let (mut connection, mut seen, mut holds) = (self.connect().await?, Vec::new(), true);
        let session = &mut connection.session();
        for (reference, identities) in kept {
            let (reference, wanted) = (*reference, identities.len());
            let rows = lookup::joined(session, &self.plan, (reference, identities), &was.key)
                .await
                .or_database()?;
            holds &= rows == wanted;
            seen.push(format!("{rows} of {wanted} by `{}`", self.plan.place(reference)));
        }
        connection.close().await;
        holds_if(holds, seen.join(", "))
    }

    /// A detached row has lost the key, and is tied to it only by its clock in the key's case.
    pub async fn are_on_record(&self, was: &Account, wanted: &[Clock]) -> Tried {
        let case = self.oblivio.status(was.key.to_text()).await?.case;
        let state = State::existing(self.oblivio).await?;
        let running = state.clocks_of(case.as_slice()).await;
        state.close().await;
        let mut running = Vec::from_iter(running?.into_values().flatten());
        running.retain(|clock| wanted.iter().any(|w| w.table == clock.table && w.key == clock.key));
        let mut connection = self.connect().await?;
        let rows = lookup::present(&mut connection.session(), &self.plan, &running).await;
        connection.close().await;
        let rows = rows.or_database()?;
        holds_if(rows == wanted.len(), format!("{rows} of {} are there", wanted.len()))
    }
}

fn has_key(row: &Account, of: &Account) -> bool {
    Key::of([&row.key]) == Key::of([&of.key])
}

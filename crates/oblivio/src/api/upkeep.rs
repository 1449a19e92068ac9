//! Looking after the policy, the state and the API keys.

use std::io::{BufRead, Write};

use super::Oblivio;
use crate::checked::Checked;
use crate::commands::{self, CheckOptions, GraphFormat, OrphanOptions};
use crate::drill::{self, DrillAccount, DrillCheck};
use crate::error::Result;
use crate::external::Orphans;
use crate::state::{ApiKey, Imported, Scope};

impl Oblivio {
    /// Makes an API key and returns it. It cannot be shown again. A revoked key's name can be
    /// reused.
    pub async fn create_api_key(&self, name: &str, scopes: &[Scope]) -> Result<String> {
        commands::create_api_key(&self.context, name, scopes).await
    }

    /// All API keys, the revoked ones too, in the order of their names.
    pub async fn api_keys(&self) -> Result<Vec<ApiKey>> {
        commands::api_keys(&self.context).await
    }

    /// Ends an API key, and the console's sessions that began with it. It counts on the next
    /// request.
    pub async fn revoke_api_key(&self, name: &str) -> Result<()> {
        commands::revoke_api_key(&self.context, name).await
    }

    /// Makes the state serve the database that the policy now leads to: instead of the earlier
    /// ones, or with `also` beside them, as for a pooler's address.
    pub async fn rebind(&self, also: bool) -> Result<()> {
        commands::rebind(&self.context, also).await
    }

    /// Puts the state under a new key. A key file gets one; `[state] key` must already list the new
    /// key before the present one. Earlier keys that stay in the list still open earlier ledgers.
    pub async fn rotate_key(&self) -> Result<()> {
        commands::rotate_key(&self.context).await
    }

    /// Writes the ledger, encrypted under the state's key, and returns how many cases it has.
    pub async fn export_ledger(&self, mut file: impl Write + Send) -> Result<u64> {
        commands::export_ledger(&self.context, &mut file).await
    }

    /// Adds the cases of an exported ledger to the state, which is made if there is none.
    /// [`Oblivio::replay`] then erases those of them that are back.
    pub async fn import_ledger(&self, mut file: impl BufRead + Send) -> Result<Imported> {
        commands::import_ledger(&self.context, &mut file).await
    }

    /// As [`check_with`](crate::check_with), which also tries the application's own stores and
    /// providers.
    pub async fn check(&self, options: &CheckOptions) -> Result<Checked> {
        commands::check(&self.context, options).await
    }

    /// Draws what the policy does to each table. A policy that is not yet reviewed is drawn too,
    /// and a rule that does not fit the schema is left out, with a [notice](Self::on_notice).
    pub async fn graph(&self, format: GraphFormat) -> Result<String> {
        commands::graph(&self.context, format).await
    }

    /// Lists, or removes, objects that have the form of one of a store's templates, that no row
    /// names, and that are older than `min_age`.
    pub async fn orphans(&self, options: &OrphanOptions) -> Result<Vec<Orphans>> {
        commands::orphans(&self.context, options).await
    }

    /// The ids of the accounts that [`Oblivio::drill`] would erase for these logins. It fails
    /// where that would fail before it begins, sends nothing to the application, and changes
    /// nothing.
    pub async fn plan_drill(&self, logins: [&str; 2]) -> Result<[String; 2]> {
        drill::plan_drill(&self.context, logins).await
    }

    /// Rehearses a logout, a stolen account and a shutdown with the first account, and a shutdown
    /// followed by a refund dispute with the second, by the requests in the policy's `[drill]`.
    ///
    /// **It erases both accounts**, each only after it has signed in to it and seen a request shut
    /// it out. An `Err` means that nothing changed; otherwise look at each check's outcome.
    pub async fn drill(&self, accounts: &[DrillAccount; 2]) -> Result<Vec<DrillCheck>> {
        drill::drill(&self.context, accounts).await
    }
}

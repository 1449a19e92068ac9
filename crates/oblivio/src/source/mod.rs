//! The seam between a case's life and the application's databases.
//!
//! The layers above ask a [`Source`], and never run a statement or a transaction in the
//! application's databases themselves. One source covers them all, since one plan does.

mod database;
mod group;
mod joined;
mod replica;
mod sql;
mod suspend;

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};
use oblivio_core::Compiled;
use oblivio_core::finding::Findings;
use oblivio_core::outlet::{TemplateInput, TemplateInputId};
use oblivio_core::plan::{Export, Plan};
use oblivio_core::policy::Policy;
use oblivio_core::schema::{ColumnId, DatabaseId};
use oblivio_core::template::{Filled, Template};
use oblivio_core::value::Value;
use oblivio_db::{Address, TransactionState};
use oblivio_engine::accounts::{Account, SuspendedCell, TombstoneCell};
use oblivio_engine::templates::PlannedCells;
use oblivio_engine::{
    DatabaseIdentity, Decision, Expired, Host, Identifier, PausedRow, Proof, RetainedRow, RowSink,
    Subject, Verdict,
};

pub(crate) use self::database::{
    Database, Need, OtherConnections, SourceConnection, check_binding,
};
pub(crate) use self::group::AccountGroup;
pub(crate) use self::sql::SqlSource;
pub(crate) use crate::context::Planned;
use crate::error::{Answer, Error};

/// The application's databases, as the lifecycle sees them.
pub(crate) trait Source: Send {
    /// Reads the catalogue and compiles the policy against it. Unless only access is needed, it
    /// also asks the database what a catalogue cannot tell, such as whether the role has the
    /// rights.
    fn check<'a>(
        &'a mut self,
        policy: &'a Policy,
        need: Need,
        findings: &'a mut Findings,
    ) -> Answer<'a, Option<Compiled>>;

    /// Reads a few values of each identifier, and warns if the scan would search for it in vain.
    fn check_identifiers<'a>(
        &'a mut self,
        plan: &'a Plan,
        findings: &'a mut Findings,
    ) -> Answer<'a, ()>;

    /// Which database the connection has reached, and which instance of its server.
    fn identity<'a>(
        &'a mut self,
        database: (DatabaseId, &'a Address),
        plan: &'a Plan,
    ) -> Answer<'a, (DatabaseIdentity, String)>;

    /// How far the server's clock is ahead of this machine's. `None` for a file.
    fn clock_offset(&mut self) -> Answer<'_, Option<SignedDuration>>;

    /// Fails unless each database that the plan changes takes writes.
    fn ensure_writable<'a>(&'a mut self, plan: &'a Plan) -> Answer<'a, ()>;

    /// Starts the work on some accounts. Each is known from here on by its position in `subjects`.
    fn start_group<'a, 'g: 'a>(
        &'a mut self,
        host: &'g dyn PlanHost,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Answer<'a, AccountGroup<'g>>;

    /// The same, for accounts whose request is only assessed or whose access is only ended.
    fn start_access_group<'a, 'g: 'a>(
        &'a mut self,
        host: &'g dyn PlanHost,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Answer<'a, AccountGroup<'g>>;

    /// Lets the group's decisions count a large account's rows instead of listing them. They then serve
    /// for erasing, but for no preview.
    fn count_large_accounts(&mut self, group: &mut AccountGroup<'_>);

    /// Plans the erasure, and changes nothing. Accounts that are refused leave the group.
    fn assess<'a>(&'a mut self, group: &'a mut AccountGroup<'_>) -> Answer<'a, Decision>;

    /// Reads each account's traces from its own rows: those that the decision takes, or without one,
    /// those that revoking does. It changes nothing.
    fn collect_traces<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        decision: Option<&'a Decision>,
    ) -> Answer<'a, ()>;

    /// Carries out the decision. Says for each account why it stopped short, if it did.
    fn erase<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        decision: Decision,
        commits: Commits,
    ) -> BoxFuture<'a, Vec<Option<Error>>>;

    /// Searches for what is left of each account, or for what a decision would leave.
    fn verify<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        search: Search<'a>,
    ) -> Answer<'a, Vec<Verdict>>;

    /// Deletes retained rows whose period has ended. Each comes with its account's position, and
    /// the outcomes are in the order in which `rows` is left.
    fn expire<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        rows: &'a mut [(usize, RetainedRow)],
    ) -> Answer<'a, Vec<Expired>>;

    /// For each retained row that was deleted, whether it is there again.
    fn find_retained<'a>(
        &'a mut self,
        plan: &'a Plan,
        rows: &'a [&'a RetainedRow],
        proof: Proof,
    ) -> Answer<'a, Vec<bool>>;

    /// Reads the cells that fill the templates of stores and providers, from the rows that are to
    /// go.
    fn read_template_inputs<'a>(
        &'a mut self,
        group: &'a AccountGroup<'_>,
        template_inputs: &'a [TemplateInputId],
        decision: Option<&'a Decision>,
    ) -> Answer<'a, PlannedCells>;

    /// Commits those cells to the state, for these accounts.
    fn save_template_inputs<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        inputs: PlannedCells,
        accounts: &'a [usize],
    ) -> Answer<'a, ()>;

    /// Of those rows, the ones that count as gone at a provider.
    fn inputs_for_providers<'a>(
        &'a mut self,
        group: &'a AccountGroup<'_>,
        inputs: &'a PlannedCells,
    ) -> Answer<'a, PlannedCells>;

    /// What the template gives for rows that are not `leaving`, as far as that covers any of
    /// `keys`.
    fn surviving_keys<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        template: &'a Template,
        input: &'a TemplateInput,
        keys: &'a [&'a str],
        leaving: &'a PlannedCells,
    ) -> Answer<'a, Vec<String>>;

    /// Reads which other accounts have the group's identifiers now.
    fn find_holders<'a>(&'a mut self, group: &'a mut AccountGroup<'_>) -> Answer<'a, ()>;

    /// What the template gives for up to `most` rows.
    fn sample_keys<'a>(
        &'a mut self,
        plan: &'a Plan,
        template: &'a Template,
        input: &'a TemplateInput,
        most: usize,
    ) -> Answer<'a, Vec<Filled>>;

    /// Until [`Source::recover`], every read sees the data as it is now.
    fn begin_snapshot(&mut self) -> Answer<'_, ()>;

    /// Gives `sink` the rows of the group's only member. Returns the cells in them that name files.
    fn export<'a>(
        &'a mut self,
        group: &'a AccountGroup<'_>,
        export: &'a Export,
        sink: &'a mut dyn RowSink,
    ) -> Answer<'a, PlannedCells>;

    /// Carries out the rules' `pause` in one transaction, which commits if `save` says so. Returns whether it did.
    fn pause<'a, 'b: 'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        save: SavePaused<'a, 'b>,
    ) -> Answer<'a, bool>;

    /// Undoes that. Returns how many of the rows someone has changed since, which are left alone.
    fn resume<'a>(&'a mut self, plan: &'a Plan, rows: &'a [PausedRow]) -> Answer<'a, usize>;

    /// Removes what the database keeps of deleted rows, as far as a client can. Warns of what is
    /// left.
    fn purge_deleted_data(&mut self) -> Answer<'_, Option<&'static str>>;

    /// Lets go of the snapshot that earlier reads used, before a wait.
    fn end_read(&mut self) -> Answer<'_, ()>;

    /// Makes the connection usable again after a failure. Whatever was not committed is lost.
    fn recover(&mut self) -> BoxFuture<'_, ()>;
}

/// The database that has the accounts' own table.
pub(crate) trait AccountSource: Source {
    /// The row that has each id.
    fn find<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        ids: &'a [Value],
    ) -> Answer<'a, Vec<Option<Account>>>;

    /// The identifiers of each account, given its id and its row.
    fn identifiers<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        rows: &'a [(&'a Value, Option<&'a Account>)],
    ) -> Answer<'a, Vec<BTreeSet<Identifier>>>;

    /// What the row has now in the columns that only the tombstone writes.
    fn tombstone_cells<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        row: &'a Account,
    ) -> Answer<'a, Vec<TombstoneCell>>;

    /// For each text, the rows that have it as an identifier, or as one of this `kind`, each with its
    /// spelling.
    fn find_by_identifier<'a>(
        &'a mut self,
        plan: &'a Plan,
        texts: &'a [&'a str],
        kind: Option<&'a str>,
    ) -> Answer<'a, Vec<Vec<(Account, String)>>>;

    /// For each value, the ids of the accounts that have it in `column`.
    fn find_by_column<'a>(
        &'a mut self,
        plan: &'a Plan,
        column: ColumnId,
        values: &'a [Value],
    ) -> Answer<'a, Vec<Vec<Value>>>;

    /// Whether all these accounts exist, and none of them is leaving.
    fn all_stay<'a>(&'a mut self, host: &'a dyn PlanHost, ids: &'a [Value]) -> Answer<'a, bool>;

    /// For each account, why a request is refused, if the person must fix something first. It gives
    /// no answers if the policy does not fit the tables that would tell.
    fn assess_request<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
    ) -> Answer<'a, Vec<Option<Error>>>;

    /// Suspends accounts in one transaction. It consults and updates `record` while their rows are
    /// locked.
    fn suspend<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        rows: &'a [&'a Account],
        record: &'a mut dyn SuspensionRecord,
    ) -> Answer<'a, ()>;

    /// What the row has now in the columns that suspending writes.
    fn suspend_cells<'a>(&'a mut self, plan: &'a Plan, row: &'a Account) -> Answer<'a, Vec<Value>>;

    /// For each suspended account, whether someone has undone what suspending wrote.
    fn are_reactivated<'a>(
        &'a mut self,
        plan: &'a Plan,
        rows: &'a [(&'a Account, &'a [SuspendedCell])],
    ) -> Answer<'a, Vec<bool>>;

    /// Puts back the cells that `saved` gives, if it gives any. That is awaited while the row is
    /// locked. Returns the columns that someone has changed since the suspension, which are left
    /// alone.
    fn reinstate<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        row: Option<&'a Account>,
        saved: Answer<'a, Option<Vec<SuspendedCell>>>,
    ) -> Answer<'a, Vec<String>>;

    /// Applies the rules with `at = "revoke"`. Says for each account why that stopped short, if it
    /// did.
    fn revoke<'a>(&'a mut self, group: &'a mut AccountGroup<'_>) -> Answer<'a, Vec<Option<Error>>>;

    /// What became of a caller's transaction in which the account with this id was erased.
    fn transaction_outcome<'a>(
        &'a mut self,
        plan: &'a Plan,
        transaction: &'a str,
        id: &'a Value,
    ) -> Answer<'a, TransactionState>;
}

/// What a [`Host`] answers the engine with.
pub(crate) type EngineAnswer<'a, T> = BoxFuture<'a, oblivio_db::Result<T>>;

/// The plan for a source, and the keeper of what must outlast its transactions.
pub(crate) trait PlanHost: Host {
    fn plan(&self) -> &Plan;
}

/// The state's side of suspending a list of accounts.
pub(crate) trait SuspensionRecord: Send {
    /// For each account: `None` to leave it alone, or else what an earlier suspension overwrote.
    fn read(&mut self) -> Answer<'_, Vec<Option<Vec<SuspendedCell>>>>;

    /// Makes durable what is overwritten, by the account's position. The commit follows.
    fn save(&mut self, overwritten: Vec<(usize, Vec<SuspendedCell>)>) -> Answer<'_, ()>;
}

/// Makes durable what pausing overwrites, by each row's account. It answers false if the rows are to stay as they were.
pub(crate) type SavePaused<'a, 'b> =
    &'a (dyn Fn(Vec<(usize, PausedRow)>) -> Answer<'b, bool> + Sync);

/// How many transactions an erasure may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commits {
    One,
    AsNeeded,
}

/// The terms of a search for residue.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub host: &'a dyn PlanHost,
    /// The source's own address.
    pub primary: &'a Address,
    /// The replica to read in its place, if the policy names one.
    pub replica: Option<&'a Address>,
    /// The ids of the accounts that are searched for.
    pub ids: &'a [Value],
    /// The rows that are kept for a retention period, and so are no residue.
    pub retained: &'a [RetainedRow],
    /// Judges each cell as this decision would leave it.
    pub decision: Option<&'a Decision>,
}

//! The transactions that suspend and reinstate accounts.
//!
//! Both read the state while the account's row is locked. So a request and its cancel leave the
//! account as the later of them wants it, in whatever order their steps run.

use oblivio_db::CommitOrder;
use oblivio_engine::Checkpoint;
use oblivio_engine::accounts::{self, Account, SuspendedCell};

use super::sql::SqlSource;
use super::{PlanHost, SuspensionRecord};
use crate::error::{Answer, OrDatabase, Result};

impl SqlSource<'_> {
    pub(super) async fn suspend_locked(
        &mut self,
        host: &dyn PlanHost,
        rows: &[&Account],
        record: &mut dyn SuspensionRecord,
    ) -> Result<()> {
        let is_there =
            accounts::begin_locked(&mut self.0, host.plan(), host, rows).await.or_database()?;
        let earlier = record.read().await?;
        let wanted = earlier.iter().enumerate().filter(|(at, _)| is_there[*at]);
        let (positions, rows): (Vec<_>, Vec<_>) =
            wanted.filter_map(|(at, cells)| Some((at, (rows[at], cells.as_deref()?)))).unzip();
        let cells = accounts::suspend(&mut self.0, host.plan(), host, &rows).await.or_database()?;
        // What the state records is shown as done, so whatever would fail the commit must fail
        // first.
        self.0.check_deferred().await.or_database()?;
        record.save(positions.into_iter().zip(cells).collect()).await?;
        self.commit(host).await.or_database()
    }

    pub(super) async fn reinstate_locked(
        &mut self,
        host: &dyn PlanHost,
        row: Option<&Account>,
        saved: Answer<'_, Option<Vec<SuspendedCell>>>,
    ) -> Result<Vec<String>> {
        accounts::begin_locked(&mut self.0, host.plan(), host, row.as_slice())
            .await
            .or_database()?;
        let changed = match row.zip(saved.await?) {
            Some((row, cells)) => {
                accounts::reinstate(&mut self.0, host.plan(), row, &cells).await.or_database()?
            }
            None => Vec::new(),
        };
        self.commit(host).await.or_database().map(|()| changed)
    }

    async fn commit(&mut self, host: &dyn PlanHost) -> oblivio_db::Result<()> {
        host.checkpoint(Checkpoint::BeforeCommit)?;
        self.0.commit(CommitOrder::MainLast).await?;
        host.checkpoint(Checkpoint::AfterCommit)
    }
}

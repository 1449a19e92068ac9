//! Runs the search for residue on `[scan] url`, once that replica has caught up.

use std::time::{Duration, Instant};

use oblivio_core::schema::MAIN;
use oblivio_core::value::Value;
use oblivio_db::{Address, Connection, Sessions};
use oblivio_engine::{Checkpoint, DatabaseIdentity, Progress, Verdict, accounts, first_accounts};

use super::Search;
use super::group::AccountGroup;
use super::sql::SqlSource;
use crate::error::{Error, OrDatabase, Result};

/// How long a replica is given to catch up, before the scan counts as failed and is tried later.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub(super) async fn verify_on_replica(
    primary: &mut SqlSource<'_>,
    group: &mut AccountGroup<'_>,
    search: Search<'_>,
    address: &Address,
) -> Result<Vec<Verdict>> {
    let (primary, plan) = (&mut primary.0, search.host.plan());
    let opened = Connection::open(address).await;
    let mut connection =
        opened.map_err(|error| Error::general(format!("cannot use the replica: {error}")))?;
    let mut replica = Sessions::new(connection.session(), []);
    let (own, _) =
        DatabaseIdentity::read(primary, (MAIN, search.primary), plan).await.or_database()?;
    let (reached, _) =
        DatabaseIdentity::read(&mut replica, (MAIN, address), plan).await.or_database()?;
    catch_up(primary, &mut replica, search, reached.is_copy_of(&own)).await?;
    // Any other database would be found clean, as it never had the person.
    let accounts = first_accounts(primary, plan).await.or_database()?;
    let copies = first_accounts(&mut replica, plan).await.or_database()?;
    if !accounts.is_empty() && accounts.iter().all(|account| !copies.contains(account)) {
        return Err(no_replica());
    }
    primary.end_read().await.or_database()?;
    let mut all = primary.with_main(replica.into_main());
    let verdicts = group.0.verify(&mut all, search.retained, search.decision).await.or_database();
    all.rollback_others().await;
    connection.close().await;
    verdicts
}

fn no_replica() -> Error {
    Error::general(
        "`[scan] url` does not lead to a replica of the database, so it was not scanned; check \
         that URL",
    )
}

/// Waits until the replica has all that the primary has now.
async fn catch_up(
    primary: &mut Sessions<'_>,
    replica: &mut Sessions<'_>,
    search: Search<'_>,
    is_copy: Option<bool>,
) -> Result<()> {
    let (position, start) = (primary.main().position().await.or_database()?, Instant::now());
    loop {
        let has_reached =
            match replica.main().has_reached(position.as_deref()).await.or_database()? {
                // It replays the log of some other server.
                Some(_) if is_copy == Some(false) => return Err(no_replica()),
                Some(has_reached) => has_reached,
                // It is fed in some other way. The accounts' rows went last, so they are the sign.
                None => {
                    account_rows(replica, search).await? == account_rows(primary, search).await?
                }
            };
        if has_reached {
            return Ok(());
        }
        if start.elapsed() > LONGEST_WAIT {
            return Err(Error::general(
                "the replica of `[scan] url` has not caught up with the erasure, so it was not \
                 scanned",
            ));
        }
        search.host.checkpoint(Checkpoint::BetweenBatches).or_database()?;
        search.host.report_progress(Progress::waiting("the replica to catch up", start.elapsed()));
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn account_rows(
    session: &mut Sessions<'_>,
    search: Search<'_>,
) -> Result<Vec<Option<(Value, bool)>>> {
    let rows =
        accounts::find(session, search.host.plan(), search.host, search.ids).await.or_database()?;
    session.end_read().await.or_database()?;
    Ok(rows.into_iter().map(|row| row.map(|row| (row.created, row.looks_erased))).collect())
}

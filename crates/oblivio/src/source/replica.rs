//! Has the scan read `[scan] url`, where the policy names one.

use std::time::{Duration, Instant};

use oblivio_core::value::Value;
use oblivio_sql::erase::Decision;
use oblivio_sql::verify::Verdict;
use oblivio_sql::{Clock, Connection, Group, Host, Moment, Progress, Session, accounts};

use crate::error::{Error, OrDatabase, Result};
use crate::journal::Journal;

/// How long a replica is given to catch up, before the scan counts as failed and is tried later.
const PATIENCE: Duration = Duration::from_secs(10);

/// As [`Group::verify`]. `keys` are those of the group's subjects.
pub(crate) async fn verify(
    primary: &mut Session<'_>,
    journal: &Journal<'_>,
    (group, keys): (&mut Group<'_>, &[Value]),
    clocks: &[Clock],
    decision: Option<&Decision>,
) -> Result<Vec<Verdict>> {
    let Some(address) = journal.oblivio.config.replica_address()? else {
        return group.verify(primary, clocks, decision).await.or_database();
    };
    let opened = Connection::open(&address).await;
    let mut connection =
        opened.map_err(|error| Error::general(format!("cannot use the replica: {error}")))?;
    let mut replica = connection.session();
    let (own, _) = primary.reach(&journal.oblivio.address, journal.plan).await.or_database()?;
    let (reached, _) = replica.reach(&address, journal.plan).await.or_database()?;
    let may_be_copy = reached.is_copy_of(&own) != Some(false);
    catch_up((primary, &mut replica), journal, keys, may_be_copy).await?;
    // Any other database would be found clean, as it never had the person.
    let accounts = primary.first_accounts(journal.plan).await.or_database()?;
    let copies = replica.first_accounts(journal.plan).await.or_database()?;
    if !accounts.is_empty() && accounts.iter().all(|account| !copies.contains(account)) {
        return Err(no_replica());
    }
    let verdicts = group.verify(&mut replica, clocks, decision).await.or_database();
    connection.close().await;
    verdicts
}

fn no_replica() -> Error {
    Error::general(
        "`[scan] url` does not lead to a replica of the database, so it was not scanned; check that URL",
    )
}

/// Waits until the replica has all that the primary has now.
async fn catch_up(
    (primary, replica): (&mut Session<'_>, &mut Session<'_>),
    journal: &Journal<'_>,
    keys: &[Value],
    may_be_copy: bool,
) -> Result<()> {
    let (position, start) = (primary.position().await.or_database()?, Instant::now());
    loop {
        let has_reached = match replica.has_reached(position.as_deref()).await.or_database()? {
            // It replays the log of some other server.
            Some(_) if !may_be_copy => return Err(no_replica()),
            Some(has_reached) => has_reached,
            // It is fed in some other way. The accounts' rows went last, so they are the sign.
            None => looks(replica, journal, keys).await? == looks(primary, journal, keys).await?,
        };
        if has_reached {
            return Ok(());
        }
        if start.elapsed() > PATIENCE {
            return Err(Error::general(
                "the replica of `[scan] url` has not caught up with the erasure, so it was not scanned",
            ));
        }
        journal.reached(Moment::BetweenBatches).or_database()?;
        journal.progress(Progress::waiting("the replica to catch up", start.elapsed()));
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

async fn looks(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    keys: &[Value],
) -> Result<Vec<Option<(Value, bool)>>> {
    let rows = accounts::find(session, journal.plan, journal, keys).await.or_database()?;
    session.rest().await.or_database()?;
    Ok(rows.into_iter().map(|row| row.map(|row| (row.created, row.looks_erased))).collect())
}

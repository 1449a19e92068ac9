//! Drops what nobody can use any more: projects with no member, and old history.

use jiff::{SignedDuration, Timestamp};
use oblivio_sync::server::{Result, Server};

use crate::log;
use crate::scrub::Scrubber;

/// A device that stays away for longer gets all its rows anew.
const HISTORY: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Takes all of them and not one case's, so that accounts which are erased together still share
/// one rewrite of the database.
pub async fn purge_empty_projects(server: &Server, scrubber: &Scrubber) -> Result<()> {
    let purged = async {
        for space in server.empty_spaces().await? {
            server.purge_space(&space).await?;
            scrubber.note_more_erased().await;
        }
        Ok(())
    };
    purged.await.inspect_err(|error| {
        log::line(format_args!("cannot remove empty projects until the next tick: {error}"));
    })
}

pub async fn trim_history(server: &Server) {
    if let Err(error) = server.trim_history(Timestamp::now() - HISTORY).await {
        log::line(format_args!("cannot drop old history until the next tick: {error}"));
    }
}

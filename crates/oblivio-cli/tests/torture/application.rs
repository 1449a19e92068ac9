//! The application, which writes all the while: also for those who are leaving, and under their posts.

use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use oblivio_testkit::Connection;

use crate::world::{FIRST_LEAVER, World};

pub struct Application {
    stop: Sender<()>,
    thread: JoinHandle<Result<Vec<String>>>,
}

pub fn start(world: &World, leavers: u64, seed: u64) -> Result<Application> {
    let (url, mut rng, (stop, stopped)) =
        (world.project.db().url(), Rng::with_seed(seed), channel());
    let thread = std::thread::spawn(move || {
        let (mut written, mut connection) = (Vec::new(), None);
        while stopped.try_recv() == Err(TryRecvError::Empty) {
            std::thread::sleep(Duration::from_millis(5));
            let Some(open) = &mut connection else {
                connection = Connection::open(&url).ok();
                continue;
            };
            match open.query(&transaction(leavers, &mut rng)).map_err(|error| format!("{error:#}"))
            {
                Ok(rows) => written.extend(rows.into_iter().flatten()),
                // The post or the account went first.
                Err(error) if error.contains("violates foreign key") => {}
                Err(error) if error.contains("deadlock") || error.contains("lock timeout") => {
                    bail!("the application was held up: {error}")
                }
                Err(_) => connection = None,
            }
        }
        ensure!(written.contains(&None), "it wrote nothing for those who were leaving");
        Ok(written.into_iter().flatten().collect())
    });
    Ok(Application { stop, thread })
}

/// Gives the id of a comment by someone who stays, or else NULL. It mostly aims at whoever is leaving just now.
fn transaction(leavers: u64, rng: &mut Rng) -> String {
    let (stayer, anyone) = (rng.u64(1..FIRST_LEAVER), rng.u64(1..=FIRST_LEAVER + leavers));
    let target =
        format!("(SELECT coalesce(max(id), {anyone}) FROM users WHERE status = 'suspended')");
    let late = if rng.u8(..10) == 0 { ["events", "posts"][rng.usize(..2)] } else { "" };
    let write = match late {
        "" => format!(
            "INSERT INTO comments (user_id, post_id) SELECT {stayer}, id FROM posts WHERE user_id = {target} \
             ORDER BY random() LIMIT 1 RETURNING id"
        ),
        table => format!(
            "INSERT INTO {table} (user_id) SELECT id FROM users WHERE id = {target} RETURNING NULL"
        ),
    };
    format!("SET LOCAL synchronous_commit = on; SET LOCAL lock_timeout = '10s'; {write}")
}

impl Application {
    /// The ids of the comments whose commit it saw.
    pub fn stop(self) -> Result<Vec<String>> {
        drop(self.stop);
        self.thread.join().ok().context("the application panicked")?
    }
}

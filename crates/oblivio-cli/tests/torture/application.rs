//! The application, which writes all the while: also for those who are leaving, and under their posts.
//! It takes over their projects, joins their teams and opens disputes with them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use oblivio_testkit::{Backend, Connection};

use crate::world::{FIRST_LEAVER, FIRST_WRITER, World};

/// The keys of its own rows begin here.
const FIRST_KEY: u64 = 10_000_000;
/// How many seconds it waits for a lock.
const PATIENCE: u64 = 10;
/// The same while Oblivio is frozen or cut off for good, and the server must end its transaction.
const PATIENCE_WITH_THE_DEAD: u64 = 30;

pub struct Application {
    flags: Arc<Flags>,
    thread: JoinHandle<Result<Vec<u64>>>,
}

#[derive(Default)]
struct Flags {
    stops: AtomicBool,
    is_patient: AtomicBool,
}

pub fn start(world: &World, seed: u64) -> Application {
    let (url, backend, last) = (world.project.db().url(), world.project.db().backend(), world.last);
    let (flags, mut rng) = (Arc::<Flags>::default(), Rng::with_seed(seed));
    let seen = Arc::clone(&flags);
    let thread = std::thread::spawn(move || {
        let (mut comments, mut late_rows, mut connection) = (Vec::new(), 0, None);
        for key in (FIRST_KEY..).take_while(|_| !seen.stops.load(Ordering::SeqCst)) {
            std::thread::sleep(Duration::from_millis(20));
            let Some(open) = &mut connection else {
                connection = Connection::open(&url).ok();
                continue;
            };
            let patience = if seen.is_patient.load(Ordering::SeqCst) {
                PATIENCE_WITH_THE_DEAD
            } else {
                PATIENCE
            };
            match write(open, &settings(backend, patience), (key, last), &mut rng)
                .map_err(|error| format!("{error:#}").to_lowercase())
            {
                Ok(Written::Comment) => comments.push(key),
                Ok(Written::LateRow) => late_rows += 1,
                Ok(Written::Nothing) => {}
                // The post or the account went first.
                Err(error) if error.contains("foreign key constraint") => {}
                Err(error)
                    if ["deadlock", "lock timeout", "lock wait", "locked"]
                        .iter()
                        .any(|it| error.contains(it)) =>
                {
                    bail!("the application was held up: {error}")
                }
                Err(_) => connection = None,
            }
        }
        ensure!(
            late_rows > 0 && !comments.is_empty(),
            "it wrote nothing beside those who were leaving"
        );
        Ok(comments)
    });
    Application { flags, thread }
}

fn settings(backend: Backend, seconds: u64) -> String {
    match backend {
        Backend::Sqlite => format!("PRAGMA foreign_keys = on; PRAGMA busy_timeout = {seconds}000"),
        Backend::MySql | Backend::MariaDb => format!("SET innodb_lock_wait_timeout = {seconds}"),
        Backend::Postgres | Backend::PgBouncer => {
            format!("SET LOCAL synchronous_commit = on; SET LOCAL lock_timeout = '{seconds}s'")
        }
    }
}

enum Written {
    /// By someone who stays.
    Comment,
    /// For someone who may be leaving.
    LateRow,
    Nothing,
}

/// It mostly aims at whoever is leaving just now.
fn write(
    db: &mut Connection,
    settings: &str,
    (key, last): (u64, u64),
    rng: &mut Rng,
) -> Result<Written> {
    let (writer, anyone) = (rng.u64(FIRST_WRITER..FIRST_LEAVER), rng.u64(FIRST_WRITER..=last));
    let target = format!(
        "(SELECT coalesce(max(id), {anyone}) FROM users WHERE status = 'suspended' AND id >= {FIRST_LEAVER})"
    );
    db.execute(&format!("{settings}; DELETE FROM disputes"))?;
    let query = format!("SELECT user_id, id FROM posts WHERE user_id = {target} LIMIT 60");
    let Some([Some(author), Some(post)]) =
        rng.choice(db.query(&query)?).and_then(|row| <[_; 2]>::try_from(row).ok())
    else {
        return Ok(Written::Nothing);
    };
    // A quarter of the posts have a project and a team with the same key.
    let (statement, written) = match rng.u8(..30) {
        0 => (format!("INSERT INTO events VALUES ({key}, {author})"), Written::LateRow),
        1 => (format!("INSERT INTO posts VALUES ({key}, {author})"), Written::LateRow),
        2 => (format!("INSERT INTO disputes VALUES ({key}, {author})"), Written::Nothing),
        3..7 => {
            (format!("UPDATE projects SET user_id = {writer} WHERE id = {post}"), Written::Nothing)
        }
        7..11
            if db.holds(&format!("SELECT count(*) = 1 FROM members WHERE team_id = {post}"))? =>
        {
            (format!("INSERT INTO members VALUES ({post}, {writer}, 'member')"), Written::Nothing)
        }
        _ => (format!("INSERT INTO comments VALUES ({key}, {writer}, {post})"), Written::Comment),
    };
    db.execute(&format!("{settings}; {statement}")).map(|()| written)
}

impl Application {
    /// Says whether Oblivio may keep locks until the server takes them from it.
    pub fn be_patient(&self, is_patient: bool) {
        self.flags.is_patient.store(is_patient, Ordering::SeqCst);
    }

    /// The keys of the comments whose commit it saw.
    pub fn stop(self) -> Result<Vec<u64>> {
        self.flags.stops.store(true, Ordering::SeqCst);
        self.thread.join().ok().context("the application panicked")?
    }
}

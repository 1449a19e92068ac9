//! An application's database and storage, which outlast its processes.

mod process;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use oblivio::Oblivio;
use oblivio::connect::{self, Files, S3};
use oblivio_testkit::{Backend, Bucket, Minio, Scratch, slow_suites_enabled};
use tempfile::TempDir;

pub use self::process::Process;

/// The keys of two accounts. The first is the one that leaves.
pub const ADA: &str = "1";
pub const BOB: &str = "10";

const SCHEMA: &str = "
CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT NOT NULL, status TEXT NOT NULL, created_at TEXT NOT NULL);
INSERT INTO users VALUES (1, 'ada@example.test', 'active', '2020-01-01'), (10, 'bob@example.test', 'active', '2020-01-02');
";

const POLICY: &str = r#"
version = 1
include = ["shares"]

[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]
"#;

pub struct World {
    pub db: Scratch,
    pub folder: TempDir,
    pub bucket: Option<Bucket>,
    ahead: Arc<Mutex<Duration>>,
    log: Arc<Mutex<Vec<String>>>,
}

/// Runs a test in a new world on each backend.
pub fn everywhere(test: impl Fn(&World) -> Result<()>) -> Result<()> {
    for backend in Backend::available() {
        if backend == Backend::PgBouncer && !slow_suites_enabled() {
            continue;
        }
        if let Some(world) = World::on(backend)? {
            test(&world)
                .with_context(|| format!("on {backend}, with the log {:#?}", world.log()))?;
        }
    }
    Ok(())
}

/// The same for a long test, which runs on the servers only with the slow suites.
pub fn slowly_everywhere(test: impl Fn(&World) -> Result<()>) -> Result<()> {
    if slow_suites_enabled() { everywhere(test) } else { test(&World::local()?) }
}

impl World {
    /// On SQLite, with a folder.
    pub fn local() -> Result<Self> {
        Self::new(Backend::Sqlite, None)
    }

    /// `None` if it needs MinIO, and that is not installed.
    pub fn on(backend: Backend) -> Result<Option<Self>> {
        let bucket = match backend {
            Backend::Sqlite => return Self::local().map(Some),
            Backend::Postgres => Minio::shared()?.map(Bucket::versioned),
            Backend::PgBouncer => Minio::shared()?.map(Bucket::plain),
            Backend::MySql | Backend::MariaDb => anyhow::bail!("shares do not run on {backend}"),
        };
        bucket.map(|bucket| Self::new(backend, Some(bucket?))).transpose()
    }

    fn new(backend: Backend, bucket: Option<Bucket>) -> Result<Self> {
        let (db, folder) = (Scratch::new(backend)?, TempDir::new()?);
        db.execute(SCHEMA)?;
        let policy = format!("{POLICY}\n[database]\nurl = {:?}\n", db.url());
        std::fs::write(folder.path().join("oblivio.toml"), policy)?;
        std::fs::create_dir(folder.path().join("objects"))?;
        Ok(Self { db, folder, bucket, ahead: Arc::default(), log: Arc::default() })
    }

    /// A handle that lacks the library's part.
    pub fn oblivio(&self) -> Result<Oblivio> {
        let (ahead, log) = (Arc::clone(&self.ahead), Arc::clone(&self.log));
        Ok(Oblivio::open(self.folder.path().join("oblivio.toml"))?
            .with_clock(move || Timestamp::now() + *ahead.lock().unwrap())
            .on_notice(move |notice| log.lock().unwrap().push(notice.detail.clone())))
    }

    pub fn files(&self) -> Result<Arc<dyn Files>> {
        let Some(settings) = self.bucket.as_ref().map(Bucket::settings) else {
            return Ok(Arc::new(connect::folder(self.folder.path().join("objects"))));
        };
        let setting = |name: &str| settings[name].as_str().unwrap();
        let s3 =
            S3::bucket(setting("bucket")).endpoint(setting("endpoint")).region(setting("region"));
        Ok(Arc::new(s3.credentials(Minio::ACCESS_KEY, Minio::SECRET_KEY).timeout("60s").open()?))
    }

    /// Moves the clock. The times of objects stay real, so each is then at least that old.
    pub fn wait_hours(&self, hours: u64) {
        *self.ahead.lock().unwrap() += Duration::from_hours(hours);
    }

    pub fn in_hours(&self, hours: u64) -> Timestamp {
        Timestamp::now() + *self.ahead.lock().unwrap() + Duration::from_hours(hours)
    }

    pub fn log(&self) -> Vec<String> {
        self.log.lock().unwrap().clone()
    }

    pub fn has_logged(&self, words: &str) -> bool {
        self.log().iter().any(|line| line.contains(words))
    }

    /// Every file, empty directory, version and delete marker but the library's marker, sorted. It is
    /// not listed through the product.
    pub fn keys(&self) -> Result<Vec<String>> {
        let mut keys = Vec::new();
        match &self.bucket {
            Some(bucket) => keys = bucket.keys()?,
            None => walk(&self.folder.path().join("objects"), "", &mut keys)?,
        }
        keys.retain(|key| key != "shares/installation");
        keys.sort();
        Ok(keys)
    }

    /// The names of a share's objects.
    pub fn objects_of(&self, slug: &str) -> Result<Vec<String>> {
        let prefix = format!("shares/{slug}/");
        Ok(self
            .keys()?
            .iter()
            .filter_map(|key| key.strip_prefix(&prefix))
            .map(str::to_owned)
            .collect())
    }

    /// Writes objects behind the library's back.
    pub fn plant(&self, keys: &[String]) -> Result<()> {
        if let Some(bucket) = &self.bucket {
            return bucket.put(keys);
        }
        for path in keys.iter().map(|key| self.folder.path().join("objects").join(key)) {
            std::fs::create_dir_all(path.parent().unwrap())?;
            std::fs::write(path, "x")?;
        }
        Ok(())
    }

    /// The first column of each row.
    pub fn column(&self, sql: &str) -> Result<Vec<String>> {
        Ok(self
            .db
            .query(sql)?
            .into_iter()
            .map(|mut row| row.remove(0).unwrap_or_default())
            .collect())
    }

    /// The slugs that have a row of this owner.
    pub fn rows_of(&self, owner: &str) -> Result<Vec<String>> {
        self.column(&format!(
            "SELECT slug FROM oblivio_shares WHERE owner = '{owner}' ORDER BY slug"
        ))
    }

    pub fn has_tombstone(&self, slug: &str) -> Result<bool> {
        let select =
            format!("SELECT slug FROM oblivio_shares_slugs WHERE slug = '{slug}' AND ended_at > 0");
        Ok(!self.column(&select)?.is_empty())
    }
}

fn walk(root: &Path, directory: &str, keys: &mut Vec<String>) -> Result<()> {
    let entries: Vec<_> = std::fs::read_dir(root.join(directory))?.collect::<Result<_, _>>()?;
    keys.extend(entries.is_empty().then(|| directory.to_owned()));
    for entry in entries {
        let key = format!("{directory}{}", entry.file_name().display());
        match entry.file_type()?.is_dir() {
            true => walk(root, &(key + "/"), keys)?,
            false => keys.push(key),
        }
    }
    Ok(())
}

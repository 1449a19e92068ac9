//! The statements on a share's rows. Each change is conditional, so that processes need no lock.

use std::collections::HashMap;

use jiff::Timestamp;

use crate::database::Value::{Integer, Text};
use crate::database::{Database, Transaction, Value, with_slugs};
use crate::error::{Error, Result};
use crate::slug::Slug;

/// The `live_until` of a share that does not expire. That of one which has its tombstone is 0.
pub(crate) const NEVER: i64 = i64::MAX;
const MOST_SHARES: i64 = 10_000;
/// How many shares one statement takes.
pub(crate) const BATCH: usize = 200;

pub(crate) struct Rows(pub Database);

/// The row of a share that has no tombstone. Times are microseconds since 1970.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// The version that is shown, or 0 during the first publish.
    pub version: i64,
    /// No version up to this one can be committed any more.
    pub fence: i64,
    pub published_at: i64,
    pub live_until: i64,
}

/// What the database knows of a slug.
#[derive(Clone, Debug)]
pub(crate) enum Standing {
    Unknown,
    /// For good.
    Ended,
    /// It may have expired, though.
    Open(Share),
}

/// Which shares end.
#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    One(&'a Slug),
    OwnedBy(&'a str),
    /// With those whose publish was abandoned, or whose ending was cut short.
    ExpiredAt(Timestamp),
}

/// What a publish writes once its body is stored.
pub(crate) struct Commit<'a> {
    pub version: i64,
    pub title: &'a str,
    pub now: Timestamp,
    /// `None` keeps it.
    pub live_until: Option<i64>,
}

impl<'a> Selection<'a> {
    fn condition(self) -> (&'static str, Value<'a>) {
        match self {
            Self::One(slug) => ("slug = $1", Text(slug.as_str())),
            Self::OwnedBy(owner) => ("owner = $1", Text(owner)),
            Self::ExpiredAt(now) => ("live_until <= $1", micros(now)),
        }
    }
}

fn micros(time: Timestamp) -> Value<'static> {
    Integer(time.as_microsecond())
}

fn slugs(rows: Vec<(String,)>) -> Result<Vec<Slug>> {
    rows.iter().map(|(slug,)| Slug::parse(slug)).collect()
}

impl Rows {
    pub async fn standing(&self, slug: &Slug) -> Result<Standing> {
        let mut standings = self.standings(std::slice::from_ref(slug)).await?;
        Ok(standings.remove(slug).unwrap_or(Standing::Unknown))
    }

    /// Leaves out the slugs that are unknown.
    pub async fn standings(&self, slugs: &[Slug]) -> Result<HashMap<Slug, Standing>> {
        let mut standings = HashMap::new();
        for slugs in slugs.chunks(BATCH) {
            let (marks, values) = with_slugs(&[], slugs);
            let select = format!(
                "SELECT used.slug, coalesce(version, 0), coalesce(fence, 0),
                        coalesce(published_at, 0), coalesce(live_until, 0)
                 FROM oblivio_shares_slugs used LEFT JOIN oblivio_shares share ON share.slug = used.slug
                 WHERE used.slug IN ({marks})"
            );
            let rows: Vec<(String, i64, i64, i64, i64)> = self.0.read(&select, &values).await?;
            for (slug, version, fence, published_at, live_until) in rows {
                let standing = match live_until {
                    0 => Standing::Ended,
                    _ => Standing::Open(Share { version, fence, published_at, live_until }),
                };
                standings.insert(Slug::parse(&slug)?, standing);
            }
        }
        Ok(standings)
    }

    /// The slug, title, `published_at` and `live_until` of each live share, newest first.
    pub async fn of_owner(
        &self,
        owner: &str,
        now: Timestamp,
    ) -> Result<Vec<(String, String, i64, i64)>> {
        let select = "SELECT slug, title, published_at, live_until FROM oblivio_shares
             WHERE owner = $1 AND live_until > $2 AND version > 0 ORDER BY published_at DESC, slug";
        self.0.read(select, &[Text(owner), micros(now)]).await
    }

    /// Also true of a share that is partly ended.
    pub async fn is_owner(&self, owner: &str, slug: &Slug) -> Result<bool> {
        let select = "SELECT slug FROM oblivio_shares WHERE slug = $1 AND owner = $2";
        Ok(!self.0.read::<()>(select, &[Text(slug.as_str()), Text(owner)]).await?.is_empty())
    }

    pub async fn were_ever_used(&self) -> Result<bool> {
        Ok(!self
            .0
            .read::<()>("SELECT slug FROM oblivio_shares_slugs LIMIT 1", &[])
            .await?
            .is_empty())
    }

    /// Makes a row that shows nothing, claims version 1, and expires at `until` unless that is committed.
    pub async fn reserve(
        &self,
        slug: &Slug,
        owner: &str,
        [now, until]: [Timestamp; 2],
    ) -> Result<()> {
        let (slug, mut transaction) = (Text(slug.as_str()), self.0.begin().await?);
        let count = "SELECT count(*) FROM oblivio_shares WHERE owner = $1 AND live_until > $2";
        let counted: Vec<(i64,)> = transaction.rows(count, &[Text(owner), micros(now)]).await?;
        if counted.iter().any(|(count,)| *count >= MOST_SHARES) {
            return Err(Error::TooMany(MOST_SHARES));
        }
        transaction.run("INSERT INTO oblivio_shares_slugs (slug) VALUES ($1)", &[slug]).await?;
        let insert = "INSERT INTO oblivio_shares VALUES ($1, $2, '', 1, 0, 0, 0, $3)";
        transaction.run(insert, &[slug, Text(owner), micros(until)]).await?;
        transaction.commit().await
    }

    /// A version that no other publish has. `None` unless the share is this owner's, and live.
    pub async fn claim(&self, slug: &Slug, owner: &str, now: Timestamp) -> Result<Option<i64>> {
        let update = "UPDATE oblivio_shares SET claimed = claimed + 1
             WHERE slug = $1 AND owner = $2 AND live_until > $3 AND version > 0 RETURNING claimed";
        let rows = self.0.write(update, &[Text(slug.as_str()), Text(owner), micros(now)]).await?;
        Ok(rows.first().map(|&(claimed,)| claimed))
    }

    /// Shows a version. False if the share has ended, or the version is behind the fence.
    pub async fn commit(&self, slug: &Slug, commit: Commit<'_>) -> Result<bool> {
        let update = "UPDATE oblivio_shares
             SET version = $2, fence = $2, title = $3, published_at = $4,
                 live_until = coalesce(nullif($5, 0), live_until)
             WHERE slug = $1 AND fence < $2 AND live_until > $4 RETURNING slug";
        let values = [
            Text(slug.as_str()),
            Integer(commit.version),
            Text(commit.title),
            micros(commit.now),
            Integer(commit.live_until.unwrap_or(0)),
        ];
        Ok(!self.0.write::<()>(update, &values).await?.is_empty())
    }

    /// Sees to it that a version is never committed, unless it has been.
    pub async fn fence(&self, slug: &Slug, version: i64) -> Result<()> {
        // A row that a backup has brought back can have claimed less than the storage holds.
        let update = "UPDATE oblivio_shares
             SET fence = $2, claimed = CASE WHEN claimed < $2 THEN $2 ELSE claimed END
             WHERE slug = $1 AND fence < $2";
        self.0.write::<()>(update, &[Text(slug.as_str()), Integer(version)]).await.map(drop)
    }

    /// Gives a batch of the selected shares their tombstones. Returns how many that were.
    pub async fn entomb(&self, selection: Selection<'_>, now: Timestamp) -> Result<usize> {
        let (condition, value) = selection.condition();
        // The condition stands twice, since Postgres checks only the outer one after waiting for a row.
        let update = format!(
            "UPDATE oblivio_shares SET live_until = 0, title = ''
             WHERE {condition} AND slug IN
                 (SELECT slug FROM oblivio_shares WHERE {condition} AND live_until > 0 LIMIT {BATCH})
             RETURNING slug"
        );
        let mut transaction = self.0.begin().await?;
        let ended = slugs(transaction.rows(&update, &[value]).await?)?;
        stamp(&mut transaction, &ended, now).await?;
        transaction.commit().await?;
        Ok(ended.len())
    }

    /// Gives the time to the tombstones of shares whose rows Oblivio has deleted by itself.
    pub async fn entomb_rowless(&self, slugs: &[Slug], now: Timestamp) -> Result<()> {
        let mut transaction = self.0.begin().await?;
        stamp(&mut transaction, slugs, now).await?;
        transaction.commit().await
    }

    /// The next batch of the selected shares that have a tombstone and still a row.
    pub async fn entombed(
        &self,
        selection: Selection<'_>,
        after: Option<&Slug>,
    ) -> Result<Vec<Slug>> {
        let (condition, value) = selection.condition();
        let select = format!(
            "SELECT slug FROM oblivio_shares WHERE {condition} AND live_until = 0 AND slug > $2
             ORDER BY slug LIMIT {BATCH}"
        );
        slugs(self.0.read(&select, &[value, Text(after.map_or("", Slug::as_str))]).await?)
    }

    pub async fn delete(&self, slugs: &[Slug]) -> Result<()> {
        for slugs in slugs.chunks(BATCH) {
            let (marks, values) = with_slugs(&[], slugs);
            let delete = format!("DELETE FROM oblivio_shares WHERE slug IN ({marks})");
            self.0.write::<()>(&delete, &values).await?;
        }
        Ok(())
    }

    /// The slug at which the last sweep reached its cap, if it did.
    pub async fn swept_to(&self) -> Result<Option<Slug>> {
        let rows: Vec<(String,)> =
            self.0.read("SELECT swept_to FROM oblivio_shares_meta", &[]).await?;
        Ok(rows.first().and_then(|(slug,)| Slug::parse(slug).ok()))
    }

    pub async fn set_swept_to(&self, slug: Option<&Slug>) -> Result<()> {
        let update = "UPDATE oblivio_shares_meta SET swept_to = $1 WHERE swept_to <> $1";
        self.0.write::<()>(update, &[Text(slug.map_or("", Slug::as_str))]).await.map(drop)
    }
}

async fn stamp(transaction: &mut Transaction, slugs: &[Slug], now: Timestamp) -> Result<()> {
    for slugs in slugs.chunks(BATCH) {
        let (marks, values) = with_slugs(&[micros(now)], slugs);
        let update = format!(
            "UPDATE oblivio_shares_slugs SET ended_at = $1 WHERE ended_at IS NULL AND slug IN ({marks})"
        );
        transaction.run(&update, &values).await?;
    }
    Ok(())
}

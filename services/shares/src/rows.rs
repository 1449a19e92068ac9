//! The statements on a share's rows. Each change is conditional, so that processes need no lock.

use std::collections::HashMap;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_service_db::{Database, DbTransaction, Value, values};

use crate::error::{Error, Result};
use crate::slug::Slug;

/// The `live_until` of a share that does not expire. That of a share which is marked as ended is 0.
pub(crate) const NEVER: i64 = i64::MAX;
const MOST_SHARES: i64 = 10_000;
/// How many shares one statement takes.
pub(crate) const BATCH: usize = 200;

pub(crate) struct Rows(pub Database);

/// The row of a share that is not marked as ended. Times are microseconds since 1970.
#[derive(Clone, Debug)]
pub(crate) struct Share {
    /// The version that is shown, or 0 during the first publish.
    pub version: i64,
    /// No version up to this one can be committed any more.
    pub fence: i64,
    pub published_at: i64,
    pub live_until: i64,
    /// What its preview leaves out for lack of a font. `None` if format 1 drew it, maybe with boxes.
    pub preview_gaps: Option<String>,
}

/// A live share in its owner's list.
pub(crate) struct OwnedShare {
    pub slug: String,
    pub title: String,
    pub published_at: i64,
    pub live_until: i64,
}

/// What the database knows of a slug.
#[derive(Clone, Debug)]
pub(crate) enum ShareStatus {
    Unknown,
    /// It never comes back.
    Ended,
    /// Not marked as ended, although it may have expired.
    Open(Share),
}

/// Which shares end.
#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    One(&'a Slug),
    /// Unless a repeat of its first publish has been committed.
    FirstAttempt(&'a Slug),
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
            Self::One(slug) => ("slug = $1", slug.as_str().into()),
            Self::FirstAttempt(slug) => ("slug = $1 AND version <= 1", slug.as_str().into()),
            Self::OwnedBy(owner) => ("owner = $1", owner.into()),
            Self::ExpiredAt(now) => ("live_until <= $1", micros(now)),
        }
    }
}

/// `first` and then the slugs, with the placeholders of the slugs for an `IN (…)`. There must be one.
fn with_slugs<'a>(first: &[Value<'a>], slugs: &'a [Slug]) -> (String, Vec<Value<'a>>) {
    let marks: Vec<_> = (1..=slugs.len()).map(|at| format!("${}", first.len() + at)).collect();
    let slugs = slugs.iter().map(|slug| Value::from(slug.as_str()));
    (marks.join(", "), first.iter().copied().chain(slugs).collect())
}

fn micros(time: Timestamp) -> Value<'static> {
    time.as_microsecond().into()
}

fn slugs(rows: Vec<(String,)>) -> Result<Vec<Slug>> {
    rows.iter().map(|(slug,)| Slug::parse(slug)).collect()
}

impl Rows {
    pub async fn status(&self, slug: &Slug) -> Result<ShareStatus> {
        let mut statuses = self.statuses(std::slice::from_ref(slug)).await?;
        Ok(statuses.remove(slug).unwrap_or(ShareStatus::Unknown))
    }

    /// Leaves out the slugs that are unknown.
    pub fn statuses<'a>(
        &'a self,
        slugs: &'a [Slug],
    ) -> BoxFuture<'a, Result<HashMap<Slug, ShareStatus>>> {
        Box::pin(async move {
            let mut statuses = HashMap::new();
            for slugs in slugs.chunks(BATCH) {
                let (marks, values) = with_slugs(&[], slugs);
                let select = format!(
                "SELECT used.slug, coalesce(version, 0), coalesce(fence, 0),
                        coalesce(published_at, 0), coalesce(live_until, 0), preview_gaps
                 FROM oblivio_shares_slugs used LEFT JOIN oblivio_shares share ON share.slug = used.slug
                 WHERE used.slug IN ({marks})"
            );
                let rows: Vec<(String, i64, i64, i64, i64, _)> =
                    self.0.read(&select, &values).await?;
                for (slug, version, fence, published_at, live_until, preview_gaps) in rows {
                    let status = match live_until {
                        0 => ShareStatus::Ended,
                        _ => ShareStatus::Open(Share {
                            version,
                            fence,
                            published_at,
                            live_until,
                            preview_gaps,
                        }),
                    };
                    statuses.insert(Slug::parse(&slug)?, status);
                }
            }
            Ok(statuses)
        })
    }

    /// The owner's live shares, newest first.
    pub fn of_owner<'a>(
        &'a self,
        owner: &'a str,
        now: Timestamp,
    ) -> BoxFuture<'a, Result<Vec<OwnedShare>>> {
        Box::pin(async move {
            let select = "SELECT slug, title, published_at, live_until FROM oblivio_shares
             WHERE owner = $1 AND live_until > $2 AND version > 0 ORDER BY published_at DESC, slug";
            let rows = self.0.read(select, &values![owner, micros(now)]).await?;
            let share = |(slug, title, published_at, live_until)| OwnedShare {
                slug,
                title,
                published_at,
                live_until,
            };
            Ok(rows.into_iter().map(share).collect())
        })
    }

    /// Also true of a share that is partly ended.
    pub fn is_owner<'a>(&'a self, owner: &'a str, slug: &'a Slug) -> BoxFuture<'a, Result<bool>> {
        Box::pin(async move {
            let select = "SELECT slug FROM oblivio_shares WHERE slug = $1 AND owner = $2";
            Ok(!self.0.read::<()>(select, &values![slug.as_str(), owner]).await?.is_empty())
        })
    }

    pub async fn were_ever_used(&self) -> Result<bool> {
        Ok(!self
            .0
            .read::<()>("SELECT slug FROM oblivio_shares_slugs LIMIT 1", &[])
            .await?
            .is_empty())
    }

    /// Makes a row that shows nothing and expires at `until` unless it is committed, and returns the
    /// version to commit: 1, or a later one if an earlier attempt made the row and has not finished.
    /// `None` if the slug has been published, or has ended.
    pub async fn reserve(
        &self,
        slug: &Slug,
        owner: &str,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<Option<i64>> {
        let (slug, mut transaction) = (slug.as_str(), self.0.begin_write("").await?);
        let take = "INSERT INTO oblivio_shares_slugs (slug) VALUES ($1) ON CONFLICT DO NOTHING RETURNING slug";
        if transaction.all::<(String,)>(take, &values![slug]).await?.is_empty() {
            let update = "UPDATE oblivio_shares SET claimed = claimed + 1
                 WHERE slug = $1 AND live_until > $2 AND version = 0 RETURNING claimed";
            let rows: Vec<(i64,)> = transaction.all(update, &values![slug, micros(now)]).await?;
            transaction.commit().await?;
            return Ok(rows.first().map(|&(claimed,)| claimed));
        }
        let count = "SELECT count(*) FROM oblivio_shares WHERE owner = $1 AND live_until > $2";
        let counted: Vec<(i64,)> = transaction.all(count, &values![owner, micros(now)]).await?;
        if counted.iter().any(|(count,)| *count >= MOST_SHARES) {
            return Err(Error::TooMany(MOST_SHARES));
        }
        let insert = "INSERT INTO oblivio_shares VALUES ($1, $2, '', 1, 0, 0, 0, $3, '')";
        transaction.run(insert, &values![slug, owner, micros(until)]).await?;
        transaction.commit().await?;
        Ok(Some(1))
    }

    /// A version that no other publish has. `None` unless the share is this owner's, and live.
    pub async fn claim(&self, slug: &Slug, owner: &str, now: Timestamp) -> Result<Option<i64>> {
        let update = "UPDATE oblivio_shares SET claimed = claimed + 1
             WHERE slug = $1 AND owner = $2 AND live_until > $3 AND version > 0 RETURNING claimed";
        let rows = self.0.write(update, &values![slug.as_str(), owner, micros(now)]).await?;
        Ok(rows.first().map(|&(claimed,)| claimed))
    }

    /// Shows a version. False if the share has ended, or the version is behind the fence.
    pub async fn commit(&self, slug: &Slug, commit: Commit<'_>) -> Result<bool> {
        let update = "UPDATE oblivio_shares
             SET version = $2, fence = $2, title = $3, published_at = $4, preview_gaps = '',
                 live_until = coalesce(nullif($5, 0), live_until)
             WHERE slug = $1 AND fence < $2 AND live_until > $4 RETURNING slug";
        let values = values![
            slug.as_str(),
            commit.version,
            commit.title,
            micros(commit.now),
            commit.live_until.unwrap_or(0),
        ];
        Ok(!self.0.write::<()>(update, &values).await?.is_empty())
    }

    /// Does nothing unless the share still shows this version.
    pub async fn set_preview_gaps(&self, slug: &Slug, version: i64, gaps: &str) -> Result<()> {
        let update = "UPDATE oblivio_shares SET preview_gaps = $3
             WHERE slug = $1 AND version = $2 AND live_until > 0";
        self.0.write::<()>(update, &values![slug.as_str(), version, gaps]).await?;
        Ok(())
    }

    /// Keeps a version from ever being committed, unless it already is.
    pub async fn fence(&self, slug: &Slug, version: i64) -> Result<()> {
        // A row that a backup has brought back can have claimed less than the storage holds.
        let update = "UPDATE oblivio_shares
             SET fence = $2, claimed = CASE WHEN claimed < $2 THEN $2 ELSE claimed END
             WHERE slug = $1 AND fence < $2";
        self.0.write::<()>(update, &values![slug.as_str(), version]).await?;
        Ok(())
    }

    /// Marks a batch of the selected shares as ended, and returns how many.
    pub async fn mark_ended(&self, selection: Selection<'_>, now: Timestamp) -> Result<usize> {
        let (condition, value) = selection.condition();
        // The condition stands twice, since Postgres checks only the outer one after waiting for a row.
        let update = format!(
            "UPDATE oblivio_shares SET live_until = 0, title = '', preview_gaps = ''
             WHERE {condition} AND slug IN
                 (SELECT slug FROM oblivio_shares WHERE {condition} AND live_until > 0 LIMIT {BATCH})
             RETURNING slug"
        );
        let mut transaction = self.0.begin_write("").await?;
        let ended = slugs(transaction.all(&update, &[value]).await?)?;
        set_ended_at(&mut transaction, &ended, now).await?;
        transaction.commit().await?;
        Ok(ended.len())
    }

    /// Records when shares ended whose rows Oblivio has deleted by itself.
    pub async fn record_end_time(&self, slugs: &[Slug], now: Timestamp) -> Result<()> {
        let mut transaction = self.0.begin_write("").await?;
        set_ended_at(&mut transaction, slugs, now).await?;
        Ok(transaction.commit().await?)
    }

    /// The next batch of the selected shares that are marked as ended and still have a row.
    pub async fn marked_ended(
        &self,
        selection: Selection<'_>,
        after: Option<&Slug>,
    ) -> Result<Vec<Slug>> {
        let (condition, value) = selection.condition();
        let select = format!(
            "SELECT slug FROM oblivio_shares WHERE {condition} AND live_until = 0 AND slug > $2
             ORDER BY slug LIMIT {BATCH}"
        );
        slugs(self.0.read(&select, &values![value, after.map_or("", Slug::as_str)]).await?)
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
        self.0.write::<()>(update, &values![slug.map_or("", Slug::as_str)]).await?;
        Ok(())
    }
}

async fn set_ended_at(
    transaction: &mut DbTransaction<'_>,
    slugs: &[Slug],
    now: Timestamp,
) -> Result<()> {
    for slugs in slugs.chunks(BATCH) {
        let (marks, values) = with_slugs(&[micros(now)], slugs);
        let update = format!(
            "UPDATE oblivio_shares_slugs SET ended_at = $1 WHERE ended_at IS NULL AND slug \
             IN ({marks})"
        );
        transaction.run(&update, &values).await?;
    }
    Ok(())
}

//! Why a call failed.

/// A failure. Its message names no person, and holds no slug and no text of a share.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is wrong. Nothing changed.
    #[error("{0}")]
    Invalid(String),
    /// The slug does not have the form of one.
    #[error(
        "this is not a slug, which has 32 digits and letters from a to f; check that it \
         was copied whole"
    )]
    IllFormedSlug,
    /// No share ever had the slug, or the share is someone else's.
    #[error(
        "no share has this slug; check it, and that you are signed in as its author to change it"
    )]
    NotFound,
    /// It was revoked, has expired or has lost its owner.
    #[error("this share has ended: it was revoked, has expired, or its author's account is gone")]
    Ended,
    /// The author's account is suspended or erased.
    #[error("this account is suspended or erased, so it cannot publish")]
    Suspended,
    /// The author has as many live shares as one may have.
    #[error("an account can have {0} shares; revoke one first")]
    TooMany(i64),
    /// A later change came first, or this one took longer than [`Options::grace`](crate::Options::grace).
    #[error("the share changed while this was being stored; send it again")]
    Overtaken,
    /// An option is wrong, or the database and the storage do not belong together.
    #[error("{0}")]
    Setup(String),
    /// The folder or the bucket failed.
    #[error("the shares' storage failed: {0}")]
    Storage(#[from] oblivio::connect::Error),
    /// The database failed.
    #[error("the shares' database failed: {0}")]
    Database(#[from] sqlx::Error),
    /// The policy does not include `shares`, or Oblivio cannot tell whether the author is suspended.
    #[error(transparent)]
    Oblivio(#[from] oblivio::Error),
    /// A preview could not be drawn.
    #[error("the drawing failed: {0}")]
    Drawing(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether the same would happen with any other share.
    pub(crate) fn affects_all_shares(&self) -> bool {
        match self {
            Self::Storage(error) => error.is_outage(),
            Self::Drawing(_) => false,
            _ => true,
        }
    }
}

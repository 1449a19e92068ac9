//! The calls that need no handle: drafting a policy, and checking one that may not be usable.

use std::path::Path;

use oblivio_draft::Draft;

use crate::checked::Checked;
use crate::commands::{self, CheckOptions};
use crate::error::Result;

/// Holds the policy at `path` against the live schema, and against the state if there is one, and
/// tries each store and provider. Reads only a few values of each identifier, and changes nothing.
pub async fn check(path: impl AsRef<Path>) -> Result<Checked> {
    check_with(path, &CheckOptions::default()).await
}

/// As [`check`], with options.
pub async fn check_with(path: impl AsRef<Path>, options: &CheckOptions) -> Result<Checked> {
    commands::check_with(path.as_ref(), options).await
}

/// Drafts a policy that is to be saved at `path`, from the schema and a sample of the data
/// at `url`, which may be `env:NAME`. It changes nothing. The accounts are in the table `subject`,
/// if that is given.
pub async fn draft(
    url: Option<&str>,
    subject: Option<&str>,
    path: impl AsRef<Path>,
) -> Result<Draft> {
    commands::draft(url, subject, path.as_ref()).await
}

/// Gives the text of the policy at `path` with rules for what a migration has added, and with a
/// line under `[review]` for those and for what it has removed. Nothing else in it changes, and
/// nothing is saved. The database is the policy's, unless `url` is given.
pub async fn update_draft(url: Option<&str>, path: impl AsRef<Path>) -> Result<Draft> {
    commands::update_draft(url, path.as_ref()).await
}

//! The handle that every call goes through.

use std::sync::Arc;

use oblivio::connect::Files;
use oblivio::{Gate, Oblivio};

use crate::database::Database;
use crate::error::Result;
use crate::objects::Objects;
use crate::options::Options;
use crate::preview::Studio;
use crate::rows::Rows;
use crate::schema;
use crate::slug::Slug;

/// An application's shares. Clones are cheap, and any number of processes can have them open.
///
/// A call that is dropped half-way is like a crash: nothing half-made is shown, and the
/// [sweep](Shares::sweep) clears up.
#[derive(Clone)]
pub struct Shares(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    /// For its clock and its log. It lacks the part, which holds this.
    pub oblivio: Oblivio,
    pub gate: Gate,
    pub rows: Rows,
    pub objects: Objects,
    /// `None` if there are no previews.
    pub studio: Option<Studio>,
    pub options: Options,
}

impl std::fmt::Debug for Shares {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Shares").field(&self.0.options).finish()
    }
}

impl Shares {
    /// Makes the library's tables in the policy's database, and adds its part to `oblivio`, whose
    /// policy must say `include = ["shares"]`. From then on an erasure ends the account's shares.
    ///
    /// The clock and the log are those that `oblivio` has now.
    pub async fn open(
        oblivio: &mut Oblivio,
        files: impl Files + 'static,
        options: Options,
    ) -> Result<Self> {
        let options = options.settled()?;
        let studio = Studio::new(&options)?;
        // Tried first, so that a policy which does not include the part gets no tables.
        drop(oblivio.clone().with_part(crate::part::rules())?);
        let gate = oblivio.gate().await?;
        let rows = Rows(Database::new(oblivio.pool())?);
        let (installation, state) = (schema::migrate(&rows.0).await?, oblivio.public_key().await?);
        let objects = Objects { files: Box::new(files), installation, state };
        objects.adopt(!rows.were_ever_used().await?).await?;
        objects.ensure_ours().await?;
        let inner = Inner { oblivio: oblivio.clone(), gate, rows, objects, studio, options };
        let shares = Self(Arc::new(inner));
        *oblivio = oblivio.clone().with_part(shares.part())?;
        Ok(shares)
    }

    /// Waits until no preview is being drawn or waits to be.
    pub async fn settle(&self) {
        if let Some(studio) = &self.0.studio {
            studio.settle().await;
        }
    }

    /// Finishes the drawings that have begun, leaves those that wait to the next sweep, and closes the
    /// connections. Stop the server and Oblivio's worker first.
    pub async fn close(&self) {
        if let Some(studio) = &self.0.studio {
            studio.close().await;
        }
        self.0.rows.0.close().await;
    }

    pub(crate) fn page_url(&self, slug: &Slug) -> String {
        format!("{}/s/{slug}", self.0.options.base_url)
    }

    /// An account's key as it is stored, whatever its standing.
    pub(crate) async fn owner(&self, id: &str) -> Result<String> {
        Ok(self.0.gate.check_account(id).await?.subject.unwrap_or_else(|| id.to_owned()))
    }

    pub(crate) fn warn(&self, what: &str, cause: impl std::fmt::Display) {
        self.0.oblivio.warn(format!("{what}: {cause}"));
    }
}

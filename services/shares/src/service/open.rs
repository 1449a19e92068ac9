//! Opens the shares: their tables, their storage and their part of the policy.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use oblivio::Oblivio;
use oblivio::connect::Files;
use oblivio_service_db::Database;

use super::{Inner, Shares, part};
use crate::error::{Error, Result};
use crate::objects::Objects;
use crate::options::Options;
use crate::preview::Renderer;
use crate::rows::Rows;
use crate::schema;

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
        Self::open_boxed(oblivio, Box::new(files), options).await
    }

    fn open_boxed(
        oblivio: &mut Oblivio,
        files: Box<dyn Files>,
        options: Options,
    ) -> BoxFuture<'_, Result<Self>> {
        Box::pin(async move {
            let options = options.validated()?;
            let renderer = Renderer::new(&options)?;
            // Tried first, so that a policy which does not include the part gets no tables.
            drop(oblivio.clone().with_part(part::rules())?);
            let gate = oblivio.gate().await?;
            let rows = Rows(Database::new(oblivio.pool()));
            if !rows.0.is_supported() {
                return Err(Error::Setup("shares need a policy on SQLite or Postgres".into()));
            }
            let (installation, state) =
                (schema::migrate(&rows.0).await?, oblivio.public_key().await?);
            let objects = Objects { files, installation, state };
            objects.adopt(!rows.were_ever_used().await?).await?;
            objects.ensure_ours().await?;
            let inner = Inner { oblivio: oblivio.clone(), gate, rows, objects, renderer, options };
            let shares = Self(Arc::new(inner));
            *oblivio = oblivio.clone().with_part(shares.part())?;
            Ok(shares)
        })
    }
}

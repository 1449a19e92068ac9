//! Joins the notebook's tables, Oblivio and the shares.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use oblivio::{Gate, Oblivio};
use oblivio_shares::{Options, Shares};
use sqlx::SqlitePool;

use crate::data::DataFolder;
use crate::flags::Flags;
use crate::oidc::Provider;
use crate::scrub::Scrubber;
use crate::{database, log};

/// What the routes and the worker share.
pub struct App {
    pub pool: SqlitePool,
    pub oblivio: Oblivio,
    pub gate: Gate,
    pub shares: Shares,
    pub provider: Option<Provider>,
    /// `--dev-signin`.
    pub trusts_any_sub: bool,
    pub window: Duration,
}

impl App {
    /// `url` is where people reach the notebook.
    pub async fn open(flags: &Flags, url: &str) -> Result<Self> {
        let data = DataFolder::open(&flags.data)?;
        let pool = database::open(&data.database()).await?;

        let scrubber = Arc::new(Scrubber::new(pool.clone()));
        let mut oblivio = Oblivio::open(data.write_policy(flags.window)?)?
            .on_notice(log::notice)
            .on_event(move |event| {
                let scrubber = Arc::clone(&scrubber);
                async move { scrubber.hear(event).await }
            });

        let mut options = Options::new(url);
        options.site_name = "Notebook".to_owned();
        options.fonts = flags.fonts.clone();
        // This adds the shares' part to the policy, so it comes before any clone of the handle.
        let shares = Shares::open(&mut oblivio, oblivio::connect::folder(data.objects()), options)
            .await
            .context("cannot open the shares")?;

        let client = flags.oidc_issuer.clone().zip(flags.oidc_client_id.clone());
        Ok(Self {
            pool,
            gate: oblivio.gate().await.context("cannot open Oblivio's state")?,
            oblivio,
            shares,
            provider: client.map(|(issuer, id)| Provider::new(issuer, id, format!("{url}/"))),
            trusts_any_sub: flags.dev_signin,
            window: flags.window.length(),
        })
    }

    pub async fn close(&self) {
        self.shares.close().await;
        self.pool.close().await;
    }
}

//! Joins the notebook's tables, Oblivio, the shares and sync.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use oblivio::{EraseOptions, Gate, Oblivio};
use oblivio_shares::{Options, Shares};
use oblivio_sync::server::Server;
use sqlx::SqlitePool;
use tokio::sync::Mutex;

use crate::data::DataFolder;
use crate::flags::Flags;
use crate::oidc::Provider;
use crate::scrub::Scrubber;
use crate::sync::maintenance::purge_empty_projects;
use crate::{database, log, sync};

/// What the routes and the worker share.
pub struct App {
    pub pool: SqlitePool,
    pub oblivio: Oblivio,
    pub gate: Gate,
    pub shares: Shares,
    pub sync: Server,
    /// Held from seeing that the caller is in a project until its members have changed.
    pub changing_members: Mutex<()>,
    /// The case and the time of each recent request for deletion, by the digest of the session that
    /// made it. Held while a request is made, so that its repeat waits for it.
    pub recent_requests: Mutex<HashMap<String, (String, Instant)>>,
    pub scrubber: Arc<Scrubber>,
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

        let mut oblivio = Oblivio::open(data.write_policy(flags.window)?)?.on_notice(log::notice);

        let mut options = Options::new(url);
        options.site_name = "Notebook".to_owned();
        options.fonts = flags.fonts.clone();
        // This adds the shares' part to the policy, so it comes before any clone of the handle.
        let shares = Shares::open(&mut oblivio, oblivio::connect::folder(data.objects()), options)
            .await
            .context("cannot open the shares")?;

        let sync = sync::open(pool.clone()).await.context("cannot open the synced rows")?;
        let scrubber = Arc::new(Scrubber::new(pool.clone()));
        let oblivio = follow_erasures(oblivio, &sync, &scrubber)?;

        let client = flags.oidc_issuer.clone().zip(flags.oidc_client_id.clone());
        Ok(Self {
            pool,
            gate: oblivio.gate().await.context("cannot open Oblivio's state")?,
            oblivio,
            shares,
            sync,
            changing_members: Mutex::default(),
            recent_requests: Mutex::default(),
            scrubber,
            provider: client.map(|(issuer, id)| Provider::new(issuer, id, format!("{url}/"))),
            trusts_any_sub: flags.dev_signin,
            window: flags.window.length(),
        })
    }

    /// It comes before the first request, so that no device is given what was erased.
    pub async fn after_restore(&self) -> Result<()> {
        self.sync.after_restore().await.context("cannot have the devices start over")?;
        let replayed = self.oblivio.replay(&EraseOptions::default()).await;
        let reports = replayed.context("cannot look for what the backup brought back")?.reports;
        for report in reports {
            let case = report.case.unwrap_or_default();
            if let Some(error) = report.error {
                bail!("cannot erase case {case} again: {error}");
            }
            for words in report.refused.iter().chain(&report.warnings) {
                log::line(format_args!("case {case}: {words}"));
            }
        }
        Ok(())
    }

    pub async fn close(&self) {
        self.shares.close().await;
        // This closes the pool too.
        self.sync.close().await;
    }
}

/// Adds sync's part to the policy. Subscribers run in the order added, so the emptied projects are
/// gone before the database is rewritten.
fn follow_erasures(oblivio: Oblivio, sync: &Server, scrubber: &Arc<Scrubber>) -> Result<Oblivio> {
    let shared = (sync.clone(), Arc::clone(scrubber));
    let oblivio = sync.attach(oblivio, move |_, _| {
        let (sync, scrubber) = shared.clone();
        async move { Ok(purge_empty_projects(&sync, &scrubber).await?) }
    })?;
    let scrubber = Arc::clone(scrubber);
    Ok(oblivio.on_event(move |event| {
        let scrubber = Arc::clone(&scrubber);
        async move { scrubber.on_event(event).await }
    }))
}

//! A small application with sign-in, sync, public shares and account deletion.

mod accounts;
mod app;
mod data;
mod database;
mod flags;
mod folding;
mod handle;
mod log;
mod oidc;
mod period;
mod routes;
mod scrub;
mod sessions;
mod sync;
mod worker;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::flags::Flags;

/// How long a client may take over a request's head, over its body, and over each write.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);

#[tokio::main]
async fn main() -> ExitCode {
    let flags = Flags::parse().checked().unwrap_or_else(|error| error.exit());
    match run(flags).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::line(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

async fn run(flags: Flags) -> Result<()> {
    let termination = oblivio_http::termination().context("cannot listen for signals")?;
    let listener = TcpListener::bind(flags.listen).await.with_context(|| {
        format!("cannot listen on {}; choose another address with --listen", flags.listen)
    })?;
    let address = format!("http://{}", listener.local_addr()?);
    let app = Arc::new(App::open(&flags, flags.url.as_ref().unwrap_or(&address)).await?);
    if flags.after_restore {
        app.after_restore().await?;
    }
    if !app.trusts_any_sub && app.provider.is_none() {
        log::line("nobody can sign in; give --oidc-issuer and --oidc-client-id, or --dev-signin");
    }

    // Each has a task of its own, so that a long sweep delays no erasure.
    let (mut tasks, stop, tick) = (JoinSet::new(), CancellationToken::new(), flags.tick.length());
    let stopped = || stop.clone().cancelled_owned();
    let router = routes::router(Arc::clone(&app));
    tasks.spawn(oblivio_http::serve((listener, router), CLIENT_TIMEOUT, log::line, stopped()));
    tasks.spawn(worker::run(Arc::clone(&app), tick, stop.clone()));
    let (sweeper, end) = (Arc::clone(&app), stopped());
    tasks.spawn(async move { sweeper.shares.sweep_every(tick, end).await });
    let _ = writeln!(std::io::stdout(), "The notebook is at {address}");

    // Only a panic ends a task early. To go on without the worker would be to take requests for
    // deletion that nobody carries out.
    let early = tokio::select! {
        () = termination => None,
        ended = tasks.join_next() => ended,
    };
    stop.cancel();
    app.sync.stop_waiting();
    tasks.join_all().await;
    app.close().await;
    early.unwrap_or(Ok(())).context("a task failed; start the notebook again")
}

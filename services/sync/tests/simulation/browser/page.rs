//! Chromium on a site that has the real server's routes, and the files of `packages/sync`.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, Redirect};
use axum::routing::{any, get};
use oblivio_sync::server::{Options, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use oblivio_testkit::{Backend, Browser, Scratch, repository_path};
use serde_json::{Value, json};
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::task::block_in_place;

pub struct Page {
    pub browser: Browser,
    pub url: String,
    pub server: Server,
    pub runtime: Runtime,
    pub db: Scratch,
    /// Everyone else's token is their id.
    signed_out: Arc<Mutex<BTreeSet<String>>>,
}

/// As in `packages/sync/test/setting.js`, whose clients lack the field `later`.
fn schema() -> Result<Schema> {
    let notes = Table::private("notes").field("text", Kind::Text).field("later", Kind::Text);
    Ok(Schema::new([notes.field("size", Kind::Number).field("extra", Kind::Json)])?)
}

fn files() -> Router {
    let script = async |Path((folder, file)): Path<(String, String)>| {
        let text = std::fs::read(repository_path("packages/sync").join(folder).join(file));
        let headers = [(header::CONTENT_TYPE, "text/javascript")];
        text.map(|text| (headers, text)).map_err(|_| StatusCode::NOT_FOUND)
    };
    Router::new()
        .route("/", get(Html("<!doctype html><title>Sync</title>")))
        .route("/package/{folder}/{file}", get(script))
        .route("/moved/sync/pull", any(async || Redirect::temporary("/sync/pull")))
}

impl Page {
    /// None if the tests in a browser are skipped.
    pub fn start() -> Result<Option<Self>> {
        let Some(browser) = Browser::start()? else { return Ok(None) };
        let (db, runtime) = (Scratch::new(Backend::Sqlite)?, crate::runtime()?);
        let signed_out = Arc::<Mutex<BTreeSet<String>>>::default();
        let (server, url) = runtime.block_on(async {
            let file = SqliteConnectOptions::new().filename(db.file().context("no file")?);
            let pool = SqlitePool::connect_with(file.journal_mode(SqliteJournalMode::Wal)).await?;
            let server = Server::open(schema()?, Sql::new(pool), Options::default()).await?;
            let signed_out = Arc::clone(&signed_out);
            let routes = server.router(move |request| {
                let header = request.headers.get("authorization").and_then(|it| it.to_str().ok());
                let user = header.and_then(|header| header.strip_prefix("Bearer "));
                let user = user.filter(|user| !signed_out.lock().unwrap().contains(*user));
                std::future::ready(Ok(user.map(str::to_owned)))
            });
            let listener = TcpListener::bind("127.0.0.1:0").await?;
            let url = format!("http://{}", listener.local_addr()?);
            let (patience, stop) = (Duration::from_secs(30), std::future::pending());
            let site = (listener, routes.merge(files()));
            tokio::spawn(oblivio_http::serve(site, patience, drop, stop));
            anyhow::Ok((server, url))
        })?;
        browser.open(&url)?;
        Ok(Some(Self { browser, url, server, runtime, db, signed_out }))
    }

    /// Calls a function of a module in `packages/sync/test`.
    pub fn call(&self, module: &str, function: &str, arguments: Value) -> Result<Value> {
        let script = format!(
            "import('/package/test/{module}.js').then(it => it[{}](...{arguments}))
                .then(value => ({{ value }}), error => ({{ failure: `${{error}} ${{error?.stack}}` }}))",
            json!(function)
        );
        let place = || format!("in {module}.js, {function}");
        let mut outcome = block_in_place(|| self.browser.evaluate(&script)).with_context(place)?;
        ensure!(outcome["failure"].is_null(), "{}: {}", place(), outcome["failure"]);
        Ok(outcome["value"].take())
    }

    /// Calls each function that the module exports, on a fresh page.
    pub fn pass_all_of(&self, module: &str) -> Result<()> {
        let names = format!("import('/package/test/{module}.js').then(Object.keys)");
        let names: Vec<String> = serde_json::from_value(self.browser.evaluate(&names)?)?;
        ensure!(!names.is_empty(), "{module}.js exports no test");
        let mut failures = Vec::new();
        for name in names {
            self.browser.open(&self.url)?;
            failures.extend(self.call(module, &name, json!([])).err());
        }
        ensure!(failures.is_empty(), "{failures:#?}");
        Ok(())
    }

    pub fn delete_user(&self, user: &str) -> Result<()> {
        self.signed_out.lock().unwrap().insert(user.to_owned());
        ensure!(self.runtime.block_on(self.server.delete_user(user))?.found);
        Ok(())
    }
}

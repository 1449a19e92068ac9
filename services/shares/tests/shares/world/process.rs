//! The application, with a runtime of its own. Dropping it stops every task where it stands, as a kill does.

use anyhow::{Result, ensure};
use axum::Router;
use axum::http::request::Parts;
use oblivio::{Oblivio, RequestOptions, Worked};
use oblivio_shares::{Author, Options, Shares, Swept};
use oblivio_testkit::Call;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use super::World;
use crate::traps::{Trapped, Traps};

pub struct Process<'a> {
    runtime: Runtime,
    pub world: &'a World,
    pub oblivio: Oblivio,
    pub shares: Shares,
    pub traps: Traps,
    pub url: String,
}

/// Takes the token for the account's key, and a header of JSON for the handle.
async fn auth(parts: Parts) -> Result<Option<Author>, oblivio::BoxError> {
    let Some(id) = oblivio_http::bearer(&parts.headers) else { return Ok(None) };
    let handle =
        parts.headers.get("x-handle").map(|handle| serde_json::from_slice(handle.as_bytes()));
    Ok(Some(Author::new(id, handle.transpose()?.unwrap_or(format!("user{id}")))))
}

impl World {
    pub fn start(&self) -> Result<Process<'_>> {
        self.start_with(|_| {})
    }

    pub fn start_with(&self, adjust: impl FnOnce(&mut Options)) -> Result<Process<'_>> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let (mut oblivio, traps) = (self.oblivio()?, Traps::default());
        let mut options = Options::new("https://notes.example/");
        // Pictures and logs must not depend on the machine.
        options.system_fonts = false;
        adjust(&mut options);
        let files = Trapped(self.files()?, traps.clone());
        let shares = runtime.block_on(Shares::open(&mut oblivio, files, options))?;
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0"))?;
        let url = format!("http://{}", listener.local_addr()?);
        let router =
            Router::new().merge(shares.router(auth)).nest("/teams/{team}", shares.router(auth));
        let patience = std::time::Duration::from_secs(60);
        runtime.spawn(oblivio_http::serve(
            (listener, router),
            patience,
            drop,
            std::future::pending(),
        ));
        Ok(Process { runtime, world: self, oblivio, shares, traps, url })
    }
}

impl Process<'_> {
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    pub fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> tokio::task::JoinHandle<T> {
        self.runtime.spawn(work)
    }

    /// `line` is a method and a path.
    pub fn call(&self, line: &str) -> Call {
        let (method, path) = line.split_once(' ').unwrap();
        Call::new(method, &format!("{}{path}", self.url))
    }

    pub fn post(&self, owner: &str, body: Value) -> Call {
        self.call("POST /api/publish").bearer(owner).json(body)
    }

    pub fn revoke(&self, owner: &str, slug: &str) -> Call {
        self.call(&format!("DELETE /api/shares/{slug}")).bearer(owner)
    }

    /// Publishes, and waits for the preview.
    pub fn publish(&self, owner: &str, title: &str) -> Result<String> {
        self.publish_this(owner, json!({ "title": title, "body": format!("On {title}") }))
    }

    pub fn publish_this(&self, owner: &str, body: Value) -> Result<String> {
        let slug = self.post(owner, body).expect(201)?.member("slug")?;
        self.settle();
        Ok(slug)
    }

    pub fn settle(&self) {
        self.run(self.shares.settle());
    }

    pub fn sweep(&self) -> Result<Swept> {
        Ok(self.run(self.shares.sweep())?)
    }

    /// Asks for a deletion with this window.
    pub fn request(&self, id: &str, window: &str) -> Result<()> {
        let mut options = RequestOptions::default();
        options.window = Some(window.to_owned());
        self.run(self.oblivio.request(id, &options))?;
        Ok(())
    }

    /// The worker, and then the sweep.
    pub fn tick(&self) -> Result<Worked> {
        let worked = self.run(self.oblivio.work_once())?;
        self.sweep().map(|_| worked)
    }

    /// The snapshot, the preview and the page.
    pub fn reads(&self, slug: &str) -> [Call; 3] {
        [format!("/api/snapshots/{slug}"), format!("/api/og/{slug}.png"), format!("/s/{slug}")]
            .map(|path| self.call(&format!("GET {path}")))
    }

    pub fn ensure_reads(&self, slug: &str, status: u16) -> Result<()> {
        let caching =
            if status == 200 { "public, max-age=30, must-revalidate" } else { "no-store" };
        for read in self.reads(slug) {
            let answer = read.expect(status)?;
            ensure!(answer.header("cache-control") == Some(caching), "cached wrongly: {answer:?}");
        }
        Ok(())
    }

    /// It shows this title, and has one body, one preview and no other object.
    pub fn ensure_whole(&self, slug: &str, title: &str) -> Result<()> {
        self.ensure_reads(slug, 200)?;
        let snapshot = self.run(self.shares.snapshot(slug))?;
        ensure!(snapshot.title == title, "wanted {title}, but {snapshot:?}");
        let mut objects = self.world.objects_of(slug)?;
        objects.dedup();
        let is_pair = matches!(&objects[..], [json, png] if json.replace(".json", ".png") == *png);
        ensure!(is_pair, "{title} has {objects:?}");
        Ok(())
    }

    /// It answers 410, and nothing is left of it but its tombstone.
    pub fn ensure_gone(&self, slug: &str) -> Result<()> {
        self.ensure_reads(slug, 410)?;
        let objects = self.world.objects_of(slug)?;
        ensure!(objects.is_empty(), "an ended share has {objects:?}");
        let rows = self
            .world
            .column(&format!("SELECT owner FROM oblivio_shares WHERE slug = '{slug}'"))?;
        ensure!(rows.is_empty(), "an ended share has a row");
        ensure!(self.world.has_tombstone(slug)?, "an ended share has no tombstone");
        Ok(())
    }
}

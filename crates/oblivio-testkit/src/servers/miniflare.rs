//! Cloudflare's emulator of R2.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use super::Minio;
use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised};

/// It cannot make a bucket once it runs.
const BUCKETS: usize = 16;

/// Miniflare, with [`Minio`]'s keys.
pub struct Miniflare {
    server: Supervised,
    taken: AtomicUsize,
}

impl Miniflare {
    /// The process's server, started on the first call. None if its tests are skipped.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<Miniflare> = Shared::new();
        if !crate::runs_slow_test() {
            return Ok(None);
        }
        SHARED.get("Miniflare", PROGRAM, || {
            let server = Supervised::start(recipe, |server| answers(server.port(), "/"))?;
            Ok(Self { server, taken: AtomicUsize::new(0) })
        })
    }

    /// Where it speaks S3.
    pub fn endpoint(&self) -> String {
        format!("http://127.0.0.1:{}/cdn-cgi/local/r2/s3", self.server.port())
    }

    /// The name of a bucket that no test has had.
    pub(crate) fn take_bucket(&self) -> Result<String> {
        let number = self.taken.fetch_add(1, Ordering::Relaxed);
        ensure!(number < BUCKETS, "Miniflare needs more buckets");
        Ok(bucket_name(number))
    }
}

/// A Node that can `require("miniflare")`.
const PROGRAM: &str = "test-miniflare";

fn bucket_name(number: usize) -> String {
    format!("bucket-{number}")
}

fn recipe(port: u16) -> Result<Recipe> {
    let keys = serde_json::json!({ "accessKeyId": Minio::ACCESS_KEY, "secretAccessKey": Minio::SECRET_KEY });
    let bucket =
        |name: String| (name.clone(), serde_json::json!({ "id": name, "s3Credentials": keys }));
    let options = serde_json::json!({
        "host": "127.0.0.1",
        "port": port,
        // Or it would ask the internet where this machine is.
        "cf": false,
        "modules": true,
        "script": "export default { fetch: () => new Response() }",
        "r2Buckets": serde_json::Map::from_iter((0..BUCKETS).map(bucket_name).map(bucket)),
    });
    // Only an orderly exit stops the runtime that it starts.
    let script = format!(
        "const {{ Miniflare, convertV4MiniflareOptions }} = require('miniflare');
         process.on('SIGQUIT', () => process.exit());
         new Miniflare(convertV4MiniflareOptions({options}));"
    );
    Ok(Recipe {
        files: vec![("serve.cjs", script)],
        prepare: "true".to_owned(),
        serve: format!("env HOME=\"$PWD\" TMPDIR=\"$PWD\" {} serve.cjs", shell_word(PROGRAM)?),
    })
}

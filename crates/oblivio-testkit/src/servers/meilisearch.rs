//! A Meilisearch server.

use anyhow::Result;

use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised};

/// Meilisearch, which asks for a key.
pub struct Meilisearch(Supervised);

impl Meilisearch {
    /// The master key.
    pub const KEY: &str = "test-master-key-0123456789";

    /// The process's server, started on the first call. None if its tests are skipped.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<Meilisearch> = Shared::new();
        SHARED.get("Meilisearch", PROGRAM, || {
            Supervised::start(recipe, |server| answers(server.port(), "/health")).map(Self)
        })
    }

    /// Such as `http://127.0.0.1:7700`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.0.port())
    }
}

const PROGRAM: &str = "meilisearch";

fn recipe(port: u16) -> Result<Recipe> {
    let program = shell_word(PROGRAM)?;
    let key = Meilisearch::KEY;
    Ok(Recipe {
        files: Vec::new(),
        prepare: "true".to_owned(),
        serve: format!(
            "{program} --no-analytics --http-addr 127.0.0.1:{port} --master-key {key} \
               --log-level WARN"
        ),
    })
}

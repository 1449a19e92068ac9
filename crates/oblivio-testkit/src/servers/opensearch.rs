//! An OpenSearch server.

use anyhow::Result;

use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised, free_port};

/// One node of OpenSearch. It has no security plugin, so it asks for no password.
pub struct OpenSearch(Supervised);

impl OpenSearch {
    /// The process's server, started on the first call. None if its tests are skipped, as they
    /// are outside the slow suites.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<OpenSearch> = Shared::new();
        if !crate::runs_slow_test() {
            return Ok(None);
        }
        SHARED.get("OpenSearch", PROGRAM, || {
            Supervised::start(recipe, |server| {
                answers(server.port(), "/_cluster/health?wait_for_status=yellow")
            })
            .map(Self)
        })
    }

    /// Such as `http://127.0.0.1:9200`.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.0.port())
    }
}

const PROGRAM: &str = "test-opensearch";

fn recipe(port: u16) -> Result<Recipe> {
    let program = shell_word(PROGRAM)?;
    let transport = free_port()?;
    Ok(Recipe {
        files: Vec::new(),
        prepare: "mkdir tmp".to_owned(),
        // The optimizing compiler is left out, since it costs more than a short run gains.
        serve: format!(
            "env OPENSEARCH_TMPDIR=\"$PWD/tmp\" \
               OPENSEARCH_JAVA_OPTS='-Xms512m -Xmx512m -XX:TieredStopAtLevel=1' \
               {program} -Ediscovery.type=single-node -Enetwork.host=127.0.0.1 \
               -Ehttp.port={port} -Etransport.port={transport} \
               -Epath.data=\"$PWD/data\" -Epath.logs=\"$PWD/logs\" \
               -Ecluster.routing.allocation.disk.threshold_enabled=false"
        ),
    })
}

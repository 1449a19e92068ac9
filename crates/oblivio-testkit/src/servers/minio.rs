//! An S3 server.

use anyhow::Result;

use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised};

/// MinIO, which checks signatures. Use path-style URLs and any region.
pub struct Minio(Supervised);

impl Minio {
    /// The name of the key that may do everything.
    pub const ACCESS_KEY: &str = "test-access-key";
    /// That key's secret.
    pub const SECRET_KEY: &str = "test-secret-key-0123456789";

    /// The process's server, started on the first call. None if its tests are skipped.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<Minio> = Shared::new();
        SHARED.get("MinIO", PROGRAM, || {
            Supervised::start(recipe, |server| answers(server.port(), "/minio/health/cluster"))
                .map(Self)
        })
    }

    /// Such as `http://127.0.0.1:9000`.
    pub fn endpoint(&self) -> String {
        format!("http://127.0.0.1:{}", self.0.port())
    }
}

const PROGRAM: &str = "minio";

fn recipe(port: u16) -> Result<Recipe> {
    let program = shell_word(PROGRAM)?;
    let (user, password) = (Minio::ACCESS_KEY, Minio::SECRET_KEY);
    Ok(Recipe {
        files: Vec::new(),
        prepare: "true".to_owned(),
        serve: format!(
            "env HOME=\"$PWD\" MINIO_ROOT_USER={user} MINIO_ROOT_PASSWORD={password} \
               MINIO_UPDATE=off MINIO_BROWSER=off MINIO_CALLHOME_ENABLE=off \
               {program} server data --address 127.0.0.1:{port}"
        ),
    })
}

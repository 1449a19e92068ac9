//! An S3 server that keeps its objects in folders, and lists uploads in its own way.

use std::cell::Cell;

use anyhow::Result;

use super::Minio;
use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised, free_port};

/// SeaweedFS, with [`Minio`]'s keys.
pub struct SeaweedFs(Supervised);

impl SeaweedFs {
    /// The process's server, started on the first call. None if its tests are skipped.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<SeaweedFs> = Shared::new();
        if !crate::runs_slow_test() {
            return Ok(None);
        }
        SHARED.get("SeaweedFS", PROGRAM, || {
            let master = Cell::new(0);
            let recipe = |port| {
                master.set(free_port()?);
                recipe(port, master.get())
            };
            // It answers before it has a volume to write to.
            let is_ready = |server: &Supervised| {
                answers(server.port(), "/status")
                    .and_then(|()| answers(master.get(), "/dir/assign"))
            };
            Supervised::start(recipe, is_ready).map(Self)
        })
    }

    /// Such as `http://127.0.0.1:8333`.
    pub fn endpoint(&self) -> String {
        format!("http://127.0.0.1:{}", self.0.port())
    }
}

const PROGRAM: &str = "weed";

fn recipe(port: u16, master: u16) -> Result<Recipe> {
    let program = shell_word(PROGRAM)?;
    let identities = serde_json::json!({ "identities": [{
        "name": "test",
        "credentials": [{ "accessKey": Minio::ACCESS_KEY, "secretKey": Minio::SECRET_KEY }],
        "actions": ["Admin", "Read", "Write", "List"],
    }] });
    let mut ports = vec![("s3.port", port), ("master.port", master)];
    for name in [
        "s3.port.grpc",
        "master.port.grpc",
        "volume.port",
        "volume.port.grpc",
        "filer.port",
        "filer.port.grpc",
    ] {
        ports.push((name, free_port()?));
    }
    let flags =
        Vec::from_iter(ports.iter().map(|(name, port)| format!("-{name}={port}"))).join(" ");
    let sockets = ports.iter().map(|(_, port)| format!("/tmp/seaweedfs-*-{port}.sock"));
    // It takes half a minute to obey SIGTERM, and leaves a socket in /tmp for each port.
    let script = format!(
        "{program} server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
           -master.volumeSizeLimitMB=64 -volume.max=200 -s3 -s3.port.iceberg=0 \
           -s3.config=s3.json {flags} &
         trap 'kill -KILL $!' TERM
         wait
         rm -f {}",
        Vec::from_iter(sockets).join(" ")
    );
    Ok(Recipe {
        files: vec![("s3.json", identities.to_string()), ("serve.sh", script)],
        prepare: "true".to_owned(),
        serve: "env HOME=\"$PWD\" sh serve.sh".to_owned(),
    })
}

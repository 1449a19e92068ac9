//! Google's emulator of Firebase Authentication.

use anyhow::Result;

use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised, free_port};

/// The emulator. It takes `Authorization: Bearer owner` for an administrator's token.
pub struct FirebaseEmulator(Supervised);

impl FirebaseEmulator {
    /// The project's id. With one that begins `demo-`, the emulator needs no login.
    pub const PROJECT: &str = "demo-test";

    /// The process's server, started on the first call. None if its tests are skipped, as they
    /// are outside the slow suites.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<FirebaseEmulator> = Shared::new();
        if !crate::runs_slow_test() {
            return Ok(None);
        }
        SHARED.get("the Firebase emulator", PROGRAM, || {
            Supervised::start(recipe, |server| answers(server.port(), "/")).map(Self)
        })
    }

    /// Such as `127.0.0.1:9099`, as `FIREBASE_AUTH_EMULATOR_HOST` has it.
    pub fn host(&self) -> String {
        format!("127.0.0.1:{}", self.0.port())
    }
}

const PROGRAM: &str = "test-firebase";

fn recipe(port: u16) -> Result<Recipe> {
    let program = shell_word(PROGRAM)?;
    let project = FirebaseEmulator::PROJECT;
    let at = |port: u16| serde_json::json!({ "host": "127.0.0.1", "port": port });
    let config = serde_json::json!({
        "emulators": {
            "auth": at(port),
            "hub": at(free_port()?),
            "logging": at(free_port()?),
            "ui": { "enabled": false },
        },
    });
    Ok(Recipe {
        files: vec![("firebase.json", config.to_string())],
        prepare: "true".to_owned(),
        // These variables keep the program from asking the internet for news and credentials.
        serve: format!(
            "env HOME=\"$PWD\" TMPDIR=\"$PWD\" XDG_CONFIG_HOME=\"$PWD\" CI=true \
               NO_UPDATE_NOTIFIER=1 METADATA_SERVER_DETECTION=none \
               {program} emulators:start --only auth --project {project}"
        ),
    })
}

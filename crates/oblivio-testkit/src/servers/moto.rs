//! An imitation of AWS.

use anyhow::Result;

use super::programs::shell_word;
use super::service::{Shared, answers};
use super::supervisor::{Recipe, Supervised};

/// moto, which imitates Cognito among others. It does not check signatures.
pub struct Moto(Supervised);

impl Moto {
    /// The process's server, started on the first call. None if its tests are skipped, as they
    /// are outside the slow suites.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<Moto> = Shared::new();
        if !crate::runs_slow_test() {
            return Ok(None);
        }
        SHARED.get("moto", PROGRAM, || {
            Supervised::start(recipe, |server| answers(server.port(), "/moto-api/")).map(Self)
        })
    }

    /// Such as `http://127.0.0.1:5000`.
    pub fn endpoint(&self) -> String {
        format!("http://127.0.0.1:{}", self.0.port())
    }
}

const PROGRAM: &str = "test-moto";

fn recipe(port: u16) -> Result<Recipe> {
    let program = shell_word(PROGRAM)?;
    Ok(Recipe {
        files: Vec::new(),
        prepare: "true".to_owned(),
        serve: format!(
            "env HOME=\"$PWD\" AWS_EC2_METADATA_DISABLED=true {program} -H 127.0.0.1 -p {port}"
        ),
    })
}

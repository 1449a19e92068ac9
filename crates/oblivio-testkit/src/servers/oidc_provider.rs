//! npm's `oidc-provider`, a certified OpenID Connect server.

use anyhow::Result;
use serde_json::json;

use super::programs::shell_word;
use super::service::{answers, is_installed};
use super::supervisor::{Recipe, Supervised};

/// A Node that finds `oidc-provider`.
const PROGRAM: &str = "test-oidc-provider";

/// A provider with one client. Its own sign-in form takes any login, which becomes the `sub`, and
/// any password.
pub struct OidcProvider(Supervised);

impl OidcProvider {
    /// The id of its client, which gets ID tokens in the fragment of its redirect URI.
    pub const CLIENT_ID: &str = "application";

    /// Starts one. None if its tests are skipped.
    pub fn start(redirect_uri: &str) -> Result<Option<Self>> {
        if !crate::runs_slow_test() || !is_installed("oidc-provider", PROGRAM) {
            return Ok(None);
        }
        let server = Supervised::start(
            |port| recipe(port, redirect_uri),
            |server| answers(server.port(), "/.well-known/openid-configuration"),
        )?;
        Ok(Some(Self(server)))
    }

    /// Its issuer URL.
    pub fn issuer(&self) -> String {
        issuer(self.0.port())
    }
}

fn issuer(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

fn recipe(port: u16, redirect_uri: &str) -> Result<Recipe> {
    let client = json!({
        "client_id": OidcProvider::CLIENT_ID,
        // Only such a client may be sent back to plain HTTP, and then only on loopback.
        "application_type": "native",
        "redirect_uris": [redirect_uri],
        "response_types": ["id_token"],
        "grant_types": ["implicit"],
        "token_endpoint_auth_method": "none",
    });
    let (issuer, settings) = (json!(issuer(port)), json!({ "clients": [client] }));
    // `import` does not look in `NODE_PATH`.
    let script = format!(
        "import(require.resolve('oidc-provider')).then(({{ default: Provider }}) =>
           new Provider({issuer}, {settings}).listen({port}, '127.0.0.1'));"
    );
    Ok(Recipe {
        files: vec![("serve.cjs", script)],
        prepare: "true".to_owned(),
        serve: format!("{} serve.cjs", shell_word(PROGRAM)?),
    })
}

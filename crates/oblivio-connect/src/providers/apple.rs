//! Sign in with Apple, where the id is the user's refresh token and all that can be done is to revoke it.

use futures_util::future::BoxFuture;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reqwest::Url;
use secrecy::ExposeSecret;
use serde_json::json;

use super::success::accepted;
use super::{Abilities, Call, Presence, Provider, private_key};
use crate::http::{Http, Reply, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> = Kind {
    name: "apple",
    required: &["client_id", "team_id", "key_id"],
    optional: &["key", "key_file", "url", "timeout"],
    open,
};

const APPLE: &str = "https://appleid.apple.com";

struct Apple {
    http: Http,
    root: Url,
    client_id: String,
    team_id: String,
    header: Header,
    key: EncodingKey,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    let key = EncodingKey::from_ec_pem(private_key::read(settings)?.expose_secret().as_bytes())
        .map_err(|_| Error::new("the key is not Apple's; give the whole text of the .p8 file"))?;
    let mut header = Header::new(Algorithm::ES256);
    header.kid = Some(settings.text("key_id")?);
    Ok(Box::new(Apple {
        http: Http::of(settings)?,
        root: settings.base_url("url", Some(APPLE))?,
        client_id: settings.text("client_id")?,
        team_id: settings.text("team_id")?,
        header,
        key,
    }))
}

impl Apple {
    async fn post(&self, path: &str, fields: [(&str, &str); 2]) -> Result<Reply> {
        let claims = json!({"iss": self.team_id, "sub": self.client_id, "aud": APPLE});
        let secret = private_key::sign(&self.header, claims, &self.key)?;
        let client = [("client_id", self.client_id.as_str()), ("client_secret", secret.as_str())];
        let request = self.http.client.post(under(&self.root, path));
        self.http.send(request.form(&[client, fields].concat())).await
    }
}

fn ensure_accepted(reply: Reply) -> Result<()> {
    match reply.value()["error"].as_str() {
        code @ Some("invalid_client") => Err(Error::outage(format!(
            "{}; check `client_id`, `team_id`, `key_id` and the key",
            reply.error(code)
        ))),
        code => accepted(reply, code).map(drop),
    }
}

fn unable() -> BoxFuture<'static, Result<()>> {
    Box::pin(async {
        Err(Error::new(
            "Apple can only revoke the user's token, which happens when the account is deleted",
        ))
    })
}

impl Provider for Apple {
    /// Offers a token that Apple never issued. The way it is refused shows whether the client is known.
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            let fields = [("grant_type", "refresh_token"), ("refresh_token", "oblivio-check")];
            let reply = self.post("auth/token", fields).await?;
            if reply.status == 400 && reply.value()["error"] == "invalid_grant" {
                return Ok(());
            }
            ensure_accepted(reply)?;
            Err(Error::outage("it accepted a token that Apple never issued; check the URL"))
        })
    }

    fn look_up<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(async { Ok(Presence::Unknown) })
    }

    fn suspend<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        unable()
    }

    fn reinstate<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        unable()
    }

    fn revoke_sessions<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        unable()
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let fields = [("token", call.id), ("token_type_hint", "refresh_token")];
            ensure_accepted(self.post("auth/revoke", fields).await?)
        })
    }

    fn abilities(&self) -> Abilities {
        Abilities::NONE
    }
}

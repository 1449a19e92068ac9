//! Which JWTs are believed.

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use oblivio_testkit::{Receiver, Response, jwt, repository_path, unix_now};
use serde_json::{Value, json};

use crate::fixture::Layout;
use crate::site::{AUTH, SECRET, Site, claims, problem, token};

/// Good claims of account 1, but for one. Null leaves it out.
fn with(name: &str, value: Value) -> String {
    let mut claims = claims("1", 0);
    claims[name] = value;
    claims
        .as_object_mut()
        .into_iter()
        .for_each(|claims| claims.retain(|_, value| !value.is_null()));
    jwt(SECRET, &claims)
}

fn signed(algorithm: Algorithm, id: Option<&str>, key: &EncodingKey) -> Result<String> {
    let mut header = Header::new(algorithm);
    header.kid = id.map(str::to_owned);
    Ok(jsonwebtoken::encode(&header, &claims("1", 0), key)?)
}

#[test]
fn a_token_must_be_signed_current_and_for_this_application() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", AUTH)?;
    let unsigned = [json!({ "alg": "none" }), claims("1", 0)]
        .map(|part| BASE64.encode(part.to_string()))
        .join(".")
        + ".";
    let bad = [
        (unsigned, "not a signed JWT"),
        ("junk".to_owned(), "not a signed JWT"),
        (jwt("another secret", &claims("1", 0)), "signature"),
        (
            signed(Algorithm::HS512, None, &EncodingKey::from_secret(SECRET.as_bytes())?)?,
            "another algorithm",
        ),
        (with("exp", json!(unix_now() - 1)), "has expired"),
        (with("exp", Value::Null), "no `exp`"),
        (with("nbf", json!(unix_now() + 1_000)), "not valid yet"),
        (with("iat", json!(unix_now() + 1_000)), "not valid yet"),
        (with("iat", json!(unix_now() * 1_000)), "not in seconds"),
        (with("iss", json!("https://id.example.test/other")), "another issuer"),
        (with("iss", Value::Null), "another issuer"),
        (with("aud", json!(["billing"])), "another audience"),
        (with("aud", Value::Null), "another audience"),
        (with("sub", Value::Null), "lacks the claim"),
        (with("sub", json!(" 1")), "cannot name an account"),
        (with("sub", json!("auth0|1")), "cannot name an account"),
    ];
    for (token, cause) in &bad {
        for route in ["GET /v1/gate", "POST /api/me/delete"] {
            problem(site.server.call(route).bearer(token), 401)?.saying(cause)?;
        }
    }
    for good in [
        token("1", 0),
        with("aud", json!(["billing", "notes"])),
        with("sub", json!(1)),
        with("iat", Value::Null),
    ] {
        assert_eq!(site.forward(&good)?, "in");
    }
    site.app.ensure_changed_as_by("")?;
    let log = site.server.stop()?;
    assert!(!bad.iter().any(|(token, _)| log.says(token)), "{log}");
    Ok(())
}

#[test]
fn other_claims_can_name_the_user_and_the_audience() -> Result<()> {
    let site = Site::start(
        Layout::SQLITE,
        "",
        &format!("{AUTH}claim = 'uid'\naudience_claim = 'client_id'"),
    )?;
    site.app.run("suspend 2", 0)?;
    let mut claims = claims("1", 0);
    claims["uid"] = json!(2);
    assert!(site.forward(&jwt(SECRET, &claims))?.contains("another audience"));
    claims["client_id"] = json!("notes");
    assert_eq!(site.forward(&jwt(SECRET, &claims))?, "suspended");
    Ok(())
}

#[test]
fn a_token_with_no_azp_is_judged_by_its_aud_if_it_has_one() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", &format!("{AUTH}audience_claim = 'azp'"))?;
    for good in [with("aud", Value::Null), token("1", 0), with("azp", json!("notes"))] {
        assert_eq!(site.forward(&good)?, "in");
    }
    for bad in [with("aud", json!("billing")), with("azp", json!("https://other.test"))] {
        assert!(site.forward(&bad)?.contains("another audience"));
    }
    Ok(())
}

struct Issuer {
    server: Receiver,
    rsa: EncodingKey,
    ec: EncodingKey,
}

fn key_file(name: &str) -> Result<Vec<u8>> {
    Ok(std::fs::read(repository_path("crates/oblivio-connect/tests/providers/keys").join(name))?)
}

impl Issuer {
    fn start(more: &str) -> Result<(Self, Site)> {
        let server = Receiver::start()?;
        let auth = AUTH.replace(
            &format!("secret = \"{SECRET}\""),
            &format!("jwks_url = '{}'", server.url("/jwks")),
        );
        let (rsa, ec) = (
            EncodingKey::from_rsa_pem(&key_file("rsa.pem")?)?,
            EncodingKey::from_ec_pem(&key_file("ec.pem")?)?,
        );
        Ok((Self { server, rsa, ec }, Site::start(Layout::SQLITE, "", &(auth + more))?))
    }

    /// Publishes these of its two keys, beside some that must be passed over.
    fn publish(&self, ids: &[&str]) -> Result<()> {
        let mut keys = vec![
            json!({ "kty": "oct", "kid": "shared", "k": BASE64.encode(SECRET) }),
            json!({ "kty": "AKP" }),
        ];
        for (id, key, algorithm) in
            [("rsa", &self.rsa, Algorithm::RS256), ("ec", &self.ec, Algorithm::ES256)]
        {
            let mut jwk = json!(Jwk::from_encoding_key(key, algorithm)?);
            jwk["kid"] = json!(id);
            keys.extend(ids.contains(&id).then_some(jwk));
        }
        let body = json!({ "keys": keys }).to_string();
        self.server.answer(move |_| Response::status(200).body(&*body));
        Ok(())
    }

    fn tokens(&self) -> Result<[String; 2]> {
        Ok([
            signed(Algorithm::RS256, Some("rsa"), &self.rsa)?,
            signed(Algorithm::ES256, Some("ec"), &self.ec)?,
        ])
    }
}

#[test]
fn keys_are_fetched_once_and_again_when_they_rotate() -> Result<()> {
    let (issuer, site) = Issuer::start("")?;
    let [old, new] = issuer.tokens()?;
    issuer.server.answer(|_| Response::status(500));
    problem(site.server.call("/v1/gate").bearer(&old), 503)?;

    issuer.publish(&["rsa"])?;
    issuer.server.take();
    for token in [&old, &old, &signed(Algorithm::RS256, None, &issuer.rsa)?] {
        assert_eq!(site.forward(token)?, "in");
    }
    assert_eq!(issuer.server.take().len(), 1);

    issuer.server.answer(|_| Response::none());
    assert_eq!(site.forward(&old)?, "in", "while the issuer is down");
    issuer.publish(&["ec"])?;
    assert_eq!(site.forward(&new)?, "in");
    assert!(site.forward(&old)?.contains("unknown key"));
    Ok(())
}

#[test]
fn a_token_cannot_choose_its_algorithm() -> Result<()> {
    let (issuer, site) = Issuer::start("algorithm = 'RS256'")?;
    issuer.publish(&["rsa", "ec"])?;
    let [rsa, ec] = issuer.tokens()?;
    assert_eq!(site.forward(&rsa)?, "in");
    for token in [
        ec,
        signed(Algorithm::PS256, Some("rsa"), &issuer.rsa)?,
        signed(Algorithm::HS256, Some("rsa"), &EncodingKey::from_secret(&key_file("rsa.pub")?)?)?,
        signed(Algorithm::HS256, Some("shared"), &EncodingKey::from_secret(SECRET.as_bytes())?)?,
    ] {
        problem(site.server.call("/v1/gate").bearer(&token), 401)?;
    }
    Ok(())
}

#[test]
fn tokens_that_wait_for_the_issuer_keep_nobody_else_waiting() -> Result<()> {
    let (issuer, site) = Issuer::start("")?;
    let ([token, _], (release, released)) = (issuer.tokens()?, std::sync::mpsc::channel::<()>());
    issuer.server.answer(move |_| {
        let _ = released.recv();
        Response::status(200).body(r#"{"keys": []}"#)
    });
    std::thread::scope(|scope| {
        let ask = || site.server.call("POST /api/me/delete").bearer(&token).expect(401);
        let waiting = [(); 16].map(|()| scope.spawn(ask));
        oblivio_testkit::eventually("the keys are asked for", || Ok(issuer.server.take().pop()))?;
        site.api("/v1/deletions").expect(200)?;
        site.server.call("DELETE /api/me/delete").expect(401)?;
        drop(release);
        waiting.into_iter().try_for_each(|thread| thread.join().unwrap().map(drop))
    })
}

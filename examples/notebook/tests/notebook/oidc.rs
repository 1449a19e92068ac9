//! Signing in with an ID token.

use anyhow::Result;
use oblivio_testkit::{Response, jwt, unix_now};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::fixture::{Notebook, Person, problem};
use crate::issuer::{Issuer, SUB};

#[test]
fn an_id_token_signs_in_and_a_bare_sub_does_not() -> Result<()> {
    let issuer = Issuer::start()?;
    let (notebook, token) = (Notebook::start(&issuer.flags())?, issuer.token(json!({}))?);

    let ann = Person::of(notebook.signin(json!({ "id_token": token, "handle": "Ann" })))?;

    assert_eq!(Person::of(notebook.signin(json!({ "id_token": token })))?.id, ann.id);
    assert_eq!(issuer.server.take().len(), 2, "the configuration and the keys are kept");
    problem(notebook.signin(json!({ "sub": SUB, "handle": "Bob" })), 401)?
        .saying("--dev-signin")?;

    let notebook = notebook.restart("--dev-signin")?;
    assert_ne!(notebook.sign_in(SUB, "Bob")?.id, ann.id, "a `sub` belongs to its issuer");
    Ok(())
}

#[test]
fn the_way_to_the_provider_keeps_its_own_parameters() -> Result<()> {
    let issuer = Issuer::start()?;
    let notebook = Notebook::start(&issuer.flags())?;
    let answer = notebook.call("GET /authorize?state=s&nonce=n").expect(303)?;
    let start = issuer.server.url("/authorize?tenant=1&response_type=id_token&");
    assert!(answer.header("location").is_some_and(|url| url.starts_with(&start)), "{answer:?}");
    Ok(())
}

#[test]
fn a_token_that_is_not_good_makes_no_account() -> Result<()> {
    let issuer = Issuer::start()?;
    let notebook = Notebook::start(&issuer.flags())?;
    for (token, cause) in [
        ("junk".to_owned(), "not a signed JWT"),
        (jwt("a secret", &json!({ "sub": SUB })), "another algorithm"),
        (issuer.token(json!({ "exp": unix_now() - 1 }))?, "expired"),
        (issuer.token(json!({ "aud": "another" }))?, "another audience"),
        (issuer.token(json!({ "iss": "https://id.example.test" }))?, "another issuer"),
    ] {
        problem(notebook.signin(json!({ "id_token": token, "handle": "Ann" })), 401)?
            .saying(cause)?;
    }
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM users")?);
    Ok(())
}

#[test]
fn a_token_with_a_nonce_serves_only_whoever_knows_what_was_hashed() -> Result<()> {
    let (issuer, digest) = (Issuer::start()?, hex::encode(Sha256::digest("secret")));
    let notebook = Notebook::start(&issuer.flags())?;
    let (bound, unbound) = (issuer.token(json!({ "nonce": digest }))?, issuer.token(json!({}))?);
    let signin = |token: &str, nonce: Option<&str>| {
        notebook.signin(json!({ "id_token": token, "nonce": nonce, "handle": "Ann" }))
    };

    for (token, nonce) in [(&bound, None), (&bound, Some(&*digest)), (&unbound, Some("secret"))] {
        problem(signin(token, nonce), 401)?.saying("nonce")?;
    }
    signin(&bound, Some("secret")).expect(200).map(drop)
}

#[test]
fn a_provider_that_is_down_or_wrong_fails_only_the_sign_ins_of_that_time() -> Result<()> {
    let issuer = Issuer::start()?;
    let (notebook, token) = (Notebook::start(&issuer.flags())?, issuer.token(json!({}))?);
    let signin = || notebook.signin(json!({ "id_token": token, "handle": "Ann" }));
    let metadata = |name: &str, keys: &str| {
        let endpoint = issuer.server.url("/authorize");
        let document =
            json!({ "issuer": name, "jwks_uri": keys, "authorization_endpoint": endpoint });
        Response::status(200).body(document.to_string())
    };

    for (response, cause) in [
        (Response::status(500), "500"),
        (Response::status(200).body("<html>"), "decoding"),
        (metadata(&issuer.server.url("/other"), &issuer.server.url("/keys")), "--oidc-issuer"),
        (metadata(&issuer.server.url(""), "keys.json"), "jwks_uri"),
    ] {
        issuer.server.answer(move |_| response.clone());
        assert!(!problem(signin(), 503)?.text.contains(cause));
        let (_, log) = notebook.process.printed()?;
        assert!(log.lines().next_back().is_some_and(|line| line.contains(cause)), "{log}");
    }

    issuer.behave();
    signin().expect(200).map(drop)
}

//! Over real HTTP, on loopback.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use oblivio_sync::client::{Client, Http, State, Transport, TransportError};
use oblivio_sync::protocol::{Pull, Push};
use serde_json::json;
use tokio::net::TcpListener;

use crate::file::tamper;
use crate::reset::resetting;
use crate::world::*;

type Users = Arc<Mutex<Vec<&'static str>>>;

/// Returns the URL. The server ends with the test's runtime.
async fn serve(router: Router) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    let (patience, stop) = (Duration::from_secs(30), std::future::pending());
    tokio::spawn(oblivio_http::serve((listener, router), patience, drop, stop));
    Ok(url)
}

/// The routes under `/api`. A user's token is their id, while they are among `Users`.
async fn serve_world(world: &World) -> Result<(String, Users)> {
    let users = Users::new(Mutex::new(vec![ADA, BOB]));
    let known = Arc::clone(&users);
    let routes = world.server.router(move |request| {
        let header = request.headers.get("authorization").and_then(|value| value.to_str().ok());
        let token = header.and_then(|header| header.strip_prefix("Bearer "));
        let user = token.filter(|token| known.lock().unwrap().contains(token));
        std::future::ready(Ok(user.map(str::to_owned)))
    });
    Ok((serve(Router::new().nest("/api", routes)).await? + "/api/", users))
}

fn http(url: &str, token: &'static str) -> Result<Http> {
    Ok(Http::new(url, move || Some(token.to_owned()))?)
}

#[tokio::test]
async fn a_deleted_users_device_wipes_itself_and_shared_work_stays() -> Result<()> {
    let world = World::new().await?;
    let (url, users) = serve_world(&world).await?;
    let (wiping, calls) = resetting();
    let ada = Client::open(world.path("a"), schema(), http(&url, ADA)?, wiping).await?;
    let bob = Client::open(world.path("b"), schema(), http(&url, BOB)?, options()).await?;
    let _running = (spawn_run(&ada), spawn_run(&bob));
    ada.set("notes", "n1", titled("secret")).await?;
    ada.set("projects", "p1", titled("Engine")).await?;
    until(|| status(&ada).unsent == 0).await?;
    world.server.add_member("project:p1", BOB).await?;
    until_row(&bob, "projects", "p1", titled("Engine")).await?;
    bob.set("projects", "p1", titled("Loom")).await?;
    until_row(&ada, "projects", "p1", titled("Loom")).await?;

    users.lock().unwrap().retain(|user| *user != ADA);
    world.server.delete_user(ADA).await?;
    until(|| calls() > 0).await?;
    assert_eq!(status(&ada).state, State::Unauthenticated);
    ada.close().await?;
    assert!(world.files_with("secret")?.is_empty());
    bob.sync().await?;
    assert_eq!(ids(&bob, "projects").await?, ["p1"]);
    Ok(())
}

#[tokio::test]
async fn the_fullest_pushes_pass_and_a_mangled_cursor_starts_over() -> Result<()> {
    let world = World::new().await?;
    let (url, _) = serve_world(&world).await?;
    let open = async || -> Result<_> {
        Ok(Client::open(world.path("a"), schema(), http(&url, ADA)?, options()).await?)
    };
    let client = open().await?;
    client.write(notes(5, &"x".repeat(500_000))).await?;
    client.sync().await?;
    client.close().await?;
    tamper(&world, "a", "UPDATE meta SET cursor = '?&'").await?;
    world.server.write(Some(ADA), &notes(6, "Short")).await?;

    let client = open().await?;
    client.sync().await?;
    assert_eq!((client.list("notes").await?.len(), status(&client).rejected), (6, 0));
    Ok(())
}

#[tokio::test]
async fn a_long_poll_outlasts_the_timeout_and_a_silent_server_does_not() -> Result<()> {
    let world = World::new().await?;
    let (url, _) = serve_world(&world).await?;
    let first = http(&url, ADA)?.pull(&Pull::new("d", None)).await?;
    let hasty = http(&url, ADA)?.with_timeout(Duration::from_secs(2));
    assert_eq!(hasty.pull(&Pull::new("d", Some(first.cursor)).waiting(3)).await?.changes, []);

    let silent = serve(Router::new().fallback(std::future::pending::<()>)).await?;
    let hasty = http(&silent, ADA)?.with_timeout(Duration::from_millis(50));
    let error = soon(hasty.push(&Push::default())).await?.unwrap_err();
    assert!(error.to_string().contains("timed out"), "{error}");
    Ok(())
}

#[tokio::test]
async fn each_answer_is_told_from_the_others() -> Result<()> {
    let answer = async |status: u16, header: (&'static str, &'static str), body: String| {
        let reply = (StatusCode::from_u16(status).unwrap(), [header], body);
        let url = serve(Router::new().fallback(async move || reply)).await.unwrap();
        http(&url, ADA).unwrap().push(&Push::default()).await.unwrap_err()
    };
    let wait = |error| match error {
        TransportError::Unavailable { retry_after, .. } => retry_after.map(|wait| wait.as_secs()),
        other => panic!("{other:?}"),
    };
    let (plain, none) = (("server", "test"), String::new);
    assert_eq!(answer(401, plain, none()).await, TransportError::Unauthorized);
    assert_eq!(answer(413, plain, none()).await, TransportError::TooLarge);
    assert_eq!(wait(answer(429, ("retry-after", "7"), none()).await), Some(7));
    assert_eq!(wait(answer(502, ("retry-after", "soon"), none()).await), None);
    let date = ("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT");
    assert!(wait(answer(503, date, none()).await) > Some(3_600));
    assert_eq!(wait(answer(200, plain, "<html>Join our network".into()).await), None);
    let refused = |text: &str| TransportError::Refused(text.to_owned());
    let problem = json!({"detail": "no device"}).to_string();
    assert_eq!(answer(400, plain, problem).await, refused("400 Bad Request: no device"));
    assert_eq!(
        answer(307, ("location", "/elsewhere"), none()).await,
        refused("307 Temporary Redirect; use the URL that it redirects to")
    );
    Ok(())
}

#[tokio::test]
async fn a_401_for_a_token_that_has_been_replaced_is_not_one() -> Result<()> {
    let token = Arc::new(Mutex::new("old"));
    let renewed = Arc::clone(&token);
    let url = serve(Router::new().fallback(async move |headers: HeaderMap| {
        let sent = std::mem::replace(&mut *renewed.lock().unwrap(), "new");
        assert_eq!(headers["authorization"], format!("Bearer {sent}"));
        StatusCode::UNAUTHORIZED
    }));
    let http = Http::new(&url.await?, move || Some(token.lock().unwrap().to_string()))?;
    assert!(matches!(http.push(&Push::default()).await, Err(TransportError::Unavailable { .. })));
    assert_eq!(http.push(&Push::default()).await, Err(TransportError::Unauthorized));
    Ok(())
}

#[test]
fn a_base_url_must_be_plain() {
    for url in ["notes.example", "ftp://notes.example", "https://a:b@notes.example", "http://n/?a"]
    {
        assert!(http(url, ADA).unwrap_err().to_string().contains("the base URL must be like"));
    }
}

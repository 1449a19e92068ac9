//! The gate as a `tower` layer, in an application of its own.

use anyhow::Result;
use axum::body::Body;
use axum::http::Request;
use axum::routing::get;
use axum::{Extension, Router};
use oblivio::Oblivio;
use oblivio_server::{GateLayer, User};
use tokio::runtime::Runtime;
use tower::ServiceExt;

use crate::fixture::{App, Layout, on_both};
use crate::site::{AUTH, LATER, token};

struct Guarded(Runtime, Router);

impl Guarded {
    fn new(oblivio: &Oblivio) -> Result<Self> {
        let runtime = Runtime::new()?;
        let me = async |Extension(user): Extension<User>| {
            format!("{:?} of {}", user.subject, user.claim)
        };
        let router =
            Router::new().route("/me", get(me)).layer(runtime.block_on(GateLayer::new(oblivio))?);
        Ok(Self(runtime, router))
    }

    fn me(&self, token: &str) -> Result<(u16, String)> {
        let request = Request::get("/me")
            .header("authorization", format!("Bearer {token}"))
            .body(Body::empty())?;
        self.0.block_on(async {
            let (head, body) = self.1.clone().oneshot(request).await?.into_parts();
            Ok((
                head.status.as_u16(),
                String::from_utf8(axum::body::to_bytes(body, 1 << 20).await?.into())?,
            ))
        })
    }
}

fn open(app: &App) -> Result<Oblivio> {
    Ok(Oblivio::open(app.project.folder().join("oblivio.toml"))?)
}

#[test]
fn it_tells_the_handler_who_was_let_in_and_keeps_the_rest_out() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", &format!("{AUTH}column = 'users.handle'"))?;
        let (guarded, ann) = (Guarded::new(&open(&app)?)?, token("annie_lee", 5));
        assert_eq!(guarded.me(&ann)?, (200, r#"Some("1") of annie_lee"#.to_owned()));
        assert_eq!(guarded.me(&token("stranger", 5))?, (200, "None of stranger".to_owned()));
        assert_eq!(guarded.me("junk")?.0, 401);
        app.run("erase 1 --yes", 0)?;
        let (status, problem) = guarded.me(&ann)?;
        assert!(status == 401 && problem.contains(r#""reason":"erased""#), "{problem}");
        app.db().execute("ALTER TABLE users RENAME TO people")?;
        assert_eq!(guarded.me(&token("bobby_tan", 5))?.0, 503);
        Ok(())
    })
}

#[test]
fn an_erasure_in_the_applications_transaction_counts_once_that_commits() -> Result<()> {
    for (auth, claim) in [("", "1"), ("column = 'handle'", "annie_lee")] {
        let app = App::extended(Layout::SQLITE, "", &format!("{AUTH}{auth}"))?;
        let (oblivio, file) = (open(&app)?, app.project.folder().join("app.db"));
        let guarded = Guarded::new(&oblivio)?;
        for (commits, status) in [(false, 200), (true, 401)] {
            guarded.0.block_on(async {
                let pool = sqlx::SqlitePool::connect(&file.to_string_lossy()).await?;
                let mut transaction = pool.begin().await?;
                oblivio.erase_within(&mut transaction, "1").await?;
                if commits { transaction.commit().await } else { transaction.rollback().await }?;
                anyhow::Ok(())
            })?;
            assert_eq!(
                [guarded.me(&token(claim, 5))?.0, guarded.me(&token(claim, LATER))?.0],
                [status; 2]
            );
        }
    }
    Ok(())
}

#[test]
fn it_needs_auth_in_the_policy() -> Result<()> {
    let error =
        Guarded::new(&open(&App::new(Layout::SQLITE)?)?).err().map(|error| error.to_string());
    assert!(error.is_some_and(|error| error.contains("no [auth]")));
    Ok(())
}

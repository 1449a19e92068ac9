//! `examples/nginx`.

use std::time::Duration;

use anyhow::{Context, Result};
use oblivio::{Oblivio, Timestamp};
use oblivio_testkit::{Call, Mailpit, Nginx, Project, Receiver, Response, Serving, eventually};

use crate::fixture::{contents_after, later_token, project, recipe, token, while_down};

const WITH_COLUMN: &[(&str, &str)] = &[("# column = ", "column = ")];

struct Site {
    nginx: Nginx,
    app: Receiver,
    mail: Mailpit,
    project: Project,
}

fn proxy(app: &Receiver, oblivio_url: &str) -> Result<Option<Nginx>> {
    Nginx::start(|port| {
        let (own, app_url) = (format!("127.0.0.1:{port}"), app.url(""));
        // Without its semicolon, port 3000 would match the start of a port 30001 that was put in.
        let [own, app, oblivio] =
            [&own, &app_url, oblivio_url].map(|url| format!("{};", url.replace("http://", "")));
        let addresses =
            [("127.0.0.1:8000;", &*own), ("127.0.0.1:3000;", &app), ("127.0.0.1:8080;", &oblivio)];
        Ok(vec![
            ("nginx.conf", recipe("nginx/nginx.conf", &[])?),
            ("site.conf", recipe("nginx/site.conf", &addresses)?),
        ])
    })
}

impl Site {
    fn start(changes: &[(&str, &str)]) -> Result<Option<(Self, Serving)>> {
        let Some(mail) = Mailpit::start()? else { return Ok(None) };
        let mut project = project()?;
        project.set_env("SMTP_URL", mail.url());
        project.db().execute(&recipe("nginx/app.sql", &[])?)?;
        project.write("oblivio.toml", recipe("nginx/oblivio.toml", changes)?)?;
        project.run_line("check")?.ensure_code(0)?;
        // The tests take the worker's turns, with a clock of their own.
        let (oblivio, app) = (project.serve("serve --no-worker")?, Receiver::start()?);
        Ok(proxy(&app, &oblivio.url)?.map(|nginx| (Self { nginx, app, mail, project }, oblivio)))
    }

    fn call(&self, line: &str) -> Call {
        let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
        Call::new(method, &self.nginx.url(path))
    }

    /// Whom the application is told of, when the client claims to be someone else.
    fn subject(&self, token: &str) -> Result<Option<String>> {
        self.call("GET /notes").bearer(token).header("oblivio-subject", "7").expect(200)?;
        let mut request = self.app.take().pop().context("the application got no request")?;
        Ok(request.headers.remove("oblivio-subject"))
    }

    fn ensure_kept_out(&self, token: &str, status: u16) -> Result<()> {
        self.call("GET /notes").bearer(token).expect(status)?;
        assert!(self.app.take().is_empty());
        Ok(())
    }

    /// One turn of the worker, as it would go once `wait` has passed. Gives the case's state.
    fn work_after(&self, wait: Duration) -> Result<serde_json::Value> {
        let oblivio = Oblivio::open(self.project.folder().join("oblivio.toml"))?;
        let oblivio = oblivio.with_clock(move || Timestamp::now() + wait);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(oblivio.work_once())?;
        Ok(self.project.run_line("status 1 --json")?.json()?["state"].take())
    }

    fn erase_and_close(&self, ann: &str, bob: &str) -> Result<()> {
        let anns_rows =
            "DELETE FROM refresh_tokens WHERE user_id = 1; DELETE FROM users WHERE id = 1";
        let erased = contents_after(&self.project, anns_rows)?;
        assert_eq!(self.subject(ann)?.as_deref(), Some("1"));

        self.project.run_line("erase 1 --yes")?.ensure_code(0)?;

        for (wait, state) in [(Duration::ZERO, "settling"), (Duration::from_hours(2), "closed")] {
            assert_eq!(self.work_after(wait)?, state);
            self.ensure_kept_out(ann, 401)?;
            assert_eq!(self.subject(bob)?.as_deref(), Some("2"));
        }
        self.project.db().contents()?.ensure_same_as(&erased)
    }
}

#[test]
fn an_erased_users_token_stays_out_after_the_case_has_closed() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(&[])? else { return Ok(()) };
    site.erase_and_close(&token("1"), &token("2"))
}

#[test]
fn so_does_one_that_names_the_user_by_another_column() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(WITH_COLUMN)? else { return Ok(()) };
    site.erase_and_close(&token("idp|ann"), &token("idp|bob"))?;
    assert_eq!(site.subject(&token("idp|newcomer"))?, None);
    Ok(())
}

#[test]
fn the_button_and_its_undo_are_not_behind_the_gate() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(&[])? else { return Ok(()) };
    let ann = token("1");

    let accepted = site.call("POST /api/me/delete").bearer(&ann).body("").expect(202)?;
    site.ensure_kept_out(&ann, 401)?;
    site.call("DELETE /api/me/delete").bearer(&accepted.member("cancel_token")?).expect(200)?;

    site.ensure_kept_out(&ann, 401)?;
    assert_eq!(site.subject(&later_token("1"))?.as_deref(), Some("1"));
    Ok(())
}

#[test]
fn the_deletion_page_works_and_leaves_no_token_in_the_access_log() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(&[])? else { return Ok(()) };
    site.call("GET /delete-account").expect(200)?;
    site.call("POST /delete-account").form(&[("email", "ann@example.test")]).expect(200)?;
    let mail = site.mail.mail(1)?;
    let mut words = mail["Text"].as_str().unwrap_or_default().split_whitespace();
    let link =
        words.find_map(|word| word.strip_prefix("http://127.0.0.1:8000")).context("no link")?;

    site.call(link).expect(200)?;
    let confirmed = site.call(&format!("POST {link}")).form(&[]).expect(303)?;
    let case = confirmed.header("location").context("no page for the case")?;
    assert_eq!(site.call(case).expect(200)?.header("referrer-policy"), Some("strict-origin"));
    site.ensure_kept_out(&token("1"), 401)?;
    for (path, status) in [("/delete-account/style.css", 200), ("/favicon.ico", 401)] {
        site.call(path).expect(status)?;
    }

    let log = eventually("the last request is logged", || {
        Ok(Some(site.nginx.read("access.log")?).filter(|log| log.contains("/favicon.ico")))
    })?;
    assert!(log.contains("\"POST /delete-account/... HTTP/1.1\" 303"), "{log}");
    for path in [link, case] {
        let (_, secret) = path.rsplit_once('/').context("no token")?;
        assert!(!log.contains(secret), "{log}");
    }
    Ok(())
}

#[test]
fn nobody_gets_in_without_a_good_token_or_without_oblivio() -> Result<()> {
    let Some((site, oblivio)) = Site::start(&[])? else { return Ok(()) };
    let ann = token("1");
    site.call("GET /notes").expect(401)?;
    site.ensure_kept_out("not.a.token", 401)?;
    assert_eq!(site.subject(&ann)?.as_deref(), Some("1"));

    while_down(oblivio, || site.ensure_kept_out(&ann, 503))
}

/// Only a stand-in for Oblivio can show what does not reach it.
#[test]
fn oblivio_gets_no_body_at_the_gate_and_no_route_but_the_published_ones() -> Result<()> {
    let (app, oblivio) = (Receiver::start()?, Receiver::start()?);
    let Some(nginx) = proxy(&app, &oblivio.url(""))? else { return Ok(()) };
    let call = |method, path| Call::new(method, &nginx.url(path));
    let only_request = |receiver: &Receiver| {
        let mut requests = receiver.take();
        assert_eq!(requests.len(), 1, "{requests:?}");
        requests.remove(0)
    };
    oblivio.answer(|_| Response::status(204));

    for path in ["/notes", "/v1/deletions", "/console", "/delete-account/../console"] {
        call("POST", path).bearer("token").header("cookie", "a=b").body("a note").expect(200)?;
        let asked = only_request(&oblivio);
        assert_eq!((&*asked.method, &*asked.target, &*asked.body), ("GET", "/v1/gate", &[][..]));
        assert_eq!(Vec::from_iter(asked.headers.keys()), ["authorization", "host"]);
        assert_eq!(only_request(&app).body, b"a note");
    }
    call("GET", "/_gate").expect(404)?;

    for (path, route) in [
        ("/delete-account?from=store", "/delete-account?from=store"),
        ("/api/me/delete", "/api/me/delete"),
        ("/console/cases/..%2F..%2Fdelete-account", "/delete-account"),
        ("/v1/gate/..%2F..%2Fapi%2Fme%2Fdelete", "/api/me/delete"),
    ] {
        call("GET", path).header("x-forwarded-for", "192.0.2.1").expect(204)?;
        let asked = only_request(&oblivio);
        assert_eq!((&*asked.target, asked.header("x-forwarded-for")?), (route, "127.0.0.1"));
    }
    Ok(())
}

//! `examples/django`: its application, its gate and its webhook.

mod pages;

use std::process::Command;

use anyhow::{Context, Result};
use oblivio_testkit::{
    Answer, Call, Project, Running, Serving, find_program, is_installed, repository_path,
};

use crate::fixture::{Application, WEBHOOK_KEY, command, project, recipe, while_down};

const PYTHON: &str = "test-django";
const SCOPES: &str = "request,gate";

/// The recipe's settings, with the database in the project's folder.
const SETTINGS: &str = "from config.settings import *\nDATABASES['default']['NAME'] = 'app.db'\n";

const PEOPLE: &str = "
editors = Group.objects.create(name='editors')
ann = User.objects.create_user('ann', 'ann@example.test', 'ann-password', first_name='<b>Ann</b>')
bob = User.objects.create_superuser('bob', 'bob@example.test', 'bob-password')
for user in ann, bob:
    user.groups.add(editors)
    user.user_permissions.add(Permission.objects.first())
";

/// Django takes any such value that is both in the cookie and in the form.
const CSRF: &str = "0123456789abcdef0123456789abcdef";

struct Site {
    app: Application,
    project: Project,
}

fn manage(project: &Project, args: &[&str]) -> Result<Command> {
    let mut python = command(&find_program(PYTHON).context("Django is not installed")?);
    python
        .current_dir(project.folder())
        .arg(repository_path("examples/django/manage.py"))
        .args(args)
        .env("PYTHONPATH", project.folder())
        .env("PYTHONUNBUFFERED", "1")
        .env("DJANGO_SETTINGS_MODULE", "moved_settings")
        .env("DJANGO_SECRET_KEY", "a secret that signs the sessions of these tests");
    Ok(python)
}

impl Site {
    /// `more` is added to the policy.
    fn start(scopes: &str, more: &str) -> Result<Option<(Self, Serving)>> {
        if !is_installed("Django", PYTHON) {
            return Ok(None);
        }
        let mut project = project()?;
        project.write("moved_settings.py", SETTINGS)?;
        for args in [&["migrate"][..], &["shell", "-c", PEOPLE]] {
            Running::start(&mut manage(&project, args)?)?.wait()?.ensure_code(0)?;
        }
        let policy = |address: &str| {
            Ok(recipe("django/oblivio.toml", &[("127.0.0.1:8000", address)])? + more)
        };
        project.write("oblivio.toml", policy("127.0.0.1:8000")?)?;
        let key = project.api_key("django", scopes)?;
        let (app, oblivio) = Application::start(&mut project, policy, |project, port| {
            let mut server = manage(project, &["runserver", "--noreload", &port.to_string()])?;
            server.env("OBLIVIO_API_KEY", &key);
            Ok(server)
        })?;
        Ok(Some((Self { app, project }, oblivio)))
    }

    fn call(&self, line: &str, session: &str) -> Call {
        self.app.call(line).header("cookie", &format!("csrftoken={CSRF}; sessionid={session}"))
    }

    /// Gives the new session's key.
    fn sign_in(&self, name: &str) -> Result<String> {
        let password = format!("{name}-password");
        let form = [("csrfmiddlewaretoken", CSRF), ("username", name), ("password", &password)];
        self.call("POST /login/", "").form(&form).expect(302)?;
        let newest = "SELECT session_key FROM django_session ORDER BY expire_date DESC LIMIT 1";
        self.project.db().query(newest)?.concat().pop().flatten().context("no session")
    }

    fn ensure_in(&self, session: &str) -> Result<()> {
        self.call("GET /", session).expect(200)?.saying("Signed in as").map(drop)
    }

    fn ensure_out(&self, session: &str) -> Result<()> {
        let answer = self.call("GET /", session).expect(302)?;
        assert_eq!(answer.header("location"), Some("/login/?next=/"));
        Ok(())
    }

    fn delete(&self, session: &str, csrf: &str, password: &str) -> Call {
        let form = [("csrfmiddlewaretoken", csrf), ("username", "ann"), ("password", password)];
        self.call("POST /delete/", session).form(&form)
    }
}

#[test]
fn a_request_or_an_event_that_is_refused_or_repeated_changes_nothing() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(SCOPES, "")? else { return Ok(()) };
    let (ann, bob) = (site.sign_in("ann")?, site.sign_in("bob")?);
    let before = site.project.db().contents()?;
    let event = |key| site.app.event(key, "event-1", "profile_suspended", "2");

    site.delete(&ann, "", "ann-password").expect(403)?.saying("out of date")?;
    site.delete(&ann, CSRF, "bob-password").expect(403)?.saying("not your password")?;
    for line in ["GET /delete/", "GET /logout/"] {
        assert_eq!(site.call(line, &ann).expect(302)?.header("location"), Some("/"));
    }
    site.delete(&bob, CSRF, "bob-password").expect(409)?.saying("cannot be deleted yet")?;
    let unsigned = site.app.call("GET /standing/").header("cookie", "proof=1");
    assert_eq!(unsigned.expect(302)?.header("location"), Some("/"));
    event("another key")?.expect(400)?;
    site.project.db().contents()?.ensure_same_as(&before)?;
    assert_eq!(site.app.times_said("To: ")?, 0);

    event(WEBHOOK_KEY)?.expect(204)?;
    event(WEBHOOK_KEY)?.expect(204)?;
    assert_eq!(site.app.times_said("To: bob@example.test")?, 1);
    Ok(())
}

#[test]
fn a_gate_that_cannot_tell_lets_nobody_in_and_signs_nobody_out() -> Result<()> {
    let Some((site, oblivio)) = Site::start(SCOPES, "")? else { return Ok(()) };
    let ann = site.sign_in("ann")?;
    let before = site.project.db().contents()?;
    site.ensure_in(&ann)?;

    while_down(oblivio, || {
        let form =
            [("csrfmiddlewaretoken", CSRF), ("username", "bob"), ("password", "bob-password")];
        site.call("POST /login/", "").form(&form).expect(503)?.saying("Go to your account")?;
        site.call("GET /", &ann).expect(503)?.saying("Go to your account").map(drop)
    })?;

    site.project.db().contents()?.ensure_same_as(&before)
}

#[test]
fn a_key_that_may_not_ask_the_gate_is_not_taken_for_a_refused_user() -> Result<()> {
    let Some((site, _oblivio)) = Site::start("request", "")? else { return Ok(()) };
    let ann = site.sign_in("ann")?;
    let before = site.project.db().contents()?;

    site.call("GET /", &ann).expect(503)?;
    site.project.run_line("key revoke django")?.ensure_code(0)?;
    site.call("GET /", &ann).expect(503)?;

    site.project.db().contents()?.ensure_same_as(&before)
}

#[test]
fn a_second_tap_gets_the_answer_of_the_first_whether_it_comes_with_it_or_later() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(SCOPES, "")? else { return Ok(()) };
    let ann = site.sign_in("ann")?;
    let with = |proof: &str, line: &str| {
        site.app.call(line).header("cookie", &format!("csrftoken={CSRF}; {proof}"))
    };
    let ensure_led_to = |answer: &Answer, proof: &str, words: &str| {
        assert_eq!(answer.header("location"), Some("/standing/"), "{answer}");
        with(proof, "GET /standing/").expect(200)?.saying(words).map(drop)
    };

    let mut proof = String::new();
    for answer in three_taps(|| site.delete(&ann, CSRF, "ann-password"))? {
        proof = proof_in(&answer)?;
        ensure_led_to(&answer, &proof, "Keep my account")?;
    }
    site.delete(&ann, CSRF, "bob-password").expect(200)?.saying("enter a correct username")?;
    site.app.says("Subject: Your account will be deleted")?;
    assert_eq!(site.app.times_said("To: ann@example.test")?, 1);

    let keep = || with(&proof, "POST /standing/").form(&[("csrfmiddlewaretoken", CSRF)]);
    for answer in three_taps(keep)? {
        ensure_led_to(&answer, &proof, "Your account is kept")?;
    }
    // The form that was left open signs her in, and deletes nothing.
    let stale = site.delete(&ann, CSRF, "ann-password").expect(302)?;
    assert_eq!(stale.header("location"), Some("/"));
    Ok(())
}

/// Two at once, and one after them.
fn three_taps(call: impl Fn() -> Call) -> Result<[Answer; 3]> {
    let other = call();
    let other = std::thread::spawn(move || other.expect(302));
    Ok([call().expect(302)?, other.join().unwrap()?, call().expect(302)?])
}

fn proof_in(answer: &Answer) -> Result<String> {
    let cookie = answer.header("set-cookie").filter(|cookie| cookie.starts_with("proof="));
    Ok(cookie.and_then(|cookie| cookie.split(';').next()).context("no proof")?.to_owned())
}

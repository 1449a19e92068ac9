//! `examples/django`: the Python package's app in a project, and that project's mail.

mod pages;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use anyhow::{Context, Result};
use oblivio_testkit::{
    Answer, Call, Project, Running, find_program, is_installed, repository_path,
};
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{Application, command, project, recipe};

const PYTHON: &str = "test-django";

/// The recipe's settings, with the database and the policy in the project's folder.
const SETTINGS: &str = "
from config.settings import *
BASE_DIR = Path.cwd()
DATABASES['default']['NAME'] = 'app.db'
";

/// Stands for the binary, and notes the process's id.
const BINARY: &str =
    concat!("#!/bin/sh\necho $$ >pid\nexec '", env!("CARGO_BIN_EXE_oblivio"), "' \"$@\"\n");

const SAME_EVENT_TWICE: &str = "
from accounts.mail import on_event
from oblivio import Event
for _ in range(2):
    on_event(Event(id='1', kind='deletion_cancelled', at=None, case=None, subject='2', empty_spaces=[]))
";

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
    let package = repository_path("packages/python/src");
    python
        .current_dir(project.folder())
        .arg(repository_path("examples/django/manage.py"))
        .args(args)
        .env("PYTHONPATH", std::env::join_paths([project.folder(), &package])?)
        .env("OBLIVIO_BINARY", project.folder().join("binary"))
        .env("PYTHONUNBUFFERED", "1")
        .env("DJANGO_SETTINGS_MODULE", "moved_settings")
        .env("DJANGO_SECRET_KEY", "a secret that signs the sessions of these tests");
    Ok(python)
}

impl Site {
    /// `more` is added to the policy.
    fn start(more: &str) -> Result<Option<Self>> {
        if !is_installed("Django", PYTHON) {
            return Ok(None);
        }
        let (project, policy) = (project()?, recipe("django/oblivio.toml", &[])? + more);
        project.write("moved_settings.py", SETTINGS)?;
        project.write("oblivio.toml", &policy)?;
        project.write("binary", BINARY)?;
        fs::set_permissions(project.folder().join("binary"), Permissions::from_mode(0o755))?;
        for args in [&["migrate"][..], &["shell", "-c", PEOPLE]] {
            Running::start(&mut manage(&project, args)?)?.wait()?.ensure_code(0)?;
        }
        let app = Application::start(&project, |port| {
            manage(&project, &["runserver", "--noreload", &port.to_string()])
        })?;
        Ok(Some(Self { app, project }))
    }

    /// Signals the binary that the application has started, and keeps it from starting another.
    fn lose_binary(&self, signal: Signal) -> Result<()> {
        fs::remove_file(self.project.folder().join("binary"))?;
        let id = Pid::from_raw(self.project.read("pid")?.trim().parse()?).context("no id")?;
        Ok(kill_process(id, signal)?)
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
    let Some(site) = Site::start("")? else { return Ok(()) };
    let (ann, bob) = (site.sign_in("ann")?, site.sign_in("bob")?);
    let before = site.project.db().contents()?;

    site.delete(&ann, "", "ann-password").expect(403)?.saying("out of date")?;
    site.delete(&ann, CSRF, "bob-password").expect(403)?.saying("not your password")?;
    site.call("GET /delete/", &ann).expect(200)?.saying("Delete my account")?;
    assert_eq!(site.call("GET /logout/", &ann).expect(302)?.header("location"), Some("/"));
    site.delete(&bob, CSRF, "bob-password").expect(409)?.saying("cannot be deleted yet")?;
    let unsigned = site.app.call("GET /standing/").header("cookie", "oblivio_proof=1");
    assert_eq!(unsigned.expect(302)?.header("location"), Some("/login/"));
    site.project.db().contents()?.ensure_same_as(&before)?;
    assert_eq!(site.app.times_said("To: ")?, 0);

    let mut twice = manage(&site.project, &["shell", "-c", SAME_EVENT_TWICE])?;
    let mailed = Running::start(&mut twice)?.wait()?.ensure_code(0)?;
    assert_eq!(mailed.stdout.matches("To: bob@example.test").count(), 1);
    Ok(())
}

#[test]
fn a_gate_that_cannot_tell_lets_nobody_in_and_signs_nobody_out() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
    let ann = site.sign_in("ann")?;
    let before = site.project.db().contents()?;
    site.ensure_in(&ann)?;

    // It is silent for the first two calls, and has then been killed as hung.
    site.lose_binary(Signal::STOP)?;
    let form = [("csrfmiddlewaretoken", CSRF), ("username", "bob"), ("password", "bob-password")];
    for _ in 0..2 {
        site.call("GET /", &ann).expect(503)?.saying("Look again")?;
        site.call("POST /login/", "").form(&form).expect(503)?.saying("Look again")?;
    }

    site.project.db().contents()?.ensure_same_as(&before)
}

#[test]
fn an_operators_request_is_mailed_and_carried_out_by_the_projects_worker() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
    let bob = site.sign_in("bob")?;
    let run = |args| Running::start(&mut manage(&site.project, args)?)?.wait()?.ensure_code(0);

    run(&["oblivio", "request", "1"])?;
    let worked = run(&["oblivio_work", "--once"])?;
    assert!(worked.says("To: ann@example.test"), "{worked}");
    run(&["oblivio", "erase", "1", "--yes"])?;

    assert_eq!(site.project.db().query("SELECT username FROM auth_user")?, [[Some("bob".into())]]);
    site.ensure_in(&bob)
}

#[test]
fn a_second_tap_gets_the_answer_of_the_first_whether_it_comes_with_it_or_later() -> Result<()> {
    let Some(site) = Site::start("")? else { return Ok(()) };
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

    let form = [("csrfmiddlewaretoken", CSRF), ("account", "1")];
    let keep = || with(&proof, "POST /standing/").form(&form);
    for answer in three_taps(keep)? {
        ensure_led_to(&answer, &proof, "Your account is kept")?;
    }
    // The form that was left open deletes nothing.
    site.delete(&ann, CSRF, "ann-password").expect(409)?.saying("did nothing").map(drop)
}

/// Two at once, and one after them.
fn three_taps(call: impl Fn() -> Call) -> Result<[Answer; 3]> {
    let other = call();
    let other = std::thread::spawn(move || other.expect(302));
    Ok([call().expect(302)?, other.join().unwrap()?, call().expect(302)?])
}

fn proof_in(answer: &Answer) -> Result<String> {
    let cookie = answer.header("set-cookie").filter(|cookie| cookie.starts_with("oblivio_proof="));
    Ok(cookie.and_then(|cookie| cookie.split(';').next()).context("no proof")?.to_owned())
}

//! `examples/django`.

use std::process::Command;

use anyhow::{Context, Result};
use oblivio_testkit::{
    Browser, Call, Project, Running, Serving, find_program, is_installed, repository_path,
};

use crate::fixture::{
    Application, WEBHOOK_KEY, command, contents_after, project, recipe, while_down,
};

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
    fn start(scopes: &str) -> Result<Option<(Self, Serving)>> {
        if !is_installed("Django", PYTHON) {
            return Ok(None);
        }
        let project = project()?;
        project.write("moved_settings.py", SETTINGS)?;
        for args in [&["migrate"][..], &["shell", "-c", PEOPLE]] {
            Running::start(&mut manage(&project, args)?)?.wait()?.ensure_code(0)?;
        }
        let policy = ("django/oblivio.toml", "127.0.0.1:8000");
        project.write("oblivio.toml", recipe(policy.0, &[])?)?;
        let key = project.api_key("django", scopes)?;
        let (app, oblivio) = Application::start(&project, policy, |port| {
            let mut server = manage(&project, &["runserver", "--noreload", &port.to_string()])?;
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
        let form = [("csrfmiddlewaretoken", csrf), ("password", password)];
        self.call("POST /delete/", session).form(&form)
    }
}

#[test]
fn the_button_ends_every_session_and_can_be_undone_until_the_erasure() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(SCOPES)? else { return Ok(()) };
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let (anns_phone, bob) = (site.sign_in("ann")?, site.sign_in("bob")?);
    let traces = format!(
        "DELETE FROM accounts_handledevent; DELETE FROM django_session WHERE session_key <> '{bob}';"
    );
    let anns_rows = "DELETE FROM auth_user_groups WHERE user_id = 1;
        DELETE FROM auth_user_user_permissions WHERE user_id = 1;
        DELETE FROM auth_user WHERE id = 1;";
    let erased = contents_after(&site.project, &(traces.clone() + anns_rows))?;
    let fill = |label, text| browser.click(label).and_then(|()| browser.press(text));
    let sign_in = || {
        browser.open(&site.app.url)?;
        fill("Username", "ann")?;
        fill("Password", "ann-password")?;
        browser.click("Sign in")?;
        browser.sees("Signed in as <b>Ann</b>")
    };
    let delete = || {
        fill("Password", "ann-password")?;
        browser.click("Delete my account")?;
        browser.sees("Your account will be erased on")
    };

    sign_in()?;
    delete()?;
    site.app.says("Subject: Your account is switched off")?;
    site.ensure_out(&anns_phone)?;
    site.ensure_in(&bob)?;

    browser.open(&site.app.url)?;
    browser.click("Changed your mind")?;
    browser.sees("Your account will be erased on")?;
    browser.click("Keep my account")?;
    browser.sees("Your account is kept")?;
    site.app.says("Subject: Your account will not be deleted")?;
    sign_in()?;
    // Django alone would take this session again, now that its user is active.
    site.ensure_out(&anns_phone)?;

    delete()?;
    for line in ["cancel 1", "request 1"] {
        site.project.run_line(line)?.ensure_code(0)?;
    }
    browser.click("Keep my account")?;
    browser.sees("A newer request to delete your account is pending")?;
    site.project.run_line("cancel 1")?.ensure_code(0)?;
    sign_in()?;

    delete()?;
    site.project.run_line("erase 1 --yes")?.ensure_code(0)?;
    browser.click("Keep my account")?;
    browser.sees("It is too late")?;
    site.ensure_in(&bob)?;
    contents_after(&site.project, &traces)?.ensure_same_as(&erased)
}

#[test]
fn a_request_or_an_event_that_is_refused_or_repeated_changes_nothing() -> Result<()> {
    let Some((site, _oblivio)) = Site::start(SCOPES)? else { return Ok(()) };
    let (ann, bob) = (site.sign_in("ann")?, site.sign_in("bob")?);
    let before = site.project.db().contents()?;
    let event = |key| site.app.event(key, "event-1", "profile_suspended", "2");

    site.delete(&ann, "", "ann-password").expect(403)?.saying("CSRF")?;
    site.delete(&ann, CSRF, "bob-password").expect(403)?.saying("not your password")?;
    site.call("GET /delete/", &ann).expect(405)?;
    site.delete(&bob, CSRF, "bob-password").expect(409)?.saying("cannot be deleted yet")?;
    let unsigned = site.app.call("GET /leaving/").header("cookie", "deletion=some-case");
    assert_eq!(unsigned.expect(302)?.header("location"), Some("/login/"));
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
    let Some((site, oblivio)) = Site::start(SCOPES)? else { return Ok(()) };
    let ann = site.sign_in("ann")?;
    let before = site.project.db().contents()?;
    site.ensure_in(&ann)?;

    while_down(oblivio, || site.call("GET /", &ann).expect(503).map(drop))?;

    site.project.db().contents()?.ensure_same_as(&before)
}

#[test]
fn a_key_that_may_not_ask_the_gate_is_not_taken_for_a_refused_user() -> Result<()> {
    let Some((site, _oblivio)) = Site::start("request")? else { return Ok(()) };
    let ann = site.sign_in("ann")?;
    let before = site.project.db().contents()?;

    site.call("GET /", &ann).expect(503)?;
    site.project.run_line("key revoke django")?.ensure_code(0)?;
    site.call("GET /", &ann).expect(503)?;

    site.project.db().contents()?.ensure_same_as(&before)
}

//! The sample application with a server in front of it.

use anyhow::{Context, Result, bail};
use oblivio_testkit::{Answer, Call, Mailpit, Serving, jwt, unix_now};
use serde_json::{Value, json};

use crate::fixture::{App, Layout};

pub const SCOPES: [&str; 9] =
    ["request", "expedite", "read", "list", "suspend", "hold", "review", "export", "gate"];
pub const SECRET: &str = "a-secret-that-signs-the-test-tokens";
pub const PUBLIC_URL: &str = "https://privacy.example.test";

/// A test can append more keys.
pub const AUTH: &str = r#"
[auth]
secret = "a-secret-that-signs-the-test-tokens"
issuer = "https://id.example.test"
audience = "notes"
"#;

pub const DISPUTES: (&str, &str) = (
    "CREATE TABLE disputes (id integer PRIMARY KEY, user_id integer REFERENCES users);
     INSERT INTO disputes VALUES (1, 3);",
    r#"disputes.user_id = { action = "block", at = "request", reason = "a dispute is open; call us" }"#,
);

/// It ends in `[page]`, so that a test can append more keys.
pub fn mail_through(url: &str) -> String {
    format!(
        "\n[serve]\nurl = '{PUBLIC_URL}'\n[mail]\nurl = '{url}'\nfrom = 'Notes <privacy@example.test>'\n[page]\n"
    )
}

/// Good claims for `user`, issued `age` seconds ago.
pub fn claims(user: &str, age: i64) -> Value {
    json!({
        "sub": user, "iss": "https://id.example.test", "aud": "notes",
        "iat": unix_now() - age, "exp": unix_now() + 3600,
    })
}

pub fn token(user: &str, age: i64) -> String {
    jwt(SECRET, &claims(user, age))
}

/// The age of a token that is newer than all that a test has done so far.
pub const LATER: i64 = -2;

pub struct Site {
    pub server: Serving,
    pub app: App,
    /// It is called `backend`, and has every scope.
    pub key: String,
}

impl Site {
    /// The test itself plays the worker.
    pub fn start(layout: Layout, setup: &str, policy: &str) -> Result<Self> {
        Self::of(App::extended(layout, setup, policy)?, "serve --no-worker")
    }

    pub fn of(app: App, command: &str) -> Result<Self> {
        let key = app.project.api_key("backend", &SCOPES.join(","))?;
        Ok(Self { server: app.project.serve(command)?, app, key })
    }

    /// A request with the key.
    pub fn api(&self, line: &str) -> Call {
        self.server.call(line).bearer(&self.key)
    }

    /// A page of the console, which must be there.
    pub fn page(&self, path: &str) -> Result<Answer> {
        self.api(path).expect(200)
    }

    /// Where the console's search leads.
    pub fn find(&self, text: &str) -> Result<String> {
        follow(self.api("POST /console/find").form(&[("text", text)]))
    }

    /// Loads a page of the console now, and gives what its button for `action` would send later.
    pub fn form(&self, path: &str, action: &str, reason: &str) -> Result<Vec<(String, String)>> {
        let page = self.page(path)?.text;
        let form = page.split("<form").find(|form| form.contains(&format!("value=\"{action}\"")));
        let hidden = form
            .with_context(|| format!("no button for {action} in {page}"))?
            .split("type=\"hidden\" name=\"")
            .skip(1);
        let fields = hidden.filter_map(|input| {
            let (name, rest) = input.split_once("\" value=\"")?;
            Some((name, rest.split_once('"')?.0))
        });
        Ok(fields
            .chain([("reason", reason)])
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect())
    }

    pub fn send(&self, path: &str, form: &[(String, String)]) -> Call {
        let fields = Vec::from_iter(form.iter().map(|(name, value)| (&**name, &**value)));
        self.api(&format!("POST {path}")).form(&fields)
    }

    /// Presses a button, and gives the page that it leads to.
    pub fn press(&self, path: &str, action: &str, reason: &str) -> Result<Answer> {
        self.page(&follow(self.send(path, &self.form(path, action, reason)?))?)
    }

    /// Opens a case, and returns its id.
    pub fn request(&self, body: Value) -> Result<String> {
        self.api("POST /v1/deletions").json(body).expect(201)?.member("case")
    }

    /// What the gate says of a token of this age: `in`, or its reason.
    pub fn gate(&self, id: &str, age: i64) -> Result<String> {
        verdict(self.api(&format!("GET /v1/gate/{id}?issued_at={}", unix_now() - age)).send()?, 403)
    }

    /// The same by forward authentication. Without a reason, the problem's detail.
    pub fn forward(&self, token: &str) -> Result<String> {
        verdict(self.server.call("GET /v1/gate").bearer(token).send()?, 401)
    }

    /// The path of the link in the mail with this number.
    pub fn link(&self, mailpit: &Mailpit, number: usize) -> Result<String> {
        let mail = mailpit.mail(number)?;
        let mut words = mail["Text"].as_str().unwrap_or_default().split_whitespace();
        words
            .find_map(|word| word.strip_prefix(PUBLIC_URL))
            .map(str::to_owned)
            .with_context(|| format!("no link in {mail}"))
    }
}

fn verdict(answer: Answer, refusal: u16) -> Result<String> {
    match answer.status {
        204 => Ok("in".to_owned()),
        status if status == refusal => answer.member("reason").or_else(|_| answer.member("detail")),
        _ => bail!("{answer}"),
    }
}

/// Sends a request that must get a problem document with this status.
pub fn problem(call: Call, status: u16) -> Result<Answer> {
    let answer = call.expect(status)?;
    assert_eq!(answer.header("content-type"), Some("application/problem+json"), "{answer}");
    assert_eq!(answer.json()?["status"], status, "{answer}");
    Ok(answer)
}

/// Where a redirect leads.
pub fn follow(call: Call) -> Result<String> {
    Ok(call.expect(303)?.header("location").context("no location")?.to_owned())
}

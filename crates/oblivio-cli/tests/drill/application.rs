//! A small web application over a SQLite file, with a form and cookies, and an API and tokens.

use anyhow::Result;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use oblivio_testkit::{Connection, Response};
use serde_json::json;

/// Everyone's. It breaks JSON, a form or a template that it is merely pasted into.
pub const PASSWORD: &str = r#"tr0ub"4\dor &x={login}+%41 é"#;

pub const SCHEMA: &str = "
PRAGMA journal_mode = WAL;
CREATE TABLE users (
    id integer PRIMARY KEY, email text NOT NULL UNIQUE, status text NOT NULL, created_at text NOT NULL
);
CREATE TABLE sessions (token text PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, body text);
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer, cents integer);
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX notes_by_user ON notes (user_id);
CREATE INDEX invoices_by_user ON invoices (user_id);
INSERT INTO users VALUES
    (1, 'ann+drill@example.test', 'active', '2024-01-01'),
    (2, 'bob@example.test', 'active', '2024-02-01'),
    (3, 'cyd@example.test', 'active', '2024-03-01');
INSERT INTO sessions VALUES ('cyds', 3);
INSERT INTO notes VALUES (1, 1, 'a'), (2, 2, 'b'), (3, 3, 'c');
INSERT INTO invoices VALUES (1, 2, 900), (2, 2, 1200), (3, 3, 500);
";

pub struct Application {
    db: Connection,
    issued: u32,
    /// Signing out leaves the session as it is.
    pub keeps_sessions: bool,
    /// What a token with no session is answered with.
    pub stale_status: u16,
}

impl Application {
    pub fn new(db: Connection) -> Self {
        Self { db, issued: 0, keeps_sessions: false, stale_status: 401 }
    }

    fn sign_in(&mut self, email: Option<&str>, password: Option<&str>) -> Result<Option<String>> {
        let user = format!("FROM users WHERE status = 'active' AND email = {}", literal(email));
        if password != Some(PASSWORD) || !self.db.holds(&format!("SELECT count(*) {user}"))? {
            return Ok(None);
        }
        self.issued += 1;
        let token = format!("s3cret-{}", self.issued);
        self.db.execute(&format!("INSERT INTO sessions SELECT '{token}', id {user}"))?;
        Ok(Some(token))
    }

    /// Like many applications, it trusts a session without looking at the account.
    fn knows(&mut self, token: Option<&str>) -> Result<bool> {
        self.db.holds(&format!("SELECT count(*) FROM sessions WHERE token = {}", literal(token)))
    }

    fn sign_out(&mut self, token: Option<&str>) -> Result<()> {
        if self.keeps_sessions {
            return Ok(());
        }
        self.db.execute(&format!("DELETE FROM sessions WHERE token = {}", literal(token)))
    }

    fn route(&mut self, asked: &Asked) -> Result<Response> {
        let mut cookies = asked.header("cookie").unwrap_or_default().split("; ");
        let cookie = cookies.find_map(|cookie| cookie.strip_prefix("sid="));
        let redirect = |path: &str| Response::status(303).header("location", path);
        Ok(match asked.route()[..] {
            ["POST", "login"] => {
                match self.sign_in(asked.field("email"), asked.field("password"))? {
                    Some(token) => redirect("/notes")
                        .header("set-cookie", "csrf=1; Path=/")
                        .header("set-cookie", &format!("sid={token}; Path=/; HttpOnly")),
                    None => Response::status(200).header("set-cookie", "csrf=2; Path=/"),
                }
            }
            ["POST", "logout"] => self.sign_out(cookie).map(|()| redirect("/login"))?,
            ["GET", "notes"] if self.knows(cookie)? => Response::status(200),
            ["GET", "notes"] => redirect("/login"),
            ["POST", "api", "session"] => {
                let user = &asked.json["user"];
                match self.sign_in(user["email"].as_str(), user["password"].as_str())? {
                    Some(token) => json_response(201, json!({ "data": { "token": token } })),
                    None => Response::status(401),
                }
            }
            ["DELETE", "api", "session"] => {
                self.sign_out(asked.bearer()).map(|()| Response::status(204))?
            }
            ["GET", "api", "notes", _] if self.knows(asked.bearer())? => Response::status(200),
            ["GET", "api", "notes", _] if asked.bearer().is_none() => Response::status(401),
            ["GET", "api", "notes", _] => Response::status(self.stale_status),
            ["GET", "about"] => Response::status(200),
            _ => Response::status(404),
        })
    }
}

impl Service for Application {
    fn answer(&mut self, asked: &Asked) -> Response {
        self.route(asked).unwrap_or_else(|_| Response::status(500))
    }
}

fn literal(text: Option<&str>) -> String {
    format!("'{}'", text.unwrap_or_default().replace('\'', "''"))
}

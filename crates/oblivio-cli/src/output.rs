//! Standard output has results, as text or as JSON. All else goes to standard error.

use std::io::Write;

use oblivio::{Checked, Notice, What};
use oblivio_server::Served;
use serde::Serialize;
use serde_json::json;

use crate::exit::Exit;
use crate::render::{BAD, NOTE, paint, quote};

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `data` or its `text`. A closed pipe must not turn finished work into a failure.
    pub fn result(self, data: &impl Serialize, text: impl FnOnce() -> String) {
        self.line(&if self.json { json!(data).to_string() } else { text() });
    }

    pub fn line(self, line: &str) {
        let _ = match self.json {
            // Taking colours out would change a signed receipt.
            true => writeln!(std::io::stdout(), "{line}"),
            false => writeln!(anstream::stdout(), "{}", line.trim_end_matches('\n')),
        };
    }

    /// Prints a line of the worker's log.
    pub fn log(self, notice: &Notice) {
        let line = match (self.json, &notice.case) {
            (true, _) => json!(notice).to_string(),
            (false, Some(case)) => format!(
                "{:.0}  {case}  {}{}",
                notice.at,
                if notice.what == Some(What::Waiting) { "waits: " } else { "" },
                notice.detail
            ),
            (false, None) => {
                format!("{:.0}  {} {}", notice.at, paint(NOTE, "warning:"), notice.detail)
            }
        };
        let _ = writeln!(anstream::stderr(), "{line}");
    }

    /// Prints a line of the server's log.
    pub fn log_request(self, served: &Served) {
        let Served { at, method, route, status, api_key, error, .. } = served;
        let key = api_key.as_ref().map(|name| format!(", with the key {name}")).unwrap_or_default();
        let error = error.as_ref().map(|error| format!(": {}", quote(error))).unwrap_or_default();
        self.hint(&match self.json {
            true => json!(served).to_string(),
            false => format!("{at:.0}  {method} {route} {status}{key}{error}"),
        });
    }

    pub fn warn(self, text: &str) {
        self.hint(&format!("{} {text}", paint(NOTE, "warning:")));
    }

    /// Prints a hint to standard error, where a script that reads the result does not see it.
    pub fn hint(self, text: &str) {
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    /// Prints text that is not a result. With `--json` it goes to standard error.
    pub fn say(self, text: &str) {
        let _ = match self.json {
            true => writeln!(anstream::stderr(), "{text}"),
            false => writeln!(anstream::stdout(), "{text}"),
        };
    }

    pub fn findings(self, checked: &Checked) {
        if self.json {
            checked.findings.iter().for_each(|finding| self.result(finding, String::new));
        } else if !checked.findings.is_empty() {
            let _ = writeln!(anstream::stderr(), "{}\n", checked.render(true));
        }
    }

    pub fn failure(self, error: &anyhow::Error) -> Exit {
        let checked = error.downcast_ref().and_then(oblivio::Error::findings);
        let message = format!("{error:#}");
        let exit = Exit::of_error(error);
        if exit == Exit::Refused {
            self.result(&json!({ "refused": message }), || {
                format!("{} {message}.", paint(BAD, "Refused:"))
            });
            return exit;
        }
        let _ = match checked {
            Some(checked) => writeln!(
                anstream::stderr(),
                "{}\n\n{}: the policy cannot be used; nothing changed",
                checked.render(true),
                paint(BAD, "error")
            ),
            None => writeln!(anstream::stderr(), "{}: {message}", paint(BAD, "error")),
        };
        if self.json {
            let findings = checked.map(|checked| &checked.findings[..]).unwrap_or_default();
            self.result(&json!({ "error": message, "findings": findings }), String::new);
        }
        exit
    }
}

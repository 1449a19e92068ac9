//! nginx, with a configuration that the test supplies.

use std::fs;

use anyhow::{Result, ensure};

use super::certificate;
use super::programs::shell_word;
use super::service::is_installed;
use super::supervisor::{Recipe, Supervised};

/// An nginx of one test's own.
pub struct Nginx(Supervised);

impl Nginx {
    /// Starts one on the files that `files` gives for a port. None if its tests are skipped.
    ///
    /// One of them is `nginx.conf`, which must have `daemon off` and `pid nginx.pid`.
    pub fn start(
        files: impl Fn(u16) -> Result<Vec<(&'static str, String)>>,
    ) -> Result<Option<Self>> {
        Self::after("true", files)
    }

    /// The same, beside a `server.crt` for `localhost` and its `server.key`.
    pub fn start_with_certificate(
        files: impl Fn(u16) -> Result<Vec<(&'static str, String)>>,
    ) -> Result<Option<Self>> {
        Self::after(&certificate::command()?, |port| {
            Ok([files(port)?, vec![certificate::config()]].concat())
        })
    }

    fn after(
        prepare: &str,
        files: impl Fn(u16) -> Result<Vec<(&'static str, String)>>,
    ) -> Result<Option<Self>> {
        if !is_installed("nginx", "nginx") {
            return Ok(None);
        }
        let recipe = |port| {
            let serve = format!("{} -p \"$PWD\" -c nginx.conf", shell_word("nginx")?);
            Ok(Recipe { files: files(port)?, prepare: prepare.to_owned(), serve })
        };
        // It writes this file once it listens. A request would reach the test's own upstreams.
        let probe = |server: &Supervised| {
            ensure!(server.folder().join("nginx.pid").exists(), "it has written no nginx.pid");
            Ok(())
        };
        Ok(Some(Self(Supervised::start(recipe, probe)?)))
    }

    /// The URL of `path`, which begins with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.0.port())
    }

    /// A file in its folder, such as a log.
    pub fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.0.folder().join(name))?)
    }
}

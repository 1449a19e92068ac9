//! Takes a URL apart. That of a database may have several hosts or none, which others may not.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::Pem;
use crate::error::{Error, Result};

/// What is known of a URL apart from what follows its scheme.
pub(super) struct UrlContext<'a> {
    /// In lower case.
    pub scheme: &'a str,
    pub is_jdbc: bool,
    /// Where relative paths start.
    pub folder: &'a Path,
}

pub(super) struct UrlParts {
    pub user: Option<String>,
    pub password: Option<String>,
    /// Names, which may be empty, with their ports.
    pub hosts: Vec<(String, Option<u16>)>,
    pub database: Option<String>,
    pub options: Vec<UrlOption>,
}

/// One option of a URL.
pub(super) struct UrlOption {
    /// As it was written.
    pub name: String,
    /// In lower case and without `-` or `_`, since drivers differ in little else.
    pub key: String,
    pub value: String,
}

impl UrlContext<'_> {
    /// The folders that may hold Prisma's schema, from which the relative paths of its URLs start.
    pub fn prisma_folders(&self) -> Vec<PathBuf> {
        let named = std::fs::read(self.folder.join("package.json")).ok().and_then(|bytes| {
            let package: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
            let schema = self.folder.join(package.pointer("/prisma/schema")?.as_str()?);
            Some(if schema.is_dir() { schema } else { schema.parent()?.to_owned() })
        });
        let usual = self.folder.join("prisma");
        match named {
            Some(folder) => vec![folder],
            None if usual.join("schema").is_dir() => vec![usual.join("schema"), usual],
            None => Vec::from_iter(usual.join("schema.prisma").is_file().then_some(usual)),
        }
    }

    /// A certificate or a key, given as itself or by its file.
    pub fn pem(&self, value: &str) -> Option<Pem> {
        if value.contains("-----BEGIN ") {
            return Some(Pem::Text(value.to_owned()));
        }
        let folders = [PathBuf::new(), self.folder.to_owned()].into_iter();
        let mut files = folders.chain(self.prisma_folders()).map(|folder| folder.join(value));
        let file = files.find(|file| file.is_file()).unwrap_or_else(|| value.into());
        (!value.is_empty()).then_some(Pem::File(file))
    }
}

impl UrlParts {
    pub fn of(rest: &str, database: &str) -> Result<Self> {
        Self::split(rest).ok_or_else(|| {
            Error::input(format!(
                "the {database} URL is malformed: write {}://user:password@host:port/name, \
                 with any of # / ? @ in the password escaped, as in %23",
                database.to_lowercase()
            ))
        })
    }

    fn split(rest: &str) -> Option<Self> {
        let rest = rest.strip_prefix("//").filter(|rest| !rest.contains('#'))?;
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = place.split_once('/').unwrap_or((place, ""));
        let (credentials, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        let options = UrlOption::all(query);
        // An unescaped password would otherwise be taken for a host, a name or an option, which are
        // shown.
        let is_misread = path.contains('@')
            || options.iter().any(|option| option.name.contains('@'))
            || query.contains('@') && !place.contains(['@', '/']) && place.contains(':');
        if is_misread {
            return None;
        }
        // As Go's driver for MySQL has it.
        let inner = hosts.strip_prefix("tcp(").and_then(|hosts| hosts.strip_suffix(')'));
        let given =
            |text: &str| decode(text).map(|text| Some(text).filter(|text| !text.is_empty()));
        Some(Self {
            user: given(user)?,
            password: given(password)?,
            hosts: hosts_in(&decode(inner.unwrap_or(hosts))?)?,
            database: given(path.trim_start_matches('/'))?,
            options,
        })
    }
}

fn decode(text: &str) -> Option<String> {
    percent_decode_str(text).decode_utf8().ok().map(String::from)
}

/// Reads `one:5432,[::1],/run/postgresql`.
pub(super) fn hosts_in(list: &str) -> Option<Vec<(String, Option<u16>)>> {
    let host = |text: &str| {
        let (name, port) = match (text.strip_prefix('['), text.rsplit_once(':')) {
            (Some(rest), _) => rest.split_once(']')?,
            _ if text.parse::<std::net::Ipv6Addr>().is_ok() => (text, ""),
            // The folder of Cloud SQL's socket has colons in its name.
            (_, Some((_, port))) if text.starts_with('/') && port.parse::<u16>().is_err() => {
                (text, "")
            }
            (_, parts) => parts.unwrap_or((text, "")),
        };
        let port = Some(port.trim_start_matches(':')).filter(|port| !port.is_empty());
        let is_name = name.chars().all(|c| c.is_alphanumeric() || "-_.:%".contains(c));
        let port = port.map(str::parse).transpose().ok()?;
        (is_name || name.starts_with('/')).then(|| (name.to_owned(), port))
    };
    list.split(',').map(host).collect()
}

impl UrlOption {
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        let key = name.to_lowercase().replace(['-', '_'], "");
        Self { name: name.to_owned(), key, value: value.into() }
    }

    pub fn all(query: &str) -> Vec<Self> {
        let pairs = url::form_urlencoded::parse(query.as_bytes());
        let mut all = Vec::from_iter(pairs.map(|(name, value)| Self::new(&name, value)));
        for at in 1..all.len() {
            // It may be the rest of a password with an `&` in it.
            if all[at - 1].key == "password" && all[at].value.is_empty() {
                all[at].name.retain(|c| c == '@');
            }
        }
        all
    }

    /// Its value, spelt as its key is.
    pub fn word(&self) -> String {
        self.value.trim().to_lowercase().replace(['-', '_'], "")
    }

    pub fn is_on(&self) -> Result<bool> {
        match self.word().as_str() {
            "true" | "1" | "yes" | "on" => Ok(true),
            "false" | "0" | "no" | "off" => Ok(false),
            _ => Err(self.bad("true or false")),
        }
    }

    /// Whether its key is one of the words in `list`.
    pub fn is_among(&self, list: &str) -> bool {
        list.split_whitespace().any(|name| Self::new(name, "").key == self.key)
    }

    /// Its value is not repeated, since it may be a secret.
    pub fn bad(&self, wanted: &str) -> Error {
        Error::input(format!("`{}` in the URL has a bad value: write {wanted}", self.name))
    }

    pub fn unsupported(&self, way: &str) -> Error {
        Error::input(format!("Oblivio cannot do what `{}` in the URL asks: {way}", self.name))
    }

    pub fn unknown(&self) -> Error {
        if self.name.is_empty() {
            return Error::input(
                "the URL has an option with no name or no value: write any & in the password as %26",
            );
        }
        Error::input(format!(
            "the URL has the unknown option `{}`, which may decide where or how safely to connect: \
             check its spelling, or write the URL without it",
            self.name.escape_debug()
        ))
    }
}

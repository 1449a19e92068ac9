//! Drafting a policy, bringing one up to date, and drawing one.

use std::path::Path;

use oblivio_core::map::Map;
use oblivio_core::schema::Schema;
use oblivio_draft::{self as draft, Draft, Sample};
use oblivio_sql::{Address, Connection, Session, sample};
use secrecy::ExposeSecret;

use crate::config::{Config, DEFAULT_URL, Need, secret};
use crate::error::{Error, OrDatabase, Result};
use crate::service::Oblivio;

/// What one look at the data shows can raise more questions, but few do.
const MOST_LOOKS: usize = 3;

/// Drafts a policy that is to be saved at `path`, from the schema and a sample of the data
/// at `url`, which may be `env:NAME`. It changes nothing. The accounts are in the table `subject`, if that is given.
pub async fn draft(
    url: Option<&str>,
    subject: Option<&str>,
    path: impl AsRef<Path>,
) -> Result<Draft> {
    let address = address_of(url.unwrap_or(DEFAULT_URL))?;
    // A variable's name and a file's path are no secret. A server's URL may be.
    let setting = url.and_then(|url| match address.path() {
        _ if url.starts_with("env:") => Some(url.to_owned()),
        Some(file) => {
            let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
            Some(file.canonicalize().ok()?.strip_prefix(folder).ok()?.to_str()?.to_owned())
        }
        None => None,
    });
    let is_clear = |schema: &Schema| draft::ensure_accounts(schema, subject);
    infer(&address, is_clear, |schema, sample| {
        draft::draft(schema, sample, subject, setting.as_deref())
    })
    .await
}

/// Gives the text of the policy at `path` with rules for what a migration has added, and with a line
/// under `[review]` for those and for what it has removed. Nothing else in it changes, and nothing is
/// saved. The database is the policy's, unless `url` is given.
pub async fn update_draft(url: Option<&str>, path: impl AsRef<Path>) -> Result<Draft> {
    let config = Config::read(path.as_ref())?;
    config.ensure_readable()?;
    let address = url.map_or_else(|| config.address(), address_of)?;
    infer(&address, |_| Ok(()), |schema, sample| draft::update(schema, sample, config.source()))
        .await
}

fn address_of(url: &str) -> Result<Address> {
    Address::parse(secret(url, "the database's URL")?.expose_secret(), Path::new("")).or_database()
}

type Judged<T> = std::result::Result<T, String>;

async fn infer(
    address: &Address,
    is_clear: impl Fn(&Schema) -> Judged<()>,
    write: impl Fn(&Schema, &Sample) -> Judged<Draft>,
) -> Result<Draft> {
    let mut connection = Connection::open(address).await.or_database()?;
    let drafted = look(&mut connection.session(), is_clear, write).await;
    connection.close().await;
    drafted
}

async fn look(
    session: &mut Session<'_>,
    is_clear: impl Fn(&Schema) -> Judged<()>,
    write: impl Fn(&Schema, &Sample) -> Judged<Draft>,
) -> Result<Draft> {
    let schema = session.catalogue().await.or_database()?;
    is_clear(&schema).map_err(Error::input)?;
    let (mut sample, mut looks) = (sample::take(session, &schema).await.or_database()?, 1);
    loop {
        let draft = write(&schema, &sample).map_err(Error::input)?;
        if looks == MOST_LOOKS
            || !sample::answer(session, &schema, &mut sample).await.or_database()?
        {
            return Ok(draft);
        }
        looks += 1;
    }
}

/// The languages that [`Oblivio::graph`] draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// A picture, the same as in the console.
    Svg,
    /// A Mermaid flowchart.
    Mermaid,
    /// Graphviz's language.
    Dot,
}

impl Oblivio {
    /// Draws what the policy does to each table. A policy that is not yet reviewed is drawn too, and
    /// a rule that does not fit the schema is left out, with a [notice](Self::on_notice).
    pub async fn graph(&self, format: GraphFormat) -> Result<String> {
        let mut connection = Connection::open(&self.address).await.or_database()?;
        let compiled = self.config.compile(&mut connection.session(), Need::Access).await;
        connection.close().await;
        let (compiled, findings) = compiled?;
        let checked = self.config.checked(findings);
        let Some(compiled) = compiled else { return Err(Error::policy(checked)) };
        if checked.findings.iter().any(|finding| {
            finding.severity == crate::Severity::Error && finding.code != "unreviewed"
        }) {
            self.warn("the policy does not fit the schema, so this is not all of it; `oblivio check` says why");
        }
        let map = Map::of(&compiled.plan, &self.config.policy.outlets);
        Ok(match format {
            GraphFormat::Svg => map.to_svg() + "\n",
            GraphFormat::Mermaid => map.to_mermaid(),
            GraphFormat::Dot => map.to_dot(),
        })
    }
}

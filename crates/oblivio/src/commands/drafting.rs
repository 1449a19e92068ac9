//! Drafting a policy, bringing one up to date, and drawing one.

use std::path::Path;

use oblivio_core::finding::Severity;
use oblivio_core::map::Map;
use oblivio_core::policy::Policy;
use oblivio_core::schema::Schema;
use oblivio_db::{Address, Connection, Sessions};
use oblivio_draft::{Draft, Sample};
use oblivio_engine::sample;
use secrecy::ExposeSecret;

use super::rehearsing::improve;
use crate::config::{Config, DEFAULT_URL, secret};
use crate::context::Context;
use crate::error::{Answer, Error, OrDatabase, Result};
use crate::source::{Need, OtherConnections, Source, SourceConnection};

/// What one look at the data shows can raise more questions, but few do.
const MOST_LOOKS: usize = 3;

pub(crate) fn draft<'a>(
    url: Option<&'a str>,
    subject: Option<&'a str>,
    path: &'a Path,
) -> Answer<'a, Draft> {
    Box::pin(async move {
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
        let is_clear = |schema: &Schema| oblivio_draft::ensure_accounts(schema, subject);
        let write = |schema: &Schema, sample: &Sample| {
            oblivio_draft::draft(schema, sample, subject, setting.as_deref())
        };
        let (mut draft, schema, sample) =
            infer((&address, None), Rehearse::Yes, is_clear, write).await?;
        oblivio_draft::begin_review(&mut draft, schema, sample, subject, setting.as_deref());
        Ok(draft)
    })
}

pub(crate) fn update_draft<'a>(url: Option<&'a str>, path: &'a Path) -> Answer<'a, Draft> {
    Box::pin(async move {
        let config = Config::read(path)?;
        config.ensure_readable()?;
        let address = url.map_or_else(|| config.address(), address_of)?;
        infer(
            (&address, Some(&config)),
            Rehearse::No,
            |_| Ok(()),
            |schema, sample| oblivio_draft::update(schema, sample, config.source()),
        )
        .await
        .map(|(draft, ..)| draft)
    })
}

fn address_of(url: &str) -> Result<Address> {
    Address::parse(secret(url, "the database's URL")?.expose_secret(), Path::new("")).or_database()
}

type Judged<T> = std::result::Result<T, String>;

#[derive(Clone, Copy, PartialEq)]
enum Rehearse {
    Yes,
    No,
}

/// With a policy, it looks at that one's `[databases]` too.
async fn infer(
    (address, config): (&Address, Option<&Config>),
    rehearse: Rehearse,
    is_clear: impl Fn(&Schema) -> Judged<()>,
    write: impl Fn(&Schema, &Sample) -> Judged<Draft> + Sync,
) -> Result<(Draft, Schema, Sample)> {
    let mut connection = Connection::open(address).await.or_database()?;
    let mut others = config.map(|it| OtherConnections::new(it, address)).unwrap_or_default();
    let session = &mut Sessions::new(connection.session(), others.sessions());
    let drafted = look(session, config.map(|it| &it.policy), rehearse, is_clear, write).await;
    connection.close().await;
    others.close().await;
    drafted
}

async fn look(
    session: &mut Sessions<'_>,
    policy: Option<&Policy>,
    rehearse: Rehearse,
    is_clear: impl Fn(&Schema) -> Judged<()>,
    write: impl Fn(&Schema, &Sample) -> Judged<Draft> + Sync,
) -> Result<(Draft, Schema, Sample)> {
    let mut schema = session.main().catalogue().await.or_database()?;
    for (database, id) in policy.map_or(&[][..], |it| &it.databases).iter().zip(1..) {
        schema.add_database(&database.name, Some(session.at(id).catalogue().await.or_database()?));
    }
    oblivio_draft::fold_tenants(&mut schema, policy);
    is_clear(&schema).map_err(Error::input)?;
    let (mut sample, mut looks) = (sample::take(session, &schema).await.or_database()?, 1);
    loop {
        let draft = write(&schema, &sample).map_err(Error::input)?;
        if looks == MOST_LOOKS
            || !sample::answer(session, &schema, &mut sample).await.or_database()?
        {
            let draft = match rehearse {
                Rehearse::Yes => improve(session, &schema, &mut sample, draft, &write).await,
                Rehearse::No => draft,
            };
            return Ok((draft, schema, sample));
        }
        looks += 1;
    }
}

/// The languages that [`Oblivio::graph`](crate::Oblivio::graph) draws in.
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

pub(crate) fn graph(context: &Context, format: GraphFormat) -> Answer<'_, String> {
    Box::pin(async move {
        let mut connection = SourceConnection::open(context).await?;
        let mut findings = context.config.findings.clone();
        let compiled =
            connection.source().check(context.policy(), Need::Outline, &mut findings).await;
        connection.close().await;
        let compiled = compiled?;
        let checked = context.config.checked(findings);
        let Some(compiled) = compiled else { return Err(Error::policy(checked)) };
        if checked
            .findings
            .iter()
            .any(|finding| finding.severity == Severity::Error && finding.code != "unreviewed")
        {
            context.warn(
                "the policy does not fit the schema, so this is not all of it; `oblivio check` \
                 says why",
            );
        }
        let map = Map::of(&compiled.plan, &context.policy().outlets);
        Ok(match format {
            GraphFormat::Svg => map.to_svg() + "\n",
            GraphFormat::Mermaid => map.to_mermaid(),
            GraphFormat::Dot => map.to_dot(),
        })
    })
}

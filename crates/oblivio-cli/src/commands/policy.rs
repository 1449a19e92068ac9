//! `check` and `graph`.

use std::path::Path;

use oblivio::{CheckOptions, Severity};
use serde_json::json;

use crate::args::{Check, Graph, GraphFormat};
use crate::context::Context;
use crate::exit::Exit;
use crate::output::Output;
use crate::render::{BAD, GOOD, count, paint};

pub async fn graph(context: &Context, args: Graph) -> anyhow::Result<Exit> {
    let format = match args.format {
        GraphFormat::Svg => oblivio::GraphFormat::Svg,
        GraphFormat::Mermaid => oblivio::GraphFormat::Mermaid,
        GraphFormat::Dot => oblivio::GraphFormat::Dot,
    };
    let output = context.output;
    let graph = context.open()?.on_notice(move |notice| output.log(notice)).graph(format).await?;
    output.result(&json!({ "graph": graph }), || graph.trim_end().to_owned());
    Ok(Exit::Done)
}

pub async fn check(policy: &Path, args: Check, output: Output) -> anyhow::Result<Exit> {
    let mut options = CheckOptions::default();
    options.offline = args.offline;
    let checked = oblivio::check_with(policy, &options).await?;
    output.findings(&checked);
    if checked.passes() {
        oblivio_server::Server::check(&oblivio::Oblivio::open(policy)?)?;
    }
    let warnings =
        checked.findings.iter().filter(|finding| finding.severity == Severity::Warning).count()
            as u64;
    let errors = checked.findings.len() as u64 - warnings;
    output.result(
        &json!({ "ok": checked.passes(), "errors": errors, "warnings": warnings }),
        || match (errors, warnings) {
            (0, 0) => paint(GOOD, "The policy fits the database."),
            (0, _) => format!(
                "{} with {}.",
                paint(GOOD, "The policy fits the database,"),
                count(warnings, "warning")
            ),
            _ => format!(
                "{} {}, {}.",
                paint(BAD, "The policy does not pass:"),
                count(errors, "error"),
                count(warnings, "warning")
            ),
        },
    );
    Ok(if checked.passes() { Exit::Done } else { Exit::BadInput })
}

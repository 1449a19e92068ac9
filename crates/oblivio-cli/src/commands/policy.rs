//! `init` and `check`.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use oblivio::{CheckOptions, Severity};
use serde_json::json;

use crate::args::{Check, Init};
use crate::exit::{BadInput, Exit};
use crate::output::Output;
use crate::render::{BAD, GOOD, count, paint};

pub async fn init(policy: &Path, args: Init, output: Output) -> anyhow::Result<Exit> {
    let name = policy.display().to_string();
    if policy.exists() {
        return Err(BadInput(format!(
            "{name} exists already; move it away, or name another file with --policy"
        ))
        .into());
    }
    let draft = oblivio::draft(args.url.as_deref(), args.subject.as_deref(), policy).await?;
    let written = std::fs::File::create_new(policy)
        .and_then(|mut file| file.write_all(draft.text.as_bytes()));
    written.with_context(|| format!("cannot write {name}"))?;

    let data = json!({ "policy": name, "subject": draft.subject, "rules": draft.rules, "review": draft.questions });
    output.result(&data, || {
        let rules = count(draft.rules as u64, "rule");
        let mut text = format!(
            "{} {name}, with {rules} for the accounts in `{}`.\n",
            paint(GOOD, "Drafted"),
            draft.subject
        );
        if !draft.text.contains("[database]") && args.url.is_some() {
            text += "It does not hold the URL: set DATABASE_URL.\n";
        }
        text + &match draft.questions {
            0 => "Read it, then run `oblivio check`.".to_owned(),
            n => format!(
                "Read it, answer the {} under [review], then run `oblivio check`.",
                count(n as u64, "line")
            ),
        }
    });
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

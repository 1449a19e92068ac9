//! `plan`, `erase` and `verify`.

use std::io::{BufWriter, IsTerminal, Write};
use std::ops::Range;

use oblivio::{EraseOptions, PlanOptions, Record, Report, Status};

use super::confirm::confirm;
use crate::args::{Erase, Plan, Verify};
use crate::context::Context;
use crate::destination::ensure_overwritable;
use crate::exit::{BadInput, Exit};
use crate::render::{self, Mode};
use crate::selection::Selection;

async fn print(
    context: &Context,
    selection: &Selection,
    mode: Mode,
    call: impl AsyncFn(Range<usize>) -> Result<Vec<Report>, oblivio::Error>,
) -> anyhow::Result<Exit> {
    let text = |report: &Report| render::report(report, mode);
    selection.run_in_batches(context, call, text, |report| class(report, mode).to_owned()).await
}

fn class(report: &Report, mode: Mode) -> &'static str {
    match report.status() {
        Status::Done if !report.changes.found => "with nothing to erase",
        Status::Done if mode == Mode::Plan => "to erase",
        Status::Done => "erased",
        Status::Residue => "not clean",
        Status::Refused => "refused",
        _ => "failed",
    }
}

pub async fn plan(context: &Context, args: Plan) -> anyhow::Result<Exit> {
    let (oblivio, mut options) = (context.open()?, PlanOptions::default());
    let selection = Selection::read(&oblivio, args.subjects).await?;
    (options.scan, options.new_account) = (args.scan, args.new_account);

    let plan = async |part: Range<usize>| oblivio.plan(&selection.whom[part], &options).await;
    print(context, &selection, Mode::Plan, plan).await
}

pub async fn erase(context: &Context, args: Erase) -> anyhow::Result<Exit> {
    let can_ask = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    if !args.yes && !can_ask {
        return Err(BadInput(
            "erasing cannot be undone, and there is no terminal to confirm it on; give --yes"
                .into(),
        )
        .into());
    }
    let oblivio = context.open()?;
    let selection = Selection::read(&oblivio, args.subjects).await?;

    let mut planned = PlanOptions::default();
    planned.new_account = args.new_account;
    if !args.yes && !confirm(context, &oblivio, &selection, &planned).await? {
        return Err(BadInput("the answer was not `yes`; nothing changed".into()).into());
    }
    let mut options = EraseOptions::default();
    (options.no_scan, options.atomic, options.new_account) =
        (args.no_scan, args.atomic, args.new_account);
    options.origin = args.why.into();
    if let Some(path) = &args.records {
        ensure_overwritable(path, &context.policy)?;
        // Appended to, since a run that is repeated after a crash lists only what was left.
        let mut file = std::fs::OpenOptions::new();
        // A row's key can be the person's email address.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        let file = file.create(true).append(true).open(path);
        let file = file.map_err(|error| {
            BadInput(format!("cannot write the records to {}: {error}", path.display()))
        })?;
        options.record_with(move |records| write_records(&file, records));
    }
    let erase = async |part: Range<usize>| oblivio.erase(&selection.whom[part], &options).await;
    print(context, &selection, Mode::Erase, erase).await
}

fn write_records(file: &std::fs::File, records: &[Record]) -> std::io::Result<()> {
    let mut writer = BufWriter::new(file);
    for record in records {
        serde_json::to_writer(&mut writer, record)?;
        writer.write_all(b"\n")?;
    }
    writer.flush()?;
    // A pipe cannot be synchronised.
    if file.metadata()?.is_file() { file.sync_data() } else { Ok(()) }
}

pub async fn verify(context: &Context, args: Verify) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let report = oblivio.verify(args.whom.whom(), &args.identifier).await?;
    context.print(&report, || render::report(&report, Mode::Verify));
    Ok(Exit::of_all([report.status()].into_iter()))
}

//! `plan`, `erase` and `verify`.

use std::io::{BufWriter, IsTerminal, Write};

use oblivio::{EraseOptions, Oblivio, PlanOptions, Record, Report, Status};

use crate::args::{Erase, Plan, Verify};
use crate::context::{Context, Given};
use crate::destination::ensure_expendable;
use crate::exit::{BadInput, Exit};
use crate::render::{self, Mode, count, tally};

/// Before asking, the plans of at most this many subjects are shown in full.
const MOST_PLANS_SHOWN: usize = 5;

fn print(context: &Context, reports: &[Report], given: &Given, mode: Mode) -> Exit {
    context.each(
        reports,
        |report| given.origin(report.position),
        |report| render::report(report, mode),
    );
    if reports.len() > 1 && !context.output.json {
        context.output.say(&format!("\n{}", summary(reports, mode)));
    }
    Exit::of_all(reports.iter().map(Report::status))
}

pub fn summary(reports: &[Report], mode: Mode) -> String {
    let class = |report: &Report| match report.status() {
        Status::Done if !report.changes.found => "with nothing to erase",
        Status::Done if mode == Mode::Plan => "to erase",
        Status::Done => "erased",
        Status::Residue => "not clean",
        Status::Refused => "refused",
        _ => "failed",
    };
    tally(reports.iter().map(class).collect())
}

pub async fn plan(context: &Context, args: Plan) -> anyhow::Result<Exit> {
    let (oblivio, mut options) = (context.open()?, PlanOptions::default());
    let given = Given::read(&oblivio, args.subjects).await?;
    (options.scan, options.new_account) = (args.scan, args.new_account);
    let reports = oblivio.plan(&given.keys(&oblivio).await?, &options).await?;
    Ok(print(context, &reports, &given, Mode::Plan))
}

pub async fn erase(context: &Context, args: Erase) -> anyhow::Result<Exit> {
    let can_ask = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    if !args.yes && !can_ask {
        return Err(BadInput(
            "erasing cannot be undone, and there is no terminal to ask at; give --yes".into(),
        )
        .into());
    }
    let oblivio = context.open()?;
    let given = Given::read(&oblivio, args.subjects).await?;
    let keys = given.keys(&oblivio).await?;
    if !args.yes && !confirm(context, &oblivio, (&keys, &given), args.new_account).await? {
        return Err(BadInput("the answer was not `yes`; nothing changed".into()).into());
    }
    let mut options = EraseOptions::default();
    (options.no_scan, options.atomic, options.new_account) =
        (args.no_scan, args.atomic, args.new_account);
    options.origin = args.why.into();
    if let Some(path) = &args.records {
        ensure_expendable(path, &context.policy)?;
        // Appended to, since a run that is repeated after a crash lists only what was left.
        let mut file = std::fs::OpenOptions::new();
        // A key can be the person's address.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        let file = file.create(true).append(true).open(path);
        let file = file.map_err(|error| {
            BadInput(format!("cannot write the records to {}: {error}", path.display()))
        })?;
        options.record_with(move |records| write_records(&file, records));
    }
    let reports = oblivio.erase(&keys, &options).await?;
    Ok(print(context, &reports, &given, Mode::Erase))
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

/// Shows the plan and asks. If there is nothing to lose, it does not ask.
async fn confirm(
    context: &Context,
    oblivio: &Oblivio,
    (keys, given): (&[String], &Given),
    new_account: bool,
) -> anyhow::Result<bool> {
    let mut options = PlanOptions::default();
    options.new_account = new_account;
    let (reports, mut terminal) = (oblivio.plan(keys, &options).await?, anstream::stderr());
    context.meter.clear();
    let affected: Vec<_> = reports.iter().filter(|report| report.changes.found).collect();
    if affected.is_empty() {
        return Ok(true);
    }
    for report in affected.iter().filter(|_| affected.len() <= MOST_PLANS_SHOWN) {
        if reports.len() > 1 {
            writeln!(terminal, "{}", given.origin(report.position))?;
        }
        writeln!(terminal, "{}", render::tree(&report.steps))?;
    }
    let rows = affected
        .iter()
        .flat_map(|report| report.changes.tables.values())
        .map(|counts| counts.deleted)
        .sum();
    let (accounts, rows) = (count(affected.len() as u64, "account"), count(rows, "row"));
    write!(terminal, "This erases {accounts} and deletes {rows}, for good. Type `yes` to go on: ")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().eq_ignore_ascii_case("yes"))
}

pub async fn verify(context: &Context, args: Verify) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let report = oblivio.verify(&args.whom.key(&oblivio).await?, &args.identifier).await?;
    Ok(print(context, &[report], &Given::default(), Mode::Verify))
}

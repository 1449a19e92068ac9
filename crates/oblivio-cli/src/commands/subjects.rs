//! `plan`, `erase` and `verify`.

use std::io::{BufWriter, IsTerminal, Write};
use std::path::Path;

use oblivio::{EraseOptions, Oblivio, PlanOptions, Record, Report, Status};

use crate::args::{Erase, Plan, Subjects, Verify};
use crate::exit::{BadInput, Exit};
use crate::id_file;
use crate::output::Output;
use crate::progress::Meter;
use crate::render::{self, Mode, STRONG, count, paint};

/// Before asking, the plans of at most this many subjects are shown in full.
const MOST_PLANS_SHOWN: usize = 5;

/// The ids, each with words that say which it is without naming the person.
struct Ids {
    keys: Vec<String>,
    origins: Vec<String>,
}

fn open(policy: &Path) -> anyhow::Result<(Oblivio, Meter)> {
    let meter = Meter::new();
    let shown = meter.clone();
    Ok((Oblivio::open(policy)?.on_progress(move |progress| shown.show(progress)), meter))
}

async fn ids(oblivio: &Oblivio, subjects: &Subjects) -> anyhow::Result<Ids> {
    let origins = (1..=subjects.ids.len()).map(|number| format!("Id {number}"));
    let mut ids = Ids { keys: subjects.ids.clone(), origins: origins.collect() };
    if let Some(file) = &subjects.file {
        for (line, key) in id_file::read(file, &oblivio.key_format().await?)? {
            ids.keys.push(key);
            ids.origins.push(format!("Line {line}"));
        }
    }
    Ok(ids)
}

fn print(output: Output, reports: &[Report], ids: &Ids, mode: Mode) {
    for report in reports {
        if !output.json && report.position > 1 {
            output.say("");
        }
        output.result(report, || match reports.len() {
            1 => render::report(report, mode),
            _ => format!(
                "{}\n{}",
                paint(STRONG, &ids.origins[report.position - 1]),
                render::report(report, mode)
            ),
        });
    }
    if reports.len() > 1 && !output.json {
        output.say(&format!("\n{}", summary(reports, mode)));
    }
}

fn summary(reports: &[Report], mode: Mode) -> String {
    let class = |report: &Report| match report.status() {
        Status::Done if !report.changes.found => "with nothing to erase",
        Status::Done if mode == Mode::Plan => "to erase",
        Status::Done => "erased",
        Status::Residue => "not clean",
        Status::Refused => "refused",
        _ => "failed",
    };
    let mut classes: Vec<_> = reports.iter().map(class).collect();
    classes.sort_unstable();
    let parts =
        classes.chunk_by(|a, b| a == b).map(|alike| format!("{} {}", alike.len(), alike[0]));
    format!("{}: {}.", count(reports.len() as u64, "account"), Vec::from_iter(parts).join(", "))
}

pub async fn plan(policy: &Path, args: Plan, output: Output) -> anyhow::Result<Exit> {
    let (oblivio, meter) = open(policy)?;
    let (ids, mut options) = (ids(&oblivio, &args.subjects).await?, PlanOptions::default());
    (options.scan, options.new_account) = (args.scan, args.subjects.new_account);
    let reports = oblivio.plan(&ids.keys, &options).await;
    meter.clear();
    let reports = reports?;
    print(output, &reports, &ids, Mode::Plan);
    Ok(Exit::of_reports(&reports))
}

pub async fn erase(policy: &Path, args: Erase, output: Output) -> anyhow::Result<Exit> {
    let can_ask = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
    if !args.yes && !can_ask {
        return Err(BadInput(
            "erasing cannot be undone, and there is no terminal to ask at; give --yes".into(),
        )
        .into());
    }
    let (oblivio, meter) = open(policy)?;
    let ids = ids(&oblivio, &args.subjects).await?;
    if !args.yes && !confirm(policy, &ids, args.subjects.new_account).await? {
        return Err(BadInput("the answer was not `yes`; nothing changed".into()).into());
    }
    let mut options = EraseOptions::default();
    (options.no_scan, options.atomic, options.new_account) =
        (args.no_scan, args.atomic, args.subjects.new_account);
    if let Some(path) = &args.records {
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
    let reports = oblivio.erase(&ids.keys, &options).await;
    meter.clear();
    let reports = reports?;
    print(output, &reports, &ids, Mode::Erase);
    Ok(Exit::of_reports(&reports))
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
async fn confirm(policy: &Path, ids: &Ids, new_account: bool) -> anyhow::Result<bool> {
    let ((oblivio, meter), mut options) = (open(policy)?, PlanOptions::default());
    options.new_account = new_account;
    let reports = oblivio.plan(&ids.keys, &options).await;
    meter.clear();
    let (reports, mut terminal) = (reports?, anstream::stderr());
    let affected: Vec<_> = reports.iter().filter(|report| report.changes.found).collect();
    if affected.is_empty() {
        return Ok(true);
    }
    for report in affected.iter().filter(|_| affected.len() <= MOST_PLANS_SHOWN) {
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

pub async fn verify(policy: &Path, args: Verify, output: Output) -> anyhow::Result<Exit> {
    let (oblivio, meter) = open(policy)?;
    let report = oblivio.verify(&args.id, &args.identifier).await;
    meter.clear();
    let report = report?;
    output.result(&report, || render::report(&report, Mode::Verify));
    Ok(Exit::of_reports(&[report]))
}

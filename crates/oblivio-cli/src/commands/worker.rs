//! `work` and `replay`.

use oblivio::{CaseState, EraseOptions, Report, WorkOptions, Worked};
use oblivio_http::termination;

use crate::args::{Replay, Work};
use crate::context::Context;
use crate::exit::Exit;
use crate::render::{self, Mode, count};

pub async fn work(context: &Context, args: Work) -> anyhow::Result<Exit> {
    if args.dry_run {
        return rehearse(context).await;
    }
    let (output, meter, mut options) =
        (context.output, context.meter.clone(), WorkOptions::default());
    options.once = args.once;
    let oblivio = context.open()?.on_notice(move |notice| {
        meter.clear();
        output.log(notice);
    });
    let (signal, mut was_stopped) = (termination()?, false);
    let stop = async {
        signal.await;
        was_stopped = true;
    };
    let worked = oblivio.work(&options, stop).await?;
    context.meter.clear();
    output.result(&worked, || describe(&worked, was_stopped));
    match worked.misfit {
        Some(_) if args.once => Ok(Exit::BadInput),
        _ if args.once && worked.failed > 0 => Ok(Exit::Failed),
        _ => Ok(Exit::Done),
    }
}

fn describe(worked: &Worked, was_stopped: bool) -> String {
    let parts = [
        (worked.restored, "found restored"),
        (worked.erased, "erased"),
        (worked.erased_again, "erased again"),
        (worked.closed, "closed"),
        (worked.expired, "past a retention period"),
        (worked.waiting, "waiting; see `oblivio status`"),
    ];
    let cases = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("{number} {what}"));
    let cases = Some(Vec::from_iter(cases).join(", ")).filter(|cases| !cases.is_empty());
    let sentences = [
        cases.map(|cases| format!("Cases: {cases}.")),
        (worked.exported > 0).then(|| format!("Made {}.", count(worked.exported, "export"))),
        (worked.orphans > 0).then(|| format!("Removed {}.", count(worked.orphans, "orphan"))),
        (worked.delivered > 0).then(|| format!("Delivered {}.", count(worked.delivered, "event"))),
        (worked.failed > 0)
            .then(|| format!("{} failed, and will be tried again.", count(worked.failed, "step"))),
        was_stopped.then(|| "Stopped; the next worker goes on from here.".to_owned()),
    ];
    match Vec::from_iter(sentences.into_iter().flatten()).join(" ") {
        text if text.is_empty() => "Nothing was due.".to_owned(),
        text => text,
    }
}

fn print(context: &Context, reports: &[Report], mode: Mode) {
    let case = |report: &Report| format!("Case {}", report.case.as_deref().unwrap_or_default());
    context.print_each(reports, case, |report| render::report(report, mode));
}

async fn rehearse(context: &Context) -> anyhow::Result<Exit> {
    let rehearsal = context.open()?.rehearse().await?;
    print(context, &rehearsal.reports, Mode::Rehearse);
    let waiting = rehearsal.reports.iter().filter(|report| report.refused.is_some()).count();
    context.output.result(&rehearsal, || {
        format!(
            "{} due, of which {waiting} would wait; {} past a retention period; {} to \
             deliver. Nothing was changed.",
            count(rehearsal.reports.len() as u64, "case"),
            rehearsal.expiring,
            count(rehearsal.undelivered, "event"),
        )
    });
    Ok(Exit::Done)
}

pub async fn replay(context: &Context, args: Replay) -> anyhow::Result<Exit> {
    let mut options = EraseOptions::default();
    options.no_scan = args.no_scan;
    let replayed = context.open()?.replay(&options).await?;
    print(context, &replayed.reports, Mode::Erase);
    let is_erased =
        |report: &&Report| report.state.is_some_and(|state| state != CaseState::Pending);
    let back = replayed.reports.iter().filter(is_erased).count();
    let data = serde_json::json!({
        "checked": replayed.checked,
        "back": back,
        "reused": replayed.reused,
        "suspended": replayed.suspended,
    });
    context.output.result(&data, || {
        let reused = match replayed.reused {
            0 => String::new(),
            keys => format!(
                " Other accounts now have {}, and were left alone.",
                count(keys, "erased account id")
            ),
        };
        let suspended = match replayed.suspended {
            0 => String::new(),
            accounts => format!(" Suspended again: {}.", count(accounts, "account")),
        };
        format!(
            "The ledger has {}; {back} had restored data.{reused}{suspended}",
            count(replayed.checked, "case")
        )
    });
    Ok(Exit::of_all(replayed.reports.iter().map(Report::status)))
}

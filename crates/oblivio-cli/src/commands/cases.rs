//! The commands that open, change and show cases.

use std::ops::Range;

use oblivio::{
    AttentionKind, CaseFilter, CaseState, Oblivio, Origin, Recipient, RequestOptions, Status,
    Summary, Whom,
};

use crate::args::{
    self, Accept, Action, Approve, Cancel, Decision, HoldCommand, OneAccount, Request,
};
use crate::context::Context;
use crate::exit::{BadInput, Exit};
use crate::render;
use crate::selection::Selection;

/// A person reads no more than this many rows. `--all` and `--json` have them all.
const MOST_ROWS: usize = 50;

/// What a command says first.
#[derive(Clone, Copy)]
pub(super) struct Headlines {
    changed: &'static str,
    unchanged: &'static str,
}

impl Headlines {
    pub(super) fn always(text: &'static str) -> Self {
        Self { changed: text, unchanged: text }
    }

    fn of(self, summary: &Summary) -> &'static str {
        if summary.changed { self.changed } else { self.unchanged }
    }
}

async fn print(
    context: &Context,
    selection: &Selection,
    headlines: Headlines,
    call: impl AsyncFn(Range<usize>) -> Result<Vec<Summary>, oblivio::Error>,
) -> anyhow::Result<Exit> {
    let call = async |part| {
        let mut summaries = call(part).await?;
        summaries.iter_mut().for_each(|summary| summary.history.clear());
        Ok(summaries)
    };
    let text = |summary: &Summary| render::summary(summary, Some(headlines.of(summary)));
    let class = |summary: &Summary| match summary.status() {
        Status::Done => headlines.of(summary).trim_end_matches('.').to_lowercase(),
        Status::Refused => "refused".to_owned(),
        _ => "failed".to_owned(),
    };
    selection.run_in_batches(context, call, text, class).await
}

pub(super) fn print_one(
    context: &Context,
    mut summary: Summary,
    headlines: Headlines,
) -> anyhow::Result<Exit> {
    summary.history.clear();
    context.print(&summary, || render::summary(&summary, Some(headlines.of(&summary))));
    Ok(Exit::of_all([summary.status()].into_iter()))
}

pub async fn request(context: &Context, args: Request) -> anyhow::Result<Exit> {
    let (oblivio, mut options) = (context.open()?, RequestOptions::default());
    (options.window, options.origin) = (args.window, args.why.into());
    options.received = args.received;
    options.notify = args.notify.map(|address| Recipient::new(address, args.language));
    let selection = Selection::read(&oblivio, args.subjects).await?;

    let request =
        async |part: Range<usize>| oblivio.request_all(&selection.whom[part], &options).await;
    let headlines = Headlines { changed: "Requested.", unchanged: "Already requested." };
    print(context, &selection, headlines, request).await
}

pub async fn cancel(context: &Context, args: Cancel) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let selection = Selection::read(&oblivio, args.subjects).await?;
    let origin = Origin::from(args.why);
    let cancel =
        async |part: Range<usize>| oblivio.cancel_all(&selection.whom[part], &origin).await;
    let headlines = Headlines { changed: "Cancelled.", unchanged: "Already cancelled." };
    print(context, &selection, headlines, cancel).await
}

pub async fn suspend(context: &Context, args: Action) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary = oblivio.suspend(&args.whom.key(&oblivio).await?, &args.why.into()).await?;
    let headlines = Headlines::always("Suspended. Its sessions last until `oblivio revoke`.");
    print_one(context, summary, headlines)
}

pub async fn reinstate(context: &Context, args: Decision) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary =
        oblivio.reinstate(&args.whom.key(&oblivio).await?, &args.seen.with(args.why)).await?;
    print_one(context, summary, Headlines { changed: "Reinstated.", unchanged: "Nothing changed." })
}

pub async fn revoke(context: &Context, args: Action) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary = oblivio.revoke(&args.whom.key(&oblivio).await?, &args.why.into()).await?;
    print_one(context, summary, Headlines::always("Revoked."))
}

pub async fn hold(context: &Context, command: HoldCommand) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let (summary, changed) = match command {
        HoldCommand::Add(args) => {
            (oblivio.add_hold(&args.whom.key(&oblivio).await?, &args.why.into()).await?, "Held.")
        }
        HoldCommand::Lift(args) => {
            let (key, origin) = (args.whom.key(&oblivio).await?, args.seen.with(args.why));
            (oblivio.lift_hold(&key, &origin).await?, "Lifted.")
        }
        HoldCommand::List => {
            let holds = oblivio.holds().await?;
            match context.output.json {
                true => holds.iter().for_each(|hold| context.output.result(hold, String::new)),
                false => context.output.say(&render::holds(&holds)),
            }
            return Ok(Exit::Done);
        }
    };
    print_one(context, summary, Headlines { changed, unchanged: "Nothing changed." })
}

pub async fn accept(context: &Context, args: Accept) -> anyhow::Result<Exit> {
    let summary = context.open()?.accept(args.whom.whom(), &args.seen.with(args.why)).await?;
    print_one(context, summary, Headlines::always("Accepted."))
}

pub async fn approve(context: &Context, args: Approve) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let mut selection = Selection::read(&oblivio, args.subjects).await?;
    if args.all {
        let waiting =
            list(&oblivio, &[CaseState::Pending], Some(true), usize::MAX).await?.into_iter();
        let held = waiting.filter(|case| {
            case.attention.as_ref().is_some_and(|it| it.kind == AttentionKind::Approval)
        });
        selection.whom.extend(held.filter_map(|summary| summary.case).map(Whom::Case));
    }
    if selection.whom.is_empty() {
        context.output.say("No case is waiting for approval.");
        return Ok(Exit::Done);
    }
    let origin = args.seen.with(args.why);
    let approve = async |part: Range<usize>| oblivio.approve(&selection.whom[part], &origin).await;
    let headlines = Headlines { changed: "Approved.", unchanged: "No approval needed." };
    print(context, &selection, headlines, approve).await
}

pub async fn status(context: &Context, args: args::Status) -> anyhow::Result<Exit> {
    let (oblivio, output) = (context.open()?, context.output);
    if args.whom.is_given() {
        let mut summary = oblivio.status(args.whom.whom()).await?;
        summary.history.retain(|_| args.history);
        output.result(&summary, || render::summary(&summary, None));
        return Ok(Exit::Done);
    }
    if args.history {
        let why = "--history is for one account or case; give its id or --case, or leave it out \
             to list the cases";
        return Err(BadInput(why.to_owned()).into());
    }
    let open =
        [CaseState::Unconfirmed, CaseState::Pending, CaseState::Erasing, CaseState::Settling];
    let most = if args.all || output.json { usize::MAX } else { MOST_ROWS + 1 };
    let mut cases = list(&oblivio, &[], Some(true), most).await?;
    cases.extend(
        list(&oblivio, if args.all { &[] } else { &open }, Some(false), most - cases.len()).await?,
    );
    if output.json {
        cases.iter().for_each(|case| output.result(case, String::new));
        oblivio.overview().await?.wrong_clock.inspect(|why| output.hint(why));
    } else {
        let has_more = cases.len() == most && cases.pop().is_some();
        output.say(&render::cases(&cases, has_more, &oblivio.overview().await?));
    }
    Ok(Exit::Done)
}

pub(super) async fn list(
    oblivio: &Oblivio,
    states: &[CaseState],
    needs_attention: Option<bool>,
    most: usize,
) -> anyhow::Result<Vec<Summary>> {
    let (mut filter, mut cases) = (CaseFilter::default(), Vec::new());
    (filter.states, filter.needs_attention) = (states.to_vec(), needs_attention);
    loop {
        filter.limit = Some(most - cases.len());
        let page = oblivio.cases(&filter).await?;
        let Some(last) = page.last() else { return Ok(cases) };
        filter.after.clone_from(&last.case);
        cases.extend(page);
    }
}

pub async fn records(context: &Context, whom: OneAccount) -> anyhow::Result<Exit> {
    let (oblivio, whom, mut after) = (context.open()?, whom.whom(), 0);
    loop {
        let page = oblivio.records(whom.clone(), after).await?;
        let Some((last, _)) = page.last() else {
            if after == 0 {
                context.output.hint(
                    "There are no records. They are kept only for the tables in `events.records`.",
                );
            }
            return Ok(Exit::Done);
        };
        after = *last;
        for (_, record) in &page {
            context
                .output
                .result(record, || format!("{} {}", record.table, serde_json::json!(record.key)));
        }
    }
}

//! The commands that open, steer and show cases.

use std::ops::Range;

use oblivio::{
    AttentionKind, CaseFilter, CaseState, Oblivio, Origin, RequestOptions, Status, Summary, Whom,
};

use crate::args::{self, Accept, Approve, Decision, HoldCommand, One, Release, Request, Step};
use crate::context::Context;
use crate::exit::{BadInput, Exit};
use crate::given::Given;
use crate::render;

/// A person reads no more than this many rows. `--all` and `--json` have them all.
const MOST_ROWS: usize = 50;

/// `words` are for a call that changed something, and for one that did not.
fn headline(summary: &Summary, words: [&'static str; 2]) -> &'static str {
    words[usize::from(!summary.changed)]
}

async fn print(
    context: &Context,
    given: &Given,
    words: [&'static str; 2],
    call: impl AsyncFn(Range<usize>) -> Result<Vec<Summary>, oblivio::Error>,
) -> anyhow::Result<Exit> {
    let call = async |part| {
        let mut summaries = call(part).await?;
        summaries.iter_mut().for_each(|summary| summary.history.clear());
        Ok(summaries)
    };
    let text = |summary: &Summary| render::summary(summary, headline(summary, words));
    let class = |summary: &Summary| match summary.status() {
        Status::Done => headline(summary, words).trim_end_matches('.').to_lowercase(),
        Status::Refused => "refused".to_owned(),
        _ => "failed".to_owned(),
    };
    given.answer(context, call, text, class).await
}

fn print_one(
    context: &Context,
    mut summary: Summary,
    words: [&'static str; 2],
) -> anyhow::Result<Exit> {
    summary.history.clear();
    context.under(None, true, &summary, || render::summary(&summary, headline(&summary, words)));
    Ok(Exit::of_all([summary.status()].into_iter()))
}

pub async fn request(context: &Context, args: Request) -> anyhow::Result<Exit> {
    let (oblivio, mut options) = (context.open()?, RequestOptions::default());
    (options.window, options.origin) = (args.window, args.why.into());
    let given = Given::read(&oblivio, args.subjects).await?;
    let keys = given.keys(&oblivio).await?;
    let request = async |part: Range<usize>| oblivio.request_all(&keys[part], &options).await;
    print(context, &given, ["Requested.", "Requested before."], request).await
}

pub async fn cancel(context: &Context, args: Decision) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let given = Given::read(&oblivio, args.subjects).await?;
    let origin = Origin::from(args.why);
    let cancel = async |part: Range<usize>| oblivio.cancel_all(&given.whom[part], &origin).await;
    print(context, &given, ["Cancelled.", "Cancelled before."], cancel).await
}

pub async fn suspend(context: &Context, args: Step) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary = oblivio.suspend(&args.whom.key(&oblivio).await?, &args.why.into()).await?;
    print_one(context, summary, ["Suspended. Its sessions last until `oblivio revoke`."; 2])
}

pub async fn reinstate(context: &Context, args: Release) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary =
        oblivio.reinstate(&args.whom.key(&oblivio).await?, &args.seen.with(args.why)).await?;
    print_one(context, summary, ["Reinstated.", "Nothing changed."])
}

pub async fn revoke(context: &Context, args: Step) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary = oblivio.revoke(&args.whom.key(&oblivio).await?, &args.why.into()).await?;
    print_one(context, summary, ["Revoked."; 2])
}

pub async fn hold(context: &Context, command: HoldCommand) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let summary = match command {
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
    print_one(context, summary.0, [summary.1, "Nothing changed."])
}

pub async fn accept(context: &Context, Accept { decision: args }: Accept) -> anyhow::Result<Exit> {
    let summary = context.open()?.accept(args.whom.whom(), &args.seen.with(args.why)).await?;
    print_one(context, summary, ["Accepted."; 2])
}

pub async fn approve(context: &Context, args: Approve) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let mut given = Given::read(&oblivio, args.subjects).await?;
    if args.all {
        let waiting =
            list(&oblivio, (&[CaseState::Pending], Some(true)), usize::MAX).await?.into_iter();
        let held = waiting.filter(|case| {
            case.attention.as_ref().is_some_and(|it| it.kind == AttentionKind::Approval)
        });
        given.whom.extend(held.filter_map(|summary| summary.case).map(Whom::Case));
    }
    if given.whom.is_empty() {
        context.output.say("No case is waiting for approval.");
        return Ok(Exit::Done);
    }
    let origin = args.seen.with(args.why);
    let approve = async |part: Range<usize>| oblivio.approve(&given.whom[part], &origin).await;
    print(context, &given, ["Approved.", "In no need of approval."], approve).await
}

pub async fn status(context: &Context, args: args::Status) -> anyhow::Result<Exit> {
    let (oblivio, output) = (context.open()?, context.output);
    if args.whom.id.is_some() || args.whom.case.is_some() {
        let mut summary = oblivio.status(args.whom.whom()).await?;
        summary.history.retain(|_| args.history);
        output.result(&summary, || render::summary(&summary, ""));
        return Ok(Exit::Done);
    }
    if args.history {
        let why = "--history is for one account or case; give its id or --case, or leave it out to list the cases";
        return Err(BadInput(why.to_owned()).into());
    }
    let open =
        [CaseState::Unconfirmed, CaseState::Pending, CaseState::Erasing, CaseState::Settling];
    let most = if args.all || output.json { usize::MAX } else { MOST_ROWS + 1 };
    let mut cases = list(&oblivio, (&[], Some(true)), most).await?;
    cases.extend(
        list(&oblivio, (if args.all { &[] } else { &open }, Some(false)), most - cases.len())
            .await?,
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

async fn list(
    oblivio: &Oblivio,
    (states, needs_attention): (&[CaseState], Option<bool>),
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

pub async fn records(context: &Context, whom: One) -> anyhow::Result<Exit> {
    let (oblivio, whom, mut after) = (context.open()?, whom.whom(), 0);
    loop {
        let page = oblivio.records(whom.clone(), after).await?;
        let Some((last, _)) = page.last() else {
            if after == 0 {
                context.output.hint("There are none. They are kept only under `events.records`.");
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

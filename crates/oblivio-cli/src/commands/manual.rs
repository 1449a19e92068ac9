//! `manual`: the deletions that staff do by hand.

use oblivio::{CaseState, Oblivio, Whom};

use super::cases::{Headlines, list, print_one};
use crate::args::ManualCommand;
use crate::context::Context;
use crate::exit::Exit;
use crate::render;

pub async fn run(context: &Context, command: ManualCommand) -> anyhow::Result<Exit> {
    let (oblivio, output) = (context.open()?, context.output);
    match command {
        ManualCommand::List(args) => {
            let all = match args.whom.is_given() {
                true => vec![args.whom.whom()],
                false => waiting(&oblivio).await?,
            };
            let mut steps = Vec::new();
            for whom in all {
                steps.extend(oblivio.manual_steps(whom).await?);
            }
            match output.json {
                true => steps.iter().for_each(|step| output.result(step, String::new)),
                false => output.say(&render::manual_steps(&steps)),
            }
            Ok(Exit::Done)
        }
        ManualCommand::Confirm(args) => {
            let (whom, origin) = (args.whom.whom(), args.seen.with(args.why));
            let summary = oblivio.confirm_manual(whom, args.provider.as_deref(), &origin).await?;
            print_one(context, summary, Headlines::always("Confirmed."))
        }
    }
}

async fn waiting(oblivio: &Oblivio) -> anyhow::Result<Vec<Whom>> {
    let states = [CaseState::Erasing, CaseState::Settling];
    let mut cases = list(oblivio, &states, None, usize::MAX).await?;
    cases.retain(|case| case.outside.values().any(|outside| outside.manual > 0));
    Ok(cases.into_iter().filter_map(|summary| summary.case).map(Whom::Case).collect())
}

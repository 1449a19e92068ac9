//! `orphans`.

use oblivio::{OrphanOptions, Orphans};

use crate::args;
use crate::context::Context;
use crate::exit::Exit;
use crate::render::{BAD, GOOD, STRONG, count, paint, quote};

pub async fn run(context: &Context, args: args::Orphans) -> anyhow::Result<Exit> {
    let mut options = OrphanOptions::default();
    (options.store, options.remove, options.force) = (args.store, args.yes, args.force);
    (options.min_age, options.limit) = (args.min_age, args.limit);
    let runs = context.open()?.orphans(&options).await?;
    context.print_each(&runs, |run| run.store.clone(), |run| describe(run, args.yes));
    Ok(Exit::of_all(runs.iter().map(Orphans::status)))
}

fn describe(run: &Orphans, removes: bool) -> String {
    let mut lines: Vec<_> =
        run.orphans.iter().filter(|_| run.refused.is_none()).map(|key| quote(key)).collect();
    let found = format!(
        "{} among {} in {}.",
        count(run.orphans.len() as u64, "orphan"),
        count(run.examined, "key"),
        run.store
    );
    let more = if run.finished {
        ""
    } else {
        " The store has more keys; the next run continues from here."
    };
    lines.push(match (&run.error, &run.refused) {
        (Some(error), _) => {
            format!("{} {error}. {} of {found}", paint(BAD, "Failed:"), run.removed)
        }
        (_, Some(why)) => format!("{} {why}.", paint(BAD, "Refused:")),
        _ if run.orphans.is_empty() => format!("{} {found}{more}", paint(GOOD, "Found")),
        _ if run.removed > 0 => format!("{} {found}{more}", paint(GOOD, "Removed")),
        _ if removes => format!(
            "{} {found} Its policy has no `orphans`; name the store to remove them.",
            paint(STRONG, "Found")
        ),
        _ => format!("{} {found} Nothing was changed; --yes removes them.", paint(STRONG, "Found")),
    });
    lines.join("\n")
}

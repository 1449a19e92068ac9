//! Deletions that staff do by hand: whom to delete, and their word that it is done.

use std::collections::BTreeSet;

use super::whom::{Whom, decide_each, resolve};
use crate::case::{Case, ManualStep, Origin, RevisionPart, Task, revision};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::report::Summary;

const NOTHING: &str = "there is nothing to confirm: the case waits for no manual step";

fn waits_for_staff(case: &Case) -> bool {
    case.staff_tasks().next().is_some()
}

/// The name without its section.
fn provider_of(outlet: &str) -> &str {
    outlet.strip_prefix("providers.").unwrap_or(outlet)
}

pub(crate) fn manual_steps(context: &Context, whom: Whom) -> Answer<'_, Vec<ManualStep>> {
    Box::pin(async move {
        let Some(state) = context.state().await? else { return Ok(Vec::new()) };
        let steps = async {
            let named = resolve(context, Some(&state), &[whom], waits_for_staff).await?.pop();
            let Some(case) = named.and_then(|named| named.case) else { return Ok(Vec::new()) };
            let key = std::slice::from_ref(&case.key.canonical);
            let restrictions = state.restrictions(key).await?.pop().unwrap_or_default();
            // Nothing is to be deleted under a hold, by hand either.
            if restrictions.hold.is_some() {
                return Ok(Vec::new());
            }
            let revision = revision(&restrictions, Some(&case));
            let step = |task: &Task| ManualStep {
                case: case.id.clone(),
                provider: provider_of(&task.outlet).to_owned(),
                id: task.user.clone(),
                instructions: task.instructions.clone().unwrap_or_default(),
                since: task.since,
                revision: revision.clone(),
            };
            let mut steps = Vec::from_iter(case.staff_tasks().map(step));
            steps.sort_by(|a, b| (&a.provider, &a.id).cmp(&(&b.provider, &b.id)));
            Ok(steps)
        };
        state.close_after(steps).await
    })
}

pub(crate) fn confirm_manual<'a>(
    context: &'a Context,
    whom: Whom,
    provider: Option<&'a str>,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        origin.ensure_fits()?;
        let confirm = |case: &mut Case| {
            let outlet = chosen_outlet(case, provider)?;
            RevisionPart::Review(Some(case)).ensure_as_seen(origin)?;
            case.confirm_tasks(context.now(), &outlet, origin);
            Ok(true)
        };
        let state = context.existing_state().await?;
        let mut named = resolve(context, Some(&state), &[whom], waits_for_staff).await?;
        decide_each(&state, &mut named, NOTHING, confirm).await?;
        Summary::only(state.close_after(Summary::of_all(Some(&state), named)).await?)
    })
}

/// The provider that was named, or the only one at which the case waits for staff.
fn chosen_outlet(case: &Case, provider: Option<&str>) -> Result<String> {
    let waiting = BTreeSet::from_iter(case.staff_tasks().map(|task| task.outlet.as_str()));
    let is_meant = |outlet: &&str| provider.is_none_or(|it| provider_of(it) == provider_of(outlet));
    let names = Vec::from_iter(waiting.iter().map(|outlet| provider_of(outlet))).join("`, `");
    match Vec::from_iter(waiting.iter().copied().filter(is_meant))[..] {
        [outlet] => Ok(outlet.to_owned()),
        [] if waiting.is_empty() => Err(Error::refused(NOTHING)),
        [] => Err(Error::refused(format!(
            "the case waits for no manual step at that provider, but for one at `{names}`"
        ))),
        _ => Err(Error::refused(format!(
            "the case waits for manual steps at `{names}`; name the provider that is done"
        ))),
    }
}

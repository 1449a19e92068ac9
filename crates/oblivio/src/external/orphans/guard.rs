//! When what looks orphaned must stay.

use std::collections::{BTreeSet, HashSet};

use super::search::{Examined, MOST_EXAMINED, Search};
use crate::case::CaseState;
use crate::error::Result;
use crate::external::survivors;
use crate::source::Source;

/// Whether the database fits a template is judged on this many of its first keys.
const SAMPLE: u64 = 10_000;
/// Fewer orphans than this are no sign of a wrong database, as long as some object has a row.
const FEW: usize = 10;

impl Search<'_> {
    /// Why the orphans of the templates at `forms` must not be removed now, if there is a reason.
    pub async fn objection(
        &self,
        source: &mut dyn Source,
        forms: &BTreeSet<usize>,
        force: bool,
    ) -> Result<Option<String>> {
        if let Some(state) = self.journal.state {
            let held: Vec<_> =
                state.holds().await?.into_iter().map(|(key, _)| key.canonical).collect();
            if state
                .have_case(&held, &[CaseState::Erasing, CaseState::Settling])
                .await?
                .contains(&true)
            {
                return Ok(Some(
                    "an account under a hold has lost its rows, so its objects would pass \
                     for orphans; wait until the hold is lifted"
                        .to_owned(),
                ));
            }
        }
        if force {
            return Ok(None);
        }
        // Each is judged alone, or a sound one would vouch for one that names the wrong column.
        let templates = survivors::templates(self.journal, self.id)?;
        for &form in forms {
            let (template, mut with_row, mut without) =
                (templates[form].0, HashSet::new(), HashSet::new());
            let (mut seen, mut sampled) = (0, 0);
            let mut visit = |key: Examined| {
                if key.form == form {
                    if key.has_row { &mut with_row } else { &mut without }.insert(key.unit);
                    sampled += 1;
                }
                seen += 1;
                sampled < SAMPLE && seen < MOST_EXAMINED
            };
            self.examine(source, template.head(), "", &mut visit).await?;
            let (with_row, without) = (with_row.len(), without.len());
            if with_row == 0 || (without > with_row && without >= FEW) {
                return Ok(Some(format!(
                    "most of the store looks orphaned under `{}` ({without} of {}), as with an \
                     empty or a wrong database, or a wrong column; if both are right, run \
                     `oblivio orphans --yes --force`",
                    template.text,
                    with_row + without
                )));
            }
        }
        Ok(None)
    }
}

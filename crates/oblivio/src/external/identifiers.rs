//! Providers at which the person's id is one of their identifiers, as in `id = "{@email}"`.

use oblivio_core::policy::Outlet;

use super::progress::ExternalProgress;
use super::{ExternalContext, FilledTemplate};
use crate::error::Result;
use crate::journal::Journal;
use crate::source::{AccountGroup, Source};

/// Reads who else has the group's identifiers now, if an outlet that is `wanted` is given any.
pub(crate) async fn read_holders(
    source: &mut dyn Source,
    journal: &Journal<'_>,
    group: &mut AccountGroup<'_>,
    wanted: fn(&Outlet) -> bool,
) -> Result<()> {
    let is_given_any = |outlet: &Outlet| wanted(outlet) && !outlet.identifier_templates.is_empty();
    match journal.outlets().iter().any(is_given_any) {
        true => source.find_holders(group).await,
        false => Ok(()),
    }
}

impl<'a> ExternalContext<'a, '_> {
    /// The ids that the accounts' identifiers give, each with whether another account has it too.
    pub(super) fn identifier_fills(
        self,
        outlet: &'a Outlet,
        accounts: &[ExternalProgress],
    ) -> Vec<(FilledTemplate<'a>, bool)> {
        let mut fills = Vec::new();
        for template in outlet.identifier_templates.iter().map(|template| &template.value) {
            let Some(kind) = template.identifier() else { continue };
            for (account, progress) in accounts.iter().enumerate() {
                for (value, is_shared) in self.group.identifiers_of_kind(progress.position, kind) {
                    let filled = template.fill(&[value]);
                    fills.extend(
                        filled.map(|filled| {
                            (FilledTemplate { account, template, filled }, is_shared)
                        }),
                    );
                }
            }
        }
        fills
    }
}

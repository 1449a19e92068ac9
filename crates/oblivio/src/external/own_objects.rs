//! Finds the objects in a store that are one person's alone, for a copy of their data.

use std::collections::HashSet;

use futures_util::TryStreamExt;
use oblivio_connect::stores::{Object, Store};

use super::stores::is_shared;
use super::survivors::{self, KeySet};
use super::{ExternalContext, FilledTemplate};
use crate::error::Result;
use crate::source::Source;

#[derive(Default)]
pub(crate) struct OwnObjects {
    pub objects: Vec<Object>,
    /// How many more there are that another row has a claim on.
    pub shared: u64,
    /// The keys that rows name exactly, and that no other row has a claim on.
    pub named: HashSet<String>,
}

impl ExternalContext<'_, '_> {
    /// The objects that the templates of a store give for `planned_cells`. It fails if the store seems to be
    /// the wrong one.
    pub async fn own_objects(
        self,
        source: &mut dyn Source,
        id: usize,
        store: &dyn Store,
    ) -> Result<OwnObjects> {
        let (outlet, mut fills) = (self.outlet(id), Vec::new());
        let mut found = OwnObjects::default();
        for (template, input) in survivors::templates(self.journal, id)? {
            let cells = self.group.template_cells(outlet, input, self.planned_cells).into_iter();
            let filled = cells.filter_map(|(account, cells)| {
                Some(FilledTemplate { account, template, filled: template.fill(&cells)? })
            });
            fills.extend(filled);
        }
        found.named.extend(
            fills.iter().filter(|one| !one.template.is_prefix).map(|one| one.filled.text.clone()),
        );
        // A value that leads out of its folder could name anyone's file.
        fills.retain(|one| !one.escapes_folder(outlet));
        if fills.is_empty() {
            return Ok(found);
        }
        let own = Vec::from_iter(fills.iter().map(|one| (one.template, &one.filled)));
        self.place_check(id).store(source, &own, None).await?.into_proof()?;

        let wanted = KeySet::new(
            fills.iter().map(|one| (one.filled.text.clone(), one.template.is_prefix, one)),
        );
        let targets = wanted.targets();
        let mut pages = store.find(&targets);
        while let Some(page) = pages.try_next().await? {
            let keys = Vec::from_iter(page.iter().map(|object| object.key.as_str()));
            let others = survivors::of(source, self.journal, id, &keys, self.planned_cells).await?;
            for object in page {
                let is_own =
                    wanted.covering(&object.key).any(|own| !is_shared(own, &object.key, &others));
                if is_own {
                    found.objects.push(object);
                } else if wanted.covering(&object.key).next().is_some() {
                    found.shared += 1;
                    found.named.remove(&object.key);
                }
            }
        }
        source.end_read().await.map(|()| found)
    }
}

//! Reads the cells that the templates of stores and providers are filled from.

mod outliving;
mod sample;
mod survivors;

use std::collections::{BTreeSet, HashMap, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::outlet::{TemplateInput, TemplateInputId};
use oblivio_core::plan::Plan;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

pub use self::sample::sample_keys;
pub use self::survivors::survivors;
use crate::decide::Decision;
use crate::group::Group;
use crate::host::JournalEntry;
use crate::select::Read;
use crate::stored::{Notes, SubjectIndex, Topic};
use crate::traverse::{MarkId, Mode, Outcome, RowPlan, Traversal};

/// The rows that an erasure would take, as far as templates are filled from them.
#[derive(Default)]
pub struct PlannedCells {
    cells: Vec<(TemplateInputId, SubjectIndex, Key)>,
    rows: HashSet<(TableId, Key)>,
    /// What providers need of the rows that would stay.
    outliving: Notes,
}

impl PlannedCells {
    /// Adds a row of a group's only subject.
    pub(crate) fn add(&mut self, input: TemplateInputId, row: (TableId, Key), cells: Key) {
        self.rows.insert(row);
        self.cells.push((input, 0, cells));
    }
}

/// The template input's cells in the rows with these identities.
pub(crate) async fn read_cells(
    session: &mut Sessions<'_>,
    plan: &Plan,
    input: &TemplateInput,
    rows: Vec<(Key, SubjectIndex)>,
) -> Result<Vec<(SubjectIndex, Key)>> {
    let table = plan.table(input.table);
    let keys: Vec<_> = rows.iter().map(|(key, _)| key.clone()).collect();
    let (owners, mut cells) = (HashMap::<_, _>::from_iter(rows), Vec::new());
    Read::identified(session, table, &input.columns)
        .only(input.when.as_ref())
        .rows(session, &keys, &mut |row| {
            let (identity, values) = row.split_at(table.identity.len());
            let owner =
                owners.get(&Key::of(identity)).filter(|_| !values.iter().any(Value::is_null));
            cells.extend(owner.map(|owner| (*owner, Key::of(values))));
            Ok(())
        })
        .await?;
    Ok(cells)
}

impl Group<'_> {
    /// Reads these template inputs in the rows that `decision` would erase. Without one, it finds those rows
    /// itself.
    pub fn read_template_inputs<'f>(
        &'f self,
        session: &'f mut Sessions<'_>,
        template_inputs: &'f [TemplateInputId],
        decision: Option<&'f Decision>,
    ) -> BoxFuture<'f, Result<PlannedCells>> {
        Box::pin(async move {
            let (plan, mut planned_cells) = (self.plan, PlannedCells::default());
            if template_inputs.is_empty() {
                return Ok(planned_cells);
            }
            let own: RowPlan;
            let planned = match decision {
                Some(decision) => &decision.planned,
                None => {
                    let tables = Vec::from_iter(
                        template_inputs.iter().map(|input| plan.template_inputs[*input].table),
                    );
                    let mode = Mode::MarkOnly { at: self.now, towards: Some(&tables) };
                    own = Traversal::of_subjects(session, self, mode, &self.leaving()).await?.0;
                    &own
                }
            };
            for &id in &BTreeSet::from_iter(template_inputs.iter().copied()) {
                let (input, marks) = (&plan.template_inputs[id], &planned.marks);
                // A tombstone that is there already has only what Oblivio wrote.
                let is_wanted = |row: &&MarkId| {
                    marks[**row].table() == input.table
                        && (marks[**row].outcome == Outcome::Deleted
                            || self.notes.get(Topic::Written(None), &marks.key(**row)).is_none())
                };
                let rows: Vec<_> = planned
                    .erased
                    .iter()
                    .filter(is_wanted)
                    .map(|row| (marks.key(*row), marks[*row].owner))
                    .collect();
                planned_cells.rows.extend(rows.iter().map(|(key, _)| (input.table, key.clone())));
                let cells = read_cells(session, plan, input, rows).await?.into_iter();
                planned_cells.cells.extend(cells.map(|(owner, cells)| (id, owner, cells)));
            }
            if template_inputs.iter().any(|input| plan.template_inputs[*input].is_for_provider) {
                planned_cells.outliving = self.new_outliving(session, &self.leaving()).await?;
            }
            session.end_read().await.map(|()| planned_cells)
        })
    }

    /// The rows that spare no user at a provider: those of `planned_cells`, and those that outlast a
    /// subject whose own they are.
    pub fn gone_for_providers<'f>(
        &'f self,
        session: &'f mut Sessions<'_>,
        planned_cells: &'f PlannedCells,
    ) -> BoxFuture<'f, Result<PlannedCells>> {
        Box::pin(async move {
            let mut rows = self.outliving_rows(session, &planned_cells.outliving).await?;
            let is_wanted = |(table, _): &&(TableId, Key)| {
                self.plan
                    .template_inputs
                    .iter()
                    .any(|input| input.is_for_provider && input.table == *table)
            };
            rows.extend(planned_cells.rows.iter().filter(is_wanted).cloned());
            Ok(PlannedCells { rows, ..PlannedCells::default() })
        })
    }

    /// Commits these subjects' `planned_cells` to the state, before someone else may delete the rows.
    pub fn save_template_inputs<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        planned_cells: PlannedCells,
        subjects: &'f [usize],
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let mut new = planned_cells.outliving;
            new.retain(|_, _, owner| subjects.contains(&owner.into()));
            for (id, owner, cells) in planned_cells.cells {
                if subjects.contains(&owner.into())
                    && self.notes.get(Topic::ErasedCells(id), &cells).is_none()
                {
                    new.add(Topic::ErasedCells(id), cells, owner);
                }
            }
            let notes = self.saved_rows.store(session, self.plan, &new).await?;
            self.host.save(JournalEntry { notes, ..JournalEntry::default() }).await?;
            self.notes.absorb(new);
            Ok(())
        })
    }

    /// The labels under which the subject's cells were saved, and that no template input has any
    /// more. Also those of inputs that were not among the ones `read` at the time, and that differ
    /// only in their `when` from one with saved cells: their rows have gone unread.
    pub fn lost_inputs(&self, subject: usize, read: &BTreeSet<String>) -> Vec<String> {
        let (inputs, nothing) = (&self.plan.template_inputs, PlannedCells::default());
        let has_cells =
            |id| self.template_inputs(id, &nothing, false).iter().any(|(own, _)| *own == subject);
        let is_unread = |(id, new): &(usize, &TemplateInput)| {
            let is_alike =
                |old: &TemplateInput| old.table == new.table && old.columns == new.columns;
            !read.is_empty()
                && !read.contains(&new.label)
                && !has_cells(*id)
                && inputs.iter().enumerate().any(|(id, old)| is_alike(old) && has_cells(id))
        };
        let unread = inputs.iter().enumerate().filter(is_unread).map(|(_, input)| &input.label);
        self.members[subject].lost_inputs.iter().chain(unread).cloned().collect()
    }

    /// The template input's cells, as text, each with its subject: in the rows that were erased, and
    /// in `planned_cells`. `for_provider` adds those in the subjects' rows that stay.
    pub fn template_inputs(
        &self,
        id: TemplateInputId,
        planned_cells: &PlannedCells,
        for_provider: bool,
    ) -> Vec<(usize, Vec<String>)> {
        let (input, subject) = (&self.plan.template_inputs[id], &self.plan.subject);
        let erased = self.notes.list(Topic::ErasedCells(id)).into_iter();
        let mut cells: BTreeSet<_> = erased.map(|(cells, owner)| (owner, cells.clone())).collect();
        let own = planned_cells.cells.iter().filter(|(input, ..)| *input == id);
        cells.extend(own.map(|(_, owner, cells)| (*owner, cells.clone())));
        let named = [&self.notes, &planned_cells.outliving]
            .into_iter()
            .flat_map(|notes| notes.list(Topic::SurvivingCells(id)));
        cells.extend(named.filter(|_| for_provider).map(|(cells, owner)| (owner, cells.clone())));
        if !self.is_expiring
            && input.table == subject.table
            && input.when.is_none()
            && input.columns.iter().all(|column| *column == subject.key)
        {
            // The key is known even if the row went long ago.
            let gone = self.subjects().filter(|(subject, owner)| {
                !self.is_guest(*owner) && (subject.row.is_none() || subject.is_tombstone)
            });
            cells.extend(gone.map(|(subject, owner)| {
                (owner, Key::of(input.columns.iter().map(|_| &subject.key)))
            }));
        }
        let spell = |(owner, cells): (SubjectIndex, Key)| {
            (usize::from(owner), cells.values().iter().map(Value::to_text).collect())
        };
        cells.into_iter().map(spell).collect()
    }
}

//! Reads every column that can hold a person's value once, for all the subjects together.

mod fixes;
mod joined;
mod read;
mod shared;
mod small;
mod wanted;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::{Setting, Sighting, Sought};
use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Hidden, Kind, TableId, TableKind};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql};
use oblivio_draft::Shape;

use self::fixes::Fix;
use self::shared::Sharing;
use self::wanted::{Origin, Search};
pub(super) use self::wanted::{Searched, identifier_kind};
use super::{Cell, Class, Verifier};
use crate::host::Progress;

/// For each value and table, how many rows are read again to see whether another account has it.
const MOST_ROWS_ASKED: usize = 500;

/// For each value and column, in how many rows it is worked out which rule would remove it.
const MOST_ROWS_TRIED: usize = 20;

/// The columns of a table that can hold text or bytes, with what the scan selects. `None` if it
/// leaves the table out.
pub(crate) fn scanned_columns(
    plan: &Plan,
    dialect: &dyn Dialect,
    id: TableId,
) -> Option<Vec<(ColumnId, Sql)>> {
    let table = plan.table(id);
    let columns =
        table.visible_columns().map(|(column, _)| column).filter(|c| !plan.is_skipped(id, *c));
    let columns: Vec<_> = columns.filter_map(|c| Some((c, dialect.scannable(table, c)?))).collect();
    let has_suspect = plan.suspects.iter().any(|s| s.table == id && !plan.is_skipped(id, s.column));
    let may_hold =
        !columns.is_empty() || has_suspect || table.access.hidden == Some(Hidden::MissingModule);
    (may_hold && !is_left_out(plan, id)).then_some(columns)
}

fn is_left_out(plan: &Plan, id: TableId) -> bool {
    plan.table(id).kind == TableKind::View
        || plan.skips.iter().any(|skip| skip.column.is_none() && skip.tables.contains(&id))
}

/// Why a table's words are out of sight, if it is a full-text index that an erasure leaves behind.
/// Reading such an index gives the rows of its content table, and not the words that it holds.
pub(crate) fn why_stale(plan: &Plan, id: TableId) -> Option<&'static str> {
    let content = plan.table(id).stale_index_of?;
    let is_changed = plan.table(content).kind == TableKind::View
        || plan.tables[content].group.is_some()
        || content == plan.subject.table
        || plan.references.iter().any(|reference| reference.table == content);
    (is_changed && plan.tables[id].group.is_none())
        .then_some("it is a full-text index, and no trigger tells it of erased rows")
}

/// What has been found, by the position of the value among those that are wanted. It counts only
/// once it is known which of the values other accounts have too.
#[derive(Default)]
struct Tally {
    places: BTreeMap<(usize, Class, TableId, ColumnId), Sighted>,
    /// Rows that have a trace where they may say whose it is.
    telling: BTreeMap<TableId, HashSet<Key>>,
    asked: HashMap<(usize, TableId), usize>,
}

#[derive(Default)]
struct Sighted {
    rows: HashSet<u64>,
    fixes: BTreeSet<Fix>,
    shapes: BTreeSet<Shape>,
}

impl Verifier<'_> {
    pub(super) async fn scan(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, group, mut tally) = (self.group.plan, self.group, Tally::default());
        let (search, mut scanned) = (self.wanted(session).await?, Vec::new());
        for (id, table) in plan.schema.tables.iter().enumerate() {
            let texts = scanned_columns(plan, session.dialect(table), id);
            if let Some(why) = table.access.why_unreadable().or(why_stale(plan, id)) {
                self.unseen.extend(texts.map(|_| (table.label.clone(), why, None)));
                continue;
            }
            let mut columns = texts.unwrap_or_default();
            columns.retain(|(it, _)| search.has_uuid || table.columns[*it].kind != Kind::Uuid);
            if search.has_number && !is_left_out(plan, id) {
                columns.extend(read::numeric_columns(plan, session.dialect(table), id));
            }
            if search.wanted.is_empty() || columns.is_empty() {
                continue;
            }
            self.covered.tables += 1;
            self.covered.columns += columns.len() as u64;
            scanned.push((id, columns));
        }
        let clean = small::clean_tables(session, plan, &scanned, &search).await?;
        scanned.retain(|(id, _)| !clean.contains(id));
        for (id, columns) in scanned {
            let table = plan.table(id);
            let (done, total) = (id as u64, Some(plan.schema.tables.len() as u64));
            group.host.report_progress(Progress::new("scanning", &table.label, done, total));
            let (ids, mut found) = (Vec::from_iter(columns.iter().map(|(id, _)| *id)), Vec::new());
            read::candidate_rows(session, group.host, table, columns, &search, &mut |row| {
                let (identity, cells) = row.split_at(table.identity.len());
                for (column, value) in ids.iter().zip(cells) {
                    found.clear();
                    if search.finder.search(value, &mut found).is_err() || !found.is_empty() {
                        let cell = Cell { table: id, column: *column, row: Key::of(identity) };
                        self.judge(&search, &cell, value, &ids, cells, &mut tally)?;
                    }
                }
                Ok(())
            })
            .await?;
        }
        let shared = self.shared_traces(session, &search, &tally.telling).await?;
        let mut all_fixes = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
        for ((at, class, table, column), Sighted { rows, fixes, shapes }) in tally.places {
            let wanted = &search.wanted[at];
            let class = match shared.get(&wanted.principal) {
                Some(Sharing::Whole) => continue,
                Some(Sharing::Part) if class == Class::Residue => Class::Possible,
                _ => class,
            };
            let finds = self.found.entry((wanted.owner, class, table, column)).or_default();
            finds.rows.extend(rows);
            finds.kinds.insert(wanted.kind());
            finds.shapes.extend(shapes.into_iter().map(|shape| (wanted.detail(), shape)));
            let is_undecided = plan.undecided.iter().any(|it| finds.fixes.contains(&it.fix));
            if class == Class::Residue && !is_undecided {
                all_fixes
                    .entry(wanted.owner)
                    .or_default()
                    .entry((table, column))
                    .or_default()
                    .extend(fixes);
            }
        }
        for (owner, places) in all_fixes {
            for ((table, column), lines) in fixes::lines(plan, &places) {
                self.found
                    .entry((owner, Class::Residue, table, column))
                    .or_default()
                    .fixes
                    .insert(lines);
            }
        }
        for (at, _) in shared.into_iter().filter(|(_, it)| *it == Sharing::Whole) {
            self.searched.entry(search.wanted[at].owner).or_default().shared_traces += 1;
        }
        Ok(())
    }

    /// Tallies what a cell has, or would have after the plan. `row` has its cells of `columns`.
    fn judge(
        &mut self,
        search: &Search,
        cell: &Cell,
        value: &Value,
        columns: &[ColumnId],
        row: &[Value],
        tally: &mut Tally,
    ) -> Result<()> {
        let (plan, mut found) = (self.group.plan, Vec::<Sighting>::new());
        let (table, value) = (plan.table(cell.table), self.after(cell, value.clone())?);
        if let Err(why) = search.finder.search(&value, &mut found) {
            self.unseen.insert((table.place(&[cell.column]), why.reason(), None));
        }
        let mut details = plan.tables[cell.table].details.iter().filter(|it| it.link.is_some());
        let is_telling = details.any(|it| it.columns.iter().any(|(id, _)| *id == cell.column));
        let mut best: BTreeMap<usize, (Class, Setting)> = BTreeMap::new();
        for sighting in found {
            let wanted = &search.wanted[sighting.value];
            let Some(mut class) = wanted.class(&sighting, Some(&table.columns[cell.column])) else {
                continue;
            };
            if let Origin::LastName { first, .. } = &wanted.origin {
                match wanted::has_first_name(first, table, columns, row) {
                    true => class = class.min(wanted.strongest()),
                    // Among the accounts, a last name alone is a namesake's.
                    false if is_telling => continue,
                    false => {}
                }
            }
            let counts = !wanted.is_taken || self.was_found(wanted.owner, cell.table, cell.column);
            if counts && best.get(&sighting.value).is_none_or(|(known, _)| class < *known) {
                best.insert(sighting.value, (class, sighting.setting));
            }
        }
        let is_residue = |owner| {
            best.iter().any(|(at, it)| search.wanted[*at].owner == owner && it.0 == Class::Residue)
        };
        for (&at, &(class, ref setting)) in &best {
            let wanted = &search.wanted[at];
            if is_telling && (wanted.trace().is_some() || matches!(wanted.sought, Sought::Phone(_)))
            {
                let asked = tally.asked.entry((at, cell.table)).or_default();
                *asked += 1;
                if *asked <= MOST_ROWS_ASKED {
                    tally.telling.entry(cell.table).or_default().insert(cell.row.clone());
                }
            }
            let class = match class {
                Class::Possible if is_residue(wanted.owner) => continue,
                _ if wanted.may_be_kept() && self.why_kept(cell.table, cell.column).is_some() => {
                    Class::Kept
                }
                Class::Residue
                    if !matches!(wanted.origin, Origin::Key)
                        && self.has_keep_rule(wanted.owner, cell) =>
                {
                    Class::Kept
                }
                class => class,
            };
            let Some((class, row)) = self.classify(wanted.owner, class, cell) else { continue };
            let sighted = tally.places.entry((at, class, cell.table, cell.column)).or_default();
            sighted.rows.insert(row);
            if class == Class::Residue && sighted.rows.len() <= MOST_ROWS_TRIED {
                sighted.shapes.insert(match setting {
                    Setting::Alone => Shape::Whole,
                    Setting::Mention if wanted.is_user_name() => Shape::Mention,
                    Setting::Named(name) if wanted.is_user_name() => Shape::Member(name.clone()),
                    _ => Shape::Inside,
                });
                sighted.fixes.insert(fixes::fix(plan, wanted, setting, cell, &value));
            }
        }
        Ok(())
    }
}

//! Reads every column that can hold text once, for all the subjects together.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::matching::{Needles, Standing, strings};
use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Hidden, Kind, TableId, TableKind};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Session, Sql, sql};

use super::references::Values;
use super::{Cell, Class, Verifier};
use crate::host::Progress;
use crate::select::Read;
use crate::stored::{Omission, SubjectIndex};

/// A key at least this long cannot be in a text by chance.
const DISTINCTIVE: usize = 16;
/// How many times JSON inside a JSON string is decoded.
const MOST_DECODINGS: usize = 4;

/// The columns of a table that the scan reads, with what it selects. `None` if it leaves the table out.
pub(crate) fn scanned_columns(
    plan: &Plan,
    dialect: &dyn Dialect,
    id: TableId,
) -> Option<Vec<(ColumnId, Sql)>> {
    let table = plan.table(id);
    let is_skipped =
        plan.skips.iter().any(|skip| skip.column.is_none() && skip.tables.contains(&id));
    let columns =
        table.visible_columns().map(|(column, _)| column).filter(|c| !plan.is_skipped(id, *c));
    let columns: Vec<_> = columns.filter_map(|c| Some((c, dialect.scannable(table, c)?))).collect();
    let has_suspect = plan.suspects.iter().any(|s| s.table == id && !plan.is_skipped(id, s.column));
    let may_hold =
        !columns.is_empty() || has_suspect || table.access.hidden == Some(Hidden::MissingModule);
    (may_hold && !is_skipped && table.kind != TableKind::View).then_some(columns)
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

/// A text to search for.
struct Wanted {
    text: String,
    owner: SubjectIndex,
    /// Whether another account has it by now. It then counts only where an earlier scan found it.
    is_taken: bool,
}

impl Verifier<'_> {
    /// The subjects' identifiers, and their keys if those are distinctive.
    async fn wanted(&mut self, session: &mut Session<'_>) -> Result<Vec<Wanted>> {
        let (plan, group, mut wanted) = (self.group.plan, self.group, Vec::new());
        let equality = plan.targets[plan.subject.target].equality[0];
        let mut values = Vec::new();
        for owner in group.leaving() {
            values.extend(
                group
                    .identifiers(owner)
                    .map(|(it, is_taken)| (vec![it.value.clone()], owner, is_taken)),
            );
        }
        let Values { own, taken } = self.values(session, plan.subject.target).await?;
        for (keys, is_taken) in [(own, false), (taken, true)] {
            let keys = BTreeSet::from_iter(
                keys.into_iter().map(|(key, owner)| (equality.texts(&key[0]), owner)),
            );
            let distinctive =
                keys.into_iter().filter(|(texts, _)| texts[0].chars().count() >= DISTINCTIVE);
            values.extend(distinctive.map(|(texts, owner)| (texts, owner, is_taken)));
        }
        for (texts, owner, is_taken) in values {
            if !is_taken {
                *self.searched.entry(owner).or_default() += 1;
            }
            if !is_taken || !group.subject(owner).residue.is_empty() {
                wanted.extend(texts.into_iter().map(|text| Wanted { text, owner, is_taken }));
            }
        }
        Ok(wanted)
    }

    pub(super) async fn scan(&mut self, session: &mut Session<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        let wanted = self.wanted(session).await?;
        let stored = plan.schema.tables.iter().filter(|table| table.kind != TableKind::View);
        let columns = stored.flat_map(|table| table.visible_columns());
        self.covered.binary_columns =
            columns.filter(|(_, column)| column.kind == Kind::Binary).count() as u64;
        let has_uuid = wanted.iter().any(|it| uuid::Uuid::try_parse(&it.text).is_ok());
        let needles = Needles::new(wanted.iter().map(|it| it.text.clone()), true);
        let signs = signs(wanted.iter().map(|it| it.text.as_str()));

        for (id, table) in plan.schema.tables.iter().enumerate() {
            let Some(mut columns) = scanned_columns(plan, session.dialect, id) else { continue };
            if let Some(why) = table.access.why_unreadable().or(why_stale(plan, id)) {
                self.unseen.push(Omission { place: table.label.clone(), reason: why.to_owned() });
                continue;
            }
            columns.retain(|(column, _)| has_uuid || table.columns[*column].kind != Kind::Uuid);
            if wanted.is_empty() || columns.is_empty() {
                continue;
            }
            self.covered.tables += 1;
            self.covered.columns += columns.len() as u64;
            let (done, total) = (id as u64, Some(plan.schema.tables.len() as u64));
            group.host.report_progress(Progress::new("scanning", &table.label, done, total));
            let (columns, select): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
            Read::identified(session, table, &[])
                .only(signs.as_ref().and_then(|signs| has_any(session.dialect, &select, signs)))
                .and(select)
                .all(session, Some(group.host), &mut |row| {
                    let (identity, cells) = row.split_at(table.identity.len());
                    for (column, value) in columns.iter().zip(cells) {
                        if standings(&needles, value).is_empty() {
                            continue;
                        }
                        let cell = Cell { table: id, column: *column, row: Key::of(identity) };
                        let mut best: BTreeMap<SubjectIndex, Standing> = BTreeMap::new();
                        for (needle, standing) in
                            standings(&needles, &self.after(&cell, value.clone())?)
                        {
                            let Wanted { owner, is_taken, .. } = wanted[needle];
                            if !is_taken || self.was_found(owner, id, *column) {
                                let known = best.entry(owner).or_insert(standing);
                                *known = standing.max(*known);
                            }
                        }
                        for (owner, standing) in best {
                            let is_whole = standing == Standing::Whole;
                            self.report(
                                owner,
                                if is_whole { Class::Residue } else { Class::Possible },
                                &cell,
                            );
                        }
                    }
                    Ok(())
                })
                .await?;
        }
        Ok(())
    }
}

/// Characters of which a text must have one, to hold any of `values`. `None` if a value has none.
fn signs<'a>(values: impl Iterator<Item = &'a str>) -> Option<BTreeSet<char>> {
    // These have no letter case. JSON can spell them otherwise, but only with a backslash.
    let sign = |value: &str| ['@', '+', '-'].into_iter().find(|sign| value.contains(*sign));
    values.map(sign).chain([Some('\\')]).collect()
}

/// Lets the server keep back the rows in which no text has any of the signs.
fn has_any(dialect: &dyn Dialect, texts: &[Sql], signs: &BTreeSet<char>) -> Option<Sql> {
    let pairs = texts.iter().flat_map(|text| signs.iter().map(move |sign| (text, sign)));
    let tests = pairs.map(|(text, sign)| dialect.may_contain(text.clone(), *sign));
    Some(sql!["(", Sql::join(tests.collect::<Option<Vec<_>>>()?, " OR "), ")"])
}

/// The needles that stand whole or possibly so in a cell.
fn standings(needles: &Needles, value: &Value) -> Vec<(usize, Standing)> {
    let mut found = Vec::new();
    match value {
        Value::Text(text) => search(needles, text, MOST_DECODINGS, &mut found),
        Value::Blob(bytes) => {
            search(needles, &String::from_utf8_lossy(bytes), MOST_DECODINGS, &mut found)
        }
        Value::Int(number) => search(needles, &number.to_string(), 0, &mut found),
        Value::Null | Value::Real(_) => {}
    }
    found
}

fn search(needles: &Needles, text: &str, decodings: usize, found: &mut Vec<(usize, Standing)>) {
    // Without an escape, JSON reads the same decoded as it does raw.
    let Some(strings) = (decodings > 0 && text.contains('\\')).then(|| strings(text)).flatten()
    else {
        let all = needles.find(text).into_iter().map(|place| (place.needle, place.standing(text)));
        return found.extend(all.filter(|(_, standing)| *standing != Standing::Embedded));
    };
    let mut done = 0;
    for (range, string) in strings {
        search(needles, &text[done..range.start], 0, found);
        search(needles, &string, decodings - 1, found);
        done = range.end;
    }
    search(needles, &text[done..], 0, found);
}

//! References that are a whole column, or two: their shape, their constraints and their cells.

use super::Draft;
use crate::model::database::{ACCOUNTS, ForeignKey, Kind, RowId, Value};

const ON_DELETE: [&str; 5] = ["NO ACTION", "RESTRICT", "CASCADE", "CASCADE", "SET NULL"];

/// A reference that has no rules yet.
#[derive(Clone, Debug)]
pub struct Edge {
    pub table: usize,
    pub columns: Vec<usize>,
    pub target: usize,
    pub target_columns: Vec<usize>,
    pub declared: bool,
    pub nullable: bool,
    /// A unique key that the column is part of.
    pub unique: Option<Vec<usize>>,
    pub purpose: Purpose,
}

/// What a reference is for, which sways the choice of its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The row belongs to its target.
    Belongs,
    /// The row only mentions its target.
    Mentions,
    /// The target belongs to the row.
    Attaches,
}

impl Draft<'_> {
    pub(super) fn add_edges(&mut self) {
        let space = self.policy.space.as_ref().map(|space| space.table);
        let mut sources = self.ordinary.clone();
        sources.push(ACCOUNTS);
        // Most tables hang from an earlier one, so that erasures reach far.
        for table in self.ordinary.clone() {
            let mut earlier = self.keyed.clone();
            earlier.retain(|&other| other < table);
            if Some(table) == space && self.chance(70) {
                continue;
            } else if Some(table) != space && self.keyed.contains(&table) && self.chance(20) {
                for _ in 0..self.rng.u8(1..=2) {
                    let from = self.pick(&sources);
                    self.add_edge(from, table, Purpose::Attaches);
                }
            } else {
                let target = self.pick(&earlier);
                self.add_edge(table, target, Purpose::Belongs);
            }
        }
        // References from a tombstone have rules of their own, and would be rare by chance.
        if !self.policy.tombstone.is_empty() && self.chance(30) {
            self.add_edge(ACCOUNTS, ACCOUNTS, Purpose::Belongs);
        }
        for _ in 0..self.rng.usize(1..=sources.len() + 1) {
            let table = self.pick(&sources);
            let target = match self.rng.u8(..10) {
                0..3 => ACCOUNTS,
                3..5 if self.keyed.contains(&table) => table,
                _ => self.pick(&self.keyed.clone()),
            };
            let purpose = match self.rng.u8(..10) {
                0 if self.ordinary.contains(&target) && Some(target) != space => Purpose::Attaches,
                0..5 => Purpose::Belongs,
                _ => Purpose::Mentions,
            };
            self.add_edge(table, target, purpose);
        }
    }

    fn add_edge(&mut self, table: usize, target: usize, purpose: Purpose) {
        let target_columns = match self.db.tables[target].find("code") {
            Some(code) if self.chance(50) => vec![code],
            _ => self.db.tables[target].key.clone(),
        };
        let composite = target_columns.len() > 1;
        if composite && table == ACCOUNTS && purpose == Purpose::Attaches {
            // The design does not say which columns of the pair a tombstone would lose.
            return;
        }
        let declared = self.chance(65);
        let nullable = self.chance(if purpose == Purpose::Mentions { 80 } else { 50 })
            || (declared && self.requires(target, table))
            || (table == ACCOUNTS && (composite || purpose == Purpose::Attaches));
        let mut edge = Edge {
            table,
            columns: Vec::new(),
            target,
            target_columns,
            declared,
            nullable,
            unique: None,
            purpose,
        };
        let unique = !composite && table != ACCOUNTS && self.chance(25);
        self.add_pointers(&mut edge, unique);
        if unique {
            edge.unique = Some(self.add_unique_pair(&edge));
        }
        self.constrain(table, &edge.columns, target, &edge.target_columns, declared);
        self.edges.push(edge);
    }

    /// Whether NOT NULL foreign keys lead from one table to another. A circle of them could be
    /// neither filled nor emptied in batches.
    fn requires(&self, from: usize, to: usize) -> bool {
        let table = &self.db.tables[from];
        let required = |key: &&ForeignKey| key.columns.iter().all(|&c| !table.columns[c].nullable);
        let mut keys = table.foreign_keys.iter().filter(required);
        from == to || keys.any(|key| self.requires(key.target, to))
    }

    fn add_pointers(&mut self, edge: &mut Edge, crowd_placeholder: bool) {
        let (table, target) = (edge.table, edge.target);
        let parents: Vec<_> = (0..self.db.tables[table].rows.len())
            .map(|row| match self.rng.u8(..10) {
                0 if crowd_placeholder => self.placeholder_row(target),
                0..4 if table == ACCOUNTS && target == ACCOUNTS => RowId { table, row },
                _ => self.some_row(target),
            })
            .collect();
        for (position, &target_column) in edge.target_columns.iter().enumerate() {
            let own_kind = self.db.tables[target].columns[target_column].kind;
            let as_text = !edge.declared && edge.target_columns.len() == 1 && self.chance(35);
            let kind = if as_text { Kind::Text } else { own_kind };
            let nullable = edge.nullable && position + 1 == edge.target_columns.len();
            let name = self.column_name(table, "ref");
            let column = self.add_column(table, &name, kind, nullable, |draft, row| {
                let value = draft.db[parents[row]][target_column].clone();
                if nullable && draft.chance(15) {
                    Value::Null
                } else if !edge.declared && draft.chance(12) {
                    draft.near_miss(&value, kind)
                } else {
                    stored_as(&value, kind)
                }
            });
            edge.columns.push(column);
        }
    }

    /// A value that points at nothing, though a loose comparison would take it for `value`.
    pub(super) fn near_miss(&mut self, value: &Value, kind: Kind) -> Value {
        let text = value.text().unwrap_or_default();
        match kind {
            Kind::Integer => Value::Integer(77),
            _ => Value::Text(self.pick(&[
                format!("0{text}"),
                format!("{text}abc"),
                format!("{text}.0"),
                "home".to_owned(),
            ])),
        }
    }

    /// Makes the reference unique together with a new column of few values, so that rows collide.
    fn add_unique_pair(&mut self, edge: &Edge) -> Vec<usize> {
        let (table, pointer) = (edge.table, edge.columns[0]);
        let mut taken = Vec::new();
        let name = self.column_name(table, "slot");
        let slot = self.add_column(table, &name, Kind::Integer, false, |draft, row| {
            let parent = draft.db[RowId { table, row }][pointer].clone();
            let first = draft.pick(&[1, 1, 1, 2]);
            let free = (first..).find(|slot| !taken.contains(&(*slot, parent.clone())));
            let slot = free.expect("the range has no end");
            taken.push((slot, parent));
            Value::Integer(slot)
        });
        let pair = vec![slot, pointer];
        // As in a join table. It stays out of `keyed`, since rules may now write its key.
        if self.db.tables[table].key.is_empty() && !edge.nullable {
            self.db.tables[table].key = pair.clone();
        } else {
            self.db.tables[table].unique.push(pair.clone());
        }
        pair
    }

    /// Gives a reference its foreign key, if it is to have one, and perhaps an index.
    pub(super) fn constrain(
        &mut self,
        table: usize,
        columns: &[usize],
        target: usize,
        target_columns: &[usize],
        declared: bool,
    ) {
        if declared {
            let on_delete = self.pick(&ON_DELETE);
            self.db.tables[table].foreign_keys.push(ForeignKey {
                columns: columns.to_vec(),
                target,
                target_columns: target_columns.to_vec(),
                on_delete,
            });
        }
        if self.chance(50) {
            self.db.tables[table].indexes.push(columns.to_vec());
        }
    }

    /// The row that `replace_with` names. It is the one least likely to be erased.
    pub(super) fn placeholder_row(&self, table: usize) -> RowId {
        let row = self.db.tables[table].rows.len() - 1;
        RowId { table, row }
    }
}

/// A key as a column of this kind holds it.
pub fn stored_as(value: &Value, kind: Kind) -> Value {
    match (value, kind) {
        (Value::Integer(number), Kind::Text) => Value::Text(number.to_string()),
        _ => value.clone(),
    }
}

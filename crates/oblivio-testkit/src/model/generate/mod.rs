//! Draws a random database and a policy that is valid for it.
//!
//! A column is made together with its cells, and all columns are made before the rules that may
//! name them in a condition.

mod edges;
mod indirect;
mod rules;
mod space;
mod tables;

use fastrand::Rng;

use self::edges::Edge;
use super::condition::Condition;
use super::database::{ACCOUNTS, Column, Database, Kind, RowId, Value};
use super::policy::{Policy, UNIQUE_ADDRESS, Write};

/// A database and its policy. The same state of `rng` gives the same pair.
pub fn generate(rng: &mut Rng) -> (Database, Policy) {
    let mut draft = Draft {
        rng,
        db: Database::default(),
        policy: Policy::default(),
        edges: Vec::new(),
        ordinary: Vec::new(),
        keyed: Vec::new(),
    };
    draft.fill();
    (draft.db, draft.policy)
}

struct Draft<'r> {
    rng: &'r mut Rng,
    db: Database,
    policy: Policy,
    /// The references that are a whole column, waiting for their rules.
    edges: Vec<Edge>,
    /// The tables that may have any kind of reference: not accounts, members or aliases.
    ordinary: Vec<usize>,
    /// The tables that may be pointed at.
    keyed: Vec<usize>,
}

impl Draft<'_> {
    fn fill(&mut self) {
        let (space, aliases) = (self.chance(45), self.chance(25));
        let special = 1 + usize::from(space) + usize::from(aliases);
        let ordinary = self.rng.usize(3..=8).saturating_sub(special).max(1);

        self.add_accounts();
        self.choose_subject_options();
        for number in 0..ordinary {
            self.add_ordinary_table(space && number == 0);
        }
        if space {
            self.add_space(self.ordinary[0]);
        }
        if aliases {
            self.add_aliases();
        }
        self.add_edges();
        self.add_rules();
        self.add_indirect_references();
        self.add_recounts();
    }

    fn choose_subject_options(&mut self) {
        if self.chance(35) {
            // The address always changes, so that there is always something to write.
            let email = self.db.tables[ACCOUNTS].column("email");
            let value = self.pick(&[UNIQUE_ADDRESS.into(), UNIQUE_ADDRESS.into(), Value::Null]);
            self.policy.tombstone = self.writes(ACCOUNTS);
            self.policy.tombstone.push(Write { column: email, value });
        }
        if self.chance(25) {
            let flag = |draft: &mut Self, _| Value::Integer(draft.chance(35).into());
            let admin = self.add_column(ACCOUNTS, "admin", Kind::Integer, false, flag);
            self.policy.keep_one = Some(Condition::Equals(admin, Value::Integer(1)));
        }
    }

    /// Adds a column, with `cell` giving its value in each row.
    fn add_column(
        &mut self,
        table: usize,
        name: &str,
        kind: Kind,
        nullable: bool,
        mut cell: impl FnMut(&mut Self, usize) -> Value,
    ) -> usize {
        for row in 0..self.db.tables[table].rows.len() {
            let value = cell(self, row);
            let rows = &mut self.db.tables[table].rows;
            rows.entry(row).or_default().push(value);
        }
        let columns = &mut self.db.tables[table].columns;
        columns.push(Column { name: name.to_owned(), kind, nullable });
        columns.len() - 1
    }

    /// A name that the table does not have yet, and that now and then needs quoting.
    fn column_name(&mut self, table: usize, stem: &str) -> String {
        let number = self.db.tables[table].columns.len();
        match self.rng.u8(..24) {
            0 => format!("{stem} {number}"),
            1 => format!("{}{number}", stem.to_uppercase()),
            2 => format!("{stem}\"{number}"),
            3 => format!("{stem}'{number}%"),
            _ => format!("{stem}{number}"),
        }
    }

    /// A row to point at. Early rows are favoured, so that some have more children than a batch.
    fn some_row(&mut self, table: usize) -> RowId {
        let count = self.db.tables[table].rows.len();
        let row = self.rng.usize(..count).min(self.rng.usize(..count));
        RowId { table, row }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }
}

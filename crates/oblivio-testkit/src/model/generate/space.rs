//! A space and its members.

use super::Draft;
use crate::model::condition::Condition;
use crate::model::database::{ACCOUNTS, Kind, RowId, Value};
use crate::model::policy::{Action, Owner, Reference, Rule, Space, Write};

/// A row of the members' table, before it is written.
struct Seat {
    space: RowId,
    account: Option<RowId>,
    owner: bool,
}

impl Draft<'_> {
    /// Makes the rows of `table` spaces.
    pub(super) fn add_space(&mut self, table: usize) {
        let promotes = self.chance(70);
        let leaves_seat = self.chance(25);
        let seats = self.seats(table, promotes, leaves_seat);

        let members = self.add_table("members", seats.len());
        let id = self.add_ranks(members, "id");
        self.set_key(members, vec![id]);
        self.add_contents(members);
        let spaces: Vec<_> = seats.iter().map(|seat| Some(seat.space)).collect();
        let member_space =
            self.add_fixed_reference(members, "place", table, &spaces, Action::Delete);
        let accounts: Vec<_> = seats.iter().map(|seat| seat.account).collect();
        let action = match leaves_seat {
            true => Action::Detach,
            false => Action::Delete,
        };
        let member_user = self.add_fixed_reference(members, "who", ACCOUNTS, &accounts, action);
        let role = self.add_column(members, "role", Kind::Text, false, |_, row| {
            if seats[row].owner { "owner" } else { "member" }.into()
        });

        let mut promote = vec![Write { column: role, value: "owner".into() }];
        let owner = if self.chance(45) {
            promote.truncate(self.rng.usize(..=1));
            Owner::Column(self.add_owner_column(table, &seats))
        } else {
            Owner::Member(Condition::Equals(role, "owner".into()))
        };
        self.policy.space = Some(Space {
            table,
            members,
            member_space,
            member_user,
            order: self.chance(35).then(|| self.add_ranks(members, "seniority")),
            eligible: self.chance(25).then(|| self.content_condition(members)),
            owner,
            promote: promotes.then_some(promote),
            delete_empty: self.chance(55),
        });
    }

    fn seats(&mut self, table: usize, promotes: bool, with_vacancies: bool) -> Vec<Seat> {
        let mut seats = Vec::new();
        for space in self.db.rows(table).collect::<Vec<_>>() {
            let mut accounts: Vec<_> = self.db.rows(ACCOUNTS).map(Some).collect();
            if with_vacancies {
                accounts.push(None);
            }
            self.rng.shuffle(&mut accounts);
            // The first space always has a member, so that there is a row to point at.
            let size = self.pick(&[0, 1, 1, 2, 2, 3, 3]);
            accounts.truncate(size.max(usize::from(seats.is_empty())));
            for (position, account) in accounts.into_iter().enumerate() {
                // Where nobody is promoted, only a second owner lets the first one leave.
                let owner = position == 0 || self.chance(if promotes { 15 } else { 60 });
                seats.push(Seat { space, account, owner });
            }
        }
        seats
    }

    /// The owner mostly has a seat as well, but need not.
    fn add_owner_column(&mut self, table: usize, seats: &[Seat]) -> usize {
        let nullable = self.chance(60);
        let mut owners = Vec::new();
        for space in self.db.rows(table).collect::<Vec<_>>() {
            let seat = seats.iter().find(|seat| seat.space == space);
            owners.push(match seat.and_then(|seat| seat.account) {
                _ if nullable && self.chance(10) => None,
                Some(account) if self.chance(75) => Some(account),
                _ => Some(self.some_row(ACCOUNTS)),
            });
        }
        let (column, _) = self.add_fixed_column(table, "head", ACCOUNTS, &owners, nullable);
        column
    }

    /// Adds a reference to the given rows, with a single rule.
    pub(super) fn add_fixed_reference(
        &mut self,
        table: usize,
        name: &str,
        target: usize,
        parents: &[Option<RowId>],
        action: Action,
    ) -> usize {
        let nullable = action == Action::Detach;
        let (column, declared) = self.add_fixed_column(table, name, target, parents, nullable);
        self.policy.references.push(Reference {
            table,
            columns: vec![column],
            declared,
            rules: vec![Rule::new(action, self.key_of(target))],
        });
        column
    }

    /// Returns the column, and whether it has a foreign key.
    fn add_fixed_column(
        &mut self,
        table: usize,
        name: &str,
        target: usize,
        parents: &[Option<RowId>],
        nullable: bool,
    ) -> (usize, bool) {
        let key = self.db.tables[target].key[0];
        let kind = self.key_kind(target);
        let column = self.add_column(table, name, kind, nullable, |draft, row| {
            parents[row].map_or(Value::Null, |parent| draft.db[parent][key].clone())
        });
        let declared = self.chance(75);
        self.constrain(table, &[column], target, &[key], declared);
        (column, declared)
    }

    /// A column that puts the rows in a random order, with no ties.
    fn add_ranks(&mut self, table: usize, name: &str) -> usize {
        let mut ranks: Vec<_> = (1..).take(self.db.tables[table].rows.len()).collect();
        self.rng.shuffle(&mut ranks);
        self.add_column(table, name, Kind::Integer, false, |_, row| Value::Integer(ranks[row]))
    }
}

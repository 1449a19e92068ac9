//! Finds the rows that point at a live account, which a guest's case leaves alone.

use std::collections::HashSet;

use futures_util::future::BoxFuture;
use oblivio_core::naming::{Words, is_named_for_people};
use oblivio_core::plan::{Plan, Reference};
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, sql};

use super::{by_target, tombstones};
use crate::host::Host;
use crate::select::{Read, rule_choice};
use crate::stored::Direction;

/// What lies in such a row is its holder's too. What lies in a post or an event need not be.
const PURCHASES: Words = Words(
    "order invoice payment cart basket checkout booking reservation subscription purchase shipment",
);
/// As from a refund to its payment, its order and its customer.
const MOST_STEPS: usize = 3;

/// Looks at rows by their identities.
#[derive(Clone, Copy)]
pub(crate) struct AccountPointers<'a> {
    pub plan: &'a Plan,
    pub host: &'a dyn Host,
    /// Whether the rows are locked, so that none gets an account afterwards.
    pub lock: bool,
}

impl<'a> AccountPointers<'a> {
    /// Those of `rows` that are accounts or point at one, also by way of a profile, a customer or an order.
    pub async fn among(
        self,
        session: &mut Sessions<'_>,
        id: TableId,
        rows: &[Key],
    ) -> Result<HashSet<Key>> {
        self.within(session, id, rows, MOST_STEPS).await
    }

    fn within<'f>(
        self,
        session: &'f mut Sessions<'_>,
        id: TableId,
        rows: &'f [Key],
        steps: usize,
    ) -> BoxFuture<'f, Result<HashSet<Key>>>
    where
        'a: 'f,
    {
        Box::pin(async move {
            let (plan, table) = (self.plan, self.plan.table(id));
            if id == plan.subject.table {
                return Ok(rows.iter().cloned().collect());
            }
            let mut found = self.directly(session, id, rows).await?;
            for key in table.foreign_keys.iter().filter(|_| steps > 0 && !rows.is_empty()) {
                let parent = plan.table(key.parent);
                let is_of_a_holder =
                    is_named_for_people(parent) || PURCHASES.name_table(&parent.name);
                if key.parent == plan.subject.table || !is_of_a_holder {
                    continue;
                }
                let own =
                    Read::identified(session, table, &key.columns).collect(session, rows).await?;
                let (width, parent_width) = (table.identity.len(), parent.identity.len());
                let values = Vec::from_iter(own.iter().map(|row| row[width..].to_vec()));
                let read = Read::identified(session, parent, &key.parent_columns);
                let parents = read.collect_having(session, &key.parent_columns, &values).await?;
                let keys = Vec::from_iter(parents.iter().map(|row| Key::of(&row[..parent_width])));
                let taken = Self { lock: false, ..self }
                    .within(session, key.parent, &keys, steps - 1)
                    .await?;
                let parents = parents.iter().zip(&keys).filter(|(_, key)| taken.contains(key));
                let taken =
                    HashSet::<_>::from_iter(parents.map(|(row, _)| Key::of(&row[parent_width..])));
                let below = own.iter().filter(|row| taken.contains(&Key::of(&row[width..])));
                found.extend(below.map(|row| Key::of(&row[..width])));
            }
            Ok(found)
        })
    }

    async fn directly(
        self,
        session: &mut Sessions<'_>,
        id: TableId,
        rows: &[Key],
    ) -> Result<HashSet<Key>> {
        let (plan, mut found) = (self.plan, HashSet::new());
        let is_to_accounts = |it: &&Reference| {
            it.table == id && plan.targets[it.target].table == Some(plan.subject.table)
        };
        for reference in Vec::from_iter(plan.references.iter().filter(is_to_accounts)) {
            let (table, mut keys, mut values) = (plan.table(id), Vec::new(), Vec::new());
            let read = Read::identified(session, table, &reference.columns)
                .only(Some(sql![rule_choice(reference, Direction::Outgoing), " IS NOT NULL"]))
                .locking(self.lock);
            for mut row in read.collect(session, rows).await? {
                let cells = row.split_off(table.identity.len());
                let pointed: Vec<_> = match reference.inside.is_whole() {
                    true => vec![cells],
                    false => reference
                        .inside
                        .values_in(&cells[0])
                        .into_iter()
                        .map(|it| vec![it])
                        .collect(),
                };
                values.extend(pointed.into_iter().filter(|it| !it.iter().any(Value::is_null)));
                keys.resize(values.len(), Key::of(&row));
            }
            let mut accounts = by_target(session, plan, reference.target, &values).await?;
            let dead = tombstones(session, plan, self.host, &mut accounts).await?;
            let is_live = |at: &usize| {
                accounts[*at].as_ref().is_some_and(|it| it.is_account) && !dead.contains(at)
            };
            found.extend((0..keys.len()).filter(is_live).map(|at| keys[at].clone()));
        }
        Ok(found)
    }
}

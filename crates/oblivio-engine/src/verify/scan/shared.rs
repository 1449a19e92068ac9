//! Finds the traces that an account which remains has too. They say nothing about who has left.

use std::collections::{BTreeMap, HashMap, HashSet};

use oblivio_core::matching::Sought;
use oblivio_core::naming::Tie;
use oblivio_core::schema::TableId;
use oblivio_core::trace::{Extractor, Row, Trace, TraceKind, Traces};
use oblivio_core::value::Key;
use oblivio_db::{Result, Sessions};

use super::wanted::{Origin, Search};
use crate::accounts;
use crate::traces::read_details;
use crate::verify::Verifier;

/// How another account has a wanted value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sharing {
    /// As a part of its own, as `Mary Jo Stoat` has `Jo Stoat`.
    Part,
    Whole,
}

/// The last digits of a phone number, which it has with any country code or none.
const NATIONAL_DIGITS: usize = 9;

impl Verifier<'_> {
    /// The wanted values that other accounts have in these rows, by their position.
    pub(super) async fn shared_traces(
        &self,
        session: &mut Sessions<'_>,
        search: &Search<'_>,
        rows: &BTreeMap<TableId, HashSet<Key>>,
    ) -> Result<HashMap<usize, Sharing>> {
        let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, wanted) in search.wanted.iter().enumerate().filter(|_| !rows.is_empty()) {
            let trace = match (&wanted.origin, &wanted.sought) {
                (Origin::Trace(trace), _) => (*trace).clone(),
                (_, Sought::Phone(value)) => Trace {
                    kind: TraceKind::Phone,
                    value: value.clone(),
                    is_weak: false,
                    source: Vec::new(),
                },
                _ => continue,
            };
            positions.entry((trace.kind, comparable(&trace))).or_default().push(at);
        }
        let mut shared = HashMap::new();
        for (table, keys) in rows {
            let keys = Vec::from_iter(keys.iter().cloned());
            for trace in self.of_others(session, *table, &keys).await? {
                for (part, sharing) in parts(&trace) {
                    for at in positions.get(&(trace.kind, part)).into_iter().flatten() {
                        let known = shared.entry(*at).or_insert(sharing);
                        *known = sharing.max(*known);
                    }
                }
            }
        }
        Ok(shared)
    }

    /// The traces that these rows give for accounts that remain.
    async fn of_others(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        keys: &[Key],
    ) -> Result<Vec<Trace>> {
        let (plan, group, mut found) = (self.group.plan, self.group, Vec::new());
        let table = plan.table(id);
        for details in &plan.tables[id].details {
            let Some((link, target)) = details.link else { continue };
            let mut rows = read_details(session, plan, id, details).collect(session, keys).await?;
            rows.retain(|row| {
                let link = &row[row.len() - 1..];
                !link[0].is_null()
                    && !group.owner_of(target, link).is_some_and(|it| group.is_leaving(it))
            });
            let links = BTreeMap::from_iter(
                rows.iter().map(|row| (Key::of(row.last()), row[row.len() - 1..].to_vec())),
            );
            let values = Vec::from_iter(links.values().cloned());
            let accounts = accounts::by_target(session, plan, target, &values).await?;
            let accounts: HashMap<_, _> = links.keys().zip(accounts).collect();
            for row in &rows {
                let Some(Some(account)) = accounts.get(&Key::of(row.last())) else { continue };
                let (mut extractor, mut traces) = (Extractor::new(plan), Traces::default());
                extractor.add(Row { table: id, details, cells: &row[table.identity.len()..] });
                extractor.finish(&mut traces);
                // Anyone's order or address book can have the person's name and number in it.
                let is_own = |trace: &&Trace| match (trace.kind, details.tie) {
                    (TraceKind::UserName, Tie::Account) => true,
                    _ if !account.is_account || trace.is_weak => false,
                    (_, Tie::Account) | (TraceKind::Ip | TraceKind::Street, _) => true,
                    (TraceKind::Name, Tie::Description) => table.is_unique(&[link]),
                    (_, tie) => tie == Tie::Description,
                };
                found.extend(traces.iter().filter(is_own).cloned());
            }
        }
        Ok(found)
    }
}

fn comparable(trace: &Trace) -> String {
    let whole = trace.canonical();
    match trace.kind {
        TraceKind::Phone => whole
            [whole.floor_char_boundary(whole.len().saturating_sub(NATIONAL_DIGITS))..]
            .to_owned(),
        _ => whole,
    }
}

/// The values that would be found in this one.
fn parts(trace: &Trace) -> Vec<(String, Sharing)> {
    let whole = comparable(trace);
    let words = Vec::from_iter(whole.split(' '));
    let mut parts = vec![(whole.clone(), Sharing::Whole)];
    if matches!(trace.kind, TraceKind::Name | TraceKind::Street) {
        let runs = (1..words.len()).flat_map(|length| words.windows(length));
        let reversed = words.iter().rev().copied().collect::<Vec<_>>().join(" ");
        parts.extend(runs.map(|run| run.join(" ")).chain([reversed]).map(|it| (it, Sharing::Part)));
    }
    parts
}

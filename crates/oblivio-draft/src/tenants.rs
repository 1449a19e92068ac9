//! Shows the drafter one tenant in the place of all, so that it writes each rule once.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use oblivio_core::policy::Policy;
use oblivio_core::schema::{DatabaseId, Schema, Table};
use oblivio_core::{matches_pattern, pattern_of};

/// Keeps one schema for each pattern, and labels its tables with the pattern. The patterns are those
/// of the policy, or else those that the schema suggests. A schema that the policy names stays.
pub fn fold_tenants(schema: &mut Schema, policy: Option<&Policy>) {
    let places = Vec::from_iter(policy.into_iter().flat_map(Policy::decided_places));
    let pattern =
        |place: &&str| Some((schema.split_name(place).0, pattern_of(schema, place)?.to_owned()));
    let patterns = match policy {
        Some(_) => BTreeSet::from_iter(places.iter().filter_map(pattern)),
        None => suggested_patterns(schema),
    };
    let named =
        places.iter().filter_map(|place| Some(schema.split_name(place).1.split_once('.')?.0));
    let (named, mut dropped) = (HashSet::<_>::from_iter(named), HashSet::new());
    for (database, pattern) in patterns {
        let mut tenants = tenant_tables(schema, database);
        tenants.retain(|name, _| matches_pattern(&pattern, name) && !named.contains(name.as_str()));
        // The one with the most columns has had the latest migrations.
        let width = |ids: &&Vec<usize>| {
            ids.iter().map(|id| schema.tables[*id].columns.len()).sum::<usize>()
        };
        let Some(model) = tenants.values().rev().max_by_key(width) else { continue };
        dropped.extend(tenants.values().filter(|ids| *ids != model).flatten().copied());
        for id in model {
            let table = &mut schema.tables[*id];
            let prefix = &table.label[..table.label.len() - table.own_label().len()];
            table.label = format!("{prefix}{pattern}.{}", table.name);
        }
    }
    schema.remove_tables(&dropped);
}

/// The tables outside the search path, by their schemas.
fn tenant_tables(schema: &Schema, database: DatabaseId) -> BTreeMap<String, Vec<usize>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (id, table) in schema.tables.iter().enumerate() {
        if let Some(name) =
            table.namespace.as_ref().filter(|_| table.database == database && !is_searched(table))
        {
            all.entry(name.clone()).or_default().push(id);
        }
    }
    all
}

fn is_searched(table: &Table) -> bool {
    table.own_label() == table.name
}

/// A pattern for each set of schemas that have the same tables, and point at a table which they share.
fn suggested_patterns(schema: &Schema) -> BTreeSet<(DatabaseId, String)> {
    let database = oblivio_core::schema::MAIN;
    let (tenants, mut alike) = (tenant_tables(schema, database), BTreeMap::<_, Vec<_>>::new());
    for (name, ids) in &tenants {
        let tables = || ids.iter().map(|id| &schema.tables[*id]);
        if tables().flat_map(|it| &it.foreign_keys).any(|key| !ids.contains(&key.parent)) {
            alike.entry(Vec::from_iter(tables().map(|it| &it.name))).or_default().push(name);
        }
    }
    let pattern = |(tables, names): (Vec<&String>, Vec<&String>)| {
        let ends = names[0].match_indices(['_', '-']).map(|(at, _)| &names[0][..=at]);
        let prefix = ends.rev().find(|it| names.iter().all(|name| name.starts_with(it)));
        let pattern = format!("{}*", prefix.unwrap_or_default());
        // It must not take in a schema of another sort.
        let is_tenant = |ids: &Vec<usize>| {
            ids.iter().filter(|id| tables.contains(&&schema.tables[**id].name)).count() * 2
                > ids.len()
        };
        let mut matching = tenants.iter().filter(|(name, _)| matches_pattern(&pattern, name));
        (names.len() > 1 && matching.all(|(_, ids)| is_tenant(ids))).then_some((database, pattern))
    };
    // Tenants that differ by a migration give one pattern, and no schema may have two.
    let patterns = BTreeSet::from_iter(alike.into_iter().filter_map(pattern));
    let is_widest =
        |own: &str| !patterns.iter().any(|(_, it)| it != own && matches_pattern(it, own));
    patterns.iter().filter(|(_, it)| is_widest(it)).cloned().collect()
}

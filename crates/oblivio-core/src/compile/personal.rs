//! Works out which columns are about an account's person, and what the policy does with them.

use crate::finding::Span;
use crate::naming::{Detail, Names, Tie, history_link, is_named_for_people, points_at};
use crate::plan::{
    Details, Identifier, Kept, Plan, Reference, ReferenceId, Skip, Source, StandIn, Undecided,
    Write,
};
use crate::policy::{Action, bare_key, quoted};
use crate::schema::{ColumnId, Kind, TableId};

pub(super) fn bind(plan: &mut Plan, ignored: &[Skip]) {
    for (table, details) in all_details(plan) {
        let is_readable = plan.table(table).access.why_unreadable().is_none();
        if is_readable && !details.columns.is_empty() {
            plan.tables[table].details.push(details);
        }
    }
    for at in 0..plan.subject.identifiers.len() {
        plan.subject.identifiers[at].other_holdings =
            other_holdings(plan, &plan.subject.identifiers[at]);
    }
    let (mut undecided, mut kept) = (Vec::new(), Vec::new());
    for open in left_in_place(plan) {
        match ignored.iter().find(|line| line.covers(open.table, open.column)) {
            Some(Skip { reason, .. }) => {
                kept.push(Kept { table: open.table, column: open.column, reason: reason.clone() });
            }
            None => undecided.push(open),
        }
    }
    // A line for a column that looks like a reference says only that it is none.
    let names = Names::new(&plan.schema, plan.subject.table, plan.subject.key);
    for Skip { tables, column, reason, .. } in ignored {
        if let (&[table], Some(column)) = (&tables[..], *column)
            && names.lookalike(table, column).is_none()
        {
            kept.push(Kept { table, column, reason: reason.clone() });
        }
    }
    (plan.undecided, plan.kept) = (undecided, kept);
}

fn other_holdings(plan: &Plan, identifier: &Identifier) -> Vec<Source> {
    let kind = Detail::of_name(plan.targets[identifier.target].label.trim_start_matches('@'));
    let mut found = Vec::new();
    for (table, needs) in plan.tables.iter().enumerate() {
        for details in needs.details.iter().filter(|it| it.link.is_some()) {
            let is_held = match (kind, details.tie) {
                _ if details.reference.is_none() && table != plan.subject.table => false,
                (Some(Detail::Ip | Detail::Street), _) => true,
                (Some(Detail::Phone), tie) => matches!(tie, Tie::Account | Tie::Description),
                _ => false,
            };
            for (column, _) in details.columns.iter().filter(|(_, it)| is_held && Some(*it) == kind)
            {
                if identifier.sources.iter().all(|it| it.table != table || it.columns != [*column])
                {
                    let (columns, via) = (vec![*column], details.reference);
                    found.push(Source {
                        table,
                        columns,
                        join: String::new(),
                        path: None,
                        when: None,
                        via,
                    });
                }
            }
        }
    }
    found
}

fn all_details(plan: &Plan) -> Vec<(TableId, Details)> {
    let (subject, accounts) = (&plan.subject, plan.table(plan.subject.table));
    let copy_of_account = |table: TableId, link: ColumnId| {
        let columns = Tie::Account.details(plan.table(table), Some(link));
        let link = Some((link, subject.target));
        (table, Details { tie: Tie::Account, reference: None, link, through: None, columns })
    };
    let mut all = vec![copy_of_account(subject.table, subject.key)];
    // A tombstone keeps such an id, as it keeps its key.
    let is_public_id = |id: &ColumnId| *id != subject.key && accounts.is_public_id(*id);
    for id in (0..accounts.columns.len()).filter(is_public_id).filter(|_| !plan.leaves_tombstone())
    {
        all[0].1.columns.retain(|(column, _)| *column != id);
        all[0].1.columns.push((id, Detail::ProviderId));
    }
    for (id, table) in plan.schema.tables.iter().enumerate().filter(|(_, it)| it.is_writable()) {
        all.extend(history_link(table, accounts).map(|link| copy_of_account(id, link)));
    }
    let ties = Vec::from_iter(plan.references.iter().map(|reference| direct_tie(plan, reference)));
    let has_tie = |table: TableId, is: &dyn Fn(Tie) -> bool| {
        plan.references.iter().zip(&ties).any(|(it, tie)| it.table == table && tie.is_some_and(is))
    };
    for (id, reference) in plan.references.iter().enumerate() {
        let (table, parent) = (plan.table(reference.table), plan.targets[reference.target].table);
        let is_below_description = || {
            reference.inside.is_whole()
                && parent.is_some_and(|parent| has_tie(parent, &|tie| tie == Tie::Description))
                && !has_tie(reference.table, &|tie| tie != Tie::Other)
        };
        let tie =
            ties[id].or_else(|| is_below_description().then(|| Tie::below_description(table)));
        // What another account's row says is about that account.
        let Some(tie) = tie.filter(|_| reference.table != subject.table) else { continue };
        let column = reference.columns[reference.columns.len() - 1];
        let is_link = parent == Some(subject.table)
            && reference.inside.is_whole()
            && reference.columns.len() == 1
            && !is_typed(reference);
        let link = is_link.then_some((column, reference.target));
        let columns = tie.details(table, Some(column));
        all.push((
            reference.table,
            Details { tie, reference: Some(id), link, through: None, columns },
        ));
    }
    let behind =
        Vec::from_iter(all.iter().flat_map(|(table, it)| behind_stand_in(plan, *table, it)));
    [all, behind].concat()
}

/// The details in rows that no rule reaches, because they point at a row which stands for the
/// account and stays.
fn behind_stand_in(plan: &Plan, parent: TableId, details: &Details) -> Vec<(TableId, Details)> {
    let (stand_ins, mut found) = (plan.table(parent), Vec::new());
    let (Some(reference), Some((link, target)), &[key]) =
        (details.reference, details.link, &stand_ins.key[..])
    else {
        return found;
    };
    let stays = plan.references[reference].rules.iter().any(|it| it.action != Action::Delete);
    if !(stays
        && details.tie != Tie::Author
        && is_named_for_people(stand_ins)
        && stand_ins.is_unique(&[link]))
    {
        return found;
    }
    let through = Some(StandIn { table: parent, key, link });
    for (id, table) in plan.schema.tables.iter().enumerate() {
        let is_other = id != parent && id != plan.subject.table && table.is_writable();
        let is_other = is_other && table.database == stand_ins.database;
        for (column, _) in table.visible_columns().filter(|_| is_other) {
            if points_at(&plan.schema, (id, column), (parent, key)) {
                let tie = Tie::of(table, column, stand_ins, false);
                let (link, columns) = (Some((column, target)), tie.details(table, Some(column)));
                found.push((id, Details { tie, reference: None, link, through, columns }));
            }
        }
    }
    found
}

/// Whether it points only where a condition says so.
fn is_typed(reference: &Reference) -> bool {
    reference.rules.iter().all(|rule| rule.when.is_some())
}

/// The tie of the rows that point at an account or at one of its identifiers.
fn direct_tie(plan: &Plan, reference: &Reference) -> Option<Tie> {
    let target = plan.targets[reference.target].table;
    let (table, accounts) = (plan.table(reference.table), plan.table(plan.subject.table));
    let column = *reference.columns.last().filter(|_| reference.inside.is_whole())?;
    match target {
        Some(parent) if parent != plan.subject.table => plan
            .has_tombstones(parent)
            .then(|| Tie::of(table, column, plan.table(parent), is_typed(reference))),
        Some(_) => Some(Tie::of(table, column, accounts, is_typed(reference))),
        // Anyone can type an address into a form.
        None => Some(match Tie::of(table, column, accounts, false) {
            Tie::Account | Tie::Description | Tie::Holder => Tie::Holder,
            _ => Tie::Other,
        }),
    }
}

/// The personal columns that no rule overwrites, in the rows that stay for good.
fn left_in_place(plan: &Plan) -> Vec<Undecided> {
    let (subject, mut open) = (&plan.subject, Vec::new());
    let mut add = |table: TableId,
                   details: &Details,
                   writes: &[Write],
                   rule: Option<_>,
                   span: &Span| {
        let is_own = matches!(details.tie, Tie::Account | Tie::Description);
        for &(column, detail) in &details.columns {
            let found = plan.table(table);
            let is_personal = match detail {
                Detail::Unknown => false,
                Detail::Secret | Detail::ProviderId | Detail::Other => is_own,
                _ => true,
            };
            // A rule for the column's own value takes it out wherever it is.
            let has_rule = plan.references.iter().any(|reference| {
                reference.table == table
                    && reference.columns.contains(&column)
                    && (rule.is_some() || plan.targets[reference.target].table.is_some())
            });
            let is_fixed = found.columns[column].generated || found.key.contains(&column);
            if is_personal && !has_rule && !is_fixed && writes.iter().all(|it| it.column != column)
            {
                let fix = fix(plan, table, column, rule);
                open.push(Undecided { table, column, detail, rule, span: span.clone(), fix });
            }
        }
    };
    for details in plan.tables[subject.table].details.iter().filter(|_| plan.leaves_tombstone()) {
        let writes = [&subject.tombstone[..], &subject.suspend].concat();
        add(subject.table, details, &writes, None, &subject.span);
    }
    for (table, needs) in plan.tables.iter().enumerate() {
        for (details, id) in needs.details.iter().filter_map(|it| Some((it, it.reference?))) {
            for (at, rule) in plan.references[id].rules.iter().enumerate() {
                if matches!(rule.action, Action::Detach | Action::Keep) && rule.retention.is_none()
                {
                    add(table, details, &rule.writes, Some((id, at)), &rule.span);
                }
            }
        }
    }
    open
}

fn fix(plan: &Plan, table: TableId, id: ColumnId, rule: Option<(ReferenceId, usize)>) -> String {
    let (found, column) = (plan.table(table), &plan.table(table).columns[id]);
    let value = match column.kind {
        Kind::Text | Kind::Untyped if found.is_unique(&[id]) => "\"{unique}\"",
        Kind::Json => "\"{}\"",
        Kind::Integer | Kind::Number => "0",
        Kind::Time => "\"1970-01-01\"",
        _ => "\"\"",
    };
    let option = match column.nullable {
        true => format!("clear = [{}]", quoted(&column.name)),
        false => format!("set = {{ {} = {value} }}", bare_key(&column.name)),
    };
    match rule {
        Some((reference, _)) => format!("add to the rule for {}: {option}", plan.place(reference)),
        None => format!("add to [subject]: {option}"),
    }
}

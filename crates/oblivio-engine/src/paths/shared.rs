//! The condition by which SQL tells that a row is another person's too.

use std::collections::BTreeMap;

use oblivio_core::plan::{Plan, Reference, TargetId};
use oblivio_core::policy::Expr;
use oblivio_core::schema::TableId;
use oblivio_core::value::Value;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Sql, sql};

use crate::select::{pointing_condition, rule_choice};
use crate::stored::Direction;

/// An account's own values, for each of its targets.
pub(crate) type OwnValues = BTreeMap<TargetId, Vec<Vec<Value>>>;

/// Holds for a row that points at another account too.
pub(crate) fn points_at_another_account(
    plan: &Plan,
    dialect: &dyn Dialect,
    id: TableId,
    own: &OwnValues,
) -> Sql {
    let table = plan.table(id);
    let accounts = plan.table(plan.subject.table);
    let points_at_another = |reference: &Reference| {
        let (target, column) = (&plan.targets[reference.target], reference.columns[0]);
        let mut nobody = own.get(&reference.target).cloned().unwrap_or_default();
        nobody.extend(reference.rules.iter().filter_map(|rule| match &rule.replace_with {
            Some(Expr::Literal(placeholder)) => Some(vec![placeholder.clone()]),
            _ => None,
        }));
        let is_nobody = pointing_condition(dialect, plan, table, target, &[column], &nobody);
        let (own, rule) =
            (dialect.column(table, column), rule_choice(reference, Direction::Outgoing));
        let exists = match (reference.is_enforced, &plan.subject.when) {
            (true, None) => sql![own, " IS NOT NULL"],
            _ if table.database != accounts.database => sql![own, " IS NOT NULL"],
            (_, when) => {
                let same = sql![dialect.column(accounts, target.columns[0]), " = ", own];
                let same = Sql::join([same].into_iter().chain(when.iter().map(Sql::from)), " AND ");
                sql!["EXISTS (", Sql::select("1", dialect.table(accounts), same), ")"]
            }
        };
        sql!["(", rule, " IS NOT NULL AND NOT ", is_nobody, " AND ", exists, ")"]
    };
    let outgoing = plan.tables[id].outgoing.iter().map(|it| &plan.references[*it]);
    Sql::join([sql!["false"]].into_iter().chain(outgoing.map(points_at_another)), " OR ")
}

//! Refuses what would need one transaction, or one statement, across two databases.

use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;

use crate::finding::{Findings, Span};
use crate::plan::Plan;
use crate::policy::{Action, Stage};
use crate::schema::{DatabaseId, MAIN, MAIN_NAME, TableId};

pub(super) fn check(plan: &Plan, findings: &mut Findings) {
    let database = |table: TableId| plan.table(table).database;
    let label = |table: TableId| &plan.table(table).label;
    let mut refuse = |span: &Span, message: String, help: &str| {
        findings.reject("across-databases", span, message, help);
    };
    let subject = &plan.subject;
    let sources = subject.identifiers.iter().flat_map(|it| &it.sources).map(|it| it.table);
    for table in sources.chain([subject.table]).filter(|it| database(*it) != MAIN) {
        let message = format!("[subject] reads `{}`, which is not in [database]", label(table));
        refuse(&subject.span, message, "accounts and their identifiers must be in [database]");
    }
    for space in &plan.spaces {
        if [space.table, space.members].map(database) != [MAIN; 2] {
            let message = format!("`{}` or its members are not in [database]", label(space.table));
            refuse(&space.span, message, "a space must be in the database of the accounts");
        }
    }
    for recount in plan.recounts.iter().filter(|it| database(it.table) != database(it.children)) {
        let message = format!("`{}` counts rows of another database", recount.label);
        refuse(&recount.span, message, "remove this line, and have the application count them");
    }
    let crossing = Vec::from_iter((0..plan.references.len()).filter(|id| plan.crosses(*id)));
    for id in &crossing {
        let reference = &plan.references[*id];
        if reference.has(Action::DeleteTarget) || reference.runs_at(Stage::Retain) {
            let message = format!(
                "`{}` points into another database, so it cannot have `delete_target` or `at = \"retain\"`",
                plan.place(*id)
            );
            refuse(&reference.span, message, "use a plain `delete`, `detach`, `keep` or `block`");
        }
    }

    let ends = |id: &usize| {
        let reference = &plan.references[*id];
        let parent = plan.targets[reference.target].table.unwrap_or(subject.table);
        (database(reference.table), database(parent))
    };
    let to_main = (1..plan.schema.databases.len()).map(|other| (other, MAIN));
    let graph = DiGraphMap::<DatabaseId, ()>::from_edges(crossing.iter().map(ends).chain(to_main));
    for (id, (own, other)) in crossing.iter().map(|id| (*id, ends(id))) {
        if other != MAIN && has_path_connecting(&graph, other, own, None) {
            let name = |it: DatabaseId| match it {
                MAIN => MAIN_NAME,
                _ => &plan.schema.databases[it].name,
            };
            let message = format!(
                "`{}` makes a circle: `{}` would be erased both before and after `{}`",
                plan.place(id),
                name(own),
                name(other)
            );
            let help = "rules may lead only one way between two databases, and never from `main`";
            findings.reject("database-circle", &plan.references[id].span, message, help);
        }
    }
}

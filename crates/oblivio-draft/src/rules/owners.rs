//! Spaces whose owner is not marked on the membership: it is a row of its own, or a team of owners.

use oblivio_core::policy::{Action, bare_key, quoted};
use oblivio_core::schema::{Kind, TableId};

use super::people::target;
use super::proposal::{DraftRule, Line, Proposal, SpaceLines, inline};
use super::spaces::Space;
use super::subject;
use crate::questions::Question;
use crate::resolve::edges::Edge;
use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::Role;

/// Passes the row that names a space's owner to another member.
pub(crate) fn pass_on_rows(graph: &Graph, space: &Space, proposal: &mut Proposal) {
    let (facts, members) = (graph.facts, space.to_space.table);
    let is_of_owners =
        |edge: &&Edge| edge.table != members && facts.noun(edge.table).ends_with("owner");
    for to_space in graph.to(space.to_space.parent).filter(is_of_owners) {
        let table = to_space.table;
        let mut owners =
            graph.from(table).filter(|it| it.parent == members || it.parent == space.person.parent);
        let Some(owner) = owners.find(|it| it.columns.len() == 1 && graph.is_required(it)) else {
            continue;
        };
        let heir = if owner.parent == members { owner.key[0] } else { space.person.column() };
        let theirs = |column| format!("other.{}", facts.sql_column(members, column));
        let same_space = format!(
            "{} = {}",
            theirs(space.to_space.column()),
            facts.sql_own(table, to_space.column())
        );
        let others = format!(
            "FROM {} other WHERE {same_space} AND {} <> {}",
            facts.sql_table(members),
            theirs(heir),
            facts.sql_own(table, owner.column())
        );
        // A subquery of MySQL cannot read the table that is being changed, so co-owners are not sought.
        if !facts.table(table).is_unique(&to_space.columns) {
            proposal.ask(
                Question::Ownerless,
                space.to_space.parent,
                &space.to_space.key,
                "it can have several owners",
            );
            continue;
        }
        let asked = (space.to_space.parent, &space.to_space.key);
        let is_denied = facts.answers.is_denied(Question::Promote, asked.0, asked.1);
        let admins_first =
            space.owner_condition(graph).map(|it| format!("CASE WHEN {it} THEN 0 ELSE 1 END, "));
        let first = format!(
            "(SELECT {0} {others} ORDER BY {1}{0} LIMIT 1)",
            theirs(heir),
            admins_first.unwrap_or_default()
        );
        let mut passing = DraftRule::new(
            Action::Detach,
            target(graph, owner),
            "another member becomes the owner",
        );
        passing.options.push(("replace_with", inline(&[("sql".to_owned(), quoted(&first))])));
        if is_denied {
            passing = DraftRule::new(Action::Block, target(graph, owner), "")
                .with("reason", "the owner must first hand over to another member");
        }
        let rules = vec![
            passing.with("when", &format!("EXISTS (SELECT 1 {others})")),
            DraftRule::new(Action::Delete, target(graph, owner), "no member is left"),
        ];
        proposal.rules.insert((table, owner.columns.clone()), rules);
        proposal.erasable.insert(table);
        if !is_denied {
            let why = format!("{} names the owner", facts.table(table).label);
            proposal.ask(Question::Promote, asked.0, asked.1, &why);
        }
    }
}

/// Adds a space for each organization whose owners are the members of a team called `owners`.
pub(crate) fn draft_teams(graph: &Graph, proposal: &mut Proposal) {
    let facts = graph.facts;
    for members in facts.tables().filter(|table| graph.category(*table) == Category::Membership) {
        for to_team in graph.from(members).filter(|edge| !graph.is_people(edge.parent)) {
            let is_known = |it: &SpaceLines| {
                proposal.spaces.iter().any(|known| known.table == it.table && known.has_owner)
            };
            if let Some(mut space) = of_team(graph, to_team).filter(|it| !is_known(it)) {
                proposal.spaces.retain(|known| known.table != space.table);
                match facts.answers.is_denied(Question::Promote, members, &to_team.columns) {
                    true => space.lines.retain(|line| !line.text.starts_with("promote")),
                    false => proposal.ask(
                        Question::Promote,
                        members,
                        &to_team.columns,
                        "one team is called owners",
                    ),
                }
                proposal.spaces.push(space);
            }
        }
    }
}

fn of_team(graph: &Graph, to_team: &Edge) -> Option<SpaceLines> {
    let (facts, members, teams) = (graph.facts, to_team.table, to_team.parent);
    let person = graph
        .people_of(members)
        .find(|it| it.parent == facts.accounts && graph.role(it) == Role::Holder)?;
    let (name, owners) = facts.columns(teams).find_map(|(id, ..)| {
        Some((id, facts.sample.texts(teams, id).find(|text| text.eq_ignore_ascii_case("owners"))?))
    })?;
    let (space, in_team, table) = facts.columns(members).find_map(|(id, name, column)| {
        let is_other = name.ends_with("_id") && column.kind != Kind::Time && id != to_team.column();
        let in_team = facts.named(teams, name).filter(|_| is_other && id != person.column())?;
        Some((id, in_team, container(graph, teams, in_team)?))
    })?;
    let (key, from) = (facts.sql_column(teams, to_team.key[0]), facts.sql_table(teams));
    let team = format!(
        "SELECT {key} FROM {from} WHERE {} = {}",
        facts.sql_column(teams, name),
        facts.sql_text(teams, owners)
    );
    let heirs = format!(
        "({team} AND {} = {})",
        facts.sql_own(teams, in_team),
        facts.sql_own(members, space)
    );
    let column = |id| quoted(&facts.column(members, id).name);
    let options = [
        ("table", quoted(&facts.table(members).label)),
        ("space", column(space)),
        ("user", column(person.column())),
    ];
    let owner = format!("{} IN ({team})", facts.sql_column(members, to_team.column()));
    let promote = format!(
        "promote.{} = {{ sql = {} }}",
        bare_key(&facts.column(members, to_team.column()).name),
        quoted(&heirs)
    );
    let lines = vec![
        Line::new(
            format!("members = {}", inline(&options.map(|(key, value)| (key.to_owned(), value)))),
            "",
        ),
        Line::new(format!("owner = {}", quoted(&owner)), "the owners are the members of one team"),
        Line::new(promote, "review: the successor moves to that team"),
    ];
    Some(SpaceLines { table, members, lines, has_owner: true })
}

/// The table that a team lies in. Organizations may be rows of the accounts' table.
fn container(graph: &Graph, teams: TableId, column: usize) -> Option<TableId> {
    let facts = graph.facts;
    let shares_accounts = || {
        let found =
            facts.rows_with(facts.accounts, facts.key, &facts.sample.keys(teams, column))?;
        (subject::only_people(facts).is_some() && !found.is_empty()).then_some(facts.accounts)
    };
    graph
        .from(teams)
        .find(|edge| edge.columns == [column])
        .map(|edge| edge.parent)
        .or_else(shares_accounts)
}

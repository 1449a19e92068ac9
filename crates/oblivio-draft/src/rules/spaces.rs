//! Things with members: who owns one, who inherits it, and whether it goes when it is empty.

use std::collections::HashSet;

use heck::ToSnakeCase;
use oblivio_core::naming::is_short_for;
use oblivio_core::policy::quoted;
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::proposal::{Line, Proposal, SpaceLines, inline};
use crate::evidence::words::{CREATED, OWNER_ROLES, SPACES, Words};
use crate::questions::Question;
use crate::resolve::edges::Edge;
use crate::resolve::graph::{Category, Graph};
use crate::resolve::roles::Role;

pub(crate) struct Space<'g> {
    /// From a membership to its space.
    pub to_space: &'g Edge,
    /// From a membership to its person.
    pub person: &'g Edge,
    pub owner_column: Option<&'g Edge>,
}

/// How a membership shows that its person owns the space.
struct OwnerMark {
    column: ColumnId,
    condition: String,
    /// The TOML of the value that makes an owner.
    value: String,
}

pub(crate) fn find<'g>(graph: &'g Graph) -> Vec<Space<'g>> {
    let (facts, mut spaces) = (graph.facts, Vec::<Space>::new());
    // `[spaces]` can name a member only by the account id.
    let is_account = |edge: &&Edge| {
        let is_by_key = edge.parent == facts.accounts
            || graph
                .profile_edge(edge.parent)
                .is_some_and(|to_account| to_account.columns == edge.key);
        is_by_key && edge.when.is_none() && edge.columns.len() == 1
    };
    for members in facts.tables().filter(|table| graph.category(*table) == Category::Membership) {
        let Some(person) = graph
            .people_of(members)
            .filter(is_account)
            .find(|edge| graph.role(edge) == Role::Holder)
        else {
            continue;
        };
        let to_spaces = graph.from(members).filter(|edge| {
            graph.lies_in(edge)
                && edge.when.is_none()
                && edge.columns.len() == 1
                && graph.category(edge.parent) == Category::Content
                && facts.is(edge.parent, SPACES)
        });
        let first_word = facts.noun(members).split('_').next().unwrap_or_default();
        let is_named =
            |edge: &&Edge| graph.is_part(edge) || is_short_for(first_word, facts.noun(edge.parent));
        let Some(to_space) = to_spaces.clone().find(is_named).or(to_spaces.clone().next()) else {
            continue;
        };
        let owner_column = graph.people_of(to_space.parent).find(|edge| {
            graph.role(edge) == Role::Holder && edge.parent == facts.accounts && is_account(edge)
        });
        if spaces.iter().all(|known| known.to_space.parent != to_space.parent) {
            spaces.push(Space { to_space, person, owner_column });
        }
    }
    // A team inside an organization goes with that, and must not hold it back.
    let tables = Vec::from_iter(spaces.iter().map(|space| space.to_space.parent));
    spaces.retain(|space| {
        let is_inside = |edge: &Edge| {
            edge.parent != edge.table && tables.contains(&edge.parent) && graph.lies_in(edge)
        };
        !graph.from(space.to_space.parent).any(is_inside) || space.owner(graph).is_some()
    });
    spaces
}

impl Space<'_> {
    fn owner(&self, graph: &Graph) -> Option<OwnerMark> {
        let (facts, table) = (graph.facts, self.to_space.table);
        let flag = ["is_owner", "owner", "is_admin", "admin"]
            .iter()
            .filter_map(|name| facts.named(table, name))
            .find(|id| facts.is_flag(table, *id));
        let Some(id) = ["role", "member_role", "access_level"]
            .iter()
            .find_map(|it| facts.named(table, it))
            .filter(|id| facts.column(table, *id).kind != Kind::Integer)
        else {
            return flag.map(|id| OwnerMark {
                column: id,
                condition: facts.sql_is_set(table, id),
                value: "true".to_owned(),
            });
        };
        let roles = || facts.known_texts(table, id).flat_map(|text| text.split(',')).map(str::trim);
        // Where the space itself names its owner, an admin is something less.
        let mut words =
            OWNER_ROLES.iter().take(if self.owner_column.is_some() { 1 } else { usize::MAX });
        let seen = words.find_map(|word| {
            let has_it = |role: &&str| {
                role.len() < 30 && role.to_snake_case().split('_').any(|it| it == word)
            };
            roles().find(|role| role.eq_ignore_ascii_case(word)).or_else(|| roles().find(has_it))
        });
        let is_unknown = self.owner_column.is_none()
            && roles().next().is_none()
            && facts.column(table, id).kind == Kind::Text;
        let role = seen.or(OWNER_ROLES.iter().next().filter(|_| is_unknown))?;
        let condition = match facts.sample.texts(table, id).any(|text| text.contains(',')) {
            true => format!(
                "{} LIKE {}",
                facts.sql_column(table, id),
                facts.sql_text(table, &format!("%{role}%"))
            ),
            false => format!("{} = {}", facts.sql_column(table, id), facts.sql_text(table, role)),
        };
        Some(OwnerMark { column: id, condition, value: quoted(role) })
    }

    pub fn owner_condition(&self, graph: &Graph) -> Option<String> {
        self.owner(graph).map(|mark| mark.condition)
    }

    /// Whether nothing in it can be the work of someone who left earlier, or be needed outside.
    pub fn can_go(&self, graph: &Graph) -> bool {
        let is_work = |table: TableId| match graph.category(table) {
            Category::People | Category::LegalRecord => true,
            Category::Content => graph
                .people_of(table)
                .any(|edge| matches!(graph.role(edge), Role::Holder | Role::Author)),
            _ => false,
        };
        let (mut seen, mut next) =
            (HashSet::from([self.to_space.parent]), vec![self.to_space.parent]);
        while let Some(table) = next.pop() {
            for edge in
                graph.to(table).filter(|edge| graph.lies_in(edge) && seen.insert(edge.table))
            {
                if is_work(edge.table) {
                    return false;
                }
                next.push(edge.table);
            }
        }
        let is_denied = graph.facts.answers.is_denied(
            Question::Empty,
            self.to_space.parent,
            &self.to_space.key,
        );
        !is_denied && (self.owner(graph).is_some() || self.owner_column.is_some())
    }

    pub fn draft(&self, graph: &Graph, proposal: &mut Proposal) {
        let (facts, members, table) = (graph.facts, self.to_space.table, self.to_space.parent);
        let name = |edge: &Edge| quoted(&facts.table(edge.table).names(&edge.columns));
        let mut options = vec![("table".to_owned(), quoted(&facts.table(members).label))];
        options.extend([
            ("space".to_owned(), name(self.to_space)),
            ("user".to_owned(), name(self.person)),
        ]);
        let joined = CREATED.iter().find_map(|word| facts.named(members, word));
        options
            .extend(joined.map(|id| ("order".to_owned(), quoted(&facts.sql_column(members, id)))));
        // Someone who has only been invited cannot inherit.
        let accepted =
            ["accepted", "is_accepted", "accepted_at", "confirmed", "active", "is_active"]
                .iter()
                .find_map(|it| facts.named(members, it));
        let status = facts.named(members, "status").and_then(|id| {
            let state = facts
                .known_texts(members, id)
                .find(|it| Words("pending invited requested").has(&it.to_lowercase()))?;
            Some(format!("{} <> {}", facts.sql_column(members, id), facts.sql_text(members, state)))
        });
        let eligible = accepted.map(|id| facts.sql_is_set(members, id)).or(status);
        options.extend(eligible.map(|it| ("eligible".to_owned(), quoted(&it))));
        let mut lines = vec![Line::new(format!("members = {}", inline(&options)), "")];

        let owner = self.owner(graph);
        lines.extend(owner.iter().map(|OwnerMark { condition, .. }| {
            Line::new(
                format!("owner = {}", quoted(condition)),
                if facts.sample.rows(members).is_empty() {
                    "review: a guess, since the table has no members yet"
                } else {
                    ""
                },
            )
        }));
        lines.extend(
            self.owner_column.map(|edge| Line::new(format!("owner_column = {}", name(edge)), "")),
        );
        let asked = self.owner_column.map_or(&self.to_space.key, |edge| &edge.columns);
        if (owner.is_some() || self.owner_column.is_some())
            && !facts.answers.is_denied(Question::Promote, table, asked)
        {
            let values = Vec::from_iter(owner.iter().map(|OwnerMark { column, value, .. }| {
                (facts.column(members, *column).name.clone(), value.clone())
            }));
            lines.push(Line::new(
                format!("promote = {}", inline(&values)),
                "review: someone inherits from the last owner",
            ));
            let why = match &owner {
                Some(OwnerMark { condition, .. }) => {
                    format!("an owner is a member with {condition}")
                }
                None => "the row names its owner".to_owned(),
            };
            proposal.ask(Question::Promote, table, asked, &why);
        }
        if self.can_go(graph) {
            lines.push(Line::new(
                "empty = \"delete\"",
                "review: deleted when its last member leaves",
            ));
            proposal.ask(
                Question::Empty,
                table,
                &self.to_space.key,
                "nothing in it has an author or an owner",
            );
            proposal.erasable.insert(table);
        } else {
            lines.push(Line::new(
                "empty = \"report\"",
                "it may hold the work of people who left earlier",
            ));
        }
        let has_owner = owner.is_some() || self.owner_column.is_some();
        if !has_owner && facts.columns(members).any(|(_, name, _)| name.contains("role")) {
            proposal.ask(
                Question::Ownerless,
                table,
                &self.to_space.key,
                "members have a role, but none is called owner or admin",
            );
        }
        proposal.spaces.push(SpaceLines { table, members, lines, has_owner });
    }
}

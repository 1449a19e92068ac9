//! Things with members: who owns one, who inherits it, and whether it goes when it is empty.

use std::collections::HashSet;

use super::doubts::Doubt;
use super::graph::{Graph, Role, Sort};
use super::links::Link;
use super::quoted;
use super::render::inline;
use super::sheet::{Line, Sheet, SpaceLines};
use super::spelling::is_short_for;
use super::words::{COLLECTIVES, CREATED, OWNER_ROLES};
use crate::schema::{ColumnId, Kind, TableId};

pub(super) struct Space<'g> {
    /// From a membership to its space, and to its person.
    pub place: &'g Link,
    person: &'g Link,
    pub owner_column: Option<&'g Link>,
}

pub(super) fn find<'g>(graph: &'g Graph) -> Vec<Space<'g>> {
    let (facts, mut spaces) = (graph.facts, Vec::<Space>::new());
    // A policy's spaces know people only by the accounts' own key.
    let is_account = |link: &&Link| {
        let is_by_key = link.parent == facts.accounts
            || graph.tie_of_profile(link.parent).is_some_and(|tie| tie.columns == link.key);
        is_by_key && link.when.is_none() && link.columns.len() == 1
    };
    for members in facts.tables().filter(|table| graph.sort(*table) == Sort::Membership) {
        let Some(person) = graph
            .people_of(members)
            .filter(is_account)
            .find(|link| graph.role(link) == Role::Holder)
        else {
            continue;
        };
        let places = graph.from(members).filter(|link| {
            graph.lies_in(link)
                && link.when.is_none()
                && link.columns.len() == 1
                && graph.sort(link.parent) == Sort::Content
                && facts.is(link.parent, COLLECTIVES)
        });
        let first_word = facts.noun(members).split('_').next().unwrap_or_default();
        let is_named =
            |link: &&Link| graph.is_part(link) || is_short_for(first_word, facts.noun(link.parent));
        let Some(place) = places.clone().find(is_named).or(places.clone().next()) else { continue };
        let owner_column = graph.people_of(place.parent).find(|link| {
            graph.role(link) == Role::Holder && link.parent == facts.accounts && is_account(link)
        });
        if spaces.iter().all(|known| known.place.parent != place.parent) {
            spaces.push(Space { place, person, owner_column });
        }
    }
    // A team inside an organization goes with that, and must not hold it back.
    let tables = Vec::from_iter(spaces.iter().map(|space| space.place.parent));
    spaces.retain(|space| {
        let is_inside = |link: &Link| {
            link.parent != link.table && tables.contains(&link.parent) && graph.lies_in(link)
        };
        !graph.from(space.place.parent).any(is_inside) || space.owner(graph).is_some()
    });
    spaces
}

impl Space<'_> {
    /// The membership's column that marks an owner, the condition, and the TOML of the value.
    fn owner(&self, graph: &Graph) -> Option<(ColumnId, String, String)> {
        let (facts, table) = (graph.facts, self.place.table);
        let flag = ["is_owner", "owner", "is_admin", "admin"]
            .iter()
            .filter_map(|name| facts.named(table, name))
            .find(|id| facts.is_flag(table, *id));
        let Some(id) =
            facts.named(table, "role").filter(|id| facts.column(table, *id).kind != Kind::Integer)
        else {
            return flag.map(|id| (id, facts.sql_is_set(table, id), "true".to_owned()));
        };
        let roles =
            || facts.sample.texts(table, id).flat_map(|text| text.split(',')).map(str::trim);
        // Where the space itself names its owner, an admin is something less.
        let mut words =
            OWNER_ROLES.iter().take(if self.owner_column.is_some() { 1 } else { usize::MAX });
        let seen = words.find_map(|word| roles().find(|role| role.eq_ignore_ascii_case(word)));
        let is_unknown = self.owner_column.is_none()
            && roles().next().is_none()
            && facts.column(table, id).kind == Kind::Text;
        let role = seen.or(OWNER_ROLES.iter().next().filter(|_| is_unknown))?;
        let condition = match facts.sample.texts(table, id).any(|text| text.contains(',')) {
            true => format!(
                "{} LIKE {}",
                facts.sql_column(table, id),
                facts.sql_text(&format!("%{role}%"))
            ),
            false => format!("{} = {}", facts.sql_column(table, id), facts.sql_text(role)),
        };
        Some((id, condition, quoted(role)))
    }

    /// Whether nothing in it can be the work of someone who left earlier, or be needed outside.
    pub fn can_go(&self, graph: &Graph) -> bool {
        let is_work = |table: TableId| match graph.sort(table) {
            Sort::People | Sort::RecordInLaw => true,
            Sort::Content => graph
                .people_of(table)
                .any(|link| matches!(graph.role(link), Role::Holder | Role::Author)),
            _ => false,
        };
        let (mut seen, mut next) = (HashSet::from([self.place.parent]), vec![self.place.parent]);
        while let Some(table) = next.pop() {
            for link in
                graph.to(table).filter(|link| graph.lies_in(link) && seen.insert(link.table))
            {
                if is_work(link.table) {
                    return false;
                }
                next.push(link.table);
            }
        }
        self.owner(graph).is_some() || self.owner_column.is_some()
    }

    pub fn draft(&self, graph: &Graph, sheet: &mut Sheet) {
        let (facts, members, table) = (graph.facts, self.place.table, self.place.parent);
        let name = |link: &Link| quoted(&facts.table(link.table).names(&link.columns));
        let mut options = vec![("table".to_owned(), quoted(&facts.table(members).label))];
        options.extend([
            ("space".to_owned(), name(self.place)),
            ("user".to_owned(), name(self.person)),
        ]);
        let joined = CREATED.iter().find_map(|word| facts.named(members, word));
        options
            .extend(joined.map(|id| ("order".to_owned(), quoted(&facts.sql_column(members, id)))));
        let mut lines = vec![Line::new(format!("members = {}", inline(&options)), "")];

        let owner = self.owner(graph);
        lines.extend(owner.iter().map(|(_, condition, _)| {
            Line::new(
                format!("owner = {}", quoted(condition)),
                if facts.sample.rows(members).is_empty() {
                    "review: a guess, as no member is there to show it"
                } else {
                    ""
                },
            )
        }));
        lines.extend(
            self.owner_column.map(|link| Line::new(format!("owner_column = {}", name(link)), "")),
        );
        if owner.is_some() || self.owner_column.is_some() {
            let values =
                Vec::from_iter(owner.iter().map(|(id, _, value)| {
                    (facts.column(members, *id).name.clone(), value.clone())
                }));
            lines.push(Line::new(
                format!("promote = {}", inline(&values)),
                "review: someone inherits from the last owner",
            ));
            sheet.ask(
                Doubt::Promote,
                table,
                self.owner_column.map_or(&self.place.key, |link| &link.columns),
            );
        }
        if self.can_go(graph) {
            lines.push(Line::new("empty = \"delete\"", "review: it goes with its last member"));
            sheet.ask(Doubt::Empty, table, &self.place.key);
            sheet.erasable.insert(table);
        } else {
            lines.push(Line::new(
                "empty = \"report\"",
                "it may hold the work of people who left earlier",
            ));
        }
        sheet.spaces.push(SpaceLines { table, members, lines });
    }
}

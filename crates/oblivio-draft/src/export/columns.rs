//! Chooses the columns that a copy has: no secret, and nothing that describes someone else.

use oblivio_core::naming::{Detail, is_role, is_secret};
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::rows::{Extent, Rows};
use crate::evidence::words::{
    ACCESS_FACTS, CLIENT_DETAILS, KINDS_OF_ENTRY, MESSAGES, OTHER_PEOPLE, REMARKS, SECRET_HOLDERS,
    STAFF, TITLES, Words,
};
use crate::resolve::graph::{Category, Graph};

/// A key or a code of this length lets its holder in. A shorter one is a label.
const SHORTEST_SECRET: usize = 16;

/// Whether the table is there to hold secrets, so that a column with any name may be one.
pub(super) fn is_of_secrets(graph: &Graph, table: TableId) -> bool {
    let facts = graph.facts;
    let is_one_time = ["otp", "2fa", "mfa", "webauthn", "password"]
        .iter()
        .any(|it| facts.noun(table).contains(it));
    graph.category(table) == Category::Credential || is_one_time || facts.is(table, SECRET_HOLDERS)
}

/// Whether a row has something that a person wrote.
pub(super) fn has_words(graph: &Graph, table: TableId) -> bool {
    let facts = graph.facts;
    let is_prose = |(id, name, _): (ColumnId, &str, _)| {
        facts.column(table, id).kind.holds_text()
            && (REMARKS.end(name) || Words("message subject").has(name))
    };
    graph.has_prose(table) || facts.is(table, MESSAGES) || facts.columns(table).any(is_prose)
}

/// The detail of a person that a column's name says that it holds, with the words before it.
fn detail<'g>(graph: &'g Graph, table: TableId, id: ColumnId) -> Option<(Detail, &'g str)> {
    let (facts, name) = (graph.facts, graph.facts.name(table, id));
    let of_role =
        || Some((Detail::FullName, name.strip_suffix("_name").filter(|it| is_person(it))?));
    let (detail, prefix) = Detail::named(name).or_else(of_role)?;
    let is_pointer = graph.from(table).any(|edge| edge.columns.contains(&id));
    (!is_pointer && facts.column(table, id).kind != Kind::Boolean).then_some((detail, prefix))
}

fn is_person(words: &str) -> bool {
    is_role(words)
        || words.split('_').any(|it| (it != "user" && is_role(it)) || OTHER_PEOPLE.has(it))
}

fn is_named_by(prefix: &str, stem: &str) -> bool {
    !stem.is_empty()
        && format!("_{prefix}_").contains(&format!("_{}_", stem.trim_end_matches("_user")))
}

/// Whether a row has the name, the address or the phone number of someone whom `stem` does not name.
pub(super) fn describes_someone(graph: &Graph, table: TableId, stem: &str) -> bool {
    let details = graph.facts.columns(table).filter_map(|(id, ..)| detail(graph, table, id));
    details.filter(|(_, prefix)| !is_named_by(prefix, stem)).any(|(detail, _)| {
        matches!(detail, Detail::Email | Detail::Phone | Detail::FirstName | Detail::LastName)
    })
}

/// Whether a row has any detail of a person, such as an IP address.
pub(super) fn has_details(graph: &Graph, table: TableId) -> bool {
    let mut details = graph.facts.columns(table).filter_map(|(id, ..)| detail(graph, table, id));
    details
        .any(|(detail, _)| ![Detail::Other, Detail::Secret, Detail::ProviderId].contains(&detail))
}

/// A column such as `key` or `code`, whose name does not say whether it is a secret.
fn may_be_secret(graph: &Graph, table: TableId, id: ColumnId) -> bool {
    let facts = graph.facts;
    let mut texts = facts.sample.texts(table, id).filter(|it| !it.is_empty()).peekable();
    let is_random = |it: &str| {
        it.len() >= SHORTEST_SECRET
            && it.contains(|c: char| c.is_ascii_digit())
            && !it.contains([' ', '/'])
    };
    let is_for_access = table == facts.accounts || graph.category(table) == Category::Pending;
    let name = facts.name(table, id);
    let is_plain =
        Words("country postal zip language currency locale area region state").occur_in(name);
    // A shop charges a stored card by its reference at the payment provider, and a gift card by its code.
    let is_card = Words("reference ref code").end(name) && facts.noun(table).ends_with("card");
    let is_pass = Words("guid uuid").has(name) && graph.category(table) == Category::Pending;
    is_card
        || is_pass
        || Words("key code").end(name)
            && !is_plain
            && if texts.peek().is_some() { texts.any(is_random) } else { is_for_access }
}

/// Whether a column has what staff think of the person, or a preview of what anyone may have written.
fn is_by_others(name: &str, kind: Kind) -> bool {
    let (first, rest) = name.split_once('_').unwrap_or_default();
    let is_preview = Words("last latest").has(first)
        && MESSAGES.occur_in(rest)
        && kind.holds_text()
        && !rest.ends_with("_at");
    is_preview
        || (STAFF.has(first)
            && (REMARKS.end(rest) || Words("score level flags metadata data").end(rest)))
}

pub(super) fn is_copied(graph: &Graph, table: TableId, rows: &Rows, id: ColumnId) -> bool {
    let (facts, name, kind) =
        (graph.facts, graph.facts.name(table, id), graph.facts.column(table, id).kind);
    let pointer = graph.from(table).find(|edge| edge.columns.contains(&id));
    let is_link = rows.by.iter().any(|link| link.column == facts.column(table, id).name);
    let is_own_word = |prefix: &str| rows.stems.iter().any(|stem| is_named_by(prefix, stem));
    let is_text = kind.holds_text() || matches!(kind, Kind::Binary | Kind::Markup | Kind::Other);
    let is_client = CLIENT_DETAILS.end(name)
        || Detail::of_name(name) == Some(Detail::Ip)
        || name == "useragent";
    let is_secret = is_secret(name)
        || is_secret(&facts.column(table, id).name)
        || may_be_secret(graph, table, id);
    match pointer {
        _ if rows.extent == Extent::Name => {
            return facts.table(table).key.contains(&id) || TITLES.has(name);
        }
        _ if is_link => return true,
        _ if matches!(kind, Kind::Boolean | Kind::Time) => return true,
        Some(edge) if graph.is_people(edge.parent) => {
            // An id that is a name or an address says who the other person is.
            return Detail::of_name(facts.name(edge.parent, edge.key[0])).is_none()
                && !facts.is_keyed_by_name();
        }
        Some(edge) => return kind == Kind::Integer || !is_of_secrets(graph, edge.parent),
        None if is_secret || Words("search_vector tsv tsvector").end(name) => return false,
        None if (is_client && rows.has_other_actor) || is_by_others(name, kind) => return false,
        None => {}
    }
    let is_key = facts.table(table).key == [id];
    let is_outline = !is_text || is_key || KINDS_OF_ENTRY.end(name);
    let is_anothers = |words: &str| is_person(words) && !is_own_word(words);
    match (rows.extent, detail(graph, table, id)) {
        (Extent::Access, found) => {
            let is_own =
                found.is_some_and(|(detail, _)| matches!(detail, Detail::Email | Detail::Phone));
            let is_number =
                matches!(kind, Kind::Integer | Kind::Number) && !Words("code key value").end(name);
            is_number || is_client || is_own || ACCESS_FACTS.end(name)
        }
        (_, Some((_, prefix))) if is_anothers(prefix) => false,
        (_, None) if is_text && is_role(name) && is_anothers(name) && name != "user" => false,
        (Extent::Own, _) => true,
        (Extent::Written, found) => {
            is_client
                || found
                    .is_none_or(|(detail, prefix)| is_own_word(prefix) || detail == Detail::Other)
        }
        (Extent::Deed, Some((_, prefix))) => is_client || is_own_word(prefix),
        (Extent::Deed, None) => is_outline || is_client || REMARKS.end(name),
        (Extent::Outline | Extent::Name, found) => is_outline && found.is_none(),
    }
}

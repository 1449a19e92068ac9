//! Chooses the rows that name the person and are theirs, and how much of them a copy has.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::naming::Tie;
use oblivio_core::plan::Plan;
use oblivio_core::schema::TableId;

use super::claims::{self, Claim, Claimed};
use super::columns::{describes_someone, has_words, is_of_secrets};
use crate::evidence::words::{
    ASSETS, BALANCES, BY_GUESTS, MEETINGS, MESSAGES, SERVED, UNSEEN_ACTS, WORK_ITEMS, Words,
};
use crate::resolve::edges::{Edge, Evidence};
use crate::resolve::graph::{Category, Graph};

/// An entry of `by` or of `of`.
#[derive(Clone, PartialEq)]
pub(super) struct Link {
    pub column: String,
    pub to: Option<String>,
    pub when: Option<String>,
}

impl Link {
    /// The entry of `by` that follows an edge.
    pub fn along(graph: &Graph, edge: &Edge) -> Self {
        let (facts, table) = (graph.facts, graph.facts.table(edge.table));
        let is_plain = edge.evidence == Evidence::ForeignKey
            && graph.from(edge.table).filter(|it| it.columns == edge.columns).count() == 1;
        let to = (!is_plain).then(|| facts.target(edge.parent, &edge.key));
        Self { column: table.names(&edge.columns), to, when: edge.when.clone() }
    }
}

/// How much of a row is the person's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    /// All of it, and what lies under it.
    Own,
    /// What it says, but no detail of a person that is not plainly theirs.
    Written,
    /// When they did what and from where, and their remarks, but not what it was done to.
    Deed,
    /// Only its kind, its times and its ids, since the rest is someone else's.
    Outline,
    /// Only what it is called, since it belongs to others too.
    Name,
    /// Only what is known to be no secret.
    Access,
}

/// What a copy has of one table.
#[derive(Clone)]
pub(super) struct Rows {
    pub by: Vec<Link>,
    pub of: Vec<Link>,
    pub extent: Extent,
    /// The words by which the table's columns name the person, as `author`.
    pub stems: Vec<String>,
    /// Whether an IP address in a row may be that of someone else whom it names.
    pub has_other_actor: bool,
    /// Whether its rows are attached to the account, as they can be to other rows.
    pub is_by_topic: bool,
}

impl Rows {
    pub fn new(by: Vec<Link>, extent: Extent) -> Self {
        Self {
            by,
            of: Vec::new(),
            extent,
            stems: Vec::new(),
            has_other_actor: false,
            is_by_topic: false,
        }
    }
}

pub(super) type Choices = BTreeMap<TableId, Rows>;

/// The accounts' table, and those of `open` in which a column says that a row is the person's.
pub(super) fn choose(graph: &Graph, plan: &Plan, open: &BTreeSet<TableId>) -> Choices {
    let facts = graph.facts;
    let others = open.iter().copied().filter(|it| *it != facts.accounts);
    let mut choices =
        Choices::from_iter(others.filter_map(|it| Some((it, of_table(graph, plan, it)?))));
    choices.insert(facts.accounts, Rows::new(Vec::new(), Extent::Own));
    // A link through a profile needs that profile.
    let is_reachable = |table: TableId, link: &Link| {
        let mut edges = graph.people_of(table).filter(|it| !choices.contains_key(&it.parent));
        !edges.any(|edge| facts.table(table).names(&edge.columns) == link.column)
    };
    let reachable = choices.iter().filter_map(|(table, rows)| {
        let by = Vec::from_iter(rows.by.iter().filter(|it| is_reachable(*table, it)).cloned());
        (*table == facts.accounts || !by.is_empty()).then(|| (*table, Rows { by, ..rows.clone() }))
    });
    reachable.collect()
}

fn of_table(graph: &Graph, plan: &Plan, table: TableId) -> Option<Rows> {
    let facts = graph.facts;
    if let Some(edge) = graph.profile_edge(table) {
        return Some(Rows::new(vec![Link::along(graph, edge)], Extent::Own));
    }
    let (by_key, by_identifier) =
        (claims::by_key(graph, plan, table), claims::by_identifier(graph, plan, table));

    let all = [&by_key[..], &by_identifier].concat();
    // The earlier versions of a row are whose the row is.
    let judged = graph.original(table).map_or(table, |edge| edge.parent);
    let has = |claim| all.iter().any(|it| it.claim == claim);
    let is_pending = graph.category(table) == Category::Pending;
    let (claims, extent) = match graph.category(judged) {
        Category::Job => return None,
        _ if is_entry_of_a_balance(graph, table) && !has(Claim::Holder) => return None,
        // What a team has noted of its client is that team's.
        Category::Content
            if by_key.is_empty()
                && graph.from(table).any(|it| graph.has_members(it.parent))
                && has(Claim::Holder)
                && !facts.is(table, MESSAGES) =>
        {
            return None;
        }
        Category::People => (&[Claim::Holder, Claim::Topic][..], Extent::Own),
        Category::Log => of_log(graph, table, &all),
        // An address beside an author's key is of whoever the row is about.
        _ if !is_pending && !by_key.is_empty() => of_content(graph, judged, &by_key)?,
        _ if has(Claim::Holder) => (&[Claim::Holder][..], Extent::Own),
        _ if is_pending => (&[Claim::Receiver, Claim::Party][..], Extent::Own),
        _ => of_content(graph, judged, &all)?,
    };
    let mut chosen = Vec::from_iter(by_key.iter().filter(|it| claims.contains(&it.claim)));
    let (extent, has_key) = (narrowed(graph, table, &chosen, extent), !chosen.is_empty());
    let is_same_person = |it: &&Claimed| match it.claim {
        // A guest's ticket has an address in the place of `user_id`.
        Claim::Author if claims.contains(&Claim::Holder) => {
            by_key.iter().all(|it| it.claim != Claim::Author)
        }
        claim => claims.contains(&claim) && (!has_key || extent != Extent::Outline),
    };
    let has_column = |it: &&Claimed| by_key.iter().all(|known| known.column != it.column);
    chosen.extend(by_identifier.iter().filter(is_same_person).filter(has_column));
    let mut by = Vec::from_iter(chosen.iter().map(|it| it.link.clone()));
    by.dedup();
    let stems = chosen.iter().map(|it| it.stem.clone()).collect();
    let has_other_actor = extent != Extent::Deed
        && graph.category(table) != Category::LegalRecord
        && by_key.iter().any(|it| {
            !by.contains(&it.link) && [Claim::Author, Claim::Doer, Claim::Party].contains(&it.claim)
        });
    let is_by_topic = chosen.iter().all(|it| it.claim == Claim::Topic);
    (!by.is_empty()).then(|| Rows { stems, has_other_actor, is_by_topic, ..Rows::new(by, extent) })
}

/// `extent`, or less where the rows that `chosen` find have secrets or describe other people.
fn narrowed(graph: &Graph, table: TableId, chosen: &[&Claimed], extent: Extent) -> Extent {
    let facts = graph.facts;
    let is_about_others = |it: &&Claimed| {
        !it.tie.is_some_and(Tie::is_close)
            && graph.category(table) != Category::Pending
            && describes_someone(graph, table, &it.stem)
    };
    let has_guests = || {
        facts.is(table, MEETINGS)
            && graph.to(table).any(|it| describes_someone(graph, it.table, ""))
    };
    match extent {
        _ if is_of_secrets(graph, table) => Extent::Access,
        Extent::Own if has_guests() => Extent::Outline,
        Extent::Own | Extent::Written if chosen.iter().any(is_about_others) => {
            if facts.is(table, MESSAGES) || graph.has_prose(table) {
                Extent::Written
            } else {
                Extent::Outline
            }
        }
        extent => extent,
    }
}

/// Whether the table has the movements of someone's credit, which name whoever booked them.
pub(super) fn is_entry_of_a_balance(graph: &Graph, table: TableId) -> bool {
    graph.from(table).any(|it| {
        graph.is_part(it) && !graph.is_people(it.parent) && graph.facts.is(it.parent, BALANCES)
    })
}

fn of_log(graph: &Graph, table: TableId, all: &[Claimed]) -> (&'static [Claim], Extent) {
    let has = |claim| all.iter().any(|it| it.claim == claim);
    let is_of_one_person = graph.people_of(table).count() <= 1 && !graph.is_audit_of_others(table);
    match () {
        () if all.iter().any(|it| it.tie == Some(Tie::Account)) => (&[Claim::Holder], Extent::Own),
        () if has(Claim::Doer) => (&[Claim::Doer], Extent::Deed),
        () if has(Claim::Author) || has(Claim::Maker) => {
            (&[Claim::Author, Claim::Maker], Extent::Deed)
        }
        () if all.len() == 1
            && Words("authentication auth login sign_in").occur_in(graph.facts.noun(table)) =>
        {
            (&[Claim::Holder, Claim::Topic], Extent::Own)
        }
        () if has(Claim::Holder) && is_of_one_person => (&[Claim::Holder], Extent::Own),
        () if has(Claim::Holder) => (&[Claim::Holder], Extent::Deed),
        () => (&[Claim::Topic, Claim::Receiver, Claim::Party], Extent::Outline),
    }
}

fn of_content(
    graph: &Graph,
    table: TableId,
    all: &[Claimed],
) -> Option<(&'static [Claim], Extent)> {
    let (facts, category) = (graph.facts, graph.category(table));
    let has = |claim| all.iter().any(|it| it.claim == claim);
    let is_writing = has_words(graph, table) && category != Category::LegalRecord;
    let is_from_another = has(Claim::Author) || has(Claim::Doer) || has(Claim::Party);
    let is_notice = facts.last_word(table) == "notification";
    let is_work = facts.is(table, WORK_ITEMS) && has(Claim::Maker);
    Some(match () {
        () if is_notice => (
            &[Claim::Holder, Claim::Receiver, Claim::Topic],
            if is_from_another || has(Claim::Topic) { Extent::Outline } else { Extent::Own },
        ),
        // A patient's record is not the doctor's.
        () if all.iter().any(|it| it.claim == Claim::Holder && SERVED.end(&it.stem))
            && !facts.is(table, BY_GUESTS) =>
        {
            (&[Claim::Holder], Extent::Own)
        }
        // A note by one person about another is neither's alone.
        () if facts.last_word(table) == "note" && has(Claim::Holder) && has(Claim::Author) => {
            return None;
        }
        () if is_writing && (has(Claim::Author) || is_work) => (
            if is_work { &[Claim::Author, Claim::Maker] } else { &[Claim::Author] },
            Extent::Written,
        ),
        () if has(Claim::Holder) => (&[Claim::Holder], Extent::Own),
        // Someone else's invoice is not the clerk's.
        () if has(Claim::Maker)
            && !has(Claim::Party)
            && !has(Claim::Receiver)
            && !has(Claim::Topic) =>
        {
            let is_a_work =
                is_writing || facts.is(table, ASSETS) || facts.named(table, "name").is_some();
            let is_theirs = match category {
                Category::Content => is_a_work,
                category => category != Category::LegalRecord,
            };
            is_theirs.then_some((&[Claim::Maker][..], Extent::Written))?
        }
        () if is_writing && (has(Claim::Maker) || has(Claim::Doer)) => {
            (&[Claim::Maker, Claim::Doer], Extent::Written)
        }
        () if all.len() == 1 && !has(Claim::Author) && !has(Claim::Doer) => {
            let is_close = all[0].tie.is_none_or(Tie::is_close) || has(Claim::Topic);
            (
                &[Claim::Receiver, Claim::Topic, Claim::Party],
                if is_close { Extent::Own } else { Extent::Written },
            )
        }
        // Who follows or blocks the person is the other one's business.
        () if category == Category::Interaction && (has(Claim::Author) || has(Claim::Doer)) => {
            (&[Claim::Author, Claim::Doer], Extent::Written)
        }
        () if UNSEEN_ACTS.iter().any(|it| facts.last_word(table).contains(it))
            && !has(Claim::Author)
            && !has(Claim::Doer) =>
        {
            return None;
        }
        () => (
            &[Claim::Author, Claim::Doer, Claim::Receiver, Claim::Party, Claim::Topic],
            if is_writing { Extent::Outline } else { Extent::Written },
        ),
    })
}

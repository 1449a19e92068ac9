//! What an erasure must remember, because its own work destroys the evidence.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::outlet::TemplateInputId;
use oblivio_core::plan::{Plan, ReferenceId, Target, TargetId};
use oblivio_core::policy::Action;
use oblivio_core::schema::TableId;
use oblivio_core::value::Key;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::SubjectIndex;

/// Keys that were noted on one topic, as the state stores them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    topic: String,
    rule: Option<u8>,
    pub(crate) keys: Vec<Key>,
    /// Whether the keys begin with the primary keys of rows whose identity is something else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) by_primary_key: bool,
    /// Whether later passes need it. The others are dropped when the pass ends.
    pub lasting: bool,
    /// Whether it is needed even after the case has closed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub permanent: bool,
    /// Whether rows of another database can point at its values. It is not stored.
    #[serde(skip)]
    pub crosses: bool,
}

const ERASED_CELLS: &str = "fed ";
const SURVIVING_CELLS: &str = "named ";
const GONE: &str = "gone ";

impl Note {
    pub(crate) fn topic_among(&self, topics: &HashMap<String, Topic>) -> Option<Topic> {
        topics.get(&self.topic).copied()
    }

    /// Whether a store or a provider needs it.
    pub fn is_for_external(&self) -> bool {
        self.topic.starts_with(ERASED_CELLS)
    }

    /// Whether it lists values of erased rows, which other rows may still point at.
    pub fn is_of_erased_rows(&self) -> bool {
        self.topic.starts_with(GONE)
    }

    /// The label of its template input, if the plan no longer has that template input.
    pub(crate) fn lost_input(&self, plan: &Plan) -> Option<&str> {
        let label =
            self.topic.strip_prefix(ERASED_CELLS).or(self.topic.strip_prefix(SURVIVING_CELLS))?;
        plan.template_inputs.iter().all(|input| input.label != label).then_some(label)
    }

    /// Whether it was made as the subject's own row went.
    pub fn is_of_account_row(&self, plan: &Plan) -> bool {
        Topic::Gone(plan.subject.target).label(plan).is_some_and(|label| label == self.topic)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Values of erased rows that no foreign key keeps late rows from pointing at.
    Gone(TargetId),
    /// Rows, with the rule that their conditions chose before anything changed.
    Chosen(ReferenceId, Direction),
    /// Rows that `on_conflict` erases.
    Collided(ReferenceId),
    /// Rows whose `set` has been written: under a reference's rule, or as a tombstone.
    Written(Option<ReferenceId>),
    /// Values that `delete_target` may erase.
    Wanted(TargetId),
    /// The cells of erased rows from which templates are filled.
    ErasedCells(TemplateInputId),
    /// The same cells of rows that stay, from which only providers' templates are filled.
    SurvivingCells(TemplateInputId),
    /// Those of these rows that are the subject's alone, and so spare no user at a provider.
    Outliving(TableId),
    /// Identifiers that another account was seen to have, each with its kind and the subject's key.
    SharedIdentifier,
    /// Cells that a trigger could fill again: the row, the column's name, and a digest of what was
    /// overwritten.
    Overwritten(TableId),
    /// Personal cells that no rule overwrote when their row stopped pointing, in the same form.
    LeftCell(TableId),
    /// Rows that have lost children in a transaction that left them in place. Once such a row has gone
    /// too, it is noted again with a rule's number.
    Begun(TableId),
    /// Signatures of the rows that had a guest's identifier, by which a restore is told from a new row.
    GuestRow,
    /// Spaces that a subject was in.
    Left(usize),
    /// Parents whose counter must be redone.
    Recount(usize),
    /// Spaces that got their heir in this run. Never stored: the transaction might not commit.
    HandedOver(usize),
    /// Kept rows that this run has dealt with, whatever a trigger made of that. Never stored.
    Kept(ReferenceId),
}

impl Topic {
    /// The stored name. It does not depend on positions, which move when the policy is edited.
    fn label(self, plan: &Plan) -> Option<String> {
        let reference = |id: ReferenceId| {
            // A choice among other rules means nothing, so they are part of the name.
            let reference = &plan.references[id];
            let mut digest = Sha256::new();
            for rule in &reference.rules {
                digest.update(rule.action.name());
                digest.update(rule.when.as_ref().map_or("", |when| when.sql()));
            }
            format!("{} {}", reference.label, hex::encode(&digest.finalize()[..8]))
        };
        Some(match self {
            Self::Gone(target) => format!("{GONE}{}", plan.targets[target].label),
            Self::Chosen(id, Direction::Incoming) => format!("chosen {}", reference(id)),
            Self::Chosen(id, Direction::Outgoing) => format!("pointing {}", reference(id)),
            Self::Collided(id) => format!("collided {}", reference(id)),
            Self::Written(Some(id)) => format!("written {}", reference(id)),
            Self::Written(None) => "tombstone".to_owned(),
            Self::Wanted(target) => format!("wanted {}", plan.targets[target].label),
            Self::ErasedCells(input) => {
                format!("{ERASED_CELLS}{}", plan.template_inputs[input].label)
            }
            Self::SurvivingCells(input) => {
                format!("{SURVIVING_CELLS}{}", plan.template_inputs[input].label)
            }
            Self::Outliving(table) => format!("outliving {}", plan.table(table).label),
            Self::SharedIdentifier => "ceded".to_owned(),
            Self::GuestRow => "guest row".to_owned(),
            Self::Overwritten(table) => format!("overwritten {}", plan.table(table).label),
            Self::LeftCell(table) => format!("undecided {}", plan.table(table).label),
            Self::Begun(table) => format!("begun {}", plan.table(table).label),
            Self::Left(space) => {
                let space = &plan.spaces[space];
                format!("left {}", plan.targets[space.space.target].label)
            }
            Self::Recount(recount) => format!("recount {}", plan.recounts[recount].label),
            Self::HandedOver(_) | Self::Kept(_) => return None,
        })
    }

    /// The topics whose keys are identities of rows of `table`.
    pub fn about_rows_of(plan: &Plan, table: TableId) -> impl Iterator<Item = Self> {
        let own = plan
            .references
            .iter()
            .enumerate()
            .filter(move |(_, reference)| reference.table == table);
        let topics = own.flat_map(|(id, _)| {
            let chosen =
                [Direction::Incoming, Direction::Outgoing].map(|way| Self::Chosen(id, way));
            chosen.into_iter().chain([Self::Collided(id), Self::Written(Some(id)), Self::Kept(id)])
        });
        topics
            .chain((table == plan.subject.table).then_some(Self::Written(None)))
            .chain([Self::Outliving(table)])
    }

    /// The table, if the topic's keys begin with the identity of one of its rows.
    pub fn table(self, plan: &Plan) -> Option<TableId> {
        match self {
            Self::Chosen(id, _) | Self::Collided(id) | Self::Written(Some(id)) | Self::Kept(id) => {
                Some(plan.references[id].table)
            }
            Self::Written(None) => Some(plan.subject.table),
            Self::Outliving(id) | Self::Overwritten(id) | Self::LeftCell(id) | Self::Begun(id) => {
                Some(id)
            }
            _ => None,
        }
    }

    fn is_lasting(self, plan: &Plan, rule: Option<u8>) -> bool {
        match self {
            Self::Gone(_)
            | Self::Written(_)
            | Self::ErasedCells(_)
            | Self::SurvivingCells(_)
            | Self::SharedIdentifier
            | Self::GuestRow
            | Self::Overwritten(_)
            | Self::LeftCell(_)
            | Self::Begun(_)
            | Self::Outliving(_) => true,
            // A row that was spared still points, and a later pass would find it.
            Self::Chosen(id, Direction::Incoming) => rule.is_none_or(|rule| {
                plan.references[id].rules[usize::from(rule)].action == Action::Keep
            }),
            _ => false,
        }
    }

    pub fn by_label(plan: &Plan) -> HashMap<String, Self> {
        let rows = (0..plan.tables.len()).flat_map(|table| Self::about_rows_of(plan, table));
        let topics =
            (0..plan.targets.len()).flat_map(|id| [Self::Gone(id), Self::Wanted(id)]).chain(rows);
        let topics = topics.chain((0..plan.spaces.len()).map(Self::Left));
        let topics = topics
            .chain(
                (0..plan.tables.len())
                    .flat_map(|id| [Self::Overwritten(id), Self::LeftCell(id), Self::Begun(id)]),
            )
            .chain([Self::SharedIdentifier, Self::GuestRow]);
        let topics = topics.chain(
            (0..plan.template_inputs.len())
                .flat_map(|id| [Self::ErasedCells(id), Self::SurvivingCells(id)]),
        );
        let topics = topics.chain((0..plan.recounts.len()).map(Self::Recount));
        topics.filter_map(|topic| Some((topic.label(plan)?, topic))).collect()
    }
}

/// The two ways in which a reference's rules are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Direction {
    /// What happens to this row, now that its target is erased?
    Incoming,
    /// What happens to its target, now that this row is erased?
    Outgoing,
}

/// Whose note it is, and the rule if it is about a choice.
pub(crate) type Noted = (SubjectIndex, Option<u8>);

/// Keeps one stored note small enough to encrypt and read in one piece.
const KEYS_IN_A_NOTE: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(BTreeMap<Topic, HashMap<Key, Noted>>);

impl Notes {
    pub fn load<'a>(plan: &Plan, stored: impl Iterator<Item = (SubjectIndex, &'a Note)>) -> Self {
        let (mut notes, mut topics) = (Self::default(), None);
        for (owner, note) in stored {
            if let Some(topic) =
                topics.get_or_insert_with(|| Topic::by_label(plan)).get(&note.topic)
            {
                let keys = note.keys.iter().map(|key| (key.clone(), (owner, note.rule)));
                notes.0.entry(*topic).or_default().extend(keys);
            }
        }
        notes
    }

    /// Each note with its topic and its owner. [`SavedRows`](crate::group::SavedRows) makes them fit to store.
    pub fn by_topic(&self, plan: &Plan) -> Vec<(Topic, usize, Note)> {
        let mut stored = Vec::new();
        for (topic, keys) in &self.0 {
            let Some(label) = topic.label(plan) else { continue };
            let mut sorted: BTreeMap<Noted, Vec<Key>> = BTreeMap::new();
            for (key, noted) in keys {
                sorted.entry(*noted).or_default().push(key.clone());
            }
            for ((owner, rule), keys) in sorted {
                let lasting = topic.is_lasting(plan, rule);
                // A spared row goes on pointing, and its conditions would now give another answer.
                let points_at_accounts = |id: ReferenceId| {
                    plan.targets[plan.references[id].target].table == Some(plan.subject.table)
                };
                // A restore of another database can bring back what pointed at a row that stays gone.
                // Any other value than its primary key or a UUID may name the person.
                let outlasts = |it: &Target| {
                    it.is_pointed_at_from_elsewhere
                        && (it.table.is_some_and(|table| plan.table(table).key == it.columns)
                            || keys.iter().all(|key| key.values().iter().all(|it| it.is_uuid())))
                };
                let permanent = *topic == Topic::GuestRow
                    || matches!(topic, Topic::Gone(id) if outlasts(&plan.targets[*id]))
                    || lasting && matches!(topic, Topic::Chosen(id, _) if points_at_accounts(*id));
                let note = |keys: &[Key]| Note {
                    topic: label.clone(),
                    rule,
                    keys: keys.to_vec(),
                    by_primary_key: false,
                    lasting,
                    permanent,
                    crosses: matches!(topic, Topic::Gone(id) if plan.targets[*id].is_pointed_at_from_elsewhere),
                };
                stored.extend(
                    keys.chunks(KEYS_IN_A_NOTE)
                        .map(|keys| (*topic, usize::from(owner), note(keys))),
                );
            }
        }
        stored
    }

    /// Gives every note this rule's number.
    pub fn set_rule(&mut self, rule: u8) {
        self.0.values_mut().flat_map(|keys| keys.values_mut()).for_each(|it| it.1 = Some(rule));
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.0.contains_key(&topic)
    }

    pub fn get(&self, topic: Topic, key: &Key) -> Option<Noted> {
        self.0.get(&topic)?.get(key).copied()
    }

    pub fn add(&mut self, topic: Topic, key: Key, owner: SubjectIndex) {
        self.set(topic, key, (owner, None));
    }

    pub fn set(&mut self, topic: Topic, key: Key, noted: Noted) {
        self.0.entry(topic).or_default().insert(key, noted);
    }

    pub fn remove(&mut self, topic: Topic, key: &Key) {
        self.0.get_mut(&topic).map(|keys| keys.remove(key));
    }

    /// The keys on a topic, in order.
    pub fn list(&self, topic: Topic) -> Vec<(&Key, SubjectIndex)> {
        let keys = self.0.get(&topic).into_iter().flatten();
        let mut keys: Vec<_> = keys.map(|(key, (owner, _))| (key, *owner)).collect();
        keys.sort_unstable();
        keys
    }

    pub fn take(&mut self, topic: Topic) -> Vec<(Key, SubjectIndex)> {
        let keys = self.0.remove(&topic).into_iter().flatten();
        let mut keys: Vec<_> = keys.map(|(key, (owner, _))| (key, owner)).collect();
        keys.sort_unstable();
        keys
    }

    /// Takes out the notes on the `wanted` topics.
    pub fn extract(&mut self, wanted: impl Fn(Topic) -> bool) -> Self {
        Self(self.0.extract_if(.., |topic, _| wanted(*topic)).collect())
    }

    /// Drops the notes that are not `wanted`.
    pub fn retain(&mut self, mut wanted: impl FnMut(Topic, &Key, SubjectIndex) -> bool) {
        for (topic, keys) in &mut self.0 {
            keys.retain(|key, (owner, _)| wanted(*topic, key, *owner));
        }
        self.0.retain(|_, keys| !keys.is_empty());
    }

    pub fn copy(&mut self, from: &Self, topic: Topic) {
        if let Some(keys) = from.0.get(&topic) {
            self.0.entry(topic).or_default().extend(keys.clone());
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (topic, keys) in other.0 {
            match self.0.get_mut(&topic) {
                Some(known) => known.extend(keys),
                None => _ = self.0.insert(topic, keys),
            }
        }
    }
}

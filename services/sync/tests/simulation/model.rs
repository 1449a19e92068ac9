//! What the server should hold and answer, from the rules alone: no log, no cursor, no database.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_sync::Row;
use oblivio_sync::protocol::{Change, Code};
use serde_json::Value;

/// A table and an id.
pub type Key = (String, String);
pub type View = BTreeMap<Key, Row>;

pub fn key_of(change: &Change) -> Key {
    (change.table.clone(), change.id.clone())
}

#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    User(String),
    Project(String),
    /// Of a deleted row whose project was claimed again.
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub home: Home,
    /// `None` once it is deleted.
    pub fields: Option<Row>,
}

#[derive(Clone, Default)]
pub struct Model {
    pub rows: BTreeMap<Key, Entry>,
    /// Project and user.
    pub members: BTreeSet<(String, String)>,
    /// Those who were once taken out of a project.
    pub removed: BTreeSet<(String, String)>,
    /// By user and device, each `seq` that was judged, with the cause if it was rejected.
    pub verdicts: BTreeMap<(String, String), BTreeMap<u64, Option<Code>>>,
}

impl Model {
    pub fn is_in(&self, user: &str, home: &Home) -> bool {
        match home {
            Home::Nowhere => false,
            Home::User(owner) => owner == user,
            Home::Project(project) => self.members.contains(&(project.clone(), user.to_owned())),
        }
    }

    pub fn readable(&self, user: &str, key: &Key) -> Option<&Row> {
        self.rows.get(key).filter(|entry| self.is_in(user, &entry.home))?.fields.as_ref()
    }

    pub fn view(&self, user: &str) -> View {
        let readable = |key: &Key| Some((key.clone(), self.readable(user, key)?.clone()));
        self.rows.keys().filter_map(readable).collect()
    }

    pub fn live(&self, table: &str) -> Vec<String> {
        let rows =
            self.rows.iter().filter(|((of, _), entry)| of == table && entry.fields.is_some());
        rows.map(|((_, id), _)| id.clone()).collect()
    }

    /// Makes a user's change, or says why not.
    pub fn judge(&mut self, user: &str, change: &Change) -> Result<(), Code> {
        let before = self.rows.get(&key_of(change));
        let claims = change.table == "projects" && self.can_claim(user, &change.id);
        match (before, &change.set) {
            (_, Some(_)) if claims => {}
            (Some(entry), _) if !self.is_in(user, &entry.home) => return Err(Code::Forbidden),
            (Some(Entry { fields: None, .. }), Some(_)) => return Err(Code::Deleted),
            (None, None) => return Err(Code::Forbidden),
            _ => {}
        }
        let after = self.outcome(user, change).ok_or(Code::Forbidden)?;
        if !claims && !self.is_in(user, &after.home) {
            return Err(Code::Forbidden);
        }
        if change.set.as_ref().is_some_and(|set| set.get("title").is_some_and(|text| text == "bad"))
        {
            return Err(Code::Refused);
        }
        if claims {
            self.claim(user, &change.id);
        }
        self.rows.insert(key_of(change), after);
        Ok(())
    }

    fn can_claim(&self, user: &str, project: &str) -> bool {
        let home = Home::Project(project.to_owned());
        !self.removed.contains(&(project.to_owned(), user.to_owned()))
            && self.members.iter().all(|(of, _)| of != project)
            && self.rows.values().all(|row| row.home != home || row.fields.is_none())
    }

    /// A project that is deleted and deserted is free again. Here that takes a restore, which makes
    /// a stranger of a member who still has edits to send.
    fn claim(&mut self, user: &str, project: &str) {
        let home = Home::Project(project.to_owned());
        if self.removed.iter().all(|(of, _)| of != project) {
            self.rows.retain(|_, row| row.home != home);
        }
        self.rows
            .values_mut()
            .filter(|row| row.home == home)
            .for_each(|row| row.home = Home::Nowhere);
        self.members.insert((project.to_owned(), user.to_owned()));
    }

    /// Makes the system's change.
    pub fn impose(&mut self, owner: &str, change: &Change) {
        let after = self.outcome(owner, change).expect("the system's tasks have a project");
        self.rows.insert(key_of(change), after);
    }

    /// `None` for a task in no project.
    fn outcome(&self, owner: &str, change: &Change) -> Option<Entry> {
        let before = self.rows.get(&key_of(change));
        let Some(set) = &change.set else { return Some(Entry { fields: None, ..before?.clone() }) };
        let mut fields = before.and_then(|entry| entry.fields.clone()).unwrap_or_default();
        fields.extend(set.clone());
        let home = match &*change.table {
            "notes" => Home::User(owner.to_owned()),
            "projects" => Home::Project(change.id.clone()),
            _ => Home::Project(fields.get("project")?.as_str()?.to_owned()),
        };
        Some(Entry { home, fields: Some(fields) })
    }

    /// Returns the private rows that went, and how many fields were cleared.
    pub fn delete_user(&mut self, user: &str) -> (Vec<Key>, usize) {
        let home = Home::User(user.to_owned());
        let private = self.rows.extract_if(.., |_, entry| entry.home == home);
        let private = private.map(|(key, _)| key).collect();
        self.members.retain(|(_, member)| member != user);
        self.removed.retain(|(_, member)| member != user);
        self.verdicts.retain(|(owner, _), _| owner != user);
        let fields =
            self.rows.values_mut().filter_map(|row| row.fields.as_mut()?.get_mut("person"));
        (
            private,
            fields.filter(|person| *person == user).map(|person| *person = Value::Null).count(),
        )
    }
}

//! Holds the server's tables and the devices' views against the model.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use oblivio_sync::protocol::Change;
use serde_json::Value;

use crate::model::{Entry, Home, View, key_of};
use crate::world::World;

type Cells = Vec<Option<String>>;

impl World<'_> {
    /// The model applies each acknowledged change once and revives no row, so the server must too.
    pub async fn check_server(&mut self) -> Result<()> {
        let (server, rows) = (self.server(), &self.model.rows);
        let select = "SELECT tbl, item, owner, space, deleted FROM oblivio_sync_rows";
        let due = rows.iter().map(|((table, id), Entry { home, fields })| {
            let (owner, space) = match home {
                Home::Nowhere => Default::default(),
                Home::User(user) => (user.clone(), String::new()),
                Home::Project(project) => (String::new(), format!("project:{project}")),
            };
            let deleted = u8::from(fields.is_none()).to_string();
            Vec::from([table.clone(), id.clone(), owner, space, deleted].map(Some))
        });
        self.compare(select, due)?;

        let mirrored = |table: &'static str| {
            rows.iter().filter(move |((of, _), _)| of == table).filter_map(|((_, id), entry)| {
                let (Home::User(home) | Home::Project(home)) = &entry.home else { return None };
                let fields = entry.fields.as_ref()?;
                let text = |field| fields.get(field).and_then(Value::as_str).map(str::to_owned);
                Some(vec![Some(id.clone()), Some(home.clone()), text("title"), text("person")])
            })
        };
        self.compare(
            "SELECT id, owner, title, person FROM app_notes WHERE NOT gone",
            mirrored("notes"),
        )?;
        self.compare("SELECT id, project, title, person FROM app_tasks", mirrored("tasks"))?;
        let flagged =
            rows.iter().filter(|((table, _), row)| table == "notes" && row.fields.is_none());
        let flagged = flagged.map(|((_, id), _)| vec![Some(id.clone())]);
        self.compare("SELECT id FROM app_notes WHERE gone", flagged)?;

        let members = self.model.members.iter();
        let members =
            members.map(|(id, user)| vec![Some(format!("project:{id}")), Some(user.clone())]);
        self.compare("SELECT space, user_id FROM oblivio_sync_members", members)?;

        // Pulls compare the rows that someone may read. This covers the others at the end.
        if self.step == crate::STEPS {
            for ((table, id), entry) in rows {
                let stored = server.row(table, id).await?.filter(|row| !row.is_deleted);
                let stored = stored.map(|row| row.fields);
                ensure!(
                    stored == entry.fields,
                    "the server has {stored:?} for {id}, not {entry:?}"
                );
            }
        }
        Ok(())
    }

    fn compare(&self, select: &str, due: impl Iterator<Item = Cells>) -> Result<()> {
        let (found, due) = (BTreeSet::from_iter(self.db.query(select)?), BTreeSet::from_iter(due));
        let (extra, missing) = (&found - &due, &due - &found);
        ensure!(found == due, "`{select}` has {extra:?}, and lacks {missing:?}");
        Ok(())
    }

    /// A device that has caught up shows what its user could read then, but for what it has
    /// written since. It reports each rejection, and no other.
    pub fn check_device(&mut self, at: usize, mut due: View) -> Result<()> {
        self.check_pending(at)?;
        let device = &self.devices[at];
        let mut shown = device.shown.view.clone();
        for key in device.unanswered().iter().map(key_of) {
            shown.remove(&key);
            due.remove(&key);
        }
        for key in shown.keys().chain(due.keys()) {
            let (shown, due) = (shown.get(key), due.get(key));
            ensure!(shown == due, "device {at} shows {shown:?} for {key:?}, and not {due:?}");
        }
        let reports = &device.shown.reports;
        let told = device.written.iter().zip(device.told.values());
        let rejected =
            Vec::from_iter(told.filter_map(|(change, code)| Some((change.clone(), (*code)?))));
        ensure!(*reports == rejected, "device {at} reports {reports:?}, and not {rejected:?}");
        self.note("view compared", at);
        Ok(())
    }

    /// Until a device has caught up with its own changes, no row of its shows an older value.
    pub fn check_pending(&self, at: usize) -> Result<()> {
        let device = &self.devices[at];
        let unsent = device.shown.unsent;
        ensure!(unsent == device.unanswered().len() as u64, "device {at} counts {unsent} unsent");
        let stands = |change: &&Change| device.told.get(&change.seq).is_none_or(Option::is_none);
        let mut last = BTreeMap::new();
        for change in device.written[device.settled..].iter().filter(stands) {
            last.insert(key_of(change), change);
        }
        for (key, change) in last {
            let Some(shown) = device.shown.view.get(&key) else { continue };
            let has = |(field, value)| shown.get::<String>(field) == Some(value);
            let is_laid = change.set.as_ref().is_some_and(|set| set.iter().all(has));
            ensure!(is_laid, "device {at} shows {shown:?} after {change:?}");
        }
        Ok(())
    }
}

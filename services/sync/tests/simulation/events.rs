//! What users, the application and its operators do.

use anyhow::{Result, ensure};
use oblivio_sync::protocol::Change;
use serde_json::{Value, json};

use crate::clients::Shown;
use crate::model::{Home, Key, key_of};
use crate::world::World;

impl World<'_> {
    pub async fn write_on(&mut self, at: usize) -> Result<()> {
        let seen = Vec::from_iter(self.devices[at].shown.view.keys().cloned());
        let changes = Vec::from_iter((0..self.random.usize(1..4)).map(|_| self.invent(&seen)));
        let device = &mut self.devices[at];
        device.write(changes.clone()).await?;
        for change in changes {
            device.written.push(change.numbered(device.written.len() as u64 + 1));
        }
        if device.flight.is_some() {
            self.note("write during a sync", at);
        }
        self.check_pending(at)
    }

    /// A change by someone who sees these rows.
    fn invent(&mut self, seen: &[Key]) -> Change {
        let of = |table: &str| Vec::from_iter(seen.iter().filter(|(of, _)| of == table).cloned());
        let project = self.random.choice(of("projects")).map(|(_, id)| id);
        let (task, row) = (self.random.choice(of("tasks")), self.random.choice(seen).cloned());
        // A project is left out: a stranger may claim one that is deleted and deserted.
        let anyones = self.model.rows.keys().filter(|(table, _)| table != "projects");
        let anyones = self.random.choice(Vec::from_iter(anyones)).cloned();
        let mut fields = self.fields();
        if self.one_in(15) {
            fields["title"] = json!("bad");
        }
        match (self.random.u32(..100), project, row) {
            (0..3, ..) | (3..10, None, _) => Change::set("projects", self.name("p"), fields),
            (3..22, Some(project), _) => {
                fields["project"] = json!(project);
                Change::set("tasks", self.name("t"), fields)
            }
            (22..34, Some(project), _) if let Some((_, id)) = task => {
                Change::set("tasks", id, json!({"project": project}))
            }
            (34..39, ..) if let Some((table, id)) = anyones => match self.one_in(3) {
                true => Change::delete(table, id),
                false => Change::set(table, id, fields),
            },
            (39..50, _, Some((table, id))) => Change::delete(table, id),
            (50..90, _, Some((table, id))) => Change::set(table, id, fields),
            _ => Change::set("notes", self.name("n"), fields),
        }
    }

    /// Some of the fields that every table has.
    fn fields(&mut self) -> Value {
        let person = if self.one_in(5) { Value::Null } else { json!(self.user()) };
        let (title, rank) = (self.name("title"), self.random.i64(..));
        match self.random.u32(..4) {
            0 => json!({"title": title}),
            1 => json!({"rank": rank}),
            2 => json!({"person": person}),
            _ => json!({"title": title, "rank": rank, "person": person}),
        }
    }

    pub async fn change_members(&mut self) -> Result<()> {
        let Some(project) = self.random.choice(self.model.live("projects")) else { return Ok(()) };
        let (space, user) = (format!("project:{project}"), self.user());
        let membership = (project, user.clone());
        if self.one_in(3) {
            let was_in = self.model.members.remove(&membership);
            ensure!(self.server().remove_member(&space, &user).await? == was_in);
            if was_in {
                self.model.removed.insert(membership.clone());
                self.note("member removed", membership);
            }
        } else {
            let is_new = self.model.members.insert(membership.clone());
            ensure!(self.server().add_member(&space, &user).await? == is_new);
            self.model.view(&user).keys().for_each(|key| self.learn(key));
            if is_new {
                self.note("member added", membership);
            }
        }
        Ok(())
    }

    pub async fn write_as_system(&mut self) -> Result<()> {
        let (owner, mut fields) = (self.user(), self.fields());
        let project = self.random.choice(self.model.live("projects"));
        let task = self.random.choice(self.model.live("tasks"));
        let change = match (self.random.u32(..5), project, task) {
            (0, _, Some(task)) => Change::delete("tasks", task),
            (1, _, Some(task)) => Change::set("tasks", task, fields),
            (kind @ (2 | 3), Some(project), task) => {
                fields["project"] = json!(project);
                let id = task.filter(|_| kind == 2).unwrap_or_else(|| self.name("t"));
                Change::set("tasks", id, fields)
            }
            _ => Change::set("notes", self.name("n"), fields),
        };
        self.server().write(Some(&owner), std::slice::from_ref(&change)).await?;
        self.impose("system write", &owner, &change);
        Ok(())
    }

    fn impose(&mut self, event: &'static str, owner: &str, change: &Change) {
        self.model.impose(owner, change);
        self.learn(&key_of(change));
        self.note(event, (owner, change));
    }

    /// Opens a transaction that others overtake, or commits the one that is open.
    pub async fn commit_late(&mut self) -> Result<()> {
        let (Some(pool), None) = (self.pool.clone(), &self.late) else {
            return self.finish_late().await;
        };
        let owner = self.user();
        // Its user must be stored already, or their next push would wait for this transaction.
        if self.model.rows.values().any(|row| row.home == Home::User(owner.clone())) {
            let change = Change::set("notes", self.name("n"), json!({"title": "late"}));
            let (mut transaction, changes) = (pool.begin().await?, [change.clone()]);
            self.server().write_within(&mut transaction, Some(&owner), &changes).await?;
            self.late = Some((transaction, owner, change));
        }
        Ok(())
    }

    pub async fn finish_late(&mut self) -> Result<()> {
        if let Some((transaction, owner, change)) = self.late.take() {
            transaction.commit().await?;
            self.impose("late commit", &owner, &change);
        }
        Ok(())
    }

    pub async fn restart_client(&mut self, at: usize) -> Result<()> {
        let device = &mut self.devices[at];
        let (before, is_syncing) = (device.shown.view.clone(), device.flight.is_some());
        device.restart().await?;
        ensure!(device.shown.view == before, "a restart changed what device {at} shows");
        self.note(if is_syncing { "client restart during a sync" } else { "client restart" }, at);
        Ok(())
    }

    pub async fn restart_server(&mut self) -> Result<()> {
        // Opening takes locks that the open transaction may hold.
        self.finish_late().await?;
        let (at, page_size) = (self.random.usize(..2), self.random.usize(2..20));
        self.servers[at].close().await;
        self.servers[at] = self.db.start_server(page_size).await?;
        self.note("server restart", (at, page_size));
        Ok(())
    }

    pub async fn trim(&mut self) -> Result<()> {
        let before = self.times[self.random.usize(self.step.saturating_sub(100)..self.step)];
        let entries = self.server().trim_history(before).await?;
        if entries > 0 {
            self.note("history trimmed", entries);
        }
        Ok(())
    }

    /// Someone new takes their place, so that the run keeps its size.
    pub async fn delete_user(&mut self) -> Result<()> {
        self.finish_late().await?;
        let (at, successor) = (self.random.usize(..self.users.len()), self.name("user"));
        let user = std::mem::replace(&mut self.users[at], successor.clone());
        self.successors.insert(user.clone(), successor);
        self.erase(&user).await?;
        self.note("user deleted", user);
        self.check_server().await
    }

    /// Returns whether there was anything of them.
    async fn erase(&mut self, user: &str) -> Result<bool> {
        let deletion = self.server().delete_user(user).await?;
        let (private, cleared) = self.model.delete_user(user);
        let records = Vec::from_iter(deletion.records.into_iter().map(|it| (it.table, it.id)));
        ensure!(records == private, "deleting {user} gave {records:?} and not {private:?}");
        if cleared > 0 {
            self.note("mention cleared", (user, cleared));
        }
        Ok(deletion.found)
    }

    /// A device got 401, and its handler has run.
    pub async fn hand_over(&mut self, at: usize) -> Result<()> {
        let device = &mut self.devices[at];
        ensure!(device.shown == Shown::default(), "device {at} was not wiped");
        let mut user = &device.user.clone();
        while let Some(successor) = self.successors.get(user) {
            user = successor;
        }
        device.sign_in(user).await?;
        self.note("device wiped", at);
        Ok(())
    }

    pub async fn back_up_or_restore(&mut self) -> Result<()> {
        self.finish_late().await?;
        let Some(backup) = self.backup.take() else {
            self.backup = Some(self.model.clone());
            return self.db.back_up();
        };
        if backup.rows != self.model.rows {
            self.note("restore lost writes", ());
        }
        self.model = backup;
        self.db.restore()?;
        self.server().after_restore().await?;
        self.note("restore", ());
        for user in self.successors.clone().into_keys() {
            if self.erase(&user).await? {
                self.note("deletion replayed", user);
            }
        }
        self.check_server().await
    }
}

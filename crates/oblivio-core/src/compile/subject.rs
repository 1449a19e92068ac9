//! Binds `[subject]`.

use super::Compiler;
use crate::matching::Equality;
use crate::naming::Detail;
use crate::plan::{Identifier, ReferenceId, Source, Subject, Target, Write};
use crate::policy::{self, Action, Assignment, Name};
use crate::schema::{ColumnId, TableId};

impl Compiler<'_> {
    /// Everything but the identifiers' sources, which need the rules.
    pub(super) fn subject(&mut self, written: &policy::Subject) -> Option<Subject> {
        let span = written.table.span.clone();
        let table = self.table(&written.table, &span)?;
        self.writable(table, &span)?;
        let key = self.subject_key(table, written)?;
        self.subject = Some((table, key));
        let created = written.created.as_ref().and_then(|c| self.column(table, c, &c.span));
        if let Some((name, column)) = written.created.as_ref().zip(created)
            && self.schema.tables[table].columns[column].updates_itself
        {
            let message = format!("`{}` changes whenever its row does", **name);
            let help = "take `ON UPDATE` off the column, or name one that never changes";
            self.findings.reject("bad-value", &name.span, message, help);
        }

        for assignment in written.tombstone.iter().chain(&written.suspend) {
            let column = self.schema.column_named(table, &assignment.place);
            if column == Some(key) || (column.is_some() && column == created) {
                let message = format!("`{}` must not change", *assignment.place);
                let help = "a case identifies its account by the account id and `created`; do not \
                     write either";
                self.findings.reject("bad-write", &assignment.place.span, message, help);
            }
        }
        for Assignment { place, .. } in &written.suspend {
            // If the member were missing, nothing would be written and the account would stay
            // active.
            if self.schema.column_named(table, place).is_none() && place.contains('$') {
                let help = "set the whole column, with { sql = \"...\" }";
                self.findings.reject(
                    "bad-write",
                    &place.span,
                    "`suspend` cannot write a member of JSON",
                    help,
                );
            }
        }
        let identifiers = written.identifiers.iter().map(|(name, sources)| {
            let is_phone = |name: &Name| {
                name.rsplit('.').next().and_then(Detail::of_name) == Some(Detail::Phone)
            };
            let is_phone =
                sources.iter().flat_map(|source| &source.columns).chain([name]).any(is_phone);
            self.targets.push(Target {
                label: format!("@{}", **name),
                table: None,
                columns: Vec::new(),
                equality: vec![if is_phone { Equality::Phone } else { Equality::Identifier }],
                unique: true,
                unguarded: true,
                is_pointed_at_from_elsewhere: false,
                references: Vec::new(),
            });
            Identifier {
                target: self.targets.len() - 1,
                sources: Vec::new(),
                other_holdings: Vec::new(),
            }
        });
        Some(Subject {
            identifiers: identifiers.collect(),
            table,
            key,
            target: self.target(table, &[key]),
            when: self.condition(table, &written.when),
            keep_one: self.condition(table, &written.keep_one),
            created,
            login: None,
            erase_recreated: written.erase_recreated,
            suspend: self.writes(table, &written.suspend),
            tombstone: self.writes(table, &written.tombstone),
            span,
        })
    }

    /// `auth.column`, unless it is the account id.
    pub(super) fn login(&mut self, name: &Name, subject: &Subject) -> Option<ColumnId> {
        let table = &self.schema.tables[subject.table];
        let bare = name.strip_prefix(&format!("{}.", table.label)).unwrap_or(name);
        let column = self.column(subject.table, bare, &name.span)?;
        let place = table.place(&[column]);
        if subject.suspend.iter().any(|write| write.column == column) {
            let message =
                format!("`suspend` overwrites `{place}`, by which the gate finds the account");
            let help = "leave that column out of `suspend`";
            self.findings.reject("bad-write", &name.span, message, help);
        }
        let is_written = |write: &Write| write.column == column;
        if column != subject.key
            && !subject.tombstone.is_empty()
            && !subject.tombstone.iter().any(is_written)
        {
            let message = format!(
                "a tombstone keeps `{place}`, so the gate will not let its person sign up again"
            );
            self.findings.warn(
                "login-kept",
                &name.span,
                message,
                "add that column to `clear` or `set`",
            );
        }
        if !table.is_indexed(&[column]) {
            let message =
                format!("`{place}` has no index, and the gate looks it up for every request");
            self.findings.warn("no-index", &name.span, message, "add an index on that column");
        }
        (column != subject.key).then_some(column)
    }

    fn subject_key(&mut self, table: TableId, written: &policy::Subject) -> Option<ColumnId> {
        let found = &self.schema.tables[table];
        match (&written.key, &found.key[..]) {
            (Some(name), _) => {
                let key = self.column(table, name, &name.span)?;
                if !found.is_unique(&[key]) {
                    let message = format!("no index keeps `{}` unique", found.place(&[key]));
                    let help = "add a unique index; an account id that two rows have is refused";
                    self.findings.warn("not-unique", &name.span, message, help);
                }
                Some(key)
            }
            (None, [key]) => Some(*key),
            (None, _) => {
                let message = format!("`{}` has no primary key of one column", found.label);
                let help = "name the column of the account id: `key = \"...\"`";
                self.findings.error("no-key", &written.table.span, message, help)
            }
        }
    }

    pub(super) fn identifier_sources(&mut self, written: &policy::Subject, subject: &mut Subject) {
        for (identifier, (_, sources)) in subject.identifiers.iter_mut().zip(&written.identifiers) {
            identifier.sources =
                sources.iter().filter_map(|s| self.source(s, subject.table)).collect();
        }
    }

    fn source(&mut self, written: &policy::Source, accounts: TableId) -> Option<Source> {
        let places = written.columns.iter().map(|name| self.single(name));
        let (tables, columns): (Vec<_>, Vec<_>) =
            places.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let table = tables[0];
        if let Some(other) = tables.iter().position(|other| *other != table) {
            let message = "the columns of one identifier must be in one table";
            let help = "join only columns of the same row";
            return self.findings.error("bad-value", &written.columns[other].span, message, help);
        }
        let via = match &written.via {
            None if table == accounts => None,
            _ => Some(self.reference_to_account(table, written, accounts)?),
        };
        Some(Source {
            table,
            columns,
            join: written.join.clone().unwrap_or_else(|| " ".to_owned()),
            path: written.path.as_ref().map(|path| path.value.clone()),
            when: self.condition(table, &written.when),
            via,
        })
    }

    /// The reference that says whose row it is. Reading through another one, such as
    /// `verified_by`, would take somebody else's address for the subject's.
    fn reference_to_account(
        &mut self,
        table: TableId,
        written: &policy::Source,
        accounts: TableId,
    ) -> Option<ReferenceId> {
        let named = match &written.via {
            Some(via) => Some(self.columns(table, via, &via.span)?),
            None => None,
        };
        let mut candidates: Vec<_> = (0..self.references.len()).collect();
        candidates.retain(|id| {
            let reference = &self.references[*id];
            reference.table == table
                && reference.inside.is_whole()
                && self.targets[reference.target].table == Some(accounts)
                && named.as_ref().is_none_or(|named| *named == reference.columns)
        });
        let any = !candidates.is_empty();
        if candidates.len() > 1 {
            candidates.retain(|id| self.references[*id].has(Action::Delete));
        }
        if let [only] = candidates[..] {
            return Some(only);
        }
        if self.faulty.iter().any(|(faulty, _)| *faulty == table) {
            return None;
        }
        let message = format!(
            "it is not clear which account a row of `{}` belongs to",
            self.schema.tables[table].label
        );
        let help = match any {
            true => {
                "several of its columns point at accounts: write { column = \"...\", via = \
                 \"user_id\" }"
            }
            false => "add a rule for its column that points at the account",
        };
        self.findings.error("no-target", &written.columns[0].span, message, help)
    }
}

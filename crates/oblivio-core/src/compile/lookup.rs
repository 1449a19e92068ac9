//! Turns the names in a policy into tables, columns and targets.

use super::Compiler;
use crate::finding::{Span, suggest};
use crate::plan::{Link, Probe, ProbeKind, Skip, Target, TargetId};
use crate::policy::{At, Fragment, Name};
use crate::schema::{ColumnId, Kind, MAIN, MAIN_NAME, TableId};

impl Compiler<'_> {
    /// Whether a name is in a database whose catalogue was not read. Nothing can be said of it.
    pub(super) fn is_absent(&self, name: &str) -> bool {
        self.schema.databases.get(self.schema.split_name(name).0).is_some_and(|it| it.is_absent)
    }

    pub(super) fn table(&mut self, name: &str, span: &Span) -> Option<TableId> {
        let found = self.names.find(name);
        if found.is_some() || self.is_absent(name) {
            return found;
        }
        let (database, bare) = self.schema.split_name(name);
        if let Some((prefix, _)) = bare.split_once(':') {
            let others = self.schema.databases.iter().skip(1).map(|it| it.name.as_str());
            let add = format!("add [databases.{prefix}] with its `url`");
            let help = suggest(prefix, others.chain([MAIN_NAME]), &add);
            let message = format!("there is no database `{prefix}`");
            return self.findings.error("unknown-database", span, message, help);
        }
        let labels = self.schema.tables.iter().map(|table| table.label.as_str());
        let help = match self.names.find(bare).filter(|_| database != MAIN) {
            Some(_) => format!("for the table of the main database, write `{MAIN_NAME}:{bare}`"),
            None => suggest(name, labels, "check the name, and that this is the right database"),
        };
        let message = format!("there is no table `{name}`");
        self.findings.missing("unknown-table", name.to_owned(), span, message, help)
    }

    /// A table whose rows a rule will change.
    pub(super) fn writable(&mut self, table: TableId, span: &Span) -> Option<TableId> {
        let found = &self.schema.tables[table];
        found.is_writable().then_some(table).or_else(|| {
            let message = format!("`{}` is a view, which has no rows of its own", found.label);
            self.findings.error("view", span, message, "name the table that it reads instead")
        })
    }

    pub(super) fn column(&mut self, table: TableId, name: &str, span: &Span) -> Option<ColumnId> {
        self.schema.column_named(table, name).or_else(|| {
            let table = &self.schema.tables[table];
            let names: Vec<_> = table.visible_columns().map(|(_, c)| c.name.as_str()).collect();
            let help = suggest(name, names.clone(), &format!("it has: {}", names.join(", ")));
            let message = format!("`{}` has no column `{name}`", table.label);
            self.findings.missing(
                "unknown-column",
                format!("{}.{name}", table.label),
                span,
                message,
                help,
            )
        })
    }

    /// `a` or `a, b`.
    pub(super) fn columns(
        &mut self,
        table: TableId,
        list: &str,
        span: &Span,
    ) -> Option<Vec<ColumnId>> {
        if let Some(column) = self.schema.column_named(table, list) {
            return Some(vec![column]);
        }
        list.split(',').map(|name| self.column(table, name.trim(), span)).collect()
    }

    /// `table.column` or `table.a, b`, where any of the names may have dots of its own.
    pub(super) fn place(&mut self, place: &Name) -> Option<(TableId, Vec<ColumnId>)> {
        let splits = place.rmatch_indices('.').map(|(at, _)| (&place[..at], &place[at + 1..]));
        let known = splits.clone().find(|(table, _)| self.names.find(table).is_some());
        let Some((table, columns)) = known.or(splits.clone().next()) else {
            let message = format!("`{}` does not name a column", **place);
            let (name, help) = (place.value.clone(), "write table.column".to_owned());
            return self.findings.missing("unknown-column", name, &place.span, message, help);
        };
        let table = self.table(table, &place.span)?;
        Some((table, self.columns(table, columns, &place.span)?))
    }

    /// A place that must be one column.
    pub(super) fn single(&mut self, place: &Name) -> Option<(TableId, ColumnId)> {
        match self.place(place)? {
            (table, columns) if columns.len() == 1 => Some((table, columns[0])),
            _ => {
                self.findings.error("bad-value", &place.span, "this is several columns", "name one")
            }
        }
    }

    /// `table.column`, `table`, `table.*` or `schema.*`.
    fn region(&mut self, place: &Name) -> Option<(Vec<TableId>, Option<ColumnId>)> {
        let whole = place.strip_suffix(".*");
        if let Some(table) = self.names.find(whole.unwrap_or(place)) {
            return Some((vec![table], None));
        }
        if let Some(name) = whole.or((!place.contains('.')).then_some(place.as_str())) {
            let tables = &self.schema.tables;
            let (database, namespace) = self.schema.split_name(name);
            let inside = |id: &TableId| {
                tables[*id].database == database
                    && tables[*id].namespace.as_deref() == Some(namespace)
            };
            let inside: Vec<_> =
                (0..tables.len()).filter(|id| whole.is_some() && inside(id)).collect();
            if inside.is_empty() {
                self.table(name, &place.span)?;
            }
            return Some((inside, None));
        }
        self.single(place).map(|(table, column)| (vec![table], Some(column)))
    }

    pub(super) fn skip(&mut self, place: &Name, reason: &str) -> Option<Skip> {
        let (tables, column) = self.region(place)?;
        Some(Skip { label: place.value.clone(), tables, column, reason: reason.to_owned() })
    }

    pub(super) fn condition(
        &mut self,
        table: TableId,
        sql: &Option<At<Fragment>>,
    ) -> Option<Fragment> {
        let At { value, span } = sql.clone()?;
        self.probes.push(Probe { table, kind: ProbeKind::Condition(value.clone()), span });
        Some(value)
    }

    pub(super) fn target(&mut self, table: TableId, columns: &[ColumnId]) -> TargetId {
        let same = |target: &Target| target.table == Some(table) && target.columns == columns;
        self.targets.iter().position(same).unwrap_or_else(|| {
            self.targets.push(Target::of(self.schema, table, columns));
            self.targets.len() - 1
        })
    }

    /// The link that a foreign key on these columns declares; with `parent`, only one to that table.
    pub(super) fn declared(
        &mut self,
        table: TableId,
        columns: &[ColumnId],
        parent: Option<TableId>,
    ) -> Vec<Link> {
        let keys = self.schema.tables[table].foreign_keys_on(columns);
        let keys = keys.filter(|key| parent.is_none_or(|parent| key.parent == parent));
        let link = |key: &crate::schema::ForeignKey| Link {
            columns: key.columns.clone(),
            target: self.target(key.parent, &key.parent_columns),
        };
        let mut links: Vec<_> = keys.map(link).collect();
        links.dedup_by_key(|link| link.target);
        links
    }

    /// How `columns` point at `parent` when no column of it is named: as a foreign key or a rule
    /// says, or else at its key.
    pub(super) fn link_to(
        &mut self,
        table: TableId,
        columns: &[ColumnId],
        parent: TableId,
        span: &Span,
    ) -> Option<Link> {
        let ruled = self.references.iter().find(|reference| {
            (reference.table, &reference.columns[..]) == (table, columns)
                && self.targets[reference.target].table == Some(parent)
        });
        let ruled = ruled.map(|r| Link { columns: r.columns.clone(), target: r.target });
        if let Some(link) = self.declared(table, columns, Some(parent)).pop().or(ruled) {
            return Some(link);
        }
        let key = self.key_for(table, columns, parent, span)?;
        Some(Link { columns: columns.to_vec(), target: self.target(parent, &key) })
    }

    pub(super) fn key_for(
        &mut self,
        table: TableId,
        columns: &[ColumnId],
        parent: TableId,
        span: &Span,
    ) -> Option<Vec<ColumnId>> {
        let found = &self.schema.tables[parent];
        let mut keys = vec![found.key.clone()];
        keys.extend(self.subject.filter(|(table, _)| *table == parent).map(|(_, key)| vec![key]));
        keys.dedup();
        keys.retain(|key| key.len() == columns.len());
        if keys.len() > 1 {
            // The account id is not the primary key. Only the types can tell which of the two is
            // meant.
            let kind = self.schema.tables[table].columns[columns[0]].kind;
            keys.retain(|key| kind != Kind::Text && found.columns[key[0]].kind == kind);
        }
        if keys.len() != 1 {
            let message =
                format!("it is not clear which column of `{}` this points at", found.label);
            let help = format!("name it in the rule, as in `to = \"{}.column\"`", found.label);
            return self.findings.error("no-target", span, message, help);
        }
        keys.pop()
    }
}

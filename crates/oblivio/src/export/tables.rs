//! Writes each table's rows as a JSON array of objects, one row to a line.

use std::io::Write;

use oblivio_core::plan::{ExportedTable, Plan};
use oblivio_core::redact::{NamedValues, Redactor};
use oblivio_core::schema::{Column, Table};
use oblivio_core::value::Value;
use oblivio_engine::RowSink;

use super::archive::{Archive, unwritable};
use super::index::Index;
use super::paths::{Paths, safe_name};
use super::values::write_json;
use crate::error::{Error, Result};

pub(super) struct TableWriter<'a, W> {
    plan: &'a Plan,
    redactor: Redactor,
    archive: &'a mut Archive<W>,
    index: &'a mut Index,
    paths: Paths,
    open: Option<OpenTable<'a>>,
    line: Vec<u8>,
}

struct OpenTable<'a> {
    table: &'a Table,
    columns: Vec<&'a Column>,
    /// What stands before each column's value.
    names: Vec<String>,
    named_values: NamedValues,
    /// A table gets its file with its first row.
    has_file: bool,
}

impl<'a, W: Write + Send + 'static> TableWriter<'a, W> {
    pub fn new(
        plan: &'a Plan,
        redactor: Redactor,
        archive: &'a mut Archive<W>,
        index: &'a mut Index,
    ) -> Self {
        Self {
            plan,
            redactor,
            archive,
            index,
            paths: Paths::default(),
            open: None,
            line: Vec::new(),
        }
    }

    /// Ends the table that is open.
    pub fn finish(&mut self) -> Result<()> {
        match self.open.take() {
            Some(OpenTable { has_file: true, .. }) => self.archive.write(b"\n]\n"),
            _ => Ok(()),
        }
    }

    fn write_row(&mut self, mut cells: Vec<Value>) -> Result<()> {
        let open = self.open.as_mut().ok_or_else(|| unwritable("no table is open"))?;
        self.line.clear();
        if std::mem::replace(&mut open.has_file, true) {
            self.line.extend(b",\n");
        } else {
            let path = self.paths.claim("tables", &(safe_name(&open.table.label) + ".json"));
            self.archive.start(&path)?;
            self.index.begin_table(open.table, &open.columns, path);
            self.line.extend(b"[\n");
        }
        self.redactor.redact(&mut cells, &open.named_values);
        for ((cell, column), name) in cells.iter().zip(&open.columns).zip(&open.names) {
            self.line.extend(name.as_bytes());
            write_json(&mut self.line, cell, column.kind).map_err(unwritable)?;
        }
        self.line.push(b'}');
        self.index.add_row(&cells);
        self.archive.write(&self.line)
    }
}

impl<W: Write + Send + 'static> RowSink for TableWriter<'_, W> {
    fn begin_table(&mut self, exported: &ExportedTable) -> oblivio_db::Result<()> {
        self.finish().map_err(Error::into_database)?;
        let table = self.plan.table(exported.table);
        let columns = Vec::from_iter(exported.columns.iter().map(|id| &table.columns[*id]));
        let name = |(at, column): (usize, &&Column)| {
            format!("{}{}:", if at == 0 { '{' } else { ',' }, serde_json::json!(column.name))
        };
        let (names, named_values) =
            (columns.iter().enumerate().map(name).collect(), NamedValues::among(&columns));
        self.open = Some(OpenTable { table, columns, names, named_values, has_file: false });
        Ok(())
    }

    fn row(&mut self, cells: Vec<Value>) -> oblivio_db::Result<()> {
        self.write_row(cells).map_err(Error::into_database)
    }
}

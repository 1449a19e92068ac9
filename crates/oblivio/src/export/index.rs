//! `index.html`: the beginning of each table and a list of the files, for a person to read. It loads
//! nothing and runs nothing.

use askama::Template;
use jiff::Timestamp;
use oblivio_core::schema::{Column, Kind, Table};
use oblivio_core::value::Value;
use oblivio_language::{Argument, Language};

use super::archive::unwritable;
use super::values::readable;
use crate::error::Result;

const MOST_ROWS: usize = 200;
const MOST_FILES: usize = 2_000;
const LONGEST_CELL: usize = 5_000;
/// Past this, each further table shows only its first row.
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Index {
    pub tables: Vec<Section>,
    pub files: u64,
    /// How many files were left out, since they are other people's too.
    pub shared_files: u64,
    pub missing_files: u64,
    paths: Vec<String>,
    bytes: usize,
}

pub(super) struct Section {
    pub label: String,
    pub count: u64,
    path: String,
    columns: Vec<(String, Kind)>,
    /// Each row's cells that are not empty, with their columns' names.
    rows: Vec<Vec<(String, String)>>,
    is_shortened: bool,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    index: &'a Index,
    language: &'a Language,
    product: Option<&'a str>,
    time: String,
}

impl Page<'_> {
    fn say(&self, id: &str) -> String {
        self.count(id, &self.index.shared_files)
    }

    fn count(&self, id: &str, count: &u64) -> String {
        let arguments: [(&str, Argument); 4] = [
            ("product", self.product.unwrap_or_default().into()),
            ("has_product", if self.product.is_some() { "yes" } else { "no" }.into()),
            ("time", self.time.as_str().into()),
            ("count", count.into()),
        ];
        self.language.say(id, &arguments)
    }
}

/// `billing_invoice` as "Billing invoice".
fn in_words(name: &str) -> String {
    let words = name.replace('_', " ");
    let mut letters = words.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Index {
    pub fn begin_table(&mut self, table: &Table, columns: &[&Column], path: String) {
        let columns = columns.iter().map(|column| (in_words(&column.name), column.kind)).collect();
        let label = table.label.clone();
        self.tables.push(Section {
            label,
            count: 0,
            path,
            columns,
            rows: Vec::new(),
            is_shortened: false,
        });
    }

    pub fn add_row(&mut self, cells: &[Value]) {
        let Some(table) = self.tables.last_mut() else { return };
        table.count += 1;
        if table.rows.len() >= if self.bytes < MOST_BYTES { MOST_ROWS } else { 1 } {
            table.is_shortened = true;
            return;
        }
        let mut row = Vec::new();
        for (cell, (name, kind)) in cells.iter().zip(&table.columns) {
            let text = match (readable(cell), cell) {
                (Some(text), _) => text,
                (None, Value::Int(truth @ (0 | 1))) if *kind == Kind::Boolean => {
                    &(*truth == 1).to_string()
                }
                (None, Value::Blob(_)) => "",
                (None, _) => &cell.to_text(),
            };
            let shown = &text[..text.floor_char_boundary(LONGEST_CELL)];
            let is_cut = shown.len() < text.len()
                || (text.is_empty() && cell.as_bytes().is_some_and(|it| !it.is_empty()));
            table.is_shortened |= is_cut;
            self.bytes += name.len() + shown.len();
            row.extend(
                (is_cut || !shown.is_empty())
                    .then(|| (name.clone(), [shown, if is_cut { "…" } else { "" }].concat())),
            );
        }
        table.rows.push(row);
    }

    pub fn add_file(&mut self, path: String) {
        self.files += 1;
        self.paths.extend((self.paths.len() < MOST_FILES).then_some(path));
    }

    pub fn render(
        &self,
        language: &Language,
        product: Option<&str>,
        now: Timestamp,
    ) -> Result<String> {
        Page { index: self, language, product, time: language.time(now) }
            .render()
            .map_err(unwritable)
    }
}

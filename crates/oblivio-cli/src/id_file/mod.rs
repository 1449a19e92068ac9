//! Reads `--file`: one account id on each line, or a table with a column named like the id column
//! or like an identifier.
//!
//! A wrong reading erases the wrong people, so whatever could be read in two ways is refused.

mod cell;
mod column;
mod rows;

use std::io::Read;
use std::path::Path;

use column::{Column, normalise};
use encoding_rs_io::DecodeReaderBytesBuilder;
use oblivio::{KeyFormat, Whom};
use rows::{Row, line_ends, rows};

use crate::exit::BadInput;

const MOST_BYTES: u64 = 256 << 20;
const MOST_LINES: usize = 5_000_000;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down a header is looked for, below titles and notes.
const HEADER_WITHIN: usize = 30;

/// Keys, each with its line.
type Keys = Vec<(u64, Whom)>;

/// The people in the file, each with its line.
pub fn read(path: &Path, format: &KeyFormat) -> Result<Keys, BadInput> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path)
        .map(|file| DecodeReaderBytesBuilder::new().strip_bom(true).build(file));
    let keys = match file.and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) => Err(format!("it cannot be read: {error}")),
        Ok(length) if length as u64 > MOST_BYTES => {
            Err("it is larger than 256 MiB; split it".to_owned())
        }
        Ok(_) if bytes.contains(&0) => Err("it is not text; save it as CSV".to_owned()),
        Ok(_) if line_ends(&bytes) > MOST_LINES => {
            Err("it has more than 5,000,000 lines; split it".to_owned())
        }
        Ok(_) => keys(&bytes, format),
    };
    keys.map_err(|why| BadInput(format!("{}: {why}", path.display())))
}

/// How wide a header is, which row it is, and its separator.
type Header = (usize, usize, u8);

fn find_header(text: &[u8], column: &Column) -> Option<Header> {
    let headers = SEPARATORS.iter().filter_map(|separator| {
        let mut first = rows(text, *separator).flatten().take(HEADER_WITHIN).enumerate();
        let (at, row) = first.find(|(_, row)| row.1.iter().any(|cell| column.is_header(cell)))?;
        Some((row.1.len(), at, *separator))
    });
    headers.min_by_key(|(width, at, separator)| (std::cmp::Reverse(*width), *at, *separator))
}

fn keys(text: &[u8], format: &KeyFormat) -> Result<Keys, String> {
    let (ids, identifiers) = (Column::of_ids(format), Column::of_identifiers(format));
    let named =
        [&ids].into_iter().chain(&identifiers).find_map(|it| Some((it, find_header(text, it)?)));
    // Where no id can be an address, a bare list of addresses can be read in only one way.
    let is_bare_list = |column: &&Column| {
        let cells = Vec::from_iter(
            single_cells(text).flatten().take(HEADER_WITHIN).filter_map(|row| row.cell),
        );
        let has = |column: &Column| cells.iter().any(|cell| column.read(0, cell).is_ok());
        column.is_of_addresses() && has(column) && !has(&ids)
    };
    let keys = match named {
        // A header of one word says nothing about the separator, so there must be none.
        Some((column, (2.., at, separator))) => {
            named_column(|| rows(text, separator).skip(at), column)?
        }
        Some((column, _)) => only_column(text, column)?,
        None => only_column(text, identifiers.iter().find(is_bare_list).unwrap_or(&ids))?,
    };
    if keys.is_empty() { Err("it has no ids".to_owned()) } else { Ok(keys) }
}

/// `rows` reads the file from its header on.
fn named_column<I: Iterator<Item = Result<Row, String>>>(
    rows: impl Fn() -> I,
    wanted: &Column,
) -> Result<Keys, String> {
    let (line, header) = rows().next().transpose()?.unwrap_or_default();
    let [column] =
        Vec::from_iter((0..header.len()).filter(|at| wanted.is_header(&header[*at])))[..]
    else {
        return Err(format!(
            "line {line} has several columns that could be `{}`; keep only the accounts' one",
            wanted.name
        ));
    };
    let body = || rows().filter(|row| !row.as_ref().is_ok_and(|(_, cells)| *cells == header));
    let is_wider = |cells: &[String]| cells.iter().skip(header.len()).any(|cell| !cell.is_empty());
    let (mut all, mut wider) = (0, 0);
    for row in body() {
        (all, wider) = (all + 1, wider + usize::from(is_wider(&row?.1)));
    }
    // R, for one, numbers its rows in a first column that has no header.
    if wider > all / 2 {
        return Err(format!(
            "most lines have more cells than the header on line {line}; give every column a name"
        ));
    }
    let key = |(line, cells): Row| {
        // One cell too many or too few before it would put another value in the key's place.
        if column > 0 && cells.len() < header.len() {
            return Err(format!(
                "line {line} has fewer cells than the header; add the separators of its \
                 empty cells"
            ));
        }
        if column > 0 && is_wider(&cells) {
            return Err(format!(
                "line {line} has more cells than the header; put quotes around text with a \
                 separator in it"
            ));
        }
        wanted.read(line, &cells[column])
    };
    body().map(|row| key(row?)).collect()
}

/// A row of a file that should have one column.
struct SingleCell {
    line: u64,
    /// How many empty cells it begins with.
    margin: usize,
    /// `None` if there are several.
    cell: Option<String>,
}

fn single_cells(text: &[u8]) -> impl Iterator<Item = Result<SingleCell, String>> {
    let single = |(line, cells): Row| {
        // A spreadsheet pads a row with separators where it once had other columns.
        let cells = cells.iter().map(|cell| cell.trim_matches([';', '|']).trim());
        let mut filled = cells.enumerate().filter(|(_, cell)| !cell.is_empty());
        let (margin, cell) = filled.next()?;
        Some(SingleCell { line, margin, cell: filled.next().is_none().then(|| cell.to_owned()) })
    };
    rows(text, b',').filter_map(move |row| row.map(single).transpose())
}

fn only_column(text: &[u8], wanted: &Column) -> Result<Keys, String> {
    let margin = single_cells(text)
        .try_fold(usize::MAX, |least, row| row.map(|row| least.min(row.margin)))?;
    let rows = || {
        let all = single_cells(text).flatten();
        all.map(|row| (row.line, row.cell.filter(|_| row.margin == margin)))
    };
    let start = first_key(&Vec::from_iter(rows().take(HEADER_WITHIN)), wanted)?;
    let key = |(line, cell): (u64, Option<String>)| match cell {
        Some(key) if !key.contains([';', '\t']) => wanted.read(line, &key),
        _ => Err(format!(
            "line {line} has several cells, and no header says which is `{}`; add one, or \
             put one id on each line",
            wanted.name
        )),
    };
    rows()
        .skip(start)
        .filter(|(_, cell)| !cell.as_deref().is_some_and(|it| wanted.is_header(it)))
        .map(key)
        .collect()
}

/// How many of the `first` rows of a lone column are titles.
fn first_key(first: &[(u64, Option<String>)], wanted: &Column) -> Result<usize, String> {
    let cells = || first.iter().map(|(line, cell)| (line, cell.as_deref()));
    let is_key = |cell: &str| wanted.read(0, cell).is_ok();
    if let Some(at) = cells().position(|(_, cell)| cell.is_some_and(|it| wanted.is_header(it))) {
        let mut above = cells()
            .take(at)
            .filter(|_| wanted.format.map_or(wanted.is_of_addresses(), |it| !it.is_free_text()));
        return match above.find(|(_, cell)| cell.is_some_and(is_key)) {
            Some((line, _)) => Err(format!(
                "line {line} could be an id or a title; move it below the header, or remove it"
            )),
            None => Ok(at),
        };
    }
    // Words above the first id are a title or a header. With a digit or an `@`, they may name someone.
    let is_words =
        |cell: &&str| !is_key(cell) && !cell.contains(|c: char| c.is_ascii_digit() || c == '@');
    let titles =
        Vec::from_iter(cells().map_while(|(line, cell)| Some((line, cell.filter(is_words)?))));
    let is_for_others =
        |name: &str| name.ends_with("id") && !["accountid", "subjectid"].contains(&name);
    match titles.last().filter(|(_, header)| is_for_others(&normalise(header))) {
        Some((line, _)) => Err(format!(
            "the header on line {line} names other keys than the accounts'; if they are \
             the accounts', call it `{}`",
            wanted.name
        )),
        None => Ok(titles.len()),
    }
}

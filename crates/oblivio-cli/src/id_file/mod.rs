//! Reads `--file`: one account id on each line, or a table with a column named like the id column.
//!
//! A wrong reading erases the wrong people, so whatever could be read in two ways is refused.

mod cell;
mod rows;

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use oblivio::KeyFormat;
use rows::{Row, line_ends, rows};

use crate::exit::BadInput;

const MOST_BYTES: u64 = 256 << 20;
const MOST_LINES: usize = 5_000_000;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down a header is looked for, below titles and notes.
const HEADER_WITHIN: usize = 30;

/// Keys, each with its line.
type Keys = Vec<(u64, String)>;

/// The keys in the file, each with its line.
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

fn keys(text: &[u8], format: &KeyFormat) -> Result<Keys, String> {
    let names = header_names(format);
    let is_header = |cell: &str| names.contains(&normalise(cell));
    let header = SEPARATORS.iter().filter_map(|separator| {
        let mut first = rows(text, *separator).flatten().take(HEADER_WITHIN).enumerate();
        let (at, row) = first.find(|(_, row)| row.1.iter().any(|cell| is_header(cell)))?;
        Some((std::cmp::Reverse(row.1.len()), at, *separator))
    });
    let keys = match header.min() {
        // A header of one word says nothing about the separator, so there must be none.
        Some((width, at, separator)) if width.0 > 1 => {
            named_column(|| rows(text, separator).skip(at), &is_header, format)?
        }
        _ => only_column(text, &is_header, format)?,
    };
    if keys.is_empty() { Err("it has no ids".to_owned()) } else { Ok(keys) }
}

fn key_on(line: u64, cell: &str, format: &KeyFormat) -> Result<(u64, String), String> {
    let key = cell::key(cell, format).map_err(|fault| format!("the id on line {line} {fault}"))?;
    Ok((line, key))
}

/// `id`, `user id` and `users.id`, without case or punctuation.
fn header_names(format: &KeyFormat) -> Vec<String> {
    let qualified = format.table().map(|table| table + format.column());
    qualified.iter().map(String::as_str).chain([format.column()]).map(normalise).collect()
}

fn normalise(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `rows` reads the file from its header on.
fn named_column<I: Iterator<Item = Result<Row, String>>>(
    rows: impl Fn() -> I,
    is_header: &dyn Fn(&str) -> bool,
    format: &KeyFormat,
) -> Result<Keys, String> {
    let (line, header) = rows().next().transpose()?.unwrap_or_default();
    let [column] = Vec::from_iter((0..header.len()).filter(|at| is_header(&header[*at])))[..]
    else {
        return Err(format!(
            "line {line} has several columns that could be `{}`; keep only the accounts' one",
            format.column()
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
        key_on(line, &cells[column], format)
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

fn only_column(
    text: &[u8],
    is_header: &dyn Fn(&str) -> bool,
    format: &KeyFormat,
) -> Result<Keys, String> {
    let margin = single_cells(text)
        .try_fold(usize::MAX, |least, row| row.map(|row| least.min(row.margin)))?;
    let rows = || {
        let all = single_cells(text).flatten();
        all.map(|row| (row.line, row.cell.filter(|_| row.margin == margin)))
    };
    let start = first_key(&Vec::from_iter(rows().take(HEADER_WITHIN)), is_header, format)?;
    let key = |(line, cell): (u64, Option<String>)| match cell {
        Some(key) if !key.contains([';', '\t']) => key_on(line, &key, format),
        _ => Err(format!(
            "line {line} has several cells, and no header says which is `{}`; add one, or \
             put one id on each line",
            format.column()
        )),
    };
    rows()
        .skip(start)
        .filter(|(_, cell)| !cell.as_deref().is_some_and(is_header))
        .map(key)
        .collect()
}

/// How many of the `first` rows of a lone column are titles.
fn first_key(
    first: &[(u64, Option<String>)],
    is_header: &dyn Fn(&str) -> bool,
    format: &KeyFormat,
) -> Result<usize, String> {
    let cells = || first.iter().map(|(line, cell)| (line, cell.as_deref()));
    let is_key = |cell: &str| cell::key(cell, format).is_ok();
    if let Some(at) = cells().position(|(_, cell)| cell.is_some_and(is_header)) {
        let mut above = cells().take(at).filter(|_| !format.is_free_text());
        return match above.find(|(_, cell)| cell.is_some_and(is_key)) {
            Some((line, _)) => Err(format!(
                "line {line} could be an id or a title; move it below the header, or remove it"
            )),
            None => Ok(at),
        };
    }
    // Words above the first id are a title or a header. With a digit, one could be a mistyped id.
    let is_words = |cell: &&str| !is_key(cell) && !cell.contains(|c: char| c.is_ascii_digit());
    let titles =
        Vec::from_iter(cells().map_while(|(line, cell)| Some((line, cell.filter(is_words)?))));
    let is_for_others =
        |name: &str| name.ends_with("id") && !["accountid", "subjectid"].contains(&name);
    match titles.last().filter(|(_, header)| is_for_others(&normalise(header))) {
        Some((line, _)) => Err(format!(
            "the header on line {line} names other keys than the accounts'; if they are \
             the accounts', call it `{}`",
            format.column()
        )),
        None => Ok(titles.len()),
    }
}

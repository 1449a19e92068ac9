//! Reads `--file`: a key a line, or a table with a column named as the key is.
//!
//! A wrong reading erases the wrong people, so whatever could be read in two ways is refused.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use oblivio::KeyFormat;

use crate::exit::BadInput;

const MOST_BYTES: u64 = 256 << 20;
const MOST_LINES: usize = 5_000_000;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down a header is looked for, below titles and notes.
const HEADER_WITHIN: usize = 30;

/// A row that is not empty, with its line.
type Row = (u64, Vec<String>);

/// The keys in the file, each with its line.
pub fn read(path: &Path, format: &KeyFormat) -> Result<Vec<(u64, String)>, BadInput> {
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
        // Other columns may be in any encoding. A key that is not UTF-8 is refused further on.
        Ok(_) => keys(&String::from_utf8_lossy(&bytes), format),
    };
    keys.map_err(|why| BadInput(format!("{}: {why}", path.display())))
}

fn line_ends(text: &[u8]) -> usize {
    let count = |end: u8| text.iter().filter(|byte| **byte == end).count();
    count(b'\n').max(count(b'\r'))
}

fn keys(text: &str, format: &KeyFormat) -> Result<Vec<(u64, String)>, String> {
    let names = header_names(format);
    let is_header = |cell: &String| names.contains(&squeeze(cell));
    let header = SEPARATORS.iter().filter_map(|separator| {
        let (at, row) = rows(text, *separator)
            .take(HEADER_WITHIN)
            .enumerate()
            .find(|(_, row)| row.1.iter().any(is_header))?;
        Some((std::cmp::Reverse(row.1.len()), at, *separator))
    });
    let header = header.min();
    if let Some(line) = unclosed_quote(text, header.map_or(b',', |(.., separator)| separator)) {
        return Err(format!(
            "a quote on line {line} is not closed, and hides the lines below it; close or remove it"
        ));
    }
    let keys = match header {
        // A header of one word says nothing about the separator, so there must be none.
        Some((width, at, separator)) if width.0 > 1 => {
            named_column(rows(text, separator), at, &is_header, format)?
        }
        _ => only_column(text, &is_header, format)?,
    };
    if let Some((line, fault)) =
        keys.iter().find_map(|(line, key)| Some((line, format.fault(key)?)))
    {
        return Err(format!("the id on line {line} {fault}; mend or remove that line"));
    }
    if keys.is_empty() { Err("it has no ids".to_owned()) } else { Ok(keys) }
}

/// The line of a row whose quoted cell runs on to the end of the file.
fn unclosed_quote(text: &str, separator: u8) -> Option<u64> {
    let (line, cells) = rows(&format!("{text}\nend"), separator).last()?;
    (cells != ["end"]).then_some(line)
}

/// `id`, `user id` and `users.id`, without case or punctuation.
fn header_names(format: &KeyFormat) -> Vec<String> {
    let qualified = format.table().map(|table| table + format.column());
    qualified.iter().map(String::as_str).chain([format.column()]).map(squeeze).collect()
}

fn squeeze(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    // Reading text from memory with any number of fields cannot fail.
    let rows = reader.into_records().flatten().map(move |record| {
        // The reader's own position is that of the empty lines before a record.
        let from = record.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
        (line, counted) = (line + line_ends(&text.as_bytes()[counted..start]) as u64, start);
        (line, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| !cells.iter().all(|cell| is_decoration(cell)))
}

/// Nothing, or what Excel and `psql` put around a table.
fn is_decoration(cell: &str) -> bool {
    let is_count = cell
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(" row"))
        .is_some_and(|(n, _)| n.parse::<u64>().is_ok());
    cell.chars().all(|c| c == '-' || c == '+') || cell.starts_with("sep=") || is_count
}

fn named_column(
    rows: impl Iterator<Item = Row>,
    header_at: usize,
    is_header: &dyn Fn(&String) -> bool,
    format: &KeyFormat,
) -> Result<Vec<(u64, String)>, String> {
    let mut rows = rows.skip(header_at);
    let (line, header) = rows.next().unwrap_or_default();
    let [column] = Vec::from_iter((0..header.len()).filter(|at| is_header(&header[*at])))[..]
    else {
        return Err(format!(
            "line {line} has several columns that could be `{}`; keep only the accounts' one",
            format.column()
        ));
    };
    let rows = Vec::from_iter(rows.filter(|(_, cells)| *cells != header));
    let is_wider = |cells: &[String]| cells.iter().skip(header.len()).any(|cell| !cell.is_empty());
    // R, for one, numbers its rows in a first column that has no header.
    if rows.iter().filter(|(_, cells)| is_wider(cells)).count() > rows.len() / 2 {
        return Err(format!(
            "most lines have more cells than the header on line {line}; give every column a name"
        ));
    }
    let key = |(line, mut cells): Row| {
        // One cell too many or too few before it would put another value in the key's place.
        if column > 0 && cells.len() < header.len() {
            return Err(format!(
                "line {line} has fewer cells than the header; add the separators of its empty cells"
            ));
        }
        if column > 0 && is_wider(&cells) {
            return Err(format!(
                "line {line} has more cells than the header; put quotes around text with a separator in it"
            ));
        }
        cells.resize(column + 1, String::new());
        Ok((line, cells.swap_remove(column)))
    };
    rows.into_iter().map(key).collect()
}

fn only_column(
    text: &str,
    is_header: &dyn Fn(&String) -> bool,
    format: &KeyFormat,
) -> Result<Vec<(u64, String)>, String> {
    let mut rows: Vec<Row> = rows(text, b',').collect();
    for (_, cells) in &mut rows {
        // A spreadsheet pads a row with separators where it once had other columns.
        cells.iter_mut().for_each(|cell| *cell = cell.trim_matches([';', '|']).trim().to_owned());
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }
    rows.retain(|(_, cells)| !cells.is_empty());
    let margin =
        rows.iter().map(|(_, cells)| cells.iter().take_while(|cell| cell.is_empty()).count()).min();
    rows.iter_mut().for_each(|(_, cells)| drop(cells.drain(..margin.unwrap_or(0))));
    let is_named = |row: &Row| matches!(&row.1[..], [cell] if is_header(cell));
    let is_key = |row: &Row| matches!(&row.1[..], [cell] if format.fault(cell).is_none());
    let start = match rows.iter().take(HEADER_WITHIN).position(is_named) {
        Some(at) => match rows[..at].iter().find(|row| !format.is_free_text() && is_key(row)) {
            Some((line, _)) => {
                return Err(format!(
                    "line {line} could be an id or a title; move it below the header, or remove it"
                ));
            }
            None => at,
        },
        // Words above the first id are a title or a header. With a digit, one could be a mistyped id.
        None => {
            let is_words = |row: &&Row| {
                row.1.len() == 1 && !is_key(row) && !row.1[0].contains(|c: char| c.is_ascii_digit())
            };
            rows.iter().take(HEADER_WITHIN).take_while(is_words).count()
        }
    };
    let is_for_others =
        |name: &str| name.ends_with("id") && !["accountid", "subjectid"].contains(&name);
    if let Some(header) = start
        .checked_sub(1)
        .map(|at| &rows[at])
        .filter(|_| !is_named(&rows[start.min(rows.len() - 1)]))
        && is_for_others(&squeeze(&header.1[0]))
    {
        return Err(format!(
            "the header on line {} names other keys than the accounts'; if they are the accounts', call it `{}`",
            header.0,
            format.column()
        ));
    }
    let key = |(line, mut cells): Row| match cells.pop().filter(|_| cells.is_empty()) {
        Some(key) if !key.contains([';', '\t']) => Ok((line, key)),
        _ => Err(format!(
            "line {line} has several cells, and no header says which is `{}`; add one, or put one id on each line",
            format.column()
        )),
    };
    rows.into_iter().skip(start).filter(|row| !is_named(row)).map(key).collect()
}

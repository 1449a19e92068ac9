//! The rows of an id file, one at a time, so that only their keys take memory.

use std::io::{Read, Take};

use csv::{ByteRecord, Reader, ReaderBuilder};

/// A row takes many times its length while it is read, if it is all separators.
const LONGEST_ROW: usize = 1 << 20;
/// Put after the text. It is a row of its own, unless a quote is still open.
const END: &[u8] = b"\n\0";

/// A row that is not empty, with its line.
pub type Row = (u64, Vec<String>);

/// It ends after an error.
pub struct Rows<'a> {
    text: &'a [u8],
    reader: Reader<Take<std::io::Chain<&'a [u8], &'static [u8]>>>,
    record: ByteRecord,
    /// The line at which the last row began, and its position.
    last: (u64, usize),
    has_ended: bool,
}

pub fn line_ends(text: &[u8]) -> usize {
    let count = |end: u8| text.iter().filter(|byte| **byte == end).count();
    count(b'\n').max(count(b'\r'))
}

/// `text` has no NUL.
pub fn rows(text: &[u8], separator: u8) -> Rows<'_> {
    let mut builder = ReaderBuilder::new();
    let builder = builder.delimiter(separator).has_headers(false).flexible(true);
    let reader = builder.from_reader(text.chain(END).take(0));
    Rows { text, reader, record: ByteRecord::new(), last: (1, 0), has_ended: false }
}

impl Rows<'_> {
    /// Reads the next record, and gives its line. `None` at the end.
    fn advance(&mut self) -> Result<Option<u64>, String> {
        let from = (self.reader.position().byte() as usize).min(self.text.len());
        let empty_lines =
            self.text[from..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let (start, (line, counted)) = (from + empty_lines, self.last);
        if start == self.text.len() {
            return Ok(None);
        }
        let line = line + line_ends(&self.text[counted..start]) as u64;
        self.last = (line, start);
        self.reader.get_mut().set_limit((empty_lines + LONGEST_ROW + 1) as u64);
        self.reader.read_byte_record(&mut self.record).map_err(|error| error.to_string())?;
        if self.reader.position().byte() as usize > start + LONGEST_ROW {
            Err(format!(
                "line {line} is longer than 1 MiB, or has a quote that is not closed; fix it"
            ))
        } else if self.record.as_slice().ends_with(END) {
            Err(format!(
                "a quote on line {line} is not closed, and hides the lines below it; close \
                 or remove it"
            ))
        } else {
            Ok(Some(line))
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, String>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_ended {
            let line = self.advance();
            self.has_ended = !matches!(line, Ok(Some(_)));
            // Other columns may be in any encoding. A key that is not UTF-8 is refused further on.
            let cells = || self.record.iter().map(String::from_utf8_lossy);
            match line {
                Ok(Some(_)) if cells().all(|cell| is_decoration(cell.trim())) => {}
                line => {
                    let cells = || cells().map(|cell| cell.trim().to_owned()).collect();
                    return line.map(|line| line.map(|line| (line, cells()))).transpose();
                }
            }
        }
        None
    }
}

/// Nothing, or what Excel, `psql` and Markdown put around a table.
fn is_decoration(cell: &str) -> bool {
    let is_count = cell
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(" row"))
        .is_some_and(|(n, _)| n.parse::<u64>().is_ok());
    cell.chars().all(|c| c == '-' || c == '+')
        || ["sep=", "```"].iter().any(|it| cell.starts_with(it))
        || is_count
}

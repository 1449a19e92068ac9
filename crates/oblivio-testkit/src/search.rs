//! A slow search of every cell for given values, against which the product's scan is held.

use std::collections::BTreeSet;
use std::io::Read;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use sha2::{Digest, Sha256};

use crate::Scratch;
use crate::connection::Cell;

/// Each `table.column` in which a cell has one of the values, in any letter case or encoding.
pub(crate) fn columns_holding(db: &Scratch, values: &[String]) -> Result<BTreeSet<String>> {
    let mut values = Vec::from_iter(values.iter().map(|value| value.to_lowercase()));
    values.extend(values.clone().iter().map(|value| hex::encode(Sha256::digest(value))));
    let (mut connection, mut found) = (db.connect()?, BTreeSet::new());
    for (table, quoted) in crate::contents::tables(&mut connection, db.backend())? {
        for (column, cell) in
            connection.records(&format!("SELECT * FROM {quoted}"))?.iter().flatten()
        {
            let bytes = match cell {
                Cell::Null => continue,
                Cell::Number(text) | Cell::Text(text) => text.as_bytes(),
                Cell::Bytes(bytes) => bytes,
            };
            if holds(bytes, &values, 3) {
                found.insert(format!("{table}.{column}"));
            }
        }
    }
    Ok(found)
}

pub(crate) fn holds(bytes: &[u8], values: &[String], depth: usize) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let lower = text.to_lowercase();
    values.iter().any(|value| lower.contains(value))
        || (depth > 0
            && decodings(bytes, &text).iter().any(|it| it != bytes && holds(it, values, depth - 1)))
}

fn decodings(bytes: &[u8], text: &str) -> Vec<Vec<u8>> {
    let mut inflated = Vec::new();
    // What comes before a fault in the stream counts too.
    let _ = flate2::read::ZlibDecoder::new(bytes).read_to_end(&mut inflated);
    let mut all =
        vec![inflated, percent_encoding::percent_decode(bytes).collect(), unescaped(text)];
    let text = text.replace('-', "+").replace('_', "/");
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"+/".contains(it));
    for word in words.filter(|word| word.len() >= 12) {
        let padded = word.to_owned() + &"A".repeat(word.len().next_multiple_of(4) - word.len());
        all.extend(STANDARD_NO_PAD.decode(padded));
    }
    all
}

/// `text` with each `\u00f6` decoded, however many backslashes it has.
fn unescaped(text: &str) -> Vec<u8> {
    let part = |part: &str| {
        let digits = part.strip_prefix('u').and_then(|rest| rest.get(..4));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        code.and_then(char::from_u32).map_or(part.to_owned(), |it| format!("{it}{}", &part[5..]))
    };
    String::from_iter(text.split('\\').map(part)).into_bytes()
}

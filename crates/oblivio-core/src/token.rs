//! What `{unique}` becomes.

use crate::schema::{Column, Kind};
use crate::value::Value;

/// Stands for a token that differs from row to row.
pub const UNIQUE: &str = "{unique}";

/// Long enough never to collide.
const FULL_LENGTH: usize = 20;
/// 36 to this power is two thousand million.
const SHORTEST: usize = 6;
/// One letter case, since many unique columns ignore it.
const ALPHABET: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";

/// `template` with a token made of `entropy`, or `None` if no token fits the column.
pub fn fill(template: &str, column: &Column, entropy: &[u8; 32]) -> Option<Value> {
    let bytes: [u8; 16] = std::array::from_fn(|at| entropy[at]);
    let number = (u128::from_be_bytes(bytes) >> 65) as i64;
    match column.kind {
        Kind::Uuid if template == UNIQUE => {
            Some(Value::Text(uuid::Builder::from_random_bytes(bytes).into_uuid().to_string()))
        }
        // Negative, or else from the top of the range, so that no sequence comes to it later.
        Kind::Integer if template == UNIQUE => match column.sql_type.as_str() {
            "smallint" | "smallint unsigned" => None,
            "bigint unsigned" => Some(Value::Int(i64::MAX - (number >> 1))),
            "integer unsigned" => Some(Value::Int(i64::from(u32::MAX) - (number >> 32))),
            "bigint" => Some(Value::Int(-1 - number)),
            _ => Some(Value::Int(-1 - (number >> 32))),
        },
        kind if kind.holds_text() => {
            let literal = template.replace(UNIQUE, "").chars().count();
            let room = column.max_length.unwrap_or(usize::MAX).checked_sub(literal)?;
            let length = (room / template.matches(UNIQUE).count().max(1)).min(FULL_LENGTH);
            let letter = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
            let token: String = entropy[..length].iter().map(letter).collect();
            (length >= SHORTEST).then(|| Value::Text(template.replace(UNIQUE, &token)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_shrinks_to_fit_its_column() {
        let length = |max_length| {
            let column = Column { max_length, ..Column::default() };
            fill("{unique}@x.invalid", &column, &[7; 32]).map(|value| value.to_text().len())
        };
        assert_eq!([length(None), length(Some(18)), length(Some(15))], [Some(30), Some(18), None]);
    }
}

//! The account id or the identifier in a cell, which a spreadsheet may have taken for a number and
//! written in its own way.

use oblivio::KeyFormat;

/// A spreadsheet or a data frame keeps a number of this many digits exactly.
const EXACT_DIGITS: usize = 15;
const LOST_DIGITS: &str = "is not a whole number as it was stored: a spreadsheet has rounded it, and digits may be lost; \
     export that column again as text";

/// The key, or what is wrong with the cell and what to do about it.
pub fn key(cell: &str, format: &KeyFormat) -> Result<String, String> {
    let cell = without_formula(cell);
    let key = match without_zero_fraction(cell).filter(|_| format.is_whole_number()) {
        _ if is_scientific(cell) => return Err(LOST_DIGITS.to_owned()),
        Some((whole, _)) if digits(whole) > EXACT_DIGITS => return Err(LOST_DIGITS.to_owned()),
        Some((whole, "000")) if digits(whole) <= 3 => {
            return Err(
                "could have three decimals or be in thousands; write it with digits only".into()
            );
        }
        Some((whole, _)) => whole,
        None => cell,
    };
    match format.fault(key) {
        Some(fault) => Err(format!("{fault}; fix or remove that line")),
        None => Ok(key.to_owned()),
    }
}

/// The identifier, or what is wrong with the cell and what to do about it.
pub fn identifier(cell: &str, is_address: bool) -> Result<String, String> {
    let cell = without_formula(cell);
    // As a mail program copies it: `Name <name@example.com>`.
    let bracketed =
        cell.strip_suffix('>').and_then(|it| it.rsplit_once('<')).filter(|_| is_address);
    let text = bracketed.map_or(cell, |(_, address)| address).trim_start_matches("mailto:");
    let fault = match () {
        () if is_scientific(text) => return Err(LOST_DIGITS.to_owned()),
        () if text.is_empty() => "is empty",
        () if text.contains(char::REPLACEMENT_CHARACTER) => {
            return Err("is not UTF-8; save the file as CSV UTF-8".to_owned());
        }
        () if is_address
            && (cell.matches('@').count() != 1 || text.contains(char::is_whitespace)) =>
        {
            "is not one email address"
        }
        () => return Ok(text.to_owned()),
    };
    Err(format!("{fault}; fix or remove that line"))
}

/// `="007"` is Excel's way to keep leading zeros.
fn without_formula(cell: &str) -> &str {
    cell.strip_prefix("=\"").and_then(|it| it.strip_suffix('"')).unwrap_or(cell)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn digits(number: &str) -> usize {
    number.trim_start_matches('-').len()
}

/// `7` and `00`, of `7.00` or `7,00`.
fn without_zero_fraction(cell: &str) -> Option<(&str, &str)> {
    cell.split_once(['.', ',']).filter(|(whole, zeros)| {
        is_digits(whole.strip_prefix('-').unwrap_or(whole))
            && is_digits(zeros)
            && zeros.trim_matches('0').is_empty()
    })
}

/// As `1.23E+17`. Without its sign, it could be a key in hexadecimal.
fn is_scientific(cell: &str) -> bool {
    let Some((number, power)) = cell.split_once("E+").or_else(|| cell.split_once("e+")) else {
        return false;
    };
    let number = number.strip_prefix('-').unwrap_or(number);
    is_digits(power) && number.splitn(2, ['.', ',']).all(is_digits)
}

//! Whether a value is distinctive enough to be a trace, and which part of it is.

use std::net::{IpAddr, Ipv4Addr};

use super::TraceKind;
use crate::cell::range_in;
use crate::matching::phone_digits;
use crate::naming::{Detail, Words};
use crate::value::Value;

/// A longer value is no name and no address.
const LONGEST: usize = 200;
/// How much is kept of a long token. Its end is random, whereas everyone's may begin alike.
pub(super) const END_OF_TOKEN: usize = 128;
/// A shorter number could be a date, an amount or a row's id.
const FEWEST_DIGITS: usize = 9;
/// These begin the part of an address that many buildings have.
const UNITS: Words = Words("flat apt apartment suite unit floor room building po p.o. box no");

/// These end the name of a street.
const STREETS: Words =
    Words("road rd street st avenue ave lane drive way boulevard blvd crescent terrace close");
const TITLES: Words = Words("dr prof mr mrs ms miss mx sir dame rev");
/// What applications write where they have no value, or no longer a person.
const PLACEHOLDERS: Words = Words(
    "none null nil undefined false true n/a not no set unset empty blank unknown unnamed anonymous \
     guest default deleted removed redacted erased former ghost user account member name available \
     provided",
);

/// The traces in a value that seems to be this detail.
pub(super) fn traces(detail: Detail, value: &Value) -> Vec<(TraceKind, String)> {
    let number = value.as_int().map(|number| number.to_string());
    let text = number.as_deref().or(value.as_str()).unwrap_or_default().trim();
    let found = match detail {
        Detail::Ip => return ips(value, text).map(|ip| (TraceKind::Ip, ip.to_string())).collect(),
        Detail::Other | Detail::FirstName | Detail::LastName => None,
        _ if is_placeholder(text) => None,
        _ if is_email(text) => Some((TraceKind::Email, text)),
        Detail::Email => None,
        Detail::Secret => is_token(text, 16).then(|| {
            (
                TraceKind::Secret,
                &text[text.floor_char_boundary(text.len().saturating_sub(END_OF_TOKEN))..],
            )
        }),
        _ if text.len() > LONGEST => None,
        Detail::UserName if text.contains(' ') && is_full_name(text) => {
            Some((TraceKind::Name, text))
        }
        Detail::UserName => is_user_name(text).then_some((TraceKind::UserName, text)),
        Detail::FullName => {
            Some(without_title(text)).filter(|it| is_full_name(it)).map(|it| (TraceKind::Name, it))
        }
        Detail::Phone => {
            Some(without_extension(text)).filter(|it| is_phone(it)).map(|it| (TraceKind::Phone, it))
        }
        Detail::Street if text.parse::<IpAddr>().is_ok() => return traces(Detail::Ip, value),
        Detail::Street => street(text).map(|line| (TraceKind::Street, line)),
        Detail::ProviderId => {
            is_token(text, FEWEST_DIGITS).then_some((TraceKind::ProviderId, text))
        }
        Detail::Unknown if text.starts_with('+') && is_phone(text) => {
            Some((TraceKind::Phone, text))
        }
        Detail::Unknown if is_password_hash(text) => Some((TraceKind::Secret, text)),
        Detail::Unknown => None,
    };
    Vec::from_iter(found.map(|(kind, text)| (kind, text.to_owned())))
}

fn is_placeholder(text: &str) -> bool {
    let mut words = text.trim_matches(['[', ']', '(', ')', '<', '>']).split([' ', '_', '-']);
    words.all(|word| PLACEHOLDERS.has(&word.to_lowercase()))
}

fn without_title(name: &str) -> &str {
    match name.split_once(' ') {
        Some((first, rest)) if TITLES.has(&first.trim_end_matches('.').to_lowercase()) => {
            without_title(rest)
        }
        _ => name,
    }
}

fn without_extension(phone: &str) -> &str {
    phone
        .split(['x', 'X', 'e', 'E', '#', ';', ','])
        .next()
        .filter(|it| it.len() > 2)
        .unwrap_or(phone)
        .trim()
}

fn is_email(text: &str) -> bool {
    let is_plain = |part: &str| part.chars().all(|it| it.is_alphanumeric() || "._+-'".contains(it));
    text.split_once('@').is_some_and(|(name, host)| {
        !name.is_empty() && host.contains('.') && is_plain(name) && is_plain(host)
    }) && text.len() <= LONGEST
}

fn is_user_name(text: &str) -> bool {
    text.chars().count() >= 3 && text.contains(char::is_alphabetic)
}

/// Two words, or one in a script that has no capitals and no spaces.
fn is_full_name(text: &str) -> bool {
    let words =
        text.split_whitespace().filter(|it| it.chars().filter(|it| it.is_alphabetic()).count() > 1);
    let is_unspaced = text.chars().all(|it| it > '\u{3000}') && text.chars().count() >= 3;
    let is_plain =
        text.chars().all(|it| !it.is_ascii() || it.is_alphabetic() || " .,'-".contains(it));
    is_plain && (words.count() >= 2 || is_unspaced)
}

fn is_phone(text: &str) -> bool {
    let has_variety = |digits: &str| digits.bytes().any(|digit| digit != digits.as_bytes()[2]);
    phone_digits(text).is_some_and(|it| it.len() >= FEWEST_DIGITS && has_variety(&it[2..]))
}

/// Whether it is random, and not a word such as `google` or `not_set`.
fn is_token(text: &str, shortest: usize) -> bool {
    let has_both_cases = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    text.len() >= shortest
        && !text.contains(char::is_whitespace)
        && (text.contains(char::is_numeric) || has_both_cases || text.len() >= 32)
}

fn is_password_hash(text: &str) -> bool {
    let schemes =
        ["$2a$", "$2b$", "$2y$", "$argon2", "$scrypt", "$pbkdf2", "pbkdf2_", "$P$", "$6$"];
    schemes.iter().any(|scheme| text.starts_with(scheme)) && is_token(text, 20)
}

/// The first part of an address that has a street and its number.
fn street(address: &str) -> Option<&str> {
    let is_street = |(at, line): &(usize, &str)| {
        let first = line.split(' ').next().unwrap_or_default();
        let is_postcode = *at > 0 && first.len() >= 4 && first.contains(char::is_numeric);
        let is_name = |word: &str| word.chars().count() >= 3 && !word.contains(char::is_numeric);
        let words_after_number = line.split(' ').skip_while(|it| !it.contains(char::is_numeric));
        line.len() >= 8
            && line.contains(char::is_numeric)
            && line.split(' ').any(is_name)
            && (*at == 0 || first.contains(char::is_numeric) || words_after_number.count() == 1)
            && !is_postcode
            && !UNITS.has(&first.to_lowercase())
    };
    let lines = Vec::from_iter(address.split([',', '\n', ';']).map(str::trim).take(3));
    // In `Via Roma, 12` and `14, rue de la Paix`, the number stands apart.
    let is_number = |part: &str| part.len() <= 4 && part.starts_with(char::is_numeric);
    let line = match lines[..] {
        [first, second, ..] if is_number(first) != is_number(second) && !is_street(&(0, first)) => {
            Some(&address[..range_in(address, second).end]).filter(|it| is_street(&(0, it)))
        }
        _ => None,
    };
    let line =
        line.or_else(|| lines.into_iter().enumerate().find(is_street).map(|(_, line)| line))?;
    // A town may follow with no comma.
    let mut words = line.split(' ').skip(2).filter(|_| line.starts_with(char::is_numeric));
    let last = words.find(|word| STREETS.has(&word.to_lowercase()));
    Some(last.map_or(line, |last| &line[..range_in(line, last).end]))
}

/// The public addresses in a cell. A list of proxies begins with the client.
fn ips(value: &Value, text: &str) -> impl Iterator<Item = IpAddr> {
    let packed = match value {
        Value::Int(number) => u32::try_from(*number).ok().map(|it| Ipv4Addr::from(it).into()),
        Value::Blob(bytes) => <[u8; 4]>::try_from(&bytes[..])
            .map(IpAddr::from)
            .or(<[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from))
            .ok(),
        _ => None,
    };
    let first = text.split([',', '/']).next().unwrap_or_default().trim();
    let written = first.parse().ok().or(first.parse().ok().map(|it: std::net::SocketAddr| it.ip()));
    let is_public = |address: &IpAddr| match address {
        IpAddr::V4(it) => {
            !(it.is_private() || it.is_loopback() || it.is_link_local() || it.octets()[0] == 0)
        }
        IpAddr::V6(it) => {
            !(it.is_loopback()
                || it.is_unspecified()
                || it.is_unique_local()
                || it.is_unicast_link_local())
        }
    };
    written.or(packed).map(|address| address.to_canonical()).filter(is_public).into_iter()
}

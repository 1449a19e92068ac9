//! A *guest* has an identifier and no account. Their key is that identifier, with a mark in front
//! that no account id can have.

use oblivio_core::matching::Equality;
use oblivio_core::naming::Detail;
use oblivio_core::plan::{Plan, Target};
use oblivio_core::value::{Key, Value};

use crate::stored::Identifier;

/// Part of the state's format.
const MARK: &str = "\0guest\0";
const FEWEST_DIGITS: usize = 7;

/// The key of the guest who has this identifier.
pub fn guest_key(identifier: &str) -> Value {
    Value::Text(format!("{MARK}{}", Equality::Identifier.canonical(&identifier.into()).to_text()))
}

/// The identifier in a guest's key. `None` for an account's key.
pub fn guest_of(key: &Value) -> Option<&str> {
    key.as_str()?.strip_prefix(MARK)
}

fn is_phone_number(text: &str) -> bool {
    text.chars().all(|it| it.is_ascii_digit() || "+-() ./".contains(it))
        && text.chars().filter(char::is_ascii_digit).count() >= FEWEST_DIGITS
}

/// The spelling of a guest's key by which the state knows it. It has two parts, and an account's has one.
pub fn canonical_guest(identifier: &str) -> Key {
    let equality = if is_phone_number(identifier) { Equality::Phone } else { Equality::Identifier };
    Key::of([&Value::Null, &equality.canonical(&identifier.into())])
}

/// The identifier as each kind that it has the shape of, and that a rule points at. Many people share
/// a name, a street or an IP address, so none of those names a guest.
pub fn guest_identifiers(plan: &Plan, identifier: &str) -> Vec<Identifier> {
    let fits = |target: &&Target| match Detail::of_name(target.label.trim_start_matches('@')) {
        _ if target.equality == [Equality::Phone] => is_phone_number(identifier),
        Some(Detail::Email) => identifier.contains('@'),
        None => target.label != "@name",
        Some(detail) => matches!(detail, Detail::UserName | Detail::ProviderId),
    };
    let kinds = plan.subject.identifiers.iter().map(|it| &plan.targets[it.target]);
    let kinds = kinds.filter(|target| !target.references.is_empty()).filter(fits);
    kinds.filter_map(|target| Identifier::new(&target.label, &identifier.into())).collect()
}

//! Columns that hold email addresses, in plain text or encrypted.

use heck::ToSnakeCase;

use super::ends_in;
use crate::schema::{Column, Kind};

/// Whether a column seems to hold an email address.
pub fn is_address(column: &Column) -> bool {
    let name = column.name.to_snake_case();
    let endings = ["email", "e_mail", "email_address", "emailaddress"];
    column.kind == Kind::Text && (name == "mail" || endings.iter().any(|end| ends_in(&name, end)))
}

/// Whether a column's name says that it holds an address, encrypted.
pub fn is_encrypted_address(column: &Column) -> bool {
    let name = column.name.to_snake_case();
    let has = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    has(&["email", "mail"])
        && has(&["encrypted", "ciphertext", "enc", "crypt"])
        && !has(&["iv", "salt"])
}

/// Whether text begins as what Rails, Laravel, Fernet, Vault or PGP has encrypted does.
pub fn is_ciphertext(text: &str) -> bool {
    ["{\"p\":", "eyJpdiI6", "gAAAAA", "vault:v", "-----BEGIN PGP"]
        .iter()
        .any(|start| text.starts_with(start))
}

/// Whether what should be an address is ciphertext, or a long run of Base64.
pub fn looks_encrypted(text: &str) -> bool {
    let is_base64 =
        text.trim().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-:\\".contains(&byte));
    is_ciphertext(text) || (text.len() >= 32 && is_base64)
}

//! Which names are of secrets, which no copy of a person's data may hold.

use heck::ToSnakeCase;

use super::{Detail, Words};

/// A name with any of these words in it.
const ANYWHERE: Words = Words(
    "password passwords passwd pwd passphrase passcode secret secrets token tokens salt otp totp hotp \
     nonce jwt credential credentials ciphertext encrypted crypted csrf rands apikey authtoken",
);
const ENDINGS: Words = Words(
    "hash digest pin private_key activation_key auth_key reset_key signing_key recovery_key \
     verification_code confirmation_code reset_code activation_code auth_code security_stamp \
     code_verifier session_id sessionid session_data cookie authorization cvv cvc \
     key_private secret_answer security_answer recovery_phrase seed_phrase mnemonic p256dh webhook_url feed_url \
     ical_url invite_code invitation_code invite_link invite_key join_code access_code session_state secure_identifier",
);
/// Such an ending says something about a secret, and is not the secret.
const FACTS: Words = Words(
    "at date time expires expiry expiration count type name enabled required algo algorithm scope \
     scopes changed used",
);

/// Whether a column, a member of a document or a setting with this name would hold a secret.
pub fn is_secret(name: &str) -> bool {
    let name = name.to_snake_case();
    // Some schemas run words together, as in `newpassword`.
    let is_joined = ["password", "passwd", "token", "secret"].iter().any(|it| name.ends_with(it));
    is_joined
        || Detail::of_name(&name) == Some(Detail::Secret)
        || ENDINGS.end(&name)
        || (ANYWHERE.occur_in(&name) && !FACTS.end(&name))
}

/// Text in which the name of a secret stands has one of these in it, in some letter case.
pub fn parts_of_secret_names() -> impl Iterator<Item = &'static str> {
    let last_words = ENDINGS.iter().filter_map(|name| name.split('_').find(|it| it.len() > 2));
    ANYWHERE.iter().chain(last_words).chain(["pass", "key", "codes"])
}

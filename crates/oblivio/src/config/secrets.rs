//! Settings that may name an environment variable, so that the policy need not hold a secret.

use secrecy::SecretString;

use crate::error::{Error, Result};

/// Reads a setting that is either its own value or `env:NAME`.
///
/// It fails if the variable is unset or blank. `what` describes the value in that error.
pub fn secret(setting: &str, what: &str) -> Result<SecretString> {
    let Some(name) = setting.strip_prefix("env:") else { return Ok(setting.into()) };
    match std::env::var(name.trim()) {
        Ok(value) if !value.trim().is_empty() => Ok(value.into()),
        _ => Err(Error::input(format!(
            "the environment variable {name} is not set; set it to {what}"
        ))),
    }
}

/// Whether the setting has a value here. A build server has none of the secrets.
pub(crate) fn is_set(setting: &str) -> bool {
    secret(setting, "").is_ok()
}

//! API keys.

use oblivio::ApiKey;

use super::grid;

pub fn api_keys(keys: &[ApiKey]) -> String {
    let row = |key: &ApiKey| {
        [
            key.name.clone(),
            Vec::from_iter(key.scopes.iter().map(|scope| scope.name())).join(","),
            format!("{:.0}", key.created_at),
            key.revoked_at.map(|at| format!("{at:.0}")).unwrap_or_default(),
        ]
    };
    match keys.is_empty() {
        true => "There are no keys; `oblivio key create` makes one.".to_owned(),
        false => grid(
            ["name", "scopes", "created", "revoked"],
            [false; 4],
            keys.iter().map(row).collect(),
        ),
    }
}

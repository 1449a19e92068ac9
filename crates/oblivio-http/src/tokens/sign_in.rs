//! When a token's user last proved who they are. An issuer renews `iat` for as long as a session lasts.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value};

use super::unix_time;

/// The latest proof that the claims tell of. Only a token that tells of none counts from `issued_at`:
/// one whose claim cannot be read, or says "never", has no such time.
pub(super) fn time(claims: &Map<String, Value>, issued_at: Option<Timestamp>) -> Option<Timestamp> {
    // A guest at Supabase has nothing to prove it with, and could never sign in again.
    if claims.get("is_anonymous").is_some_and(|is_guest| is_guest == true) {
        return issued_at;
    }
    let given = |name: &str| claims.get(name).filter(|claim| !claim.is_null());
    let told = [
        given("auth_time").map(seconds),
        given("fva").map(|ages| by_factors(ages, issued_at)),
        given("amr").and_then(by_methods),
    ];
    told.into_iter().flatten().max().unwrap_or(issued_at)
}

/// Some issuers write every claim as text.
fn seconds(claim: &Value) -> Option<Timestamp> {
    unix_time(claim.as_f64().or_else(|| claim.as_str()?.parse().ok())?)
}

/// Clerk gives the minutes since the first and the second factor were verified, or -1 for never.
fn by_factors(ages: &Value, issued_at: Option<Timestamp>) -> Option<Timestamp> {
    let minutes = ages.as_array()?.iter().filter_map(Value::as_u64).min()?;
    issued_at?.checked_sub(SignedDuration::from_mins(u32::try_from(minutes).ok()?.into())).ok()
}

/// Supabase gives each method with its time. Other issuers give only names, which tell nothing.
fn by_methods(methods: &Value) -> Option<Option<Timestamp>> {
    let methods = methods.as_array().filter(|methods| methods.iter().any(Value::is_object))?;
    let proofs = methods.iter().filter(|method| method["method"] != "token_refresh");
    Some(proofs.filter_map(|method| seconds(&method["timestamp"])).max())
}

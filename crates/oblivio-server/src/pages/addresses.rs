//! The ways in which one mailbox can be written.

use url::quirks;

/// The address, and the same mailbox with its host in the other form, as `münchen` is `xn--mnchen-3ya`.
pub(super) fn spellings(address: &str) -> Vec<String> {
    let (name, host) = address.rsplit_once('@').unwrap_or_default();
    let other = if host.is_ascii() {
        quirks::domain_to_unicode(host)
    } else {
        quirks::domain_to_ascii(host)
    };
    let other =
        (!other.is_empty() && !other.eq_ignore_ascii_case(host)).then(|| format!("{name}@{other}"));
    [address.to_owned()].into_iter().chain(other).collect()
}

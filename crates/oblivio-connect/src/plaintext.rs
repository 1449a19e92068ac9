//! Keeps connections without TLS off the internet, since they carry credentials and people's ids.

use std::io;
use std::net::{IpAddr, SocketAddr};

use oblivio_core::network::is_public;

/// Why there is no address to connect to.
pub(crate) enum Unusable {
    /// The host has only public ones.
    Public,
    Unresolved(io::Error),
}

/// Whether `host` is an address, and a public one. An IPv6 address may be in brackets.
pub(crate) fn is_public_literal(host: &str) -> bool {
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(is_public)
}

/// Those of the host's addresses that are not public. Connect to these and not to the name, which
/// could resolve differently a second time.
pub(crate) async fn private_addresses(host: &str, port: u16) -> Result<Vec<SocketAddr>, Unusable> {
    only_private(tokio::net::lookup_host((host, port)).await.map_err(Unusable::Unresolved)?)
}

/// A machine on a private network often has a public IPv6 address too, so one of each will do.
fn only_private(addresses: impl Iterator<Item = SocketAddr>) -> Result<Vec<SocketAddr>, Unusable> {
    let (public, private): (Vec<_>, Vec<_>) = addresses.partition(|it| is_public(it.ip()));
    if private.is_empty() && !public.is_empty() { Err(Unusable::Public) } else { Ok(private) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_reached_only_at_its_private_addresses() {
        let [public, private]: [SocketAddr; 2] =
            ["[2001:db8::1]:80", "172.18.0.2:80"].map(|text| text.parse().unwrap());
        assert!(matches!(only_private([public].into_iter()), Err(Unusable::Public)));
        assert_eq!(only_private([public, private].into_iter()).ok(), Some(vec![private]));
    }
}

//! Which addresses are reached across the internet, where a connection needs TLS.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Whether what is sent to `address` may cross a network that the operator does not control.
///
/// Only this machine and the ranges that private networks use are not public. Any other range is,
/// the ones kept for documentation included: in doubt, the connection is protected.
pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !is_private_v4(address),
        IpAddr::V6(address) => !is_private_v6(address),
    }
}

fn is_private_v4(address: Ipv4Addr) -> bool {
    match address.octets() {
        // "This network": a connection to 0.0.0.0 reaches this machine.
        [0, ..] => true,
        // Shared address space, which Tailscale and many Kubernetes clusters use.
        [100, 64..=127, ..] => true,
        // Never routed on the internet, and so taken by container networks and service meshes.
        [198, 18..=19, ..] | [240..=255, ..] => true,
        _ => address.is_loopback() || address.is_private() || address.is_link_local(),
    }
}

fn is_private_v6(address: Ipv6Addr) -> bool {
    address.is_loopback()
        || address.is_unspecified()
        || address.is_unique_local()
        || address.is_unicast_link_local()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_and_private_networks_are_not_public() {
        let private = "127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 \
            169.254.0.7 100.64.0.1 100.127.255.255 198.19.0.1 240.0.0.1 \
            ::1 :: fd12::1 fe80::1 ::ffff:10.0.0.1";
        let public = "192.0.2.1 203.0.113.9 11.0.0.1 172.15.0.1 172.32.0.1 100.63.0.1 100.128.0.1 \
            2001:db8::1 ::ffff:203.0.113.9 64:ff9b::cb00:7109";
        for (addresses, expected) in [(private, false), (public, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }
}

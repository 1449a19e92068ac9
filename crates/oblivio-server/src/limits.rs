//! Rate limits, and who a client is. Each process counts for itself.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};

use axum::http::{Extensions, HeaderMap};
use ipnet::IpNet;
use oblivio::server::ServerPolicy;
use oblivio_http::{Limit, Peer, Quota};

/// How many seconds' worth of a key's requests may come at once.
const BURST: NonZeroU32 = NonZeroU32::new(5).unwrap();
const WITHOUT_KEY: Quota =
    Quota::per_second(NonZeroU32::new(5).unwrap()).allow_burst(NonZeroU32::new(300).unwrap());

pub(crate) struct Limits {
    /// By API key.
    pub key: Limit,
    /// By client, for requests that come with no good API key.
    pub anonymous: Limit,
    /// By client, for addresses given to the deletion page.
    pub form: Limit,
    /// By address, for mails.
    mail: Limit,
    /// By a hash of the address, how many of the mails that were counted could not be sent.
    unsent: Mutex<HashMap<u64, u32>>,
    hasher: RandomState,
}

impl Limits {
    pub fn new(policy: &ServerPolicy) -> Self {
        let per_key = policy.serve.per_key;
        Self {
            key: Limit::new(Quota::per_second(per_key).allow_burst(per_key.saturating_mul(BURST))),
            anonymous: Limit::new(WITHOUT_KEY),
            form: Limit::new(Quota::per_hour(policy.page.per_client)),
            mail: Limit::new(Quota::per_hour(policy.page.per_address)),
            unsent: Mutex::default(),
            hasher: RandomState::new(),
        }
    }

    /// Whether the address may get one more mail.
    pub fn take_mail(&self, address: &str) -> bool {
        let mut unsent = self.unsent.lock().unwrap_or_else(PoisonError::into_inner);
        match unsent.remove(&self.hasher.hash_one(address)) {
            Some(count @ 2..) => drop(unsent.insert(self.hasher.hash_one(address), count - 1)),
            Some(_) => {}
            None => return self.mail.take(address).is_ok(),
        }
        true
    }

    /// A mail that was not sent does not count.
    pub fn give_back_mail(&self, address: &str) {
        let mut unsent = self.unsent.lock().unwrap_or_else(PoisonError::into_inner);
        *unsent.entry(self.hasher.hash_one(address)).or_default() += 1;
    }

    /// Forgets those whose allowance is whole again.
    pub fn tidy(&self) {
        for limit in [&self.key, &self.anonymous, &self.form, &self.mail] {
            limit.tidy();
        }
    }
}

/// The nearest address on a request's way that is not a proxy's. Of version 6, only its network.
pub(crate) fn client(
    extensions: &Extensions,
    headers: &HeaderMap,
    proxies: &[IpNet],
) -> Option<IpAddr> {
    let mut client = extensions.get::<Peer>()?.0.ip().to_canonical();
    let lists = headers.get_all("x-forwarded-for").iter().rev();
    let hops = lists.flat_map(|list| list.as_bytes().rsplit(|byte| *byte == b','));
    for hop in hops.map(|hop| String::from_utf8_lossy(hop.trim_ascii())) {
        match hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|hop| hop.ip())) {
            Ok(hop) if proxies.iter().any(|proxy| proxy.contains(&client)) => {
                client = hop.to_canonical()
            }
            _ => break,
        }
    }
    Some(match client {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    })
}

#[cfg(test)]
mod tests {
    use axum::http::Request;

    use super::*;

    fn client_of(peer: &str, forwarded: &str) -> String {
        let request = Request::builder().extension(Peer(peer.parse().unwrap()));
        let request = request.header("x-forwarded-for", forwarded).body(()).unwrap();
        client(request.extensions(), request.headers(), &["10.0.0.0/8".parse().unwrap()])
            .unwrap()
            .to_string()
    }

    #[test]
    fn only_a_proxy_is_believed_about_the_hop_before_it() {
        assert_eq!(client_of("192.0.2.1:1", "192.0.2.2"), "192.0.2.1");
        assert_eq!(client_of("10.0.0.1:1", "192.0.2.9, 192.0.2.2:5000, 10.0.0.2"), "192.0.2.2");
        assert_eq!(client_of("[::ffff:10.0.0.1]:1", "192.0.2.2"), "192.0.2.2");
        assert_eq!(client_of("10.0.0.1:1", "192.0.2.9, unknown"), "10.0.0.1");
    }

    #[test]
    fn a_network_of_version_6_is_one_client() {
        assert_eq!(client_of("[2001:db8:0:1:2:3:4:5]:1", ""), "2001:db8:0:1::");
    }
}

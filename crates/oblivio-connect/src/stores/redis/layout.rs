//! Which server holds which keys.

use std::collections::BTreeSet;

use redis::{FromRedisValue, Value};

use super::node::{Address, Nodes, Role, malformed};
use crate::{Error, Result};

const SLOTS: u16 = 16384;

/// The last slot of each range and its primary, in order and without gaps. A server that is not
/// part of a cluster has them all.
#[derive(PartialEq, Eq)]
pub(super) struct Layout(Vec<(u16, Address)>);

impl Layout {
    /// As it is now.
    pub async fn read(nodes: &Nodes) -> Result<Self> {
        let (mut node, role) = nodes.identify(&Address::Given).await?;
        if !matches!(role, Role::ClusterPrimary | Role::ClusterReplica) {
            return Ok(Self(vec![(SLOTS - 1, Address::Given)]));
        }
        let rows: Vec<Vec<Value>> = nodes.ask(&mut node, &["CLUSTER", "SLOTS"]).await?;
        let ranges: Option<Vec<_>> = rows.iter().map(|row| range(nodes, row)).collect();
        let mut ranges = ranges.ok_or_else(malformed)?;
        ranges.sort();
        let follows = |next, (first, last, _): &(u16, u16, Address)| {
            (next == *first).then(|| last.saturating_add(1))
        };
        if ranges.iter().try_fold(0, follows) != Some(SLOTS) {
            return Err(Error::outage("some of the cluster's slots have no primary; repair it"));
        }
        Ok(Self(ranges.into_iter().map(|(_, last, primary)| (last, primary)).collect()))
    }

    /// Each once.
    pub fn primaries(&self) -> BTreeSet<Address> {
        self.0.iter().map(|(_, primary)| primary.clone()).collect()
    }

    pub fn owner(&self, key: &[u8]) -> &Address {
        let slot = slot(key);
        &self.0[self.0.partition_point(|(last, _)| *last < slot)].1
    }

    /// Fails if keys may have moved since this was read. One that goes to a node which was already
    /// scanned is seen on neither.
    pub async fn ensure_unchanged(&self, nodes: &Nodes) -> Result<()> {
        for address in self.primaries() {
            if has_slots_in_transit(nodes, &address).await? {
                return Err(moving());
            }
        }
        if *self == Self::read(nodes).await? { Ok(()) } else { Err(moving()) }
    }
}

/// Only a node's own answer shows them, as `[slot->-node]` or `[slot-<-node]`.
pub(super) async fn has_slots_in_transit(nodes: &Nodes, address: &Address) -> Result<bool> {
    if *address == Address::Given {
        return Ok(false);
    }
    let mut node = nodes.primary(address).await?;
    let lines: String = nodes.ask(&mut node, &["CLUSTER", "NODES"]).await?;
    Ok(lines.contains("->-") || lines.contains("-<-"))
}

/// The failure while a cluster changes its layout.
pub(super) fn moving() -> Error {
    Error::outage("the cluster is moving keys between nodes; run again when it has finished")
}

fn range(nodes: &Nodes, row: &[Value]) -> Option<(u16, u16, Address)> {
    let [first, last, Value::Array(primary), ..] = row else { return None };
    let [host, port, ..] = primary.as_slice() else { return None };
    let number = |value| u16::from_redis_value_ref(value).ok();
    let host = Option::<String>::from_redis_value_ref(host).ok()?.unwrap_or_default();
    Some((number(first)?, number(last)?, nodes.announced(&Address::Given, &host, number(port)?)))
}

/// CRC-16/XMODEM of the key's `{tag}`, or of the whole key. The client keeps its own private.
fn slot(key: &[u8]) -> u16 {
    let tag = key.iter().position(|byte| *byte == b'{').and_then(|open| {
        let rest = &key[open + 1..];
        rest.iter().position(|byte| *byte == b'}').map(|close| &rest[..close])
    });
    let shift = |crc: u16, _| if crc & 0x8000 == 0 { crc << 1 } else { (crc << 1) ^ 0x1021 };
    let bytes = tag.filter(|tag| !tag.is_empty()).unwrap_or(key).iter();
    bytes.fold(0, |crc, byte| (0..8).fold(crc ^ (u16::from(*byte) << 8), shift)) % SLOTS
}

#[cfg(test)]
mod tests {
    use redis::cluster_routing::Slot;

    use super::*;

    #[test]
    fn slots_are_those_of_the_client_library() {
        for key in ["", "123456789", "a{b}c", "a{}{b}", "{{a}}", "a}b{c", "{a}{b}", "日本"] {
            assert_eq!(Slot::new(slot(key.as_bytes())), Some(Slot::for_key(key)), "{key}");
        }
    }
}

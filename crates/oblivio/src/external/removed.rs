//! Counts an object as erased once, when a look after its removal has not found it.

use std::collections::HashMap;

use oblivio_connect::stores::Object;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A case's record is rewritten at every change, so it names no more objects than this.
const MOST_KEPT: usize = 10_000;

/// What a case has asked a store or a provider to remove, without having seen it gone.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Unconfirmed {
    pub digests: Vec<u64>,
    /// How many more there are. They count only if none of the others is found again.
    more: u64,
}

/// The same for the parties of one sweep, by their positions.
#[derive(Default)]
pub(super) struct Removed {
    /// Removed before the look that is under way.
    earlier: HashMap<u64, usize>,
    more: HashMap<usize, u64>,
    /// Removed during it.
    latest: HashMap<u64, usize>,
}

/// Stands for an object, or for a user with the id `key`.
pub(super) fn digest(key: &str, handle: &str) -> u64 {
    let digest = Sha256::new().chain_update(key).chain_update([0]).chain_update(handle).finalize();
    u64::from_be_bytes(std::array::from_fn(|at| digest[at]))
}

impl Removed {
    /// Goes on from what an earlier try left.
    pub fn resume(&mut self, party: usize, unconfirmed: Unconfirmed) {
        self.earlier.extend(unconfirmed.digests.into_iter().map(|digest| (digest, party)));
        self.more.insert(party, unconfirmed.more);
    }

    pub fn saw(&mut self, object: &Object) {
        if let Some(party) = self.earlier.remove(&digest(&object.key, &object.handle)) {
            self.more.remove(&party);
        }
    }

    /// Before the call, since the object may be gone even if no answer comes.
    pub fn will_remove(&mut self, object: &Object, party: usize) {
        self.latest.insert(digest(&object.key, &object.handle), party);
    }

    pub fn stays(&mut self, object: &Object) {
        self.latest.remove(&digest(&object.key, &object.handle));
    }

    /// Ends a look that went through the whole store. Gives parties, and how many objects are gone.
    pub fn confirm(&mut self) -> impl Iterator<Item = (usize, u64)> + use<> {
        let gone = std::mem::replace(&mut self.earlier, std::mem::take(&mut self.latest));
        gone.into_values().map(|party| (party, 1)).chain(std::mem::take(&mut self.more))
    }

    /// What the next try must look for.
    pub fn into_unconfirmed(mut self) -> HashMap<usize, Unconfirmed> {
        let mut all = HashMap::<_, Unconfirmed>::new();
        self.earlier.extend(self.latest);
        for (digest, party) in self.earlier {
            let own = all.entry(party).or_default();
            if own.digests.len() < MOST_KEPT { own.digests.push(digest) } else { own.more += 1 }
        }
        for (party, more) in self.more {
            all.entry(party).or_default().more += more;
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_objects_than_a_case_names_count_only_if_none_is_found_again() {
        let objects = Vec::from_iter((0..MOST_KEPT + 5).map(|n| Object::new(n.to_string())));
        let gone_after = |found: &[Object]| {
            let (mut first, mut second) = (Removed::default(), Removed::default());
            objects.iter().for_each(|object| first.will_remove(object, 0));
            second.resume(0, first.into_unconfirmed().remove(&0).unwrap());
            found.iter().for_each(|object| second.saw(object));
            second.confirm().map(|(_, count)| count).sum::<u64>()
        };
        assert_eq!([gone_after(&[]), gone_after(&objects)], [objects.len() as u64, 0]);
    }
}

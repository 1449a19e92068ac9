//! Counts an object as erased once, when a look after its removal has not found it.

use std::collections::HashMap;

use oblivio_connect::stores::Object;
use sha2::{Digest, Sha256};

use crate::case::Unconfirmed;

/// A case's record is rewritten at every change, so it names no more objects than this.
const MOST_KEPT: usize = 10_000;

/// The same for the accounts of one visit, by their positions.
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
    pub fn resume(&mut self, account: usize, unconfirmed: Unconfirmed) {
        self.earlier.extend(unconfirmed.digests.into_iter().map(|digest| (digest, account)));
        self.more.insert(account, unconfirmed.more);
    }

    pub fn saw(&mut self, object: &Object) {
        if let Some(account) = self.earlier.remove(&digest(&object.key, &object.handle)) {
            self.more.remove(&account);
        }
    }

    /// Before the call, since the object may be gone even if no answer comes.
    pub fn will_remove(&mut self, object: &Object, account: usize) {
        self.latest.insert(digest(&object.key, &object.handle), account);
    }

    pub fn stays(&mut self, object: &Object) {
        self.latest.remove(&digest(&object.key, &object.handle));
    }

    /// Ends a look that went through the whole store. Gives accounts, and how many objects are
    /// gone.
    pub fn confirm(&mut self) -> impl Iterator<Item = (usize, u64)> + use<> {
        let gone = std::mem::replace(&mut self.earlier, std::mem::take(&mut self.latest));
        gone.into_values().map(|account| (account, 1)).chain(std::mem::take(&mut self.more))
    }

    /// What the next try must look for.
    pub fn into_unconfirmed(mut self) -> HashMap<usize, Unconfirmed> {
        let mut all = HashMap::<_, Unconfirmed>::new();
        self.earlier.extend(self.latest);
        for (digest, account) in self.earlier {
            let own = all.entry(account).or_default();
            if own.digests.len() < MOST_KEPT { own.digests.push(digest) } else { own.more += 1 }
        }
        for (account, more) in self.more {
            all.entry(account).or_default().more += more;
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

//! Turns a seed into a database, a policy, subjects to erase and the result that must follow.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;

use super::database::{ACCOUNTS, Database, RowId};
use super::erase::{Counts, Erasure, World};
use super::features::{self, Feature};
use super::generate::generate;
use super::policy::Policy;

/// Enough rows for several batches of two.
const LEAST_ROWS_AFFECTED: u64 = 10;

/// Far more than the rarest feature takes. Past this, the generator has lost the feature.
const MOST_DRAWS: usize = 20_000;

/// One test, complete with its answer.
pub struct Scenario {
    /// What this seed was made to show. It shows much else by chance.
    pub feature: Feature,
    pub before: Database,
    pub policy: Policy,
    /// The accounts to erase, in the order of the command.
    pub subjects: Vec<RowId>,
    /// Whether any of them is refused.
    pub refused: bool,
    pub counts: BTreeMap<String, Counts>,
    pub after: Database,
}

impl Scenario {
    /// As [`Scenario::new`], but drawn only once for all the tests of a process.
    pub fn shared(seed: u64) -> Arc<Self> {
        static DRAWN: Mutex<BTreeMap<u64, Arc<Scenario>>> = Mutex::new(BTreeMap::new());
        let mut drawn = DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(drawn.entry(seed).or_insert_with(|| Arc::new(Self::new(seed))))
    }

    /// Draws until an erasure shows the seed's feature and has only one right result.
    pub fn new(seed: u64) -> Self {
        let features = features::all();
        let feature = features[(seed % features.len() as u64) as usize];
        let mut rng = Rng::with_seed(seed);
        for _ in 0..MOST_DRAWS {
            let (db, policy) = generate(&mut rng);
            let world = World::new(&db, &policy);
            for subjects in commands(&mut rng, &db, feature.group) {
                if let Ok(erasure) = world.erase(&subjects)
                    && shows(&erasure, &feature)
                {
                    return Self {
                        feature,
                        before: db.clone(),
                        policy: policy.clone(),
                        subjects,
                        refused: feature.refusal,
                        counts: erasure.counts,
                        after: erasure.after,
                    };
                }
            }
        }
        panic!("seed {seed}: no draw shows \"{}\"", feature.name);
    }

    /// The subjects' keys, as the command line takes them.
    pub fn keys(&self) -> Vec<String> {
        let key = |&subject: &RowId| self.before.key(subject)[0].text();
        self.subjects.iter().filter_map(key).collect()
    }
}

/// The lists of subjects to try: one that starts with each account.
fn commands(rng: &mut Rng, db: &Database, group: bool) -> Vec<Vec<RowId>> {
    let mut accounts: Vec<_> = db.rows(ACCOUNTS).collect();
    rng.shuffle(&mut accounts);
    let size = if group { rng.usize(2..=3) } else { 1 };
    let from = |first| accounts.iter().copied().cycle().skip(first).take(size);
    (0..accounts.len()).map(|i| from(i).collect()).collect()
}

fn shows(erasure: &Erasure<'_>, feature: &Feature) -> bool {
    let counts = erasure.counts.values();
    let affected: u64 = counts.map(|c| c.deleted + c.detached + c.kept).sum();
    let lone_refusal = feature.refusal && !feature.group;
    erasure.refusals.is_empty() != feature.refusal
        && (lone_refusal || affected >= LEAST_ROWS_AFFECTED)
        && (feature.shown_by)(erasure)
}

//! What every store must do. A kind implements [`Harness`] and says `contract!(ItsHarness);`.

use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};
use oblivio_connect::stores::{Object, Removal, Store, Target};

use crate::drive::{block_on, erase, find, read};

/// An empty place of one test's own, and ways to fill and read it that do not use the store.
pub trait Harness: Sized {
    /// Whether the store has [`Store::list`].
    const LISTS: bool = false;

    /// `None` skips the test, where the server is not installed.
    fn start() -> Result<Option<Self>>;

    /// The store on this place.
    fn open(&self) -> Result<Box<dyn Store>>;

    /// Stores that can be opened but not used: the place is missing, or the credentials are wrong.
    fn broken(&self) -> Result<Vec<Box<dyn Store>>>;

    /// Makes an object for each key. In a search index a key comes once for each of its documents.
    fn put(&self, keys: &[String]) -> Result<()>;

    /// The key of each object that is there, in any order.
    fn keys(&self) -> Result<Vec<String>>;

    /// The key of an owner's `n`th object. In a search index it is `field=owner`, whatever `n`.
    fn key(&self, owner: &str, n: usize) -> String {
        format!("users/{owner}/{n}")
    }

    /// All of an owner's objects. In a search index it is `Target::key("field=owner")`.
    fn target(&self, owner: &str) -> Target {
        Target::prefix(format!("users/{owner}/"))
    }

    /// Whether this owner can have objects at all. In a folder, `..` cannot.
    fn can_hold(&self, _owner: &str) -> bool {
        true
    }
}

/// The whole suite, as tests of the module that says it.
macro_rules! contract {
    ($harness:ty) => {
        $crate::contract::contract!(
            $harness:
            user_10_survives_user_1,
            paging_goes_past_1000_objects_while_they_are_removed,
            an_exact_key_spares_the_keys_that_begin_with_it,
            many_targets_take_only_their_own,
            no_character_is_special,
            removing_twice_succeeds,
            a_missing_place_or_wrong_credentials_fail_and_name_no_key,
            checking_and_finding_change_nothing,
            a_listing_is_in_order_and_has_times
        );
    };
    ($harness:ty: $($test:ident),+) => {$(
        #[test]
        fn $test() -> anyhow::Result<()> {
            let place = <$harness as $crate::contract::Harness>::start()?;
            place.map_or(Ok(()), |place| $crate::contract::$test(&place))
        }
    )+};
}
pub(crate) use contract;

fn sorted(mut keys: Vec<String>) -> Vec<String> {
    keys.sort();
    keys
}

fn keys_of(objects: &[Object]) -> Vec<String> {
    objects.iter().map(|object| object.key.clone()).collect()
}

fn owned(place: &impl Harness, owners: &[&str], each: usize) -> Vec<String> {
    owners.iter().flat_map(|owner| (0..each).map(|n| place.key(owner, n))).collect()
}

fn shape(place: &impl Harness) -> String {
    let target = place.target("{}");
    target.text + if target.is_prefix { "*" } else { "" }
}

/// Puts both lists, erases, and holds that just `going` was found and just `staying` is left.
fn erases(
    place: &impl Harness,
    targets: &[Target],
    going: Vec<String>,
    staying: Vec<String>,
) -> Result<()> {
    place.put(&[&going[..], &staying].concat())?;
    let store = place.open()?;
    assert_eq!(sorted(keys_of(&erase(&*store, targets)?)), sorted(going));
    assert_eq!(sorted(place.keys()?), sorted(staying));
    assert_eq!(find(&*store, targets)?, []);
    Ok(())
}

pub fn user_10_survives_user_1(place: &impl Harness) -> Result<()> {
    let staying = owned(place, &["10", "11", "01", "21", "1.5", "2"], 3);
    erases(place, &[place.target("1")], owned(place, &["1"], 3), staying)
}

pub fn paging_goes_past_1000_objects_while_they_are_removed(place: &impl Harness) -> Result<()> {
    let staying = owned(place, &["0", "10"], 5);
    erases(place, &[place.target("1")], owned(place, &["1"], 2100), staying)
}

pub fn an_exact_key_spares_the_keys_that_begin_with_it(place: &impl Harness) -> Result<()> {
    let key = place.key("1", 1);
    let staying = ["0", ".png", "-small"].map(|end| format!("{key}{end}")).to_vec();
    erases(place, &[Target::key(&key), Target::key(place.key("2", 1))], vec![key], staying)
}

pub fn many_targets_take_only_their_own(place: &impl Harness) -> Result<()> {
    let (mut targets, mut going, mut staying) = (Vec::new(), Vec::new(), Vec::new());
    for n in 0..1600 {
        let owner = n.to_string();
        let key = place.key(&owner, 0);
        match n % 8 {
            0 => staying.push(key),
            1 => targets.push(Target::key(key)),
            2 => {
                targets.push(place.target(&owner));
                going.push(key);
            }
            _ => {
                targets.push(Target::key(&key));
                going.push(key);
            }
        }
    }
    erases(place, &targets, going, staying)
}

pub fn no_character_is_special(place: &impl Harness) -> Result<()> {
    let odd = [
        "*", "?", "a*", "a?c", "[ab]", "{a,b}", "a\\b", "a b", " a", "a ", "a+c", "%41", "100%",
        "a&amp;b", "a&b", "<a>", "a\"b", "a'b", "a#b", "a=b", "é", "日本", "🙂", "..", "a..b", ".",
    ];
    // What those would match if they were read as a pattern, decoded, trimmed or resolved.
    let plain = ["a", "b", "c", "A", "ab", "abc", "a c", "a+b", "e", "100", "a%20b"];
    let held: Vec<_> = odd.into_iter().filter(|owner| place.can_hold(owner)).collect();
    let staying = owned(place, &plain, 1);
    let prefixes: Vec<_> = held.iter().map(|owner| place.target(owner)).collect();
    erases(place, &prefixes, owned(place, &held, 2), staying.clone())?;

    // One at a time, since a store may take another way for a lone target.
    let store = place.open()?;
    place.put(&owned(place, &held, 1))?;
    for owner in odd {
        let key = place.key(owner, 0);
        let erased = erase(&*store, &[Target::key(&key)]);
        if place.can_hold(owner) {
            assert_eq!(keys_of(&erased?), [key]);
        } else {
            assert_eq!(erased.unwrap_or_default(), []);
            assert_eq!(erase(&*store, &[place.target(owner)]).unwrap_or_default(), []);
        }
    }
    assert_eq!(sorted(place.keys()?), sorted(staying));
    Ok(())
}

pub fn removing_twice_succeeds(place: &impl Harness) -> Result<()> {
    place.put(&owned(place, &["1", "2"], 2))?;
    let store = place.open()?;
    let objects = find(&*store, &[place.target("1")])?;
    assert_eq!(objects.len(), 2);
    for _ in 0..2 {
        let removals = block_on(store.remove(&objects, "twice"))?;
        assert!(matches!(removals[..], [Removal::Done, Removal::Done]), "{removals:?}");
        assert_eq!(sorted(place.keys()?), owned(place, &["2"], 2));
    }
    assert!(block_on(store.remove(&[], "nothing"))?.is_empty());
    assert_eq!(sorted(place.keys()?), owned(place, &["2"], 2));
    Ok(())
}

pub fn a_missing_place_or_wrong_credentials_fail_and_name_no_key(
    place: &impl Harness,
) -> Result<()> {
    let keys = owned(place, &["zelda"], 1);
    place.put(&keys)?;
    let objects = find(&*place.open()?, &[place.target("zelda")])?;
    let broken = place.broken()?;
    ensure!(!broken.is_empty(), "the harness has no broken store");
    for store in broken {
        let mut errors = vec![block_on(store.check(&[shape(place)])).unwrap_err().to_string()];
        for target in [place.target("zelda"), Target::key(&keys[0])] {
            errors.push(find(&*store, &[target]).unwrap_err().to_string());
        }
        errors.push(match block_on(store.remove(&objects, "broken")).as_deref() {
            Err(error) | Ok([Removal::Failed(error)]) => error.to_string(),
            Ok(removals) => panic!("a broken store answered {removals:?}"),
        });
        if let Some(pages) = store.list(&place.target("zelda").text, "") {
            errors.push(read(pages).unwrap_err().to_string());
        }
        for error in errors {
            assert!(!error.contains("zelda") && !error.contains("://"), "{error}");
        }
    }
    assert_eq!(place.keys()?, keys);
    Ok(())
}

pub fn checking_and_finding_change_nothing(place: &impl Harness) -> Result<()> {
    let keys = owned(place, &["1", "{}"], 2);
    place.put(&keys)?;
    let store = place.open()?;
    block_on(store.check(&[shape(place)]))?;
    assert_eq!(find(&*store, &[place.target("1")])?.len(), 2);
    assert_eq!(find(&*store, &[])?, []);
    assert_eq!(sorted(place.keys()?), keys);
    Ok(())
}

pub fn a_listing_is_in_order_and_has_times<H: Harness>(place: &H) -> Result<()> {
    let store = place.open()?;
    assert_eq!(store.list("", "").is_some(), H::LISTS);
    if !H::LISTS {
        return Ok(());
    }
    // `-` and `.` come before `/`, and `0` after it, which a walk of folders can get wrong.
    let mut keys = owned(place, &["1", "1-a", "1.a", "10", "2", "é"], 2);
    keys.extend(owned(place, &["3"], 1010));
    keys.sort();
    let before = Timestamp::now() - SignedDuration::from_secs(2);
    place.put(&keys)?;

    let list = |prefix, after| read(store.list(prefix, after).expect("it lists"));
    let all = list("", "")?;
    assert_eq!(keys_of(&all), keys);
    let now = Timestamp::now();
    assert!(all.iter().all(|object| object.modified.is_some_and(|at| before <= at && at <= now)));

    let (own, absent) = (place.target("1").text, format!("{}x", keys[2]));
    for prefix in ["", &own, &own[..own.len() - 1]] {
        for after in ["", "a", &keys[0], &keys[4], &absent, &keys[1000], "zz"] {
            let is_wanted = |key: &&String| key.starts_with(prefix) && key.as_str() > after;
            let wanted: Vec<_> = keys.iter().filter(is_wanted).cloned().collect();
            assert_eq!(keys_of(&list(prefix, after)?), wanted, "{prefix:?} after {after:?}");
        }
    }

    block_on(store.remove(&all[..3], "orphans"))?;
    assert_eq!(sorted(place.keys()?), keys[3..]);
    Ok(())
}

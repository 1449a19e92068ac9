//! The `s3` store on SeaweedFS and on Miniflare.

use anyhow::Result;
use oblivio_connect::stores::{Store, Target};
use oblivio_testkit::{Bucket, Miniflare, SeaweedFs, slow_suites_enabled};

use crate::contract::Harness;
use crate::drive::{erase, open};

mod seaweedfs {
    crate::contract::contract!(super::Seaweed:
        user_10_survives_user_1,
        an_exact_key_spares_the_keys_that_begin_with_it,
        no_character_is_special,
        removing_twice_succeeds,
        a_missing_place_or_wrong_credentials_fail_and_name_no_key
    );
}

mod miniflare {
    crate::contract::contract!(super::Other<false>:
        user_10_survives_user_1,
        an_exact_key_spares_the_keys_that_begin_with_it,
        no_character_is_special,
        removing_twice_succeeds,
        a_missing_place_or_wrong_credentials_fail_and_name_no_key
    );
}

struct Other<const IS_SEAWEED: bool>(Bucket);

type Seaweed = Other<true>;

impl<const IS_SEAWEED: bool> Harness for Other<IS_SEAWEED> {
    fn start() -> Result<Option<Self>> {
        let bucket = match IS_SEAWEED {
            true => SeaweedFs::shared()?.map(Bucket::on_seaweedfs),
            false => Miniflare::shared()?.map(Bucket::on_miniflare),
        };
        Ok(bucket.transpose()?.map(Self))
    }

    fn open(&self) -> Result<Box<dyn Store>> {
        open("s3", self.0.settings())
    }

    fn broken(&self) -> Result<Vec<Box<dyn Store>>> {
        let mut settings = self.0.settings();
        settings["secret_access_key"] = "wrong".into();
        Ok(vec![open("s3", settings)?])
    }

    fn put(&self, keys: &[String]) -> Result<()> {
        self.0.put(keys)
    }

    fn keys(&self) -> Result<Vec<String>> {
        self.0.keys()
    }

    /// SeaweedFS turns a backslash into a slash.
    fn can_hold(&self, owner: &str) -> bool {
        !(matches!(owner, "." | "..") || (IS_SEAWEED && owner.contains('\\')))
    }
}

#[test]
fn keys_that_seaweedfs_lists_after_a_large_folder_are_found() -> Result<()> {
    let Some(place) = Seaweed::start()? else { return Ok(()) };
    let going = Vec::from_iter((0..20).map(|n| format!("u/1-{n:02}.png")));
    place.put(&Vec::from_iter((0..1010).map(|n| format!("u/1/{n}"))))?;
    place.put(&[&going[..], &["u/2".to_owned()]].concat())?;
    let mut targets = Vec::from_iter(going.iter().map(Target::key));
    targets.push(Target::key("u/2"));
    assert_eq!(erase(&*place.open()?, &targets)?.len(), 21);
    Ok(())
}

#[test]
fn uploads_on_every_page_of_seaweedfs_are_found() -> Result<()> {
    if !slow_suites_enabled() {
        return Ok(());
    }
    let Some(place) = Seaweed::start()? else { return Ok(()) };
    let keys = Vec::from_iter((0..1100).map(|n| format!("u/{}/a +{n}", n % 22)));
    place.0.begin_uploads(&keys)?;
    let targets = Vec::from_iter((0..20).map(|n| Target::prefix(format!("u/{n}/"))));
    assert_eq!(erase(&*place.open()?, &targets)?.len(), 1000);
    assert_eq!(place.0.uploads()?.len(), 100);
    Ok(())
}

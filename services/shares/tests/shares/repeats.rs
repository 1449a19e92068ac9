//! A publish that is sent again with its key.

use anyhow::Result;
use oblivio_shares::{Author, Draft};
use serde_json::{Value, json};

use crate::world::{ADA, BOB, everywhere};

const KEY: &str = "7d0f6c1e-52b1-4a57-9c0e-3f4f1b6a8e21";

fn keyed(title: &str) -> Value {
    json!({ "title": title, "body": "", "key": KEY })
}

#[test]
fn a_repeat_gets_the_same_share_and_neither_changes_it_nor_brings_it_back() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish_this(ADA, keyed("Engines"))?;
        let his = app.publish_this(BOB, keyed("Bob's"))?;
        assert_ne!(slug, his, "a key belongs to its author");
        app.post(ADA, json!({ "title": "Looms", "body": "", "slug": slug })).expect(200)?;

        assert_eq!(app.publish_this(ADA, keyed("Engines"))?, slug);

        assert_eq!(world.rows_of(ADA)?, [slug.as_str()]);
        assert_eq!(app.run(app.shares.snapshot(&slug))?.title, "Looms");
        app.revoke(ADA, &slug).expect(204)?;
        app.post(ADA, keyed("Engines")).expect(410)?;
        app.ensure_gone(&slug)?;
        assert_eq!(app.run(app.shares.snapshot(&his))?.title, "Bob's");
        Ok(())
    })
}

#[test]
fn a_repeat_finishes_a_publish_that_hangs_however_that_one_ends() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        for first_fails in [false, true] {
            let draft = Draft::new("Engines", "").keyed(format!("{KEY}-{first_fails}"));
            let (shares, repeat) = (app.shares.clone(), draft.clone());
            let hanging = app.traps.hold("before write", "1.json");
            let first =
                app.spawn(async move { shares.publish(&Author::new(ADA, "ada"), draft).await });
            hanging.wait()?;

            let slug = app.run(app.shares.publish(&Author::new(ADA, "ada"), repeat))?;

            let _failure = first_fails.then(|| app.traps.fail("after write", "1.json"));
            drop(hanging);
            assert_eq!(app.run(first)?.ok(), (!first_fails).then(|| slug.clone()));
            app.settle();
            assert_eq!(world.objects_of(&slug)?, ["2.json", "2.png"]);
            assert_eq!(app.run(app.shares.snapshot(&slug))?.expires_at, None);
        }
        assert_eq!(world.rows_of(ADA)?.len(), 2);
        Ok(())
    })
}

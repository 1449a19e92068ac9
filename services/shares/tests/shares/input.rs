//! Bad input, hostile text, limits, and a storage that fails.

use anyhow::Result;
use oblivio_shares::{Author, Draft, Error};
use oblivio_testkit::Browser;
use serde_json::json;

use crate::world::{ADA, BOB, World, everywhere};

#[test]
fn a_bad_publish_names_its_cause_and_changes_nothing() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let before = world.db.contents()?;
    for (field, value, cause) in [
        ("title", json!(""), "the title is empty"),
        ("title", json!(" \n\u{200b}"), "the title is empty"),
        ("title", json!("\u{2060}\u{ad}\u{3164}\u{202a}\u{fe0f}"), "the title is empty"),
        ("title", json!("字".repeat(2001)), "2001 characters"),
        ("title", json!(7), "`title` must be text in quotes"),
        ("body", json!({ "a": 1 }), "`body` must be text in quotes"),
        ("expires_at", json!("2001-01-01T00:00:00Z"), "end is in the past"),
        ("key", json!("short"), "`key` must have 16 to 255 bytes"),
        ("expires_at", json!("tomorrow"), "`expires_at` cannot be read: give null, or an RFC 3339"),
        ("expires_at", json!("2999-01-01"), "RFC 3339"),
        ("expires_at", json!("2999-01-01T00:00:00"), "with its offset"),
        ("expires_at", json!("9999-12-31T23:59:59"), "with its offset"),
        ("expires_at", json!("2999-02-30T00:00:00Z"), "RFC 3339"),
        ("expires_at", json!(4_000_000_000_u64), "RFC 3339"),
        ("expiresAt", json!("2999-01-01T00:00:00Z"), "unknown field `expiresAt`"),
        ("slug", json!("../../installation"), "not a slug"),
        ("slug", json!(""), "not a slug"),
    ] {
        let mut body = json!({ "title": "Engines", "body": "" });
        body[field] = value;
        let answer = app.post(ADA, body).expect(400)?.saying(cause)?;
        assert_eq!(answer.header("content-type"), Some("application/problem+json"));
    }
    app.post(ADA, json!({ "body": "" })).expect(400)?.saying("missing field `title`")?;
    app.post(ADA, json!({ "title": "Big", "body": "x".repeat(1 << 20) })).expect(413)?;
    app.call("PUT /api/publish").expect(405)?.saying("method")?;
    let big = Draft::new("Big", "x".repeat((1 << 20) + 1));
    assert!(matches!(
        app.run(app.shares.publish(&Author::new(ADA, ""), big)),
        Err(Error::Invalid(_))
    ));
    assert_eq!(world.keys()?, [""; 0]);
    world.db.contents()?.ensure_same_as(&before)
}

#[test]
fn the_longest_title_and_each_spelling_of_a_time_are_taken() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let title = "𝒜".repeat(2000);
    app.ensure_whole(&app.publish(ADA, &title)?, &title)?;
    for time in ["2999-01-01T00:00:00Z", "2999-01-01t00:00:00.000z", " 2999-01-01 05:30:00+05:30"] {
        let slug =
            app.publish_this(ADA, json!({ "title": "Soon", "body": "", "expires_at": time }))?;
        assert_eq!(
            app.run(app.shares.snapshot(&slug))?.expires_at,
            Some("2999-01-01T00:00:00Z".parse()?)
        );
    }
    Ok(())
}

#[test]
fn the_end_of_the_year_9999_is_never() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let draft = json!({ "title": "Engines", "body": "", "expires_at": "9999-12-31T23:59:59Z" });
    let slug = app.publish_this(ADA, draft)?;
    assert_eq!(app.run(app.shares.snapshot(&slug))?.expires_at, None);
    Ok(())
}

#[test]
fn an_ill_formed_slug_in_a_path_is_not_found_and_says_why() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let slug = app.publish(ADA, "Engines")?;
    for bad in
        ["x", "..%2Finstallation", "%FF%00", &slug[1..], &format!("{slug}0"), &"a".repeat(5000)]
    {
        for call in app.reads(bad).into_iter().chain([app.revoke(ADA, bad)]) {
            call.expect(404)?.saying("not a slug")?;
        }
    }
    app.call(&format!("GET /api/og/{slug}.jpg")).expect(404)?.saying(".png")?;
    app.ensure_whole(&slug, "Engines")
}

#[test]
fn markup_quotes_and_control_characters_stay_text_in_a_browser() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let world = World::local()?;
    let app = world.start()?;
    let markup = r#""'></title></h1><script>document.title=1</script><img src=x>&amp;{{ site }}"#;
    let (given, shown) =
        (format!("{markup}\u{0}\u{1b}\u{202e}\r\nend"), format!("{markup}��� end"));
    let draft = Draft::new(&given, format!("{markup}\n\u{7}"));
    let slug = app.run(app.shares.publish(&Author::new(ADA, &given), draft))?;

    browser.open(&format!("{}/s/{slug}", app.url))?;
    for place in [
        "document.title",
        "document.querySelector('h1').textContent",
        "document.querySelector('main bdi').textContent",
        "document.querySelector('meta[property=\"og:title\"]').content",
        "document.querySelector('meta[name=\"twitter:title\"]').content",
    ] {
        assert_eq!(browser.evaluate(place)?, json!(shown), "{place}");
    }
    assert_eq!(
        browser.evaluate("document.querySelector('.body').textContent")?,
        json!(format!("{markup}\n�"))
    );
    assert_eq!(browser.evaluate("document.querySelectorAll('script, img').length")?, json!(0));
    browser.ensure_nothing_was_blocked()
}

#[test]
fn a_publish_whose_storage_fails_leaves_nothing_readable() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let kept = app.publish(BOB, "Bob's")?;
        for point in ["before write", "after write"] {
            let outage = app.traps.fail(point, ".json");
            app.post(ADA, json!({ "title": "Lost", "body": "" })).expect(503)?.saying("storage")?;
            app.post(BOB, json!({ "title": "Lost", "body": "", "slug": kept })).expect(503)?;
            drop(outage);
            app.ensure_whole(&kept, "Bob's")?;
        }
        // Now the body arrives, and cannot be removed either.
        let outage = [app.traps.fail("after write", ""), app.traps.fail("before find", "")];
        app.post(ADA, json!({ "title": "Lost", "body": "" })).expect(503)?;
        let failed = world
            .column(&format!("SELECT slug FROM oblivio_shares_slugs WHERE slug <> '{kept}'"))?;
        assert_eq!(failed.len(), 3);
        failed.iter().try_for_each(|slug| app.ensure_reads(slug, 410))?;
        assert!(world.has_logged("the test failed this call") && !world.has_logged("Lost"));
        drop(outage);
        app.sweep()?;
        failed.iter().try_for_each(|slug| app.ensure_gone(slug))?;
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn a_revoke_whose_storage_fails_says_so_and_has_stopped_the_reads() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        let outage = app.traps.fail("before remove", ".png");
        app.revoke(ADA, &slug).expect(503)?;
        app.ensure_reads(&slug, 410)?;
        assert_eq!(world.column("SELECT title FROM oblivio_shares")?, [""]);
        drop(outage);
        app.revoke(ADA, &slug).expect(204)?;
        app.ensure_gone(&slug)
    })
}

#[test]
fn an_account_has_at_most_ten_thousand_shares() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    world.db.execute(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)
         INSERT INTO oblivio_shares SELECT printf('%032x', i), '1', '', 1, 1, 1, 0, 9e18, '' FROM n",
    )?;
    let last = app.publish(ADA, "The last")?;
    app.post(ADA, json!({ "title": "One more", "body": "" }))
        .expect(409)?
        .saying("10000 shares")?;
    app.post(ADA, json!({ "title": "Replaced", "body": "", "slug": last })).expect(200)?;
    app.publish(BOB, "Bob's")?;
    app.revoke(ADA, &last).expect(204)?;
    app.publish(ADA, "One more").map(drop)
}

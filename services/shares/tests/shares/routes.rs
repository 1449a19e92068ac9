//! Publishing, replacing, reading, expiring and revoking, when nothing goes wrong.

use anyhow::Result;
use oblivio_shares::Error;
use serde_json::json;

use crate::world::{ADA, BOB, World, everywhere};

const NEVER_WAS: &str = "0123456789abcdef0123456789abcdef";

#[test]
fn a_share_is_read_as_it_was_published_until_it_is_revoked() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let contents = json!({ "title": "  Engines\u{0} ", "body": "One\r\n\ttwo \u{0} 三" });
        let (slug, other) = (app.publish_this(ADA, contents.clone())?, app.publish(ADA, "Looms")?);
        let [snapshot, preview, page] = app.reads(&slug).map(|read| read.expect(200));
        assert_eq!(snapshot?.json()?, contents);
        assert_eq!(preview?.header("content-type"), Some("image/png"));
        assert_eq!(page?.header("content-type"), Some("text/html; charset=utf-8"));

        app.revoke(ADA, &slug).expect(204)?;
        app.ensure_gone(&slug)?;
        app.revoke(ADA, &slug).expect(410)?;
        app.post(ADA, json!({ "title": "Again", "body": "", "slug": slug })).expect(410)?;
        app.ensure_gone(&slug)?;
        app.ensure_whole(&other, "Looms")
    })
}

#[test]
fn a_slug_that_never_was_is_not_found() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        app.ensure_reads(NEVER_WAS, 404)?;
        app.revoke(ADA, NEVER_WAS).expect(404)?;
        app.post(ADA, json!({ "title": "Mine", "body": "", "slug": NEVER_WAS })).expect(404)?;
        assert!(matches!(app.run(app.shares.take_down(NEVER_WAS)), Err(Error::NotFound)));
        assert_eq!(world.keys()?, [""; 0]);
        app.ensure_reads(NEVER_WAS, 404)
    })
}

#[test]
fn only_its_author_or_a_moderator_changes_a_share() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        let before = world.db.contents()?;
        app.revoke(BOB, &slug).expect(404)?;
        app.post(BOB, json!({ "title": "Mine", "body": "", "slug": slug })).expect(404)?;
        for line in ["POST /api/publish", "GET /api/shares", &format!("DELETE /api/shares/{slug}")]
        {
            app.call(line).expect(401)?;
            app.call(line).bearer(ADA).header("x-handle", "not JSON").expect(503)?;
        }
        world.db.contents()?.ensure_same_as(&before)?;
        app.ensure_whole(&slug, "Engines")?;

        app.run(app.shares.take_down(&slug))?;
        app.ensure_gone(&slug)
    })
}

#[test]
fn a_replace_removes_the_old_body_and_draws_again() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        let old = app.run(app.shares.preview(&slug))?;
        let drawing = app.traps.hold("before write", ".png");
        let answer =
            app.post(ADA, json!({ "title": "Looms", "body": "New", "slug": slug })).expect(200)?;
        assert_eq!(answer.json()?, json!({ "slug": slug }));

        assert_eq!(world.objects_of(&slug)?, ["2.json"]);
        let [_, preview, _] = app.reads(&slug);
        assert_eq!(
            preview.expect(404)?.saying("not drawn yet")?.header("cache-control"),
            Some("no-store")
        );
        drop(drawing);
        app.settle();
        assert_ne!(app.run(app.shares.preview(&slug))?, old);
        app.ensure_whole(&slug, "Looms")
    })
}

#[test]
fn an_expired_share_stops_at_once_and_the_sweep_ends_it() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let expiring =
            |hours| json!({ "title": "Soon", "body": "", "expires_at": world.in_hours(hours) });
        let [kept, cleared, moved] = [(); 3].map(|()| app.publish_this(ADA, expiring(2)).unwrap());
        app.post(ADA, json!({ "title": "Kept", "body": "", "slug": kept })).expect(200)?;
        app.post(
            ADA,
            json!({ "title": "Cleared", "body": "", "slug": cleared, "expires_at": null }),
        )
        .expect(200)?;
        app.post(
            ADA,
            json!({ "title": "Moved", "body": "", "slug": moved, "expires_at": world.in_hours(9) }),
        )
        .expect(200)?;
        app.settle();
        world.wait_hours(1);
        assert_eq!(app.sweep()?.ended, 0);
        app.ensure_whole(&kept, "Kept")?;

        world.wait_hours(1);
        app.ensure_reads(&kept, 410)?;
        app.post(ADA, json!({ "title": "Late", "body": "", "slug": kept, "expires_at": null }))
            .expect(410)?;
        assert_eq!(app.sweep()?.ended, 1);
        app.ensure_gone(&kept)?;
        app.ensure_whole(&cleared, "Cleared")?;
        app.ensure_whole(&moved, "Moved")
    })
}

#[test]
fn revalidation_reads_no_object_and_sees_a_replace_and_a_revoke() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        let tags = app
            .reads(&slug)
            .map(|read| read.expect(200).unwrap().header("etag").unwrap().to_owned());
        let revalidate = |status| -> Result<()> {
            for (read, tag) in app.reads(&slug).into_iter().zip(&tags) {
                let answer =
                    read.header("if-none-match", &format!("\"other\", {tag}")).expect(status)?;
                assert_eq!(answer.header("etag") == Some(tag), status == 304);
                assert_eq!(answer.header("cache-control") == Some("no-store"), status == 410);
            }
            Ok(())
        };
        let outage = app.traps.fail("before read", "");
        revalidate(304)?;
        drop(outage);
        app.post(ADA, json!({ "title": "Looms", "body": "", "slug": slug })).expect(200)?;
        app.settle();
        revalidate(200)?;
        app.revoke(ADA, &slug).expect(204)?;
        revalidate(410)
    })
}

#[test]
fn an_author_lists_their_own_live_shares_newest_first() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let ends = world.in_hours(5).round(jiff::Unit::Second)?;
        let first = app.publish_this(
            ADA,
            json!({ "title": "é".repeat(300), "body": "", "expires_at": ends }),
        )?;
        let (second, revoked) = (app.publish(ADA, "Looms")?, app.publish(ADA, "Revoked")?);
        app.revoke(ADA, &revoked).expect(204)?;
        app.publish(BOB, "Bob's")?;

        let answer = app.call("GET /api/shares").bearer(ADA).expect(200)?;
        assert_eq!(answer.header("cache-control"), Some("no-store"));
        let listed: Vec<_> = answer.json()?["shares"]
            .as_array()
            .unwrap()
            .iter()
            .map(|share| json!([share["slug"], share["url"], share["title"], share["expires_at"]]))
            .collect();
        let url = |slug| format!("https://notes.example/s/{slug}");
        let cut = "é".repeat(199) + "…";
        assert_eq!(
            listed,
            [json!([second, url(&second), "Looms", null]), json!([first, url(&first), cut, ends])]
        );
        Ok(())
    })
}

#[test]
fn the_page_has_absolute_urls_from_the_base_whatever_the_host() -> Result<()> {
    let world = World::local()?;
    let app =
        world.start_with(|options| options.base_url = "https://notes.example/teams/7/".into())?;
    let slug = app.publish(ADA, "Engines")?;
    let page =
        app.call(&format!("GET /teams/7/s/{slug}")).header("host", "other.test").expect(200)?;
    let image = format!("https://notes.example/teams/7/api/og/{slug}.png");
    for tag in [
        r#"property="og:title" content="Engines""#,
        r#"property="og:description" content="On Engines""#,
        r#"property="og:site_name" content="notes.example""#,
        &format!(r#"property="og:url" content="https://notes.example/teams/7/s/{slug}""#),
        &format!(r#"property="og:image" content="{image}""#),
        r#"name="twitter:card" content="summary_large_image""#,
        &format!(r#"name="twitter:image" content="{image}""#),
    ] {
        assert!(page.text.contains(&format!("<meta {tag}>")), "no {tag}: {page}");
    }
    app.call(&format!("GET /teams/7/api/og/{slug}.png")).expect(200)?;
    app.call(&format!("HEAD /s/{slug}")).expect(200)?;

    app.call(&format!("DELETE /teams/7/api/shares/{slug}")).bearer(ADA).expect(204)?;
    let page = || app.call(&format!("GET /s/{slug}"));
    page().header("accept", "text/html,*/*").expect(410)?.saying("<h1>This share has ended")?;
    assert_eq!(page().expect(410)?.header("content-type"), Some("application/problem+json"));
    Ok(())
}

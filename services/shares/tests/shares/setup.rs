//! Mistakes in how the library is set up, which must cost nobody a share.

use anyhow::Result;
use oblivio_shares::{Options, Shares};

use crate::traps::Trapped;
use crate::world::{ADA, World, everywhere};

fn refusal(world: &World, adjust: impl FnOnce(&mut Options)) -> String {
    world.start_with(adjust).err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn a_wrong_option_is_named() -> Result<()> {
    let world = World::local()?;
    for url in [
        "notes.example",
        "ftp://notes.example",
        "https://notes.example/?a",
        "https://u:p@notes.example",
    ] {
        assert!(
            refusal(&world, |options| options.base_url = url.into()).contains("base URL"),
            "{url}"
        );
    }
    assert!(refusal(&world, |options| options.grace = Default::default()).contains("`grace`"));
    assert!(refusal(&world, |options| options.drawers = usize::MAX).contains("`drawers`"));
    assert!(
        refusal(&world, |options| options.fonts = Some(world.folder.path().into()))
            .contains("no font")
    );
    Ok(())
}

#[test]
fn a_policy_that_does_not_include_the_part_gets_no_shares() -> Result<()> {
    let world = World::local()?;
    let path = world.folder.path().join("oblivio.toml");
    std::fs::write(&path, std::fs::read_to_string(&path)?.replace("include = [\"shares\"]", ""))?;
    let before = world.db.contents()?;
    assert!(refusal(&world, |_| {}).contains("include"));
    world.db.contents()?.ensure_same_as(&before)
}

#[test]
fn a_process_without_the_library_erases_nobody() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let slug = app.publish(ADA, "Engines")?;
    app.request(ADA, "0s")?;
    assert_eq!(app.run(world.oblivio()?.work_once())?.erased, 0);
    app.ensure_whole(&slug, "Engines")?;
    assert_eq!(app.tick()?.erased, 1);
    app.ensure_gone(&slug)
}

#[test]
fn the_storage_of_another_database_is_refused() -> Result<()> {
    let (first, second) = (World::local()?, World::local()?);
    let app = first.start()?;
    let slug = app.publish(ADA, "Engines")?;
    let files = Trapped(first.files()?, Default::default());
    let opened = app.run(Shares::open(
        &mut second.oblivio()?,
        files,
        Options::new("https://staging.example"),
    ));
    assert!(opened.unwrap_err().to_string().contains("another database"));
    app.ensure_whole(&slug, "Engines")
}

#[test]
fn a_copy_of_the_database_is_refused_the_storage_of_the_original() -> Result<()> {
    let (original, copy) = (World::local()?, World::local()?);
    let app = original.start()?;
    let file = copy.folder.path().join("copy.db");
    original.db.execute(&format!("VACUUM INTO '{}'", file.display()))?;
    let policy = copy.folder.path().join("oblivio.toml");
    let text = std::fs::read_to_string(&policy)?;
    std::fs::write(&policy, text.replace(&copy.db.url(), &file.to_string_lossy()))?;
    let slug = app.publish(ADA, "Engines")?;

    let (files, options) = (original.files()?, Options::new("https://staging.example"));
    let opened =
        app.run(Shares::open(&mut copy.oblivio()?, Trapped(files, <_>::default()), options));
    assert!(opened.unwrap_err().to_string().contains("may be a copy"));
    app.ensure_whole(&slug, "Engines")
}

#[test]
fn a_mark_that_names_only_the_database_is_completed() -> Result<()> {
    let world = World::local()?;
    let slug = world.start()?.publish(ADA, "Engines")?;
    let marker = world.folder.path().join("objects/shares/installation");
    let mark = std::fs::read_to_string(&marker)?;
    std::fs::write(&marker, mark.split(' ').next().unwrap_or_default())?;
    world.start()?.call(&format!("GET /api/snapshots/{slug}")).expect(200)?;
    assert_eq!(std::fs::read_to_string(&marker)?, mark);
    Ok(())
}

#[test]
fn an_unmounted_volume_does_not_pass_for_an_empty_one() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let (slug, revoked) = (app.publish(ADA, "Engines")?, app.publish(ADA, "Looms")?);
    let (mount, away) = (world.folder.path().join("objects"), world.folder.path().join("away"));
    std::fs::rename(&mount, &away)?;
    std::fs::create_dir(&mount)?;

    assert!(refusal(&world, |_| {}).contains("lacks `shares/installation`"));
    app.call(&format!("GET /api/snapshots/{slug}")).expect(503)?;
    app.revoke(ADA, &revoked).expect(503)?;
    app.request(ADA, "0s")?;
    assert_eq!(app.run(app.oblivio.work_once())?.erased, 0);
    assert!(app.sweep().is_err());

    std::fs::rename(&away, &mount)?;
    assert_eq!(app.tick()?.erased, 1);
    app.ensure_gone(&slug)?;
    app.ensure_gone(&revoked)
}

#[test]
fn nothing_is_published_onto_an_unmounted_volume() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let slug = app.publish(ADA, "Engines")?;
    let (mount, away) = (world.folder.path().join("objects"), world.folder.path().join("away"));
    std::fs::rename(&mount, &away)?;
    std::fs::create_dir(&mount)?;

    for replaced in [None, Some(&slug)] {
        let draft = serde_json::json!({ "title": "Lost", "body": "", "slug": replaced });
        app.post(ADA, draft).expect(503)?.saying("storage")?;
    }
    assert_eq!(std::fs::read_dir(&mount)?.count(), 0);

    std::fs::rename(&away, &mount)?;
    app.sweep()?;
    assert_eq!(world.rows_of(ADA)?, [slug.as_str()]);
    app.ensure_whole(&slug, "Engines")
}

#[test]
fn processes_that_start_together_share_one_set_of_tables() -> Result<()> {
    everywhere(|world| {
        let slugs = std::thread::scope(|scope| {
            let starts = [(); 3].map(|()| scope.spawn(|| world.start()?.publish(ADA, "Engines")));
            starts.map(|start| start.join().unwrap())
        });
        let app = world.start()?;
        slugs.into_iter().try_for_each(|slug| app.ensure_whole(&slug?, "Engines"))
    })
}

#[test]
fn tables_of_a_later_format_are_refused() -> Result<()> {
    everywhere(|world| {
        drop(world.start()?);
        world.db.execute("UPDATE oblivio_shares_meta SET format = 3")?;
        assert!(refusal(world, |_| {}).contains("format 3"));
        Ok(())
    })
}

/// What a release has stored must open in every later one, so this is never changed to suit the code.
#[test]
fn format_1_opens() -> Result<()> {
    everywhere(|world| {
        world.db.execute(include_str!("format-1.sql"))?;
        let (files, slug) = (world.files()?, "00000000000040008000000000000001");
        let body = r#"{"title":"Engines","body":"On engines","handle":"ada"}"#;
        tokio::runtime::Runtime::new()?.block_on(async {
            files
                .write("shares/installation", "5a0c6f0e-58f4-4b0b-9d39-0d3f6c1c7a11".into())
                .await?;
            files.write(&format!("shares/{slug}/3.json"), body.into()).await
        })?;
        let app = world.start()?;
        app.sweep()?;
        app.ensure_whole(slug, "Engines")?;
        let snapshot = app.run(app.shares.snapshot(slug))?;
        assert_eq!(
            (&*snapshot.body, &*snapshot.handle, snapshot.expires_at),
            ("On engines", "ada", None)
        );
        assert_eq!(snapshot.published_at.to_string(), "2026-01-01T00:00:00Z");
        app.ensure_gone("00000000000040008000000000000002")?;
        app.revoke(ADA, slug).expect(204).map(drop)
    })
}

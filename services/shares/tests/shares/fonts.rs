//! Previews in scripts that the bundled fonts lack: with a font, without one, and once one is added.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use oblivio_shares::Options;
use oblivio_testkit::Running;
use serde_json::json;
use tiny_skia::Pixmap;

use crate::previews::{TITLE_ROWS, columns, draw, ink};
use crate::world::{ADA, BOB, Process, World, everywhere};

/// The name of a script in the log, and two words of the same length in it.
const WORDS: [(&str, &str, &str); 5] = [
    ("Han", "分析", "机器"),
    ("Hiragana", "はた", "いと"),
    ("Hangul", "기관", "해석"),
    ("Devanagari", "कमल", "नगर"),
    ("Thai", "กลม", "งาน"),
];

/// `scripts/test` sets it, or says that it cannot.
fn test_fonts() -> Option<PathBuf> {
    env::var_os("OBLIVIO_TEST_FONTS").map(PathBuf::from)
}

fn install(fonts: &Path, name: &str, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    fs::copy(fonts.join(name), folder.join(name)).map(drop).context(name.to_owned())
}

fn picture(app: &Process, slug: &str) -> Result<Pixmap> {
    Ok(Pixmap::decode_png(&app.run(app.shares.preview(slug))?.context("no preview")?)?)
}

fn yellow_pixels(picture: &Pixmap) -> usize {
    let is_yellow = |&(x, y): &(u32, u32)| {
        picture.pixel(x, y).is_some_and(|p| p.red() > 230 && p.green() > 190 && p.blue() < 90)
    };
    (80..220).flat_map(|x| TITLE_ROWS.map(move |y| (x, y))).filter(is_yellow).count()
}

fn ensure_every_script_is_drawn(app: &Process) -> Result<()> {
    for (script, word, other) in WORDS {
        assert!(ink(&draw(app, script, word, "a")?) != ink(&draw(app, script, other, "a")?));
    }
    for (name, title, handle) in [
        ("chinese", "关于分析机的笔记：它编织代数的图案，就像提花织机编织花朵", "李明"),
        ("japanese", "解析機関についての覚え書き「代数の模様を織る」🧵", "花子"),
        ("korean", "해석 기관에 대한 메모: 대수의 무늬를 짜는 기계", "민준"),
        ("hindi", "विश्लेषणात्मक इंजन पर टिप्पणियाँ। यह बीजगणित बुनता है", "प्रिया"),
        ("thai", "บันทึกเกี่ยวกับเครื่องวิเคราะห์ที่ทอลวดลายพีชคณิต", "น้ำฝน"),
        ("mixed", "Notes 笔记 ملاحظات 👩‍👩‍👧 🇯🇵 1️⃣ ❤️ 👍🏽 №1", "🦄"),
    ] {
        draw(app, name, title, handle)?;
    }
    assert!(yellow_pixels(&draw(app, "emoji", "😀", "a")?) > 3000);
    assert!(!app.world.has_logged("preview"), "{:?}", app.world.log());
    Ok(())
}

#[test]
fn a_folder_of_fonts_covers_every_script_in_it_and_joins_what_belongs_together() -> Result<()> {
    let Some(fonts) = test_fonts() else { return Ok(()) };
    let world = World::local()?;
    let app = world.start_with(|options| options.fonts = Some(fonts))?;
    ensure_every_script_is_drawn(&app)?;

    let end =
        |title: &str| anyhow::Ok(columns(&draw(&app, "joined", &format!("{title}|"), "a")?).1);
    assert_eq!(end("👩‍👩‍👧")?, end("👩")?);
    assert!(end("क्ष")? < end("कष")?);
    Ok(())
}

/// It runs itself again with a home of its own, whose `.fonts` counts among the system's folders.
#[test]
#[cfg(target_os = "linux")]
fn the_systems_fonts_are_used_by_default() -> Result<()> {
    let Some(fonts) = test_fonts() else { return Ok(()) };
    if env::var_os("OBLIVIO_TEST_HAS_HOME").is_some() {
        let (world, usual) = (World::local()?, Options::new("").system_fonts);
        return ensure_every_script_is_drawn(&world.start_with(|it| it.system_fonts = usual)?);
    }
    let home = tempfile::tempdir()?;
    std::os::unix::fs::symlink(fonts, home.path().join(".fonts"))?;
    let mut again = Command::new(env::current_exe()?);
    again.args(["--exact", "fonts::the_systems_fonts_are_used_by_default"]);
    again.env("HOME", home.path()).env("OBLIVIO_TEST_HAS_HOME", "1");
    assert!(Running::start(&mut again)?.wait()?.ensure_code(0)?.stdout.contains("1 passed"));
    Ok(())
}

#[test]
fn what_no_font_has_is_left_out_and_logged_by_its_script_alone() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let shown = |title: &str| draw(&app, "left-out", title, "a");
    assert!(shown("Private \u{e000}\u{10ffff} notes")? == shown("Private notes")?);
    assert!(!world.has_logged("preview"));

    let site = shown("notes.example")?;
    for (script, word, _) in WORDS {
        assert!(shown(&format!("{word}{word} 2"))? == site, "{script}");
        assert!(shown(&format!("Notes on {word} {word} today"))? == shown("Notes on … today")?);
        assert!(world.has_logged(&format!("no font for {script};")), "{:?}", world.log());
    }
    assert!(shown("🦄")? == site && shown("Ship 🦄 it")? == shown("Ship it")?);
    assert!(world.has_logged("no font for emoji or symbols;"));
    // Both handles give the same colour.
    assert!(
        draw(&app, "no-handle", "Notes", "花子花子花子花子花子")?
            == draw(&app, "no-handle", "Notes", "")?
    );
    assert!(world.log().iter().all(|line| line.is_ascii()), "{:?}", world.log());
    Ok(())
}

#[test]
fn the_sweep_draws_again_only_what_a_new_font_adds_to() -> Result<()> {
    let Some(fonts) = test_fonts() else { return Ok(()) };
    everywhere(|world| {
        let folder = world.folder.path().join("fonts");
        install(&fonts, "Loma.otf", &folder)?;
        let app = world.start_with(|options| options.fonts = Some(folder.clone()))?;
        let (han, whole) = (app.publish(ADA, "分析")?, app.publish(BOB, "Engines")?);
        let by_handle = app.post(BOB, json!({ "title": "Looms", "body": "" }));
        let by_handle = by_handle.header("x-handle", r#""\u82b1""#).expect(201)?.member("slug")?;
        let hindi = app.publish(BOB, "कमल")?;
        let pictures = || -> Result<Vec<_>> {
            [&han, &by_handle, &whole, &hindi].iter().map(|slug| picture(&app, slug)).collect()
        };
        let (before, read) = (pictures()?, || app.call(&format!("GET /api/og/{han}.png")));
        let tag = read().expect(200)?.header("etag").context("no tag")?.to_owned();
        assert_eq!(app.sweep()?.drawn, 0);

        install(&fonts, "wqy-microhei.ttc", &folder)?;
        assert_eq!([app.sweep()?.drawn, app.sweep()?.drawn], [2, 0]);
        let changed = Vec::from_iter(pictures()?.iter().zip(&before).map(|(now, was)| now != was));
        assert_eq!(changed, [true, true, false, false]);
        read().header("if-none-match", &tag).expect(200)?;

        app.revoke(ADA, &han).expect(204)?;
        app.ensure_gone(&han)?;
        app.ensure_whole(&whole, "Engines")
    })
}

#[test]
fn a_font_that_is_removed_or_damaged_gives_no_box_and_is_made_up_for() -> Result<()> {
    let Some(fonts) = test_fonts() else { return Ok(()) };
    let world = World::local()?;
    let folder = world.folder.path().join("fonts");
    install(&fonts, "Loma.otf", &folder)?;
    fs::write(folder.join("cut.ttc"), &fs::read(fonts.join("wqy-microhei.ttc"))?[..4096])?;
    let app = world.start_with(|options| options.fonts = Some(folder.clone()))?;
    let whole = picture(&app, &app.publish(ADA, "งาน")?)?;

    fs::remove_file(folder.join("Loma.otf"))?;
    let slug = app.publish(ADA, "งาน")?;
    assert!(ink(&picture(&app, &slug)?).is_empty() && world.has_logged("no font for Thai"));

    install(&fonts, "Loma.otf", &folder)?;
    assert_eq!(app.sweep()?.drawn, 1);
    assert!(picture(&app, &slug)? == whole);
    Ok(())
}

#[test]
fn a_preview_from_format_1_is_drawn_again_once() -> Result<()> {
    everywhere(|world| {
        let slug = world.start()?.publish(ADA, "Engines")?;
        world.db.execute(
            "ALTER TABLE oblivio_shares DROP COLUMN preview_gaps;
             UPDATE oblivio_shares_meta SET format = 1",
        )?;
        world.plant(&[format!("shares/{slug}/1.png")])?;
        let app = world.start()?;
        assert_eq!([app.sweep()?.drawn, app.sweep()?.drawn], [1, 0]);
        assert!(ink(&picture(&app, &slug)?).len() > 5000);
        app.ensure_whole(&slug, "Engines")
    })
}

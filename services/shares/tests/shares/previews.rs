//! What the pictures show. Set `OBLIVIO_TEST_PREVIEWS` to a folder to keep them, and look.

use std::ops::Range;

use anyhow::{Context, Result};
use oblivio_shares::{Author, Draft};
use tiny_skia::Pixmap;

use crate::world::{ADA, Process, World};

/// The rows above the line with the author and the site.
pub const TITLE_ROWS: Range<u32> = 0..480;

pub fn draw(app: &Process, name: &str, title: &str, handle: &str) -> Result<Pixmap> {
    let slug = app.run(app.shares.publish(&Author::new(ADA, handle), Draft::new(title, "")))?;
    app.settle();
    let png = app
        .run(app.shares.preview(&slug))?
        .with_context(|| format!("{name}: {:?}", app.world.log()))?;
    if let Some(folder) = std::env::var_os("OBLIVIO_TEST_PREVIEWS") {
        std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), &png)?;
    }
    let picture = Pixmap::decode_png(&png)?;
    assert_eq!((picture.width(), picture.height()), (1200, 630));
    Ok(picture)
}

/// Where the title's white letters are.
pub fn ink(picture: &Pixmap) -> Vec<(u32, u32)> {
    let places = TITLE_ROWS.flat_map(|y| (0..1200).map(move |x| (x, y)));
    let is_white = |&(x, y): &(u32, u32)| {
        picture.pixel(x, y).is_some_and(|p| p.red().min(p.green()).min(p.blue()) > 220)
    };
    places.filter(is_white).collect()
}

/// The first and the last column with ink.
pub fn columns(picture: &Pixmap) -> (u32, u32) {
    ink(picture).iter().fold((u32::MAX, 0), |(left, right), (x, _)| (left.min(*x), right.max(*x)))
}

#[test]
fn a_picture_shows_the_title_and_the_handle() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let first = draw(&app, "short", "Notes on the engine", "ada")?;
    assert!(ink(&first).len() > 5000);
    assert!(first == draw(&app, "short", " Notes on\nthe\tengine", "ada")?);
    assert!(ink(&first) != ink(&draw(&app, "other-title", "Notes on the loom", "ada")?));
    // The same letters in another order give the same colour.
    let other = draw(&app, "other-handle", "Notes on the engine", "aad")?;
    assert!(first != other && ink(&first) == ink(&other));
    Ok(())
}

#[test]
fn a_long_title_wraps_inside_the_margins_and_ends_in_an_ellipsis() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let sentence =
        "The engine weaves algebraic patterns just as the loom weaves flowers and leaves. ";
    for (name, title) in [
        ("long", sentence.repeat(24)),
        ("one-word", "W".repeat(2000)),
        ("long-arabic", "المحرك ينسج الأنماط ".repeat(99)),
    ] {
        let picture = draw(&app, name, &title, &"a-long-handle".repeat(40))?;
        let (ink, (left, right)) = (ink(&picture), columns(&picture));
        let (top, bottom) = (ink[0].1, ink[ink.len() - 1].1);
        assert!(
            left >= 76 && right <= 1124 && top >= 60 && (400..450).contains(&bottom),
            "{name}: {left} {right} {top} {bottom}"
        );
        if name == "long" {
            assert!(
                ink.iter().any(|(x, y)| *x < 88 && *y > bottom - 50),
                "the last line is indented"
            );
        }
        if name == "one-word" {
            // The last ink of the last line is a dot, far lower than a W.
            let last_line: Vec<_> = ink.iter().filter(|(_, y)| *y > bottom - 50).collect();
            let end = last_line.iter().map(|(x, _)| *x).max().unwrap();
            assert!(last_line.iter().all(|(x, y)| *x < end - 30 || *y > bottom - 16));
        }
    }
    Ok(())
}

#[test]
fn arabic_is_joined_and_begins_at_the_right() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    draw(&app, "arabic", "ملاحظات حول المحرك التحليلي (1843)", "ليلى")?;
    draw(&app, "hebrew", "הערות על המנוע של Babbage", "נועה")?;
    let word = draw(&app, "joined", "سبسبسب", "a")?;
    let (left, right) = columns(&word);
    assert!(left > 400 && right > 1100, "{left} {right}");
    // Joined letters leave no column between them empty.
    let inked = std::collections::BTreeSet::from_iter(ink(&word).into_iter().map(|(x, _)| x));
    assert_eq!(inked.len() as u32, right - left + 1);

    // The bar is from another font, is the tallest of all, and comes last.
    let barred = draw(&app, "barred", "سبسبسب|", "a")?;
    assert!(ink(&barred)[0].0 < columns(&barred).0 + 15);
    Ok(())
}

#[test]
fn markup_and_control_characters_are_drawn_as_they_are() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let plain = columns(&draw(&app, "plain", "x", "a")?);
    assert!(columns(&draw(&app, "markup", "<b>x</b> &amp;", "\"'><svg/>")?).1 > plain.1 + 500);
    assert!(
        draw(&app, "control", "ab\u{202e}cd\u{0}", "a\u{7}")?
            == draw(&app, "control", "ab�cd�", "a�")?
    );
    let stacked = format!("Z{}", "\u{301}\u{316}".repeat(900));
    for (name, title) in
        [("stacked", &*stacked), ("separators", "a\u{2029}ب\u{1c}c\u{85}\u{2067}d")]
    {
        assert!(!ink(&draw(&app, name, title, title)?).is_empty(), "{name}");
    }
    assert!(!ink(&draw(&app, "no-handle", "Anonymous", "")?).is_empty());
    Ok(())
}

#[test]
fn directions_that_are_nested_to_any_depth_are_drawn() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    for [to_left, to_right] in [["\u{202b}", "\u{202a}"], ["\u{2067}", "\u{2066}"]] {
        let title = [to_left, to_right].concat().repeat(62) + to_left + &"W".repeat(150);
        assert!(!ink(&draw(&app, "nested", &title, &title)?).is_empty());
    }
    Ok(())
}

#[test]
fn any_mixture_of_scripts_is_drawn() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let pieces = [
        "word ",
        "ﷺ",
        "لا",
        "كلمة ",
        "שלום ",
        "12",
        "(",
        ") ",
        "\u{200d}",
        "\u{200f}",
        "\u{2066}",
        "\u{2069}",
        "\u{202b}",
        "\u{301}",
        "\u{ad}",
        "👩‍👩‍👧",
        "字",
        "कि",
        "\u{fe0f}",
        "\u{a0}",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let mut text = |most| {
            String::from_iter(
                (0..random.usize(1..most)).map(|_| pieces[random.usize(..pieces.len())]),
            )
        };
        let (title, handle) = (text(200) + ".", text(60));
        draw(&app, "mixture", &title, &handle)
            .with_context(|| format!("{title:?} by {handle:?}"))?;
    }
    Ok(())
}

#[test]
fn no_more_are_drawn_at_a_time_than_was_asked() -> Result<()> {
    let world = World::local()?;
    let app = world.start_with(|options| options.drawers = 2)?;
    let holds = [(); 3].map(|()| app.traps.hold("before read", ".json"));
    for _ in 0..8 {
        app.post(ADA, serde_json::json!({ "title": "Engines", "body": "" })).expect(201)?;
    }
    holds[1].wait()?;
    assert!(!holds[2].has_sprung());
    drop(holds);
    app.settle();
    assert_eq!(world.keys()?.len(), 16);
    Ok(())
}

#[test]
fn with_no_drawers_there_is_no_picture_and_the_page_names_none() -> Result<()> {
    let world = World::local()?;
    let app = world.start_with(|options| options.drawers = 0)?;
    let slug = app.publish(ADA, "Engines")?;
    assert_eq!(app.sweep()?, Default::default());
    assert_eq!(world.objects_of(&slug)?, ["1.json"]);
    assert!(!app.call(&format!("GET /s/{slug}")).expect(200)?.text.contains(".png"));
    Ok(())
}

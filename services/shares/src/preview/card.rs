//! The design of a preview: the title, as large as fits, above the author and the site.

use cosmic_text::{Align, Weight};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Rect, Transform};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::Shelf;
use super::gaps::Gaps;
use super::layout::{Block, Style, TextLayout};
use crate::objects::Contents;
use crate::text;

const WIDTH: f32 = 1200.0;
const HEIGHT: f32 = 630.0;
const MARGIN: f32 = 80.0;
/// The middle of the room for the title, and of the line below it.
const TITLE_AT: f32 = 258.0;
const BYLINE_AT: f32 = 534.0;
const BADGE: f32 = 34.0;

const BACKGROUND: [u8; 3] = [0x14, 0x18, 0x26];
const TEXT: [u8; 3] = [0xf7, 0xf6, 0xf2];
const FAINT_TEXT: [u8; 3] = [0xa4, 0xab, 0xc0];
const ACCENTS: [[u8; 3]; 5] = [
    [0xff, 0xb4, 0x54],
    [0x5f, 0xd4, 0xb0],
    [0x7f, 0xb2, 0xff],
    [0xff, 0x8f, 0x9c],
    [0xbf, 0xa2, 0xff],
];

/// The sizes that the title tries in turn, each with the lines that it may take.
const FITS: [(f32, usize); 4] = [(104.0, 2), (84.0, 3), (68.0, 4), (56.0, 5)];
/// More than five lines of the narrowest letters hold.
const LONGEST_TITLE: usize = 400;
/// Each embedding or isolate of a direction adds up to two levels, and cosmic-text panics at level 126.
const MOST_EMBEDDINGS: usize = 60;

pub(crate) struct Card {
    title: String,
    handle: String,
    site: String,
}

impl Card {
    pub fn new(contents: &Contents, site: &str) -> Self {
        let title = line(&contents.title, LONGEST_TITLE);
        Self { title, handle: line(&contents.handle, 100), site: line(site, 100) }
    }

    /// As a PNG, with what it leaves out.
    pub(super) fn paint(&self, shelf: &Shelf) -> Option<(Vec<u8>, Gaps)> {
        let mut picture = Pixmap::new(WIDTH as u32, HEIGHT as u32)?;
        let mut layout = TextLayout::new(shelf);
        let [title, handle, site] =
            [&self.title, &self.handle, &self.site].map(|text| layout.legible(text));
        let (handle, site) = (handle.unwrap_or_default(), site.unwrap_or_default());
        let title = fitted_title(&mut layout, title.as_ref().unwrap_or(&site));
        let is_mirrored = title.is_right_to_left();
        // Where a box begins that is this wide and this far from the side at which reading starts.
        let place = |from: f32, width: f32| if is_mirrored { WIDTH - from - width } else { from };
        let (near, far) =
            if is_mirrored { (Align::Right, Align::Left) } else { (Align::Left, Align::Right) };
        // An author keeps their colour.
        let accent = ACCENTS[self.handle.bytes().map(usize::from).sum::<usize>() % ACCENTS.len()];

        picture.fill(Color::from_rgba8(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], 255));
        for radius in [420.0, 300.0, 180.0] {
            disc(&mut picture, place(WIDTH - 40.0, 0.0), 20.0, radius, &paint(accent, 11))?;
        }
        let edge = Rect::from_xywh(place(0.0, 16.0), 0.0, 16.0, HEIGHT)?;
        picture.fill_rect(edge, &paint(accent, 255), Transform::identity(), None);
        let top = TITLE_AT - title.height() / 2.0;
        layout.draw(&mut picture, title, MARGIN, top, TEXT);

        let initial = initial(&layout, &handle);
        let mut label = |picture: &mut Pixmap, text: &str, (from, width), (weight, align), ink| {
            let block =
                layout.fit(text, Style { size: 32.0, weight, width, lines: 1, align: Some(align) });
            let top = BYLINE_AT - block.height() / 2.0;
            layout.draw(picture, block, place(from, width), top, ink);
        };
        if let Some(initial) = initial {
            disc(&mut picture, place(MARGIN + BADGE, 0.0), BYLINE_AT, BADGE, &paint(accent, 255))?;
            label(
                &mut picture,
                &initial,
                (MARGIN, 2.0 * BADGE),
                (Weight::BOLD, Align::Center),
                BACKGROUND,
            );
            label(
                &mut picture,
                &handle,
                (MARGIN + 2.0 * BADGE + 22.0, 540.0),
                (Weight::BOLD, near),
                TEXT,
            );
        }
        label(
            &mut picture,
            &site,
            (WIDTH - MARGIN - 380.0, 380.0),
            (Weight::NORMAL, far),
            FAINT_TEXT,
        );
        Some((picture.encode_png().ok()?, layout.gaps))
    }
}

fn fitted_title(layout: &mut TextLayout, title: &str) -> Block {
    let style = |size, lines| Style {
        size,
        weight: Weight::BOLD,
        width: WIDTH - 2.0 * MARGIN,
        lines,
        align: None,
    };
    let [larger @ .., (smallest, most)] = FITS;
    let fit = |(size, lines)| {
        Some(layout.wrap(title, style(size, lines))).filter(|block| block.lines() <= lines)
    };
    larger.into_iter().find_map(fit).unwrap_or_else(|| layout.fit(title, style(smallest, most)))
}

fn initial(layout: &TextLayout, handle: &str) -> Option<String> {
    let letter = handle.graphemes(true).find(|it| it.starts_with(char::is_alphanumeric));
    let first = letter.or(handle.graphemes(true).next())?;
    // A font may have a script without its capitals, as with Georgian.
    Some(first.to_uppercase()).filter(|it| layout.can_draw(it)).or(Some(first.to_owned()))
}

fn line(text: &str, longest: usize) -> String {
    let (mut line, mut room) = (text::line(text, longest), 0..MOST_EMBEDDINGS);
    let embeds = |c| matches!(c, '\u{202a}' | '\u{202b}' | '\u{2066}'..='\u{2068}');
    line.retain(|c| !embeds(c) || room.next().is_some());
    line
}

fn paint([red, green, blue]: [u8; 3], alpha: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn disc(picture: &mut Pixmap, x: f32, y: f32, radius: f32, paint: &Paint) -> Option<()> {
    let circle = PathBuilder::from_circle(x, y, radius)?;
    picture.fill_path(&circle, paint, FillRule::Winding, Transform::identity(), None);
    Some(())
}

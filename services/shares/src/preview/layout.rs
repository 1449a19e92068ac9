//! Shapes text, and puts it on a picture.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use cosmic_text::{
    Align, Attrs, Buffer, Color, Family, FontSystem, LayoutGlyph, Metrics, Shaping, SwashCache,
    Weight, Wrap, fontdb,
};
use tiny_skia::Pixmap;
use unicode_script::{Script, UnicodeScript};

use super::choice::Chooser;
use super::face::Face;
use super::fonts::Shelf;
use super::gaps::Gaps;

pub(super) struct TextLayout<'a> {
    shelf: &'a Shelf<'a>,
    /// Has only the faces that were chosen.
    fonts: FontSystem,
    glyphs: SwashCache,
    pub gaps: Gaps,
}

/// How a text is set.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub size: f32,
    pub weight: Weight,
    pub width: f32,
    /// The last one ends in an ellipsis if there would be more.
    pub lines: usize,
    /// `None` is the side at which the text begins.
    pub align: Option<Align>,
}

/// A text that is broken into lines.
pub(super) struct Block(Buffer);

impl Block {
    pub fn lines(&self) -> usize {
        self.0.layout_runs().count()
    }

    pub fn height(&self) -> f32 {
        self.0.layout_runs().map(|line| line.line_height).sum()
    }

    pub fn is_right_to_left(&self) -> bool {
        self.0.layout_runs().next().is_some_and(|line| line.rtl)
    }
}

impl<'a> TextLayout<'a> {
    /// Made for each picture, so that no cache outlives the text in it.
    pub fn new(shelf: &'a Shelf<'a>) -> Self {
        let fonts = FontSystem::new_with_locale_and_db("en".into(), fontdb::Database::new());
        let mut layout = Self { shelf, fonts, glyphs: SwashCache::new(), gaps: Gaps::default() };
        // cosmic-text panics if it can load no font, and an installed one may have been removed.
        shelf.main().for_each(|face| drop(layout.family(face, face.info.weight)));
        layout
    }

    /// See [`Gaps::legible`].
    pub fn legible(&mut self, text: &str) -> Option<String> {
        self.gaps.legible(self.shelf, text)
    }

    pub fn can_draw(&self, cluster: &str) -> bool {
        Chooser::new(self.shelf, cluster).face(cluster, Weight::BOLD).is_some()
    }

    /// The name of a family that has only this face, and has it in this weight.
    fn family(&mut self, face: &Face, weight: Weight) -> String {
        let name = format!("{face:p} {}", weight.0);
        if self.fonts.db().faces().all(|info| info.families[0].0 != name) {
            let families = vec![(name.clone(), fontdb::Language::English_UnitedStates)];
            let info = fontdb::FaceInfo { families, weight, ..face.info.clone() };
            self.fonts.db_mut().push_face_info(info);
        }
        name
    }

    /// The ellipsis is not cosmic-text's own, which indents the last line by the space before it.
    pub fn fit(&mut self, text: &str, style: Style) -> Block {
        let whole = self.wrap(text, style);
        if whole.lines() <= style.lines {
            return whole;
        }
        let glyphs = whole.0.layout_runs().take(style.lines).flat_map(|line| line.glyphs);
        let ends: BTreeSet<_> = glyphs.map(|glyph| glyph.end).collect();
        let mut cuts = ends.into_iter().rev().filter_map(|end| text.get(..end));
        let fitted = cuts.find_map(|kept| {
            let block = self.wrap(&format!("{}…", kept.trim_end_matches([' ', '.', ','])), style);
            (block.lines() <= style.lines).then_some(block)
        });
        fitted.unwrap_or_else(|| self.wrap("…", style))
    }

    /// On as many lines as it needs.
    pub fn wrap(&mut self, text: &str, style: Style) -> Block {
        let size = if text.chars().any(is_stacked) { style.size * 0.72 } else { style.size };
        let mut buffer = Buffer::new_empty(Metrics::new(size, (style.size * 1.24).round()));
        buffer.set_size(Some(style.width), None);
        buffer.set_wrap(Wrap::WordOrGlyph);
        let pieces = Chooser::new(self.shelf, text).pieces(text, style.weight).into_iter();
        let pieces: Vec<_> = pieces
            .filter_map(|(piece, face)| Some((piece, self.family(face?, style.weight))))
            .collect();
        let plain = Attrs::new().weight(style.weight);
        let spans =
            pieces.iter().map(|(piece, name)| (*piece, plain.clone().family(Family::Name(name))));
        buffer.set_rich_text(spans, &plain, Shaping::Advanced, style.align);
        buffer.shape_until_scroll(&mut self.fonts, false);
        Block(buffer)
    }

    /// `picture` must be opaque.
    pub fn draw(&mut self, picture: &mut Pixmap, block: Block, left: f32, top: f32, ink: [u8; 3]) {
        let width = picture.width() as i32;
        // Stacked accents must not reach the other texts.
        let rows = -24..block.height() as i32 + 24;
        let (pixels, _) = picture.data_mut().as_chunks_mut::<4>();
        let mut blend = |x: i32, y: i32, colour: Color| {
            let (column, row) = (x + left as i32, y + top as i32);
            let at = usize::try_from(row * width + column).ok();
            let at = at.filter(|_| (0..width).contains(&column) && rows.contains(&y));
            let Some(pixel) = at.and_then(|at| pixels.get_mut(at)) else { return };
            let cover = u32::from(colour.a());
            for (below, above) in pixel.iter_mut().zip([colour.r(), colour.g(), colour.b()]) {
                *below =
                    ((u32::from(above) * cover + u32::from(*below) * (255 - cover)) / 255) as u8;
            }
        };
        let ink = Color::rgb(ink[0], ink[1], ink[2]);
        for line in block.0.layout_runs() {
            for glyph in in_reading_order(line.glyphs) {
                // The box, from a font that has changed since it was read.
                if glyph.glyph_id == 0 {
                    self.gaps.add(line.text.get(glyph.start..glyph.end).unwrap_or_default());
                    continue;
                }
                let at = glyph.physical((0.0, line.line_y), 1.0);
                self.glyphs.with_pixels(&mut self.fonts, at.cache_key, ink, |x, y, colour| {
                    blend(at.x + x, at.y + y, colour);
                });
            }
        }
    }
}

/// These scripts stack their letters so high and so deep that lines would run into each other.
fn is_stacked(c: char) -> bool {
    use Script::{Balinese, Javanese, Khmer, Myanmar, Tibetan};
    matches!(c.script(), Balinese | Javanese | Khmer | Myanmar | Tibetan)
}

/// cosmic-text puts the pieces of a right-to-left word from left to right if their faces differ,
/// as a word's and its full stop's do.
fn in_reading_order(glyphs: &[LayoutGlyph]) -> Vec<LayoutGlyph> {
    let left_of = |glyphs: &[LayoutGlyph]| glyphs.iter().map(|it| it.x).fold(f32::MAX, f32::min);
    let mut glyphs = glyphs.to_vec();
    for run in glyphs.chunk_by_mut(|a, b| a.level == b.level).filter(|run| run[0].level.is_rtl()) {
        let mut left = left_of(run);
        run.sort_by_key(|glyph| Reverse(glyph.start));
        for cluster in run.chunk_by_mut(|a, b| a.start == b.start) {
            let shift = left - left_of(cluster);
            for glyph in cluster {
                glyph.x += shift;
                left += glyph.w;
            }
        }
    }
    glyphs
}

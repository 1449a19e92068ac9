//! Shapes text, and puts it on a picture.

use std::collections::BTreeSet;

use cosmic_text::{
    Align, Attrs, Buffer, Color, FontSystem, Metrics, Shaping, SwashCache, Weight, Wrap, fontdb,
};
use tiny_skia::Pixmap;

pub(super) struct TextLayout {
    fonts: FontSystem,
    glyphs: SwashCache,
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

impl TextLayout {
    /// Made for each picture, so that no cache outlives the text in it.
    pub fn new(fonts: &fontdb::Database) -> Self {
        let fonts = FontSystem::new_with_locale_and_db("en".into(), fonts.clone());
        Self { fonts, glyphs: SwashCache::new() }
    }

    /// A character that no font has becomes a box.
    ///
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
        let mut buffer = Buffer::new_empty(Metrics::new(style.size, (style.size * 1.24).round()));
        buffer.set_size(Some(style.width), None);
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_text(text, &Attrs::new().weight(style.weight), Shaping::Advanced, style.align);
        buffer.shape_until_scroll(&mut self.fonts, false);
        Block(buffer)
    }

    /// `picture` must be opaque.
    pub fn draw(
        &mut self,
        picture: &mut Pixmap,
        mut block: Block,
        left: f32,
        top: f32,
        ink: [u8; 3],
    ) {
        let width = picture.width() as i32;
        // Stacked accents must not reach the other texts.
        let rows = -12..block.height() as i32 + 12;
        let (pixels, _) = picture.data_mut().as_chunks_mut::<4>();
        let blend = |x: i32, y: i32, _, _, colour: Color| {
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
        block.0.draw(&mut self.fonts, &mut self.glyphs, Color::rgb(ink[0], ink[1], ink[2]), blend);
    }
}

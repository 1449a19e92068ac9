//! One font face: which characters it has, and what kind of font it is.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cosmic_text::fontdb::{Database, FaceInfo, Stretch, Style, Weight};
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::skrifa::{FontRef, MetadataProvider, Tag};

use crate::text::is_unseen;

/// These have a box, or a blank, for every character.
const PLACEHOLDERS: [&str; 4] = ["LastResort", "Last Resort", "Adobe Blank", "Adobe NotDef"];

/// Where a face comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// The bundled font of the design.
    Main,
    /// The bundled font for Arabic, Hebrew and symbols.
    Spare,
    Folder,
    System,
}

pub(super) struct Face {
    pub info: FaceInfo,
    pub origin: Origin,
    pub is_emoji: bool,
    /// In ascending order.
    characters: Vec<RangeInclusive<u32>>,
}

impl Face {
    /// Of each family, the plainest faces that are nearest to the two weights of the design.
    pub fn all_in(fonts: &Database, origin: Origin) -> Vec<Self> {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for info in fonts.faces() {
            families.entry(family(info)).or_default().push(info);
        }
        families.retain(|name, _| !PLACEHOLDERS.iter().any(|it| name.contains(it)));
        let mut faces = Vec::new();
        for members in families.values() {
            let nearest = |weight: Weight| {
                members.iter().copied().min_by_key(|it| {
                    let is_odd = (it.style != Style::Normal, it.stretch != Stretch::Normal);
                    (is_odd, it.weight.0.abs_diff(weight.0), &it.post_script_name)
                })
            };
            let mut chosen: Vec<_> =
                [Weight::NORMAL, Weight::BOLD].into_iter().filter_map(nearest).collect();
            chosen.dedup_by_key(|info| info.id);
            faces.extend(chosen.into_iter().filter_map(|info| Self::read(fonts, info, origin)));
        }
        faces
    }

    /// `None` if it is damaged, or its glyphs are of a kind that would come out blank.
    fn read(fonts: &Database, info: &FaceInfo, origin: Origin) -> Option<Self> {
        fonts.with_face_data(info.id, |data, index| {
            let font = FontRef::from_index(data, index).ok()?;
            let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
            let has_layers = font.colr().is_ok_and(|it| it.num_base_glyph_records() > 0);
            let has_colour = has_layers || has(b"CBDT") || has(b"sbix");
            // The rasteriser knows neither COLRv1 nor SVG.
            let has_outlines = [b"glyf", b"CFF ", b"CFF2"].into_iter().any(has)
                && ![b"COLR", b"SVG "].into_iter().any(has);
            let is_emoji = has_colour && font.charmap().map('😀').is_some();
            (has_colour || has_outlines).then(|| Self {
                info: info.clone(),
                origin,
                is_emoji,
                characters: characters(&font),
            })
        })?
    }

    pub fn family(&self) -> &str {
        family(&self.info)
    }

    /// Whether it has every character of `text` that shows anything.
    pub fn covers(&self, text: &str) -> bool {
        text.chars().filter(|c| !is_unseen(*c)).map(u32::from).all(|code| {
            let at = self.characters.partition_point(|range| *range.end() < code);
            self.characters.get(at).is_some_and(|range| range.contains(&code))
        })
    }
}

fn family(info: &FaceInfo) -> &str {
    info.families.first().map_or(&info.post_script_name, |(name, _)| name)
}

fn characters(font: &FontRef) -> Vec<RangeInclusive<u32>> {
    let mut ranges = Vec::<RangeInclusive<u32>>::new();
    // Glyph 0 is the box.
    for (code, _) in font.charmap().mappings().filter(|(_, glyph)| glyph.to_u32() != 0) {
        match ranges.last_mut() {
            Some(last) if *last.end() + 1 == code => *last = *last.start()..=code,
            _ => ranges.push(code..=code),
        }
    }
    ranges
}

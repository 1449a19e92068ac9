//! The bundled fonts, and the application's own.

use std::path::Path;
use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};

use crate::error::{Error, Result};

pub(super) fn load(folder: Option<&Path>) -> Result<Database> {
    let mut fonts = Database::new();
    if let Some(folder) = folder {
        fonts.load_fonts_dir(folder);
        if fonts.is_empty() {
            return Err(Error::Setup(format!(
                "no font can be read in {}; name a folder with .ttf, .otf or .ttc files",
                folder.display()
            )));
        }
    }
    for noto in [notosans::REGULAR_TTF, notosans::BOLD_TTF] {
        fonts.load_font_source(Source::Binary(Arc::new(noto)));
    }
    fonts.set_sans_serif_family("Noto Sans");

    // DejaVu has Arabic, Hebrew and symbols. Under its own name it would be preferred to the
    // application's fonts, and its outlines of faces to their emoji.
    let mut spare = Database::new();
    for dejavu in [dejavu::sans::regular(), dejavu::sans::bold()] {
        spare.load_font_source(Source::Binary(Arc::new(dejavu)));
    }
    for mut face in spare.faces().cloned() {
        face.families.iter_mut().for_each(|(family, _)| "Spare".clone_into(family));
        fonts.push_face_info(face);
    }
    Ok(fonts)
}

//! The fonts that there are: the bundled ones, the application's folder, and the system's.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cosmic_text::fontdb::{Database, Source};

use super::face::{Face, Origin};
use crate::error::{Error, Result};
use crate::options::Options;

pub(super) struct Fonts {
    bundled: Vec<Face>,
    folder: Option<PathBuf>,
    uses_system: bool,
    installed: Mutex<Arc<OnceLock<Vec<Face>>>>,
}

/// The fonts as one drawing sees them.
pub(super) struct Shelf<'a> {
    fonts: &'a Fonts,
    installed: Arc<OnceLock<Vec<Face>>>,
}

impl Fonts {
    pub fn new(options: &Options) -> Result<Self> {
        if let Some(folder) = &options.fonts
            && database(|fonts| fonts.load_fonts_dir(folder)).is_empty()
        {
            return Err(Error::Setup(format!(
                "no font can be read in {}; name a folder with .ttf, .otf or .ttc files",
                folder.display()
            )));
        }
        let bundled = [
            (notosans::REGULAR_TTF, Origin::Main),
            (notosans::BOLD_TTF, Origin::Main),
            (dejavu::sans::regular(), Origin::Spare),
            (dejavu::sans::bold(), Origin::Spare),
        ];
        let faces = |(data, origin): (&'static [u8], _)| {
            let source = Source::Binary(Arc::new(data));
            Face::all_in(&database(|fonts| drop(fonts.load_font_source(source))), origin)
        };
        Ok(Self {
            bundled: bundled.into_iter().flat_map(faces).collect(),
            folder: options.fonts.clone(),
            uses_system: options.system_fonts,
            installed: Mutex::default(),
        })
    }

    pub fn shelf(&self) -> Shelf<'_> {
        let installed = self.installed.lock().unwrap_or_else(PoisonError::into_inner);
        Shelf { fonts: self, installed: Arc::clone(&installed) }
    }

    /// Has the next drawing that needs an installed font look anew.
    pub fn forget_installed(&self) {
        *self.installed.lock().unwrap_or_else(PoisonError::into_inner) = Arc::default();
    }

    fn find_installed(&self) -> Vec<Face> {
        let mut faces = Vec::new();
        if let Some(folder) = &self.folder {
            let fonts = database(|fonts| fonts.load_fonts_dir(folder));
            faces.extend(Face::all_in(&fonts, Origin::Folder));
        }
        if self.uses_system {
            faces.extend(Face::all_in(&database(Database::load_system_fonts), Origin::System));
        }
        faces
    }
}

impl Shelf<'_> {
    pub fn main(&self) -> impl Iterator<Item = &Face> {
        self.fonts.bundled.iter().filter(|face| face.origin == Origin::Main)
    }

    /// The first call reads every installed font, which start-up and most titles need not wait for.
    pub fn all(&self) -> impl Iterator<Item = &Face> {
        self.fonts.bundled.iter().chain(self.installed.get_or_init(|| self.fonts.find_installed()))
    }
}

fn database(load: impl FnOnce(&mut Database)) -> Database {
    let mut fonts = Database::new();
    load(&mut fonts);
    fonts
}

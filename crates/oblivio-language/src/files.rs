//! The built-in message files, and a team's own.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use fluent_bundle::FluentResource;
use fluent_syntax::ast::Entry;
use unic_langid::LanguageIdentifier;

const BUILT_IN: [(&str, &str); 4] = [
    ("en", include_str!("../messages/en.ftl")),
    ("de", include_str!("../messages/de.ftl")),
    ("es", include_str!("../messages/es.ftl")),
    ("fr", include_str!("../messages/fr.ftl")),
];
const LARGEST_FILE: u64 = 1 << 20;

/// The messages of one file.
pub(crate) struct MessageFile {
    pub language: LanguageIdentifier,
    pub resource: Arc<FluentResource>,
    /// Where it is, unless it is built in.
    pub path: Option<String>,
}

impl MessageFile {
    fn parse(tag: &str, source: String, path: Option<String>) -> Result<Self, String> {
        let name = path.as_deref().unwrap_or(tag);
        let language =
            tag.parse().ok().filter(|it: &LanguageIdentifier| it.language.as_str().len() <= 3);
        let language = language
            .ok_or(format!("{name} is not named for a language; name it as de.ftl or pt-BR.ftl"))?;
        let resource = FluentResource::try_new(source).map_err(|(resource, errors)| {
            let before =
                &resource.source().as_bytes()[..errors[0].pos.start.min(resource.source().len())];
            let line = 1 + before.iter().filter(|byte| **byte == b'\n').count();
            format!("line {line} of {name} is not a Fluent message: {}", errors[0])
        })?;
        Ok(Self { language, resource: resource.into(), path })
    }

    /// The names of its messages.
    pub fn ids(&self) -> BTreeSet<&str> {
        let entries = self.resource.entries();
        entries
            .filter_map(
                |it| if let Entry::Message(message) = it { Some(message.id.name) } else { None },
            )
            .collect()
    }
}

/// English comes first.
pub(crate) fn built_in() -> Result<Vec<MessageFile>, String> {
    BUILT_IN
        .iter()
        .map(|(tag, source)| MessageFile::parse(tag, (*source).to_owned(), None))
        .collect()
}

/// The `.ftl` files in a folder, with `de.ftl` before `de-AT.ftl`.
pub(crate) fn in_folder(folder: &Path) -> Result<Vec<MessageFile>, String> {
    let unreadable = |path: &Path, error| format!("cannot read {}: {error}", path.display());
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(|error| unreadable(folder, error))? {
        let path = entry.map_err(|error| unreadable(folder, error))?.path();
        let tag = path.file_stem().unwrap_or_default().to_string_lossy();
        if tag.starts_with('.')
            || !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ftl"))
        {
            continue;
        }
        let (mut source, file) = (String::new(), std::fs::File::open(&path));
        let decoder =
            |file| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        let read =
            file.and_then(|file| decoder(file).take(LARGEST_FILE + 1).read_to_string(&mut source));
        if read.map_err(|error| unreadable(&path, error) + "; save it as UTF-8")? as u64
            > LARGEST_FILE
        {
            return Err(format!("{} is larger than 1 MiB; is it the right file?", path.display()));
        }
        files.push(MessageFile::parse(
            &tag,
            source.replace("\r\n", "\n"),
            Some(path.display().to_string()),
        )?);
    }
    files.sort_by_key(|file| file.language.to_string());
    Ok(files)
}

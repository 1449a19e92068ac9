//! Reads `.env` into the environment, where a setting that is there already wins.

use std::fs::File;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::output::Output;

const NAME: &str = ".env";

/// Reads the one in the working folder, and then the one beside the policy. It must be called
/// before any thread starts.
pub fn load(policy: &Path, output: Output) {
    let mut files = Vec::from_iter(
        [Path::new(NAME), &policy.with_file_name(NAME)]
            .iter()
            .filter_map(|it| it.canonicalize().ok()),
    );
    files.dedup();
    // Python's virtual environments are often a folder of that name.
    for path in files.iter().filter(|path| !path.is_dir()) {
        if let Err(why) = load_one(path) {
            output.warn(&format!("{}: {why}", path.display()));
        }
    }
}

/// The file is the application's too, and may have lines that only its own parser reads.
fn load_one(path: &Path) -> Result<(), String> {
    let file = File::open(path).map_err(|error| format!("it cannot be read: {error}"))?;
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut skipped = 0;
    for entry in dotenvy::from_read_iter(text) {
        match entry {
            // The library sets variables only from a whole file, and stops at its first bad line.
            Ok((name, value)) if !value.contains('\0') => {
                let quoted = value.replace('\'', r"'\''");
                skipped += usize::from(
                    dotenvy::from_read(format!("{name}='{quoted}'").as_bytes()).is_err(),
                );
            }
            Err(dotenvy::Error::Io(error)) => return Err(format!("it cannot be read: {error}")),
            // The error would quote the line, which may hold a secret.
            _ => skipped += 1,
        }
    }
    match skipped {
        0 => Ok(()),
        _ => Err(format!(
            "{skipped} of its lines cannot be read as NAME=value, and are left out; put a value \
             that has spaces in quotes"
        )),
    }
}

//! Checks where a command is to write, so that it overwrites no irreplaceable file.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use crate::exit::BadInput;

const SQLITE: &[u8] = b"SQLite format 3\0";
const KEY: &[u8] = b"oblivio-key-1-";
const LEDGER: &[u8] = b"{\"oblivio_ledger\"";

/// Refuses a path at which no file can be made. A missing folder is not created, since its name may
/// be a typo.
pub fn ensure_creatable(file: &Path) -> Result<(), BadInput> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let why = match folder.filter(|folder| !folder.is_dir()) {
        Some(folder) if folder.exists() => {
            format!("{} is not a folder; name another file", folder.display())
        }
        Some(folder) => {
            format!(
                "the folder {} does not exist; make it first, or name another file",
                folder.display()
            )
        }
        None if file.is_dir() => "it is a folder; name a file in it".to_owned(),
        None => return Ok(()),
    };
    Err(BadInput(format!("cannot write {}: {why}", file.display())))
}

/// Also refuses a database, the policy and the encryption key, by whatever path or link.
pub fn ensure_overwritable(file: &Path, policy: &Path) -> Result<(), BadInput> {
    ensure_creatable(file)?;
    let is = |other: &Path| {
        file.canonicalize().is_ok_and(|file| other.canonicalize().is_ok_and(|other| file == other))
    };
    let what = if is(policy) {
        "the policy"
    } else if is(&policy.with_file_name(".oblivio").join("key")) || open_after(file, KEY).is_some()
    {
        "the state's key"
    } else if open_after(file, SQLITE).is_some() {
        "a database"
    } else {
        return Ok(());
    };
    Err(BadInput(format!("{} is {what}, which this would ruin; name another file", file.display())))
}

/// Refuses to put a ledger of fewer `cases` in the place of the one in `file`. A state never loses
/// a case, so a shorter ledger means that the state was lost or rewound.
pub fn ensure_no_shorter(file: &Path, cases: u64) -> Result<(), BadInput> {
    let Some(rest) = open_after(file, LEDGER) else { return Ok(()) };
    // Read byte by byte, since a damaged file may be one huge line.
    let (mut lines, mut is_in_line) = (1usize, true);
    for byte in BufReader::new(rest).bytes().map_while(Result::ok) {
        let begins = !is_in_line && !byte.is_ascii_whitespace();
        lines += usize::from(begins);
        is_in_line = byte != b'\n' && (is_in_line || begins);
    }
    // The first and the last are not cases.
    let earlier = lines.saturating_sub(2);
    match earlier as u64 > cases {
        true => Err(BadInput(format!(
            "{} has more cases than the state ({earlier} against {cases}), as after the state was lost or rewound; \
             run `oblivio ledger import` on it, or name another file",
            file.display()
        ))),
        false => Ok(()),
    }
}

/// The rest of a file that begins with `head`. Reading a pipe or a terminal would wait.
pub fn open_after(file: &Path, head: &[u8]) -> Option<File> {
    let (mut file, mut begins) = (file.is_file().then(|| File::open(file))?.ok()?, head.to_vec());
    (file.read_exact(&mut begins).is_ok() && begins == head).then_some(file)
}

//! Keeps a command's output off a file that could not be made again.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use crate::exit::BadInput;

const SQLITE: &[u8] = b"SQLite format 3\0";
const LEDGER: &[u8] = b"{\"oblivio_ledger\"";

/// Refuses a database, the policy and the state's key, by whatever path or link.
pub fn ensure_expendable(file: &Path, policy: &Path) -> Result<(), BadInput> {
    let is = |other: &Path| {
        file.canonicalize().is_ok_and(|file| other.canonicalize().is_ok_and(|other| file == other))
    };
    let what = if is(policy) {
        "the policy"
    } else if is(&policy.with_file_name(".oblivio").join("key")) {
        "the state's key"
    } else if past(file, SQLITE).is_some() {
        "a database"
    } else {
        return Ok(());
    };
    Err(BadInput(format!("{} is {what}, which this would ruin; name another file", file.display())))
}

/// Refuses to put a ledger of fewer `cases` in the place of the one in `file`. A state never loses one.
pub fn ensure_no_shorter(file: &Path, cases: u64) -> Result<(), BadInput> {
    let Some(rest) = past(file, LEDGER) else { return Ok(()) };
    let lines = BufReader::new(rest).split(b'\n').map_while(Result::ok);
    // The first and the last are not cases.
    let earlier = lines.filter(|line| !line.trim_ascii().is_empty()).count().saturating_sub(2);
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
fn past(file: &Path, head: &[u8]) -> Option<File> {
    let (mut file, mut begins) = (file.is_file().then(|| File::open(file))?.ok()?, head.to_vec());
    (file.read_exact(&mut begins).is_ok() && begins == head).then_some(file)
}

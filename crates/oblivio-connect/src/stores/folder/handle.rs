//! What the removal of a file needs to know beyond its key.

use crate::stores::Object;

/// The handle of a key that names a directory or leads through a link. Such a key counts as
/// residue: finding nothing would report it as erased, and failing would block the case for ever.
pub(super) const OUT_OF_REACH: &str = "out of reach";

/// Directories above the file go once empty, if their paths have at least `prune_from` bytes. A path
/// that is not UTF-8 is kept whole.
pub(super) fn object(path: &[u8], prune_from: usize) -> Object {
    let whole = if str::from_utf8(path).is_ok() { String::new() } else { hex::encode(path) };
    Object::new(String::from_utf8_lossy(path)).with_handle(format!("{prune_from}:{whole}"))
}

/// The path, and `prune_from`.
pub(super) fn read(object: &Object) -> (Vec<u8>, usize) {
    let (prune_from, whole) = object.handle.split_once(':').unwrap_or_default();
    let whole = hex::decode(whole).ok().filter(|path| !path.is_empty());
    (
        whole.unwrap_or_else(|| object.key.clone().into_bytes()),
        prune_from.parse().unwrap_or(usize::MAX),
    )
}

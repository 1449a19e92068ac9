//! Deletes versions in bulk and aborts uploads, and reads what came of each.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::future::join_all;

use super::bucket::{self, Bucket};
use super::xml::{self, Element};
use super::{AT_ONCE, GENERATION, MARKER, PAGE, UPLOAD, VERSION};
use crate::stores::{Object, Removal};
use crate::{Error, Result};

/// A delete marker stays while a version below it does, which would otherwise be served again.
pub(super) async fn remove(bucket: &Bucket, objects: &[Object]) -> Result<Vec<Removal>> {
    let mut removals = vec![Removal::Done; objects.len()];
    let (mut markers, others): (Vec<_>, Vec<_>) =
        (0..objects.len()).partition(|&index| objects[index].handle.starts_with(MARKER));
    remove_some(bucket, objects, &others, &mut removals).await?;
    let left = others.into_iter().filter(|&index| !matches!(removals[index], Removal::Done));
    let left = HashMap::<_, _>::from_iter(left.map(|index| (&objects[index].key, index)));
    markers.retain(|&marker| {
        let Some(&version) = left.get(&objects[marker].key) else { return true };
        removals[marker] = removals[version].clone();
        false
    });
    remove_some(bucket, objects, &markers, &mut removals).await?;
    Ok(removals)
}

fn version_of(object: &Object) -> Option<&str> {
    [VERSION, MARKER, GENERATION].iter().find_map(|kind| object.handle.strip_prefix(kind))
}

async fn remove_some(
    bucket: &Bucket,
    objects: &[Object],
    indexes: &[usize],
    removals: &mut [Removal],
) -> Result<()> {
    let (together, mut alone): (Vec<_>, Vec<_>) = indexes.iter().copied().partition(|&index| {
        let Object { key, handle, .. } = &objects[index];
        !handle.starts_with(UPLOAD)
            && (xml::is_read_alike(key) || (xml::can_hold(key) && !bucket::fits_url(key)))
    });
    for indexes in together.chunks(PAGE) {
        let batch: Vec<_> = indexes.iter().map(|&index| &objects[index]).collect();
        let Some(results) = remove_many(bucket, &batch).await? else {
            alone.extend(indexes);
            continue;
        };
        for (&index, removal) in indexes.iter().zip(results) {
            removals[index] = removal;
        }
    }
    for indexes in alone.chunks(AT_ONCE) {
        let calls: Vec<_> =
            indexes.iter().map(|&index| remove_one(bucket, &objects[index])).collect();
        for (&index, result) in indexes.iter().zip(join_all(calls).await) {
            removals[index] = match result {
                Err(error) if error.is_outage() => return Err(error),
                result => result.unwrap_or_else(Removal::Failed),
            };
        }
    }
    Ok(())
}

/// Each is named with its version, since a key alone would only gain a delete marker. `None` if the
/// service has no such request.
async fn remove_many(bucket: &Bucket, objects: &[&Object]) -> Result<Option<Vec<Removal>>> {
    if bucket.lacks_bulk_delete.load(Relaxed) {
        return Ok(None);
    }
    let mut body = r#"<Delete xmlns="http://s3.amazonaws.com/doc/2006-03-01/">"#.to_owned();
    for object in objects {
        body += "<Object>";
        xml::write(&mut body, "Key", &object.key);
        if let Some(version) = version_of(object) {
            xml::write(&mut body, "VersionId", version);
        }
        body += "</Object>";
    }
    body += "<Quiet>true</Quiet></Delete>";
    let reply = bucket.delete_many(body).await?;
    if bucket::is_not_implemented(&reply) {
        bucket.lacks_bulk_delete.store(true, Relaxed);
        return Ok(None);
    }
    let result = bucket::document(&reply, "DeleteResult")?;

    let mut by_key = HashMap::<&str, Vec<usize>>::new();
    for (index, object) in objects.iter().enumerate() {
        by_key.entry(&object.key).or_default().push(index);
    }
    let mut removals = vec![Removal::Done; objects.len()];
    for error_element in result.children.iter().filter(|child| child.name == "Error") {
        let removal =
            settled_by(error_element).unwrap_or_else(|| Removal::Failed(refusal(error_element)));
        let version = error_element.text_of("VersionId");
        let mut meant = error_element.text_of("Key").and_then(|key| by_key.get(key)).cloned();
        if let (Some(indexes), Some(version)) = (&mut meant, version) {
            let own = |index: &usize| version_of(objects[*index]);
            indexes.retain(|index| own(index).is_none_or(|own| own == version));
        }
        // Any of them could be the one that failed.
        let meant = meant.filter(|indexes| !indexes.is_empty());
        for index in meant.ok_or_else(|| refusal(error_element))? {
            if !matches!(removal, Removal::Done) {
                removals[index] = removal.clone();
            }
        }
    }
    Ok(Some(removals))
}

async fn remove_one(bucket: &Bucket, object: &Object) -> Result<Removal> {
    let upload = object.handle.strip_prefix(UPLOAD).map(|id| ("uploadId", id));
    let generation = object.handle.strip_prefix(GENERATION).map(|id| ("generation", id));
    let id = upload.or(generation).or(version_of(object).map(|id| ("versionId", id)));
    let reply = bucket.delete_one(&object.key, id.as_slice()).await?;
    if reply.status.is_success() {
        return Ok(Removal::Done);
    }
    settled_by(&bucket::error_element(&reply)).ok_or_else(|| bucket::failure(&reply))
}

/// What an `<Error>` means, if it is not a failure.
fn settled_by(error_element: &Element) -> Option<Removal> {
    // Amazon has one code for a lock and for a lack of rights, so only its words tell them apart.
    // Those for a lack of rights can quote the key, but do not begin like these.
    let words = error_element.text_of("Message").unwrap_or_default().to_ascii_lowercase();
    let locks = [
        "access denied because object protected by object lock",
        "object is worm protected",
        "object is protected by object lock",
    ];
    match error_element.text_of("Code")? {
        "NoSuchKey" | "NoSuchVersion" | "NoSuchUpload" => Some(Removal::Done),
        "ObjectLocked"
        | "ObjectLockedByBucketPolicy"
        | "ObjectUnderActiveHold"
        | "RetentionPolicyNotMet" => Some(Removal::Locked),
        _ => locks.iter().any(|lock| words.starts_with(lock)).then_some(Removal::Locked),
    }
}

fn refusal(error_element: &Element) -> Error {
    let is_code = |code: &&str| code.len() <= 64 && code.bytes().all(|b| b.is_ascii_alphabetic());
    let code = error_element.text_of("Code").filter(is_code).unwrap_or("no code");
    let advice = match code {
        "AccessDenied" => "grant s3:DeleteObject and s3:DeleteObjectVersion",
        _ => "run it again, and see the service's log if that fails",
    };
    Error::new(format!("it did not delete an object ({code}); {advice}"))
}

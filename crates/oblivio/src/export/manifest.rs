//! `manifest.json`: what an archive holds and what it leaves out, signed as a receipt is.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use jiff::Timestamp;
use oblivio_core::plan::{Export, Plan};
use oblivio_engine::Omission;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use zip::ZipArchive;

use super::index::Index;
use crate::case::ExportRecord;
use crate::delivery::signed;
use crate::error::{Error, Result};
use crate::state::State;

const NAME: &str = "manifest";
const FORMAT: u64 = 1;
/// Enough for a million files.
const LARGEST: u64 = 512 << 20;

/// One file in an archive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArchivedFile {
    /// Its path in the archive.
    pub path: String,
    /// Its length.
    pub bytes: u64,
    /// The SHA-256 of its contents, in hexadecimal.
    pub sha256: String,
}

/// What an export's archive holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this format.
    pub format: u64,
    /// The export's id.
    pub export: String,
    /// The key that signed it, in hexadecimal. Trust only one that you got in some other way.
    pub public_key: String,
    /// When the request arrived.
    pub received_at: Timestamp,
    /// When the database was read.
    pub made_at: Timestamp,
    /// How many rows it has of each table that had any.
    pub rows: BTreeMap<String, u64>,
    /// The columns of those tables that it leaves out.
    pub omitted_columns: BTreeMap<String, Vec<String>>,
    /// The tables, stores and providers that it leaves out, and why.
    pub left_out: Vec<Omission>,
    /// How many files it leaves out, since other people's rows name them too.
    pub shared_files: u64,
    /// How many files its rows name that were not there, or were links or led out of their folder.
    pub missing_files: u64,
    /// Every other file in the archive.
    pub files: Vec<ArchivedFile>,
}

impl Manifest {
    pub(super) const PATH: &str = "manifest.json";

    pub(super) fn new(
        state: &State,
        record: &ExportRecord,
        made_at: Timestamp,
        (plan, export): (&Plan, &Export),
        (index, unread): (&Index, Vec<Omission>),
        files: Vec<ArchivedFile>,
    ) -> Self {
        let rows = BTreeMap::from_iter(index.tables.iter().map(|it| (it.label.clone(), it.count)));
        let omitted = export.tables.iter().filter_map(|exported| {
            let table = plan.table(exported.table);
            let names =
                Vec::from_iter(exported.omitted.iter().map(|id| table.columns[*id].name.clone()));
            (rows.contains_key(&table.label) && !names.is_empty())
                .then(|| (table.label.clone(), names))
        });
        let tables = export
            .left_out
            .iter()
            .map(|(id, why)| Omission::new(plan.table(*id).label.clone(), why.clone()));
        Self {
            format: FORMAT,
            export: record.id.clone(),
            public_key: signed::public_key(state),
            received_at: record.received_at,
            made_at,
            omitted_columns: omitted.collect(),
            rows,
            left_out: tables.chain(unread).collect(),
            shared_files: index.shared_files,
            missing_files: index.missing_files,
            files,
        }
    }

    pub(super) fn signed(&self, state: &State) -> String {
        signed::sign(state, NAME, self) + "\n"
    }

    /// Reads an archive's manifest, if `public_key` signed it and the archive has just the files that it
    /// lists, unchanged. It needs no database and no state.
    pub fn verify(archive: impl Read + Seek, public_key: &str) -> Result<Self> {
        let damaged = |error: &dyn std::fmt::Display| {
            Error::failed(format!("this is not a whole export: {error}"))
        };
        let (mut archive, mut text) =
            (ZipArchive::new(archive).map_err(|it| damaged(&it))?, Vec::new());
        let entry = archive.by_name(Self::PATH).map_err(|_| damaged(&"it has no manifest.json"))?;
        entry.take(LARGEST).read_to_end(&mut text).map_err(|it| damaged(&it))?;
        let manifest =
            serde_json::from_str::<Self>(signed::verified_body(NAME, &text, public_key)?);
        let manifest = manifest.ok().filter(|it| it.format == FORMAT).ok_or_else(|| {
            Error::input("the signature is good, but the manifest is from a newer release of Oblivio; upgrade this one")
        })?;

        if archive.len() != manifest.files.len() + 1 || !has_no_gap(&mut archive) {
            return Err(damaged(&"files have been added or removed"));
        }
        for (file, number) in manifest.files.iter().zip(1..) {
            let digest = archive
                .by_name(&file.path)
                .ok()
                .and_then(|entry| sha256(entry.take(file.bytes + 1)).ok());
            if digest.as_ref() != Some(&file.sha256) {
                return Err(damaged(&format!(
                    "file number {number} of its manifest is missing or has been changed"
                )));
            }
        }
        Ok(manifest)
    }
}

/// Whether its entries fill it. Of two with one name the reader lists only one, and other programs may
/// unpack the other.
fn has_no_gap(archive: &mut ZipArchive<impl Read + Seek>) -> bool {
    /// A data descriptor follows an entry, and is shorter than any entry's header.
    const LONGEST_DESCRIPTOR: u64 = 24;
    let (all, directory) = (0..archive.len(), archive.central_directory_start());
    let extent = |at| {
        let entry = archive.by_index_raw(at).ok()?;
        Some((entry.header_start(), entry.data_start()?.checked_add(entry.compressed_size())?))
    };
    let Some(mut extents) = all.map(extent).collect::<Option<Vec<_>>>() else { return false };
    extents.extend([(0, 0), (directory, directory)]);
    extents.sort_unstable();
    extents
        .windows(2)
        .all(|pair| pair[1].0.checked_sub(pair[0].1).is_some_and(|gap| gap <= LONGEST_DESCRIPTOR))
}

fn sha256(mut file: impl Read) -> io::Result<String> {
    let (mut digest, mut block) = (Sha256::new(), vec![0; 64 << 10]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hex::encode(digest.finalize())),
            length => digest.update(&block[..length]),
        }
    }
}

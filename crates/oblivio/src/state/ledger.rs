//! The ledger as a file: a header, a sealed line for each erased account, and a sealed count.

use std::io::{BufRead, Read, Write};

use oblivio_core::value::Value;
use oblivio_engine::{Note, RetainedRow};
use serde::{Deserialize, Serialize};

use super::encryption::DataKey;
use super::transaction::ROWS_AT_ONCE;
use super::{State, StateSettings, key};
use crate::case::{AccountId, Case, CaseFilter, CaseState, Hold};
use crate::error::{Error, Result};

const FORMAT: u64 = 1;
/// Far more than a case with a million retained rows takes.
const LONGEST_LINE: u64 = 1 << 30;
/// A line is read beyond this only while it is one that an export could have written.
const USUAL_LINE: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
struct Header {
    oblivio_ledger: u64,
    #[serde(default)]
    wrapped_key: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Entry {
        case: Box<Case>,
        receipt: Option<String>,
        clocks: Vec<RetainedRow>,
        /// Those that outlast the case.
        #[serde(default)]
        notes: Vec<Note>,
    },
    /// The last line. Replaying must not erase whom a hold protects.
    End { holds: Vec<(AccountId, Hold)> },
}

/// What importing a ledger did.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// Cases that were added.
    pub added: u64,
    /// Cases that the state had already.
    pub known: u64,
}

/// Each line opens only in its own place, so none can be left out or moved unnoticed.
fn context(number: u64) -> String {
    format!("ledger line {number}")
}

impl State {
    /// Returns how many cases it wrote.
    pub async fn export(&self, mut file: impl Write) -> Result<u64> {
        let failed = |error| Error::failed(format!("cannot write the ledger: {error}"));
        let wrapped_key = self.data_key.wrap(&key::load(&self.settings)?[0])?.to_text();
        writeln!(file, "{}", serde_json::json!(Header { oblivio_ledger: FORMAT, wrapped_key }))
            .map_err(failed)?;
        let states = vec![CaseState::Erasing, CaseState::Settling, CaseState::Closed];
        let (mut count, mut filter) = (0, CaseFilter { states, ..CaseFilter::default() });
        loop {
            let cases = self.list(&filter, ROWS_AT_ONCE).await?;
            let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
            let (mut receipts, mut clocks) =
                (self.receipts(&cases).await?, self.all_retained_rows_of(&ids).await?);
            let mut notes = self.notes_of(&ids).await?;
            for mut case in cases {
                // The file is kept for years, long after the case would have dropped them.
                case.lacks_identifiers |= !case.identifiers.is_empty() || !case.traces.is_empty();
                // Without its notes, nothing would say that the row has gone since.
                case.fingerprint.had_row = false;
                case.forget_person();
                let (receipt, clocks) =
                    (receipts.remove(&case.id), clocks.remove(&case.id).unwrap_or_default());
                let notes = notes
                    .remove(&case.id)
                    .into_iter()
                    .flatten()
                    .filter(|note| note.permanent)
                    .collect();
                let sealed = self.data_key.seal(
                    &context(count),
                    &Line::Entry { case: case.into(), receipt, clocks, notes },
                )?;
                writeln!(file, "{}", sealed.to_text()).map_err(failed)?;
                count += 1;
            }
            filter.after = ids.last().cloned();
            if filter.after.is_none() {
                let end = Line::End { holds: self.holds().await? };
                writeln!(file, "{}", self.data_key.seal(&context(count), &end)?.to_text())
                    .map_err(failed)?;
                return file.flush().map(|()| count).map_err(failed);
            }
        }
    }

    /// Adds the file's cases to the state, unless the file is damaged. A new state takes over the
    /// file's data key, and so signs receipts as the old one did.
    pub async fn import(settings: &StateSettings, mut file: impl BufRead) -> Result<Imported> {
        let header = next_line(&mut file, |_| false)?
            .and_then(|line| serde_json::from_slice::<Header>(&line).ok());
        let header = header.ok_or_else(|| {
            Error::input("the file is not a ledger; give one that `oblivio ledger export` wrote")
        })?;
        if header.oblivio_ledger != FORMAT {
            return Err(Error::input(
                "the ledger is from a newer release of Oblivio; upgrade this one",
            ));
        }
        let wrapped = Value::Blob(hex::decode(header.wrapped_key).unwrap_or_default());
        let data_key = key::load(settings)?.iter().find_map(|key| DataKey::unwrap(key, &wrapped));
        let data_key = data_key.ok_or_else(|| {
            Error::input(
                "the ledger was exported under another key; add that one to the state's key, \
                 after a comma",
            )
        })?;
        let mut entries = Vec::new();
        let holds = loop {
            // Opened now, to refuse a damaged file before anything changes, but kept sealed and
            // small.
            let sealed = next_line(&mut file, |digits| may_go_on(&data_key, digits))?
                .and_then(|line| hex::decode(line).ok())
                .map(Value::Blob);
            let line = sealed
                .as_ref()
                .and_then(|sealed| data_key.unseal(&context(entries.len() as u64), sealed).ok());
            match line.zip(sealed) {
                Some((Line::End { holds }, _)) => break holds,
                Some((_, sealed)) => entries.push(sealed),
                None => {
                    let line = entries.len() + 2;
                    return Err(Error::input(format!(
                        "the ledger is damaged or cut short at line {line}; use another copy"
                    )));
                }
            }
        };
        let state = match Self::open(settings).await? {
            Some(state) => state,
            None => Self::create(settings, &data_key).await?,
        };
        // A state with cases of its own knows better whether a hold has been lifted since.
        if state.counts().await?.is_empty() {
            let mut transaction = state.begin().await?;
            for (key, hold) in &holds {
                transaction.set_hold(key, Some(hold)).await?;
            }
            transaction.commit().await?;
        }
        let mut imported = Imported::default();
        for (chunk, first) in entries.chunks(ROWS_AT_ONCE).zip((0..).step_by(ROWS_AT_ONCE)) {
            let lines = chunk
                .iter()
                .zip(first..)
                .map(|(sealed, number)| data_key.unseal(&context(number), sealed));
            state.add_entries(lines.collect::<Result<_>>()?, &mut imported).await?;
        }
        state.close().await;
        Ok(imported)
    }

    async fn add_entries(&self, lines: Vec<Line>, imported: &mut Imported) -> Result<()> {
        let (mut cases, mut all_retained_rows) = (Vec::new(), Vec::new());
        for line in lines {
            if let Line::Entry { mut case, receipt, clocks, notes } = line {
                case.receipt = receipt;
                all_retained_rows.push((clocks, notes));
                cases.push(*case);
            }
        }
        let keys: Vec<_> = cases.iter().map(|case| case.key.canonical.clone()).collect();
        let mut known = std::collections::HashMap::new();
        for case in self.cases_of(&keys).await?.into_iter().flatten() {
            known.entry(case.key.canonical).or_insert_with(Vec::new).push((
                case.id,
                case.generation,
                case.state,
            ));
        }
        let (mut new, mut overtaken, mut clocks, mut notes) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (case, (own, own_notes)) in cases.iter_mut().zip(all_retained_rows) {
            let known = known.entry(case.key.canonical.clone()).or_default();
            let same = known.iter().find(|(id, ..)| *id == case.id).cloned();
            // A state from an older backup may still have it waiting, and take a cancel.
            if same.as_ref().is_some_and(|(.., state)| *state != CaseState::Pending) {
                imported.known += 1;
                continue;
            }
            let next = known.iter().map(|(_, generation, _)| generation + 1).max().unwrap_or(0);
            case.generation = same.as_ref().map_or(next, |(_, generation, _)| *generation);
            known.push((case.id.clone(), case.generation, case.state));
            clocks.extend(own.into_iter().map(|clock| (case.id.clone(), clock)));
            notes.extend(own_notes.into_iter().map(|note| (case.id.clone(), note)));
            if same.is_some() { &mut overtaken } else { &mut new }.push(case);
        }
        imported.added += (new.len() + overtaken.len()) as u64;
        let mut transaction = self.begin().await?;
        transaction.update(overtaken).await?;
        transaction.insert(new).await?;
        transaction.start_retention(&clocks).await?;
        transaction.add_notes(&notes).await?;
        transaction.commit().await
    }
}

fn may_go_on(data_key: &DataKey, digits: &[u8]) -> bool {
    hex::decode(&digits[..digits.len() / 2 * 2]).is_ok_and(|bytes| data_key.may_begin(&bytes))
}

/// The next line that is not empty. `None` at the end, and for a long line whose beginning is such
/// that it may not go on.
fn next_line(
    file: &mut impl BufRead,
    may_go_on: impl Fn(&[u8]) -> bool,
) -> Result<Option<Vec<u8>>> {
    let (mut line, mut room) = (Vec::new(), USUAL_LINE);
    loop {
        let read = file.by_ref().take(room - line.len() as u64).read_until(b'\n', &mut line);
        let read =
            read.map_err(|error| Error::input(format!("cannot read the ledger: {error}")))?;
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        let is_full = line.len() as u64 == room;
        if !text.is_empty() && (line.ends_with(b"\n") || !is_full) {
            return Ok(Some(text.to_vec()));
        }
        if read == 0 || (is_full && (room == LONGEST_LINE || !may_go_on(text))) {
            return Ok(None);
        }
        room *= 1 + u64::from(is_full);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, repeat};

    use super::*;

    #[test]
    fn a_long_line_is_read_only_as_far_as_it_was_sealed_under_the_key() {
        let data_key = DataKey::generate().unwrap();
        let line = data_key.seal("", &"é\n".repeat(200_000)).unwrap().to_text();
        let whole = format!("\u{feff}\r\n \n{line} \r\n");
        let read = next_line(&mut whole.as_bytes(), |digits| may_go_on(&data_key, digits));
        assert_eq!(read.unwrap().as_deref(), Some(line.as_bytes()));

        for (beginning, filler) in [("", b'0'), ("", b'\n'), (&*line, b'a'), (&*line, b'x')] {
            let mut endless =
                BufReader::new(beginning.as_bytes().chain(repeat(filler).take(1 << 40)));
            assert_eq!(
                next_line(&mut endless, |digits| may_go_on(&data_key, digits)).unwrap(),
                None
            );
            let taken = (1 << 40) - endless.into_inner().into_inner().1.limit();
            assert!(taken <= 2 * line.len() as u64, "{taken}");
        }
    }
}

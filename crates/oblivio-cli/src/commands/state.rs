//! `state` and `ledger`.

use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::Context as _;
use encoding_rs_io::DecodeReaderBytes;
use oblivio::Oblivio;
use serde_json::json;

use crate::args::{LedgerCommand, StateCommand};
use crate::context::Context;
use crate::destination::{ensure_no_shorter, ensure_overwritable};
use crate::exit::{BadInput, Exit};
use crate::render::count;

pub async fn state(context: &Context, command: StateCommand) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let (data, text) = match command {
        StateCommand::Rebind { also } => {
            oblivio.rebind(also).await?;
            let text = if also {
                "The state now serves this address as well."
            } else {
                "The state now serves this database."
            };
            (json!({ "rebound": true }), text)
        }
        StateCommand::RotateKey => {
            oblivio.rotate_key().await?;
            let text = "The state is encrypted with the new key. Back that key up, give it to \
                 every machine that uses the state, and export the ledger again; then the \
                 earlier keys can be removed.";
            (json!({ "rotated": true }), text)
        }
    };
    context.output.result(&data, || text.to_owned());
    Ok(Exit::Done)
}

pub async fn ledger(context: &Context, command: LedgerCommand) -> anyhow::Result<Exit> {
    let (oblivio, output) = (context.open()?, context.output);
    match command {
        LedgerCommand::Export { file: None } => {
            oblivio.export_ledger(BufWriter::new(std::io::stdout())).await?;
        }
        LedgerCommand::Export { file: Some(file) } => {
            let cases = export_ledger_to(&oblivio, &file, &context.policy).await?;
            output.result(&json!({ "exported": cases }), || {
                format!(
                    "Wrote {} to {}. Only the state's encryption key opens it, so keep \
                     that key too. Pending requests are not in it.",
                    count(cases, "case"),
                    file.display()
                )
            });
        }
        LedgerCommand::Import { file } => {
            let opened = std::fs::File::open(&file)
                .map_err(|error| BadInput(format!("cannot read {}: {error}", file.display())))?;
            let imported =
                oblivio.import_ledger(BufReader::new(DecodeReaderBytes::new(opened))).await?;
            output.result(&imported, || {
                format!(
                    "Added {}; the state had {} already. Now run `oblivio replay`.",
                    count(imported.added, "case"),
                    imported.known
                )
            });
        }
    }
    Ok(Exit::Done)
}

/// An earlier export is replaced only once the new one is complete.
pub async fn export_ledger_to(
    oblivio: &Oblivio,
    file: &Path,
    policy: &Path,
) -> anyhow::Result<u64> {
    ensure_overwritable(file, policy)?;
    let unwritable = |error| BadInput(format!("cannot write {}: {error}", file.display()));
    let whole = std::path::absolute(file).map_err(unwritable)?;
    let temporary =
        tempfile::NamedTempFile::new_in(whole.parent().unwrap_or(&whole)).map_err(unwritable)?;
    let cases = oblivio.export_ledger(BufWriter::new(temporary.as_file())).await?;
    ensure_no_shorter(file, cases)?;
    temporary
        .as_file()
        .sync_all()
        .and_then(|()| Ok(temporary.persist(file)?))
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(cases)
}

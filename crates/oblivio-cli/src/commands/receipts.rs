//! `receipt`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::Context as _;
use oblivio::{Manifest, Receipt};
use serde_json::json;

use crate::args::ReceiptCommand;
use crate::context::Context;
use crate::destination::{ensure_overwritable, open_after};
use crate::exit::{BadInput, Exit};
use crate::render::{self, GOOD, paint};

const LARGEST: u64 = 16 << 20;

pub async fn run(context: &Context, command: ReceiptCommand) -> anyhow::Result<Exit> {
    let output = context.output;
    match command {
        ReceiptCommand::Show { whom, out } => {
            let oblivio = context.open()?;
            let signed = oblivio.receipt(whom.whom()).await?;
            let receipt = Receipt::verify(signed.as_bytes(), &signer(&signed))?;
            if let Some(file) = out {
                ensure_overwritable(&file, &context.policy)?;
                std::fs::write(&file, format!("{signed}\n"))
                    .with_context(|| format!("cannot write {}", file.display()))?;
            }
            output.line(&if output.json { signed } else { render::receipt(&receipt) });
        }
        ReceiptCommand::Verify { file, public_key } if let Some(archive) = open_zip(&file) => {
            let manifest = Manifest::verify(archive, &public_key)?;
            output.result(&json!({ "valid": true, "export": manifest.export }), || {
                format!(
                    "{} this key signed export {}, and no file has changed.",
                    paint(GOOD, "Valid:"),
                    manifest.export
                )
            });
        }
        ReceiptCommand::Verify { file, public_key } => {
            let receipt = Receipt::verify(&read(&file)?, &public_key)?;
            output.result(&json!({ "valid": true, "case": receipt.case }), || {
                format!(
                    "{} this key signed the receipt of case {}, and no byte has changed.",
                    paint(GOOD, "Valid:"),
                    receipt.case
                )
            });
        }
        ReceiptCommand::Key => {
            let key = context.open()?.public_key().await?;
            output.result(&json!({ "public_key": key }), || key.clone());
        }
    }
    Ok(Exit::Done)
}

/// The key that a stored receipt names. One that was imported may be from another state.
fn signer(signed: &str) -> String {
    let whole: serde_json::Value = serde_json::from_str(signed).unwrap_or_default();
    whole["receipt"]["public_key"].as_str().unwrap_or_default().to_owned()
}

fn open_zip(file: &Path) -> Option<BufReader<File>> {
    open_after(file, b"PK").map(BufReader::new)
}

fn read(file: &Path) -> Result<Vec<u8>, BadInput> {
    let mut bytes = Vec::new();
    match File::open(file).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)) {
        Err(error) => Err(BadInput(format!("cannot read {}: {error}", file.display()))),
        Ok(length) if length as u64 > LARGEST => Err(BadInput(format!(
            "{} is larger than 16 MiB, so it is not a receipt",
            file.display()
        ))),
        Ok(_) => Ok(bytes),
    }
}

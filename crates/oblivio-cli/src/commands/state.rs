//! `state`.

use std::path::Path;

use oblivio::Oblivio;
use serde_json::json;

use crate::exit::Exit;
use crate::output::Output;

pub async fn rebind(policy: &Path, also: bool, output: Output) -> anyhow::Result<Exit> {
    Oblivio::open(policy)?.rebind(also).await?;
    let text = if also {
        "The state now serves this address as well."
    } else {
        "The state now serves this database."
    };
    output.result(&json!({ "rebound": true }), || text.to_owned());
    Ok(Exit::Done)
}

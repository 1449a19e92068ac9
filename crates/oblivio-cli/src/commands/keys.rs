//! `key`.

use serde_json::json;

use crate::args::KeyCommand;
use crate::context::Context;
use crate::exit::Exit;
use crate::render;

pub async fn run(context: &Context, command: KeyCommand) -> anyhow::Result<Exit> {
    let (oblivio, output) = (context.open()?, context.output);
    match command {
        KeyCommand::Create { name, scopes } => {
            let key = oblivio.create_api_key(&name, &scopes).await?;
            output.result(&json!({ "key": key, "name": name.trim(), "scopes": scopes }), || {
                key.clone()
            });
            output.hint("Save this API key now: only its digest is stored.");
        }
        KeyCommand::List if output.json => {
            oblivio.api_keys().await?.iter().for_each(|key| output.result(key, String::new));
        }
        KeyCommand::List => output.line(&render::api_keys(&oblivio.api_keys().await?)),
        KeyCommand::Revoke { name } => {
            oblivio.revoke_api_key(&name).await?;
            output.result(&json!({ "revoked": name.trim() }), || "The key is revoked.".to_owned());
        }
    }
    Ok(Exit::Done)
}

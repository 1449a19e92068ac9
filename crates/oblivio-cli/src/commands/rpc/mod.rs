//! `rpc`: the library's calls as JSON lines, for the Python and Node packages. `docs/rpc.md` has the
//! protocol.

mod arguments;
mod calls;
mod client;
mod connectors;
mod failure;
mod handle;
mod owner;
mod relay;

use std::io::BufRead;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{OnceCell, mpsc};
use tokio::task::JoinSet;

use self::client::Client;
use self::handle::Handle;
use crate::exit::{BadInput, Exit};

/// How often it shows that it is alive, and looks whether its parent is.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long the calls in hand may take once the parent has gone.
const GRACE: Duration = Duration::from_secs(1);

/// A line from the client: a call, the answer to a question, or the end of a call that runs on.
#[derive(Deserialize)]
struct Line {
    id: Option<u64>,
    call: Option<String>,
    #[serde(default)]
    args: Value,
    answer: Option<u64>,
    #[serde(default)]
    result: Value,
    error: Option<Value>,
    stop: Option<u64>,
}

/// The lines of standard input, and `None` once the parent has closed that or has ended.
fn listen(client: &Arc<Client>) -> mpsc::UnboundedReceiver<Option<String>> {
    let (lines, receiver) = mpsc::unbounded_channel();
    let (ends, client) = (lines.clone(), Arc::clone(client));
    std::thread::spawn(move || {
        let all = std::io::stdin().lock().lines().map_while(Result::ok);
        all.map(Some).chain([None]).try_for_each(|line| lines.send(line))
    });
    // A process that the parent has forked may keep the pipe open.
    let parent = parent_id();
    std::thread::spawn(move || {
        while parent_id() == parent {
            client.show_life();
            std::thread::sleep(HEARTBEAT);
        }
        ends.send(None)
    });
    receiver
}

fn parent_id() -> u32 {
    #[cfg(unix)]
    return std::os::unix::process::parent_id();
    #[cfg(not(unix))]
    0
}

pub async fn run() -> anyhow::Result<Exit> {
    // Ctrl-C reaches the parent too, which may still have calls to make.
    tokio::spawn(async { while tokio::signal::ctrl_c().await.is_ok() {} });
    let (client, handle) = (Arc::new(Client::default()), Arc::new(OnceCell::<Handle>::new()));
    client.send(&json!({ "version": env!("CARGO_PKG_VERSION") }));
    let (mut lines, mut running) = (listen(&client), JoinSet::new());
    while let Some(Some(line)) = lines.recv().await {
        let line: Line = serde_json::from_str(&line).map_err(|error| {
            BadInput(format!("a line is not JSON of the protocol, at column {}", error.column()))
        })?;
        match line {
            Line { answer: Some(question), result, error, .. } => {
                client.receive(question, error.map_or(Ok(result), Err));
            }
            Line { stop: Some(call), .. } => client.stop(call),
            Line { id: Some(id), call: Some(name), args, .. } => {
                let (call, handle) = (client.begin(id), Arc::clone(&handle));
                running.spawn(async move {
                    let result = calls::run(&handle, &call, &name, args).await;
                    call.end(result);
                });
                while running.try_join_next().is_some() {}
            }
            _ => return Err(BadInput("a line has no `call`, `answer` or `stop`".into()).into()),
        }
    }
    client.close();
    let _ =
        tokio::time::timeout(GRACE, async { while running.join_next().await.is_some() {} }).await;
    running.shutdown().await;
    Ok(Exit::Done)
}

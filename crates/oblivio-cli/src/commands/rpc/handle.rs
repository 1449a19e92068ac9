//! The library's handle, with the client's functions as its hooks.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use oblivio::server::ServerState;
use oblivio::{Event, Gate, Oblivio, OpenOptions, Timestamp};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::OnceCell;

use super::arguments::Arguments;
use super::client::Client;
use super::connectors::{ClientProvider, ClientStore};
use crate::exit::BadInput;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Hook {
    OnEvent,
    BeforeErase,
    OnNotice,
    OnProgress,
}

pub(super) struct Handle {
    pub oblivio: Oblivio,
    pub policy: PathBuf,
    /// How far the client has put the clock forward, in microseconds.
    skipped: Arc<Mutex<i64>>,
    gate: OnceCell<(Gate, ServerState)>,
}

fn ask_about(
    client: &Arc<Client>,
    what: &'static str,
) -> impl Fn(Event) -> oblivio::connect::BoxFuture<'static, Result<(), oblivio::BoxError>> + use<> {
    let client = Arc::clone(client);
    move |event| {
        let client = Arc::clone(&client);
        Box::pin(async move {
            client.ask(None, what, json!(event)).await.map(drop).map_err(|_| "it failed".into())
        })
    }
}

impl Handle {
    pub fn open(client: &Arc<Client>, mut args: Arguments) -> Result<Self> {
        let (policy, mut options) = (args.take::<PathBuf>("policy")?, OpenOptions::default());
        options.database_url = args.take("database_url")?;
        options.state_in_memory = args.or_default("state_in_memory")?;
        options.real_in_tests = args.or_default("real_in_tests")?;
        let skipped = Arc::new(Mutex::new(0));
        let clock = Arc::clone(&skipped);
        let mut oblivio = Oblivio::open_with(&policy, &options)?.with_clock(move || {
            let skipped = *clock.lock().unwrap_or_else(PoisonError::into_inner);
            Timestamp::from_microsecond(Timestamp::now().as_microsecond() + skipped)
                .unwrap_or(Timestamp::MAX)
        });
        for hook in args.or_default::<Vec<Hook>>("hooks")? {
            let own = Arc::clone(client);
            oblivio = match hook {
                Hook::OnEvent => oblivio.on_event(ask_about(client, "on_event")),
                Hook::BeforeErase => oblivio.before_erase(ask_about(client, "before_erase")),
                Hook::OnNotice => oblivio.on_notice(move |it| own.send(&json!({ "notice": it }))),
                Hook::OnProgress => {
                    oblivio.on_progress(move |it| own.send(&json!({ "progress": it })))
                }
            };
        }
        for store in args.or_default::<Vec<ClientStore>>("stores")? {
            oblivio = oblivio.with_store(&store.name.clone(), store.of(client));
        }
        for provider in args.or_default::<Vec<ClientProvider>>("providers")? {
            oblivio = oblivio.with_provider(&provider.name.clone(), provider.of(client));
        }
        args.finish()?;
        Ok(Self { oblivio, policy, skipped, gate: OnceCell::new() })
    }

    /// Has the clock go on from `time`, or else be the system's again.
    pub fn set_clock(&self, time: Option<Timestamp>) -> Result<()> {
        // On a state that lasts, a skipped window would erase real accounts early.
        if !self.oblivio.is_state_in_memory() {
            let why = "the clock can be set only with a state in memory, as in a test";
            return Err(BadInput(why.to_owned()).into());
        }
        let skipped = time.map(|time| time.as_microsecond() - Timestamp::now().as_microsecond());
        *self.skipped.lock().unwrap_or_else(PoisonError::into_inner) = skipped.unwrap_or(0);
        Ok(())
    }

    /// They keep their connections, so they are opened when they are first needed.
    pub async fn gate(&self) -> Result<&(Gate, ServerState)> {
        let open = async || {
            let gate = self.oblivio.gate().await?;
            let state = ServerState::new(&gate);
            Ok((gate, state))
        };
        self.gate.get_or_try_init(open).await
    }
}

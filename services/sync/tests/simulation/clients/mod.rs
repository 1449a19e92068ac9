//! Either real client, whose sync stands still at each request until the test answers it.

mod rust;
mod typescript;

use std::rc::Rc;

use anyhow::Result;
use oblivio_sync::client::TransportError;
use oblivio_sync::protocol::{Change, Code, Pull, Pulled, Push, Pushed};
use serde::Deserialize;

use crate::browser::Page;
use crate::model::View;

pub enum Platform {
    Rust,
    TypeScript(Rc<Page>),
}

#[derive(Clone, Debug, Deserialize)]
pub enum Request {
    Push(Push),
    Pull(Pull),
}

#[derive(Debug)]
pub enum Answer {
    Pushed(Pushed),
    /// With all that the user could read at that moment.
    Pulled(Pulled, View),
    Failed(TransportError),
}

pub enum Command {
    Write(Vec<Change>),
    Sync,
    Answer(Answer),
    DismissOldest,
    /// Closes the client, and opens it for this user.
    Restart(String),
    SetUser(String),
}

#[derive(Debug, Deserialize)]
pub enum Stage {
    Asks(Request),
    Ended(Ending),
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Of a command that is no sync.
    Done,
    CaughtUp,
    Invalid,
    OtherUser,
    Unavailable,
    Unauthorized,
    Refused,
}

/// All that a client gives its application.
#[derive(Debug, Default, PartialEq)]
pub struct Shown {
    pub view: View,
    pub reports: Vec<(Change, Code)>,
    pub unsent: u64,
    pub rejected: u64,
}

pub enum AnyClient {
    Rust(rust::Driven),
    TypeScript(typescript::Driven),
}

impl AnyClient {
    /// It resets itself on a 401.
    pub async fn open(platform: &Platform, user: &str) -> Result<Self> {
        Ok(match platform {
            Platform::Rust => Self::Rust(rust::Driven::open(user).await?),
            Platform::TypeScript(page) => Self::TypeScript(typescript::Driven::open(page, user)?),
        })
    }

    pub async fn perform(&mut self, command: Command) -> Result<(Stage, Shown)> {
        match self {
            Self::Rust(client) => client.perform(command).await,
            Self::TypeScript(client) => client.perform(command),
        }
    }

    pub async fn close(self) -> Result<()> {
        match self {
            Self::Rust(client) => client.close().await,
            Self::TypeScript(client) => client.close(),
        }
    }
}

//! The handle that every call goes through. Each file here has one group of its calls.
//!
//! The body of an `async fn` is compiled again in each crate that awaits it. So the large calls
//! await a private function that returns a `BoxFuture`, which is compiled only here.

mod draw;
mod end;
mod open;
mod part;
mod publish;
mod read;
mod sweep;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use oblivio::{Gate, Oblivio};

pub use self::read::{Listed, Snapshot};
pub use self::sweep::Swept;
use crate::error::Result;
use crate::objects::Objects;
use crate::options::Options;
use crate::preview::Renderer;
use crate::rows::Rows;
use crate::slug::Slug;

/// An application's shares. Clones are cheap, and any number of processes can have them open.
///
/// A call that is dropped half-way is like a crash: nothing half-made is shown, and the
/// [sweep](Shares::sweep) clears up.
#[derive(Clone)]
pub struct Shares(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    /// For its clock and its log. It lacks the part, which holds this.
    pub oblivio: Oblivio,
    pub gate: Gate,
    pub rows: Rows,
    pub objects: Objects,
    /// `None` if there are no previews.
    pub renderer: Option<Renderer>,
    pub options: Options,
}

impl std::fmt::Debug for Shares {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Shares").field(&self.0.options).finish()
    }
}

impl Shares {
    /// Waits until no preview is being drawn or waits to be.
    pub async fn settle(&self) {
        if let Some(renderer) = &self.0.renderer {
            renderer.settle().await;
        }
    }

    /// Finishes the drawings that have begun, leaves those that wait to the next sweep, and closes the
    /// connections. Stop the server and Oblivio's worker first.
    pub async fn close(&self) {
        if let Some(renderer) = &self.0.renderer {
            renderer.close().await;
        }
        self.0.rows.0.close().await;
    }

    pub(crate) fn page_url(&self, slug: &Slug) -> String {
        format!("{}/s/{slug}", self.0.options.base_url)
    }

    /// An account id as it is stored, even if the account is suspended or erased.
    pub(crate) fn owner<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<String>> {
        Box::pin(async move {
            Ok(self.0.gate.check_account(id).await?.subject.unwrap_or_else(|| id.to_owned()))
        })
    }

    pub(crate) fn warn(&self, what: &str, cause: impl std::fmt::Display) {
        self.0.oblivio.warn(format!("{what}: {cause}"));
    }
}

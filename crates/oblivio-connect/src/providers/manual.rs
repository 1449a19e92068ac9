//! A system with no API, in which staff delete the user by hand.

use futures_util::future::{BoxFuture, err, ok};

use super::{Abilities, Call, Completion, Presence, Provider};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> =
    Kind { name: "manual", required: &["instructions"], optional: &[], open };

struct Manual {
    instructions: String,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    Ok(Box::new(Manual { instructions: settings.text("instructions")? }))
}

fn only_by_hand() -> BoxFuture<'static, Result<()>> {
    Box::pin(err(Error::new("only staff can act there")))
}

impl Provider for Manual {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(ok(()))
    }

    fn look_up<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(ok(Presence::Unknown))
    }

    fn suspend<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        only_by_hand()
    }

    fn reinstate<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        only_by_hand()
    }

    fn revoke_sessions<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        only_by_hand()
    }

    fn delete<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        only_by_hand()
    }

    fn abilities(&self) -> Abilities {
        Abilities::NONE
    }

    fn completion(&self) -> Completion {
        Completion::ByStaff { instructions: self.instructions.clone() }
    }
}

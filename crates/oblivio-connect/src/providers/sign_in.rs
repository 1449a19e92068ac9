//! What the sign-in services have in common: a blocked flag for each user, and a look-up.

use futures_util::future::BoxFuture;

use super::{Call, Presence, Provider};
use crate::Result;

/// The calls of one service. Those that write succeed if the user is not there.
pub(super) trait Users: Send + Sync + 'static {
    /// A well-formed id that nobody has. Looking it up tries the URL and the credentials.
    const NOBODY: &str = "oblivio-check";

    /// None if there is no such user.
    fn is_blocked(&self, id: &str) -> impl Future<Output = Result<Option<bool>>> + Send;

    fn set_blocked(&self, id: &str, is_blocked: bool) -> impl Future<Output = Result<()>> + Send;

    fn revoke(&self, id: &str) -> impl Future<Output = Result<()>> + Send;

    fn delete(&self, id: &str) -> impl Future<Output = Result<()>> + Send;
}

pub(super) struct SignIn<T>(pub T);

impl<T: Users> SignIn<T> {
    async fn set_blocked(&self, call: Call<'_>, is_blocked: bool) -> Result<()> {
        // No part was active, so someone else blocked the user.
        if call.parts.is_empty() {
            return Ok(());
        }
        self.0.set_blocked(call.id, is_blocked).await
    }
}

impl<T: Users> Provider for SignIn<T> {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async { self.0.is_blocked(T::NOBODY).await.map(drop) })
    }

    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(async move {
            Ok(self.0.is_blocked(id).await?.map_or(Presence::Absent, Presence::account))
        })
    }

    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.set_blocked(call, true))
    }

    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.set_blocked(call, false))
    }

    fn revoke_sessions<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.0.revoke(call.id))
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.0.delete(call.id))
    }
}

//! A store and a provider that keep their names in memory.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use futures_util::{StreamExt, stream};

use crate::connect::{
    BoxFuture, Call, Object, Pages, Presence, Provider, Removal, Result, Store, Target,
};

/// Keys or users, and the steps that were taken.
#[derive(Clone, Default)]
pub struct Memory {
    names: Arc<Mutex<BTreeSet<String>>>,
    pub steps: Arc<Mutex<Vec<String>>>,
}

impl Memory {
    pub fn of(names: &[&str]) -> Self {
        let names = names.iter().map(ToString::to_string).collect();
        Self { names: Arc::new(Mutex::new(names)), ..Self::default() }
    }

    pub fn names(&self) -> Vec<String> {
        self.names.lock().unwrap().iter().cloned().collect()
    }

    fn take(&self, step: &str, call: Call<'_>) -> BoxFuture<'static, Result<()>> {
        self.steps.lock().unwrap().push(format!("{step} {}", call.id));
        Box::pin(async { Ok(()) })
    }
}

impl Store for Memory {
    fn check<'a>(&'a self, _shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    /// Gives everything, as a careless store might.
    fn find<'a>(&'a self, _targets: &'a [Target]) -> Pages<'a> {
        stream::iter([Ok(self.names().into_iter().map(Object::new).collect())]).boxed()
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        _operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        self.names.lock().unwrap().retain(|name| objects.iter().all(|object| object.key != *name));
        Box::pin(async { Ok(vec![Removal::Done; objects.len()]) })
    }
}

impl Provider for Memory {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async { Ok(()) })
    }

    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>> {
        let is_there = self.names.lock().unwrap().contains(id);
        Box::pin(
            async move { Ok(if is_there { Presence::account(false) } else { Presence::Absent }) },
        )
    }

    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.take("suspend", call)
    }

    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.take("reinstate", call)
    }

    fn revoke_sessions<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.take("revoke", call)
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        self.names.lock().unwrap().remove(call.id);
        self.take("delete", call)
    }
}

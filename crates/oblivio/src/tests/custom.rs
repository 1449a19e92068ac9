//! A store and a provider of the application's own.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use futures_util::{StreamExt, stream};
use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE};
use crate::CaseState;
use crate::connect::{
    BoxFuture, Call, Object, Pages, Presence, Provider, Removal, Result, Store, Target,
};

const POLICY: &str = "
[stores.previews]
kind = 'custom'
erase = 'previews/{users.id}/*'

[providers.forum]
kind = 'custom'
id = '{users.email}'
";

/// Keys or users, and the steps that were taken.
#[derive(Clone, Default)]
struct Memory {
    names: Arc<Mutex<BTreeSet<String>>>,
    steps: Arc<Mutex<Vec<String>>>,
}

impl Memory {
    fn of(names: &[&str]) -> Self {
        let names = names.iter().map(ToString::to_string).collect();
        Self { names: Arc::new(Mutex::new(names)), ..Self::default() }
    }

    fn names(&self) -> Vec<String> {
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

#[test]
fn a_process_that_lacks_the_store_leaves_the_case_to_one_that_has_it() -> anyhow::Result<()> {
    let mut app = App::extended((Backend::Sqlite, Backend::Sqlite), "", POLICY)?;
    let previews = Memory::of(&["previews/1/a", "previews/10/a", "previews/2/a"]);
    let forum = Memory::of(&["ann@example.test", "bob@example.test"]);
    app.oblivio = app.oblivio.clone().with_provider("forum", forum.clone());

    let reports = app.run(app.oblivio.erase(&["1"], &Default::default()))?;
    assert!(reports[0].error.as_ref().is_some_and(|error| error.contains("stores.previews")));
    assert_eq!(app.state("1")?, Some(CaseState::Erasing));

    app.oblivio = app.oblivio.clone().with_store("previews", previews.clone());
    app.skip_hours(1);
    app.work()?;
    assert_eq!(app.state("1")?, Some(CaseState::Settling));
    assert_eq!(previews.names(), ["previews/10/a", "previews/2/a"]);
    assert_eq!(forum.names(), ["bob@example.test"]);
    let steps = ["suspend", "revoke", "delete"].map(|step| format!("{step} ann@example.test"));
    assert_eq!(*forum.steps.lock().unwrap(), steps);
    app.ensure_changed_as_by(ERASURE)
}

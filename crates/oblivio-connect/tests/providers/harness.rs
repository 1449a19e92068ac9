//! What the contract needs of a service, and the ways to call a provider.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use oblivio_connect::providers::{Call, KINDS, Presence, Provider};
use oblivio_connect::{Error, Settings};
use oblivio_testkit::fakes::{Fake, Service};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

/// A user as the service has them, seen without the provider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seen {
    pub is_blocked: bool,
    pub is_signed_in: bool,
}

pub const UNTOUCHED: Option<Seen> = Some(Seen { is_blocked: false, is_signed_in: true });

pub trait Harness: Sized {
    const KIND: &str;
    /// None if the service is not to be had.
    fn begin() -> Option<Self>;
    fn settings(&self) -> Value;
    /// Changes to the settings, each of which misses the service or is refused by it.
    fn mistakes(&self) -> Vec<Value>;
    /// An id that the service allows and nobody has, with `name` in it if possible.
    fn id(&self, name: &str) -> String {
        format!("{name}{}", serial())
    }
    /// Adds a user who is signed in.
    fn add(&self, id: &str);
    fn block(&self, id: &str);
    fn see(&self, id: &str) -> Option<Seen>;

    fn user(&self, name: &str) -> String {
        let id = self.id(name);
        self.add(&id);
        id
    }

    fn provider(&self) -> Box<dyn Provider> {
        self.provider_with(json!({}))
    }

    fn provider_with(&self, changes: Value) -> Box<dyn Provider> {
        self.open(changes).unwrap()
    }

    /// A change to null removes the setting.
    fn open(&self, changes: Value) -> Result<Box<dyn Provider>, Error> {
        let kind = KINDS.iter().find(|kind| kind.name == Self::KIND).unwrap();
        let mut values = self.settings().as_object().unwrap().clone();
        values.extend(changes.as_object().unwrap().clone());
        values.retain(|_, value| !value.is_null());
        for key in values.keys().map(String::as_str) {
            assert!(kind.required.contains(&key) || kind.optional.contains(&key), "{key}");
        }
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/providers").into();
        (kind.open)(&Settings { values, folder })
    }

    /// Why these changes are refused.
    fn refusal(&self, changes: Value) -> String {
        self.open(changes).err().expect("the settings were accepted").to_string()
    }
}

/// A fake's side of [`Harness`]. Each of its secrets has `for-tests` in it.
pub trait Imitation: Service + Default {
    const KIND: &str;
    fn settings(url: &str) -> Value;
    fn mistakes(url: &str) -> Vec<Value>;
    fn id(name: &str) -> String {
        format!("{name}{}", serial())
    }
    fn add(&mut self, id: &str);
    fn block(&mut self, id: &str);
    fn see(&self, id: &str) -> Option<Seen>;
}

impl<S: Imitation> Harness for Fake<S> {
    const KIND: &str = S::KIND;

    fn begin() -> Option<Self> {
        Some(fake())
    }

    fn settings(&self) -> Value {
        S::settings(&self.url(""))
    }

    fn mistakes(&self) -> Vec<Value> {
        S::mistakes(&self.url(""))
    }

    fn id(&self, name: &str) -> String {
        S::id(name)
    }

    fn add(&self, id: &str) {
        self.state().add(id);
    }

    fn block(&self, id: &str) {
        self.state().block(id);
    }

    fn see(&self, id: &str) -> Option<Seen> {
        self.state().see(id)
    }
}

pub fn fake<S: Imitation>() -> Fake<S> {
    Fake::start(S::default()).unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Suspend,
    Reinstate,
    Revoke,
    Delete,
}

impl Step {
    /// Those that the provider says it can take.
    pub fn all(provider: &dyn Provider) -> Vec<Self> {
        let can = provider.abilities();
        let steps = [
            (Self::Suspend, can.suspends),
            (Self::Reinstate, can.suspends),
            (Self::Revoke, can.revokes),
            (Self::Delete, true),
        ];
        steps.into_iter().filter_map(|(step, is_able)| is_able.then_some(step)).collect()
    }

    pub fn take(self, provider: &dyn Provider, id: &str, parts: &[String]) -> Result<(), Error> {
        self.call(provider, Call::new(id, &format!("step-{}", serial()), parts))
    }

    pub fn call(self, provider: &dyn Provider, call: Call<'_>) -> Result<(), Error> {
        wait(match self {
            Self::Suspend => provider.suspend(call),
            Self::Reinstate => provider.reinstate(call),
            Self::Revoke => provider.revoke_sessions(call),
            Self::Delete => provider.delete(call),
        })
    }

    /// Adds a user whom this step would change. Returns the id and the parts.
    pub fn prepare(
        self,
        service: &impl Harness,
        provider: &dyn Provider,
        name: &str,
    ) -> (String, Vec<String>) {
        let id = service.user(name);
        let parts = parts(provider, &id);
        if self == Self::Reinstate {
            Self::Suspend.take(provider, &id, &parts).unwrap();
        }
        assert!(!self.is_done(service.see(&id)), "{self:?} has nothing to do");
        (id, parts)
    }

    pub fn is_done(self, user: Option<Seen>) -> bool {
        match self {
            Self::Suspend => user.is_some_and(|user| user.is_blocked),
            Self::Reinstate => user.is_some_and(|user| !user.is_blocked),
            Self::Revoke => user.is_some_and(|user| !user.is_signed_in && !user.is_blocked),
            Self::Delete => user.is_none(),
        }
    }
}

pub fn parts(provider: &dyn Provider, id: &str) -> Vec<String> {
    match wait(provider.look_up(id)).unwrap() {
        Presence::Present(parts) => parts,
        Presence::Unknown => Vec::new(),
        other => panic!("{id} is {other:?}"),
    }
}

#[track_caller]
pub fn assert_discreet(error: &Error, id: &str) {
    let words = format!("{error} {error:?}");
    for private in [id, "for-tests", "127.0.0.1", "http:"] {
        assert!(!words.contains(private), "`{private}` is in: {words}");
    }
}

pub fn wait<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    RUNTIME.block_on(future)
}

pub fn serial() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

//! A real storage, with a point before and after each call at which a test can hold or fail it.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use oblivio::connect::{self, BoxFuture, Error, Files, Object, Pages, Removal, Store, Target};
use oblivio_testkit::eventually;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct Traps(Arc<Mutex<Vec<Set>>>);

/// Is given a point's name, such as `before write`, and the key.
type Springs = Box<dyn FnMut(&str, &str) -> bool + Send>;

struct Set {
    springs: Springs,
    /// A hold springs once. A failure lasts until it is lifted.
    holds: bool,
    sprung: CancellationToken,
    lifted: CancellationToken,
}

/// It is lifted when it is dropped.
pub struct Trap {
    sprung: CancellationToken,
    lifted: CancellationToken,
}

impl Traps {
    /// Holds the next call that comes to `point` with a key that ends so.
    pub fn hold(&self, point: &'static str, ending: &'static str) -> Trap {
        self.set(true, move |at, key| at == point && key.ends_with(ending))
    }

    /// Holds whichever call comes to a point after `others` have been passed.
    pub fn hold_after(&self, others: usize) -> Trap {
        let mut passed = 0..;
        self.set(true, move |_, _| passed.next() == Some(others))
    }

    /// Fails every call that comes to `point` with a key that has `part` in it.
    pub fn fail(&self, point: &'static str, part: &str) -> Trap {
        let part = part.to_owned();
        self.set(false, move |at, key| at == point && key.contains(&part))
    }

    fn set(&self, holds: bool, springs: impl FnMut(&str, &str) -> bool + Send + 'static) -> Trap {
        let trap = Trap { sprung: CancellationToken::new(), lifted: CancellationToken::new() };
        let (sprung, lifted) = (trap.sprung.clone(), trap.lifted.clone());
        self.0.lock().unwrap().push(Set { springs: Box::new(springs), holds, sprung, lifted });
        trap
    }

    async fn pass(&self, point: &str, key: &str) -> connect::Result<()> {
        let caught = self.0.lock().unwrap().iter_mut().find_map(|set| {
            let is_spent = set.lifted.is_cancelled() || set.holds && set.sprung.is_cancelled();
            (!is_spent && (set.springs)(point, key)).then(|| {
                set.sprung.cancel();
                set.holds.then(|| set.lifted.clone())
            })
        });
        match caught {
            Some(Some(lifted)) => lifted.cancelled().await,
            Some(None) => return Err(Error::new("the test failed this call")),
            None => {}
        }
        Ok(())
    }
}

impl Trap {
    pub fn has_sprung(&self) -> bool {
        self.sprung.is_cancelled()
    }

    pub fn wait(&self) -> Result<()> {
        eventually("a call comes to the trap", || Ok(self.has_sprung().then_some(())))
    }
}

impl Drop for Trap {
    fn drop(&mut self) {
        self.lifted.cancel();
    }
}

pub struct Trapped(pub Arc<dyn Files>, pub Traps);

impl Trapped {
    fn trapped<'a>(&'a self, [before, after]: [&'static str; 2], pages: Pages<'a>) -> Pages<'a> {
        let mut pages = Some(pages);
        let pages = stream::once(self.1.pass(before, "")).map_ok(move |()| pages.take().unwrap());
        let pages = pages.try_flatten();
        pages
            .and_then(move |page| self.1.pass(after, "").map(|passed| passed.map(|()| page)))
            .boxed()
    }
}

impl Store for Trapped {
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, connect::Result<()>> {
        self.0.check(shapes)
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        self.trapped(["before find", "after find"], self.0.find(targets))
    }

    fn list<'a>(&'a self, prefix: &'a str, after: &'a str) -> Option<Pages<'a>> {
        Some(self.trapped(["before list", "after list"], self.0.list(prefix, after)?))
    }

    /// One at a time, so that there is a point between any two.
    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        operation: &'a str,
    ) -> BoxFuture<'a, connect::Result<Vec<Removal>>> {
        Box::pin(async move {
            let mut removals = Vec::new();
            for object in objects {
                match self.1.pass("before remove", &object.key).await {
                    Ok(()) => removals
                        .extend(self.0.remove(std::slice::from_ref(object), operation).await?),
                    Err(error) => removals.push(Removal::Failed(error)),
                }
            }
            self.1.pass("after remove", "").await.map(|()| removals)
        })
    }
}

impl Files for Trapped {
    fn write<'a>(&'a self, key: &'a str, bytes: Vec<u8>) -> BoxFuture<'a, connect::Result<()>> {
        Box::pin(async move {
            self.1.pass("before write", key).await?;
            self.0.write(key, bytes).await?;
            self.1.pass("after write", key).await
        })
    }

    fn read<'a>(&'a self, key: &'a str) -> BoxFuture<'a, connect::Result<Option<Vec<u8>>>> {
        Box::pin(async move {
            self.1.pass("before read", key).await?;
            self.0.read(key).await
        })
    }
}

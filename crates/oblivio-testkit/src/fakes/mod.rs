//! Stateful stand-ins for hosted services, which cannot be installed.

mod bucket;
mod rest;
mod stripe;
mod wire;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use crate::{Receiver, Request, Response};

pub use bucket::{FakeBucket, Vendor};
pub use rest::{Rest, RestUser};
pub use stripe::{Stripe, Subscription};
pub use wire::{Asked, json_response};

/// What a fake knows, and how it answers.
pub trait Service: Send + 'static {
    /// Acts on a request.
    fn answer(&mut self, asked: &Asked) -> Response;
}

/// What goes wrong with a request.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The service does nothing, and this is the answer.
    Answer(Response),
    /// The service acts, and the connection closes before it answers.
    LostReply,
}

type Faults = Box<dyn FnMut(&Request) -> Option<Fault> + Send>;

/// A [`Service`] on loopback. It stops when this is dropped.
pub struct Fake<S> {
    receiver: Receiver,
    service: Arc<Mutex<S>>,
    faults: Arc<Mutex<Faults>>,
}

impl<S: Service> Fake<S> {
    /// Starts to serve.
    pub fn start(service: S) -> Result<Self> {
        let fake = Self {
            receiver: Receiver::start()?,
            service: Arc::new(Mutex::new(service)),
            faults: Arc::new(Mutex::new(Box::new(|_| None))),
        };
        let (service, faults) = (Arc::clone(&fake.service), Arc::clone(&fake.faults));
        fake.receiver.answer(move |request| {
            let act = || lock(&service).answer(&Asked::read(request));
            let fault = lock(&faults)(request);
            match fault {
                None => act(),
                Some(Fault::Answer(response)) => response,
                Some(Fault::LostReply) => {
                    act();
                    Response::none()
                }
            }
        });
        Ok(fake)
    }

    /// The service, to fill or to look at. It answers nobody while this is held.
    pub fn state(&self) -> MutexGuard<'_, S> {
        lock(&self.service)
    }

    /// Has `faults` say what goes wrong with each later request. It may block.
    pub fn fail(&self, faults: impl FnMut(&Request) -> Option<Fault> + Send + 'static) {
        *lock(&self.faults) = Box::new(faults);
    }

    /// Answers every later request with this status, and asks for no wait before the next.
    pub fn fail_with(&self, status: u16) {
        self.fail(move |_| {
            Some(Fault::Answer(Response::status(status).header("retry-after", "0")))
        });
    }

    /// Lets nothing go wrong any more.
    pub fn mend(&self) {
        self.fail(|_| None);
    }

    /// The URL of `path`, which is empty or begins with a slash.
    pub fn url(&self, path: &str) -> String {
        self.receiver.url(path)
    }

    /// The requests that have come since the last call, oldest first.
    pub fn take(&self) -> Vec<Request> {
        self.receiver.take()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

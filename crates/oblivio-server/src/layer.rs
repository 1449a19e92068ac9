//! The gate as a `tower` layer.

use std::sync::Arc;
use std::task::{Context, Poll};

use axum::http::{HeaderMap, Request};
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use oblivio::server::ServerPolicy;
use oblivio::{Error, Oblivio};
use tower::{Layer, Service};

use crate::settings::bad_setting;
use crate::token_check::{TokenCheck, User};

/// Lets a request through only with a JWT that `GET /v1/gate` would let in, and adds its
/// [`User`] to the request's extensions.
///
/// It answers any other with a problem document: 401, or 503 when it cannot tell.
#[derive(Clone)]
pub struct GateLayer(Arc<TokenCheck>);

/// A service behind a [`GateLayer`].
#[derive(Clone, Debug)]
pub struct GateService<S> {
    gate: GateLayer,
    inner: S,
}

impl std::fmt::Debug for GateLayer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("GateLayer").field(&self.0.gate).finish()
    }
}

impl GateLayer {
    /// Reads the policy's `[auth]`, and opens the state, which is made if there is none.
    pub async fn new(oblivio: &Oblivio) -> Result<Self, Error> {
        Self::open(oblivio).await
    }

    /// The box keeps the code in this crate. That of an `async fn` is compiled again by each
    /// caller.
    fn open(oblivio: &Oblivio) -> BoxFuture<'_, Result<Self, Error>> {
        Box::pin(async {
            let policy = ServerPolicy::of(oblivio);
            if policy.auth.is_none() {
                return Err(bad_setting(
                    "the policy has no [auth]; add it, to say how tokens are checked",
                ));
            }
            Ok(Self(Arc::new(TokenCheck::open(oblivio, &policy).await?)))
        })
    }

    fn admit<'a>(&'a self, headers: &'a HeaderMap) -> BoxFuture<'a, oblivio_http::Result<User>> {
        Box::pin(self.0.admit(headers))
    }
}

impl<S> Layer<S> for GateLayer {
    type Service = GateService<S>;

    fn layer(&self, inner: S) -> Self::Service {
        GateService { gate: self.clone(), inner }
    }
}

impl<S, B> Service<Request<B>> for GateService<S>
where
    S: Service<Request<B>, Response: IntoResponse, Future: Send> + Clone + Send + 'static,
    B: Send + 'static,
{
    type Response = Response;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        // The service that was found ready is the one to call.
        let twin = self.clone();
        let Self { gate, mut inner } = std::mem::replace(self, twin);
        let (mut head, body) = request.into_parts();
        Box::pin(async move {
            match gate.admit(&head.headers).await {
                Ok(user) => head.extensions.insert(user),
                Err(problem) => return Ok(oblivio_http::finish(problem.into_response())),
            };
            inner.call(Request::from_parts(head, body)).await.map(IntoResponse::into_response)
        })
    }
}

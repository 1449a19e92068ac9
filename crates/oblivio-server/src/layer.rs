//! The gate as a `tower` layer.

use std::sync::Arc;
use std::task::{Context, Poll};

use axum::http::Request;
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use oblivio::{Error, Oblivio, desk};
use tower::{Layer, Service};

use crate::checkpoint::Checkpoint;

/// Lets a request through only with a JWT that `GET /v1/gate` would let in, and adds its
/// [`User`](crate::User) to the request's extensions.
///
/// It answers any other with a problem document: 401, or 503 when it cannot tell.
#[derive(Clone)]
pub struct GateLayer(Arc<Checkpoint>);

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
        if desk::policy(oblivio).auth.is_none() {
            return Err(desk::bad_setting(
                "the policy has no [auth]; add it, to say how tokens are checked",
            ));
        }
        Ok(Self(Arc::new(Checkpoint::open(oblivio).await?)))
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
            match gate.0.admit(&head.headers).await {
                Ok(user) => head.extensions.insert(user),
                Err(problem) => return Ok(oblivio_http::finish(problem.into_response())),
            };
            inner.call(Request::from_parts(head, body)).await.map(IntoResponse::into_response)
        })
    }
}

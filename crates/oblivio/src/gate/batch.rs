//! Answers many callers with one read.
//!
//! Whoever asks while a read is under way waits for the next, so every answer is from a read that
//! began after its question. Nothing is remembered, and the busier it gets, the less each one
//! costs.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use crate::error::{Error, Result};

/// Within every database's limit on parameters.
const AT_ONCE: usize = 500;
const MOST_WAITING: usize = 4 * AT_ONCE;
const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) struct Batcher<Q, A>(mpsc::Sender<(Q, oneshot::Sender<Result<A>>)>);

impl<Q: Send + 'static, A: Send + 'static> Batcher<Q, A> {
    /// `read` gives an answer for each question, in order. Its task ends when this is dropped.
    pub fn new<F>(read: impl Fn(Vec<Q>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Vec<A>>> + Send,
    {
        let (sender, mut receiver) = mpsc::channel::<(Q, oneshot::Sender<_>)>(MOST_WAITING);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while receiver.recv_many(&mut waiting, AT_ONCE).await > 0 {
                // Requests that have arrived meanwhile get to ask first, and share this read.
                tokio::task::yield_now().await;
                let room = AT_ONCE - waiting.len();
                waiting.extend(std::iter::from_fn(|| receiver.try_recv().ok()).take(room));
                let (questions, callers): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
                let answers = tokio::time::timeout(PATIENCE, read(questions)).await;
                let late = |_| {
                    Err(Error::general("the database or the state did not answer within 3 seconds"))
                };
                // A caller that has gone needs no answer.
                match answers.unwrap_or_else(late) {
                    Ok(answers) => callers
                        .into_iter()
                        .zip(answers)
                        .for_each(|(caller, answer)| drop(caller.send(Ok(answer)))),
                    Err(error) => {
                        callers.into_iter().for_each(|caller| drop(caller.send(Err(error.clone()))))
                    }
                }
            }
        });
        Self(sender)
    }

    pub async fn ask(&self, question: Q) -> Result<A> {
        let ((caller, answer), gone) =
            (oneshot::channel(), || Error::general("the gate's runtime has stopped"));
        self.0.send((question, caller)).await.map_err(|_| gone())?;
        answer.await.map_err(|_| gone())?
    }
}

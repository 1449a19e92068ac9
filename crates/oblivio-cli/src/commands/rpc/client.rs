//! The program at the other end: what is sent to it, and the questions that it has yet to answer.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::failure::describe;

/// A result, or the client's own description of an error.
pub(super) type Answer = Result<Value, Value>;

#[derive(Default)]
pub(super) struct Client(Mutex<Open>);

#[derive(Default)]
struct Open {
    calls: HashMap<u64, CancellationToken>,
    questions: HashMap<u64, oneshot::Sender<Answer>>,
    last_question: u64,
    is_closed: bool,
}

impl Client {
    fn open(&self) -> MutexGuard<'_, Open> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn send(&self, message: &Value) {
        // A client that has gone closes the input too, which ends the process.
        let _ = std::io::stdout().lock().write_all(format!("{message}\n").as_bytes());
    }

    /// Lets a client that waits tell a long call from a process that hangs.
    pub fn show_life(&self) {
        if !self.open().calls.is_empty() {
            self.send(&json!({ "alive": true }));
        }
    }

    pub fn begin(self: &Arc<Self>, id: u64) -> Call {
        let stop = self.open().calls.entry(id).or_default().clone();
        Call { id, stop, client: Arc::clone(self), result: None }
    }

    pub fn stop(&self, call: u64) {
        self.open().calls.get(&call).inspect(|stop| stop.cancel());
    }

    /// Has the client do something, for the call with this id if it is for one.
    pub async fn ask(&self, call: Option<u64>, what: &str, args: Value) -> Answer {
        let (sender, answer) = oneshot::channel();
        let question = {
            let mut open = self.open();
            open.last_question += 1;
            let question = open.last_question;
            let sender = Some(sender).filter(|_| !open.is_closed);
            open.questions.extend(sender.map(|sender| (question, sender)));
            question
        };
        self.send(&json!({ "ask": question, "id": call, "what": what, "args": args }));
        answer.await.unwrap_or_else(|_| Err(json!({ "message": "the application has gone" })))
    }

    pub fn receive(&self, question: u64, answer: Answer) {
        // Whoever asked may have stopped waiting.
        let _ = self.open().questions.remove(&question).map(|asker| asker.send(answer));
    }

    pub fn close(&self) {
        let mut open = self.open();
        open.calls.values().for_each(CancellationToken::cancel);
        open.questions.clear();
        open.is_closed = true;
    }
}

/// A call that has not been answered yet.
pub(super) struct Call {
    pub id: u64,
    pub stop: CancellationToken,
    pub client: Arc<Client>,
    result: Option<anyhow::Result<Value>>,
}

impl Call {
    pub fn end(mut self, result: anyhow::Result<Value>) {
        self.result = Some(result);
    }
}

impl Drop for Call {
    /// It answers here, so that the client does not wait for ever after a panic.
    fn drop(&mut self) {
        let result =
            self.result.take().unwrap_or_else(|| Err(anyhow::anyhow!("the call was cut short")));
        self.client.open().calls.remove(&self.id);
        self.client.send(&match result {
            Ok(result) => json!({ "id": self.id, "result": result }),
            Err(error) => json!({ "id": self.id, "error": describe(&error) }),
        });
    }
}

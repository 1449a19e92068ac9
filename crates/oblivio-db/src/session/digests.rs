//! Reads of Oblivio's own state by digest, in one round trip. The gate makes thousands a second.

use futures_util::future::BoxFuture;
use oblivio_core::value::Value;

use super::{LOCK_TIMEOUT, Session};
use crate::error::{Error, NO_STATE_IN_MYSQL, Result};
use crate::link::{DatabaseKind, Request, RequestKind};
use crate::statement::Param;

impl Session<'_> {
    /// The rows of `query`, which sees the digests as the table `asked (at, digest)`, numbered from 0.
    /// It is a transaction of its own, so none may be open.
    pub fn read_by_digests<'f>(
        &'f mut self,
        query: &'static str,
        digests: &'f [[u8; 32]],
    ) -> BoxFuture<'f, Result<Vec<Vec<Value>>>> {
        Box::pin(async move {
            let digests = Vec::from_iter(digests.iter().map(hex::encode));
            let request = match self.kind() {
                // The text is the same for any number of digests, so it is prepared once.
                DatabaseKind::Sqlite => Request {
                    text: format!(
                        "WITH asked (at, digest) AS (SELECT key, unhex(value) FROM json_each(?)) \
                     {query}"
                    ),
                    params: vec![Param::One(Value::Text(serde_json::json!(digests).to_string()))],
                    // Up to 128 MiB, which holds the gate's indexes of a million accounts.
                    kind: RequestKind::Cached { setup: "PRAGMA cache_size = -131072" },
                },
                // A script takes no parameters, and hexadecimal digits need no quoting.
                DatabaseKind::Postgres => Request::script(format!(
                    "{}; /* oblivio */ WITH asked (at, digest) AS (SELECT at - 1, \
                     decode(digits, 'hex') FROM unnest('{{{}}}'::text[]) WITH ORDINALITY \
                     AS list (digits, at)) {query}; COMMIT",
                    self.dialect.begin(false, LOCK_TIMEOUT, self.schema),
                    digests.join(","),
                )),
                DatabaseKind::MySql => return Err(Error::input(NO_STATE_IN_MYSQL)),
            };
            self.send(request).await
        })
    }
}

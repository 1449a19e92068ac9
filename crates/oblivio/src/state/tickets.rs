//! Tickets: random tokens that stand for something sealed, until they expire or are spent.

use jiff::Timestamp;
use oblivio_core::value::Value;
use oblivio_db::{Sql, sql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::encryption::random;
use super::transaction::{Rows, inserts};
use super::{State, time};
use crate::error::Result;

impl State {
    fn ticket_digest(&self, purpose: &str, token: &str) -> Value {
        Value::Blob(
            self.data_key.digest(&format!("ticket for {purpose}"), token.as_bytes()).to_vec(),
        )
    }

    fn is_live(&self, digest: &Value) -> Sql {
        sql!["digest = ", digest.clone(), " AND expires_at > ", time(self.now())]
    }

    fn content<T: DeserializeOwned>(&self, digest: &Value, rows: &Rows) -> Result<Option<T>> {
        rows.first().map(|row| self.data_key.unseal(&digest.to_text(), &row[0])).transpose()
    }

    pub async fn issue_ticket(
        &self,
        purpose: &str,
        content: &(impl Serialize + Sync),
        expires_at: Timestamp,
    ) -> Result<String> {
        let token = hex::encode(random::<20>()?);
        self.keep_ticket(purpose, &token, content, expires_at).await.map(|()| token)
    }

    pub async fn keep_ticket(
        &self,
        purpose: &str,
        token: &str,
        content: &(impl Serialize + Sync),
        expires_at: Timestamp,
    ) -> Result<()> {
        let digest = self.ticket_digest(purpose, token);
        let row =
            vec![digest.clone(), time(expires_at), self.data_key.seal(&digest.to_text(), content)?];
        let tail = "ON CONFLICT (digest) DO UPDATE SET expires_at = excluded.expires_at, sealed = excluded.sealed";
        self.write(inserts("oblivio_tickets", vec![row], tail)).await.map(drop)
    }

    pub async fn ticket<T: DeserializeOwned>(
        &self,
        purpose: &str,
        token: &str,
    ) -> Result<Option<T>> {
        let digest = self.ticket_digest(purpose, token);
        let query = sql!["SELECT sealed FROM oblivio_tickets WHERE ", self.is_live(&digest)];
        self.content(&digest, &self.read(query).await?)
    }

    pub async fn change_ticket(
        &self,
        purpose: &str,
        token: &str,
        content: &(impl Serialize + Sync),
    ) -> Result<()> {
        let digest = self.ticket_digest(purpose, token);
        let sealed = self.data_key.seal(&digest.to_text(), content)?;
        self.write(vec![sql![
            "UPDATE oblivio_tickets SET sealed = ",
            sealed,
            " WHERE digest = ",
            digest
        ]])
        .await
        .map(drop)
    }

    /// Of any number of callers, one gets the content.
    pub async fn spend_ticket<T: DeserializeOwned>(
        &self,
        purpose: &str,
        token: &str,
    ) -> Result<Option<T>> {
        let digest = self.ticket_digest(purpose, token);
        let delete =
            sql!["DELETE FROM oblivio_tickets WHERE ", self.is_live(&digest), " RETURNING sealed"];
        self.content(&digest, &self.write(vec![delete]).await?)
    }

    pub async fn drop_expired_tickets(&self) -> Result<()> {
        let expired = sql![" FROM oblivio_tickets WHERE expires_at <= ", time(self.now())];
        if !self.read(sql!["SELECT 1", expired.clone(), " LIMIT 1"]).await?.is_empty() {
            self.write(vec![sql!["DELETE", expired]]).await?;
        }
        Ok(())
    }
}

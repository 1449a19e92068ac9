//! A bucket that a library keeps objects in.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use reqwest::StatusCode;

use super::bucket::{Bucket, error_element, failure};
use crate::stores::Files;
use crate::{Result, Settings};

/// Where a bucket is. Each text means what it does in a policy's `s3` store, and may be `env:NAME`.
#[derive(Clone)]
#[must_use]
pub struct S3(Settings);

/// It can hold a secret.
impl std::fmt::Debug for S3 {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("S3").finish_non_exhaustive()
    }
}

impl S3 {
    /// The bucket with this name at Amazon, with the region and the credentials that any AWS tool would find.
    pub fn bucket(name: &str) -> Self {
        Self(Settings::default()).with("bucket", name)
    }

    /// In this region.
    pub fn region(self, region: &str) -> Self {
        self.with("region", region)
    }

    /// At another service than Amazon's.
    pub fn endpoint(self, url: &str) -> Self {
        self.with("endpoint", url)
    }

    /// With these credentials, and no search for others.
    pub fn credentials(self, access_key_id: &str, secret_access_key: &str) -> Self {
        self.with("access_key_id", access_key_id).with("secret_access_key", secret_access_key)
    }

    /// With this limit on each request, as in `"30s"`.
    pub fn timeout(self, limit: &str) -> Self {
        self.with("timeout", limit)
    }

    /// Checks the settings. It sends no request.
    pub fn open(&self) -> Result<impl Files + use<>> {
        Bucket::open(&self.0)
    }

    fn with(mut self, key: &str, value: &str) -> Self {
        self.0.values.insert(key.to_owned(), value.into());
        self
    }
}

impl Files for Bucket {
    fn write<'a>(&'a self, key: &'a str, bytes: Vec<u8>) -> BoxFuture<'a, Result<()>> {
        async move {
            let reply = self.put_one(key, bytes).await?;
            if reply.status.is_success() { Ok(()) } else { Err(failure(&reply)) }
        }
        .boxed()
    }

    fn read<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Result<Option<Vec<u8>>>> {
        async move {
            let reply = self.get_one(key).await?;
            match reply.status {
                StatusCode::OK => Ok(Some(reply.body)),
                _ if error_element(&reply).text_of("Code") == Some("NoSuchKey") => Ok(None),
                _ => Err(failure(&reply)),
            }
        }
        .boxed()
    }
}

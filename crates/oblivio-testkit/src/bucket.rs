//! A bucket of one test's own on an S3 server. It is filled and read with curl, whose signatures and
//! encoding owe nothing to the product's.

use std::io::Write;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};

use crate::{Miniflare, Minio, SeaweedFs};

/// A new, empty bucket. It goes when the server does.
pub struct Bucket {
    endpoint: String,
    name: String,
    lists_versions: bool,
}

impl Bucket {
    /// One that keeps no versions.
    pub fn plain(server: &Minio) -> Result<Self> {
        Self::create(server.endpoint(), &[])
    }

    /// One that keeps versions, and allows legal holds.
    pub fn versioned(server: &Minio) -> Result<Self> {
        Self::create(server.endpoint(), &["x-amz-bucket-object-lock-enabled: true"])
    }

    /// One on SeaweedFS.
    pub fn on_seaweedfs(server: &SeaweedFs) -> Result<Self> {
        Self::create(server.endpoint(), &[])
    }

    /// One on Miniflare.
    pub fn on_miniflare(server: &Miniflare) -> Result<Self> {
        Ok(Self { endpoint: server.endpoint(), name: server.take_bucket()?, lists_versions: false })
    }

    fn create(endpoint: String, headers: &[&str]) -> Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("bucket-{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let bucket = Self { endpoint, name, lists_versions: true };
        bucket.send("PUT", [String::new()], headers, "")?;
        Ok(bucket)
    }

    /// The keys of a `[stores.NAME]` table for it, apart from `kind` and `erase`.
    pub fn settings(&self) -> serde_json::Value {
        serde_json::json!({
            "bucket": self.name,
            "endpoint": self.endpoint,
            "region": "us-east-1",
            "access_key_id": Minio::ACCESS_KEY,
            "secret_access_key": Minio::SECRET_KEY,
            "timeout": "60s",
        })
    }

    /// The same as lines of a policy.
    pub fn policy_lines(&self) -> Result<String> {
        Ok(toml::to_string(&self.settings())?)
    }

    /// Writes each key, several at a time. In a versioned bucket each write makes a version.
    pub fn put(&self, keys: &[impl AsRef<str>]) -> Result<()> {
        self.send("PUT", paths(keys, ""), &[], "x").map(drop)
    }

    /// Writes a version that is under a legal hold.
    pub fn put_held(&self, key: &str) -> Result<()> {
        let headers = ["x-amz-object-lock-legal-hold: ON", "content-md5: ndTkYSaMgDT1yFZOFVxnpg=="];
        self.send("PUT", paths(&[key], ""), &headers, "x").map(drop)
    }

    /// Deletes as an application does, which in a versioned bucket adds a delete marker.
    pub fn delete(&self, keys: &[impl AsRef<str>]) -> Result<()> {
        self.send("DELETE", paths(keys, ""), &[], "").map(drop)
    }

    /// Begins an upload in parts for each key, and leaves it unfinished.
    pub fn begin_uploads(&self, keys: &[impl AsRef<str>]) -> Result<()> {
        self.send("POST", paths(keys, "?uploads="), &[], "").map(drop)
    }

    /// The key of every version and delete marker, sorted.
    pub fn keys(&self) -> Result<Vec<String>> {
        if !self.lists_versions {
            return self.keys_on_one_page("?list-type=2");
        }
        let (mut keys, mut markers) = (Vec::new(), String::new());
        loop {
            // curl signs the query as it stands, so it is written in order.
            let page = self.send("GET", [format!("?{markers}versions=")], &[], "")?;
            keys.extend(texts(&page, "Key"));
            if !page.contains("<IsTruncated>true") {
                keys.sort();
                return Ok(keys);
            }
            let next = |name| texts(&page, name).next().map(|text| encode(&text));
            let key = next("NextKeyMarker").context("no marker")?;
            let version = next("NextVersionIdMarker").unwrap_or_default();
            markers = format!("key-marker={key}&version-id-marker={version}&");
        }
    }

    /// The key of every unfinished upload, sorted.
    pub fn uploads(&self) -> Result<Vec<String>> {
        self.keys_on_one_page("?uploads=")
    }

    fn keys_on_one_page(&self, query: &str) -> Result<Vec<String>> {
        let page = self.send("GET", [query.to_owned()], &[], "")?;
        ensure!(!page.contains("<IsTruncated>true"), "the listing has a second page");
        let mut keys: Vec<_> = texts(&page, "Key").collect();
        keys.sort();
        Ok(keys)
    }

    fn send(
        &self,
        method: &str,
        paths: impl IntoIterator<Item = String>,
        headers: &[&str],
        body: &str,
    ) -> Result<String> {
        let url = |path| format!("url = \"{}/{}{path}\"\n", self.endpoint, self.name);
        let urls: String = paths.into_iter().map(url).collect();
        if urls.is_empty() {
            return Ok(String::new());
        }
        let mut list = tempfile::NamedTempFile::new()?;
        list.write_all(urls.as_bytes())?;
        let mut curl = Command::new("curl");
        curl.args(["--disable", "--no-progress-meter", "--fail", "--fail-early", "--globoff"])
            .args(["--path-as-is", "--noproxy", "*", "--parallel", "--parallel-max", "8"])
            .args(["--aws-sigv4", "aws:amz:us-east-1:s3", "--request", method])
            .args(["--user", &format!("{}:{}", Minio::ACCESS_KEY, Minio::SECRET_KEY)])
            .args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"])
            .args(headers.iter().flat_map(|header| ["--header", header]));
        if method == "PUT" {
            curl.args(["--data-binary", body, "--header", "content-type: text/plain"]);
            // A SeaweedFS server that has just started can answer its first write with 500.
            curl.args(["--retry", "4"]);
        }
        let output = curl.arg("--config").arg(list.path()).output().context("cannot run curl")?;
        ensure!(output.status.success(), "{method}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn paths(keys: &[impl AsRef<str>], query: &str) -> Vec<String> {
    keys.iter().map(|key| format!("/{}{query}", encode(key.as_ref()).replace("%2F", "/"))).collect()
}

pub(crate) fn encode(text: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}

/// The text of each element of this name, with the escapes that the servers write undone.
fn texts<'a>(xml: &'a str, name: &'a str) -> impl Iterator<Item = String> + 'a {
    const ESCAPES: [(&str, &str); 10] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&apos;", "'"),
        ("&#34;", "\""),
        ("&#39;", "'"),
        ("&#x9;", "\t"),
        ("&#xA;", "\n"),
        ("&#xD;", "\r"),
        ("&amp;", "&"),
    ];
    let texts = xml.split('<').filter_map(move |tag| tag.strip_prefix(name)?.strip_prefix('>'));
    texts
        .map(|text| ESCAPES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to)))
}

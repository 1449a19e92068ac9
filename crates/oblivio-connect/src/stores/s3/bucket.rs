//! Where the bucket is, and signed requests to it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use md5::{Digest, Md5};
use percent_encoding::utf8_percent_encode;
use reqwest::{Method, RequestBuilder};

use super::cursor::Listing;
use super::xml::Element;
use crate::aws::{self, Signer};
use crate::http::{self, Http, Reply};
use crate::urls::RESERVED;
use crate::{Error, Result, Settings};

const ANOTHER_KEY: &str = "choose another";

pub(super) struct Bucket {
    http: Http,
    signer: Signer,
    /// With no `/` at its end.
    url: String,
    /// Set once the service has shown that it does not list versions as Amazon does.
    pub instead_of_versions: OnceLock<Listing>,
    /// Set once it has said that it deletes only one object at a time.
    pub lacks_bulk_delete: AtomicBool,
}

impl Bucket {
    pub fn open(settings: &Settings) -> Result<Self> {
        let name = settings.text("bucket")?;
        let is_allowed = |b: u8| b.is_ascii_alphanumeric() || b"-._".contains(&b);
        if !name.bytes().all(is_allowed) || name.starts_with('.') {
            return Err(Error::new("`bucket` is malformed; give just its name"));
        }
        if name.ends_with("--x-s3") {
            return Err(Error::new(
                "`bucket` is a directory bucket, which lists keys in no order; use a webhook",
            ));
        }
        let region = aws::region(settings)?.unwrap_or_else(|| "us-east-1".to_owned());
        let url = match settings.values.contains_key("endpoint") {
            true => http::under(&settings.base_url("endpoint", None)?, &name),
            false => at_amazon(&name, &region),
        };
        let http = Http::of(settings)?;
        let signer = Signer::new(settings, &http, "s3", &region)?;
        let (instead_of_versions, lacks_bulk_delete) = Default::default();
        Ok(Self { http, signer, url, instead_of_versions, lacks_bulk_delete })
    }

    pub async fn get(&self, query: &[(&str, &str)]) -> Result<Reply> {
        self.send(self.request(Method::GET, "", query)).await
    }

    /// Whether it says that it keeps old versions. One that does not know the question keeps none.
    pub async fn keeps_versions(&self) -> Result<bool> {
        let reply = self.get(&[("versioning", "")]).await?;
        if reply.is_transient() {
            return Err(failure(&reply));
        }
        Ok(Element::parse(&reply.body).is_some_and(|it| it.text_of("Status") == Some("Enabled")))
    }

    pub async fn delete_many(&self, xml: String) -> Result<Reply> {
        let request = self
            .request(Method::POST, "", &[("delete", "")])
            .header("content-type", "application/xml")
            .header("content-md5", BASE64_STANDARD.encode(Md5::digest(&xml)));
        self.send(request.body(xml)).await
    }

    pub async fn delete_one(&self, key: &str, query: &[(&str, &str)]) -> Result<Reply> {
        let path = path(key, "remove it with a lifecycle rule")?;
        self.send(self.request(Method::DELETE, &path, query)).await
    }

    pub async fn get_one(&self, key: &str) -> Result<Reply> {
        self.send(self.request(Method::GET, &path(key, ANOTHER_KEY)?, &[])).await
    }

    /// Reads a range of an object's bytes. With a `tag`, it fails if the object has been replaced.
    pub async fn get_range(
        &self,
        key: &str,
        range: Range<u64>,
        tag: Option<&str>,
    ) -> Result<Reply> {
        let request = self
            .request(Method::GET, &path(key, "rename the object")?, &[])
            .header("range", format!("bytes={}-{}", range.start, range.end - 1));
        self.send(tag.into_iter().fold(request, |request, tag| request.header("if-match", tag)))
            .await
    }

    pub async fn put_one(&self, key: &str, bytes: Vec<u8>) -> Result<Reply> {
        let request = self
            .request(Method::PUT, &path(key, ANOTHER_KEY)?, &[])
            // A bucket with a default retention takes no object without it.
            .header("content-md5", BASE64_STANDARD.encode(Md5::digest(&bytes)));
        self.send(request.body(bytes)).await
    }

    /// The query is made here, since the client would write a space as `+`.
    fn request(&self, method: Method, path: &str, query: &[(&str, &str)]) -> RequestBuilder {
        let pairs: Vec<_> =
            query.iter().map(|(name, value)| format!("{name}={}", encode(value))).collect();
        let mark = if pairs.is_empty() { "" } else { "?" };
        self.http.client.request(method, format!("{}{path}{mark}{}", self.url, pairs.join("&")))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Reply> {
        self.http.send(self.signer.sign(request).await?).await
    }
}

/// The client resolves dots in a URL, which would then name another key or the bucket.
pub(super) fn fits_url(key: &str) -> bool {
    !key.is_empty() && !key.split('/').any(|part| matches!(part, "." | ".."))
}

fn path(key: &str, advice: &str) -> Result<String> {
    if !fits_url(key) {
        return Err(Error::new(format!(
            "a key with `.` or `..` as a part cannot go in a URL; {advice}"
        )));
    }
    Ok(key.split('/').map(|part| format!("/{}", encode(part))).collect())
}

fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

fn at_amazon(name: &str, region: &str) -> String {
    let domain = if region.starts_with("cn-") { "amazonaws.com.cn" } else { "amazonaws.com" };
    // Amazon's certificate covers only names that are one label.
    if name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-') {
        format!("https://{name}.s3.{region}.{domain}")
    } else {
        format!("https://s3.{region}.{domain}/{name}")
    }
}

/// The document in a 2xx, which must be a `root`.
pub(super) fn document(reply: &Reply, root: &str) -> Result<Element> {
    if !reply.status.is_success() {
        return Err(failure(reply));
    }
    match Element::parse(&reply.body) {
        Some(document) if document.name == root => Ok(document),
        Some(document) if document.name == "Error" => Err(failure(reply)),
        _ => Err(malformed()),
    }
}

pub(super) fn malformed() -> Error {
    Error::outage("its answer is not what S3 sends; check `endpoint`")
}

/// Google says so with a 400.
pub(super) fn is_not_implemented(reply: &Reply) -> bool {
    reply.status == 501
        || (reply.status == 400 && error_element(reply).text_of("Code") == Some("NotImplemented"))
}

/// The `<Error>` in a reply, or an empty element.
pub(super) fn error_element(reply: &Reply) -> Element {
    Element::parse(&reply.body).unwrap_or_default()
}

pub(super) fn failure(reply: &Reply) -> Error {
    let error_element = error_element(reply);
    let code = error_element.text_of("Code");
    let advice = match code.unwrap_or_default() {
        "NoSuchBucket" | "InvalidBucketName" => "check `bucket` and `endpoint`",
        "PermanentRedirect"
        | "AuthorizationHeaderMalformed"
        | "IllegalLocationConstraintException"
        | "InvalidRegion" => "set `region` to the bucket's",
        "InvalidAccessKeyId" | "SignatureDoesNotMatch" | "ExpiredToken" | "InvalidToken" => {
            "check the credentials"
        }
        "RequestTimeTooSkewed" => "set this machine's clock",
        _ => return reply.error(code),
    };
    Error::outage(format!("it answered {} ({}); {advice}", reply.status, code.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_of_one_label_goes_in_the_host() {
        assert_eq!(at_amazon("a-1", "eu-west-1"), "https://a-1.s3.eu-west-1.amazonaws.com");
        assert_eq!(at_amazon("a.b", "cn-north-1"), "https://s3.cn-north-1.amazonaws.com.cn/a.b");
    }
}

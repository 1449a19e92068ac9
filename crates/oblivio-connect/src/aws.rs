//! Credentials and signatures for AWS.

use reqsign_aws_v4::{
    Credential, DefaultCredentialProvider, RequestSigner, StaticCredentialProvider,
};
use reqsign_command_execute_tokio::TokioCommandExecute;
use reqsign_core::{Context, OsEnv};
use reqsign_file_read_tokio::TokioFileRead;
use reqsign_http_send_reqwest::ReqwestHttpSend;
use reqwest::RequestBuilder;
use reqwest::header::HeaderValue;
use sha2::{Digest, Sha256};

use crate::http::Http;
use crate::{Error, Result, Settings};

/// Signs requests to one service in one region. It keeps its credentials until they expire.
pub(crate) struct Signer(reqsign_core::Signer<Credential>);

/// The setting `region`, or else `AWS_REGION` or `AWS_DEFAULT_REGION`.
#[cfg(feature = "s3")]
pub(crate) fn region(settings: &Settings) -> Result<Option<String>> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let region = settings.optional("region")?;
    let region = region.or_else(|| variable("AWS_REGION").or(variable("AWS_DEFAULT_REGION")));
    // It becomes part of a host's name.
    let is_name = |text: &str| {
        !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
    };
    match region {
        Some(text) if !is_name(&text) => {
            Err(Error::new("the region is malformed; write `region` as in \"eu-west-1\""))
        }
        region => Ok(region),
    }
}

impl Signer {
    /// With the settings `access_key_id`, `secret_access_key` and `session_token`, or, if there are
    /// none, with what any AWS tool would find. Nothing is looked for until the first request.
    pub(crate) fn new(
        settings: &Settings,
        http: &Http,
        service: &str,
        region: &str,
    ) -> Result<Self> {
        let signer = RequestSigner::new(service, region);
        let keys = ["access_key_id", "secret_access_key", "session_token"];
        if keys.iter().any(|key| settings.values.contains_key(*key)) {
            let (id, secret) = (settings.text(keys[0])?, settings.text(keys[1])?);
            let mut given = StaticCredentialProvider::new(&id, &secret);
            if let Some(token) = settings.optional(keys[2])? {
                given = given.with_session_token(&token);
            }
            return Ok(Self(reqsign_core::Signer::new(Context::new(), given, signer)));
        }
        let context = Context::new()
            .with_env(OsEnv)
            .with_file_read(TokioFileRead)
            .with_command_execute(TokioCommandExecute)
            .with_http_send(ReqwestHttpSend::new(http.client.clone()));
        Ok(Self(reqsign_core::Signer::new(context, DefaultCredentialProvider::new(), signer)))
    }

    /// Signs a finished request, body and all. The signature outlasts the retries of [`Http::send`].
    pub(crate) async fn sign(&self, request: RequestBuilder) -> Result<RequestBuilder> {
        let malformed = || Error::new("the request cannot be signed; check the URL");
        let (client, request) = request.build_split();
        let mut request = request.map_err(|_| malformed())?;
        let body = request.body().and_then(reqwest::Body::as_bytes).unwrap_or_default();
        let digest = HeaderValue::try_from(hex::encode(Sha256::digest(body)));

        let head = http::Request::builder().method(request.method()).uri(request.url().as_str());
        let (mut head, ()) = head.body(()).map_err(|_| malformed())?.into_parts();
        head.headers = std::mem::take(request.headers_mut());
        // Left out, the body would go unsigned, which only S3 accepts.
        head.headers.insert("x-amz-content-sha256", digest.map_err(|_| malformed())?);
        // The library's own message can quote a reply or a file.
        self.0.sign(&mut head, None).await.map_err(|_| {
            Error::outage(
                "no usable AWS credentials were found; set AWS_ACCESS_KEY_ID and \
                 AWS_SECRET_ACCESS_KEY, or renew the profile or the role",
            )
        })?;
        *request.headers_mut() = head.headers;
        Ok(RequestBuilder::from_parts(client, request))
    }
}

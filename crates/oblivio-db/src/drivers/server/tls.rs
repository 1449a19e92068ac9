//! The tunnel's TLS, which judges a server's certificate as the databases' own clients do.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, aws_lc_rs, verify_tls13_signature_with_raw_key};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{
    CertificateDer, PrivateKeyDer, ServerName, SignatureVerificationAlgorithm,
    SubjectPublicKeyInfoDer, UnixTime,
};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};

use super::Endpoint;
use super::certificate::Certificate;
use super::tunnel::Stream;
use crate::address::{Mode, Pem, Security, Server};

fn of_library(error: &sqlx::Error) -> Option<&rustls::Error> {
    let sqlx::Error::Io(error) = error else { return None };
    error.get_ref()?.downcast_ref()
}

/// What went wrong with TLS, if that is what did.
pub(super) fn failure(error: &sqlx::Error) -> Option<String> {
    match error {
        sqlx::Error::Tls(cause) => Some(cause.to_string()),
        _ => of_library(error).map(ToString::to_string),
    }
}

pub(super) fn is_of_certificate(error: &sqlx::Error) -> bool {
    matches!(of_library(error), Some(rustls::Error::InvalidCertificate(_)))
}

pub(super) fn not_offered() -> sqlx::Error {
    sqlx::Error::Tls("server does not support TLS".into())
}

fn failed(error: impl std::error::Error + Send + Sync + 'static) -> sqlx::Error {
    sqlx::Error::Tls(Box::new(error))
}

/// Shakes hands over `stream`. Also returns the server's certificate.
pub(super) async fn secure(
    stream: Stream,
    server: &Server,
    endpoint: &Endpoint,
) -> sqlx::Result<(Stream, Option<Vec<u8>>)> {
    let host = if endpoint.host.is_socket() { "localhost" } else { &endpoint.host.name };
    let name = server.security.server_name.as_deref().unwrap_or(host);
    let name = ServerName::try_from(name.to_owned()).map_err(failed)?;
    let config = Arc::new(config(&server.security, endpoint.mode)?);
    let stream = tokio_rustls::TlsConnector::from(config).connect(name, stream).await?;
    let chain = stream.get_ref().1.peer_certificates();
    let certificate = chain.and_then(<[_]>::first).map(|certificate| certificate.to_vec());
    Ok((Box::new(stream), certificate))
}

/// All that `pem` has of one kind, of which there must be some.
fn load<T: PemObject>(pem: &Pem, what: &str) -> sqlx::Result<Vec<T>> {
    let (bytes, place) = match pem {
        Pem::Text(text) => (Ok(text.clone().into_bytes()), "the URL".to_owned()),
        Pem::File(file) => (std::fs::read(file), file.display().to_string()),
    };
    let unusable = |why: String| {
        sqlx::Error::InvalidArgument(format!("cannot read {what} from {place}: {why}"))
    };
    let bytes = bytes.map_err(|error| unusable(format!("{error}; check the path in the URL")))?;
    let all: Result<Vec<_>, _> = T::pem_slice_iter(&bytes).collect();
    let all = all.ok().filter(|all| !all.is_empty());
    all.ok_or_else(|| unusable("it must be in PEM, and not be encrypted".to_owned()))
}

fn config(security: &Security, mode: Mode) -> sqlx::Result<ClientConfig> {
    let provider = Arc::new(aws_lc_rs::default_provider());
    let versions = match security.needs_tls_1_3 {
        true => vec![&rustls::version::TLS13],
        false => rustls::DEFAULT_VERSIONS.to_vec(),
    };
    let trust = (mode >= Mode::VerifyCa).then(|| Trust::new(security, &provider)).transpose()?;
    let checks_name = mode == Mode::VerifyFull;
    let verifier = Verifier { trust, checks_name, provider: Arc::clone(&provider) };
    let builder = ClientConfig::builder_with_provider(Arc::clone(&provider))
        .with_protocol_versions(&versions)
        .map_err(failed)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    match (&security.certificate, &security.key) {
        (None, None) => Ok(builder.with_no_client_auth()),
        (Some(certificate), Some(key)) => {
            let key = load::<PrivateKeyDer>(key, "the client's key")?.remove(0);
            let key = provider.key_provider.load_private_key(key).map_err(failed)?;
            // Made by hand, since the library's own way refuses a certificate of version 1.
            let own = CertifiedKey::new(load(certificate, "the client's certificate")?, key);
            Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(own))))
        }
        _ => Err(sqlx::Error::InvalidArgument(
            "a client's certificate needs both `sslcert` and `sslkey` in the URL".to_owned(),
        )),
    }
}

/// The authorities that a server's certificate must come from.
#[derive(Debug)]
struct Trust {
    usual: Arc<WebPkiServerVerifier>,
    /// Those that the URL names, unless it names revocations too, which only `usual` heeds.
    own: Vec<CertificateDer<'static>>,
}

impl Trust {
    fn new(security: &Security, provider: &Arc<CryptoProvider>) -> sqlx::Result<Self> {
        let roots = match &security.roots {
            Some(roots) => load(roots, "the authority's certificate")?,
            None => rustls_native_certs::load_native_certs().certs,
        };
        let revoked = security.revoked.as_ref().map(|list| load(list, "the revocations"));
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(roots.iter().cloned());
        let usual = WebPkiServerVerifier::builder_with_provider(store.into(), Arc::clone(provider))
            .with_crls(revoked.transpose()?.unwrap_or_default())
            .build()
            .map_err(failed)?;
        let is_own = security.roots.is_some() && security.revoked.is_none();
        Ok(Self { usual, own: if is_own { roots } else { Vec::new() } })
    }

    /// Whether it is one of the two kinds that Postgres's manual makes and the library refuses: an
    /// authority's own certificate, or one of version 1 that an authority has signed.
    fn accepts_legacy(&self, leaf: &Certificate, provider: &CryptoProvider) -> bool {
        let now = jiff::Timestamp::now();
        let all = provider.signature_verification_algorithms.all.iter().copied();
        let algorithms = Vec::from_iter(all.filter(|a| *a.signature_alg_id() == *leaf.algorithm));
        let has_issued = |root: &Certificate| {
            leaf.is_version_1
                && leaf.issuer == root.subject
                && has_signed(root, &algorithms, leaf.signed, leaf.signature)
        };
        let mut roots = self.own.iter().filter_map(|root| Certificate::read(root));
        leaf.is_valid_at(now) && roots.any(|root| root.signed == leaf.signed || has_issued(&root))
    }
}

fn has_signed(
    signer: &Certificate,
    algorithms: &[&dyn SignatureVerificationAlgorithm],
    message: &[u8],
    signature: &[u8],
) -> bool {
    let key = SubjectPublicKeyInfoDer::from(signer.public_key);
    webpki::RawPublicKeyEntity::try_from(&key).is_ok_and(|key| {
        algorithms.iter().any(|one| key.verify_signature(*one, message, signature).is_ok())
    })
}

#[derive(Debug)]
struct Verifier {
    /// `None` takes any certificate. The server must still hold its key, or no channel could be
    /// bound to it.
    trust: Option<Trust>,
    checks_name: bool,
    provider: Arc<CryptoProvider>,
}

fn read<'a>(certificate: &'a CertificateDer<'_>) -> Result<Certificate<'a>, rustls::Error> {
    Certificate::read(certificate).ok_or(CertificateError::BadEncoding.into())
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        use CertificateError::{NotValidForName, NotValidForNameContext};
        let Some(trust) = &self.trust else { return Ok(ServerCertVerified::assertion()) };
        let leaf = read(certificate)?;
        let named =
            match trust.usual.verify_server_cert(certificate, intermediates, name, ocsp, now) {
                Ok(verified) => return Ok(verified),
                // The name is the last thing that it checks.
                Err(
                    error @ rustls::Error::InvalidCertificate(
                        NotValidForName | NotValidForNameContext { .. },
                    ),
                ) => Err(error),
                Err(_) if trust.accepts_legacy(&leaf, &self.provider) => {
                    match rustls::server::ParsedCertificate::try_from(certificate) {
                        Ok(parsed) => rustls::client::verify_server_name(&parsed, name),
                        Err(_) => Err(NotValidForName.into()),
                    }
                }
                Err(error) => return Err(error),
            };
        match named {
            Err(error) if self.checks_name && !leaf.is_commonly_named(&name.to_str()) => Err(error),
            _ => Ok(ServerCertVerified::assertion()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let mut schemes = self.provider.signature_verification_algorithms.mapping.iter();
        let algorithms = schemes.find(|(scheme, _)| *scheme == signed.scheme).map(|(_, all)| *all);
        let (signer, signature) = (read(certificate)?, signed.signature());
        match has_signed(&signer, algorithms.unwrap_or_default(), message, signature) {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = SubjectPublicKeyInfoDer::from(read(certificate)?.public_key);
        let algorithms = &self.provider.signature_verification_algorithms;
        verify_tls13_signature_with_raw_key(message, &key, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

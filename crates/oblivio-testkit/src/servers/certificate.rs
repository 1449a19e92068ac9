//! A self-signed certificate for `localhost`, which a server makes in its folder before it starts.

use anyhow::Result;

use super::programs::shell_word;

/// The file that [`command`] needs. rustls refuses a server certificate that is marked as an
/// authority, which is OpenSSL's default.
pub(super) fn config() -> (&'static str, String) {
    let text = "\
[req]
prompt = no
distinguished_name = name
x509_extensions = extensions
[name]
CN = localhost
[extensions]
basicConstraints = critical, CA:FALSE
subjectAltName = DNS:localhost
";
    ("certificate.cnf", text.to_owned())
}

/// A shell command that writes `server.crt` and `server.key`.
pub(super) fn command() -> Result<String> {
    Ok(format!(
        "{} req -x509 -config certificate.cnf -days 2 -nodes -newkey rsa:2048 \
         -keyout server.key -out server.crt",
        shell_word("openssl")?
    ))
}

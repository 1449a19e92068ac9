//! How safely to connect, and the options for that which Postgres's and MySQL's drivers share.

use std::net::IpAddr;
use std::path::PathBuf;

use oblivio_core::network::is_public;

use super::parts::{UrlContext, UrlOption};
use crate::error::Result;

/// From the weakest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

/// Certificates, or a key.
pub(crate) enum Pem {
    File(PathBuf),
    Text(String),
}

#[derive(Default)]
pub(crate) struct Security {
    /// `None` leaves it to the server's address.
    pub mode: Option<Mode>,
    /// Whether TLS is needed, whatever is verified.
    pub must_encrypt: bool,
    /// The only authorities to trust. Without them, the system's are.
    pub roots: Option<Pem>,
    pub revoked: Option<Pem>,
    pub certificate: Option<Pem>,
    pub key: Option<Pem>,
    /// The name that the server's certificate must have, if it is not the host's.
    pub server_name: Option<String>,
    pub needs_tls_1_3: bool,
    /// Whether the server must prove that it knows the password, on this very TLS connection.
    pub binds_channel: bool,
    /// The ways in which Postgres may ask for the password, by libpq's names.
    pub methods: Option<Vec<&'static str>>,
}

impl Security {
    /// The mode for a server at this address.
    pub fn mode_at(&self, address: IpAddr) -> Mode {
        let usual = if is_public(address) { Mode::VerifyFull } else { Mode::Prefer };
        let least = if self.must_encrypt { Mode::Require } else { Mode::Disable };
        self.mode.unwrap_or(usual).max(least)
    }

    /// Of several options that name a mode, the strictest counts.
    pub(super) fn require(&mut self, mode: Mode) {
        self.mode = self.mode.max(Some(mode));
    }

    /// Takes in an option that means the same for both databases. Returns whether it is one.
    pub(super) fn apply(&mut self, option: &UrlOption, context: &UrlContext) -> Result<bool> {
        let pem = || context.pem(&option.value);
        match option.key.as_str() {
            "sslmode" => self.require(mode(option)?),
            "sslaccept" => match option.word().as_str() {
                "strict" => self.require(Mode::VerifyFull),
                "acceptinvalidcerts" => self.require(Mode::Require),
                _ => return Err(option.bad("strict or accept_invalid_certs")),
            },
            "sslrootcert" if option.value == "system" => self.require(Mode::VerifyFull),
            "sslrootcert" | "sslca" | "serversslcert" => self.roots = pem(),
            "sslcert" => self.certificate = pem(),
            "sslkey" => self.key = pem(),
            "sslcrl" => self.revoked = pem(),
            "tlssniservername" => self.server_name = Some(option.value.clone()),
            // Nothing older than 1.2 is ever spoken.
            "sslminprotocolversion"
            | "tlsversion"
            | "tlsversions"
            | "enabledtlsprotocols"
            | "minversion" => {
                self.needs_tls_1_3 = option.value.split(',').all(|one| one.ends_with("1.3"))
            }
            "sslidentity" | "sslpassword" | "clientcertificatekeystoreurl" | "keystore" => {
                let way = "give the certificate and its unencrypted key in PEM, as `sslcert` and `sslkey`";
                return Err(option.unsupported(way));
            }
            "sslcapath" | "trustcertificatekeystoreurl" | "truststore" => {
                return Err(
                    option.unsupported("give the authorities in one PEM file, as `sslrootcert`")
                );
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// With no key beside it, `sslcert` is the authority, as Prisma has it.
    pub(super) fn resolve_certificate(&mut self) {
        if self.key.is_none() && self.roots.is_none() {
            self.roots = self.certificate.take();
        }
    }
}

/// A mode by the name that any driver has for it.
pub(super) fn mode(option: &UrlOption) -> Result<Mode> {
    match option.word().as_str() {
        "disable" | "disabled" | "false" | "0" => Ok(Mode::Disable),
        "allow" | "prefer" | "preferred" => Ok(Mode::Prefer),
        "require" | "required" | "noverify" | "skipverify" | "trust" | "true" | "1" => {
            Ok(Mode::Require)
        }
        "verifyca" => Ok(Mode::VerifyCa),
        "verifyfull" | "verifyidentity" => Ok(Mode::VerifyFull),
        _ => Err(option.bad("disable, prefer, require, verify-ca or verify-full")),
    }
}

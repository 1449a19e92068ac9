//! Reads the few fields of an X.509 certificate that the TLS library does not give, or gives only
//! for version 3.

use jiff::Timestamp;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

const VERSION: u8 = 0xa0;
const EXTENSIONS: u8 = 0xa3;
const UTC_TIME: u8 = 0x17;
const COMMON_NAME: &[u8] = &[0x55, 4, 3];
const ALTERNATIVE_NAMES: &[u8] = &[0x55, 0x1d, 0x11];
const RSA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 1];
const ECDSA: &[u8] = &[0x2a, 0x86, 0x48, 0xce, 0x3d, 4];

/// One value in DER.
#[derive(Clone, Copy)]
struct Item<'a> {
    tag: u8,
    content: &'a [u8],
    whole: &'a [u8],
}

/// The values that follow each other in `bytes`, as far as they are well-formed.
fn items(mut bytes: &[u8]) -> impl Iterator<Item = Item<'_>> {
    std::iter::from_fn(move || {
        let (&[tag, first], rest) = bytes.split_first_chunk()?;
        let (length, rest) = match first {
            0..=0x7f => (usize::from(first), rest),
            0x81..=0x83 => {
                let (digits, rest) = rest.split_at_checked(usize::from(first - 0x80))?;
                (digits.iter().fold(0, |length, digit| length << 8 | usize::from(*digit)), rest)
            }
            _ => return None,
        };
        let (content, rest) = rest.split_at_checked(length)?;
        let whole = &bytes[..bytes.len() - rest.len()];
        bytes = rest;
        Some(Item { tag, content, whole })
    })
}

pub(super) struct Certificate<'a> {
    pub is_version_1: bool,
    /// What its issuer signed.
    pub signed: &'a [u8],
    pub algorithm: &'a [u8],
    pub signature: &'a [u8],
    pub issuer: &'a [u8],
    pub subject: &'a [u8],
    pub public_key: &'a [u8],
    validity: &'a [u8],
    extensions: &'a [u8],
    whole: &'a [u8],
}

impl<'a> Certificate<'a> {
    pub fn read(whole: &'a [u8]) -> Option<Self> {
        let mut outer = items(items(whole).next()?.content);
        let (signed, algorithm, signature) = (outer.next()?, outer.next()?, outer.next()?);
        let mut fields = items(signed.content).peekable();
        let is_version_1 = fields.next_if(|field| field.tag == VERSION).is_none();
        // The serial number and the algorithm come first.
        let issuer = fields.nth(2)?.content;
        let (validity, subject, public_key) = (fields.next()?, fields.next()?, fields.next()?);
        let extensions = fields.find(|field| field.tag == EXTENSIONS);
        let extensions = extensions.and_then(|field| items(field.content).next());
        Some(Self {
            is_version_1,
            signed: signed.whole,
            algorithm: algorithm.content,
            signature: signature.content.strip_prefix(&[0])?,
            issuer,
            subject: subject.content,
            public_key: public_key.whole,
            validity: validity.content,
            extensions: extensions.map_or(&[], |list| list.content),
            whole,
        })
    }

    pub fn is_valid_at(&self, now: Timestamp) -> bool {
        // With their century, these times sort as text.
        let mut times = items(self.validity).map(|time| {
            let century: &[u8] = match (time.tag, time.content.first()) {
                (UTC_TIME, Some(b'5'..)) => b"19",
                (UTC_TIME, _) => b"20",
                _ => b"",
            };
            [century, time.content].concat()
        });
        let now = now.strftime("%Y%m%d%H%M%SZ").to_string().into_bytes();
        times.next().zip(times.next()).is_some_and(|(from, until)| from <= now && now <= until)
    }

    /// Whether its common name is `host`. As in libpq, that counts only if it lists no other names.
    pub fn is_commonly_named(&self, host: &str) -> bool {
        let value_of = |pair: Item<'a>, id: &[u8]| {
            let mut parts = items(pair.content);
            parts.next().filter(|first| first.content == id).and_then(|_| parts.next())
        };
        let mut attributes = items(self.subject).flat_map(|set| items(set.content));
        let name = attributes.find_map(|attribute| value_of(attribute, COMMON_NAME));
        let is_host = |name: Item| match (name.content.strip_prefix(b"*."), host.split_once('.')) {
            (Some(domain), Some((_, rest))) => domain.eq_ignore_ascii_case(rest.as_bytes()),
            _ => name.content.eq_ignore_ascii_case(host.as_bytes()),
        };
        items(self.extensions).all(|extension| value_of(extension, ALTERNATIVE_NAMES).is_none())
            && name.is_some_and(is_host)
    }

    /// Its digest for `tls-server-end-point`: by the hash that it is signed with, or SHA-256 if
    /// that is MD5 or SHA-1.
    pub fn end_point(&self) -> Option<Vec<u8>> {
        let id = items(self.algorithm).next()?.content;
        Some(match (id.strip_prefix(RSA), id.strip_prefix(ECDSA)) {
            (Some([4 | 5 | 11]), _) | (_, Some([1] | [3, 2])) => {
                Sha256::digest(self.whole).to_vec()
            }
            (Some([12]), _) | (_, Some([3, 3])) => Sha384::digest(self.whole).to_vec(),
            (Some([13]), _) | (_, Some([3, 4])) => Sha512::digest(self.whole).to_vec(),
            (Some([14]), _) | (_, Some([3, 1])) => Sha224::digest(self.whole).to_vec(),
            _ => return None,
        })
    }
}

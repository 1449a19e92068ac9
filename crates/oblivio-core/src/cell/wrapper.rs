//! What lies around a document: Base64, compression and a signature.

use std::io::{Read, Write};
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use flate2::write::{GzEncoder, ZlibEncoder};

use super::{Allowance, Unreadable};

/// Shorter runs of Base64's characters are words.
pub(crate) const SHORTEST_RUN: usize = 12;
/// Base64 that is broken into lines has lines of 60, 64 or 76 characters.
const SHORTEST_LINE: usize = 60;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wrapper {
    base64: Option<&'static GeneralPurpose>,
    compression: Option<Compression>,
    /// Any change would break the signature.
    pub is_signed: bool,
}

#[derive(Clone, Copy, Debug)]
enum Compression {
    Zlib,
    Gzip,
}

impl Compression {
    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => Some(Self::Zlib),
            [0x1f, 0x8b, 0x08, ..] => Some(Self::Gzip),
            _ => None,
        }
    }
}

impl Wrapper {
    /// The wrapper and what is inside it, if the whole cell is wrapped.
    pub fn open(
        cell: &[u8],
        allowance: &mut Allowance,
    ) -> Result<Option<(Self, Vec<u8>)>, Unreadable> {
        let mut this = Self::default();
        let decoded = std::str::from_utf8(cell).ok().and_then(|text| {
            let payload = signed_payload(text);
            let encoded = payload.unwrap_or(text).trim_end();
            let decoded = decode_base64(encoded.as_bytes()).filter(|_| encoded.len() >= 4)?;
            let is_padded = encoded.ends_with('=') || encoded.len().is_multiple_of(4);
            this.is_signed = payload.is_some();
            this.base64 = Some(match (encoded.contains(['-', '_']), is_padded) {
                (false, true) => &STANDARD,
                (false, false) if encoded.contains(['+', '/']) => &STANDARD_NO_PAD,
                (true, true) => &URL_SAFE,
                (_, false) => &URL_SAFE_NO_PAD,
            });
            Some(decoded)
        });
        let bytes = decoded.as_deref().unwrap_or(cell);
        let mut inner = match inflate(bytes, allowance)? {
            Some(Inflated { bytes: inflated, is_whole: true }) => {
                this.compression = Compression::of(bytes);
                inflated
            }
            _ => match decoded {
                Some(decoded) => decoded,
                None => return Ok(None),
            },
        };
        // Django before 3.1 put its signature inside the Base64.
        if inner.get(40..42) == Some(b":{") && inner[..40].iter().all(u8::is_ascii_hexdigit) {
            this.is_signed = true;
            inner.drain(..41);
        }
        Ok(Some((this, inner)))
    }

    /// Wraps new contents in the same way. `None` if that takes a signature.
    pub fn close(self, inner: Vec<u8>) -> Option<Vec<u8>> {
        let level = flate2::Compression::default();
        let bytes = match self.compression {
            _ if self.is_signed => return None,
            None => inner,
            Some(Compression::Zlib) => {
                let mut encoder = ZlibEncoder::new(Vec::new(), level);
                encoder.write_all(&inner).and_then(|()| encoder.finish()).ok()?
            }
            Some(Compression::Gzip) => {
                let mut encoder = GzEncoder::new(Vec::new(), level);
                encoder.write_all(&inner).and_then(|()| encoder.finish()).ok()?
            }
        };
        Some(match self.base64 {
            Some(engine) => engine.encode(bytes).into_bytes(),
            None => bytes,
        })
    }
}

/// The Base64 in a value that Django, Flask or Rails has signed, or in a JSON Web Token.
fn signed_payload(text: &str) -> Option<&str> {
    let text = text.strip_prefix('.').unwrap_or(text);
    let is_signature = |text: &str| text.len() >= 20 && text.bytes().all(is_base64);
    match Vec::from_iter(text.splitn(4, [':', '.']))[..] {
        [header, payload, _] if header.starts_with("eyJ") && payload.starts_with("eyJ") => {
            Some(payload)
        }
        [payload, _, signature] | [payload, signature] if is_signature(signature) => Some(payload),
        [whole] => whole.rsplit_once("--").filter(|(_, it)| is_signature(it)).map(|(it, _)| it),
        _ => None,
    }
}

pub(crate) const fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

/// Decodes either alphabet, with or without padding and line breaks.
pub(crate) fn decode_base64(text: &[u8]) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );
    let (mut standard, mut is_in_break) = (Vec::new(), false);
    for byte in text {
        is_in_break = matches!(byte, b'\r' | b'\n') || (is_in_break && *byte == b' ');
        match byte {
            _ if is_in_break || *byte == b'=' => {}
            b'-' => standard.push(b'+'),
            b'_' => standard.push(b'/'),
            _ if is_base64(*byte) => standard.push(*byte),
            _ => return None,
        }
    }
    // One character alone is less than a byte.
    standard.truncate(standard.len() - usize::from(standard.len() % 4 == 1));
    LENIENT.decode(standard).ok()
}

/// The parts of `text` that may be Base64, with their padding.
pub(crate) fn base64_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let count = move |from: usize, is: fn(u8) -> bool| {
        bytes[from..].iter().take_while(|byte| is(**byte)).count()
    };
    let runs = std::iter::from_fn(move || {
        let start = at + count(at, |byte| !is_base64(byte));
        let mut line = count(start, is_base64);
        at = start + line;
        while line >= SHORTEST_LINE && matches!(bytes.get(at), Some(b'\r' | b'\n')) {
            let next = at + count(at, |byte| byte.is_ascii_whitespace());
            line = count(next, is_base64);
            at = if line > 0 { next + line } else { at };
        }
        at += count(at, |byte| byte == b'=').min(2);
        (start < at).then_some(start..at)
    });
    // Text has capitals in Base64, which hexadecimal digits, slugs and paths seldom do.
    runs.filter(move |run| {
        run.len() >= SHORTEST_RUN && bytes[run.clone()].iter().any(u8::is_ascii_uppercase)
    })
}

pub(crate) struct Inflated {
    pub bytes: Vec<u8>,
    /// False if the stream was cut short or damaged.
    pub is_whole: bool,
}

/// `None` unless the bytes begin as zlib or gzip does.
pub(crate) fn inflate(
    compressed: &[u8],
    allowance: &mut Allowance,
) -> Result<Option<Inflated>, Unreadable> {
    let decoder: Box<dyn Read> = match Compression::of(compressed) {
        Some(Compression::Zlib) => Box::new(ZlibDecoder::new(compressed)),
        Some(Compression::Gzip) => Box::new(GzDecoder::new(compressed)),
        None => return Ok(None),
    };
    let mut bytes = Vec::new();
    let is_whole = decoder.take(allowance.0 as u64 + 1).read_to_end(&mut bytes).is_ok();
    allowance.0 = allowance.0.checked_sub(bytes.len()).ok_or(Unreadable::TooLarge)?;
    Ok(Some(Inflated { bytes, is_whole }))
}

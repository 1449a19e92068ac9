//! How a case that has a receipt is stored: its JSON, a line break and the receipt, as raw DEFLATE.
//!
//! The receipt repeats much of the case, and the dictionary holds what all cases have in common.

use std::io::{self, Read, Write};

use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression, Decompress};

/// Part of the format: what is stored opens only with these exact bytes.
const DICTIONARY: &[u8] = include_bytes!("format-2.dictionary");
/// The first byte, with which no JSON begins.
const MARK: u8 = 2;

pub(super) fn compress(case: &[u8], receipt: &str) -> io::Result<Vec<u8>> {
    let mut deflate = Compress::new(Compression::default(), false);
    deflate.set_dictionary(DICTIONARY)?;
    let mut encoder = ZlibEncoder::new_with_compress(vec![MARK], deflate);
    encoder.write_all(&[case, b"\n", receipt.as_bytes()].concat())?;
    encoder.finish()
}

/// The case's JSON, and its receipt if that was stored with it.
pub(super) fn expand(stored: Vec<u8>) -> io::Result<(Vec<u8>, Option<String>)> {
    let [MARK, compressed @ ..] = &stored[..] else { return Ok((stored, None)) };
    let (mut inflate, mut text) = (Decompress::new(false), String::new());
    inflate.set_dictionary(DICTIONARY)?;
    ZlibDecoder::new_with_decompress(compressed, inflate).read_to_string(&mut text)?;
    let (case, receipt) = text.split_once('\n').ok_or(io::ErrorKind::InvalidData)?;
    Ok((case.into(), Some(receipt.to_owned())))
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    #[test]
    fn a_receipt_comes_back_byte_for_byte() {
        let receipt = "{\"reason\": \"é\"}\n ";
        let stored = compress(b"{}", receipt).unwrap();
        assert_eq!(expand(stored).unwrap(), (b"{}".to_vec(), Some(receipt.to_owned())));
        assert_eq!(expand(b"{}".to_vec()).unwrap(), (b"{}".to_vec(), None));
    }

    #[test]
    fn the_dictionary_never_changes() {
        assert_eq!(
            hex::encode(Sha256::digest(DICTIONARY)),
            "b8aaafcf94b29535634222fe3da33d217897d5e8110ba0632a07446882199852"
        );
    }
}

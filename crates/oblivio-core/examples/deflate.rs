//! Compresses standard input as an export is compressed. It is the baseline of `scripts/bench export`.

use std::io::{self, BufReader};

use flate2::Compression;
use flate2::write::DeflateEncoder;

fn main() -> io::Result<()> {
    let mut output = DeflateEncoder::new(io::BufWriter::new(io::stdout()), Compression::new(3));
    io::copy(&mut BufReader::with_capacity(256 << 10, io::stdin()), &mut output)?;
    output.finish().map(drop)
}

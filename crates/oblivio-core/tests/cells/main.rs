//! What rules and the scan make of cells in each format and spelling.

mod edits;
mod fuzz;
mod spellings;

use oblivio_core::matching::{Equality, Inside, JsonPath, Matcher, Pattern};
use oblivio_core::value::Value;

const ANN: &str = "ann@x.test";

fn at(path: &str) -> Inside {
    Inside { path: Some(JsonPath::parse(path).unwrap()), ..Inside::WHOLE }
}

fn like(pattern: &str) -> Inside {
    Inside { pattern: Some(Pattern::parse(pattern).unwrap()), ..Inside::WHOLE }
}

/// Looks for the keys 1 and 2.
fn ids(inside: &Inside) -> Matcher<'_, ()> {
    Matcher::new(inside, &[Equality::Exact], [1, 2].map(|id| (vec![Value::Int(id)], ())))
}

fn address(inside: &Inside) -> Matcher<'_, ()> {
    Matcher::new(inside, &[Equality::Identifier], [(vec![ANN.into()], ())])
}

/// The cell after `detach`, or `None` if that leaves it alone.
fn detached(matcher: &Matcher<()>, cell: &str) -> Option<String> {
    matcher.detach(&cell.into(), None).map(|new| new.to_text())
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

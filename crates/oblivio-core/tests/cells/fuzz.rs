//! Seeded fuzzing of the cell formats. `OBLIVIO_FUZZ=N` tries N times as many inputs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use oblivio_core::matching::{Finder, Inside, Sought};
use oblivio_core::value::Value;
use serde_json::{Value as Json, json};

use super::{ANN, address, at, detached, ids, like, zlib};

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let times = std::env::var("OBLIVIO_FUZZ").map_or(1, |times| times.parse().unwrap());
    (0..count * times).map(Rng::with_seed)
}

fn tree(rng: &mut Rng, depth: u8) -> Json {
    match rng.u8(if depth == 0 { 0..2 } else { 0..5 }) {
        0 => json!([1, 2, 10, 21][rng.usize(..4)]),
        1 => json!([ANN, "joann@x.test", "é \"a\": b;}", "-"][rng.usize(..4)]),
        2 => (0..rng.u8(..4)).map(|_| tree(rng, depth - 1)).collect(),
        _ => Json::Object(
            ["a", "b", "c"][rng.usize(..3)..]
                .iter()
                .map(|it| ((*it).to_owned(), tree(rng, depth - 1)))
                .collect(),
        ),
    }
}

fn php(value: &Json) -> String {
    let array = |entries: Vec<String>| format!("a:{}:{{{}}}", entries.len(), entries.concat());
    match value {
        Json::String(text) => format!("s:{}:\"{text}\";", text.len()),
        Json::Array(items) => {
            array(items.iter().zip(0..).map(|(it, at)| format!("i:{at};{}", php(it))).collect())
        }
        Json::Object(members) => {
            array(members.iter().map(|(name, it)| php(&json!(name)) + &php(it)).collect())
        }
        Json::Null => "N;".to_owned(),
        number => format!("i:{number};"),
    }
}

/// What follows a name's colon or a list's dash.
fn yaml(value: &Json, indent: &str) -> String {
    let deeper = format!("{indent}  ");
    match value {
        Json::Array(items) if !items.is_empty() => {
            items.iter().map(|it| format!("\n{indent}-{}", yaml(it, &deeper))).collect()
        }
        Json::Object(members) => members
            .iter()
            .map(|(name, it)| format!("\n{indent}{name}:{}", yaml(it, &deeper)))
            .collect(),
        other => format!(" {other}"),
    }
}

const FORMATS: [fn(&Json) -> String; 5] = [
    |value| value.to_string(),
    |value| json!(value.to_string()).to_string(),
    php,
    |value| format!("---{}\n", yaml(value, "")),
    |value| STANDARD.encode(zlib(php(value).as_bytes())),
];

/// What `detach` with the path `$..*` should make of a value.
fn without_ids(value: &Json) -> Json {
    let is_id = |value: &Json| *value == 1 || *value == 2;
    match value {
        Json::Array(items) => items.iter().filter(|it| !is_id(it)).map(without_ids).collect(),
        Json::Object(members) => {
            Json::Object(members.iter().map(|(name, it)| (name.clone(), without_ids(it))).collect())
        }
        _ if is_id(value) => Json::Null,
        other => other.clone(),
    }
}

#[test]
fn an_edit_gives_what_the_application_would_have_written() {
    let (everywhere, anywhere, mut changed) = (at("$..*"), like("*{}*"), 0);
    for mut rng in seeds(1_500) {
        let before = json!({ "root": tree(&mut rng, 3) });
        let blanked = before.to_string().replace(&format!("\"{ANN}\""), "\"[erased]\"");
        let wanted = [without_ids(&before), serde_json::from_str(&blanked).unwrap()];
        for (matcher, after) in [ids(&everywhere), address(&anywhere)].iter().zip(wanted) {
            for write in FORMATS {
                let new = detached(matcher, &write(&before));
                changed += usize::from(new.is_some());
                // YAML may keep a blank or a line break from around an item that went.
                let squeezed = |text: String| text.replace([' ', '\n'], "");
                let wanted = (after != before).then(|| write(&after));
                assert_eq!(new.map(squeezed), wanted.map(squeezed), "{}", write(&before));
            }
        }
    }
    assert!(changed > 3_000, "{changed}");
}

#[test]
fn a_damaged_cell_never_panics_and_an_edit_never_breaks_a_readable_one() {
    let pieces = [
        "\"",
        "\\",
        "%",
        "&",
        "=",
        "é",
        "\n",
        "- ",
        ": ",
        "{",
        "]",
        "|",
        "*a",
        "&a ",
        "!t ",
        "9999999999999999999999",
        "+44 ",
        "\\u",
        ";",
        "r:1;",
        "\0",
        ">",
        "#",
    ];
    let insides =
        [at("$..*"), like("*{}*"), Inside { removes_item: true, is_name: true, ..at("$..*") }];
    let finder = Finder::new(
        [Sought::Text(ANN.to_owned()), Sought::Phone("+44 9999 999999".to_owned())],
        true,
    );
    let (mut unreadable, mut edited) = (0, 0);
    for mut rng in seeds(12_000) {
        let mut text = FORMATS[rng.usize(..FORMATS.len())](&json!([tree(&mut rng, 2)]));
        for _ in 0..rng.u8(1..4) {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..3));
            text.replace_range(start..end, pieces[rng.usize(..pieces.len())]);
        }
        // A pattern takes such a cell for text, though a path can read it as YAML.
        let is_broken_json = text.starts_with('[') && serde_json::from_str::<Json>(&text).is_err();
        let cells = [Value::Text(text)];
        finder.search(&cells[0], &mut Vec::new()).unwrap();
        let is_readable = ids(&insides[0]).read(&cells).is_ok();
        unreadable += usize::from(!is_readable);
        for matcher in [ids(&insides[0]), address(&insides[1]), ids(&insides[2])] {
            let Some(new) = matcher.detach(&cells[0], None) else { continue };
            edited += 1;
            assert!(
                !is_readable
                    || is_broken_json
                    || ids(&insides[0]).read(std::slice::from_ref(&new)).is_ok(),
                "{cells:?} became {new:?}"
            );
        }
    }
    assert!(unreadable > 1_000 && edited > 500, "{unreadable} unreadable, {edited} edited");
}

//! The scan finds a value however it is spelt, and finds nobody else's.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use oblivio_core::cell::Unreadable;
use oblivio_core::matching::{Finder, Sought, Standing};
use oblivio_core::value::Value;
use sha2::Digest;

use super::{ANN, zlib};

fn standing(sought: &Sought, cell: &Value) -> Option<Standing> {
    let mut found = Vec::new();
    Finder::new([sought.clone()], true).search(cell, &mut found).unwrap();
    found.iter().map(|sighting| sighting.standing).max()
}

#[track_caller]
fn assert_standings(sought: &Sought, wanted: Option<Standing>, cells: &[&str]) {
    for cell in cells {
        assert_eq!(standing(sought, &(*cell).into()), wanted, "{cell}");
    }
}

fn spellings(address: &str) -> Vec<Value> {
    let with = |sign| address.replace('@', sign);
    let mut texts = vec![
        format!("?to={}&l=3", with("%40")),
        format!("?next=%2Fu%3Fto%3D{}", with("%2540")),
        with("&#x40;"),
        with("&amp;commat;"),
        format!("title=3D{}", with("=\r\n=40")),
        format!("{{\"a\": \"hi\\\\n{}\"}}", with("\\\\u0040")),
        format!("b'\\t{}'", with("\\x40")),
        format!("请联系{address}谢谢"),
        hex::encode(md5::Md5::digest(address)),
        format!("/a/{}?s=40", hex::encode_upper(sha1::Sha1::digest(address))),
        hex::encode(sha2::Sha256::digest(address)),
        STANDARD.encode(sha2::Sha256::digest(address)),
        format!("/out/{}/now", URL_SAFE_NO_PAD.encode(address)),
        STANDARD.encode(STANDARD.encode(address.to_uppercase())),
    ];
    for offset in 0..3 {
        let text = format!(
            "{} {address} {}",
            "é?>".repeat(20 + offset) + &".".repeat(offset),
            "~".repeat(40)
        );
        let encoded = STANDARD.encode(&text);
        texts.push(encoded[offset..].to_owned());
        texts.push(
            encoded.as_bytes().chunks(76).map(|it| String::from_utf8_lossy(it) + "\r\n").collect(),
        );
        texts.push(format!(".{}:1vQx2a:c2ln", URL_SAFE_NO_PAD.encode(zlib(text.as_bytes()))));
    }
    let blobs = [
        [b"\x80\x04\x95\x8c\x10", address.as_bytes(), b"\x94\xff"].concat(),
        zlib(address.as_bytes()),
        md5::Md5::digest(address).to_vec(),
    ];
    texts.into_iter().map(Value::Text).chain(blobs.map(Value::Blob)).collect()
}

#[test]
fn an_address_is_found_in_every_spelling_and_a_longer_one_in_none() {
    let sought = Sought::Text(ANN.to_owned());
    for cell in spellings(ANN) {
        assert_eq!(standing(&sought, &cell), Some(Standing::Whole), "{cell:?}");
    }
    for cell in spellings("joann@x.test") {
        assert_eq!(standing(&sought, &cell), None, "{cell:?}");
    }
}

#[test]
fn a_telephone_number_is_found_however_it_is_spaced() {
    let sought = Sought::Phone("+44 7700 900102".to_owned());
    let same = [
        "+447700900102",
        "tel:%2B44-7700-900102",
        "0044 (0) 7700 900 102",
        "ring 07700 900102 24 hours a day",
        "(07700) 900102",
        "[12, 447700900102]",
        "room 12 07700.900.102",
    ];
    assert_standings(&sought, Some(Standing::Whole), &same);
    assert_standings(&sought, Some(Standing::Possible), &["7700900102"]);
    assert_standings(
        &sought,
        None,
        &["+1 7700 900102", "07701 900102", "9447700900102", "4477009001021", "900102"],
    );
    let national = Sought::Phone("(202) 555-0142".to_owned());
    assert_standings(&national, Some(Standing::Whole), &["+1 202 555 0142", "2025550142"]);
}

#[test]
fn a_name_and_an_ip_address_have_spellings_of_their_own() {
    let name = Sought::Name("Jördis Haas".to_owned());
    let same = [
        "JÖRDIS HAAS",
        "Haas, Jördis",
        "n=J%C3%B6rdis+Haas",
        "J&ouml;rdis Haas's",
        "Jo\u{308}rdis Haas",
        "=?utf-8?q?J=C3=B6rdis_Haas?=",
    ];
    assert_standings(&name, Some(Standing::Whole), &same);
    assert_standings(&name, None, &["Jördis", "Jördis Haase"]);
    let ip = Sought::Ip("203.0.113.10".parse().unwrap());
    assert_standings(&ip, Some(Standing::Whole), &["203.0.113.10:443", "::ffff:203.0.113.10"]);
    assert_standings(&ip, None, &["203.0.113.102"]);
    assert_eq!(standing(&ip, &Value::Blob(vec![203, 0, 113, 10])), Some(Standing::Whole));
    let long = Sought::Ip("2001:db8::7".parse().unwrap());
    assert_standings(&long, Some(Standing::Whole), &["2001:0DB8:0000:0000:0000:0000:0000:0007"]);
}

#[test]
fn a_cell_that_inflates_without_end_is_an_error() {
    let bomb = Value::Blob(zlib(&zlib(&vec![0; 64 << 20])));
    let finder = Finder::new([Sought::Text(ANN.to_owned())], true);
    assert_eq!(finder.search(&bomb, &mut Vec::new()), Err(Unreadable::TooLarge));
}

#[test]
fn names_and_streets_are_found_as_forms_and_lists_write_them() {
    let cases: [(_, &[_]); 5] = [
        (Sought::Name("Sean O'Brien".into()), &["Sean O’Brien", "/u/sean-obrien"]),
        (Sought::Name("Işıl İnce".into()), &["IŞIL İNCE"]),
        (Sought::Name("Jörg Weiß".into()), &["JÖRG WEISS"]),
        (Sought::Name("Maria García López".into()), &["García López, Maria"]),
        (Sought::Street("Via Roma, 12".into()), &["to Via Roma, 12.", "?q=Via+Roma+12"]),
    ];
    for (sought, cells) in cases {
        assert_standings(&sought, Some(Standing::Whole), cells);
    }
    let avatar = format!("/avatar/{}.jpg", hex::encode(md5::Md5::digest(ANN)));
    assert_standings(&Sought::Text(ANN.into()), Some(Standing::Whole), &[&avatar]);
}

#[test]
fn a_value_is_found_whatever_its_words() {
    for value in ["王小明", "x", "é1", "ann.vole.long-word-here@x.test", "ǰ K"] {
        let cells = [value.to_owned(), format!("a, {value}; b")];
        assert_standings(
            &Sought::Text(value.into()),
            Some(Standing::Whole),
            &[&cells[0], &cells[1]],
        );
    }
    for fragment in ["c2VjcmV0c2VjcmV0", "c2Vj.cmV0c2", "c2Vj.cmV0.c2Vj"] {
        let cell = format!("ab{fragment}cd");
        assert_standings(&Sought::Fragment(fragment.into()), Some(Standing::Whole), &[&cell]);
    }
}

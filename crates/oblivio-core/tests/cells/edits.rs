//! A rule takes a value out of a cell, and leaves the rest as the application can load it.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use oblivio_core::cell::Unreadable;
use oblivio_core::matching::{Equality, Inside, Matcher};
use oblivio_core::value::Value;

use super::{ANN, address, at, detached, ids, like, zlib};

#[track_caller]
fn assert_edits(matcher: &Matcher<()>, cases: &[(&str, &str)]) {
    for (before, after) in cases {
        assert_eq!(detached(matcher, before).as_deref(), Some(*after), "{before}");
        assert!(matcher.read(&[(*after).into()]).unwrap().is_empty(), "{after}");
    }
}

#[test]
fn elements_go_with_one_delimiter_each() {
    assert_edits(
        &ids(&at("$[*]")),
        &[
            ("[1]", "[]"),
            ("[1, 2]", "[]"),
            ("[1, 2, 10]", "[10]"),
            ("[10, 1, 21, \"2\", 1]", "[10, 21]"),
            ("[ 1 , 10 , 2 ]", "[ 10 ]"),
            ("10,1,21", "10,21"),
            (",1,10,2,", ",10,"),
            ("1", ""),
            ("10; 2; 11", "10; 11"),
            ("/10/1/12/", "/10/12/"),
            ("{1,10}", "{10}"),
            ("{1}", "{}"),
            ("a:3:{i:0;i:1;i:1;i:10;i:2;s:1:\"2\";}", "a:1:{i:0;i:10;}"),
            ("a:2:{i:4;i:10;i:7;i:1;}", "a:1:{i:4;i:10;}"),
            ("---\n- 1\n- 10\n- 2\n", "---\n- 10\n"),
            ("---\n- 1\n", "--- []\n"),
        ],
    );
}

#[test]
fn everything_else_keeps_its_bytes() {
    let text =
        r#"{"n": 1.10, "big":123456789012345678901234567890, "a": [{"id": 1}], "id":"\u0032"}"#;
    let wanted =
        r#"{"n": 1.10, "big":123456789012345678901234567890, "a": [{"id": null}], "id":null}"#;
    assert_edits(&ids(&at("$..id")), &[(text, wanted)]);
    for text in
        ["", "not json", "chapter 1", "1, or so I hear", "1.5", "2024-1-2", "[true, [1], 12]"]
    {
        assert_eq!(ids(&at("$[*]")).read(&[text.into()]), Ok(Vec::new()), "{text}");
    }
}

#[test]
fn a_path_reaches_into_each_format_and_through_one_into_another() {
    assert_edits(
        &ids(&at("$..user_id")),
        &[
            (r#""{\"user_id\": 1, \"n\": 1}""#, r#""{\"user_id\": null, \"n\": 1}""#),
            (
                r#"{"command": "O:3:\"Job\":1:{s:10:\"\u0000*\u0000user_id\";i:1;}"}"#,
                r#"{"command": "O:3:\"Job\":1:{s:10:\"\u0000*\u0000user_id\";N;}"}"#,
            ),
            (r#"a:1:{s:1:"d";s:13:"{"user_id":1}";}"#, r#"a:1:{s:1:"d";s:16:"{"user_id":null}";}"#),
            ("cart|a:0:{}user_id|i:1;", "cart|a:0:{}user_id|N;"),
            ("---\n:user_id: 1 # who\nn: 1\n", "---\n:user_id: null # who\nn: 1\n"),
            ("user_id: '2'", "user_id: null"),
        ],
    );
    assert_edits(&ids(&at("$.ids[*]")), &[("---\nids:\n- 1\n- 2\nn: 1\n", "---\nids: []\nn: 1\n")]);
}

#[test]
fn a_pattern_edits_each_decoded_text() {
    assert_edits(
        &address(&like("*{}*")),
        &[
            (
                r#"{"to": "hi\nANN\u0040x.test", "cc": "joann\u0040x.test"}"#,
                r#"{"to": "hi\n[erased]", "cc": "joann\u0040x.test"}"#,
            ),
            (
                r#"a:1:{s:10:"ann@x.test";s:13:"é ann@x.test";}"#,
                r#"a:1:{s:8:"[erased]";s:11:"é [erased]";}"#,
            ),
            ("---\nnote: ann@x.test é\nby: bob\n", "---\nnote: \"[erased] é\"\nby: bob\n"),
            ("to: 'ann@x.test' # who\nn: 1\n", "to: \"[erased]\" # who\nn: 1\n"),
            ("---\nbody: |\n  hi\n  ann@x.test\nn: 1\n", "---\nbody: \"hi\\n[erased]\\n\"\nn: 1\n"),
            (
                "--- !ruby/object:Job\nto:\n- ann@x.test\n",
                "--- !ruby/object:Job\nto:\n- \"[erased]\"\n",
            ),
            ("From: ann@x.test\nTo: bob@x.test\n", "From: [erased]\nTo: bob@x.test\n"),
            ("note: ann@x.test", "note: [erased]"),
            ("[see ann@x.test", "[see [erased]"),
            ("/u?to=ann%2540x.test&cc=joann%40x.test", "/u?to=[erased]&cc=joann%40x.test"),
            (
                "/a/6a0c1b35ec29fb5b5b1d2d2e7f0d5c9e ann&#64;x.test",
                "/a/6a0c1b35ec29fb5b5b1d2d2e7f0d5c9e [erased]",
            ),
        ],
    );
    for text in ["j&#111;ann@x.test", "ann@x.test%2Eorg", "joann%40x.test"] {
        assert_eq!(address(&like("*{}*")).find(&[text.into()]), [], "{text}");
    }
}

#[test]
fn a_pattern_that_spells_out_the_syntax_leaves_it_whole() {
    let php = ("a:2:{s:1:\"u\";i:1;s:1:\"n\";i:1;}", "a:2:{s:1:\"u\";N;s:1:\"n\";i:1;}");
    assert_edits(&ids(&like("*\"u\";i:{};*")), &[php]);
    assert_edits(&ids(&like("*\nu: {}\n*")), &[("---\nu: 1\nn: 1\n", "---\nu: null\nn: 1\n")]);

    assert_eq!(detached(&ids(&like("[{}]")), "[1]").as_deref(), Some("[[erased]]"));
}

#[test]
fn base64_and_zlib_are_put_back_around_an_edit() {
    let (before, after) = (br#"{"user_id": 1, "n": 1}"#, br#"{"user_id": null, "n": 1}"#);
    let inside = at("$.user_id");
    assert_edits(
        &ids(&inside),
        &[
            (&STANDARD.encode(before), &STANDARD.encode(after)),
            (&STANDARD.encode(zlib(before)), &STANDARD.encode(zlib(after))),
        ],
    );
    assert_eq!(
        ids(&inside).detach(&Value::Blob(zlib(before)), None),
        Some(Value::Blob(zlib(after)))
    );
    let link = |text: &str| format!("see ?t={} now", STANDARD.encode(text));
    assert_edits(&address(&like("*{}*")), &[(&link("to ann@x.test"), &link("to [erased]"))]);
}

#[test]
fn a_signed_value_is_matched_and_never_edited() {
    let (json, signature) = (br#"{"user_id": "1"}"#, "c2lnbmF0dXJlLW9mLXRoZS1zZXNzaW9u");
    let (plain, packed) = (URL_SAFE_NO_PAD.encode(json), URL_SAFE_NO_PAD.encode(zlib(json)));
    let signed = [
        format!(".{packed}:1vQx2a:{signature}"),
        format!("{plain}:1vQx2a:{signature}"),
        format!(".{packed}.ZxQ1.{signature}"),
        format!("eyJhbGciOiJIUzI1NiJ9.{plain}.{signature}"),
        format!("{}--{}", STANDARD.encode(json), "ab12".repeat(10)),
        STANDARD.encode([b"ab12".repeat(10), b":".into(), json.into()].concat()),
        "{'user_id': 1}".to_owned(),
    ];
    let inside = at("$.user_id");
    for cell in signed {
        assert_eq!(ids(&inside).find(&[cell.as_str().into()]), [()], "{cell}");
        assert_eq!(detached(&ids(&inside), &cell), None, "{cell}");
    }
}

#[test]
fn the_whole_element_goes_if_the_rule_says_so() {
    let inside = Inside { removes_item: true, ..at("$.likes[*].by") };
    assert_edits(
        &ids(&inside),
        &[
            (r#"{"likes": [{"by": 1, "n": "Ann"}, {"by": 10}]}"#, r#"{"likes": [{"by": 10}]}"#),
            ("---\nlikes:\n- by: 1\n  n: Ann\n- by: 10\n", "---\nlikes:\n- by: 10\n"),
        ],
    );
    assert_edits(
        &address(&Inside { removes_item: true, ..like("*{}*") }),
        &[
            (r#"["Ann <ann@x.test>", "bob@x.test"]"#, r#"["bob@x.test"]"#),
            ("ann@x.test, joann@x.test", "joann@x.test"),
        ],
    );
}

#[test]
fn a_member_goes_if_its_name_is_the_id() {
    assert_edits(
        &ids(&Inside { is_name: true, ..at("$.votes.*") }),
        &[
            (r#"{"votes": {"1": 10, "10": 1, "2": []}}"#, r#"{"votes": {"10": 1}}"#),
            ("a:1:{s:5:\"votes\";a:2:{i:1;b:1;i:10;i:1;}}", "a:1:{s:5:\"votes\";a:1:{i:10;i:1;}}"),
            ("---\nvotes:\n  1: a\n  10: b\n", "---\nvotes:\n  10: b\n"),
        ],
    );
}

#[test]
fn a_label_is_overwritten_with_its_id() {
    assert_edits(
        &ids(&like("*@[{label}](user:{})*")),
        &[(
            "@[Jo](user:10) and @[Ann Vole](user:1)",
            "@[Jo](user:10) and @[Deleted user](user:[erased])",
        )],
    );
    assert_edits(
        &ids(&like("*data-id=\"{}\">{label}</a>*")),
        &[(
            "<a data-id=\"1\">Ann</a> <a data-id=\"10\">Jo</a>",
            "<a data-id=\"[erased]\">Deleted user</a> <a data-id=\"10\">Jo</a>",
        )],
    );
    assert_edits(
        &ids(&Inside { labels: vec!["label".to_owned()], ..at("$..id") }),
        &[(
            r#"[{"id": 1, "label": "Ann"}, {"id": 10, "label": "Jo"}]"#,
            r#"[{"id": null, "label": "Deleted user"}, {"id": 10, "label": "Jo"}]"#,
        )],
    );
}

#[test]
fn a_rule_takes_a_number_in_any_spacing_but_not_one_with_other_digits() {
    let inside = like("*{}*");
    let matcher = Matcher::new(&inside, &[Equality::Phone], [(vec!["+44 7700 900102".into()], ())]);
    assert_edits(
        &matcher,
        &[
            ("ring +44 (0)7700-900102 now", "ring [erased] now"),
            (r#"{"to": 447700900102}"#, r#"{"to": null}"#),
        ],
    );
    for text in ["07700 900102", "+1 7700 900102", "+4477009001021"] {
        assert_eq!(matcher.find(&[text.into()]), [], "{text}");
    }
}

#[test]
fn a_cell_that_cannot_be_read_says_why_and_whom_it_mentions() {
    let nested = |id| format!("{}{id}{}", "[".repeat(500), "]".repeat(500));
    let bomb = STANDARD.encode(zlib(&vec![b' '; 17 << 20]));
    let cases = [
        (nested(1), Unreadable::TooDeep, 1),
        (nested(13), Unreadable::TooDeep, 0),
        ("[1, 10".to_owned(), Unreadable::Malformed, 1),
        ("a:1:{i:0;s:9:\"2\";}".to_owned(), Unreadable::Malformed, 1),
    ];
    let inside = at("$..*");
    assert_eq!(ids(&inside).read(&[Value::Text(bomb)]), Err(Unreadable::TooLarge));
    for (cell, why, mentioned) in cases {
        let cells = [Value::Text(cell)];
        assert_eq!(ids(&inside).read(&cells), Err(why));
        assert!(ids(&inside).find(&cells).is_empty());
        assert_eq!(ids(&inside).find_possible(&cells).len().min(1), mentioned);
    }
}

#[test]
fn a_binary_format_that_happens_to_be_text_is_found_and_not_edited() {
    let (inside, marshal) = (like("*{}*"), format!("\x04\x08I\"\x0f{ANN}\x06:\x06ET"));
    for cell in [STANDARD.encode(&marshal), marshal] {
        assert_eq!(address(&inside).find(&[cell.as_str().into()]).len(), 1);
        assert_eq!(detached(&address(&inside), &cell), None);
    }
}

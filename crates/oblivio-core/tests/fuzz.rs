//! Seeded fuzzing of the policy's small languages: nothing panics, and what is accepted keeps its
//! word. `OBLIVIO_FUZZ=N` tries N times as many inputs.

use fastrand::Rng;
use oblivio_core::finding::{Findings, Text, render};
use oblivio_core::matching::{JsonPath, Needles, Pattern};
use oblivio_core::policy::{Fragment, Policy};
use oblivio_core::template::Template;
use oblivio_core::time::{Period, read_time};

const ODD: [&str; 9] =
    [" ", "\n", "\0", "é", "İ", "😀", "\u{202e}", "\\", "9999999999999999999999"];

/// Up to `most` of the `pieces`, which are separated by spaces, with a few odd ones among them.
fn text(rng: &mut Rng, pieces: &str, most: usize) -> String {
    let pieces = Vec::from_iter(pieces.split(' '));
    let piece = |rng: &mut Rng| match rng.u8(..12) {
        0 => ODD[rng.usize(..ODD.len())],
        _ => pieces[rng.usize(..pieces.len())],
    };
    (0..rng.usize(..=most)).map(|_| piece(rng)).collect()
}

/// `attempt` says whether its input was accepted. Some must be, and some not.
fn fuzz(tries: u64, attempt: impl Fn(&mut Rng) -> bool) {
    let tries = tries * std::env::var("OBLIVIO_FUZZ").map_or(1, |times| times.parse().unwrap());
    let accepted = (0..tries).filter(|seed| attempt(&mut Rng::with_seed(*seed))).count() as u64;
    assert!((tries / 100..tries).contains(&accepted), "{accepted} of {tries} were accepted");
}

#[test]
fn short_rules() {
    fuzz(4_000, |rng| {
        let pieces = "delete detach keep block delete_target \t \t users . id @email , '";
        let (place, rule) = (text(rng, "notes . . user_id , '", 4), text(rng, pieces, 4));
        let [place, rule] = [place, rule].map(toml::Value::String);
        let source = format!("version = 1\nsubject.table = 'users'\n[rules]\nt.{place} = {rule}");
        let mut findings = Findings::default();
        Policy::parse(&source, &mut findings);
        let (is_sound, texts) =
            (!findings.has_errors(), [Text { name: "p".into(), start: 0, source }]);
        assert!(is_sound || render(&findings.finish(&texts), &texts, false).contains("help"));
        is_sound
    });
}

#[test]
fn a_fragment_reads_the_same_once_its_comments_are_gone() {
    fuzz(20_000, |rng| {
        let written = text(rng, "a ( ) ' \" ` -- - / /* */ * ; $ \n ||", 8);
        let Ok(fragment) = Fragment::parse(&written) else { return false };
        let again = Fragment::parse(fragment.sql()).map(|again| again.sql().to_owned());
        assert_eq!(again.as_deref(), Ok(fragment.sql().trim()), "{written:?}");
        true
    });
}

#[test]
fn a_path_writes_only_json() {
    let document =
        r#"{"a": [1, {"a": "\ud83d", "é": [2.50, []]}, null], "b": {"a": {}}, "a b": 1e3}"#;
    fuzz(10_000, |rng| {
        let pieces = ".a .a ..a .b .* [*] [0] [-1] [1:] [::-1] ['é'] [0,0] [?@.a] [? ( ) ] [ ' ..";
        let written = format!("${}", text(rng, pieces, 4));
        let Ok(path) = JsonPath::parse(&written) else { return false };
        if let Some(changed) = path.assign(&document.into(), "true").unwrap() {
            let changed = changed.to_text();
            let parsed = serde_json::from_str::<&serde_json::value::RawValue>(&changed);
            assert!(parsed.is_ok() && changed.contains("true"), "{written:?} gave {changed}");
        }
        true
    });
}

#[test]
fn a_pattern_finds_its_value_and_nothing_else() {
    let values = Needles::new(["71".to_owned()], false);
    fuzz(20_000, |rng| {
        let written = text(rng, "{} {} * * : a { }", 6);
        let Ok(pattern) = Pattern::parse(&written) else { return false };
        let fitting = written.replace("{}", "71").replace('*', " ");
        assert!(!pattern.fits(&fitting, values.find(&fitting)).is_empty(), "{written:?}");
        let other = text(rng, "71 7 1 : a", 8);
        for found in pattern.fits(&other, values.find(&other)) {
            assert_eq!(&other[found.occurrence.range], "71", "{written:?} in {other:?}");
        }
        true
    });
}

#[test]
fn a_template_reads_back_the_values_that_filled_it() {
    fuzz(20_000, |rng| {
        let written = text(rng, "{t.a} {t.b} / - x * {{ }} { }", 6);
        let Ok(template) = Template::parse(&written) else { return false };
        let values = Vec::from_iter((0..6).map(|_| text(rng, "1 x / - . {", 3)));
        let Some(filled) = template.fill(&values) else { return true };
        for (at, value) in values.iter().enumerate().take(filled.values.len()) {
            let readings = template.readings(&filled.text, at);
            assert!(readings.contains(&value.as_str()), "{written:?} with {values:?}");
        }
        true
    });
}

#[test]
fn a_period_never_ends_before_it_begins() {
    fuzz(20_000, |rng| {
        let time = text(rng, "2024-02-29 9999-12-31 T 23:59:60 Z +14 - 1e9 1709251200", 3);
        let Some(period) = Period::parse(&text(rng, "1 7 90 d y mo m s h - . P", 4)) else {
            return false;
        };
        assert!(read_time(&time.as_str().into()).is_none_or(|start| period.end(start) >= start));
        true
    });
}

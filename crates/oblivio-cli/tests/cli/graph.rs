//! `graph`.

use anyhow::Result;
use oblivio_testkit::Backend;

use crate::fixture::Fixture;

#[test]
fn each_format_has_every_rule_and_keeps_names_as_text() -> Result<()> {
    let setup =
        "CREATE TABLE \"a<b>\"\"%%\\\" (id integer PRIMARY KEY, note_id integer REFERENCES notes);";
    let rules = "'a<b>\"%%\\'.note_id = 'detach'\n[review]\n'notes.user_id' = 'sure?'";
    let app = Fixture::extended(Backend::Sqlite, setup, rules)?;
    for (format, start, name) in [
        ("", "<svg xmlns=", r#">a&lt;b&gt;"%%\<"#),
        ("--format Mermaid", "flowchart LR", r##"["a#60;b#62;#34;#37;#37;#92;"]"##),
        ("--format dot", "digraph policy {", r#"[label="a<b>\"%%\\","#),
    ] {
        let drawn = app.run(&format!("graph {format}"), 0)?;
        assert!(drawn.stdout.starts_with(start) && drawn.stderr.is_empty(), "{drawn}");
        for words in [name, "note_id → notes", "user_id → users", "detach", "delete"] {
            assert!(drawn.stdout.contains(words), "{drawn} lacks {words}");
        }
    }
    app.ensure_unchanged()
}

#[test]
fn a_policy_that_misfits_is_drawn_with_a_warning() -> Result<()> {
    let app = Fixture::extended(Backend::Sqlite, "", "gone.user_id = 'delete'")?;
    let drawn = app.run("graph --format dot", 0)?;
    assert!(
        drawn.stdout.contains("notes") && drawn.stderr.contains("this is not all of it"),
        "{drawn}"
    );
    Ok(())
}

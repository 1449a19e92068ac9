//! Ids, on the command line and in files as people save them.

use anyhow::{Context, Result};
use oblivio_testkit::Backend;

use crate::fixture::{Fixture, databases, without};

fn erases_1_and_3(file: &[u8]) -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("ids.csv", file)?;
    let erased = app.run("erase --file ids.csv --yes --json", 0).and_then(|output| {
        assert_eq!(output.json_lines()?.len(), 2, "{output}");
        app.ensure_changed_as_by(&without("1, 3"))
    });
    erased.with_context(|| file.escape_ascii().to_string())
}

#[test]
fn one_column_is_read_however_it_was_saved() -> Result<()> {
    [
        "1\n3",
        "1\r3\r",
        "\u{feff}ID\r\n\r\n 1 \r\n\"3\"\r\n1\r\n",
        "Accounts to delete\n\nUser ID\n1\n3\n",
        "id;;\n1;;\n;;\n3;;\n",
        "```csv\nid\n1\n3\n```\n",
        " id \n----\n  1\n  3\n(2 rows)\n",
    ]
    .into_iter()
    .try_for_each(|file| erases_1_and_3(file.as_bytes()))
}

#[test]
fn the_keys_column_is_found_among_others() -> Result<()> {
    [
        "name,id,invited_by\n\"Ann, 2\",1,2\n\"Cyd\n2\",3,2\n",
        "sep=;\r\nscore;user_id\r\n2,5;1\r\n2;3\r\n",
        "Export of 2 May\n\nteam\tId\n2\t1\nteam\tId\n2\t3\n",
        "| team | id |\n|------|----|\n| 2    | 1  |\n| 2    | 3  |\n",
    ]
    .into_iter()
    .try_for_each(|file| erases_1_and_3(file.as_bytes()))
}

#[test]
fn a_spreadsheets_encodings_are_read() -> Result<()> {
    let unicode = "\u{feff}name\tid\r\nZoë\t1\r\nCyd\t3\r\n".encode_utf16();
    erases_1_and_3(&Vec::from_iter(unicode.flat_map(u16::to_le_bytes)))?;
    erases_1_and_3(b"name;id\r\nZo\xeb;1\r\nCyd;3\r\n")
}

#[test]
fn whole_numbers_are_read_as_a_spreadsheet_writes_them() -> Result<()> {
    [
        "1.0\n3.0\n",
        "name,id\nAnn,1.0\nCyd,3.00\n",
        "id;name\n1,0;Ann\n3,00;Cyd\n",
        "id\n=\"1\"\n=\"03\"\n",
    ]
    .into_iter()
    .try_for_each(|file| erases_1_and_3(file.as_bytes()))
}

#[test]
fn an_id_that_a_spreadsheet_has_rounded_names_nobody_whatever_the_keys_type() -> Result<()> {
    for (backend, kind) in
        databases().flat_map(|it| ["bigint", "numeric", "text"].map(|kind| (it, kind)))
    {
        let setup = format!(
            "CREATE TABLE users (id {kind} PRIMARY KEY);
             INSERT INTO users VALUES ('123000000000000000'), ('123000000000000042')"
        );
        let app = Fixture::custom(backend, &setup, "version = 1\nsubject.table = 'users'")?;
        for file in ["id\n1.23E+17\n", "id;name\n1,23E+17;Ann\n", "1.23e+17\n"] {
            app.project.write("ids.csv", file)?;
            app.run_saying("erase --file ids.csv --yes", 2, "digits may be lost")?;
        }
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn a_list_that_takes_several_calls_is_answered_as_one() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("ids.csv", format!("id\n{}3\n", "1\n".repeat(25_000)))?;
    app.run("request --file ids.csv --case nonsense", 2)?;
    app.run("cancel --file ids.csv --case nonsense", 2)?;
    let plans = app.run("plan --file ids.csv --json", 0)?.json_lines()?;
    assert_eq!(Vec::from_iter(plans.iter().map(|plan| &plan["position"])), [1, 25_001]);
    let erased = app.run_saying("erase --file ids.csv --yes", 0, "2 accounts: 2 erased")?;
    assert!(erased.says("Line 2\n") && erased.says("Line 25002\n"), "{erased}");
    app.ensure_changed_as_by(&without("1, 3"))
}

#[test]
fn a_file_that_could_be_misread_erases_nobody() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for (file, cause) in [
        ("1,2\n3,2\n", "line 1 has several cells"),
        ("account;team\n1;2\n", "no header says which is `id`"),
        ("id,user_id\n2,1\n", "line 1 has several columns"),
        ("name,id\nAnn,1\nCyd,2,3\n", "line 3 has more cells than the header"),
        ("id,name\n2,1,Ann\n3,3,Cyd\n", "give every column a name"),
        ("2\nid\n1\n", "line 1 could be an id or a title"),
        ("id\n1\n\n3.5\n", "line 4 is not a whole number"),
        ("id\n1\n3.000\n", "line 3 could have three decimals or be in thousands"),
        ("id,name\n\"3,000\",Cyd\n", "line 2 could have three decimals or be in thousands"),
        ("id\n1\n9007199254740992.0\n", "digits may be lost"),
        ("id\n1\n1.2E+11\n", "line 3 is not a whole number"),
        ("id\n1\ncyd@example.test\n", "line 3 is not a whole number"),
        ("name,id\nAnn,1\nTotal,\n", "line 3 is empty"),
        ("id\n", "no ids"),
        ("", "no ids"),
        ("PK\x03\x04\0\0", "save it as CSV"),
    ] {
        app.project.write("ids.csv", file)?;
        let output = app.run_saying("erase 2 --file ids.csv --yes", 2, cause)?;
        assert!(output.says("ids.csv") && !output.says("@example"), "{output}");
    }
    app.run_saying("erase --file gone.csv --yes", 2, "gone.csv")?;
    app.ensure_unchanged()
}

#[test]
fn one_ill_formed_id_erases_nobody() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for id in ["''", "' '", "1.5", "'1 OR true'", "%", "99999999999999999999"] {
        app.run_saying(&format!("erase 2 {id} --yes"), 2, "id number 2")?;
    }
    app.ensure_unchanged()
}

#[test]
fn text_keys_with_quotes_and_wildcards_stay_values() -> Result<()> {
    let setup = "CREATE TABLE users (name text PRIMARY KEY);
        INSERT INTO users VALUES ('o''neil'), ('a%'), ('ann'), ('007'), ('7'), ('b, c'), ('b')";
    for backend in databases() {
        let app = Fixture::custom(backend, setup, "version = 1\nsubject.table = 'users'")?;
        app.project.write("ids.csv", "name\no'neil\na%\n007\n\"b, c\"\n_\n")?;
        app.run("erase --file ids.csv --yes", 0)?;
        app.ensure_changed_as_by("DELETE FROM users WHERE name NOT IN ('ann', '7', 'b')")?;
    }
    Ok(())
}

fn is_refused(file: &str) -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("ids.csv", file)?;
    app.run("erase --file ids.csv --yes", 2)?;
    app.ensure_unchanged()
}

#[test]
fn an_unclosed_quote_does_not_hide_the_ids_below_it() -> Result<()> {
    is_refused("id,name\n1,\"Ann\n3,Cyd\n")
}

#[test]
fn a_row_that_lacks_a_cell_does_not_give_its_neighbour_as_the_id() -> Result<()> {
    is_refused("name,id,invited_by\nAnn,1,2\n3,2\n")
}

#[test]
fn a_value_beside_the_only_column_is_not_an_id() -> Result<()> {
    is_refused("id\n1\n,2\n")
}

#[test]
fn a_column_of_another_tables_keys_is_refused() -> Result<()> {
    is_refused("note_id\n1\n2\n")
}

/// Seeded. Each file means accounts 1 and 3, has a 2 in its other column, and has had a slip or two.
#[test]
fn a_mangled_file_is_refused_or_names_nobody_else() -> Result<()> {
    // A plan does not say whose it is, but only account 2 has three notes.
    let more = "INSERT INTO notes VALUES (5, 2, 'e'), (6, 2, 'f')";
    let (app, mut read) = (Fixture::extended(Backend::Sqlite, more, "")?, 0);
    let slips = ["\"", "\n", "\r", " ", "\u{feff}", "-", "é", "\0", "(", "sep=", "Title\n", "\"\""];
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let separator = [",", ";", "\t", "|"][rng.usize(..4)];
        let table = ["team,id,note\n2,1,2\n2,3,2\n", "id,team\n1,2\n3,2\n"][rng.usize(..2)];
        let mut file = table.replace(',', separator);
        for _ in 0..rng.u8(1..=2) {
            let (slip, at) = (slips[rng.usize(..slips.len())], rng.usize(..=file.len()));
            let at = file.floor_char_boundary(at);
            // A line that is broken in two is two rows, and nothing could tell.
            let line = file[..at].rfind('\n').map_or(0, |end| end + 1);
            file.insert_str(if slip.contains(['\r', '\n']) { line } else { at }, slip);
        }
        app.project.write("ids.csv", &file)?;
        let output = app.project.run_line("plan --file ids.csv --json")?;
        assert!([0, 2].contains(&output.code), "{file:?}: {output}");
        let is_of_bob = |plan: &serde_json::Value| plan["tables"]["notes"]["deleted"] == 3;
        assert!(!output.json_lines()?.iter().any(is_of_bob), "{file:?}: {output}");
        read += usize::from(output.json()?["found"] == true);
    }
    assert!((20..150).contains(&read), "{read} were read");
    Ok(())
}

//! After an erasure, no byte of the person is left in the data folder or the log.

use anyhow::Result;
use serde_json::json;

use crate::disk::{objects_of, search};
use crate::fixture::{Notebook, PROMPT};

const SUB: &str = "provider|quokka-subject-0451";
const HANDLE: &str = "WombatHandle";
const TRACES: [&str; 5] = ["quokka-subject", HANDLE, "wombathandle", "numbat-title", "bilby-body"];

#[test]
fn no_file_holds_anything_of_an_erased_person_and_others_lose_nothing() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let data = notebook.data.path().to_owned();
    let (ann, bob) = (notebook.sign_in(SUB, HANDLE)?, notebook.sign_in("bob", "Bob")?);
    let (mut hers, mut his) = (Vec::new(), Vec::new());
    // Rows of many sizes, in turns, so that SQLite splits pages and moves her rows among his.
    for number in 0..24 {
        notebook.sign_in(&format!("{number:0>200}"), &format!("{number:0>60}"))?;
        let title = "numbat-title ".repeat(1 + number * 37 % 110);
        hers.push(notebook.publish(&ann, &title, "bilby-body")?);
        // Her last previews are then still being drawn when she is erased.
        if number < 6 {
            his.push(notebook.publish(&bob, &"his title ".repeat(1 + number), "his body")?);
        }
    }
    for slug in &hers[..5] {
        let share = json!({ "slug": slug, "title": "numbat-title", "body": "bilby-body again" });
        notebook.publishing(&ann, share).expect(200)?;
    }
    for slug in &hers[5..10] {
        notebook.call(&format!("DELETE /api/shares/{slug}")).bearer(&ann.token).expect(204)?;
    }
    his.iter().try_for_each(|slug| notebook.wait_for_reads(slug, 200))?;
    let his_objects = || his.iter().map(|slug| objects_of(&data, slug)).collect::<Result<Vec<_>>>();
    let before = his_objects()?;
    for trace in TRACES {
        assert_ne!(search(&data, &[trace])?, [""; 0], "the search cannot see {trace}");
    }

    notebook.erase(&ann)?;

    assert_eq!(search(&data, &TRACES)?, [""; 0]);
    for (slugs, status) in [(&hers, 410), (&his, 200)] {
        for slug in slugs {
            assert_eq!(notebook.reads(slug)?, [status; 3]);
        }
    }
    assert_eq!(notebook.slugs_of(&bob)?.len(), his.len());
    let (_folder, output) = notebook.stop()?;
    assert_eq!(search(&data, &TRACES)?, [""; 0]);
    for slug in &hers {
        assert!(objects_of(&data, slug)?.is_empty());
    }
    assert!(his_objects()? == before, "another person's objects changed");
    assert!(!TRACES.iter().chain([&&*ann.id]).any(|trace| output.says(trace)), "{output}");
    Ok(())
}

#[test]
fn what_sqlite_left_in_unused_space_goes_with_the_next_erasure() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let ann = notebook.sign_in(SUB, HANDLE)?;
    // Whether rebalancing leaves a copy is a matter of chance. This leaves one for certain.
    notebook.db()?.execute(&format!(
        "PRAGMA secure_delete = OFF; CREATE TABLE moved (text);
         INSERT INTO moved VALUES (printf('%.9000c', ' ') || '{HANDLE}' || printf('%.90000c', ' '));
         DELETE FROM moved"
    ))?;

    notebook.erase(&ann)?;

    assert_eq!(search(notebook.data.path(), &TRACES)?, [""; 0]);
    Ok(())
}

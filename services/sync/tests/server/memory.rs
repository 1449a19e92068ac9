//! Rows that take far more memory than their JSON.

use anyhow::Result;
use oblivio_sync::protocol::Change;
use serde_json::json;

use crate::world::*;

/// The most KiB that the process has held, or 0 where the system does not say.
fn peak() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok()).unwrap_or(0)
}

#[test]
fn many_small_edits_of_a_large_row_take_little_memory() -> Result<()> {
    let world = World::on(oblivio_testkit::Backend::Sqlite)?;
    let fields = json!({ "extra": vec![json!({ "": 0 }); 3_000] });
    world.push(ADA, [Change::set("notes", "n1", fields)])?;
    let before = peak();
    world.push(ADA, (0..200).map(|at| note("n1", &at.to_string())))?;
    assert!(peak() - before < 300 << 10, "{} KiB", peak() - before);
    assert_eq!(world.run(world.server.row("notes", "n1"))?.unwrap().version, 201);
    Ok(())
}

#[test]
fn rows_too_large_to_read_together_are_all_edited_and_pulled() -> Result<()> {
    everywhere(|world| {
        let (ids, text) = (["a", "b", "c", "d", "e"], "x".repeat(500_000));
        ids.iter().try_for_each(|id| world.push(ADA, [note(id, &text)]))?;
        let mut ada = world.device(ADA)?;
        world.push(ADA, ids.map(|id| Change::set("notes", id, json!({ "count": 1 }))))?;
        assert_eq!(ada.catch_up()?, ids);
        assert!(ada.rows.values().all(|row| *row == json!({ "text": text, "count": 1 })));
        Ok(())
    })
}

//! What a push applies, what it rejects, and that it does so once.

use anyhow::Result;
use oblivio_sync::protocol::{Change, Code, LARGEST_ROW, MOST_CHANGES, Push};
use oblivio_sync::server::{Error, Timestamp};
use serde_json::{Value, json};

use crate::world::*;

fn set(fields: Value) -> Change {
    Change::set("notes", "n1", fields)
}

#[test]
fn a_seq_is_applied_once_and_a_repeat_gets_the_same_answer() -> Result<()> {
    everywhere(|world| {
        let first = world.numbered([note("n1", "first"), set(json!({ "colour": 1 }))]);
        let answer = world.run(world.server.push(ADA, first.clone()))?;
        assert_eq!((answer.acked, answer.rejected[0].seq), (2, 2));
        assert_eq!(world.run(world.server.push(ADA, first.clone()))?, answer);

        // The answer was lost again, and the device has written more meanwhile.
        let mut longer = first.clone();
        longer.changes.extend(world.numbered([note("n1", "second")]).changes);
        let later = world.run(world.server.push(ADA, longer))?;
        assert_eq!((later.acked, later.rejected), (3, answer.rejected));

        assert_eq!(world.run(world.server.push(ADA, first))?.acked, 3);
        assert_eq!(world.device(ADA)?.rows["n1"], json!({ "text": "second" }));
        assert_eq!(world.run(world.server.history("notes", "n1", None))?.len(), 2);
        Ok(())
    })
}

#[test]
fn changes_go_by_their_seq_whatever_their_order() -> Result<()> {
    everywhere(|world| {
        let changes = [(9, "last"), (4, "first"), (9, "repeat")];
        let changes = changes.map(|(seq, text)| note("n1", text).numbered(seq));
        assert_eq!(world.run(world.server.push(ADA, Push::new("phone", changes.into())))?.acked, 9);
        assert_eq!(world.device(ADA)?.rows["n1"]["text"], "last");
        Ok(())
    })
}

#[test]
fn edits_merge_by_field_and_the_last_to_arrive_wins() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(
            BOB,
            [Change::set("tasks", "t1", json!({ "title": "Bob's", "assignee_id": BOB }))],
        )?;
        world.push(ADA, [Change::set("tasks", "t1", json!({ "title": "Ada's" }))])?;
        let merged = json!({ "project_id": "p1", "title": "Ada's", "assignee_id": BOB });
        assert_eq!(world.device(BOB)?.rows["t1"], merged);
        let history = world.run(world.server.history("tasks", "t1", Some(3)))?;
        assert_eq!(history[0].author.as_deref(), Some(BOB));
        assert_eq!(json!(history[0].set), json!({ "title": "Bob's", "assignee_id": BOB }));
        Ok(())
    })
}

#[test]
fn values_come_back_as_they_were_sent() -> Result<()> {
    everywhere(|world| {
        let fields = json!({
            "text": "'; DROP TABLE users; -- ? $1 \"\\ \u{1F600} \n", "about": "o'Ω?", "count": i64::MIN,
            "weight": 0.1f64 + 0.2 + 1e-17, "done": false, "extra": { "a": [1, null, { "": u64::MAX }] }
        });
        world.push(ADA, [Change::set("notes", "it's ? %_", fields.clone())])?;
        assert_eq!(world.device(ADA)?.rows["it's ? %_"], fields);
        Ok(())
    })
}

#[test]
fn a_change_that_does_not_fit_is_rejected_alone_and_says_why() -> Result<()> {
    let deep = (0..33).fold(json!(1), |inner, _| json!([inner]));
    let misfits = [
        (Change::set("secrets", "n1", json!({})), "there is no table `secrets`"),
        (set(json!({ "colour": 1 })), "`notes` has no field `colour`"),
        (set(json!({ "text": 1 })), "`notes.text` must be text"),
        (set(json!({ "count": 1.5 })), "whole number"),
        (set(json!({ "count": u64::MAX })), "64 bits"),
        (set(json!({ "weight": "1" })), "must be a number"),
        (set(json!({ "done": 0 })), "true or false"),
        (set(json!({ "about": 7 })), "a user's id"),
        (set(json!({ "about": "" })), "`notes.about` is empty"),
        (set(json!({ "text": "a\0b" })), "NUL"),
        (set(json!({ "extra": { "a\0": 1 } })), "NUL"),
        (set(json!({ "extra": deep })), "deeper than 32"),
        (set(json!({ "text": "x".repeat(LARGEST_ROW) })), "larger than 512 KiB"),
        (set(json!([])), "either `set`"),
        (note("", "x"), "id is empty"),
        (note(" n1", "x"), "begins or ends with a space"),
        (note("n\0", "x"), "control character"),
        (note(&"n".repeat(256), "x"), "longer than 255"),
        (Change::set("tasks", "t1", json!({ "project_id": null })), "the id of a space"),
    ];
    everywhere(|world| {
        let changes = misfits.iter().map(|(change, _)| change.clone());
        let changes = [note("a", "before")].into_iter().chain(changes).chain([note("z", "after")]);
        let pushed = world.push_to(&world.server, ADA, changes)?;
        assert_eq!(pushed.rejected.len(), misfits.len(), "{pushed:?}");
        for ((rejection, (_, words)), seq) in pushed.rejected.iter().zip(&misfits).zip(2..) {
            assert_eq!((rejection.seq, rejection.code), (seq, Code::Invalid));
            assert!(rejection.reason.contains(words), "{rejection:?} lacks {words:?}");
        }
        assert_eq!(world.device(ADA)?.ids(), ["a", "z"]);
        Ok(())
    })
}

#[test]
fn what_is_someone_elses_is_rejected_like_what_does_not_exist() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(ADA, [note("n1", "mine"), note("n2", "gone"), Change::delete("notes", "n2")])?;
        world.push(CYD, [project("own"), task("t9", "own")])?;
        let unknown = world.rejection(CYD, Change::delete("notes", "never"))?;
        assert_eq!(unknown.0, Code::Forbidden);
        for change in [
            note("n1", "theirs"),
            note("n2", "theirs"),
            Change::delete("notes", "n1"),
            Change::delete("notes", "n2"),
            project("p1"),
            task("new", "p1"),
            task("new", "never"),
            task("t1", "own"),
            task("t9", "p1"),
            assign("t1", CYD),
            assign("never", CYD),
            Change::delete("tasks", "t1"),
        ] {
            assert_eq!(world.rejection(CYD, change)?, unknown);
        }
        assert_eq!(world.device(CYD)?.ids(), ["own", "t9"]);
        Ok(())
    })
}

#[test]
fn another_users_device_id_is_just_another_device() -> Result<()> {
    everywhere(|world| {
        let push = |user, change: Change, seq| {
            world.run(world.server.push(user, Push::new("same", vec![change.numbered(seq)])))
        };
        push(ADA, note("n1", "Ada's"), 1)?;
        assert_eq!(push(BOB, note("n2", "Bob's"), 500)?.acked, 500);
        assert_eq!(push(ADA, note("n3", "Ada's"), 2)?.acked, 2);
        assert_eq!(world.device(ADA)?.ids(), ["n1", "n3"]);
        assert_eq!(world.device(BOB)?.ids(), ["n2"]);
        Ok(())
    })
}

#[test]
fn a_push_that_is_too_large_or_ill_formed_is_refused_whole() -> Result<()> {
    everywhere(|world| {
        let notes = |count| world.numbered((0..count).map(|at| note(&format!("n{at}"), "x")));
        let before = world.db.contents()?;
        let refusal = |push| world.run(world.server.push(ADA, push)).unwrap_err();
        assert!(matches!(refusal(notes(MOST_CHANGES + 1)), Error::TooLarge(_)));
        assert!(matches!(refusal(Push::new("", notes(1).changes)), Error::Invalid(_)));
        for seq in [0, u64::MAX] {
            let changes = vec![note("a", "x").numbered(1), note("b", "x").numbered(seq)];
            assert!(matches!(refusal(Push::new("phone", changes)), Error::Invalid(_)));
        }
        assert_eq!(world.run(world.server.push(ADA, notes(0)))?.acked, 0);
        world.db.contents()?.ensure_same_as(&before)?;

        world.run(world.server.push(ADA, notes(MOST_CHANGES)))?;
        assert_eq!(world.device(ADA)?.rows.len(), MOST_CHANGES);
        Ok(())
    })
}

#[test]
fn a_deleted_row_stays_deleted_past_retention_and_loses_its_values() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(
            ADA,
            [assign("t1", CYD), Change::delete("tasks", "t1"), Change::delete("tasks", "t1")],
        )?;
        assert_eq!(world.rejection(BOB, task("t1", "p1"))?.0, Code::Deleted);
        assert_eq!(world.run(world.server.row("tasks", "t1"))?.unwrap().fields["assignee_id"], CYD);

        assert!(world.run(world.server.trim_history(Timestamp::MAX))? > 0);
        assert_eq!(world.rejection(BOB, task("t1", "p1"))?.0, Code::Deleted);
        assert_eq!(world.tables_holding("title of t1")?, NOTHING);
        assert_eq!(world.tables_holding(CYD)?, ["users"]);
        assert_eq!(world.device(BOB)?.ids(), ["p1"]);
        Ok(())
    })
}

#[test]
fn the_system_writes_all_or_nothing_and_can_bring_a_row_back() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(BOB, [note("bobs", "x"), Change::delete("tasks", "t1")])?;
        let (before, mut ada) = (world.db.contents()?, world.device(ADA)?);
        for (owner, last, words) in [
            (None, note("n1", "x"), "needs an owner"),
            (None, assign("t7", ADA), "needs `project_id`"),
            (Some(ADA), note("bobs", "y"), "not yours"),
        ] {
            let error =
                world.run(world.server.write(owner, &[task("t2", "p1"), last])).unwrap_err();
            assert!(
                matches!(&error, Error::Rejected(why) if why.reason.contains(words)),
                "{error}"
            );
        }
        world.db.contents()?.ensure_same_as(&before)?;

        let changes = [note("n1", "welcome"), assign("t1", ADA), Change::delete("notes", "never")];
        world.run(world.server.write(Some(ADA), &changes))?;
        assert_eq!(ada.catch_up()?, ["n1", "t1"]);
        assert_eq!(ada.rows["t1"]["title"], "title of t1");
        assert_eq!(world.run(world.server.history("tasks", "t1", None))?[0].author, None);
        Ok(())
    })
}

#[test]
fn a_write_within_commits_and_rolls_back_with_the_caller() -> Result<()> {
    everywhere(|world| {
        let mut ada = world.device(ADA)?;
        for commit in [false, true] {
            let mut own = world.begin()?;
            let refused = [note("n2", "x"), note("n3", "forbidden words")];
            assert!(
                world
                    .run(world.server.write_within(own.connection(), Some(ADA), &refused))
                    .is_err()
            );
            world.run(world.server.write_within(
                own.connection(),
                Some(ADA),
                &[note("n1", "x")],
            ))?;
            world.run(world.server.write_within(own.connection(), None, &[project("p1")]))?;
            world.run(world.server.add_member_within(own.connection(), P1, ADA))?;
            own.execute("UPDATE users SET status = 'welcomed'")?;
            assert_eq!(ada.catch_up()?, NOTHING);
            own.end(commit)?;
            assert_eq!(ada.catch_up()?, &["n1", "p1"][..if commit { 2 } else { 0 }]);
            assert_eq!(world.tables_holding("welcomed")?.len(), usize::from(commit));
        }
        Ok(())
    })
}

#[test]
fn a_value_that_could_not_be_read_back_is_rejected() -> Result<()> {
    everywhere(|world| {
        let extra = json!([{ "$serde_json::private::RawValue": 5 }]);
        let change = Change::set("notes", "n1", json!({ "extra": extra }));
        let rejected = world.push_to(&world.server, ADA, [change])?.rejected;
        assert_eq!(world.device(ADA)?.ids(), NOTHING);
        assert_eq!(rejected[0].code, Code::Invalid);
        Ok(())
    })
}

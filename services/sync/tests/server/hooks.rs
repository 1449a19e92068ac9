//! The four hooks.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use oblivio_sync::protocol::Code;
use oblivio_sync::server::{Error, Objection, Options, Scope};

use crate::world::*;

#[test]
fn validate_sees_the_merged_row_and_its_rejection_claims_nothing() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        let server = world.open(Options::default().validate(|write| {
            let is_refused = write.after.id == "p2" || write.after.fields.len() == 3;
            if is_refused { Err(format!("not {}", write.after.id)) } else { Ok(()) }
        }))?;
        let changes = [assign("t1", BOB), project("p2"), task("t2", "p2"), task("t3", "p1")];
        let rejected = world.push_to(&server, BOB, changes)?.rejected;
        let reasons = Vec::from_iter(rejected.iter().map(|why| (why.code, &why.reason[..6])));
        assert_eq!(
            reasons,
            [(Code::Refused, "not t1"), (Code::Refused, "not p2"), (Code::Forbidden, "this r")]
        );
        assert_eq!(world.tables_holding("p2")?, ["oblivio_sync_devices"]);
        assert_eq!(world.device(BOB)?.ids(), ["p1", "t1", "t3"]);
        Ok(())
    })
}

#[test]
fn on_write_shares_the_transaction_and_can_reject_one_change_or_fail_all() -> Result<()> {
    everywhere(|world| {
        world.db.execute("CREATE TABLE audit (line TEXT)")?;
        let server = world.open(Options::default().on_write(|write, connection| {
            Box::pin(async move {
                let table = if write.after.id == "fails" { "missing" } else { "audit" };
                let insert = format!(
                    "INSERT INTO {table} SELECT '{} ' || count(*) FROM my_notes",
                    write.after.id
                );
                execute(connection, &insert).await?;
                match write.after.table == "projects" {
                    true => Err(Objection::Reject("no more projects".into())),
                    false => Ok(()),
                }
            })
        }))?;
        let pushed =
            world.push_to(&server, ADA, [note("n1", "x"), project("p1"), note("n2", "x")])?;
        assert_eq!((pushed.rejected.len(), &*pushed.rejected[0].reason), (1, "no more projects"));
        assert_eq!(world.select("SELECT line FROM audit ORDER BY 1")?, ["n1 1", "n2 2"]);
        assert_eq!(world.tables_holding("p1")?, NOTHING);

        let before = world.db.contents()?;
        let failed =
            world.run(server.push(ADA, world.numbered([note("n3", "x"), note("fails", "x")])));
        assert!(matches!(failed, Err(Error::Hook("on_write", _))), "{failed:?}");
        world.db.contents()?.ensure_same_as(&before)
    })
}

#[test]
fn on_write_can_write_the_same_row_as_the_system() -> Result<()> {
    everywhere(|world| {
        let system = world.server.clone();
        let server = world.open(Options::default().on_write(move |write, connection| {
            let (system, change) = (system.clone(), assign(&write.after.id, CYD));
            Box::pin(async move { Ok(system.write_within(connection, None, &[change]).await?) })
        }))?;
        world.share_a_project()?;
        world.push_to(&server, BOB, [task("t2", "p1"), task("t2", "p1")])?;
        let row = world.run(server.row("tasks", "t2"))?.unwrap();
        assert_eq!((row.version, &row.fields["assignee_id"]), (4, &CYD.into()));
        Ok(())
    })
}

#[test]
fn after_commit_hears_once_of_what_was_applied() -> Result<()> {
    everywhere(|world| {
        let (heard, reader) = (Arc::new(Mutex::new(Vec::new())), world.server.clone());
        let sink = Arc::clone(&heard);
        let server = world.open(Options::default().after_commit(move |rows| {
            let (sink, reader) = (Arc::clone(&sink), reader.clone());
            async move {
                for row in rows {
                    let is_visible = reader.row(&row.table, &row.id).await.unwrap().is_some();
                    sink.lock().unwrap().push((row.id, row.scope, row.author, is_visible));
                }
            }
        }))?;
        let push = world.numbered([note("n1", "x"), note("n2", "forbidden words")]);
        for _ in 0..2 {
            world.run(server.push(ADA, push.clone()))?;
        }
        world.run(server.write(None, &[project("p1")]))?;
        let first = ("n1".to_owned(), Scope::User(ADA.into()), Some(ADA.to_owned()), true);
        assert_eq!(
            *heard.lock().unwrap(),
            [first, ("p1".into(), Scope::Space(P1.into()), None, true)]
        );
        Ok(())
    })
}

#[test]
fn claim_space_decides_who_gets_an_unused_space_and_no_other() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        let server =
            world.open(Options::default().claim_space(async |claim| match &*claim.space {
                "project:fails" => Err("the quota cannot be read".into()),
                _ => Ok(claim.user == CYD && claim.table == "tasks"),
            }))?;
        let changes = [project("denied"), task("t2", "granted"), task("t3", "p1")];
        assert_eq!(world.push_to(&server, CYD, changes)?.rejected.len(), 2);
        assert_eq!(world.device(CYD)?.ids(), ["t2"]);
        assert_eq!(world.tables_holding("denied")?, NOTHING);
        let failed = world.run(server.push(CYD, world.numbered([project("fails")])));
        assert!(matches!(failed, Err(Error::Hook("claim_space", _))), "{failed:?}");
        Ok(())
    })
}

//! What both clients must do alike: the simulation's steps, and the answers that it never gives.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use oblivio_sync::client::TransportError;
use oblivio_sync::protocol::{Change, Code, Pushed};
use oblivio_sync::server::Server;
use oblivio_testkit::{Backend, Scratch};
use serde_json::{Value, json};

use crate::backend::Database;
use crate::browser::Page;
use crate::clients::{Answer, Command, Ending, Platform, Request};
use crate::device::Device;
use crate::model::View;
use crate::{DUE, chosen_seed, run, runtime};

/// One in which everything that is due happens.
const SEED: u64 = 0;
const ADA: &str = "ada";

#[test]
fn both_clients_go_the_same_way_through_the_simulation() -> Result<()> {
    let Some(page) = Page::start()? else { return Ok(()) };
    let seed = chosen_seed()?.unwrap_or(SEED);

    let rust = run(Backend::Sqlite, &Platform::Rust, seed).context("in Rust")?;
    let typescript = run(Backend::Sqlite, &Platform::TypeScript(Rc::new(page)), seed)?;

    assert_eq!(typescript, rust);
    let missing = Vec::from_iter(DUE.into_iter().filter(|event| !rust.contains_key(event)));
    ensure!(seed != SEED || missing.is_empty(), "the seed had no {missing:?}");
    Ok(())
}

#[test]
fn the_rust_client_passes_the_cases() -> Result<()> {
    pass_cases(&Platform::Rust)
}

#[test]
fn the_typescript_client_passes_the_cases() -> Result<()> {
    Page::start()?.map_or(Ok(()), |page| pass_cases(&Platform::TypeScript(Rc::new(page))))
}

fn pass_cases(platform: &Platform) -> Result<()> {
    pass(platform, Case::sends_less_after_a_413)?;
    pass(platform, Case::starts_over_after_a_bad_cursor)?;
    pass(platform, Case::becomes_a_new_device_if_the_server_is_ahead)?;
    pass(platform, Case::reads_though_it_may_not_write)?;
    pass(platform, Case::keeps_every_digit_and_character)?;
    pass(platform, Case::stores_nothing_of_an_invalid_write)?;
    pass(platform, Case::does_not_open_to_another_user)
}

fn pass<F: AsyncFn(&mut Case) -> Result<()>>(platform: &Platform, case: F) -> Result<()> {
    let scratch = Scratch::new(Backend::Sqlite)?;
    let outcome = runtime()?.block_on(async {
        let db = Database(&scratch);
        db.create_mirrors()?;
        let (server, device) = (db.start_server(2).await?, Device::new(platform, ADA).await?);
        let mut setting = Case { server, device };
        case(&mut setting).await?;
        setting.server.close().await;
        setting.device.close().await
    });
    outcome.context(std::any::type_name::<F>())
}

struct Case {
    server: Server,
    device: Device,
}

fn note(id: &str, title: impl Into<Value>) -> Change {
    Change::set("notes", id, json!({ "title": title.into() }))
}

fn failure(error: TransportError) -> Option<Answer> {
    Some(Answer::Failed(error))
}

impl Case {
    /// The server answers each request that `intercept` leaves to it.
    async fn sync(
        &mut self,
        mut intercept: impl FnMut(&Request, &View) -> Option<Answer>,
    ) -> Result<Ending> {
        let mut ending = self.device.begin_sync().await?;
        while let Some(flight) = self.device.flight.take() {
            let answer = match (intercept(&flight.request, &self.device.shown.view), flight.request)
            {
                (Some(answer), _) => answer,
                (None, Request::Push(push)) => Answer::Pushed(self.server.push(ADA, push).await?),
                (None, Request::Pull(pull)) => {
                    Answer::Pulled(self.server.pull(ADA, pull).await?, View::new())
                }
            };
            ending = self.device.answer(answer).await?;
        }
        ending.context("the sync neither asks nor ends")
    }

    async fn catch_up(&mut self) -> Result<()> {
        assert_eq!(self.sync(|_, _| None).await?, Ending::CaughtUp);
        Ok(())
    }

    fn ids(&self) -> Vec<&str> {
        self.device.shown.view.keys().map(|(_, id)| id.as_str()).collect()
    }

    async fn sends_less_after_a_413(&mut self) -> Result<()> {
        let large = note("b", "x".repeat(500));
        self.device.write(vec![note("a", "a"), large.clone(), note("c", "c")]).await?;

        let ending = self.sync(|request, _| match request {
            Request::Push(push) if json!(push).to_string().len() > 400 => {
                failure(TransportError::TooLarge)
            }
            _ => None,
        });

        assert_eq!(ending.await?, Ending::CaughtUp);
        self.device.restart().await?;
        assert_eq!(self.ids(), ["a", "c"]);
        assert_eq!(self.device.shown.reports, [(large.numbered(2), Code::Invalid)]);
        assert_eq!((self.device.shown.unsent, self.device.shown.rejected), (0, 1));
        self.device.perform(Command::DismissOldest).await?;
        assert_eq!((self.device.shown.reports.len(), self.device.shown.rejected), (0, 0));
        Ok(())
    }

    async fn starts_over_after_a_bad_cursor(&mut self) -> Result<()> {
        self.device.write(["a", "b", "c", "d", "e"].map(|id| note(id, id)).into()).await?;
        self.catch_up().await?;
        self.server.write(Some(ADA), &[Change::delete("notes", "a")]).await?;
        let mut pulls = Vec::new();

        let ending = self.sync(|request, view| {
            let Request::Pull(pull) = request else { return None };
            pulls.push((pull.cursor.is_some(), view.len()));
            failure(TransportError::BadCursor).filter(|_| pulls.len() == 1)
        });

        assert_eq!(ending.await?, Ending::CaughtUp);
        assert_eq!(pulls[..3], [(true, 5), (false, 5), (true, 5)], "old rows stay until the end");
        assert_eq!(self.ids(), ["b", "c", "d", "e"]);
        Ok(())
    }

    async fn becomes_a_new_device_if_the_server_is_ahead(&mut self) -> Result<()> {
        self.device.write(vec![note("a", "a")]).await?;
        let mut pushes = Vec::new();

        let ending = self.sync(|request, _| {
            let Request::Push(push) = request else { return None };
            pushes.push((push.device.clone(), push.changes.len()));
            let mut ahead = Pushed::default();
            ahead.acked = 7;
            (pushes.len() == 1).then_some(Answer::Pushed(ahead))
        });

        assert_eq!(ending.await?, Ending::CaughtUp);
        assert!(matches!(&pushes[..], [(old, 0), (new, 1)] if old != new), "{pushes:?}");
        assert!(self.server.row("notes", "a").await?.is_some());
        Ok(())
    }

    async fn reads_though_it_may_not_write(&mut self) -> Result<()> {
        self.server.write(Some(ADA), &[note("a", "a")]).await?;
        self.device.write(vec![note("b", "b")]).await?;

        let ending = self.sync(|request, _| {
            failure(TransportError::Refused("403".into()))
                .filter(|_| matches!(request, Request::Push(_)))
        });

        assert_eq!(ending.await?, Ending::Refused);
        assert_eq!((self.ids(), self.device.shown.unsent), (vec!["a", "b"], 1));
        Ok(())
    }

    async fn keeps_every_digit_and_character(&mut self) -> Result<()> {
        let title = "\"\\u00009007199254740993\", \"rank\":9007199254740993 \\ \u{1f980}\u{2028}";
        let rows = [i64::MIN, -(1 << 53), (1 << 53) - 1, (1 << 53) + 1, i64::MAX]
            .map(|rank| (format!("a/{rank} é"), json!({ "title": title, "rank": rank })));
        let changes = rows.iter().map(|(id, row)| Change::set("notes", id, row.clone()));
        self.device.write(changes.collect()).await?;

        self.catch_up().await?;

        for (id, row) in rows {
            assert_eq!(json!(self.server.row("notes", &id).await?.context("no row")?.fields), row);
            assert_eq!(json!(self.device.shown.view[&("notes".to_owned(), id)]), row);
        }
        Ok(())
    }

    async fn stores_nothing_of_an_invalid_write(&mut self) -> Result<()> {
        let set = |table, fields| Change::set(table, "x", fields);
        let ids =
            ["", " x", "x\u{a0}", "x\ny", "\u{fffd}", &"é".repeat(128)].map(|id| note(id, "x"));
        let others = [
            set("nodes", json!({})),
            set("notes", json!([])),
            set("notes", json!({ "constructor": "x" })),
            set("notes", json!({ "rank": 1.5 })),
            set("notes", json!({ "rank": u64::MAX })),
            set("notes", json!({ "person": "" })),
            set("tasks", json!({ "project": null })),
            note("x", 1),
            note("x", "a\0b"),
            note("x", "é".repeat(256 << 10)),
        ];
        for change in ids.into_iter().chain(others) {
            let write = Command::Write(vec![note("fine", "fine"), change.clone()]);
            let ending = self.device.perform(write).await?;
            assert_eq!(ending, Some(Ending::Invalid), "{:.200}", format!("{change:?}"));
        }
        assert_eq!(self.device.shown, Default::default());
        Ok(())
    }

    async fn does_not_open_to_another_user(&mut self) -> Result<()> {
        self.device.write(vec![note("a", "a")]).await?;

        let ending = self.device.perform(Command::SetUser("bob".into())).await?;

        assert_eq!(ending, Some(Ending::OtherUser));
        self.device.restart().await?;
        assert_eq!((self.ids(), self.device.shown.unsent), (vec!["a"], 1));
        Ok(())
    }
}

//! Cancels race workers, and requests race each other.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use futures_util::future::{join_all, try_join_all};
use futures_util::{StreamExt, stream};
use oblivio_testkit::{Backend, slow_suites_enabled};

use super::fixture::{App, databases};
use crate::{CaseState, ErrorKind, Origin, RequestOptions, What};

const WORKERS: usize = 4;
/// How many accounts fall due at a time, so that workers and cancels keep meeting.
const WAVE: usize = 20;

#[test]
fn a_cancel_that_says_yes_keeps_everything_and_a_late_one_nothing() -> Result<()> {
    if !Backend::Postgres.is_available() {
        return Ok(());
    }
    let ids = 100..if slow_suites_enabled() { 1_100 } else { 150 };
    let series = format!("FROM generate_series({}, {}) n", ids.start, ids.end - 1);
    let setup = format!(
        "INSERT INTO users SELECT n, n || '@example.test', 'active', '2024' {series};
         INSERT INTO notes SELECT n * 10 + k, n {series}, generate_series(1, 3) k;"
    );
    let app = App::extended((Backend::Postgres, Backend::Postgres), &setup, "")?;
    let (steps, cleaned) = (Arc::<Mutex<Vec<_>>>::default(), Arc::<Mutex<Vec<_>>>::default());
    let (log, subjects) = (Arc::clone(&steps), Arc::clone(&cleaned));
    let oblivio = app
        .oblivio
        .clone()
        .on_notice(move |notice| log.lock().unwrap().push((notice.case.clone(), notice.what)))
        .before_erase(move |event| {
            subjects.lock().unwrap().push(event.subject);
            async { Ok(()) }
        });
    let is_over = Arc::new(AtomicBool::new(false));
    let worker = |_| {
        let (oblivio, is_over) = (oblivio.clone(), Arc::clone(&is_over));
        tokio::spawn(async move {
            let mut failed = 0;
            while !is_over.load(Relaxed) {
                failed += oblivio.work_once().await.unwrap().failed;
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            failed
        })
    };
    let (mut kept, mut late) = (Vec::new(), Vec::new());
    app.run(async {
        oblivio.work_once().await?;
        let workers: Vec<_> = (0..WORKERS).map(worker).collect();
        for wave in Vec::from_iter(ids.clone().map(|id| id.to_string())).chunks(WAVE) {
            let requested = oblivio.request_all(wave, &RequestOptions::default()).await?;
            ensure!(requested.iter().all(|summary| summary.changed));
            // The first of a wave is sure to be in time and the last to be late. The rest race.
            let cancel = async |(at, id): (usize, &String)| {
                while at == WAVE - 1
                    && oblivio.status(id).await.unwrap().state == Some(CaseState::Pending)
                {
                }
                let result = oblivio.cancel(id, &Origin::default()).await;
                if at == 0 {
                    app.skip_hours(15 * 24);
                }
                (id.clone(), result)
            };
            for (id, result) in stream::iter(wave.iter().enumerate())
                .map(cancel)
                .buffered(6)
                .collect::<Vec<_>>()
                .await
            {
                match result {
                    Ok(_) => kept.push(id),
                    Err(error) if error.kind() == ErrorKind::Refused => late.push(id),
                    Err(error) => return Err(error.into()),
                }
            }
        }
        is_over.store(true, Relaxed);
        ensure!(try_join_all(workers).await? == [0; WORKERS], "a worker failed");
        ensure!(oblivio.work_once().await?.failed == 0);
        anyhow::Ok(())
    })?;

    println!("{} cancels were in time, and {} were late", kept.len(), late.len());
    let gone = late.join(", ");
    app.ensure_changed_as_by(&format!(
        "DELETE FROM notes WHERE user_id IN ({gone}); DELETE FROM users WHERE id IN ({gone})"
    ))?;
    // Two workers on one case would each have had the application clean up, or recorded the erasure.
    let mut cleaned = cleaned.lock().unwrap().clone();
    cleaned.sort_by_key(|id| id.parse::<u32>().ok());
    assert_eq!(cleaned, late);
    let steps = steps.lock().unwrap();
    for what in [What::Began, What::Erased] {
        let cases: Vec<_> = steps.iter().filter(|step| step.1 == Some(what)).collect();
        assert_eq!(
            (cases.len(), HashSet::<_>::from_iter(cases.iter().map(|step| &step.0)).len()),
            (late.len(), late.len())
        );
    }
    Ok(())
}

#[test]
fn requests_at_the_same_moment_open_one_case() -> Result<()> {
    for backend in databases() {
        let (app, options) = (App::new(backend)?, RequestOptions::default());
        let summaries =
            app.run(try_join_all((0..6).map(|_| app.oblivio.request("1", &options))))?;
        assert!(summaries.iter().all(|summary| summary.case == summaries[0].case));
        assert_eq!(app.run(app.oblivio.overview())?.cases[&CaseState::Pending], 1);
        app.run(app.oblivio.cancel("1", &Origin::default()))?;
        app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")?;
    }
    Ok(())
}

#[test]
fn an_account_is_suspended_exactly_if_its_last_request_stands() -> Result<()> {
    for backend in databases() {
        let (app, options) = (App::new(backend)?, RequestOptions::default());
        app.run(app.oblivio.request("1", &options))?;
        for round in 0..12 {
            let call = async |at: u64| {
                tokio::time::sleep(Duration::from_millis(at * round * 3)).await;
                match (at + round) % 2 {
                    0 => app.oblivio.request("1", &options).await,
                    _ => app.oblivio.cancel("1", &Origin::default()).await,
                }
            };
            for result in app.run(join_all((0..3).map(call))) {
                // A cancel that a request has overtaken must not say that the account is kept.
                if let Err(error) = result
                    && error.stale() != Some(crate::Stale::NewerRequest)
                {
                    return Err(error.into());
                }
            }
            let status =
                if app.state("1")? == Some(CaseState::Pending) { "suspended" } else { "active" };
            assert!(
                app.db.holds(&format!("SELECT status = '{status}' FROM users WHERE id = 1"))?,
                "{backend}, round {round}"
            );
        }
    }
    Ok(())
}

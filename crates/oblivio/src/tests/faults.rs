//! Fails each step of a case in turn, just before and just after its effect.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use oblivio_testkit::{Backend, slow_suites_enabled};

use super::fixture::{App, ERASURE, EXPIRY};
use crate::EventKind::{DeletionCancelled, ProfileDeleted, ProfileSuspended, SessionsRevoked};
use crate::{CaseState, EraseOptions, Oblivio, Origin, RequestOptions, What};

const RESTORE: &str = "
INSERT INTO users VALUES (1, 'ann@example.test', 'active', '2024-01');
INSERT INTO sessions VALUES ('a', 1); INSERT INTO notes VALUES (1, 1), (2, 1);
UPDATE invoices SET user_id = 1 WHERE id = 1;";

/// Every call of a story fails at the same count of its points.
struct Story {
    app: App,
    point: usize,
    /// Whether nothing takes effect after the fault, as when the process has died.
    crashes: bool,
    was_reached: Arc<AtomicBool>,
    clean_ups: Arc<AtomicUsize>,
}

impl Story {
    fn new(backend: Backend, point: usize, crashes: bool) -> Result<Self> {
        let mut app = App::extended((backend, backend), "", "[throttle]\nbatch_rows = 2")?;
        let clean_ups = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&clean_ups);
        app.oblivio = app.oblivio.clone().before_erase(move |_| {
            count.fetch_add(1, Relaxed);
            async { Ok(()) }
        });
        Ok(Self { app, point, crashes, was_reached: Arc::default(), clean_ups })
    }

    fn faulty(&self) -> Oblivio {
        let (passed, was_reached) = (AtomicUsize::new(0), Arc::clone(&self.was_reached));
        let (point, crashes, mut oblivio) = (self.point, self.crashes, self.app.oblivio.clone());
        oblivio.context.env.fault = Some(Arc::new(move |_| {
            let at = passed.fetch_add(1, Relaxed);
            was_reached.fetch_or(at == point, Relaxed);
            at == point || (crashes && at > point)
        }));
        oblivio
    }

    /// Once a call has been accepted, only the worker may finish it.
    fn ask<T>(&self, call: impl AsyncFn(&Oblivio) -> T, accepted: &[CaseState]) -> Result<()> {
        self.app.run(call(&self.faulty()));
        if !self.app.state("1")?.is_some_and(|state| accepted.contains(&state)) {
            self.app.run(call(&self.app.oblivio));
        }
        self.app.work().map(drop)
    }

    fn work_after(&self, hours: i64, state: CaseState) -> Result<()> {
        self.app.skip_hours(hours);
        let _ = self.app.run(self.faulty().work_once());
        self.app.work()?;
        let status = self.app.status("1")?;
        ensure!(
            status.state == Some(state) && status.attention.is_none(),
            "not {state:?}: {status:#?}"
        );
        Ok(())
    }

    fn ensure_history(&self, wanted: &[What]) -> Result<()> {
        let history = self.app.status("1")?.history;
        let is_step =
            |what: &What| !matches!(what, What::Waiting | What::Scanned | What::ErasedAgain);
        let steps: Vec<_> =
            history.iter().map(|happening| happening.what).filter(is_step).collect();
        ensure!(steps == wanted, "{history:#?}");
        Ok(())
    }

    fn of_a_request(&self) -> Result<()> {
        let (app, options) = (&self.app, RequestOptions::default());
        let cut_off = "DELETE FROM sessions WHERE user_id = 1;";
        let request = async |oblivio: &Oblivio| oblivio.request("1", &options).await;
        self.ask(request, &[CaseState::Pending])?;
        app.ensure_changed_as_by(&format!(
            "{cut_off} UPDATE users SET status = 'suspended' WHERE id = 1"
        ))?;
        self.ask(
            async |oblivio| oblivio.cancel("1", &Origin::default()).await,
            &[CaseState::Cancelled],
        )?;
        app.ensure_changed_as_by(cut_off)?;
        self.ask(request, &[CaseState::Pending])?;

        self.work_after(15 * 24, CaseState::Settling)?;
        app.ensure_changed_as_by(ERASURE)?;
        ensure!(app.status("1")?.tables["notes"].deleted == 2, "{:?}", app.status("1")?.tables);
        app.db.execute("INSERT INTO notes VALUES (9, 1)")?;
        self.work_after(2, CaseState::Closed)?;
        app.ensure_changed_as_by(ERASURE)?;
        self.work_after(3 * 365 * 24, CaseState::Closed)?;
        app.ensure_changed_as_by(&[ERASURE, EXPIRY].concat())?;

        let events = [
            ProfileSuspended,
            SessionsRevoked,
            DeletionCancelled,
            ProfileSuspended,
            SessionsRevoked,
            ProfileDeleted,
        ];
        ensure!(app.heard() == events, "{:?}", app.heard());
        ensure!(self.clean_ups.load(Relaxed) >= 1);
        use What::*;
        self.ensure_history(&[
            Requested, Suspended, Revoked, Began, CleanedUp, Erased, Closed, Expired,
        ])
    }

    fn of_an_erasure_and_a_restore(&self) -> Result<()> {
        let (app, options) = (&self.app, EraseOptions::default());
        self.ask(
            async |oblivio| oblivio.erase(&["1"], &options).await,
            &[CaseState::Erasing, CaseState::Settling],
        )?;
        app.ensure_changed_as_by(ERASURE)?;
        app.skip_hours(2);
        app.work()?;

        app.db.execute(RESTORE)?;
        let earlier = self.clean_ups.load(Relaxed);
        self.work_after(24, CaseState::Settling)?;
        app.ensure_changed_as_by(ERASURE)?;
        ensure!(self.clean_ups.load(Relaxed) > earlier);
        ensure!(
            app.heard() == [ProfileSuspended, SessionsRevoked, ProfileDeleted].repeat(2),
            "{:?}",
            app.heard()
        );
        use What::*;
        self.ensure_history(&[
            Requested, Began, Suspended, Revoked, CleanedUp, Erased, Closed, Restored, Suspended,
            Revoked, CleanedUp, Erased,
        ])
    }
}

/// Tells the story with a fault at each point, until one lies beyond the last.
/// Without the slow suites, at every `stride`th.
fn at_every_point(
    backend: Backend,
    stride: usize,
    send_events: fn(&Story) -> Result<()>,
) -> Result<()> {
    let stride = if slow_suites_enabled() { 1 } else { stride };
    for crashes in [true, false].into_iter().filter(|_| backend.is_available()) {
        for point in (usize::from(stride > 1 && crashes)..).step_by(stride) {
            let story = Story::new(backend, point, crashes)?;
            send_events(&story)
                .with_context(|| format!("with a fault at point {point}; crashes: {crashes}"))?;
            if !story.was_reached.load(Relaxed) {
                ensure!(point > 30, "there were only {point} points");
                break;
            }
        }
    }
    Ok(())
}

#[test]
fn a_request_ends_the_same_whatever_fails_on_sqlite() -> Result<()> {
    at_every_point(Backend::Sqlite, 11, Story::of_a_request)
}

#[test]
fn a_request_ends_the_same_whatever_fails_on_postgres() -> Result<()> {
    at_every_point(Backend::Postgres, 41, Story::of_a_request)
}

#[test]
fn an_erasure_and_a_restore_end_the_same_whatever_fails_on_sqlite() -> Result<()> {
    at_every_point(Backend::Sqlite, 11, Story::of_an_erasure_and_a_restore)
}

#[test]
fn an_erasure_and_a_restore_end_the_same_whatever_fails_on_postgres() -> Result<()> {
    at_every_point(Backend::Postgres, 41, Story::of_an_erasure_and_a_restore)
}

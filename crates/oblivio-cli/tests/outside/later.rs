//! Deletions that finish later: PostHog, Segment and Mixpanel.

use std::sync::mpsc::channel;

use anyhow::Result;
use oblivio_testkit::eventually;
use oblivio_testkit::fakes::{Fake, Fault};
use serde_json::Value;

use crate::fixture::{App, HOUR, Layout, on_both, without};
use crate::vendors::{ANN_THERE, KEY, OTHERS, TOKEN, Vendors, preset};

fn start(layout: Layout, kind: &str) -> Result<(App, Fake<Vendors>)> {
    let service = Vendors::start()?;
    Ok((App::extended(layout, "", &preset(kind, &service))?, service))
}

fn on_the_receipt(app: &App) -> Result<Value> {
    Ok(app.json("receipt show 1")?["receipt"]["outside"]["providers.vendor"].take())
}

#[test]
fn the_case_stays_open_until_the_vendor_says_that_it_has_finished() -> Result<()> {
    for (kind, done) in [("posthog", "completed"), ("segment", "FINISHED"), ("mixpanel", "SUCCESS")]
    {
        let (app, service) = start(Layout::SQLITE, kind)?;
        app.run("check", 0)?;
        app.run_saying("erase 1 --yes", 0, "1 not finished yet")?;
        assert_eq!(app.work_after(2 * HOUR)?.failed, 0);
        app.ensure_standing(1, "settling")?;
        let status = app.json("status 1")?;
        assert!(status["completed_at"].is_null(), "{status}");
        assert_eq!(status["outside"]["providers.vendor"]["erased"], 0);
        app.run_saying("verify 1", 4, "has not finished")?;
        app.run("manual confirm 1", 3)?;

        service.take();
        app.work_after(3 * HOUR)?;
        assert!(service.take().is_empty(), "{kind} was asked before `every` had passed");
        app.work_after(9 * HOUR)?;
        assert_eq!(service.take().len(), 1);
        assert_eq!(app.json("status 1")?["scan"]["at"], status["scan"]["at"]);

        service.state().end_jobs(done);
        app.work_after(16 * HOUR)?;
        app.ensure_standing(1, "closed")?;
        assert_eq!(service.state().jobs.len(), 1);
        assert_eq!(service.state().ids(), OTHERS, "{kind}");
        let seen = on_the_receipt(&app)?;
        assert_eq!([&seen["erased"], &seen["pending"], &seen["accepted"]], [1, 0, 0], "{kind}");
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_crash_just_after_the_vendor_has_hidden_the_person_does_not_lose_the_wait() -> Result<()> {
    on_both(|layout| {
        let (app, service) = start(layout, "posthog")?;
        let ((has_asked, asked), (kill, killed)) = (channel(), channel());
        service.fail(move |request| {
            (request.method == "POST").then(|| {
                let _ = has_asked.send(()).map(|()| killed.recv());
                Fault::LostReply
            })
        });
        let running = app.project.spawn(["erase", "1", "--yes"])?;
        asked.recv_timeout(HOUR / 60)?;
        running.kill()?;
        kill.send(())?;
        service.mend();
        eventually("the person is gone", || Ok((service.state().ids() == OTHERS).then_some(())))?;

        app.run_saying("erase 1 --yes", 0, "1 not finished yet")?;
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "settling")?;
        assert!(app.state_contents()?.tables_holding(ANN_THERE.id).is_empty());
        service.state().end_jobs("completed");
        app.work_after(9 * HOUR)?;
        assert_eq!(on_the_receipt(&app)?["erased"], 1);
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_job_that_the_vendor_gives_up_goes_to_staff() -> Result<()> {
    let (app, service) = start(Layout::SQLITE, "segment")?;
    app.run("erase 1 --yes", 0)?;
    service.state().end_jobs("PARTIAL_SUCCESS");
    app.work_after(2 * HOUR)?;
    app.ensure_standing(1, "settling/manual")?;
    app.run_saying("manual list", 0, "finish it by hand")?;
    app.run("manual confirm 1", 0)?;
    app.close()?;
    let seen = on_the_receipt(&app)?;
    assert_eq!([&seen["erased"], &seen["confirmed"]], [0, 1]);
    assert_eq!(service.state().jobs.len(), 1);
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_poll_that_fails_is_tried_again_and_gives_away_no_secret() -> Result<()> {
    let (app, service) = start(Layout::SQLITE, "mixpanel")?;
    app.run("erase 1 --yes", 0)?;
    service.state().end_jobs("SUCCESS");
    service.fail_with(403);
    let failure = app.run_saying("erase 1 --yes", 1, "403")?;
    app.ensure_standing(1, "settling/failed")?;
    for output in [failure, app.run("status 1 --history", 0)?] {
        assert!(!output.says(KEY) && !output.says(TOKEN), "{output}");
    }
    service.mend();
    app.close()?;
    assert_eq!(on_the_receipt(&app)?["erased"], 1);
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn taking_the_provider_out_of_the_policy_does_not_close_the_case() -> Result<()> {
    let (app, service) = start(Layout::SQLITE, "segment")?;
    app.run("erase 1 --yes", 0)?;
    app.edit_policy(&preset("segment", &service), "")?;
    app.work_after(2 * HOUR)?;
    assert!(app.standing(1)?.starts_with("settling/"));
    app.run_saying("manual list 1", 0, "no longer has this provider")?;
    app.run("receipt show 1", 3)?;
    Ok(())
}

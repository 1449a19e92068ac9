//! What every provider does when its service misbehaves.

use oblivio_connect::providers::{Abilities, Call};
use oblivio_testkit::fakes::{Fake, Fault};
use oblivio_testkit::{Receiver, Request, Response};
use serde_json::json;

use crate::harness::{Harness, Imitation, Step, UNTOUCHED, assert_discreet, parts, serial, wait};

fn refusal(status: u16) -> Response {
    Response::status(status).header("retry-after", "0")
}

/// Has `fault` meet each request of each step in turn.
fn survives(service: &Fake<impl Imitation>, fault: &Fault) {
    let provider = service.provider();
    let other = service.user("bob");
    for step in Step::all(&*provider) {
        for place in 0.. {
            let (id, parts) = step.prepare(service, &*provider, "ann");
            let (fault, mut places) = (fault.clone(), 0..);
            service.take();
            service.fail(move |_| (places.next() == Some(place)).then(|| fault.clone()));
            let key = format!("step-{}", serial());
            step.call(&*provider, Call::new(&id, &key, &parts)).unwrap();
            service.mend();

            assert!(step.is_done(service.see(&id)), "{step:?}, request {place}");
            let requests = service.take();
            let Some(failed) = requests.get(place) else { break };
            let essence = |it: &Request| {
                (it.target.clone(), it.body.clone(), it.headers.get("idempotency-key").cloned())
            };
            assert_eq!(essence(failed), essence(&requests[place + 1]));
            assert!(failed.header("idempotency-key").ok().is_none_or(|it| it.starts_with(&key)));
        }
    }
    assert_eq!(service.see(&other), UNTOUCHED);
}

/// Sees every call fail when all get this answer.
fn fails_on(service: &Fake<impl Imitation>, answer: impl FnOnce(&str) -> Response) {
    let provider = service.provider();
    let id = service.user("ann");
    let (parts, answer) = (parts(&*provider, &id), answer(&id));
    service.fail(move |_| Some(Fault::Answer(answer.clone())));
    assert_discreet(&wait(provider.check()).unwrap_err(), &id);
    if provider.abilities() != Abilities::NONE {
        assert_discreet(&wait(provider.look_up(&id)).unwrap_err(), &id);
    }
    for step in Step::all(&*provider) {
        service.take();
        assert_discreet(&step.take(&*provider, &id, &parts).expect_err(&format!("{step:?}")), &id);
        assert!(service.take().len() <= 4, "{step:?} tried too often");
    }
    service.mend();
}

pub fn a_429_or_a_500_is_tried_again(service: Fake<impl Imitation>) {
    survives(&service, &Fault::Answer(refusal(429)));
    survives(&service, &Fault::Answer(refusal(500)));
}

pub fn a_lost_reply_is_asked_for_again(service: Fake<impl Imitation>) {
    survives(&service, &Fault::LostReply);
}

pub fn a_lasting_failure_is_reported_without_its_words(service: Fake<impl Imitation>) {
    for status in [400, 401, 403, 404, 429, 500] {
        fails_on(&service, |id| {
            let words = format!("{id} was refused with key-for-tests");
            let body = json!({"error": words, "errorCode": words, "code": words, "__type": words});
            refusal(status).body(body.to_string())
        });
    }
}

pub fn a_bare_404_or_a_web_page_is_not_success(service: Fake<impl Imitation>) {
    fails_on(&service, |_| Response::status(404));
    fails_on(&service, |_| Response::status(200).body("\n<!DOCTYPE html><title>Welcome</title>"));
}

pub fn no_redirect_is_followed(service: Fake<impl Imitation>) {
    let elsewhere = Receiver::start().unwrap();
    for status in [302, 307] {
        fails_on(&service, |_| Response::status(status).header("location", &elsewhere.url("/")));
    }
    assert!(elsewhere.take().is_empty());
}

pub fn silence_is_an_outage_and_a_later_run_finishes(service: Fake<impl Imitation>) {
    let id = service.user("ann");
    let (gate, opened) = std::sync::mpsc::channel::<()>();
    service.fail(move |_| opened.recv().is_err().then_some(Fault::Answer(Response::none())));
    let call = Call::new(&id, "the-step", &[]);
    let result = Step::Delete.call(&*service.provider_with(json!({"timeout": "200ms"})), call);
    drop(gate);
    service.mend();

    let error = result.unwrap_err();
    assert!(error.is_outage() && error.to_string().contains("did not answer"), "{error}");
    assert_discreet(&error, &id);
    Step::Delete.call(&*service.provider(), call).unwrap();
    assert_eq!(service.see(&id), None);
}

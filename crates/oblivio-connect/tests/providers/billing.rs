//! What is particular to Stripe.

use std::collections::HashSet;

use oblivio_testkit::fakes::{Fault, json_response};
use serde_json::json;

use crate::fakes::Stripe;
use crate::harness::{Harness, Step, fake, parts, wait};

#[test]
fn a_cancel_lifts_just_the_pauses_that_the_request_set() {
    let stripe = fake::<Stripe>();
    let names = ["active", "ended", "ending", "ends_later", "late", "paused", "repaused", "trial"];
    stripe.state().add_customer("cus_1", &names);
    {
        let all = &mut stripe.state().subscriptions;
        all.get_mut("ended").unwrap().status = "canceled";
        all.get_mut("ending").unwrap().cancel_at_period_end = true;
        all.get_mut("late").unwrap().status = "past_due";
        all.get_mut("paused").unwrap().pause = Some("void".into());
        all.get_mut("trial").unwrap().status = "trialing";
    }
    let renewing = || names.into_iter().filter(|id| stripe.state().would_renew(id));
    let provider = stripe.provider();
    let on = parts(&*provider, "cus_1");
    assert_eq!(on, ["active", "ends_later", "late", "repaused", "trial"]);

    Step::Suspend.take(&*provider, "cus_1", &on).unwrap();
    assert_eq!(renewing().count(), 0);
    assert_eq!(stripe.state().subscriptions["active"].pause.as_deref(), Some("void"));

    stripe.state().subscriptions.get_mut("ends_later").unwrap().status = "canceled";
    stripe.state().subscriptions.get_mut("repaused").unwrap().pause = Some("keep_as_draft".into());
    Step::Reinstate.take(&*provider, "cus_1", &on).unwrap();
    assert_eq!(renewing().collect::<Vec<_>>(), ["active", "late", "trial"]);
}

#[test]
fn every_page_of_subscriptions_is_paused_each_under_its_own_key() {
    let stripe = fake::<Stripe>();
    let ids: Vec<_> = (0..205).map(|n| format!("sub_{n:03}")).collect();
    stripe.state().add_customer("cus_1", &ids.iter().map(String::as_str).collect::<Vec<_>>());
    let provider = stripe.provider_with(json!({"account": "acct_1"}));
    assert_eq!(parts(&*provider, "cus_1"), ids);

    Step::Suspend.take(&*provider, "cus_1", &ids).unwrap();
    assert!(ids.iter().all(|id| !stripe.state().would_renew(id)));
    let requests = stripe.take();
    let keys = requests.iter().filter_map(|it| it.header("idempotency-key").ok());
    assert_eq!(keys.collect::<HashSet<_>>().len(), ids.len());
    assert!(requests.iter().all(|it| it.header("stripe-account").unwrap() == "acct_1"));
}

#[test]
fn a_subscription_that_refuses_does_not_leave_the_others_to_renew() {
    let stripe = fake::<Stripe>();
    stripe.state().add_customer("cus_1", &["sub_1", "sub_2"]);
    stripe.fail(|request| {
        let refuses = request.method == "POST" && request.target.ends_with("sub_1");
        refuses.then(|| Fault::Answer(json_response(400, json!({}))))
    });
    let provider = stripe.provider();
    Step::Suspend.take(&*provider, "cus_1", &parts(&*provider, "cus_1")).unwrap_err();
    assert!(!stripe.state().would_renew("sub_2"));
}

#[test]
fn stripe_says_whether_to_try_again() {
    let stripe = fake::<Stripe>();
    let provider = stripe.provider();
    for (status, advice, tries) in [(500, "false", 1), (400, "true", 4)] {
        let answer = json_response(status, json!({})).header("retry-after", "0");
        let answer = answer.header("stripe-should-retry", advice);
        stripe.fail(move |_| Some(Fault::Answer(answer.clone())));
        Step::Delete.take(&*provider, "cus_1", &[]).unwrap_err();
        assert_eq!(stripe.take().len(), tries);
    }
}

#[test]
fn a_customer_in_the_other_mode_is_not_gone() {
    let stripe = fake::<Stripe>();
    let message = "No such customer: 'cus_1'; a similar object exists in live mode, but a test \
                   mode key was used to make this request.";
    let error = json!({"error": {"code": "resource_missing", "message": message}});
    stripe.fail(move |_| Some(Fault::Answer(json_response(404, error.clone()))));
    let error = wait(stripe.provider().look_up("cus_1")).unwrap_err();
    assert!(error.to_string().contains("check `key`"), "{error}");
}

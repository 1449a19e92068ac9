//! What every provider does, on any service.

use oblivio_connect::providers::{Abilities, Call, Presence};

use crate::harness::{Harness, Step, UNTOUCHED, assert_discreet, parts, serial, wait};

pub fn each_step_can_run_twice_and_touches_nobody_else(service: impl Harness) {
    let provider = service.provider();
    let other = service.user("ann");
    for step in Step::all(&*provider) {
        let (id, parts) = step.prepare(&service, &*provider, "ann");
        let (key, later_key) = (format!("first-{}", serial()), format!("later-{}", serial()));
        for key in [&key, &key, &later_key] {
            step.call(&*provider, Call::new(&id, key, &parts)).unwrap();
            assert!(step.is_done(service.see(&id)), "{step:?}");
        }
        assert_eq!(service.see(&other), UNTOUCHED, "{step:?}");
    }
}

pub fn a_look_up_follows_the_user(service: impl Harness) {
    let provider = service.provider();
    let id = service.user("ann");
    let look_up = || wait(provider.look_up(&id)).unwrap();
    if provider.abilities() == Abilities::NONE {
        return assert_eq!(look_up(), Presence::Unknown);
    }
    let on = parts(&*provider, &id);
    assert!(!on.is_empty());
    assert_eq!(look_up(), Presence::Present(on.clone()));
    assert_eq!(service.see(&id), UNTOUCHED);

    Step::Suspend.take(&*provider, &id, &on).unwrap();
    assert_eq!(look_up(), Presence::Present(Vec::new()));
    Step::Reinstate.take(&*provider, &id, &on).unwrap();
    assert_eq!(look_up(), Presence::Present(on.clone()));
    Step::Suspend.take(&*provider, &id, &on).unwrap();
    Step::Delete.take(&*provider, &id, &[]).unwrap();
    assert_eq!(look_up(), Presence::Absent);
}

pub fn an_earlier_block_outlasts_a_cancel(service: impl Harness) {
    let provider = service.provider();
    let id = service.user("ann");
    if !provider.abilities().suspends {
        return assert!(Step::Suspend.take(&*provider, &id, &[]).is_err());
    }
    service.block(&id);
    assert_eq!(wait(provider.look_up(&id)).unwrap(), Presence::account(true));
    for step in [Step::Suspend, Step::Reinstate] {
        step.take(&*provider, &id, &[]).unwrap();
        assert!(service.see(&id).unwrap().is_blocked, "{step:?}");
    }
}

pub fn a_missing_user_is_success(service: impl Harness) {
    let provider = service.provider();
    let (nobody, other) = (service.id("nobody"), service.user("ann"));
    assert!(!matches!(wait(provider.look_up(&nobody)).unwrap(), Presence::Present(_)));
    for step in Step::all(&*provider) {
        step.take(&*provider, &nobody, &["account".to_owned()]).unwrap();
        assert_eq!(service.see(&nobody), None);
    }
    assert_eq!(service.see(&other), UNTOUCHED);
}

pub fn a_wrong_setting_is_never_success(service: impl Harness) {
    let id = service.user("ann");
    let parts = parts(&*service.provider(), &id);
    assert!(!service.mistakes().is_empty());
    for mistake in service.mistakes() {
        let provider = service.provider_with(mistake.clone());
        let mut results = vec![wait(provider.check())];
        if provider.abilities() != Abilities::NONE {
            results.push(wait(provider.look_up(&id)).map(drop));
        }
        results.extend(Step::all(&*provider).iter().map(|step| step.take(&*provider, &id, &parts)));
        for (place, result) in results.into_iter().enumerate() {
            assert_discreet(&result.expect_err(&format!("call {place} with {mistake}")), &id);
        }
        assert_eq!(service.see(&id), UNTOUCHED);
    }
}

pub fn check_changes_nothing(service: impl Harness) {
    let (id, blocked) = (service.user("ann"), service.user("bob"));
    service.block(&blocked);
    let before = service.see(&blocked);
    wait(service.provider().check()).unwrap();
    assert_eq!((service.see(&id), service.see(&blocked)), (UNTOUCHED, before));
}

pub fn ids_are_text(service: impl Harness) {
    let provider = service.provider();
    let other = service.user("ann");
    for name in ["saml|acme|ann+x@y.test", "f:ldap/ann/", "ann%2F?a=b&c#", "../é"] {
        for step in Step::all(&*provider) {
            let (id, parts) = step.prepare(&service, &*provider, name);
            step.take(&*provider, &id, &parts).unwrap();
            assert!(step.is_done(service.see(&id)), "{step:?} {id}");
        }
    }
    assert_eq!(service.see(&other), UNTOUCHED);
}

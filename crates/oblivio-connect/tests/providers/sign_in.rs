//! What is particular to one sign-in service or another.

use jiff::{SignedDuration, Timestamp};
use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Fake, Fault, json_response};
use serde_json::{Value, json};

use crate::fakes::{
    Apple, Auth0, Clerk, Cognito, Firebase, Issuer, Keycloak, Supabase, User, service_account,
};
use crate::harness::{Harness, Imitation, Step, UNTOUCHED, fake, parts, wait};

fn keeps_its_token<S: Imitation>(issuer: fn(&mut S) -> &mut Issuer) {
    let service = fake::<S>();
    let provider = service.provider();
    assert!(service.take().is_empty());
    let (first, second) = wait(async { tokio::join!(provider.check(), provider.check()) });
    first.and(second).unwrap();
    assert_eq!(issuer(&mut service.state()).issued, 1);

    issuer(&mut service.state()).token = None;
    wait(provider.check()).unwrap();
    wait(provider.check()).unwrap();
    assert_eq!(issuer(&mut service.state()).issued, 2);
}

#[test]
fn a_token_is_shared_until_it_is_refused() {
    keeps_its_token::<Auth0>(|it| &mut it.issuer);
    keeps_its_token::<Firebase>(|it| &mut it.issuer);
    keeps_its_token::<Keycloak>(|it| &mut it.issuer);
}

fn waits_out(service: &Fake<impl Imitation>, body: Value) {
    let (provider, id) = (service.provider(), service.user("ann"));
    wait(provider.check()).unwrap();
    let mut once = Some(Fault::Answer(json_response(400, body).header("retry-after", "0")));
    service.fail(move |_| once.take());
    Step::Delete.take(&*provider, &id, &[]).unwrap();
    assert_eq!(service.see(&id), None);
}

#[test]
fn a_400_that_means_slow_down_is_tried_again() {
    waits_out(&fake::<Cognito>(), json!({"__type": "TooManyRequestsException"}));
    waits_out(&fake::<Firebase>(), json!({"error": {"message": "QUOTA_EXCEEDED : Exceeded"}}));
}

#[test]
fn auth0_ends_sessions_only_on_an_enterprise_plan() {
    let service = fake::<Auth0>();
    let (provider, id) = (service.provider_with(json!({"enterprise": true})), service.user("ann"));
    let error = Step::Revoke.take(&*provider, &id, &[]).unwrap_err();
    assert!(error.to_string().contains("feature_not_enabled"), "{error}");

    service.state().is_enterprise = true;
    service.take();
    Step::Revoke.take(&*provider, &id, &[]).unwrap();
    assert!(Step::Revoke.is_done(service.see(&id)));
    assert!(service.take().iter().any(|it| it.target.ends_with("/sessions")));
}

#[test]
fn keycloaks_lockout_is_not_taken_for_a_ban() {
    let service = fake::<Keycloak>();
    let (provider, ann, bob) = (service.provider(), service.user("ann"), service.user("bob"));
    service.state().locks_out = true;
    service.state().block(&bob);
    assert!(!parts(&*provider, &ann).is_empty());
    assert!(parts(&*provider, &bob).is_empty());
}

fn revokes_many(service: &Fake<impl Imitation>) {
    let (provider, other) = (service.provider(), service.user("bob"));
    let is_revoke = |method: &str, target: &str| method != "GET" && target.contains("%3Aann");
    service.fail(move |it| {
        is_revoke(&it.method, &it.target).then(|| Fault::Answer(Response::status(404)))
    });
    let error = Step::Revoke.take(&*provider, "ann", &[]).unwrap_err();
    assert!(error.to_string().contains("still lists"), "{error}");

    service.mend();
    Step::Revoke.take(&*provider, "ann", &[]).unwrap();
    assert!(Step::Revoke.is_done(service.see("ann")));
    assert_eq!(service.see(&other), UNTOUCHED);
}

#[test]
fn a_revoke_is_done_only_when_no_page_lists_a_session() {
    let (auth0, clerk) = (fake::<Auth0>(), fake::<Clerk>());
    auth0.state().users.insert("ann".into(), User::new("ann", 60));
    clerk.state().users.insert("ann".into(), User::new("ann", 510));
    clerk.state().wraps_lists = true;
    revokes_many(&auth0);
    revokes_many(&clerk);
}

#[test]
fn cognito_finds_a_federated_user_by_sub() {
    let service = fake::<Cognito>();
    service.add("Google_1");
    let provider = service.provider();
    let on = parts(&*provider, Cognito::SUB);
    for step in Step::all(&*provider) {
        step.take(&*provider, Cognito::SUB, &on).unwrap();
        assert!(step.is_done(service.see("Google_1")), "{step:?}");
    }
}

#[test]
fn a_short_ban_at_supabase_is_lengthened_and_then_put_back() {
    let service = fake::<Supabase>();
    let (provider, id) = (service.provider(), service.user("ann"));
    let day = SignedDuration::from_hours(24);
    let end = Timestamp::now() + day * 3;
    service.state().banned_until.insert(id.clone(), Some(end));
    let banned_until = || service.state().banned_until[&id].unwrap();

    let on = parts(&*provider, &id);
    Step::Suspend.take(&*provider, &id, &on).unwrap();
    assert!(banned_until() > end + day * 3650);
    Step::Reinstate.take(&*provider, &id, &on).unwrap();
    assert!(banned_until().duration_since(end).abs() < day);
}

#[test]
fn a_ban_that_took_the_place_of_ours_at_supabase_stays() {
    let service = fake::<Supabase>();
    let (provider, id) = (service.provider(), service.user("ann"));
    let on = parts(&*provider, &id);
    Step::Suspend.take(&*provider, &id, &on).unwrap();
    let end = Some(Timestamp::now() + SignedDuration::from_hours(720));
    service.state().banned_until.insert(id.clone(), end);

    Step::Reinstate.take(&*provider, &id, &on).unwrap();

    assert_eq!(service.state().banned_until[&id], end);
}

#[test]
fn supabase_names_what_it_cannot_do() {
    let service = fake::<Supabase>();
    let (provider, id) = (service.provider(), service.user("ann"));
    let error = |step: Step, id| step.take(&*provider, id, &[]).unwrap_err().to_string();
    assert!(!provider.abilities().revokes);
    assert!(error(Step::Revoke, &id).contains("auth.sessions"));
    assert!(error(Step::Delete, "17").contains("not a UUID"));

    let held = json_response(500, json!({"msg": "Database error deleting user"}));
    service.fail(move |_| Some(Fault::Answer(held.clone())));
    service.take();
    assert!(error(Step::Delete, &id).contains("foreign key"));
    assert_eq!(service.take().len(), 1);
}

#[test]
fn firebase_reads_its_key_from_a_file() {
    let (service, file) = (fake::<Firebase>(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, service_account(&service.url(""))).unwrap();
    wait(service.provider_with(json!({"key": null, "key_file": file.path()})).check()).unwrap();
    assert_eq!(service.state().issuer.issued, 1);
}

#[test]
fn settings_that_cannot_work_are_refused_unquoted() {
    let (firebase, apple) = (fake::<Firebase>(), fake::<Apple>());
    for (refusal, words) in [
        (firebase.refusal(json!({"key": null})), "either `key` or `key_file`"),
        (firebase.refusal(json!({"key": "key-for-tests"})), "not a service account's"),
        (firebase.refusal(json!({"emulator": "127.0.0.1:9099"})), "`emulator` replaces"),
        (apple.refusal(json!({"key_file": "keys/rsa.pem"})), ".p8"),
        (apple.refusal(json!({"key_file": "key-for-tests"})), "cannot be read"),
        (fake::<Auth0>().refusal(json!({"domain": "https://acme.auth0.test"})), "`domain`"),
        (fake::<Cognito>().refusal(json!({"user_pool": "app"})), "`user_pool`"),
    ] {
        assert!(refusal.contains(words) && !refusal.contains("for-tests"), "{refusal}");
    }
}

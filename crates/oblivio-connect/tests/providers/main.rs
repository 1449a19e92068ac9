//! One contract for all providers, on a fake of each service and on the emulators that install.

#![cfg(all(
    feature = "apple",
    feature = "auth0",
    feature = "clerk",
    feature = "cognito",
    feature = "firebase",
    feature = "keycloak",
    feature = "rest",
    feature = "stripe",
    feature = "supabase"
))]

mod billing;
mod contract;
mod emulators;
mod fakes;
mod faults;
mod harness;
mod routes;
mod sign_in;
mod vendor_routes;

macro_rules! tests {
    ($service:ty, $suite:ident: $($name:ident),+) => {$(
        #[test]
        fn $name() {
            if let Some(service) = <$service as crate::harness::Harness>::begin() {
                crate::$suite::$name(service);
            }
        }
    )+};
}

macro_rules! contract {
    ($service:ty) => {
        tests!($service, contract:
            each_step_can_run_twice_and_touches_nobody_else,
            a_look_up_follows_the_user,
            an_earlier_block_outlasts_a_cancel,
            a_missing_user_is_success,
            a_wrong_setting_is_never_success,
            check_changes_nothing,
            ids_are_text
        );
    };
}

macro_rules! on_fakes {
    ($($kind:ident: $service:ident),+) => {$(
        mod $kind {
            type Fake = oblivio_testkit::fakes::Fake<crate::fakes::$service>;

            contract!(Fake);
            tests!(Fake, faults:
                a_429_or_a_500_is_tried_again,
                a_lost_reply_is_asked_for_again,
                a_lasting_failure_is_reported_without_its_words,
                a_bare_404_or_a_web_page_is_not_success,
                no_redirect_is_followed,
                silence_is_an_outage_and_a_later_run_finishes
            );
        }
    )+};
}

on_fakes!(
    apple: Apple,
    auth0: Auth0,
    clerk: Clerk,
    cognito: Cognito,
    firebase: Firebase,
    keycloak: Keycloak,
    rest: Rest,
    stripe: Stripe,
    supabase: Supabase
);

mod firebase_emulator {
    contract!(crate::emulators::Emulator);
}

mod moto {
    contract!(crate::emulators::Pool);
}

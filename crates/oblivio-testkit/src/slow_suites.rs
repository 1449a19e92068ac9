//! The tests that only `scripts/test --all` runs.

use std::io::Write;

/// Whether the slow suites should run: `scripts/test --all` sets `OBLIVIO_TEST_ALL=1`.
pub fn slow_suites_enabled() -> bool {
    std::env::var("OBLIVIO_TEST_ALL").is_ok_and(|value| value == "1")
}

/// For a test that runs only with the slow suites. If they are off, prints that it is skipped.
pub fn runs_slow_test() -> bool {
    if !slow_suites_enabled() {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        // Not `eprintln!`, whose output the test harness hides when a test passes.
        let _ = writeln!(std::io::stderr(), "skipped: {test}: it runs with `scripts/test --all`");
    }
    slow_suites_enabled()
}

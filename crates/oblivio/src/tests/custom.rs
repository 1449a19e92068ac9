//! A store and a provider of the application's own.

use oblivio_testkit::Backend;

use super::fixture::{App, ERASURE};
use super::memory::Memory;
use crate::CaseState;

const POLICY: &str = "
[stores.previews]
kind = 'custom'
erase = 'previews/{users.id}/*'

[providers.forum]
kind = 'custom'
id = '{users.email}'
";

#[test]
fn a_process_that_lacks_the_store_leaves_the_case_to_one_that_has_it() -> anyhow::Result<()> {
    let mut app = App::extended((Backend::Sqlite, Backend::Sqlite), "", POLICY)?;
    let previews = Memory::of(&["previews/1/a", "previews/10/a", "previews/2/a"]);
    let forum = Memory::of(&["ann@example.test", "bob@example.test"]);
    app.oblivio = app.oblivio.clone().with_provider("forum", forum.clone());

    let reports = app.run(app.oblivio.erase(&["1"], &Default::default()))?;
    assert!(reports[0].error.as_ref().is_some_and(|error| error.contains("stores.previews")));
    assert_eq!(app.state("1")?, Some(CaseState::Erasing));

    app.oblivio = app.oblivio.clone().with_store("previews", previews.clone());
    app.skip_hours(1);
    app.work()?;
    assert_eq!(app.state("1")?, Some(CaseState::Settling));
    assert_eq!(previews.names(), ["previews/10/a", "previews/2/a"]);
    assert_eq!(forum.names(), ["bob@example.test"]);
    let steps = ["suspend", "revoke", "delete"].map(|step| format!("{step} ann@example.test"));
    assert_eq!(*forum.steps.lock().unwrap(), steps);
    app.ensure_changed_as_by(ERASURE)
}

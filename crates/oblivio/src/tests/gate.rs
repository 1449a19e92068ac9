//! The gate's answer about an account, whatever its tokens.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::fixture::{App, at_once, databases};
use crate::{Origin, Refusal};

#[test]
fn an_account_is_judged_by_its_standing_and_not_by_its_revoked_sessions() -> Result<()> {
    for backend in databases() {
        let app = App::new(backend)?;
        let (gate, long_ago) = (app.run(app.oblivio.gate())?, app.oblivio.now());
        let refusal = |id| app.run(gate.check_account(id)).map(|answer| answer.refusal);
        assert_eq!(app.run(gate.check_account("1"))?.subject.as_deref(), Some("1"));
        assert!(refusal("one").unwrap_err().is_of_argument());

        app.run(app.oblivio.request("1", &at_once()))?;
        assert_eq!([refusal("1")?, refusal("2")?], [Some(Refusal::Suspended), None]);

        app.run(app.oblivio.cancel("1", &Origin::default()))?;
        assert_eq!(app.run(gate.check("1", Some(long_ago)))?.refusal, Some(Refusal::Revoked));
        assert_eq!(refusal("1")?, None);

        app.run(app.oblivio.erase(&["1"], &Default::default()))?;
        assert_eq!([refusal("1")?, refusal("2")?], [Some(Refusal::Erased), None]);

        app.db.execute("INSERT INTO users VALUES (1, 'new@example.test', 'active', '2030-07')")?;
        assert_eq!(refusal("1")?, None);
    }
    Ok(())
}

#[test]
fn a_uuid_in_a_column_of_text_is_kept_out_in_every_spelling() -> Result<()> {
    let [erased, other] = [0xabc1, 0xabc2].map(uuid::Uuid::from_u128);
    let spellings = |id: uuid::Uuid| {
        let lower = [id.to_string(), id.simple().to_string()];
        [lower.clone(), lower.map(|it| it.to_uppercase())].concat()
    };
    let (backend, policy) = (Backend::Sqlite, "subject.table = 'users'");
    for (stored, stays) in spellings(erased).into_iter().zip(spellings(other)) {
        let setup = format!(
            "CREATE TABLE users (id varchar(40) PRIMARY KEY);
             INSERT INTO users VALUES ('{stored}'), ('{stays}');"
        );
        let app = App::custom((backend, backend), &setup, policy)?;
        let gate = app.run(app.oblivio.gate())?;
        app.run(app.oblivio.erase(&[&stored], &Default::default()))?;
        for (id, wanted) in [(erased, Some(Refusal::Erased)), (other, None)] {
            for id in spellings(id) {
                assert_eq!(app.run(gate.check(&id, None))?.refusal, wanted, "{id} for {stored}");
            }
        }
        app.ensure_changed_as_by(&format!("DELETE FROM users WHERE id = '{stored}';"))?;
    }
    Ok(())
}

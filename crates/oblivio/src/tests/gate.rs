//! The gate's answer about an account, whatever its tokens.

use anyhow::Result;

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

//! Asking where a deletion stands, and asking for it twice.

use anyhow::Result;
use oblivio::Origin;

use crate::deletion::settle;
use crate::fixture::{Notebook, PATIENT, PROMPT, block_on, problem};

#[test]
fn a_repeated_request_gets_the_same_case_and_only_the_session_that_asked_does() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, phone) = (notebook.sign_in("ann", "Ann")?, notebook.sign_in("ann", "Ann")?);
    let bob = notebook.sign_in("bob", "Bob")?;

    let [first, second] = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| notebook.request_deletion(&ann)))
            .map(|thread| thread.join().expect("no panic"))
    });

    let (first, second) = (first?, second?);
    assert_eq!(first.case, second.case);
    assert_eq!(notebook.standing(&ann.token)?, "pending");
    problem(notebook.call("POST /api/me/delete").bearer(&phone.token), 401)?;
    for token in [&phone.token, &bob.token, "junk"] {
        problem(notebook.call("GET /api/me/delete").bearer(token), 401)?;
    }

    notebook.cancel(&second.cancel_token).expect(200)?;
    problem(notebook.call("POST /api/me/delete").bearer(&ann.token), 401)?;
    assert_eq!(notebook.standing(&first.cancel_token)?, "kept");
    notebook.me(&bob).expect(200).map(drop)
}

#[test]
fn the_standing_follows_the_account_and_not_only_the_request() -> Result<()> {
    let notebook = Notebook::start_overdue()?;
    let (ann, bob) = (notebook.sign_in("ann", "Ann")?, notebook.sign_in("bob", "Bob")?);
    let (his, withdrawn) = (notebook.publish(&bob, "His", "b")?, notebook.request_deletion(&bob)?);
    block_on(notebook.oblivio()?.suspend(&bob.id, &Origin::default().because("spam")))?;
    notebook.cancel(&withdrawn.cancel_token).expect(200)?;
    assert_eq!(notebook.standing(&withdrawn.cancel_token)?, "kept_suspended");

    let first = notebook.request_deletion(&ann)?;
    assert_eq!(notebook.standing(&first.cancel_token)?, "due");
    notebook.cancel(&first.cancel_token).expect(200)?;
    let second = notebook.request_deletion(&notebook.sign_in("ann", "Ann")?)?;
    assert_eq!(notebook.standing(&first.cancel_token)?, "newer_request");

    let notebook = notebook.restart(PROMPT)?;
    notebook.wait_for_erasure(&second)?;
    assert_eq!(notebook.standing(&first.cancel_token)?, "newer_erasure");
    assert_eq!(notebook.standing(&second.cancel_token)?, "settling");
    let notebook = notebook.restart(PATIENT)?;
    settle(&notebook, &second, 1)?;
    assert_eq!(notebook.standing(&second.cancel_token)?, "erased");
    notebook.wait_for_reads(&his, 200)
}

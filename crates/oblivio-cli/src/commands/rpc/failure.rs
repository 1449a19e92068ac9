//! An error as the client gets it.

use oblivio::{Checked, Error, ErrorKind, Stale};
use serde_json::{Value, json};

use crate::exit::BadInput;

pub(super) fn findings(checked: &Checked) -> Value {
    json!({ "ok": checked.passes(), "findings": checked.findings, "text": checked.render(false) })
}

pub(super) fn describe(error: &anyhow::Error) -> Value {
    let own = error.downcast_ref::<Error>();
    let kind = match own.map(Error::kind) {
        Some(ErrorKind::Input) => "input",
        Some(ErrorKind::Policy) => "policy",
        Some(ErrorKind::Refused) => "refused",
        _ if error.is::<BadInput>() => "input",
        _ => "failed",
    };
    json!({
        "kind": kind,
        "message": format!("{error:#}"),
        "is_not_found": own.is_some_and(Error::is_not_found),
        "stale": own.and_then(Error::stale).map(Stale::name),
        "case": own.and_then(Error::case),
        "for_the_person": own.and_then(Error::for_the_person),
        "checked": own.and_then(Error::findings).map(findings),
    })
}

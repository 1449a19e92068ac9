//! Each call by its name: takes its arguments, asks the library, and gives the result as JSON.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oblivio::{
    AccountRef, Admission, Draft, DrillAccount, GraphFormat, Manifest, Oblivio, Receipt, Scope,
    WorkOptions,
};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::arguments::Arguments;
use super::client::Call;
use super::failure::findings;
use super::handle::Handle;
use super::{owner, relay};
use crate::commands::state::export_ledger_to;
use crate::destination::ensure_overwritable;
use crate::exit::BadInput;

/// Takes the arguments in their order, refuses any others, and only then makes the call.
macro_rules! call {
    ($args:ident, $($name:ident = $taken:expr),* => $result:expr) => {{
        $(let $name = $taken?;)*
        $args.finish()?;
        json!($result)
    }};
}

pub(super) async fn run(
    handle: &OnceCell<Handle>,
    call: &Call,
    name: &str,
    args: Value,
) -> Result<Value> {
    let mut a = Arguments::new(args)?;
    Ok(match name {
        "open" => {
            let opened = handle.set(Handle::open(&call.client, a)?);
            json!(opened.map_err(|_| BadInput("a policy is open already".to_owned()))?)
        }
        "draft" => call!(a, url = a.take::<Option<String>>("database_url"),
            subject = a.take::<Option<String>>("subject"), policy = a.text("policy")
            => drafted(oblivio::draft(url.as_deref(), subject.as_deref(), policy).await?)),
        "update_draft" => {
            call!(a, url = a.take::<Option<String>>("database_url"), policy = a.text("policy")
            => drafted(oblivio::update_draft(url.as_deref(), policy).await?))
        }
        "verify_receipt" => call!(a, receipt = a.text("receipt"), key = a.text("public_key")
            => Receipt::verify(receipt.as_bytes(), &key)?),
        "verify_export" => call!(a, path = a.take::<PathBuf>("path"), key = a.text("public_key")
            => Manifest::verify(open(&path)?, &key)?),
        _ => {
            let closed = || BadInput(format!("`{name}` needs a policy; call `open` first"));
            Box::pin(on_handle(handle.get().ok_or_else(closed)?, call, name, a)).await?
        }
    })
}

async fn on_handle(handle: &Handle, call: &Call, name: &str, mut a: Arguments) -> Result<Value> {
    let o = &handle.oblivio;
    Ok(match name {
        "request" => {
            call!(a, whom = a.whom(), options = a.request() => o.request(whom, &options).await?)
        }
        "request_own" => call!(a, whom = a.whom(), options = a.request(), session = a.session()
            => owner::request(handle, whom, &options, session).await?),
        "request_all" => {
            call!(a, all = a.people(), options = a.request() => o.request_all(&all, &options).await?)
        }
        "cancel" => call!(a, whom = a.whom(), by = a.origin() => o.cancel(whom, &by).await?),
        "cancel_all" => {
            call!(a, all = a.people(), by = a.origin() => o.cancel_all(&all, &by).await?)
        }
        "cancel_token" => call!(a, case = a.text("case") => o.cancel_token(&case).await?),
        "cancel_by_token" => {
            call!(a, token = a.text("token"), by = a.origin() => o.cancel_by_token(&token, &by).await?)
        }
        "status" => call!(a, whom = a.whom() => o.status(whom).await?),
        "status_by_token" => call!(a, token = a.text("token") => o.status_by_token(&token).await?),
        "cases" => call!(a, filter = a.cases() => o.cases(&filter).await?),
        "requests" => call!(a, filter = a.requests() => o.requests(&filter).await?),
        "overview" => call!(a, => o.overview().await?),
        "subject_of" => call!(a, case = a.text("case") => o.subject_of(&case).await?),
        "records" => {
            call!(a, whom = a.whom(), after = a.or_default("after") => o.records(whom, after).await?)
        }
        "receipt" => call!(a, whom = a.whom() => o.receipt(whom).await?),
        "public_key" => call!(a, => o.public_key().await?),

        "accounts" => {
            call!(a, all = a.people() => Vec::from_iter(o.accounts(&all).await?.iter().map(account)))
        }
        "is_replaced" => call!(a, before = a.text("before"), after = a.text("after")
            => read_account(&before)?.is_replaced_by(&read_account(&after)?)),
        "suspend" => call!(a, id = a.text("id"), by = a.origin() => o.suspend(&id, &by).await?),
        "reinstate" => call!(a, id = a.text("id"), by = a.origin() => o.reinstate(&id, &by).await?),
        "revoke" => call!(a, id = a.text("id"), by = a.origin() => o.revoke(&id, &by).await?),
        "add_hold" => call!(a, id = a.text("id"), by = a.origin() => o.add_hold(&id, &by).await?),
        "lift_hold" => call!(a, id = a.text("id"), by = a.origin() => o.lift_hold(&id, &by).await?),
        "holds" => call!(a, => o.holds().await?),
        "approve" => call!(a, all = a.people(), by = a.origin() => o.approve(&all, &by).await?),
        "accept" => call!(a, whom = a.whom(), by = a.origin() => o.accept(whom, &by).await?),
        "manual_steps" => call!(a, whom = a.whom() => o.manual_steps(whom).await?),
        "confirm_manual" => {
            call!(a, whom = a.whom(), at = a.take::<Option<String>>("provider"), by = a.origin()
            => o.confirm_manual(whom, at.as_deref(), &by).await?)
        }

        "gate" => call!(a, id = a.text("id"), at = a.take("issued_at")
            => admission(handle.gate().await?.0.check(&id, at).await?)),
        "gate_claim" => call!(a, claim = a.text("claim"), at = a.take("issued_at")
            => admission(handle.gate().await?.0.check_claim(&claim, at).await?)),
        "gate_account" => {
            call!(a, id = a.text("id") => admission(handle.gate().await?.0.check_account(&id).await?))
        }
        "standing" => call!(a, id = a.text("id"), session = a.take("session")
            => owner::standing(handle, &id, session).await?),

        "plan" => call!(a, all = a.people(), options = a.plan() => o.plan(&all, &options).await?),
        "erase" => {
            call!(a, all = a.people(), options = a.erase() => o.erase(&all, &options).await?)
        }
        "erase_within" => call!(a, id = a.text("id"), database = a.take("database")
            => o.erase_within(&mut relay::link(call, database), &id).await?),
        "verify" => call!(a, whom = a.whom(), values = a.or_default::<Vec<String>>("identifiers")
            => o.verify(whom, &values).await?),
        "replay" => {
            call!(a, options = a.erase() => o.replay(&options).await.map(|it| with_reports(&it, &it.reports))?)
        }
        "rehearse" => call!(a, => o.rehearse().await.map(|it| with_reports(&it, &it.reports))?),
        "work_once" => call!(a, => o.work_once().await?),
        "work" => call!(a, => o.work(&WorkOptions::default(), call.stop.cancelled()).await?),

        "export" => {
            call!(a, whom = a.whom(), path = a.take::<PathBuf>("path"), options = a.export()
            => ensure_overwritable(&path, &handle.policy).map(|()| o.export(whom, &path, &options))?.await?)
        }
        "request_export" => {
            call!(a, whom = a.whom(), options = a.export() => o.request_export(whom, &options).await?)
        }
        "export_status" => call!(a, export = a.text("export") => o.export_status(&export).await?),
        "download" => call!(a, export = a.text("export"), path = a.take::<PathBuf>("path")
            => download(handle, &export, &path).await?),

        "check" => call!(a, options = a.check() => findings(&o.check(&options).await?)),
        "graph" => call!(a, format = a.text("format") => o.graph(graph_format(&format)?).await?),
        "orphans" => call!(a, options = a.orphans() => o.orphans(&options).await?),
        "drill" => call!(a, both = a.take::<[[String; 2]; 2]>("accounts")
            => o.drill(&both.map(|[login, password]| DrillAccount::new(login, password))).await?),
        "create_api_key" => {
            call!(a, name = a.text("name"), scopes = a.take::<Vec<String>>("scopes")
            => create_api_key(o, &name, &scopes).await?)
        }
        "api_keys" => call!(a, => o.api_keys().await?),
        "revoke_api_key" => call!(a, name = a.text("name") => o.revoke_api_key(&name).await?),
        "rebind" => call!(a, also = a.or_default("also") => o.rebind(also).await?),
        "rotate_key" => call!(a, => o.rotate_key().await?),
        "export_ledger" => {
            call!(a, path = a.take::<PathBuf>("path") => export_ledger_to(o, &path, &handle.policy).await?)
        }
        "import_ledger" => {
            call!(a, path = a.take::<PathBuf>("path") => o.import_ledger(open(&path)?).await?)
        }
        "now" => call!(a, => o.now()),
        "set_clock" => call!(a, time = a.take("time") => handle.set_clock(time)?),
        _ => return Err(BadInput(format!("there is no call `{name}`")).into()),
    })
}

fn open(path: &Path) -> Result<BufReader<File>> {
    let unreadable = |error| BadInput(format!("cannot read {}: {error}", path.display()));
    Ok(BufReader::new(File::open(path).map_err(unreadable)?))
}

fn drafted(Draft { text, subject, rules, questions, is_changed, .. }: Draft) -> Value {
    json!({ "text": text, "subject": subject, "rules": rules, "questions": questions, "is_changed": is_changed })
}

fn with_reports(totals: &impl serde::Serialize, reports: &[oblivio::Report]) -> Value {
    let mut all = json!(totals);
    all["reports"] = json!(reports);
    all
}

/// `reference` is text, since its numbers might not outlast a client's JSON.
fn account(account: &AccountRef) -> Value {
    json!({
        "id": account.id,
        "has_row": account.has_row(),
        "created_at": account.created_at(),
        "reference": json!(account).to_string(),
    })
}

fn read_account(reference: &str) -> Result<AccountRef, BadInput> {
    serde_json::from_str(reference)
        .map_err(|_| BadInput("that is not the `reference` that `accounts` gave".to_owned()))
}

fn admission(Admission { refusal, subject, suspended, .. }: Admission) -> Value {
    json!({ "refusal": refusal, "subject": subject, "suspended": suspended })
}

/// Returns the archive's size. The file gets its name only once it is whole.
async fn download(handle: &Handle, export: &str, path: &Path) -> Result<u64> {
    ensure_overwritable(path, &handle.policy)?;
    let mut download = handle.oblivio.download(export).await?;
    let (size, whole) = (download.remaining(), std::path::absolute(path)?);
    let unwritable = || format!("cannot write {}", path.display());
    let mut file = tempfile::NamedTempFile::new_in(whole.parent().unwrap_or(&whole))
        .with_context(unwritable)?;
    while let Some(piece) = download.next_piece().await? {
        file.write_all(&piece).with_context(unwritable)?;
    }
    file.persist(path).with_context(unwritable).map(|_| size)
}

fn graph_format(name: &str) -> Result<GraphFormat, BadInput> {
    match name {
        "svg" => Ok(GraphFormat::Svg),
        "mermaid" => Ok(GraphFormat::Mermaid),
        "dot" => Ok(GraphFormat::Dot),
        _ => Err(BadInput("a graph's format is svg, mermaid or dot".to_owned())),
    }
}

async fn create_api_key(oblivio: &Oblivio, name: &str, scopes: &[String]) -> Result<String> {
    let scopes = scopes.iter().map(|scope| scope.parse()).collect::<Result<Vec<Scope>, _>>()?;
    Ok(oblivio.create_api_key(name, &scopes).await?)
}

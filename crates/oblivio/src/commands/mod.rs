//! What each public call does, apart from the worker, the gate and the drill.
//!
//! The calls are documented in `api`. Each function here is not generic and returns a boxed future,
//! so that it is compiled once, and not again in every crate that awaits it.

mod access;
mod accounts;
mod api_keys;
mod cancel;
mod check;
mod details;
mod drafting;
mod erase;
mod export;
mod inspect;
mod manual;
mod orphans;
mod people;
mod rehearsing;
mod replay;
mod request;
mod review;
mod status;
mod upkeep;
mod whom;
mod within;
mod within_cache;

pub(crate) use self::access::{reinstate, revoke, suspend};
pub use self::accounts::{AccountRef, AccountStatus, FindBy};
pub(crate) use self::accounts::{account_status, accounts, find_accounts, find_guest};
pub(crate) use self::api_keys::{api_keys, create_api_key, revoke_api_key};
pub(crate) use self::cancel::{cancel, cancel_all, cancel_by_token, cancel_token};
pub use self::check::CheckOptions;
pub(crate) use self::check::{check, check_with};
pub use self::details::{AccountDetails, ListedHold, OtherCase, OwnersView, Standing};
pub(crate) use self::details::{account_details, account_of_case, describe_holds, newer_case};
pub use self::drafting::GraphFormat;
pub(crate) use self::drafting::{draft, graph, update_draft};
pub(crate) use self::erase::erase;
pub use self::export::{Download, Export, ExportOptions};
pub(crate) use self::export::{download, export, export_status, request_export};
pub use self::inspect::PlanOptions;
pub(crate) use self::inspect::{plan, verify};
pub(crate) use self::manual::{confirm_manual, manual_steps};
pub use self::orphans::OrphanOptions;
pub(crate) use self::orphans::orphans;
pub use self::replay::Replayed;
pub(crate) use self::replay::replay;
pub use self::request::RequestOptions;
pub(crate) use self::request::{request, request_all, request_own};
pub(crate) use self::review::{accept, add_hold, approve, holds, lift_hold};
pub use self::status::Overview;
pub(crate) use self::status::{
    cases, cases_in, overview, public_key, receipt, records, requests, requests_in, status,
};
pub(crate) use self::upkeep::{export_ledger, import_ledger, rebind, rotate_key};
pub use self::whom::{KeyFormat, Named, Whom};
pub(crate) use self::whom::{key_format, subject_of};
pub(crate) use self::within::erase_within;

//! Drafts a policy from the catalogue, the names and a sample of the data.
//!
//! The work goes through four layers, and each uses only those before it:
//!
//! 1. `evidence` reads the names, the types and the sample, and holds what rehearsals have shown.
//! 2. `resolve` decides which columns point where, what each table holds, and whose its rows are.
//! 3. `rules` proposes the lines of the policy, each with its reason.
//! 4. `render` writes a new file, and `update` adds to an existing one. `staying` then decides
//!    the personal columns that either would leave in rows that stay, and `export` what a person's
//!    copy of their data has.
//!
//! In doubt, the draft has the rule that loses nothing of anyone else's, and one of the `questions`
//! under `[review]`. `review` takes the answers.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

mod document;
mod draft;
mod evidence;
mod export;
mod questions;
mod render;
mod resolve;
mod review;
mod rules;
mod staying;
mod tenants;
mod update;

pub use draft::{Draft, Rehearsed, draft, ensure_accounts, has_same_rules, plan_of};
pub use evidence::rehearsal::{Leftover, Rehearsal, Shape};
pub use evidence::sample::{Lookup, Row, Sample};
pub use review::{OpenQuestion, begin_review};
pub use tenants::fold_tenants;
pub use update::update;

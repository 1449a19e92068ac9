//! The page in Chromium. Pictures of it are left in `target/tmp/screenshots`.

mod deletion;
mod layout;
mod outages;
mod projects;
mod provider;
mod shares;
mod syncing;
mod takeover;
mod typed_text;
mod visit;

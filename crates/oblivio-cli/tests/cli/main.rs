//! The binary as its users meet it: arguments and files in; text, exit codes and rows out.
//!
//! To accept a change to the text in `snapshots/`, run with `INSTA_UPDATE=always` and read the diff.

mod access;
mod arguments;
mod binding;
mod crashes;
mod databases;
mod drafts;
mod editor_schema;
mod env_file;
mod erase_options;
mod findings;
mod first_steps;
mod fixture;
mod graph;
mod id_files;
mod interference;
mod large_tables;
mod limits;
mod many_requests;
mod mysql;
mod policy_files;
mod question;
mod races;
mod rebuilt_tables;
mod results;
mod rpc;
mod state;
mod subtrees;
mod tenants;
mod throttles;
mod tls;
mod urls;

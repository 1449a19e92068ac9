//! The client against the real server.
#![cfg(all(feature = "client", feature = "server"))]

mod background;
mod file;
mod http;
mod offline;
mod pulling;
mod pushing;
mod reset;
mod world;

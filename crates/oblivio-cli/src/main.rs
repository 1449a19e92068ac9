//! The `oblivio` command. It parses arguments, calls the library, and prints.

mod args;
mod commands;
mod context;
mod destination;
mod env_file;
mod exit;
mod id_file;
mod output;
mod progress;
mod render;
mod selection;

use std::process::ExitCode;

use args::{Cli, Command, Demo};
use clap::Parser;
use context::Context;
use output::Output;
use tokio::runtime::Builder;

fn main() -> ExitCode {
    let Cli { policy, json, command } = Cli::parse();
    if !matches!(command, Command::Demo(_) | Command::Completions { .. } | Command::Man { .. }) {
        env_file::load(&policy, Output { json });
    }
    let context = Context::new(policy, Output { json });
    let mut runtime = match command {
        Command::Serve(_) | Command::Rpc | Command::Demo(Demo { serve: true, .. }) => {
            Builder::new_multi_thread()
        }
        _ => Builder::new_current_thread(),
    };
    let runtime = runtime.enable_all().build().map_err(anyhow::Error::from);
    let exit = runtime.and_then(|runtime| {
        let exit = runtime.block_on(commands::run(&context, command));
        // A DNS lookup cannot be cancelled, and would delay the exit.
        runtime.shutdown_timeout(std::time::Duration::from_secs(1));
        exit
    });
    ExitCode::from(exit.unwrap_or_else(|error| context.output.failure(&error)) as u8)
}

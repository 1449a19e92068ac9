//! The `oblivio` command. It parses arguments, calls the library, and prints.

mod args;
mod commands;
mod demo;
mod exit;
mod id_file;
mod output;
mod progress;
mod render;

use std::process::ExitCode;

use args::{Cli, Command, StateCommand};
use clap::Parser;
use exit::Exit;
use output::Output;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output { json: cli.json };
    let exit = run(cli, output).await.unwrap_or_else(|error| output.failure(&error));
    ExitCode::from(exit as u8)
}

async fn run(Cli { policy, command, .. }: Cli, output: Output) -> anyhow::Result<Exit> {
    match command {
        Command::Demo(args) => demo::run(args, output).await,
        Command::Init(args) => commands::policy::init(&policy, args, output).await,
        Command::Check => commands::policy::check(&policy, output).await,
        Command::Plan(args) => commands::subjects::plan(&policy, args, output).await,
        Command::Erase(args) => commands::subjects::erase(&policy, args, output).await,
        Command::Verify(args) => commands::subjects::verify(&policy, args, output).await,
        Command::State(StateCommand::Rebind { also }) => {
            commands::state::rebind(&policy, also, output).await
        }
    }
}

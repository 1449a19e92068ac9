//! The `oblivio` command. It parses arguments, calls the library, and prints.

mod args;
mod commands;
mod context;
mod demo;
mod destination;
mod exit;
mod given;
mod id_file;
mod output;
mod progress;
mod render;

use std::process::ExitCode;

use args::{Cli, Command, Demo};
use clap::Parser;
use commands::{
    cases, drill, help, init, keys, orphans, policy, receipts, serve, state, subjects, worker,
};
use context::Context;
use exit::Exit;
use output::Output;
use tokio::runtime::Builder;

fn main() -> ExitCode {
    let Cli { policy, json, command } = Cli::parse();
    let context = Context::new(policy, Output { json });
    let mut runtime = match command {
        Command::Serve(_) | Command::Demo(Demo { serve: true, .. }) => Builder::new_multi_thread(),
        _ => Builder::new_current_thread(),
    };
    let runtime = runtime.enable_all().build().map_err(anyhow::Error::from);
    let exit = runtime.and_then(|runtime| {
        let exit = runtime.block_on(run(&context, command));
        // A name that is being looked up cannot be given up, and would hold the exit back.
        runtime.shutdown_timeout(std::time::Duration::from_secs(1));
        exit
    });
    ExitCode::from(exit.unwrap_or_else(|error| context.output.failure(&error)) as u8)
}

async fn run(context: &Context, command: Command) -> anyhow::Result<Exit> {
    let exit = match command {
        Command::Demo(args) => demo::run(args, context.output).await,
        Command::Init(args) => init::run(&context.policy, args, context.output).await,
        Command::Graph(args) => policy::graph(context, args).await,
        Command::Check(args) => policy::check(&context.policy, args, context.output).await,
        Command::Plan(args) => subjects::plan(context, args).await,
        Command::Erase(args) => subjects::erase(context, args).await,
        Command::Verify(args) => subjects::verify(context, args).await,
        Command::Request(args) => cases::request(context, args).await,
        Command::Cancel(args) => cases::cancel(context, args).await,
        Command::Status(args) => cases::status(context, args).await,
        Command::Suspend(args) => cases::suspend(context, args).await,
        Command::Reinstate(args) => cases::reinstate(context, args).await,
        Command::Revoke(args) => cases::revoke(context, args).await,
        Command::Hold(command) => cases::hold(context, command).await,
        Command::Accept(args) => cases::accept(context, args).await,
        Command::Approve(args) => cases::approve(context, args).await,
        Command::Records(args) => cases::records(context, args).await,
        Command::Work(args) => worker::work(context, args).await,
        Command::Serve(args) => serve::run(context, args).await,
        Command::Key(command) => keys::run(context, command).await,
        Command::Replay(args) => worker::replay(context, args).await,
        Command::Orphans(args) => orphans::run(context, args).await,
        Command::Drill(args) => drill::run(context, args).await,
        Command::Receipt(command) => receipts::run(context, command).await,
        Command::State(command) => state::state(context, command).await,
        Command::Ledger(command) => state::ledger(context, command).await,
        Command::Completions { shell } => help::completions(shell, context.output),
        Command::Man { folder } => help::man(&folder),
    };
    context.meter.clear();
    exit
}

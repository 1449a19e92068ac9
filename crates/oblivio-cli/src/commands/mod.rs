//! The commands, grouped by what they act on.

mod cases;
mod confirm;
mod demo;
mod drill;
mod export;
mod help;
mod init;
mod keys;
mod manual;
mod orphans;
mod policy;
mod receipts;
mod rpc;
mod serve;
mod state;
mod subjects;
mod worker;

use crate::args::Command;
use crate::context::Context;
use crate::exit::Exit;

pub async fn run(context: &Context, command: Command) -> anyhow::Result<Exit> {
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
        Command::Export(args) => export::export(context, args).await,
        Command::Report(args) => export::report(context, args).await,
        Command::Suspend(args) => cases::suspend(context, args).await,
        Command::Reinstate(args) => cases::reinstate(context, args).await,
        Command::Revoke(args) => cases::revoke(context, args).await,
        Command::Hold(command) => cases::hold(context, command).await,
        Command::Accept(args) => cases::accept(context, args).await,
        Command::Approve(args) => cases::approve(context, args).await,
        Command::Manual(command) => manual::run(context, command).await,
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
        Command::Rpc => rpc::run().await,
        Command::Completions { shell } => help::completions(shell, context.output),
        Command::Man { folder } => help::man(&folder),
    };
    context.meter.clear();
    exit
}

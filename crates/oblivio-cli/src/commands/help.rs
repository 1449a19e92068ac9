//! The command line, described for shells and for `man`.

use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::exit::Exit;
use crate::output::Output;

pub fn completions(shell: Shell, output: Output) -> Result<Exit> {
    // The generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "oblivio", &mut script);
    output.line(&String::from_utf8(script)?);
    Ok(Exit::Done)
}

pub fn man(folder: &Path) -> Result<Exit> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .with_context(|| format!("cannot write the pages into {} as a folder", folder.display()))?;
    Ok(Exit::Done)
}

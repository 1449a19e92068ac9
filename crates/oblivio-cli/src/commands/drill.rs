//! `drill`.

use std::io::Read;
use std::path::Path;

use oblivio::{DrillAccount, DrillCheck};

use crate::args;
use crate::context::Context;
use crate::exit::{BadInput, Exit};
use crate::render::{self, quote};

const PASSWORD: &str = "OBLIVIO_DRILL_PASSWORD";
/// Two passwords need far less, so a larger file is the wrong one.
const LARGEST_FILE: u64 = 16 << 10;

pub async fn run(context: &Context, args: args::Drill) -> anyhow::Result<Exit> {
    let oblivio = context.open()?;
    let keys = oblivio.plan_drill([&args.login, &args.disputed_login]).await?;
    if !args.yes {
        let [first, second] = keys.map(|key| quote(&key));
        let why = format!(
            "the drill erases the accounts with the ids {first} and {second} permanently; \
             nothing changed; if they are throw-away accounts, give --yes"
        );
        return Err(BadInput(why).into());
    }
    let [first, second] = match &args.password_file {
        Some(file) => passwords_in(file)?,
        None => password_from_environment()?,
    };
    let accounts =
        [DrillAccount::new(args.login, first), DrillAccount::new(args.disputed_login, second)];
    let checks = oblivio.drill(&accounts).await?;
    context.meter.clear();
    if context.output.json {
        checks.iter().for_each(|check| context.output.result(check, String::new));
    } else {
        context.output.line(&render::drill(&checks));
    }
    Ok(Exit::of_all(checks.iter().map(DrillCheck::status)))
}

fn password_from_environment() -> Result<[String; 2], BadInput> {
    let password = std::env::var(PASSWORD).ok().filter(|password| !password.is_empty());
    password.map(|password| [password.clone(), password]).ok_or_else(|| {
        BadInput(format!("set {PASSWORD} to the accounts' password, or give --password-file"))
    })
}

fn passwords_in(path: &Path) -> Result<[String; 2], BadInput> {
    let mut text = String::new();
    // The path is not repeated, since it may be a password that was given by mistake.
    let size = std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE).read_to_string(&mut text))
        .map_err(|error| BadInput(format!("cannot read the password file: {error}")))?;
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.is_empty());
    let is_whole = (size as u64) < LARGEST_FILE;
    match Vec::from_iter(lines)[..] {
        [both] if is_whole => Ok([both.to_owned(), both.to_owned()]),
        [first, second] if is_whole => Ok([first.to_owned(), second.to_owned()]),
        _ => {
            Err(BadInput("the password file needs one line for both accounts, or one each".into()))
        }
    }
}

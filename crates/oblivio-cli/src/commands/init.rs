//! `init`: a new policy, or an update of the one that is there.

use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::Context;
use oblivio::{Draft, Rehearsed};
use serde_json::json;

use crate::args::Init;
use crate::destination::ensure_creatable;
use crate::exit::{BadInput, Exit};
use crate::output::Output;
use crate::render::{GOOD, count, paint};

pub async fn run(policy: &Path, args: Init, output: Output) -> anyhow::Result<Exit> {
    let name = policy.display().to_string();
    let (draft, mut lines) = match args.update {
        true => update(policy, &args).await?,
        false => create(policy, &args, output).await?,
    };
    if !draft.unreadable.is_empty() {
        lines.push(format!(
            "Could not read all of: {}. The rules for them come from names alone.",
            draft.unreadable.join(", ")
        ));
    }
    lines.extend(draft.rehearsal.iter().flat_map(describe));
    lines.extend(match draft.questions {
        0 if args.update => None,
        0 => Some("Read it, then run `oblivio check`.".to_owned()),
        n => Some(format!(
            "Read it, answer the {} under [review], then run `oblivio check`.",
            count(n as u64, "line")
        )),
    });
    let Draft { subject, rules, questions, unreadable, rehearsal, .. } = draft;
    let rehearsal = rehearsal.map(|it| json!({ "accounts": it.accounts, "left": it.left, "refused": it.refused > 0, "unsearched": it.unsearched, "stopped": it.stopped }));
    let data = json!({
        "policy": name,
        "subject": subject,
        "rules": rules,
        "review": questions,
        "unreadable": unreadable,
        "rehearsal": rehearsal,
    });
    output.result(&data, || lines.join("\n"));
    Ok(Exit::Done)
}

fn describe(rehearsal: &Rehearsed) -> Vec<String> {
    let Rehearsed { accounts, left, refused, unsearched, stopped, .. } = rehearsal;
    let tried = format!("Rehearsed on {}, and changed nothing", count(*accounts as u64, "account"));
    let lines = [
        match stopped {
            Some(why) => Some(format!("The rehearsal stopped early: {why}. Try `oblivio plan ID --scan`.")),
            None if refused == accounts => Some(format!("{tried}. Every erasure would be refused.")),
            None if left.is_empty() && !unsearched.is_empty() => Some(format!("{tried}: no residue was found.")),
            None if left.is_empty() => Some(format!("{tried}: no residue would be left.")),
            None => Some(format!("{tried}. Would be left: {}.", left.join(", "))),
        },
        (*refused > 0).then(|| format!("{refused} of them would be refused, and so the rehearsal could not search for what is left. `oblivio plan ID` says why.")),
        (!unsearched.is_empty()).then(|| format!("Only the latest rows were searched of: {}.", some_of(unsearched))),
    ];
    lines.into_iter().flatten().collect()
}

fn some_of(tables: &[String]) -> String {
    match tables.split_at_checked(10) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => tables.join(", "),
    }
}

async fn create(
    policy: &Path,
    args: &Init,
    output: Output,
) -> anyhow::Result<(Draft, Vec<String>)> {
    let name = policy.display();
    ensure_creatable(policy)?;
    if policy.exists() {
        let ways = "add to it with --update, move it away, or name another file with --policy";
        return Err(BadInput(format!("{name} exists already; {ways}")).into());
    }
    let mut draft = oblivio::draft(args.url.as_deref(), args.subject.as_deref(), policy).await?;
    let written = std::fs::File::create_new(policy)
        .and_then(|mut file| file.write_all(draft.text.as_bytes()));
    written.with_context(|| format!("cannot write {name}"))?;
    if std::io::stdin().is_terminal() && std::io::stderr().is_terminal() && !output.json {
        ask(&mut draft, policy)?;
    }
    let rules = count(draft.rules as u64, "rule");
    let mut lines = vec![format!(
        "{} {name}, with {rules} for the accounts in `{}`.",
        paint(GOOD, "Drafted"),
        draft.subject
    )];
    lines.push("Its [export] says what a person's copy of their data has. Read that before the first export.".to_owned());
    if !draft.has_database_url && args.url.is_some() {
        lines.push("The policy does not hold the URL: set DATABASE_URL.".to_owned());
    }
    Ok((draft, lines))
}

/// Asks the questions, and saves the draft after each answer. An empty answer ends it.
fn ask(draft: &mut Draft, policy: &Path) -> anyhow::Result<()> {
    while let Some(question) = draft.open_questions().into_iter().next() {
        eprintln!("\n{}", question.text);
        let other = question.other_choice.unwrap_or("leave this question in the file");
        eprintln!("  1: keep the rules as drafted\n  2: {other}");
        let Some(is_right) = first_or_second("Which? (Enter leaves the rest in the file)")? else {
            break;
        };
        let mut answers = vec![is_right; question.places.len()];
        if !is_right && question.other_choice.is_some() && answers.len() > 1 {
            for (place, answer) in question.places.iter().zip(&mut answers) {
                let Some(is_right) = first_or_second(&format!("Which for {place}?"))? else {
                    return Ok(());
                };
                *answer = is_right;
            }
        }
        draft.answer(&question, &answers);
        replace(policy, &draft.text)
            .with_context(|| format!("cannot write {}", policy.display()))?;
    }
    Ok(())
}

fn first_or_second(prompt: &str) -> std::io::Result<Option<bool>> {
    loop {
        eprint!("{prompt} ");
        let mut line = String::new();
        std::io::stdin().read_line(&mut line)?;
        match line.trim() {
            "" => return Ok(None),
            "1" => return Ok(Some(true)),
            "2" => return Ok(Some(false)),
            _ => {}
        }
    }
}

async fn update(policy: &Path, args: &Init) -> anyhow::Result<(Draft, Vec<String>)> {
    let (name, draft) =
        (policy.display(), oblivio::update_draft(args.url.as_deref(), policy).await?);
    if !draft.is_changed {
        return Ok((draft, vec![format!("There is nothing to add to {name}.")]));
    }
    replace(policy, &draft.text).with_context(|| format!("cannot write {name}"))?;
    let what = match draft.rules {
        0 => String::new(),
        rules => format!(", with {}", count(rules as u64, "new rule")),
    };
    let line = format!("{} {name}{what}.", paint(GOOD, "Updated"));
    Ok((draft, vec![line]))
}

/// Replaces the file atomically. It follows a symbolic link, and keeps the file's permissions.
fn replace(policy: &Path, text: &str) -> std::io::Result<()> {
    let path = policy.canonicalize()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

//! A property: on random schemas and data, an export holds no row that is another account's alone.
//!
//! A failure names its seed. `OBLIVIO_SEED=17` runs that one alone.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use oblivio_testkit::{Archive, Backend, Project, slow_suites_enabled, without_review};

const ACCOUNTS: usize = 4;
const ROWS: usize = 9;
const TABLES: &str = "posts comments orders order_items projects tasks likes addresses messages notifications \
    audit_logs teams team_members widgets form_submissions attachments invitations";
/// Such a column says whose a row is.
const OWNERS: [&str; 3] = ["user_id", "owner_id", "author_id"];
const HELPERS: [&str; 4] = ["assignee_id", "updated_by_id", "reviewer_id", "approved_by_id"];

#[derive(Default)]
struct Row {
    owner: Option<usize>,
    helper: Option<usize>,
    /// Whose address it has. Past the accounts, it is a guest's.
    address: Option<usize>,
    parent: Option<usize>,
}

struct Table {
    name: &'static str,
    owner: Option<&'static str>,
    helper: Option<&'static str>,
    has_address: bool,
    /// An earlier table.
    parent: Option<usize>,
    rows: Vec<Row>,
}

fn draw(random: &mut Rng) -> Vec<Table> {
    let mut names = Vec::from_iter(TABLES.split_whitespace());
    random.shuffle(&mut names);
    let table = |(at, name)| {
        let (owner, helper) = (
            random.choice(OWNERS).filter(|_| at == 0 || random.u8(..3) > 0),
            random.choice(HELPERS).filter(|_| random.bool()),
        );
        let (has_address, parent) =
            (random.u8(..3) == 0, random.choice(0..at).filter(|_| random.u8(..4) > 0));
        let mut pick = |is_there: bool, count| {
            Some(random.usize(1..=count)).filter(|_| is_there && random.u8(..5) > 0)
        };
        let row = |_| Row {
            owner: pick(owner.is_some(), ACCOUNTS),
            helper: pick(helper.is_some(), ACCOUNTS),
            address: pick(has_address, ACCOUNTS + 1),
            parent: pick(parent.is_some(), ROWS),
        };
        Table { name, owner, helper, has_address, parent, rows: (0..ROWS).map(row).collect() }
    };
    names.into_iter().take(7).enumerate().map(table).collect()
}

fn pointer(parent: &Table) -> String {
    format!(
        "{}_id",
        parent
            .name
            .strip_suffix("sses")
            .map_or(parent.name[..parent.name.len() - 1].to_owned(), |it| it.to_owned() + "ss")
    )
}

fn sql(tables: &[Table]) -> String {
    let address = |person| format!("'person{person}@example.test'");
    let users =
        Vec::from_iter((1..=ACCOUNTS).map(|id| format!("({id}, {})", address(id)))).join(", ");
    let mut sql = format!(
        "CREATE TABLE users (id integer PRIMARY KEY, email varchar(80) NOT NULL UNIQUE); INSERT INTO users VALUES {users};"
    );
    for table in tables {
        let pointers = [
            table.owner.map(|it| (it.to_owned(), "users")),
            table.helper.map(|it| (it.to_owned(), "users")),
            table.parent.map(|at| (pointer(&tables[at]), tables[at].name)),
        ];
        let columns = String::from_iter(
            pointers.iter().flatten().map(|(column, _)| format!(", {column} integer")),
        );
        let keys = String::from_iter(
            pointers
                .iter()
                .flatten()
                .map(|(column, to)| format!(", FOREIGN KEY ({column}) REFERENCES {to} (id)")),
        );
        let email = if table.has_address { ", email varchar(80)" } else { "" };
        sql += &format!(
            "CREATE TABLE {} (id integer PRIMARY KEY, body text{columns}{email}{keys});",
            table.name
        );
        for (row, id) in table.rows.iter().zip(1..) {
            let cells = [row.owner, row.helper, row.parent]
                .into_iter()
                .zip(&pointers)
                .filter(|(_, column)| column.is_some());
            let cells = cells
                .map(|(cell, _)| cell.map(|it| it.to_string()))
                .chain(table.has_address.then(|| row.address.map(address)));
            let cells = String::from_iter(
                cells.map(|cell| format!(", {}", cell.as_deref().unwrap_or("NULL"))),
            );
            sql += &format!("INSERT INTO {} VALUES ({id}, 'text'{cells});", table.name);
        }
    }
    sql
}

/// Whether a row could be this account's: by its owner, or else by its address or by the row that it lies in.
fn may_be_of(tables: &[Table], at: usize, id: usize, account: usize) -> bool {
    let (table, row) = (&tables[at], &tables[at].rows[id - 1]);
    let lies_in_own =
        table.parent.zip(row.parent).is_some_and(|(at, id)| may_be_of(tables, at, id, account));
    row.owner.map_or(row.address == Some(account) || lies_in_own, |owner| owner == account)
}

/// Whether a row of the account's points at this one, which may then be a part of it, or a team's name.
fn is_named_by(tables: &[Table], at: usize, id: usize, account: usize) -> bool {
    let children = tables.iter().enumerate().filter(|(_, it)| it.parent == Some(at));
    let mut pointing = children.flat_map(|(child, table)| {
        table.rows.iter().zip(1..).map(move |(row, id)| (child, row, id))
    });
    tables[at].rows[id - 1].owner.is_none()
        && pointing.any(|(child, row, own)| {
            row.parent == Some(id) && may_be_of(tables, child, own, account)
        })
}

/// A policy that takes whatever any link leads to.
fn greedy(tables: &[Table], draft: &str) -> Result<String> {
    let (mut policy, mut export) =
        (draft.parse::<toml::Table>()?, "users.include = ['id', 'email']\n".to_owned());
    for (at, table) in tables.iter().enumerate() {
        let parent = table.parent.map(|it| pointer(&tables[it]));
        let by = [
            table.owner.map(|it| format!("'{it}'")),
            parent.as_ref().map(|it| format!("'{it}'")),
            table.has_address.then(|| "{ column = 'email', to = '@email' }".to_owned()),
        ];
        let by = Vec::from_iter(by.into_iter().flatten()).join(", ");
        let omit = Vec::from_iter(
            [table.owner, table.helper, parent.as_deref(), table.has_address.then_some("email")]
                .into_iter()
                .flatten(),
        );
        let is_reachable = |mut at: usize| loop {
            let Table { owner, has_address, parent, .. } = &tables[at];
            match parent {
                Some(parent) => at = *parent,
                None => break owner.is_some() || *has_address,
            }
        };
        export += &match is_reachable(at) {
            true => format!(
                "{} = {{ by = [{by}], include = ['id', 'body'], omit = {omit:?} }}\n",
                table.name
            ),
            false => format!("{} = 'no link'\n", table.name),
        };
    }
    policy.insert("export".to_owned(), export.parse::<toml::Table>()?.into());
    Ok(policy.to_string())
}

/// Returns how many rows the exports had.
fn try_seed(backend: Backend, seed: u64) -> Result<usize> {
    let (tables, project) =
        (draw(&mut Rng::with_seed(seed)), Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?);
    project.db().execute(&sql(&tables))?;
    project.run_line("init --subject users")?.ensure_code(0)?;
    let (draft, mut count) = (without_review(&project.read("oblivio.toml")?), 0);
    for (policy, is_greedy) in [(draft.clone(), false), (greedy(&tables, &draft)?, true)] {
        project.write("oblivio.toml", &policy)?;
        for account in 1..=2 {
            project
                .run_line(&format!("export {account} --out copy.zip"))?
                .ensure_code(0)
                .context(policy.clone())?;
            let archive = Archive::open(project.folder().join("copy.zip"))?;
            ensure!(
                archive.column("users", "id")? == serde_json::json!([account]),
                "other accounts are in it"
            );
            for (at, table) in tables.iter().enumerate() {
                let ids: Vec<usize> = serde_json::from_value(archive.column(table.name, "id")?)?;
                ensure!(
                    BTreeSet::from_iter(&ids).len() == ids.len(),
                    "{} has a row twice",
                    table.name
                );
                let stray = ids.iter().find(|id| {
                    !may_be_of(&tables, at, **id, account)
                        && !is_named_by(&tables, at, **id, account)
                });
                ensure!(
                    stray.is_none(),
                    "account {account} got row {stray:?} of {}:\n{policy}\n{}",
                    table.name,
                    sql(&tables)
                );
                let mut own =
                    table.rows.iter().zip(1..).filter(|(row, _)| row.owner == Some(account));
                let is_due = is_greedy && policy.contains(&format!("[export.{}]", table.name));
                ensure!(
                    !is_due || own.all(|(_, id)| ids.contains(&id)),
                    "account {account} lacks a row of {}",
                    table.name
                );
                count += ids.len();
            }
        }
    }
    Ok(count)
}

#[test]
fn an_export_holds_no_row_that_is_another_accounts_alone() -> Result<()> {
    let (times, only) =
        (if slow_suites_enabled() { 15 } else { 1 }, std::env::var("OBLIVIO_SEED").ok());
    for (backend, count) in [(Backend::Sqlite, 10), (Backend::Postgres, 2), (Backend::MySql, 1)] {
        let seeds = only
            .as_ref()
            .map_or(Ok(0..count * times), |it| it.parse().map(|seed| seed..seed + 1))?;
        for seed in seeds.filter(|_| backend.is_available()) {
            let rows =
                try_seed(backend, seed).with_context(|| format!("seed {seed} on {backend}"))?;
            assert!(rows > 0, "seed {seed} tried nothing");
        }
    }
    Ok(())
}

//! `demo --serve`: the server on the sample application, after some weeks of made-up requests.

use std::path::Path;
use std::time::Duration;

use oblivio::{Oblivio, Origin, RequestOptions, Scope, Timestamp};
use serde_json::json;

use super::{APP, POLICY, execute};
use crate::args::DEFAULT_ADDRESS;
use crate::commands::serve::{listen, open};
use crate::exit::Exit;
use crate::output::Output;
use crate::render::{STRONG, paint};

const MORE_PEOPLE: &str = include_str!("serve.sql");
/// It goes on from the rules, with which the sample's policy ends.
const MORE_POLICY: &str = include_str!("serve.toml");

const DAY: u64 = 24;

enum PastEvent {
    Request(&'static str, &'static str),
    Cancel(&'static str),
    Hold(&'static str, &'static str),
    Work,
}

/// What happened, and how many hours ago.
const HISTORY: &[(u64, PastEvent)] = &[
    (40 * DAY, PastEvent::Request("4", "moving to another tool")),
    (26 * DAY - 1, PastEvent::Work),
    (25 * DAY, PastEvent::Work),
    (20 * DAY, PastEvent::Request("5", "asked by mail")),
    (19 * DAY, PastEvent::Request("6", "asked by phone")),
    (18 * DAY, PastEvent::Hold("7", "kept for a court case")),
    (17 * DAY, PastEvent::Request("7", "asked by mail")),
    (14 * DAY + 4, PastEvent::Request("8", "left the company")),
    (14 * DAY + 3, PastEvent::Request("9", "left the company")),
    (14 * DAY + 2, PastEvent::Request("10", "left the company")),
    (9 * DAY, PastEvent::Request("11", "too many notifications")),
    (8 * DAY, PastEvent::Cancel("11")),
    (6 * DAY - 1, PastEvent::Work),
    (5 * DAY - 1, PastEvent::Work),
    (3 * DAY, PastEvent::Request("12", "a second account, made by mistake")),
    (0, PastEvent::Work),
];

pub async fn run(folder: &Path, address: Option<String>, output: Output) -> anyhow::Result<Exit> {
    let stop = oblivio_http::termination()?;
    let listener = match listen(address.as_deref().unwrap_or(DEFAULT_ADDRESS)).await {
        Err(_) if address.is_none() => listen("0").await?,
        listener => listener?,
    };
    let (url, policy) = (format!("http://{}", listener.local_addr()?), folder.join("oblivio.toml"));
    for script in [APP, MORE_PEOPLE] {
        execute(&folder.join("app.db"), script).await?;
    }
    for id in 1..=12 {
        let avatars = folder.join(format!("uploads/avatars/{id}"));
        std::fs::create_dir_all(&avatars)?;
        std::fs::write(avatars.join("small.png"), "")?;
    }
    std::fs::write(&policy, format!("{POLICY}{MORE_POLICY}\n[serve]\nurl = \"{url}\"\n"))?;
    let oblivio = Oblivio::open(&policy)?;
    replay_history(&oblivio).await?;
    let key = oblivio.create_api_key("demo", Scope::ALL).await?;
    let show = move |to: &str, subject: &str, text: &str| {
        output.say(&format!("\n{}\n\n{text}", paint(STRONG, &format!("Mail to {to}: {subject}"))));
    };
    let server = open(oblivio, output).await?.showing_mail(show);
    output.result(&json!({ "url": url, "key": key }), || {
        format!(
            "Oblivio is serving a sample project tracker. Ctrl-C ends it, and nothing is kept.\n\n\
             Console        {url}/console\n\
             Key            {key}\n\
             Deletion page  {url}/delete-account\n\
             API            {url}/openapi.json\n\n\
             Try ann@example.test, in the console's search and on the deletion page. Mails are printed here."
        )
    });
    server.run(listener, stop).await?;
    Ok(Exit::Done)
}

async fn replay_history(oblivio: &Oblivio) -> anyhow::Result<()> {
    let by_support = || Origin::default().by("support");
    for (hours, event) in HISTORY {
        let then = oblivio.clone().with_clock(|| Timestamp::now() - Duration::from_hours(*hours));
        match event {
            PastEvent::Request(id, why) => {
                let mut options = RequestOptions::default();
                options.origin = by_support().because(*why);
                then.request(id, &options).await.map(drop)
            }
            PastEvent::Cancel(id) => {
                then.cancel(id, &by_support().because("changed their mind")).await.map(drop)
            }
            PastEvent::Hold(id, why) => {
                then.add_hold(id, &Origin::default().by("legal").because(*why)).await.map(drop)
            }
            PastEvent::Work => then.work_once().await.map(drop),
        }?;
    }
    Ok(())
}

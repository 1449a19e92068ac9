//! The pages in Chromium.

use anyhow::{Context, Result};
use oblivio::Receipt;
use oblivio_testkit::{Archive, Backend, Browser, Call, Mailpit, Project};
use serde_json::json;

use crate::fixture::{
    ANN, App, EXPORT, GUESTS, GUS, GUS_ERASED, HOUR, Layout, ORDERS_EXPORT, cut_off, without,
};
use crate::site::{Site, mail_through};

/// What a page must not have, beyond what [`Browser::inspect`] finds.
const FAULTS: &str = "[
    getComputedStyle(document.body).margin !== '0px' && 'it has no style',
    document.querySelector('meta[name=color-scheme]')?.content !== 'light dark' && 'it has no dark look',
    ...performance.getEntriesByType('resource').filter(it => !it.name.startsWith(location.origin)).map(it => it.name),
].filter(Boolean)";

/// Waits for the page with these words, and looks it over.
pub fn look(browser: &Browser, name: &str, words: &str) -> Result<()> {
    browser.sees(words)?;
    assert_eq!(browser.evaluate(FAULTS)?, json!([]), "{name}");
    browser.inspect(name)
}

#[test]
fn a_person_asks_confirms_cancels_asks_again_and_gets_the_receipt() -> Result<()> {
    let (Some(browser), Some(mailpit)) = (Browser::start()?, Mailpit::start()?) else {
        return Ok(());
    };
    let page = mail_through(&mailpit.url()) + "product = 'Notes'\ncontact = 'help@example.test'";
    let invoices = "CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users); INSERT INTO invoices VALUES (1, 1);";
    let rule = "invoices.user_id = { action = 'detach', retain_for = '7y', reason = 'tax law' }";
    let site = Site::of(
        App::extended(Layout::SQLITE, invoices, &(rule.to_owned() + &page))?,
        "serve --no-worker",
    )?;
    let open = |path: &str| browser.open(&format!("{}{path}", site.server.url));

    open("/delete-account")?;
    look(&browser, "ask", "Delete your Notes account")?;
    browser.press(&[Browser::TAB, ANN[0], Browser::ENTER].concat())?;
    look(&browser, "sent", "Check your mail")?;
    let link = site.link(&mailpit, 1)?;
    open(&link)?;
    look(&browser, "confirm", ANN[0])?;
    site.app.ensure_changed_as_by("")?;
    browser.click("Delete my account")?;
    look(&browser, "pending", "It will be deleted on")?;
    site.app.ensure_changed_as_by(&cut_off("1"))?;
    assert!(browser.url()?.ends_with(&site.link(&mailpit, 2)?));

    browser.click("Cancel, and keep my account")?;
    look(&browser, "cancelled", "The request is cancelled")?;
    site.app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")?;
    open(&link)?;
    look(&browser, "used", "This link no longer works")?;

    browser.click("Start again")?;
    browser.sees("email address")?;
    browser.press(&[Browser::TAB, ANN[0], Browser::ENTER].concat())?;
    open(&site.link(&mailpit, 3)?)?;
    browser.click("Delete my account")?;
    browser.sees("will be deleted")?;
    let case = site.link(&mailpit, 4)?;
    for (days, name, words) in
        [(15, "settling", "is being deleted"), (16, "closed", "1 record in invoices")]
    {
        site.app.work_after(days * 24 * HOUR)?;
        open(&case)?;
        look(&browser, name, words)?;
    }
    let url = browser
        .evaluate("[...document.links].find(it => it.innerText === 'Download the receipt').href")?;
    let receipt = Call::new("GET", url.as_str().context("no link")?).expect(200)?;
    let receipt =
        Receipt::verify(receipt.text.as_bytes(), &site.app.run("receipt key", 0)?.stdout)?;
    assert_eq!(receipt.tables["notes"].deleted, 2);
    site.app.ensure_changed_as_by(&format!("UPDATE invoices SET user_id = NULL; {}", without("1")))
}

/// Unfolds an action, gives its reason by keyboard, and sends it.
pub fn act(browser: &Browser, label: &str, reason: &str, outcome: &str) -> Result<()> {
    browser.click(label)?;
    browser.press(&[Browser::TAB, reason, Browser::ENTER].concat())?;
    browser.sees(outcome)
}

/// Searches by keyboard, and waits for the page with these words.
pub fn search(browser: &Browser, text: &str, words: &str) -> Result<()> {
    browser.evaluate("document.querySelector('[role=search] input').focus()")?;
    browser.press(&[text, Browser::ENTER].concat())?;
    browser.sees(words)
}

#[test]
fn staff_work_through_the_demos_console() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let demo = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    let demo = demo.serve("demo --serve")?;
    let key = demo.greeting["key"].as_str().context("it printed no key")?;
    let open = |path: &str| browser.open(&format!("{}/console{path}", demo.url));
    let standing =
        |id: u32| demo.call(&format!("/v1/subjects/{id}")).bearer(key).expect(200)?.json();

    open("")?;
    look(&browser, "sign-in", "API key")?;
    browser.press(&[key, Browser::ENTER].concat())?;
    look(&browser, "overview", "Needs attention")?;
    let first = browser.evaluate(
        "[...document.querySelector('.rows').querySelectorAll('strong')].map(it => it.innerText)",
    )?;
    assert_eq!(
        first,
        json!([
            "Something is left",
            "Blocked by the policy",
            "Under a legal hold",
            "Needs approval"
        ])
    );
    assert!(!browser.text()?.contains('@'));

    browser.click("Something is left")?;
    look(&browser, "case-residue", "mail_log.line")?;
    act(&browser, "Accept", "the log is rotated monthly", "It is accepted")?;
    open("")?;
    browser.click("Needs approval")?;
    browser.sees("The way forward")?;
    act(&browser, "Approve", "", "The case is approved")?;
    oblivio_testkit::eventually("the worker has erased it", || {
        Ok((standing(10)?["erased"] == true).then_some(()))
    })?;

    // The link that skips the bar, the logo, six links, and then the search.
    open("")?;
    browser.press(&[&Browser::TAB.repeat(9), "ann@example.test", Browser::ENTER].concat())?;
    browser.sees("Open a case")?;
    browser.click("Open a case")?;
    look(&browser, "account", "erased after 14 days")?;
    browser.click("See what deleting would do")?;
    browser.sees("Nothing was changed")?;
    browser.click("Also search for what would be left")?;
    look(&browser, "plan", "mail_log.line")?;
    browser.click("Back to the account")?;
    browser.sees("Open a case")?;
    act(&browser, "Export their data", "", "The export is on record")?;
    oblivio_testkit::eventually("the worker has made it", || {
        browser.open(&browser.url()?)?;
        Ok(browser.text()?.contains("Download the archive").then_some(()))
    })?;
    look(&browser, "export", "rows and")?;
    search(&browser, "ann@example.test", "Open a case")?;
    act(&browser, "Open a case", "asked by phone", "The case is open")?;
    look(&browser, "case-pending", "With the key demo")?;
    assert_eq!(standing(1)?["suspended"], true);
    act(&browser, "Cancel the case", "", "The case is cancelled")?;
    assert_eq!([&standing(1)?["suspended"], &standing(2)?["suspended"]], [false; 2]);

    browser.click("Holds")?;
    look(&browser, "holds", "Legal holds")?;
    browser.click("Since")?;
    look(&browser, "account-held", "kept for a court case")?;
    act(&browser, "Lift the hold", "", "The hold is lifted")?;
    assert_eq!(standing(7)?["held"], false);

    browser.click("Cases")?;
    look(&browser, "cases", "Need attention")?;
    browser.click("Report")?;
    look(&browser, "report", "On time")?;
    browser.click("Policy")?;
    browser.click("What the words mean")?;
    browser.click("invoices")?;
    look(&browser, "policy", "no rule reaches")?;
    browser.click("Map")?;
    look(&browser, "policy-map", "Each table hangs")?;
    let tones = browser.evaluate(
        "Object.fromEntries([...document.querySelectorAll('.map g')].map(it => [it.querySelector('title').textContent, it.querySelector('rect').classList[0]]))",
    )?;
    let tables = ["sessions", "invoices", "disputes", "stores.uploads"];
    assert_eq!(tables.map(|table| &tones[table]), ["delete", "retain", "block", "outside"]);
    browser.click("Receipts")?;
    look(&browser, "check-receipt", "Choose the receipt's file")?;
    search(&browser, "nobody@example.test", "Nothing found")?;
    look(&browser, "nothing-found", "Nothing found")?;
    open("/foo")?;
    look(&browser, "not-found", "Sign out")?;
    browser.click("Sign out")?;
    browser.sees("API key")?;
    open("/foo")?;
    look(&browser, "not-found-signed-out", "Not found")?;
    demo.stop().map(drop)
}

#[test]
fn times_are_the_readers_and_back_shows_what_is_so_now() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let setup = [GUESTS.0, "UPDATE users SET handle = '2' WHERE id = 3; UPDATE users SET created_at = '2024-01-01T23:30:00Z' WHERE id = 2;"].concat();
    let site = Site::start(Layout::SQLITE, &setup, GUESTS.1)?;
    browser.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Tokyo" }))?;
    browser.prefer_language("en-GB")?;
    browser.open(&format!("{}/console", site.server.url))?;
    browser.press(&[&site.key, Browser::ENTER].concat())?;
    browser.sees("Overview")?;
    search(&browser, GUS, "No account has this identifier")?;
    look(&browser, "guest", "Guest")?;
    search(&browser, "2", "2 matches")?;
    look(&browser, "matches", "b•••@example.test")?;
    browser.click("Account 2")?;
    browser.sees("2 Jan 2024, 08:30 GMT+9")?;

    act(&browser, "Suspend", "abuse", "The suspension is on record")?;
    browser.click("Holds")?;
    browser.sees("There are no holds")?;
    site.app.run("reinstate 2", 0)?;
    browser.evaluate("history.back()")?;
    browser.sees("not suspended by Oblivio")?;
    assert!(!browser.text()?.contains("The suspension is on record"));
    site.app.ensure_changed_as_by("")
}

#[test]
fn in_german_on_a_phone_a_person_gets_their_copy_and_a_guest_is_erased() -> Result<()> {
    let (Some(browser), Some(mailpit)) = (Browser::start()?, Mailpit::start()?) else {
        return Ok(());
    };
    let policy =
        [GUESTS.1, EXPORT, ORDERS_EXPORT, &mail_through(&mailpit.url()), "product = 'Notes'"]
            .concat();
    let site = Site::start(Layout::SQLITE, GUESTS.0, &policy)?;
    let (downloads, open) = (browser.save_downloads()?, |path: &str| {
        browser.open(&format!("{}{path}", site.server.url))
    });
    let see = |name: &str, words: &str| {
        look(&browser, &format!("de-{name}"), words).and_then(|()| browser.emulate(360, "light"))
    };
    let says = |number, words: &str| {
        let mail = mailpit.mail(number)?;
        anyhow::ensure!(mail["Text"].as_str().is_some_and(|it| it.contains(words)), "{mail}");
        Ok(())
    };
    browser.prefer_language("de-DE,de")?;

    open("/delete-account")?;
    see("ask", "löschen")?;
    browser.click("Kopie")?;
    see("ask-copy", "ZIP-Datei")?;
    browser.press(&[Browser::TAB, ANN[0], Browser::ENTER].concat())?;
    see("sent", "30 Minuten")?;
    open(&site.link(&mailpit, 1)?)?;
    see("confirm-copy", ANN[0])?;
    browser.click("Kopie")?;
    see("copy-pending", "wird erstellt")?;
    site.app.run("work --once", 0)?;
    open(&site.link(&mailpit, 2)?)?;
    see("copy-ready", "index.html")?;
    browser.click("herunterladen")?;
    let archive = oblivio_testkit::eventually("it is saved", || {
        Ok(Archive::open(downloads.join("data.zip")).ok())
    })?;
    assert_eq!(archive.column("notes", "body")?, json!(["a", "b"]));
    std::fs::write(downloads.join("index.html"), archive.text("index.html")?)?;
    browser.open(&format!("file://{}", downloads.join("index.html").display()))?;
    browser.sees("2 Datensätze")?;
    browser.inspect("de-copy-index")?;
    site.app.ensure_changed_as_by("")?;

    open("/delete-account")?;
    browser.press(&[Browser::TAB, GUS, Browser::ENTER].concat())?;
    open(&site.link(&mailpit, 3)?)?;
    see("confirm-guest", "14 Tage")?;
    browser.click("Daten löschen")?;
    see("pending-guest", "Zurückziehen und Daten behalten")?;
    says(4, "UTC")?;
    for days in [15, 16] {
        site.app.work_after(days * 24 * HOUR)?;
    }
    says(5, "orders: 1 Datensatz gelöscht")?;
    assert_eq!(mailpit.mail(5)?["To"][0]["Address"], GUS);
    open(&site.link(&mailpit, 5)?)?;
    see("closed-guest", "1 Datensatz gelöscht")?;
    site.app.ensure_changed_as_by(GUS_ERASED)
}

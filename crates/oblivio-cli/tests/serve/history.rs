//! An account's timeline, the list of holds, and receipts in the console.

use anyhow::Result;
use serde_json::json;

use crate::fixture::{ANN, EXPORT, Layout, on_both, without};
use crate::site::{Site, follow};

#[test]
fn an_account_has_one_timeline_until_it_is_erased() -> Result<()> {
    on_both(|layout| {
        let site = Site::start(layout, "", EXPORT)?;
        let account = site.find("1")?;
        let steps = ["suspend", "revoke", "reinstate", "hold", "lift", "export", "request"];
        for action in steps {
            site.press(&account, action, &format!("why {action}"))?;
        }
        site.press(&site.find("2")?, "revoke", "a stolen laptop")?;
        let case = site.app.json("status 1")?["case"].take();
        let case = format!("/console/cases/{}", case.as_str().unwrap_or_default());
        site.press(&case, "cancel", "why cancel")?.saying("href=\"/console/accounts/")?;

        let page = site.page(&account)?.saying(&case)?.lacking("laptop")?.text;
        let reasons = page.split("<blockquote>why ").skip(1).flat_map(|it| it.split('<').next());
        assert_eq!(Vec::from_iter(reasons), [&steps[..], &["cancel"]].concat());

        site.app.run("erase 1 --yes", 0)?;
        site.page(&site.find("1")?)?.saying(&case)?.lacking("why hold")?.lacking("why export")?;
        assert_eq!(site.app.connect_to_state()?.query("SELECT 1 FROM oblivio_actions")?.len(), 1);
        site.page(&site.find("2")?)?.saying("a stolen laptop")?;
        site.app.ensure_changed_as_by(&(without("1") + "DELETE FROM sessions WHERE user_id = 2"))
    })
}

#[test]
fn a_later_account_does_not_inherit_the_timeline_of_its_id() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.app.run("revoke 1 --reason burglary", 0)?;
    site.app.run("request 1 --reason moving", 0)?;
    site.app.run("cancel 1", 0)?;
    let newcomer =
        "INSERT INTO users VALUES (1, 'dee@example.test', 'dee', 'active', '2026-05-01')";
    site.app.db().execute(&(without("1") + newcomer))?;
    site.page(&site.find("1")?)?.lacking("burglary")?.lacking("moving").map(drop)
}

#[test]
fn holds_are_told_apart_without_naming_anyone_and_mark_their_cases() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let (ann, case) = (site.find("1")?, site.request(json!({ "subject": 1 }))?);
    site.page("/console/cases")?.lacking(">held<")?;
    site.press(&ann, "hold", &format!("{} sues", ANN[0]))?;
    site.press(&ann, "hold", "a tax audit")?.saying("2 legal holds")?;
    site.press(&site.find("2")?, "hold", "a chargeback")?;
    site.page("/console/cases")?.saying(">held<")?;
    site.page("/console/holds")?
        .saying("sues; a tax audit")?
        .saying("for 2 matters")?
        .saying(&case[..8])?
        .saying("a chargeback")?
        .lacking(ANN[0])?;
    site.page("/console/holds?skip=1")?.saying("a chargeback")?.lacking("sues")?;
    let lister = site.app.project.api_key("lister", "list")?;
    let list = site.server.call("/console/holds").bearer(&lister).expect(200)?;
    list.saying(&case[..8])?.lacking("audit")?.lacking("/console/holds/").map(drop)
}

#[test]
fn a_receipt_is_readable_and_a_changed_one_is_refused() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let case = site.app.json("erase 1 --yes")?["case"].take();
    let case = case.as_str().unwrap_or_default();
    site.api(&format!("/console/receipts/{case}")).expect(409)?.saying("settling")?;
    site.app.close()?;
    site.page(&format!("/console/receipts/{case}"))?
        .saying("The signature is good")?
        .saying("<code>notes</code></td><td class=\"number\">2<")?
        .saying("Backups")?;
    let signed = site.page(&format!("/console/cases/{case}/receipt"))?.text;
    let check = |text: &str| site.api("POST /console/receipts").form(&[("receipt", text)]);
    check(&format!(" {signed}\r\n\r\n")).expect(200)?.saying("The signature is good")?;
    for (text, why) in [
        (signed.replace("\"deleted\":2", "\"deleted\":3"), "the receipt was changed"),
        ("</textarea><i>".to_owned(), "not a receipt"),
    ] {
        check(&text).expect(422)?.saying(why)?.lacking("signature is good")?.lacking("<i>")?;
    }
    Ok(())
}

#[test]
fn an_earlier_date_of_receipt_is_recorded_and_shown_as_the_day_that_was_typed() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let account = site.find("1")?;
    let mut form = site.form(&account, "request", "a letter")?;
    site.request(json!({ "subject": 1 }))?;
    form.push(("received".to_owned(), "2024-11-20".to_owned()));
    site.page(&follow(site.send(&account, &form))?)?
        .lacking("nothing to change")?
        .saying("arrived on 2024-11-20")?
        .saying("<time datetime=\"2024-11-20\">20 Nov 2024<")?;
    site.page("/console/cases")?.saying("past its deadline").map(drop)
}

#[test]
fn a_hold_on_an_earlier_account_is_marked_and_a_refused_form_keeps_its_reason() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.app.run("hold add 1 --reason lawsuit", 0)?;
    let newcomer =
        "INSERT INTO users VALUES (1, 'dee@münchen.test', 'dee', 'active', '2099-05-01')";
    site.app.db().execute(&(without("1") + newcomer))?;
    let account = site.find("dee@xn--mnchen-3ya.test")?;
    site.page(&account)?.saying("older than this account")?;
    let stale = site.form(&account, "lift", "typed with care")?;
    site.app.run("hold add 1 --reason audit", 0)?;
    site.send(&account, &stale).expect(409)?.saying("value=\"typed with care\"")?;
    site.press(&account, "lift", "")?.lacking("lawsuit").map(drop)
}

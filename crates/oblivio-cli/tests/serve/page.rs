//! `/delete-account` and its mails, apart from how it looks.

use anyhow::Result;
use oblivio_testkit::{Call, Mailpit, eventually};
use serde_json::{Value, json};

use crate::fixture::{ANN, App, HOUR, Layout, cut_off, on_both, without};
use crate::site::{DISPUTES, Site, follow, mail_through};

fn ask(site: &Site, address: &str) -> Call {
    site.server.call("POST /delete-account").form(&[("email", address)])
}

fn post(site: &Site, path: &str) -> Call {
    site.server.call(&format!("POST {path}")).form(&[])
}

/// To whom mail went. The server sends all that it owes before it ends.
fn recipients(site: Site, mailpit: &Mailpit) -> Result<Vec<Value>> {
    let log = site.server.stop()?;
    assert!(!log.says("example.test") && !log.says(ANN[1]), "{log}");
    let mut all: Vec<_> =
        mailpit.mails()?.iter().map(|mail| mail["To"][0]["Address"].clone()).collect();
    all.sort_by_key(Value::to_string);
    Ok(all)
}

#[test]
fn any_address_gets_the_same_answer_and_only_an_accounts_gets_mail() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let setup =
        "UPDATE users SET email = 'Bob@Example.test', handle = 'handle@example.test' WHERE id = 2;";
    let site = Site::start(Layout::SQLITE, setup, &mail_through(&mailpit.url()))?;
    site.app.run("erase 3 --yes", 0)?;
    let rows = site.app.db().contents()?;
    let answer = ask(&site, "nobody@example.test").expect(200)?.text;
    for address in
        [" bob@EXAMPLE.test ", "cyd@example.test", "handle@example.test", "%@example.test"]
    {
        assert_eq!(
            ask(&site, address).header("x-forwarded-host", "other.test").expect(200)?.text,
            answer
        );
    }
    for mistyped in [
        "",
        "ann",
        "ann@example.test\r\nBcc: x@example.test",
        "ann@example.test, x@example.test",
        "\"><b>x",
    ] {
        assert!(
            !ask(&site, mistyped).expect(400)?.saying("not an email address")?.text.contains("<b>")
        );
    }
    assert!(site.link(&mailpit, 1)?.starts_with("/delete-account/confirm/"));
    site.app.db().contents()?.ensure_same_as(&rows)?;
    assert_eq!(recipients(site, &mailpit)?, ["Bob@Example.test"]);
    Ok(())
}

#[test]
fn a_link_changes_nothing_until_it_is_confirmed_and_each_tap_leads_to_one_case() -> Result<()> {
    on_both(|layout| {
        let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
        let site = Site::start(layout, "", &mail_through(&mailpit.url()))?;
        ask(&site, ANN[0]).expect(200)?;
        let link = site.link(&mailpit, 1)?;
        site.app.ensure_untouched_by(|| {
            for method in ["GET", "HEAD", "GET"] {
                site.server.call(&format!("{method} {link}")).expect(200)?;
            }
            post(&site, &link).header("origin", "https://other.test").expect(403)?;
            post(&site, &link)
                .header("sec-fetch-site", "cross-site")
                .expect(403)?
                .saying("another site")?;
            post(&site, &format!("{link}0")).expect(410).map(drop)
        })?;
        let token = link.rsplit('/').next().unwrap_or_default();
        let state = format!("{:?}", site.app.state_contents()?).to_lowercase();
        assert!(!state.contains(token) && !state.contains(ANN[0]));

        let pages = std::thread::scope(|scope| {
            [(); 4]
                .map(|()| scope.spawn(|| follow(post(&site, &link)).unwrap()))
                .map(|it| it.join().unwrap())
        });
        site.app.ensure_changed_as_by(&cut_off("1"))?;
        let page = site.link(&mailpit, 2)?;
        assert!(pages.iter().chain([&follow(site.server.call(&link))?]).all(|it| *it == page));
        site.server.call(&format!("{page}/receipt")).expect(404)?;
        site.server.call(&format!("{page}/cancel")).expect(405)?;
        post(&site, &format!("{page}/cancel")).header("origin", "null").expect(403)?;

        site.app.work_after(15 * 24 * HOUR)?;
        assert_eq!(follow(post(&site, &format!("{page}/cancel")))?, page);
        site.server.call(&page).expect(200)?.saying("too late to cancel")?;
        site.app.ensure_changed_as_by(&without("1"))?;
        let log = site.server.stop()?;
        assert!(!log.says(token) && !log.says(&page), "{log}");
        Ok(())
    })
}

#[test]
fn a_link_ends_with_its_time_its_address_and_its_account() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = Site::start(Layout::SQLITE, "", &mail_through(&mailpit.url()))?;
    let changes = [
        ("ann@example.test", "UPDATE users SET email = 'new@example.test' WHERE id = 1"),
        ("bob@example.test", "UPDATE users SET created_at = '2026-05-01' WHERE id = 2"),
    ];
    for (number, (address, change)) in (1..).zip(changes) {
        ask(&site, address).expect(200)?;
        let link = site.link(&mailpit, number)?;
        site.app.db().execute(change)?;
        post(&site, &link).expect(410)?;
    }
    site.app.ensure_changed_as_by(&changes.map(|(_, change)| change).join(";"))?;

    let site =
        Site::start(Layout::SQLITE, "", &(mail_through(&mailpit.url()) + "link_lifetime = '1s'"))?;
    ask(&site, ANN[0]).expect(200)?;
    let link = site.link(&mailpit, 3)?;
    eventually("the link has expired", || {
        Ok((site.server.call(&link).send()?.status == 410).then_some(()))
    })?;
    post(&site, &link).expect(410)?;
    site.app.ensure_changed_as_by("")
}

#[test]
fn it_says_what_the_person_can_mend_and_nothing_of_a_hold() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = Site::start(
        Layout::SQLITE,
        DISPUTES.0,
        &(DISPUTES.1.to_owned() + &mail_through(&mailpit.url())),
    )?;
    ask(&site, "cyd@example.test").expect(200)?;
    post(&site, &site.link(&mailpit, 1)?).expect(409)?.saying("a dispute is open")?;

    site.app.run("hold add 1 --reason subpoena", 0)?;
    let case =
        site.request(json!({ "subject": "1", "window": "0s", "reason": "a note for staff" }))?;
    site.app.run("work --once", 0)?;
    ask(&site, ANN[0]).expect(200)?;
    let link = site.link(&mailpit, 2)?;
    site.server.call(&link).expect(200)?.saying("Show the request")?;
    let page = follow(site.server.call(&format!("POST {link}")).form(&[("only_show", "true")]))?;
    let page = site.server.call(&page).expect(200)?.saying(&case)?;
    assert!(
        !["subpoena", "hold", "a note for staff"].iter().any(|word| page.text.contains(word)),
        "{page}"
    );
    site.app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn an_address_of_several_accounts_gets_no_link() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let site = Site::start(
        Layout::SQLITE,
        "UPDATE users SET email = 'ANN@example.test' WHERE id = 2;",
        &mail_through(&mailpit.url()),
    )?;
    ask(&site, ANN[0]).expect(200)?;
    let text = mailpit.mail(1)?["Text"].to_string();
    assert!(text.contains("More than one account") && !text.contains("https://"), "{text}");
    Ok(())
}

#[test]
fn mails_are_limited_by_address_and_tries_by_client() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let app = App::extended(
        Layout::SQLITE,
        "",
        &(mail_through(&mailpit.url()) + "per_address = 2\nper_client = 4"),
    )?;
    app.edit_policy("[serve]", "[serve]\nproxies = ['127.0.0.0/8']")?;
    let site = Site::of(app, "serve --no-worker")?;
    let from = |client: &str, address: &str| ask(&site, address).header("x-forwarded-for", client);
    for address in
        ["ann@example.test", "ANN@example.test", "Ann@example.test", "nobody@example.test"]
    {
        from("192.0.2.1", address).expect(200)?;
    }
    let limited =
        from("192.0.2.9, 192.0.2.1", "cyd@example.test").expect(429)?.saying("Too many tries")?;
    assert!(limited.header("retry-after").is_some());
    from("192.0.2.2", "ann@example.test").expect(200)?;
    from("192.0.2.2", "bob@example.test").expect(200)?;
    assert_eq!(
        recipients(site, &mailpit)?,
        ["ann@example.test", "ann@example.test", "bob@example.test"]
    );
    Ok(())
}

#[test]
fn a_team_sets_the_words_which_stay_text() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let page = r#"product = "Nøtes <i>\r\nBcc: x@example.test"
        contact = "javascript:alert(1)"
        wording.heading = "Leaving {product}?"
        wording.intro = "You have {window}.\n\nWe keep <b>invoices</b>."
        wording.sent = "On its way."
        wording.confirm = "Sure?"
        wording.mail_subject = "Tschüss, {product}"
        wording.mail_text = "Within {link_lifetime}: {link}""#;
    let site = Site::start(Layout::SQLITE, "", &(mail_through(&mailpit.url()) + page))?;
    let form = site
        .server
        .call("/delete-account")
        .expect(200)?
        .saying("Leaving Nøtes")?
        .saying("<p>You have 14 days.</p>")?;
    assert!(
        !["<i>", "<b>", "href=\"javascript"].iter().any(|markup| form.text.contains(markup)),
        "{form}"
    );
    ask(&site, ANN[0]).expect(200)?.saying("On its way.")?;
    site.server.call(&site.link(&mailpit, 1)?).expect(200)?.saying("Sure?")?;
    let mail = mailpit.mail(1)?;
    assert_eq!(
        json!([mail["Subject"], mail["Bcc"]]),
        json!(["Tschüss, Nøtes <i>  Bcc: x@example.test", []])
    );
    assert!(mail["Text"].to_string().contains("Within 30 minutes: https://"), "{mail}");
    Ok(())
}

#[test]
fn mail_that_cannot_go_is_logged_and_a_page_with_no_mail_says_so() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    for (url, cause) in [
        (mailpit.url().replace("mail-password", "wrong"), "answered 535"),
        (mailpit.url() + "?tls=required", "lacks STARTTLS"),
    ] {
        let site = Site::start(Layout::SQLITE, "", &mail_through(&url))?;
        ask(&site, ANN[0]).expect(200)?;
        let log = site.server.stop()?;
        assert!(log.says(cause) && !log.says(ANN[0]) && !log.says("wrong"), "{log}");
    }
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.server.call("/delete-account").expect(200)?.saying("cannot send mail yet")?;
    ask(&site, ANN[0]).expect(503).map(drop)
}

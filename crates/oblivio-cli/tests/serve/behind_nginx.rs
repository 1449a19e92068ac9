//! The pages as they are deployed: in Chromium, behind nginx with TLS, on a database server, with a
//! tombstone and a provider that fails.

use anyhow::{Result, ensure};
use oblivio_testkit::fakes::{Fake, Rest};
use oblivio_testkit::{Browser, Mailpit, Nginx, repository_path};
use serde_json::json;

use crate::browser::{act, look, search};
use crate::fixture::{ANN, App, HOUR, Layout, on};
use crate::site::{Site, mail_through};

const TOMBSTONE: &str =
    "set = { email = 'gone@example.test', status = 'gone' }\nclear = ['handle']";
const ERASED: &str = "
    UPDATE users SET email = 'gone@example.test', status = 'gone', handle = NULL WHERE id = 1;
    DELETE FROM notes WHERE user_id = 1; DELETE FROM sessions WHERE user_id = 1;";

/// The recipe's own file, with the public page at `localhost` and the console at `127.0.0.1`.
fn proxy(site: &Site) -> Result<Option<Nginx>> {
    let read = |name| std::fs::read_to_string(repository_path("examples/nginx").join(name));
    Nginx::start_with_certificate(|port| {
        let pages = read("pages.conf")?
            .replace("127.0.0.1:8080", site.server.url.trim_start_matches("http://"))
            .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
            .replace("privacy.example.com", "localhost")
            .replace("console.example.com", "127.0.0.1")
            .replace("10.0.0.0/8", "127.0.0.1");
        Ok(vec![("nginx.conf", read("nginx.conf")?), ("site.conf", pages)])
    })
}

#[test]
fn a_deletion_goes_from_the_public_page_past_a_failing_provider_to_its_receipt() -> Result<()> {
    on(&[Layout::POSTGRES, Layout::MYSQL], |layout| {
        let (Some(browser), Some(mailpit)) = (Browser::start()?, Mailpit::start()?) else {
            return Ok(());
        };
        let provider = Fake::start(Rest::default())?;
        ["1", "2", "3"].into_iter().for_each(|id| provider.state().add_user(id));
        let policy = format!(
            "[providers.sign_in]\nkind = 'rest'\nurl = '{}'\nkey = '{}'\nid = '{{users.id}}'
             exists = {{ path = '/auth/user/{{id}}', blocked = {{ status = 'suspended' }} }}\n{}",
            provider.url("/v1"),
            Rest::KEY,
            mail_through(&mailpit.url()).replace("[mail]", "proxies = ['127.0.0.1']\n[mail]")
        );
        let app = App::extended(layout, "", &policy)?;
        app.edit_policy("[subject]", &format!("[subject]\n{TOMBSTONE}"))?;
        let site = Site::of(app, "serve --no-worker")?;
        let Some(nginx) = proxy(&site)? else { return Ok(()) };
        let staff = nginx.url("").replace("http:", "https:");
        let public = staff.replace("127.0.0.1", "localhost");
        browser.devtools("Security.setIgnoreCertificateErrors", json!({ "ignore": true }))?;

        for hidden in ["/console", "/v1/deletions", "/delete-account/..%2Fconsole"] {
            browser.open(&format!("{public}{hidden}"))?;
            browser.sees("404 Not Found")?;
        }
        browser.open(&format!("{public}/delete-account"))?;
        browser.press(&[Browser::TAB, ANN[0], Browser::ENTER].concat())?;
        browser.open(&(public.clone() + &site.link(&mailpit, 1)?))?;
        provider.fail_with(503);
        browser.click("Delete my account")?;
        browser.sees("Your account will be deleted")?;
        let own_page = browser.url()?;
        ensure!(own_page.starts_with(&public), "{own_page}");

        browser.open(&staff)?;
        browser.press(&[&site.key, Browser::ENTER].concat())?;
        browser.sees("1 case in need of attention")?;
        let cookies = browser.devtools("Network.getAllCookies", json!({}))?;
        assert_eq!(cookies["cookies"][0]["secure"], true, "{cookies}");
        browser.click("A step failed")?;
        browser.sees("providers.sign_in")?;
        look(&browser, "case-failed", "not yet suspended")?;
        let case_page = browser.url()?;

        provider.mend();
        site.app.run("work --once", 0)?;
        assert!(provider.state().users["1"].is_suspended);
        search(&browser, ANN[1], "The account is suspended.")?;
        act(&browser, "Revoke sessions", "to be sure", "The revoke is on record")?;

        provider.fail_with(503);
        site.app.work_after(15 * 24 * HOUR)?;
        browser.open(&own_page)?;
        ensure!(!browser.text()?.contains("is deleted"), "{}", browser.text()?);
        browser.open(&case_page)?;
        browser.sees("A step failed")?;

        provider.mend();
        for days in [16, 17] {
            site.app.work_after(days * 24 * HOUR)?;
        }
        browser.open(&case_page)?;
        browser.click("Read the receipt")?;
        look(&browser, "receipt", "The signature is good")?;
        browser.sees("providers.sign_in")?;
        search(&browser, "1", "The account is erased.")?;
        browser.open(&own_page)?;
        browser.sees("Your account is deleted")?;
        let users = provider.state().users.clone();
        assert_eq!(Vec::from_iter(users.keys()), ["2", "3"]);
        assert!(users.values().all(|user| !user.is_suspended && user.sessions == 1));
        site.app.ensure_changed_as_by(ERASED)
    })
}

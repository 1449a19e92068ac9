//! How the mail server is reached.

use anyhow::Result;
use oblivio_testkit::{Mailpit, Output};

use crate::fixture::{ANN, App, Layout};
use crate::site::{PUBLIC_URL, Site, mail_through};

/// Has one mail sent through the server of `policy`, and gives the log.
fn send(policy: &str, trusted: Option<&Mailpit>) -> Result<Output> {
    let mut app = App::extended(Layout::SQLITE, "", policy)?;
    if let Some(mailpit) = trusted {
        app.project.set_env("SSL_CERT_FILE", mailpit.certificate().to_string_lossy());
    }
    let site = Site::of(app, "serve --no-worker")?;
    site.server.call("POST /delete-account").form(&[("email", ANN[0])]).expect(200)?;
    site.server.stop()
}

/// Only on Linux does `SSL_CERT_FILE` say whom to trust.
#[cfg(target_os = "linux")]
#[test]
fn it_signs_in_under_starttls_and_smtps_and_only_at_a_server_that_it_trusts() -> Result<()> {
    for (scheme, option) in [("smtp", "?tls=required"), ("smtps", "")] {
        let Some(mailpit) = Mailpit::start_with_tls(scheme == "smtps")? else { return Ok(()) };
        let by_address = mailpit.url().replacen("smtp", scheme, 1) + option;
        let url = by_address.replace("127.0.0.1", "localhost").replace('-', "%2D");
        for (url, trusted, cause) in [
            (&url, None, "certificate is not trusted"),
            (&by_address, Some(&mailpit), "for another name"),
            (&url.replace("password", "wrong"), Some(&mailpit), "answered 535"),
        ] {
            let log = send(&mail_through(url), trusted)?;
            assert!(log.says(cause) && mailpit.mails()?.is_empty(), "{log}");
        }
        let log = send(&mail_through(&url), Some(&mailpit))?;
        assert!(!log.says("not sent"), "{log}");
        assert_eq!(mailpit.mail(1)?["To"][0]["Address"], ANN[0]);
    }
    Ok(())
}

#[test]
fn it_greets_with_a_name_that_relays_take() -> Result<()> {
    let Some(mailpit) = Mailpit::start()? else { return Ok(()) };
    let usual = mail_through(&mailpit.url());
    for (policy, name) in [
        (usual.clone(), "privacy.example.test"),
        (usual.replace(PUBLIC_URL, "http://127.0.0.1:8080"), "example.test"),
        (mail_through(&(mailpit.url() + "/out.example.test")), "out.example.test"),
    ] {
        send(&policy, None)?;
        let received = mailpit.received()?;
        assert!(received.starts_with(&format!("from {name} ")), "{received}");
    }
    Ok(())
}

/// `check` connects to no mail server.
#[test]
fn a_url_that_cannot_be_followed_as_it_is_written_is_refused() -> Result<()> {
    for (url, cause) in [
        ("smtp://user:hunter2@localhost?secure=true", "the option `secure`"),
        ("smtp://user:hunter2@localhost?tls=none&ssl=true", "the option `ssl`"),
        ("smtp://user:hunter2@localhost?tls=none&tls=required", "`tls` twice"),
        ("smtp://user:hunter2@localhost?tls=true", "takes `required`"),
        ("smtps://user:hunter2@localhost?tls=none", "always uses TLS"),
        ("smtp://hunter2@localhost", "both a user and a password"),
        ("smtp://localhost:25?hunter2@localhost", "percent-encoded"),
        ("smtp://localhost:25#hunter2@localhost", "percent-encoded"),
        ("smtp://user:hunter2@192.0.2.1?tls=none", "in the clear"),
        ("smtp://user:hunter2@[2001:db8::1]?tls=none", "in the clear"),
    ] {
        let app = App::extended(Layout::SQLITE, "", &mail_through(url))?;
        assert!(!app.run_saying("check --offline", 2, cause)?.says("hunter2"), "{url}");
    }
    Ok(())
}

//! The deletion page's mails. They are written after the answer, which therefore says nothing of
//! whether an address has an account, not even by how long it takes.

use std::sync::Arc;

use jiff::Timestamp;
use oblivio::AccountRef;
use oblivio::server::{FindBy, LINK};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};

use super::public::Brand;
use super::words::When;
use crate::app::{App, Shared};

pub(super) const PURPOSE: &str = "a mailed link";

/// What a mailed link stands for.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    pub account: AccountRef,
    /// As the account spells it.
    pub address: String,
}

/// Looks `address` up, and mails it a link if one account has it.
pub(super) fn send_link(app: &Shared, address: String) -> Result<()> {
    let mailer =
        app.mailer.as_ref().ok_or_else(|| Problem::unavailable("the policy has no [mail]"))?;
    let place = Arc::clone(&mailer.queue).try_acquire_owned();
    let place = place.map_err(|_| Problem::unavailable("too many mails are waiting to be sent"))?;
    let app = Arc::clone(app);
    app.tasks.clone().spawn(async move {
        if let Err(problem) = look_up(&app, &address).await {
            app.metrics.count_mail("failed");
            app.warn(format!("a link for the deletion page was not sent: {}", problem.detail));
        }
        drop(place);
    });
    Ok(())
}

async fn look_up(app: &App, address: &str) -> Result<()> {
    let Some(mailer) = &app.mailer else { return Ok(()) };
    let turn = mailer.lookups.acquire().await;
    let mut found = app.state.find_accounts(address, FindBy::Email).await?;
    drop(turn);
    let Some((account, address)) = found.pop() else { return Ok(()) };
    // By the stored spelling, so that no other way to write it gets an allowance of its own.
    if app.limits.mail.take(address.trim().to_lowercase()).is_err() {
        app.metrics.count_mail("limited");
        return Ok(());
    }
    let (brand, page) = (Brand::of(app), &app.policy.page);
    let subject = page.wording.mail_subject.as_deref().map(|text| brand.fill(text));
    let subject = subject.unwrap_or_else(|| format!("Deleting your {}", brand.account));
    if !found.is_empty() {
        let text = format!(
            "Someone asked to delete the {} that has this address.\n\n\
             More than one account has it, so we cannot tell which is meant, and nothing was changed. \
             Please delete the account from its own settings, or ask for help.\n",
            brand.account
        );
        send(app, &address, &subject, text + &brand.signature()).await;
        return Ok(());
    }
    let link = Link { account, address };
    let token = app.state.issue_ticket(PURPOSE, &link, page.link_lifetime.end(app.now())).await?;
    let text = page.wording.mail_text.as_deref().map(|text| brand.fill(text)).unwrap_or_else(|| {
        format!(
            "Someone asked to delete your {}. If that was you, open this link to go on:\n\n{LINK}\n\n\
             It works once, for {}. Nothing changes until you confirm on that page.\n\n\
             If it was not you, ignore this mail, and your account stays as it is.\n{}",
            brand.account, brand.link_lifetime, brand.signature()
        )
    });
    send(
        app,
        &link.address,
        &subject,
        text.replace(LINK, &url(app, &format!("/delete-account/confirm/{token}"))),
    )
    .await;
    Ok(())
}

/// Mails the address of the case's page, since the person's browser may not keep it.
pub(super) fn acknowledge(app: &Shared, address: String, path: &str, due: Timestamp) {
    let (app, brand) = (Arc::clone(app), Brand::of(app));
    let subject = format!("Your {} will be deleted", brand.account);
    let news = match due > app.now() {
        true => format!(
            "is due to be deleted on {}. Until then you can cancel.",
            When::new(due, due).text
        ),
        false => "will be deleted as soon as possible.".to_owned(),
    };
    let text = format!(
        "We have your request. Your {} {news}\n\n\
         This page shows how far it is, and in the end has your receipt:\n\n{}\n\n\
         Keep this mail to yourself: the link is all it takes to open that page.\n{}",
        brand.account,
        url(&app, path),
        brand.signature()
    );
    app.tasks.clone().spawn(async move { send(&app, &address, &subject, text).await });
}

/// Never from the request's `Host`, which is the sender's to choose.
fn url(app: &App, path: &str) -> String {
    format!("{}{path}", app.settings.url.as_deref().unwrap_or_default())
}

async fn send(app: &App, address: &str, subject: &str, text: String) {
    let Some(mailer) = &app.mailer else { return };
    let sent = mailer.send(address, subject, &text).await;
    app.metrics.count_mail(if sent.is_ok() { "sent" } else { "failed" });
    sent.unwrap_or_else(|why| app.warn(format!("a mail of the deletion page was not sent: {why}")));
}

//! The deletion page's mails. They are written after the answer, which therefore says nothing of
//! whether an address has an account, not even by how long it takes.

use std::sync::Arc;

use jiff::Timestamp;
use oblivio::AccountRef;
use oblivio::server::{FindBy, LINK};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};

use super::locale::Locale;
use crate::app::App;

pub(super) const PURPOSE: &str = "a mailed link";

/// What a mailed link stands for.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    /// `None` for a guest.
    pub account: Option<AccountRef>,
    /// As the account spells it.
    pub address: String,
    #[serde(default)]
    pub is_for_copy: bool,
}

/// Looks `address` up, and mails it a link if one account or a guest has it.
pub(super) fn send_link(t: Locale, address: String, is_for_copy: bool) -> Result<()> {
    let mailer =
        t.app.mailer.as_ref().ok_or_else(|| Problem::unavailable("the policy has no [mail]"))?;
    let place = Arc::clone(&mailer.queue).try_acquire_owned();
    let place = place.map_err(|_| Problem::unavailable("too many mails are waiting to be sent"))?;
    t.app.tasks.clone().spawn(async move {
        if let Err(problem) = look_up(t.clone(), &address, is_for_copy).await {
            t.app.metrics.count_mail("failed");
            t.app.warn(format!("a link for the deletion page was not sent: {}", problem.detail));
        }
        drop(place);
    });
    Ok(())
}

/// Each account that has the address, with its own spelling of it. If there is none, the guest.
async fn holders(app: &App, address: &str) -> Result<Vec<(Option<AccountRef>, String)>> {
    let accounts = app.state.find_accounts(address, FindBy::Email).await?;
    if !accounts.is_empty() || !app.policy.has_guests {
        return Ok(accounts
            .into_iter()
            .map(|(account, address)| (Some(account), address))
            .collect());
    }
    // A mail server may take another spelling for another mailbox, so the link goes to the one that is compared.
    let address = oblivio::server::fold(address);
    Ok(Vec::from_iter(app.state.find_guest(&address).await?.map(|_| (None, address))))
}

async fn look_up(t: Locale, address: &str, is_for_copy: bool) -> Result<()> {
    let app = &t.app.clone();
    let Some(mailer) = &app.mailer else { return Ok(()) };
    let turn = mailer.lookups.acquire().await;
    let mut found = holders(app, address).await?;
    drop(turn);
    let Some((account, address)) = found.pop() else { return Ok(()) };
    // By the stored spelling, so that no other way to write it gets an allowance of its own.
    if app.limits.mail.take(address.trim().to_lowercase()).is_err() {
        app.metrics.count_mail("limited");
        return Ok(());
    }
    let (t, page) = (&t.for_guest(account.is_none()), &app.policy.page);
    let kind = if is_for_copy { "mail-copy-link" } else { "mail-link" };
    let (subject, text) = (format!("{kind}-subject"), format!("{kind}-text"));
    let wording = |id: &str, own| t.wording(id, own).filter(|_| !is_for_copy);
    let subject = wording(&subject, &page.wording.mail_subject).unwrap_or_else(|| t.say(&subject));
    if !found.is_empty() {
        send(t, &address, &subject, &signed(t, &[t.say("mail-ambiguous-text")])).await;
        return Ok(());
    }
    let link = Link { account, address, is_for_copy };
    let token = app.state.issue_ticket(PURPOSE, &link, page.link_lifetime.end(app.now())).await?;
    let url = t.url(&format!("/delete-account/confirm/{token}"));
    let text = match wording(&text, &page.wording.mail_text) {
        Some(own) => own.replace(LINK, &url),
        None => signed(t, &[t.say_with(&text, [("link", url.into())])]),
    };
    send(t, &link.address, &subject, &text).await;
    Ok(())
}

/// Mails the address of the case's page, since the person's browser may not keep it.
pub(super) fn acknowledge(t: Locale, address: String, path: &str, due: Timestamp) {
    let news = t.say_at(
        if due > t.app.now() { "mail-accepted-due" } else { "mail-accepted-at-once" },
        &due,
    );
    let text =
        signed(&t, &[news, t.say_with("mail-accepted-text", [("link", t.url(path).into())])]);
    t.app
        .tasks
        .clone()
        .spawn(async move { send(&t, &address, &t.say("mail-accepted-subject"), &text).await });
}

/// The paragraphs of a mail, and then where to get help.
pub(super) fn signed(t: &Locale, paragraphs: &[String]) -> String {
    let help = t
        .app
        .policy
        .page
        .contact
        .iter()
        .map(|it| t.say_with("mail-help", [("contact", it.into())]));
    Vec::from_iter(paragraphs.iter().cloned().chain(help)).join("\n\n") + "\n"
}

/// Returns whether the mail server has taken it.
pub(super) async fn send(
    Locale { app, .. }: &Locale,
    address: &str,
    subject: &str,
    text: &str,
) -> bool {
    let Some(mailer) = &app.mailer else { return false };
    let sent = mailer.send(address, subject, text).await;
    app.metrics.count_mail(if sent.is_ok() { "sent" } else { "failed" });
    sent.inspect_err(|why| app.warn(format!("a mail of the deletion page was not sent: {why}")))
        .is_ok()
}

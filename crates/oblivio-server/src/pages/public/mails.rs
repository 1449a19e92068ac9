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
use crate::pages::addresses::spellings;

pub(super) const PURPOSE: &str = "a mailed link";

/// What a mailed link stands for.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Ticket {
    Unused(Link),
    /// From then on it only leads to the page of its request.
    Used {
        path: String,
        case: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    /// `None` for a guest.
    pub account: Option<AccountRef>,
    /// As the account spells it.
    pub address: String,
    #[serde(default)]
    pub is_for_copy: bool,
    pub issued_at: Option<Timestamp>,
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
    let (spellings, mut accounts) = (spellings(address), Vec::new());
    for spelling in &spellings {
        for (account, address) in app.state.find_accounts(spelling, FindBy::Email).await? {
            if accounts
                .iter()
                .all(|(known, _): &(Option<AccountRef>, _)| known.as_ref() != Some(&account))
            {
                accounts.push((Some(account), address));
            }
        }
    }
    if !accounts.is_empty() || !app.policy.has_guests {
        return Ok(accounts);
    }
    // A mail server may take another letter case for another mailbox, so the link goes to the one that is compared.
    for address in spellings.iter().map(|it| oblivio::server::fold(it)) {
        if app.state.find_guest(&address).await?.is_some() {
            return Ok(vec![(None, address)]);
        }
    }
    Ok(Vec::new())
}

async fn look_up(t: Locale, address: &str, is_for_copy: bool) -> Result<()> {
    let app = &t.app.clone();
    let Some(mailer) = &app.mailer else { return Ok(()) };
    let turn = mailer.lookups.acquire().await;
    let mut found = holders(app, address).await?;
    drop(turn);
    let Some((account, address)) = found.pop() else { return Ok(()) };
    // By the stored spelling, so that no other way to write it gets an allowance of its own.
    let mailbox = address.trim().to_lowercase();
    if !app.limits.take_mail(&mailbox) {
        app.metrics.count_mail("limited");
        return Ok(());
    }
    let link = Link { account, address, is_for_copy, issued_at: Some(app.now()) };
    let is_sent = write_link(t, link, !found.is_empty()).await;
    if !matches!(is_sent, Ok(true)) {
        app.limits.give_back_mail(&mailbox);
    }
    is_sent.map(drop)
}

/// Returns whether the mail server has taken the mail.
async fn write_link(t: Locale, link: Link, is_ambiguous: bool) -> Result<bool> {
    let t = &t.for_guest(link.account.is_none());
    let (app, page) = (&t.app, &t.app.policy.page);
    let kind = if link.is_for_copy { "mail-copy-link" } else { "mail-link" };
    let (subject, text) = (format!("{kind}-subject"), format!("{kind}-text"));
    let wording = |id: &str, own| t.wording(id, own).filter(|_| !link.is_for_copy);
    let subject = wording(&subject, &page.wording.mail_subject).unwrap_or_else(|| t.say(&subject));
    if is_ambiguous {
        return Ok(
            send(t, &link.address, &subject, &signed(t, &[t.say("mail-ambiguous-text")])).await
        );
    }
    let token = app.state.issue_ticket(PURPOSE, &link, page.link_lifetime.end(app.now())).await?;
    let url = t.url(&format!("/delete-account/confirm/{token}"));
    let text = match wording(&text, &page.wording.mail_text) {
        Some(own) => own.replace(LINK, &url),
        None => signed(t, &[t.say_with(&text, [("link", url.into())])]),
    };
    Ok(send(t, &link.address, &subject, &text).await)
}

/// A subject that tells one request's mails from another's.
pub(super) fn subject(t: &Locale, id: &str, request: &str) -> String {
    format!("{} ({})", t.say(id), request.get(..8).unwrap_or(request))
}

/// Mails the address of the case's page, since the person's browser may not keep it.
pub(super) fn acknowledge(t: Locale, address: String, (case, path): (&str, &str), due: Timestamp) {
    let subject = subject(&t, "mail-accepted-subject", case);
    let news = t.say_at(
        if due > t.app.now() { "mail-accepted-due" } else { "mail-accepted-at-once" },
        &due,
    );
    let text =
        signed(&t, &[news, t.say_with("mail-accepted-text", [("link", t.url(path).into())])]);
    t.app.tasks.clone().spawn(async move { send(&t, &address, &subject, &text).await });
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
    *mailer.failure.lock().await = sent.clone().err();
    app.metrics.count_mail(if sent.is_ok() { "sent" } else { "failed" });
    sent.inspect_err(|why| app.warn(format!("a mail of the deletion page was not sent: {why}")))
        .is_ok()
}

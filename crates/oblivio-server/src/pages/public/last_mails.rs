//! The mails that say a request is done. The state keeps each one's address until it is sent.

use std::time::Duration;

use oblivio::server::DueMail;
use oblivio::{RequestKind, Whom};
use oblivio_http::Result;

use super::locale::Locale;
use super::receipt::ReceiptText;
use super::{RequestPage, mails};
use crate::app::Shared;

const BETWEEN_LOOKS: Duration = Duration::from_secs(2);

/// Sends each as it comes due. It never returns.
pub(crate) async fn send_last_mails(app: &Shared) {
    if app.mailer.is_none() {
        return std::future::pending().await;
    }
    loop {
        match send_next(app).await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(problem) => app
                .token_check
                .warn_throttled(format!("a last mail was not sent: {}", problem.detail)),
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

/// Returns whether one was due. One that fails comes again later.
async fn send_next(app: &Shared) -> Result<bool> {
    let Some(mail) = app.state.take_mail().await? else { return Ok(false) };
    let t = Locale::named(app, mail.to.language.as_deref());
    let is_finished = match mail.kind {
        RequestKind::Export => send_download(&t, &mail).await?,
        _ => send_receipt(t, &mail).await?,
    };
    if is_finished {
        app.state.forget_mail(&mail).await?;
    }
    Ok(true)
}

async fn send_download(t: &Locale, mail: &DueMail) -> Result<bool> {
    let Some(until) = t.app.oblivio.export_status(&mail.request).await?.expires_at else {
        return Ok(true);
    };
    let link = t.url(&RequestPage::COPY.path_of(&t.app, &mail.request).await?);
    let text = t.say_with(
        "mail-copy-ready-text",
        [("time", t.language.time(until).into()), ("link", link.into())],
    );
    Ok(mails::send(
        t,
        &mail.to.address,
        &mails::subject(t, "mail-copy-ready-subject", &mail.request),
        &mails::signed(t, &[text]),
    )
    .await)
}

async fn send_receipt(t: Locale, mail: &DueMail) -> Result<bool> {
    let is_guest = t.app.oblivio.status(Whom::Case(mail.request.clone())).await?.is_guest;
    let t = &t.for_guest(is_guest);
    let ReceiptText { opening, done, kept, .. } = ReceiptText::of_case(t, &mail.request).await?;
    let list = |heading: &str, lines: Vec<String>| {
        (!lines.is_empty()).then(|| format!("{}\n\n- {}", t.say(heading), lines.join("\n- ")))
    };
    let link = t.url(&RequestPage::CASE.path_of(&t.app, &mail.request).await?);
    let paragraphs = [
        Some(opening),
        list("receipt-done", done),
        list("receipt-kept", kept),
        Some(t.say("receipt-backups")),
        Some(t.say_with("mail-done-closing", [("link", link.into())])),
        Some(format!("{}\n{}", t.say("reference"), mail.request)),
    ];
    let text = mails::signed(t, &Vec::from_iter(paragraphs.into_iter().flatten()));
    Ok(mails::send(
        t,
        &mail.to.address,
        &mails::subject(t, "mail-done-subject", &mail.request),
        &text,
    )
    .await)
}

//! Cases, their histories, their manual steps, and holds.

use oblivio::{
    AttentionKind, CaseState, Happening, Hold, ManualStep, Origin, Overview, Summary, Timestamp,
    What,
};

use super::{BAD, GOOD, GUEST, NOTE, STRONG, count, grid, paint, quote};

/// `headline` is what a command did. `status` has none.
pub fn summary(summary: &Summary, headline: Option<&str>) -> String {
    let mut lines = Vec::new();
    let mut line = |style, label: &str, text: &str| {
        lines.push(format!("{} {text}", paint(style, label)).trim_end().to_owned())
    };
    let case = summary
        .case
        .as_ref()
        .zip(summary.state)
        .map(|(case, state)| format!("Case {case} is {}.", state.name()));
    match (&summary.error, &summary.refused, case) {
        (Some(error), _, case) => {
            line(BAD, "Failed:", &format!("{error}. {}", case.unwrap_or_default()))
        }
        (_, Some(why), _) => return format!("{} {why}.", paint(BAD, "Refused:")),
        (.., case) => match headline {
            None => line(
                STRONG,
                case.as_deref().unwrap_or(if summary.is_guest {
                    "No account has this identifier, and it has no case."
                } else {
                    "This account has no case."
                }),
                "",
            ),
            Some(headline) => line(GOOD, headline, &case.unwrap_or_default()),
        },
    }
    if !matches!(summary.state, Some(CaseState::Settling | CaseState::Closed)) {
        let revoked = summary.revoked_at.map(|at| format!("sessions revoked at {at:.0}"));
        let access: Vec<_> =
            summary.suspended.then(|| "suspended".to_owned()).into_iter().chain(revoked).collect();
        if !access.is_empty() {
            line(STRONG, "Access:", &access.join("; "));
        }
    }
    if summary.is_guest && summary.case.is_some() {
        line(NOTE, "Guest:", GUEST);
    }
    if let Some(deadline) = summary.deadline_at.filter(|_| summary.completed_at.is_none()) {
        line(STRONG, "Deadline:", &format!("{deadline:.0}"));
    }
    if let Some(hold) = &summary.hold {
        line(NOTE, "Hold:", &format!("since {:.0}{}", hold.since, origin(&hold.origin)));
    }
    if let Some(attention) = &summary.attention {
        line(
            BAD,
            "Attention:",
            &format!(
                "{} ({}, since {:.0})",
                attention.detail,
                attention.kind.name(),
                attention.since
            ),
        );
        line(STRONG, "What to do:", attention.kind.way_out());
        if summary.can_be_cancelled && summary.state == Some(CaseState::Erasing) {
            line(
                STRONG,
                "Or:",
                "`oblivio cancel` keeps the account, since nothing has been erased yet",
            );
        }
    } else if let Some(next) = &summary.next {
        line(STRONG, "Next:", next);
    }
    let is_to_decide = summary.attention.as_ref().is_some_and(|it| {
        [AttentionKind::Approval, AttentionKind::Residue, AttentionKind::Doubt].contains(&it.kind)
    });
    let is_banned = summary.suspended && matches!(summary.state, None | Some(CaseState::Cancelled));
    if headline.is_none() && (is_to_decide || is_banned || summary.hold.is_some()) {
        line(STRONG, "Revision:", &summary.revision);
    }
    if summary.undelivered > 0 {
        line(NOTE, "Not delivered yet:", &count(summary.undelivered, "event"));
    }
    summary.warnings.iter().for_each(|warning| line(NOTE, "Warning:", warning));
    if !summary.history.is_empty() {
        lines.push(format!("\n{}", history(&summary.history)));
    }
    lines.join("\n")
}

fn origin(origin: &Origin) -> String {
    let by = origin.by.as_deref().map(|by| format!(", by {}", quote(by)));
    let key = origin.api_key.as_deref().map(|key| format!(", with the key {key}"));
    by.unwrap_or_default()
        + &key.unwrap_or_default()
        + &origin.reason.as_deref().map(|reason| format!(": {}", quote(reason))).unwrap_or_default()
}

pub(super) fn history(history: &[Happening]) -> String {
    let line = |happening: &Happening| {
        let waits = if happening.what == What::Waiting { "waited: " } else { "" };
        format!("{:.0}  {waits}{}{}", happening.at, happening.detail, origin(&happening.origin))
    };
    Vec::from_iter(history.iter().map(line)).join("\n")
}

pub fn cases(cases: &[Summary], has_more: bool, overview: &Overview) -> String {
    let time = |at: Option<Timestamp>| at.map(|at| format!("{at:.0}")).unwrap_or_default();
    let row = |case: &Summary| {
        [
            case.case.clone().unwrap_or_default(),
            case.state.map(CaseState::name).unwrap_or_default().to_owned(),
            time(case.opened_at),
            time(case.due_at),
            case.attention
                .as_ref()
                .map(|attention| format!("{}: {}", attention.kind.name(), attention.detail))
                .unwrap_or_default(),
        ]
    };
    let mut text = match cases.is_empty() {
        true => String::new(),
        false => grid(
            ["case", "state", "opened", "due", "attention"],
            [false; 5],
            cases.iter().map(row).collect(),
        ),
    };
    text += if has_more {
        "and more, which --all lists\n\n"
    } else if cases.is_empty() {
        ""
    } else {
        "\n"
    };
    let counts: Vec<_> =
        overview.cases.iter().map(|(state, number)| format!("{number} {}", state.name())).collect();
    text += &if counts.is_empty() {
        "There are no cases.".to_owned()
    } else {
        format!("Cases: {}.", counts.join(", "))
    };
    if overview.undelivered > 0 {
        text += &format!(" Not delivered yet: {}.", count(overview.undelivered, "event"));
    }
    if let Some(why) = &overview.wrong_clock {
        text += &format!("\n{} {why}", paint(BAD, "Attention:"));
    }
    text
}

pub fn manual_steps(steps: &[ManualStep]) -> String {
    let at_one_place = |steps: &[ManualStep]| {
        let ManualStep { case, provider, instructions, since, revision, .. } = &steps[0];
        let ids = Vec::from_iter(steps.iter().map(|step| quote(&step.id))).join(", ");
        format!(
            "{} since {since:.0}\n  Delete: {ids}\n  How: {instructions}\n  Then: oblivio manual \
             confirm --case {case} --provider {provider} --if-revision {revision}",
            paint(STRONG, &format!("Case {case} waits for {provider}")),
        )
    };
    let places = steps.chunk_by(|a, b| (&a.case, &a.provider) == (&b.case, &b.provider));
    match steps.is_empty() {
        true => "There is nothing to delete by hand.".to_owned(),
        false => Vec::from_iter(places.map(at_one_place)).join("\n\n"),
    }
}

pub fn holds(holds: &[Hold]) -> String {
    let words = |text: &Option<String>| quote(text.as_deref().unwrap_or_default());
    let row = |hold: &Hold| {
        [
            quote(&hold.subject),
            format!("{:.0}", hold.since),
            words(&hold.origin.by),
            words(&hold.origin.reason),
        ]
    };
    match holds.is_empty() {
        true => "There are no holds.".to_owned(),
        false => {
            grid(["account", "since", "by", "reason"], [false; 4], holds.iter().map(row).collect())
                .trim_end()
                .to_owned()
        }
    }
}

//! Deletions by hand, over the API and in the console.

use anyhow::Result;
use serde_json::json;

use crate::fixture::{ANN, Layout, without};
use crate::site::{Site, problem};

const BY_HAND: &str = "
[providers.binder]
kind = 'manual'
id = '{@handle}'
instructions = 'Shred the page.'
[providers.crm]
kind = 'manual'
id = '{@email}'
instructions = 'Open Contacts, and choose Delete.'
";

#[test]
fn only_reviewers_see_whom_to_delete_and_they_confirm_what_they_saw() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", BY_HAND)?;
    let case = site.app.json("erase 1 --yes")?["case"].as_str().unwrap_or_default().to_owned();
    let (page, path) = (format!("/console/cases/{case}"), format!("/v1/deletions/{case}/manual"));
    site.page(&page)?.saying(ANN[0])?.saying(ANN[1])?.saying("Shred the page")?;
    let reader = site.app.project.api_key("reader", "read")?;
    let shown = site.server.call(&page).bearer(&reader).expect(200)?.saying("by hand")?;
    assert!(!shown.text.contains(ANN[0]), "{shown}");

    let steps = site.api(&path).expect(200)?.json()?["steps"].take();
    assert_eq!([&steps[1]["provider"], &steps[1]["id"]], ["crm", ANN[0]]);
    let confirm = |body| site.api(&format!("POST {path}")).json(body);
    problem(confirm(json!({})), 409)?.saying("name the provider")?;
    assert!(!site.press(&page, "confirm", "shredded")?.text.contains("Shred the page"));
    let outdated = confirm(json!({"provider": "crm", "if_revision": steps[1]["revision"]}));
    assert_eq!(problem(outdated, 409)?.member("reason")?, "changed");
    confirm(json!({"provider": "crm", "by": "eve"})).expect(200)?;

    site.app.close()?;
    site.page(&format!("/console/receipts/{case}"))?
        .saying("confirmed by staff and not verified")?;
    site.app.ensure_changed_as_by(&without("1"))
}

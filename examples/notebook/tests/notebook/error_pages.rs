//! What a browser gets at an address that fails.

use anyhow::Result;
use oblivio_testkit::{Browser, Response};

use crate::fixture::Notebook;
use crate::issuer::Issuer;

#[test]
fn every_error_is_a_page_with_a_way_on() -> Result<()> {
    let issuer = Issuer::start()?;
    issuer.server.answer(|_| Response::status(500));
    let notebook = Notebook::start(&format!("--dev-signin {}", issuer.flags()))?;
    let ann = notebook.sign_in("ann", "Ann")?;
    let (live, ended) = (notebook.publish(&ann, "Live", "a")?, notebook.publish(&ann, "Old", "a")?);
    let broken = notebook.publish(&ann, "Broken", "a")?;
    notebook.call(&format!("DELETE /api/shares/{ended}")).bearer(&ann.token).expect(204)?;
    std::fs::remove_file(notebook.data.path().join(format!("objects/shares/{broken}/1.json")))?;
    notebook.call(&format!("GET /s/{live}/")).expect(200)?.saying("Live")?;
    let browser = Browser::start()?;

    for (line, status, words, picture) in [
        ("GET /nothing", 404, "There is no such page", Some("notebook-error-missing")),
        ("GET /s", 404, "There is no such page", None),
        ("GET /s/a/b", 404, "There is no such page", None),
        ("GET /api/signin", 405, "There is no such page", None),
        (&format!("POST /s/{live}"), 405, "There is no such page", None),
        ("GET /authorize", 400, "This link cannot sign you in", Some("notebook-error-authorize")),
        ("GET /authorize?state=s&nonce=n", 503, "does not work", Some("notebook-error-provider")),
        ("GET /s/", 404, "There is no such share", Some("share-missing")),
        (&format!("GET /s/{}", &live[..20]), 404, "There is no such share", None),
        (&format!("GET /s/{ended}"), 410, "This share has ended", Some("share-ended")),
        (&format!("GET /s/{broken}"), 503, "Try again", Some("share-failing")),
    ] {
        let page = notebook.call(line).header("accept", "text/html,*/*").expect(status)?;
        assert_eq!(page.header("content-type"), Some("text/html; charset=utf-8"), "{page}");
        assert_eq!(page.header("cache-control"), Some("no-store"), "{page}");
        assert!(!page.saying(words)?.saying("<a href")?.text.contains('`'), "{line}");
        if let (Some(browser), Some(picture)) = (&browser, picture) {
            browser.open(&format!("{}{}", notebook.url, line.trim_start_matches("GET ")))?;
            browser.inspect(picture)?;
            browser.click(if status == 503 && line.contains("/s/") {
                "Notebook"
            } else {
                "Go to"
            })?;
            browser.sees("Who you are")?;
        }
    }
    Ok(())
}

//! The language of the public pages, and a team's own words.

use anyhow::Result;

use crate::fixture::{App, Layout};
use crate::site::Site;

fn heading(site: &Site, query: &str, asked: &str) -> Result<String> {
    let page = site
        .server
        .call(&format!("/delete-account{query}"))
        .header("accept-language", asked)
        .expect(200)?
        .text;
    Ok(page.split(['<', '>']).skip_while(|it| *it != "h1").nth(1).unwrap_or_default().to_owned())
}

#[test]
fn the_link_chooses_before_the_browser_and_the_browser_before_the_policy() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "[page]\nlanguage = 'es'")?;
    let [de, en, es, fr] =
        ["de", "en", "es", "fr"].map(|tag| heading(&site, &format!("?lang={tag}"), "").unwrap());
    assert_eq!(std::collections::BTreeSet::from([&de, &en, &es, &fr]).len(), 4);
    for (query, asked, wanted) in [
        ("", "ja, de-CH;q=0.9, en;q=0.8", &de),
        ("?lang=FR", "de", &fr),
        ("?lang=%3Cx", "en-GB", &en),
        ("", "ja", &es),
        ("", "*;;,", &es),
    ] {
        assert_eq!(&heading(&site, query, asked)?, wanted, "{query} {asked}");
    }
    site.server
        .call("/delete-account/case/x?lang=de")
        .expect(404)?
        .saying("/delete-account?lang=de")
        .map(drop)
}

#[test]
fn a_team_adds_a_language_and_changes_a_sentence_without_compiling() -> Result<()> {
    let app =
        App::extended(Layout::SQLITE, "", "[page]\ntranslations = 'words'\nproduct = '<Notes>'")?;
    app.project.write(
        "words/pl.ftl",
        "\u{feff}language-name = Polski\r\nask-heading = Usuń konto { $product }\r\n",
    )?;
    app.project.write("words/de.ftl", "ask-heading = Tschüss")?;
    let site = Site::of(app, "serve --no-worker")?;
    assert_eq!(
        [heading(&site, "", "pl")?, heading(&site, "", "de")?],
        ["Usuń konto &#60;Notes&#62;", "Tschüss"]
    );
    site.server
        .call("/delete-account?lang=pl")
        .expect(200)?
        .saying("Send me the link")?
        .saying("Polski")
        .map(drop)
}

#[test]
fn check_finds_a_translation_that_cannot_be_used() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", "[page]\ntranslations = 'words'")?;
    app.run_saying("check", 2, "words")?;
    for (text, words) in [
        ("ask-headng = x", "ask-headng"),
        ("\nask-heading: x", "line 2"),
        ("mail-link-text = x", "no link"),
        ("help = { $nobody }", "$product"),
    ] {
        app.project.write("words/de.ftl", text)?;
        app.run_saying("check", 2, words)?;
    }
    Ok(())
}

//! What every page must pass, whatever it is about: axe's rules of accessibility, and a layout that
//! fits a phone, also with text at twice its size.

use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Browser;
use super::programs::command;

/// A width, a colour scheme, and the size of text in percent. The window is left in the last.
const LOOKS: [(u32, &str, u32); 4] =
    [(360, "light", 200), (360, "light", 100), (360, "dark", 100), (1280, "light", 100)];

const LAYOUT_FAULTS: &str = "[
    document.documentElement.scrollWidth > innerWidth && 'it is wider than the window',
    [...document.querySelectorAll('h1')].filter(it => it.checkVisibility()).length !== 1 && 'it has not one heading',
].filter(Boolean)";

/// Every rule that is on by default, and WCAG 2.2's size of targets.
const AXE_FAULTS: &str = "axe.run({ resultTypes: ['violations'], rules: { 'target-size': { enabled: true } } })
    .then(it => it.violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`)))";

impl Browser {
    /// Looks the page over at each size and in each scheme, and leaves the pictures under `name` in
    /// `target/tmp/screenshots`.
    pub fn inspect(&self, name: &str) -> Result<()> {
        let test = env::current_exe()?;
        let folder = test.ancestors().nth(3).context("no target folder")?.join("tmp/screenshots");
        fs::create_dir_all(&folder)?;
        if self.evaluate("typeof axe")? == "undefined" {
            let axe = String::from_utf8(command("test-axe")?.output()?.stdout)?;
            self.devtools("Runtime.evaluate", json!({ "expression": axe }))?;
        }
        for (width, scheme, percent) in LOOKS {
            let pixels = 16 * percent / 100;
            let sizes = json!({ "standard": pixels, "fixed": pixels });
            self.devtools("Page.setFontSizes", json!({ "fontSizes": sizes }))?;
            self.emulate(width, scheme)?;
            self.evaluate("scrollTo(0, 0)")?;
            let look = format!("{name}-{width}-{scheme}-{percent}");
            fs::write(folder.join(format!("{look}.png")), self.screenshot()?)?;
            let root =
                self.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)")?;
            ensure!(
                root.as_f64() > Some(f64::from(pixels) * 0.8),
                "{look}: its text stays at {root} px"
            );
            // The size of text changes only the layout.
            for check in [Some(LAYOUT_FAULTS), (percent == 100).then_some(AXE_FAULTS)] {
                let faults = check.map_or(Ok(json!([])), |check| self.evaluate(check))?;
                ensure!(faults == json!([]), "{look}: {faults:#}");
            }
        }
        self.ensure_nothing_was_blocked()
    }
}

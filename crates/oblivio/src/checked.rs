//! The findings about a policy, with the texts that they point into.

use std::sync::Arc;

use oblivio_core::finding::{Finding, Findings, Severity, Text, render};

/// The code of the finding for a part that the policy includes and this process lacks.
pub(crate) const ABSENT_PART: &str = "absent-part";

/// What [`check`](crate::check) found.
#[derive(Clone)]
#[non_exhaustive]
pub struct Checked {
    /// The findings, in the order of the file and then of its parts.
    pub findings: Vec<Finding>,
    texts: Arc<[Text]>,
}

impl Checked {
    pub(crate) fn new(findings: Findings, texts: Arc<[Text]>) -> Self {
        Self { findings: findings.finish(&texts), texts }
    }

    /// Whether there is nothing but warnings.
    pub fn passes(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity == Severity::Warning)
    }

    /// The findings as a compiler would show them, each with its line and a fix.
    pub fn render(&self, colour: bool) -> String {
        render(&self.findings, &self.texts, colour)
    }
}

/// The policy's text can hold a password.
impl std::fmt::Debug for Checked {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(&self.findings).finish()
    }
}

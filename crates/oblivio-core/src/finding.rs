//! The findings of `check`, and how they are printed.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

/// A range of bytes in the policy's [`Text`]s.
pub type Span = Range<usize>;

/// The policy's file, or a part that a library supplies. Spans run on from one into the next.
#[derive(Clone)]
pub struct Text {
    /// The file's path, or the part's name.
    pub name: String,
    /// The position of its first byte. Only the file's is 0.
    pub start: usize,
    /// The TOML.
    pub source: String,
}

impl Text {
    fn part(&self) -> Option<&String> {
        (self.start > 0).then_some(&self.name)
    }
}

/// What a finding stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Fails `check` and stops every erasure.
    Error,
    /// Fails `check`. An erasure goes on, and its scan reports what the gap left.
    Gap,
    /// Stops nothing.
    Warning,
}

/// One thing that is wrong with a policy, or with its fit to the database.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it stops.
    pub severity: Severity,
    /// A stable name for this kind of finding.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: String,
    /// The line of the policy, or of the part, counted from 1.
    pub line: usize,
    /// The included part that it is in, if it is not in the policy's file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    #[serde(skip)]
    span: Span,
    #[serde(skip)]
    missing_name: Option<String>,
}

impl Finding {
    /// The `table` or `table.column` that the policy names and the schema lacks, if that is the fault.
    pub fn missing_name(&self) -> Option<&str> {
        self.missing_name.as_deref()
    }
}

/// Collects findings, so that all are reported at once.
#[derive(Clone, Debug, Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    /// Adds a finding, unless it is there already.
    pub fn add(
        &mut self,
        severity: Severity,
        code: &'static str,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let (message, help, span) = (message.into(), help.into(), span.clone());
        let repeated = |f: &Finding| f.span == span && f.message == message;
        // However many lesser findings came first, an error must still stop the erasure.
        let has_room =
            self.0.len() < MAX_FINDINGS || (severity == Severity::Error && !self.has_errors());
        if has_room && !self.0.iter().any(repeated) {
            self.0.push(Finding {
                severity,
                code,
                message,
                help,
                line: 0,
                part: None,
                span,
                missing_name: None,
            });
        }
    }

    /// As [`Self::reject`], but returns `None`, for a caller that gives up with that result.
    pub fn error<T>(
        &mut self,
        code: &'static str,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.add(Severity::Error, code, span, message, help);
        None
    }

    /// Adds an error.
    pub fn reject(
        &mut self,
        code: &'static str,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(Severity::Error, code, span, message, help);
    }

    /// Adds a warning.
    pub fn warn(
        &mut self,
        code: &'static str,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(Severity::Warning, code, span, message, help);
    }

    /// Adds an error about a `name` that the schema lacks. Returns `None`, as [`Self::error`] does.
    pub(crate) fn missing<T>(
        &mut self,
        code: &'static str,
        name: String,
        span: &Span,
        message: String,
        help: String,
    ) -> Option<T> {
        let earlier = self.0.len();
        self.add(Severity::Error, code, span, message, help);
        self.0.get_mut(earlier)?.missing_name = Some(name);
        None
    }

    /// Whether anything stops an erasure.
    pub fn has_errors(&self) -> bool {
        self.errors() > 0
    }

    pub(crate) fn append(&mut self, others: Self) {
        for Finding { severity, code, span, message, help, .. } in others.0 {
            self.add(severity, code, &span, message, help);
        }
    }

    /// Adds each of `others` as a gap with this code.
    pub(crate) fn add_as_gaps(&mut self, others: Self, code: &'static str) {
        for Finding { span, message, help, .. } in others.0 {
            self.add(Severity::Gap, code, &span, message, help);
        }
    }

    /// How many findings stop an erasure.
    pub fn errors(&self) -> usize {
        self.0.iter().filter(|finding| finding.severity == Severity::Error).count()
    }

    /// The findings in the order of the `texts`, each with its line in its own.
    pub fn finish(mut self, texts: &[Text]) -> Vec<Finding> {
        self.0.sort_by_key(|finding| finding.span.start);
        let mut rest = &mut self.0[..];
        for text in texts.iter().rev() {
            let own;
            (rest, own) =
                rest.split_at_mut(rest.partition_point(|finding| finding.span.start < text.start));
            let (source, mut line, mut counted) = (&text.source, 1, 0);
            for finding in own {
                let start = source.floor_char_boundary(finding.span.start - text.start);
                let end = finding.span.end.saturating_sub(text.start).max(start);
                finding.span = start..source.ceil_char_boundary(end);
                line += source[counted..start].matches('\n').count();
                counted = start;
                (finding.line, finding.part) = (line, text.part().cloned());
            }
        }
        self.0
    }
}

/// More than anyone reads, and few enough that a file of garbage is refused quickly.
const MAX_FINDINGS: usize = 2_000;

/// The code for a line of `[export]` that does not fit the schema.
pub const EXPORT_MISFIT: &str = "export-misfit";
/// The code for a table or a column that `[export]` has not decided.
pub const EXPORT_UNDECIDED: &str = "export-undecided";

/// Printing a finding takes time in proportion to its line, and thousands may share one line.
const LONGEST_LINE_SHOWN: usize = 1_000;

/// Draws findings as a compiler would. A line that may hold a secret, or is very long, is named but
/// not shown.
pub fn render(findings: &[Finding], texts: &[Text], colour: bool) -> String {
    let drawn = texts.iter().flat_map(|text| {
        let own = findings.iter().filter(|finding| finding.part.as_ref() == text.part());
        render_in(text, own, colour)
    });
    drawn.collect::<Vec<_>>().join("\n\n")
}

fn render_in<'a>(
    text: &Text,
    findings: impl Iterator<Item = &'a Finding>,
    colour: bool,
) -> Vec<String> {
    let path = text.part().map_or_else(|| text.name.clone(), |name| format!("part {name}"));
    let (source, path) = (&text.source, path.as_str());
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    let headers =
        Vec::from_iter((0..lines.len()).filter(|at| lines[*at].trim_start().starts_with('[')));
    let draw = |finding: &Finding| {
        let level = match finding.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error | Severity::Gap => Level::ERROR,
        };
        let title = Group::with_title(level.primary_title(&finding.message).id(finding.code));
        let line = lines.get(finding.line - 1).copied().unwrap_or_default();
        let above = headers[..headers.partition_point(|at| *at < finding.line - 1)].last();
        let above = above.map_or("", |at| lines[*at]);
        let is_long = line.len().max(above.len()) > LONGEST_LINE_SHOWN;
        let group = if line.is_empty() || is_long || may_hold_secret(above, line) {
            title.element(annotate_snippets::Origin::path(path).line(finding.line))
        } else {
            let offset = line.as_ptr().addr() - source.as_ptr().addr();
            let line = line.trim_end();
            let within = |at: usize| (at - offset).min(line.len());
            let span = within(finding.span.start)..within(finding.span.end);
            let snippet = Snippet::source(line).path(path).line_start(finding.line);
            title.element(snippet.annotation(AnnotationKind::Primary.span(span)))
        };
        renderer.render(&[group.element(Level::HELP.message(&finding.help))])
    };
    findings.map(draw).collect()
}

/// `section` is the header above `line`.
fn may_hold_secret(section: &str, line: &str) -> bool {
    let line = line.trim_start().to_lowercase();
    // The header itself may be what is mistyped.
    let is_of = |name: &str| {
        let first = |text: &str| {
            text.split(|c: char| !c.is_alphanumeric())
                .find(|w| !w.is_empty())
                .map(str::to_lowercase)
        };
        [first(section), first(&line)]
            .into_iter()
            .flatten()
            .any(|word| strsim::osa_distance(&word, name) <= 1)
    };
    let is_setting =
        ["state", "database", "events", "stores", "providers", "drill"].into_iter().any(is_of)
            && !["erase", "kind", "id ", "when", "at ", "orphans"]
                .iter()
                .any(|key| line.starts_with(key))
            && line.contains('=')
            && !section.contains("rules");
    is_setting || ["://", "password=", "whsec_"].iter().any(|sign| line.contains(sign))
}

/// "did you mean ...?" for the candidate nearest to `name`, or else `otherwise`.
pub fn suggest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    let name: String = name.to_lowercase().chars().take(200).collect();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let unqualified = candidate.rsplit('.').next().unwrap_or_default();
        strsim::osa_distance(&name, &candidate).min(strsim::osa_distance(&name, unqualified))
    };
    let nearest = candidates.into_iter().map(|c| (distance(c), c)).min_by_key(|(d, _)| *d);
    match nearest {
        Some((distance, nearest)) if distance <= (name.len() / 3).max(2) => {
            format!("did you mean `{nearest}`?")
        }
        _ => otherwise.to_owned(),
    }
}

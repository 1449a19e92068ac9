//! Writes a map in the languages of Mermaid and Graphviz, with an arrow for every line.

use super::svg::colours;
use super::{Line, Map, Tone};

impl Map {
    /// Each line that comes from a node, with that node and its own.
    fn arrows(&self) -> impl Iterator<Item = (usize, usize, &Line)> {
        let lines = self
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(to, node)| node.lines.iter().map(move |line| (to, line)));
        lines.filter_map(|(to, line)| Some((line.from?, to, line)))
    }

    /// Each node's name, with what happens to it if that comes from no other node.
    fn titles(&self) -> impl Iterator<Item = (usize, String, Tone)> {
        self.nodes.iter().enumerate().map(|(at, node)| {
            match node.lines.iter().find(|line| line.from.is_none()) {
                Some(line) => (at, format!("{}: {}", node.name, line.action), node.tone()),
                None => (at, node.name.clone(), node.tone()),
            }
        })
    }

    /// The map as a Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        // Inside quotes Mermaid still reads markup, Markdown and its own directives.
        let text = |text: &str| {
            let spell = |c: char| match c.is_control() || "\"#%&<>`*\\$|".contains(c) {
                true => format!("#{};", u32::from(c)),
                false => c.to_string(),
            };
            String::from_iter(text.chars().map(spell))
        };
        let mut lines = vec!["flowchart LR".to_owned()];
        lines.extend(
            self.titles()
                .map(|(at, title, tone)| format!("n{at}[\"{}\"]:::{}", text(&title), tone.name())),
        );
        lines.extend(self.arrows().map(|(from, to, line)| {
            format!("n{from} -->|\"{}: {}\"| n{to}", text(&line.action), text(&line.cause))
        }));
        for tone in std::collections::BTreeSet::from_iter(self.titles().map(|(.., tone)| tone)) {
            let (stroke, background) = colours(tone);
            lines.push(format!(
                "classDef {} fill:{background},stroke:{stroke},color:#101828",
                tone.name()
            ));
        }
        lines.join("\n    ") + "\n"
    }

    /// The map as a Graphviz digraph.
    pub fn to_dot(&self) -> String {
        let text = |text: &str| {
            text.replace(char::is_control, " ")
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('&', "&amp;")
        };
        let mut lines =
            ["digraph policy {", "rankdir=LR", "node [shape=box, style=\"rounded,filled\"]"]
                .map(str::to_owned)
                .to_vec();
        lines.extend(self.titles().map(|(at, title, tone)| {
            let (stroke, background) = colours(tone);
            format!(
                "n{at} [label=\"{}\", color=\"{stroke}\", fillcolor=\"{background}\"]",
                text(&title)
            )
        }));
        lines.extend(self.arrows().map(|(from, to, line)| {
            format!(
                "n{from} -> n{to} [label=\"{}: {}\", color=\"{}\"]",
                text(&line.action),
                text(&line.cause),
                colours(line.tone).0
            )
        }));
        lines.join("\n    ") + "\n}\n"
    }
}

//! Draws a map from left to right. Colours are attributes, which a page's own CSS can override.

use super::{Branch, Map, Node, Tone};

/// The advance of a monospaced character at the size used, with a little to spare.
const CHARACTER: f32 = 7.3;
const LINE: f32 = 19.0;
const PADDING: f32 = 12.0;
const BETWEEN_ROWS: f32 = 12.0;
const BETWEEN_COLUMNS: f32 = 48.0;

/// The colour of lines and text, and the background of a box.
pub(super) fn colours(tone: Tone) -> (&'static str, &'static str) {
    match tone {
        Tone::Block => ("#6d28d9", "#f4f0ff"),
        Tone::Delete => ("#b42318", "#fef3f2"),
        Tone::Retain => ("#0b6b53", "#ecfaf4"),
        Tone::Detach => ("#8a5200", "#fff8e8"),
        Tone::Keep => ("#475467", "#f5f6f8"),
        Tone::Outside => ("#175cd3", "#eff6ff"),
    }
}

fn length(text: &str) -> usize {
    text.chars().count()
}

fn escape(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Node {
    fn height(&self) -> f32 {
        LINE * (self.lines.len() + 1) as f32 + PADDING
    }

    /// Where the causes begin, in characters.
    fn indent(&self) -> usize {
        self.lines.iter().map(|line| length(&line.action)).max().unwrap_or(0) + 1
    }

    fn width(&self) -> f32 {
        let causes = self.lines.iter().map(|line| length(&line.cause)).max().unwrap_or(0);
        (self.indent() + causes).max(length(&self.name)) as f32 * CHARACTER + 2.0 * PADDING
    }

    fn draw(&self, left: f32, top: f32, width: f32) -> String {
        let (tone, height, name) = (self.tone(), self.height(), escape(&self.name));
        let ((stroke, background), class) = (colours(tone), tone.name());
        let mut svg = format!(
            r##"<g transform="translate({left:.0} {top:.0})"><title>{name}</title><rect class="{class}" width="{width:.0}" height="{height:.0}" rx="8" fill="{background}" stroke="{stroke}"/><text class="name" x="{PADDING}" y="20" font-weight="bold" fill="#101828">{name}</text>"##
        );
        let indent = PADDING + self.indent() as f32 * CHARACTER;
        for (line, number) in self.lines.iter().zip(1..) {
            let (y, stroke, class) =
                (20.0 + LINE * number as f32, colours(line.tone).0, line.tone.name());
            let (action, cause) = (escape(&line.action), escape(&line.cause));
            svg += &format!(
                r##"<text class="{class}" x="{PADDING}" y="{y}" fill="{stroke}">{action}</text><text class="cause" x="{indent:.0}" y="{y}" fill="#475467">{cause}</text>"##
            );
        }
        svg + "</g>\n"
    }
}

impl Map {
    /// The map as an `<svg>` element. Each box is joined to one that leads to it, and lists the others.
    pub fn to_svg(&self) -> String {
        let (branches, mut tops) = (self.branches(), vec![0.0; self.nodes.len()]);
        let columns = branches.iter().map(|branch| branch.depth + 1).max().unwrap_or(0);
        // For each column: its width, and where its next box may begin.
        let (mut widths, mut floors) = (vec![0f32; columns], vec![0f32; columns]);
        for &Branch { node, depth, parent, is_leaf } in &branches {
            // A box with children begins below those of its elder siblings, so that no lines cross.
            let reach = if is_leaf { depth + 1 } else { columns };
            let level = parent.map_or(1.0, |(parent, _)| tops[parent]);
            tops[node] = floors[depth..reach].iter().copied().fold(level, f32::max);
            floors[depth] = tops[node] + self.nodes[node].height() + BETWEEN_ROWS;
            widths[depth] = widths[depth].max(self.nodes[node].width());
        }
        let mut lefts = vec![1.0];
        widths
            .iter()
            .for_each(|width| lefts.push(lefts[lefts.len() - 1] + width + BETWEEN_COLUMNS));
        let (width, height) = (
            lefts[widths.len()] - BETWEEN_COLUMNS + 1.0,
            floors.iter().copied().fold(0.0, f32::max),
        );
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="map" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="12">"#
        );
        for &Branch { node, depth, parent, .. } in &branches {
            if let Some((parent, tone)) = parent {
                let (end, from, to) = (lefts[depth], tops[parent] + 16.0, tops[node] + 16.0);
                let (start, fork) = (end - BETWEEN_COLUMNS, end - BETWEEN_COLUMNS / 2.0);
                let (class, stroke) = (tone.name(), colours(tone).0);
                svg += &format!(
                    r##"<path d="M{start:.0} {from:.0}H{fork:.0}V{to:.0}" fill="none" stroke="#98a2b3"/><path class="{class}" d="M{fork:.0} {to:.0}H{end:.0}m-6 -4l6 4l-6 4" fill="none" stroke="{stroke}" stroke-width="1.5"/>"##
                );
            }
            svg += &self.nodes[node].draw(lefts[depth], tops[node], widths[depth]);
        }
        svg + "</svg>"
    }
}

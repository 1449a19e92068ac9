//! The little XML that S3 needs. Text is never trimmed, since a key can end with a space.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

/// S3's documents are four deep. Dropping a very deep tree would overflow the stack.
const DEEPEST: usize = 16;

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    pub children: Vec<Element>,
    text: String,
}

impl Element {
    /// `None` unless the document is well-formed and whole.
    pub fn parse(body: &[u8]) -> Option<Self> {
        let mut reader = Reader::from_str(str::from_utf8(body).ok()?);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        while open.len() <= DEEPEST {
            match (reader.read_event().ok()?, open.last_mut()) {
                (Event::Start(tag), _) => {
                    let name = tag.local_name().into_inner().to_owned();
                    open.push(Self { name, ..Self::default() });
                }
                (Event::End(_), _) => {
                    let closed = open.pop()?;
                    let Some(parent) = open.last_mut() else { return Some(closed) };
                    parent.children.push(closed);
                }
                (Event::Text(text), Some(element)) => element.text.push_str(&text),
                (Event::CData(text), Some(element)) => element.text.push_str(&text),
                (Event::GeneralRef(name), Some(element)) => match name.resolve_char_ref().ok()? {
                    Some(character) => element.text.push(character),
                    None => element.text.push_str(resolve_xml_entity(&name)?),
                },
                (Event::Eof, _) => break,
                _ => {}
            }
        }
        None
    }

    pub fn has(&self, name: &str) -> bool {
        self.children.iter().any(|child| child.name == name)
    }

    /// The text of the child with this name, unless it is missing or empty.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        let child = self.children.iter().find(|child| child.name == name)?;
        Some(child.text.as_str()).filter(|text| !text.is_empty())
    }
}

/// Whether XML 1.0 has a way to write it.
pub(super) fn can_hold(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..))
}

/// Whether every service's parser reads it back unchanged. Miniflare's and Supabase's trim text and
/// leave `&#13;` as it is, and Supabase's can take `007` for 7. They would delete another key.
pub(super) fn is_read_alike(text: &str) -> bool {
    let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
    let is_number = text.parse::<f64>().is_ok() || text.starts_with("0x");
    can_hold(text)
        && !text.contains(|c: char| c == '&' || c.is_control() || c == '\u{2028}')
        && text.trim_matches(is_blank) == text
        && (!is_number || text.parse::<u32>().is_ok_and(|number| number.to_string() == text))
}

/// Appends `<name>text</name>`.
pub(super) fn write(xml: &mut String, name: &str, text: &str) {
    xml.extend(["<", name, ">"]);
    for c in text.chars() {
        match c {
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            '&' => xml.push_str("&amp;"),
            // A parser turns a bare line ending into a line feed, which makes another key.
            '\t' | '\n' | '\r' | '\u{85}' | '\u{2028}' => {
                xml.push_str(&format!("&#{};", u32::from(c)));
            }
            _ => xml.push(c),
        }
    }
    xml.extend(["</", name, ">"]);
}

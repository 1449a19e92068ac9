//! Reads a cell as a tree, and writes it back in the format that it had.
//!
//! Printing a whole document again would round other people's numbers and drop their repeated keys,
//! so edits are spliced into the original text.

mod json;
mod list;
mod php;
mod wrapper;
mod write;
mod yaml;

use std::ops::Range;

use serde_json::Value as Json;

pub(crate) use self::wrapper::{
    SHORTEST_RUN, Wrapper, base64_runs, decode_base64, inflate, is_base64,
};
pub(crate) use self::write::{Edit, Edits, Splice, splice};

/// How deep lists and maps may nest in one cell.
const MOST_LEVELS: usize = 128;
/// How many documents or encodings may lie inside each other.
pub(crate) const MOST_LAYERS: usize = 8;
/// How many bytes the compressed parts of one cell may inflate to.
const MOST_INFLATED: usize = 16 << 20;

/// Why a cell could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It begins as a document does, but is none.
    Malformed,
    /// It nests more than 128 deep, or has more than 8 layers of encoding.
    TooDeep,
    /// It inflates to more than 16 MiB.
    TooLarge,
}

impl Unreadable {
    /// The reason, as it follows "since".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Malformed => "a cell that may name the account is malformed",
            Self::TooDeep => "a cell that may name the account nests too deeply",
            Self::TooLarge => "a cell inflates to more than 16 MiB",
        }
    }
}

/// How many more bytes a cell may inflate to.
pub(crate) struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MOST_INFLATED)
    }
}

/// What is known of a cell before it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expect {
    /// It may be prose, so only what is unmistakable counts as a document.
    Anything,
    /// A rule says that it has parts, so one line of YAML and a delimited list count too.
    Parts,
    /// The column takes nothing but JSON.
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Php,
    Yaml,
    List,
}

/// A value in a document.
#[derive(Debug)]
pub(crate) struct Node {
    /// Where it is in the document's source.
    pub range: Range<usize>,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Text(String),
    /// A number, a truth value or null, as JSON spells it.
    Literal(String),
    List(Vec<Node>),
    Map(Vec<Member>),
    /// Text that is a document of its own.
    Nested {
        text: String,
        inner: Box<Document>,
    },
}

#[derive(Debug)]
pub(crate) struct Member {
    pub name: Node,
    pub value: Node,
}

#[derive(Debug)]
pub(crate) struct Document {
    wrapper: Wrapper,
    pub format: Format,
    /// The text inside the wrapper.
    pub source: String,
    pub root: Node,
}

impl Document {
    /// `None` if the cell is plain text, or bytes of no known format.
    pub fn read(
        cell: &[u8],
        expect: Expect,
        allowance: &mut Allowance,
    ) -> Result<Option<Self>, Unreadable> {
        Self::read_inside(cell, expect, allowance, Depth::default())
    }

    fn read_inside(
        cell: &[u8],
        expect: Expect,
        allowance: &mut Allowance,
        depth: Depth,
    ) -> Result<Option<Self>, Unreadable> {
        let mut document = Self::parse(Wrapper::default(), cell, expect, depth.levels)?;
        if document.is_none()
            && let Some((wrapper, inner)) = Wrapper::open(cell, allowance)?
        {
            document = match Self::parse(wrapper, &inner, Expect::Anything, depth.levels) {
                // Any word is Base64, and may decode to a bracket.
                Err(Unreadable::Malformed) if inner.len() < 16 => None,
                parsed => parsed?,
            };
        }
        if document.is_none() && expect == Expect::Parts {
            document = Self::parse_list(cell);
        }
        let Some(mut document) = document else { return Ok(None) };
        if depth.layers == MOST_LAYERS {
            return Err(Unreadable::TooDeep);
        }
        document.root.read_nested(allowance, Depth { layers: depth.layers + 1, ..depth })?;
        Ok(Some(document))
    }

    fn parse(
        wrapper: Wrapper,
        source: &[u8],
        expect: Expect,
        levels: usize,
    ) -> Result<Option<Self>, Unreadable> {
        let Ok(source) = std::str::from_utf8(source) else { return Ok(None) };
        let room = MOST_LEVELS.saturating_sub(levels);
        let (format, root) = if let Some(root) = json::parse(source, expect, room)? {
            (Format::Json, root)
        } else if php::begins(source) {
            (Format::Php, php::parse(source, room)?)
        } else if expect == Expect::Parts && list::is_in_braces(source) {
            return Ok(None);
        } else if let Some(root) = yaml::parse(source, expect, room)? {
            (Format::Yaml, root)
        } else if source.trim_start().starts_with(['{', '[']) {
            return Err(Unreadable::Malformed);
        } else {
            return Ok(None);
        };
        Ok(Some(Self { wrapper, format, source: source.to_owned(), root }))
    }

    fn parse_list(cell: &[u8]) -> Option<Self> {
        let source = std::str::from_utf8(cell).ok()?;
        let (wrapper, root) = (Wrapper::default(), list::parse(source)?);
        Some(Self { wrapper, format: Format::List, source: source.to_owned(), root })
    }
}

/// The nearest JSON value to a cell in any of the formats. `None` if it is no document.
pub fn as_json(cell: &[u8]) -> Option<Json> {
    Some(Document::read(cell, Expect::Anything, &mut Allowance::default()).ok()??.root.to_json())
}

/// How far inside a cell something lies.
#[derive(Clone, Copy, Default)]
struct Depth {
    levels: usize,
    layers: usize,
}

impl Node {
    fn null(range: Range<usize>) -> Self {
        Self { range, content: Content::Literal("null".to_owned()) }
    }

    fn read_nested(&mut self, allowance: &mut Allowance, depth: Depth) -> Result<(), Unreadable> {
        let below = Depth { levels: depth.levels + 1, ..depth };
        match &mut self.content {
            Content::List(items) => {
                items.iter_mut().try_for_each(|item| item.read_nested(allowance, below))
            }
            Content::Map(members) => {
                members.iter_mut().try_for_each(|it| it.value.read_nested(allowance, below))
            }
            Content::Text(text) => {
                match Document::read_inside(text.as_bytes(), Expect::Anything, allowance, depth) {
                    Ok(Some(inner)) => {
                        self.content =
                            Content::Nested { text: std::mem::take(text), inner: Box::new(inner) }
                    }
                    Ok(None) | Err(Unreadable::Malformed) => {}
                    Err(limit) => return Err(limit),
                }
                Ok(())
            }
            Content::Literal(_) | Content::Nested { .. } => Ok(()),
        }
    }

    /// The content, or that of the document which it holds.
    pub fn innermost(&self) -> &Content {
        match &self.content {
            Content::Nested { inner, .. } => inner.root.innermost(),
            content => content,
        }
    }

    /// Its text, unless it has parts.
    pub fn text(&self) -> Option<&str> {
        match self.innermost() {
            Content::Text(text) | Content::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// The nearest JSON value, through which a path is followed.
    pub fn to_json(&self) -> Json {
        match &self.content {
            Content::Text(text) => text.as_str().into(),
            Content::Literal(json) => serde_json::from_str(json).unwrap_or_default(),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Map(members) => Json::Object(
                members.iter().map(|it| (it.name().to_owned(), it.value.to_json())).collect(),
            ),
            Content::Nested { inner, .. } => inner.root.to_json(),
        }
    }
}

impl Member {
    /// Its name, without the marks of a private property in PHP or of a symbol in Ruby.
    pub fn name(&self) -> &str {
        let name = self.name.text().unwrap_or_default();
        match name.strip_prefix('\0') {
            Some(marked) => marked.rsplit('\0').next().unwrap_or(marked),
            None if self.name.range.len() == name.len() => name.trim_start_matches(':'),
            None => name,
        }
    }

    fn range(&self) -> Range<usize> {
        self.name.range.start..self.value.range.end.max(self.name.range.end)
    }
}

/// Where `part`, which is a slice of `whole`, lies in it.
pub(crate) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

//! Parses the collector's records into a [`Page`].
//!
//! A record is a letter and its payload, ended by DEL, which the collector keeps out of payloads:
//!
//! | Record | Meaning |
//! |---|---|
//! | `E5div` | opens an element: flags in decimal, then the tag |
//! | `I42` | the next element's number, when it does not follow on from the last |
//! | `Aname=value` | an attribute of the open element; a later one replaces it |
//! | `T…`, `P…`, `G…`, `U…` | plain, preformatted, generated and unseen text |
//! | `C` | closes the element |
//! | `K42` | element 42 as the earlier reading has it, but for the parts that an `R` replaces |
//! | `R42` | the records up to the next `R` replace element 42; these come last |
//! | `F` | ends one frame's records |
//!
//! `~00e9` stands for that UTF-16 unit anywhere.

mod keep;

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::page::{Key, Node, Page, flag};
use keep::Earlier;

const SEPARATOR: u8 = 0x7f;
static PAGES: AtomicU32 = AtomicU32::new(1);

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FrameInfo {
    pub doc: u32,
    /// The `iframe` element that shows it; none for the main frame.
    pub owner: Option<Key>,
    pub url: String,
    pub title: String,
    /// Why the frame was not read.
    pub unread: Option<String>,
    /// The limit at which the collector stopped.
    pub partial: Option<String>,
}

impl Page {
    /// `source` holds the records of each of `frames` in turn, the main frame first. They keep nothing.
    pub fn parse(frames: Vec<FrameInfo>, source: &str) -> Page {
        let mut page = Page::read(None, frames, source).unwrap_or_default();
        page.derive(None);
        page
    }

    /// The next reading. Nothing where its records keep an element that this one lacks.
    pub fn next(&self, frames: Vec<FrameInfo>, source: &str) -> Option<Page> {
        let mut page = Page::read(Some(self), frames, source)?;
        page.derive(Some(self).filter(|earlier| !earlier.totals.is_empty()));
        Some(page)
    }

    /// The bare tree, which answers no request but serves as an earlier reading.
    pub(crate) fn read(earlier: Option<&Page>, frames: Vec<FrameInfo>, records: &str) -> Option<Page> {
        let before = earlier.map_or("", |earlier| &earlier.source);
        let mut source = String::with_capacity(before.len() + records.len());
        source.push_str(before);
        push_unescaped(&mut source, records);
        let mut parser = Parser {
            source: &source,
            frames: &frames,
            serial: PAGES.fetch_add(1, Ordering::Relaxed),
            earlier: earlier.map(|earlier| Earlier::new(earlier, &frames)),
            pending: Vec::new(),
            tasks: Vec::new(),
            nodes: Vec::with_capacity(earlier.map_or(0, |earlier| earlier.nodes.len()) + records.len() / 12),
            attributes: earlier.map(|earlier| earlier.attributes.clone()).unwrap_or_default(),
        };
        parser.split_frames(before.len());
        parser.run()?;
        let Parser { nodes, attributes, serial, .. } = parser;
        Some(Page { source, frames, nodes, attributes, serial, ..Page::default() })
    }
}

fn push_unescaped(out: &mut String, source: &str) {
    let mut parts = source.split('~');
    out.push_str(parts.next().unwrap_or_default());
    let mut units = Vec::new();
    let mut parts = parts.peekable();
    while let Some(part) = parts.next() {
        let (digits, rest) = part.split_at_checked(4).unwrap_or_default();
        units.extend(u16::from_str_radix(digits, 16));
        // A surrogate's other half comes in the next part.
        if !rest.is_empty() || parts.peek().is_none() {
            let characters = char::decode_utf16(units.drain(..));
            out.extend(characters.map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER)));
            out.push_str(rest);
        }
    }
}

/// The parts of `source[range]` between each `mark`.
fn parts(source: &str, range: Range<usize>, mark: &str) -> Vec<Range<usize>> {
    let mut start = range.start;
    let part = |text: &str| {
        let part = start..start + text.len();
        start = part.end + mark.len();
        part
    };
    source[range].split(mark).map(part).collect()
}

type Attribute = (Range<usize>, Range<usize>);

fn add_attribute(all: &mut Vec<Attribute>, node: &mut Node, name: Range<usize>, value: Range<usize>) {
    let own = &mut node.attributes;
    // One that follows the element's content finds others' in between.
    if own.end != all.len() {
        let start = all.len();
        all.extend_from_within(own.clone());
        own.start = start;
    }
    all.push((name, value));
    own.end = all.len();
}

/// What remains to do. Pages and their frames nest deeper than a worker's stack allows.
enum Task {
    /// `key` is the next element's, and `open` the innermost open element, or `root`.
    Read {
        records: Range<usize>,
        key: Key,
        root: usize,
        open: usize,
    },
    Keep {
        olds: Range<usize>,
        parent: usize,
    },
    Close(usize),
    End(usize),
}

struct Parser<'a> {
    source: &'a str,
    frames: &'a [FrameInfo],
    serial: u32,
    earlier: Option<Earlier<'a>>,
    /// Each frame's records, until they are read.
    pending: Vec<Option<Range<usize>>>,
    tasks: Vec<Task>,
    nodes: Vec<Node>,
    attributes: Vec<Attribute>,
}

impl Parser<'_> {
    fn split_frames(&mut self, start: usize) {
        let all = start..self.source.len();
        let each = if self.frames.len() > 1 { parts(self.source, all, "\u{7f}F\u{7f}") } else { vec![all] };
        for (frame, mut records) in self.frames.iter().zip(each) {
            if let Some(earlier) = &mut self.earlier {
                let mut parts = parts(self.source, records.clone(), "\u{7f}R").into_iter();
                records = parts.next().unwrap_or_default();
                for part in parts {
                    let (id, _) = self.source[part.clone()].split_once(char::from(SEPARATOR)).unwrap_or_default();
                    earlier
                        .replace(Key { doc: frame.doc, id: id.parse().unwrap_or(0) }, part.start + id.len()..part.end);
                }
            }
            self.pending.push(Some(records));
        }
    }

    fn run(&mut self) -> Option<()> {
        self.nodes.push(Node::default());
        self.tasks.push(Task::End(0));
        self.start_frame(0, 0);
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Read { records, key, root, open } => self.read(records, key, root, open)?,
                Task::Keep { olds, parent } => self.keep(olds, parent)?,
                Task::Close(node) => self.close(node),
                Task::End(node) => self.nodes[node].end = self.nodes.len(),
            }
        }
        Some(())
    }

    fn start_frame(&mut self, index: usize, root: usize) {
        if let Some(records) = self.pending.get_mut(index).and_then(Option::take) {
            self.tasks.push(Task::Read { records, key: Key { doc: self.frames[index].doc, id: 1 }, root, open: root });
        }
    }

    fn read(&mut self, mut records: Range<usize>, mut key: Key, root: usize, mut open: usize) -> Option<()> {
        let source = self.source;
        while !records.is_empty() {
            let rest = &source.as_bytes()[records.clone()];
            let end = records.start + rest.iter().position(|&byte| byte == SEPARATOR).unwrap_or(rest.len());
            let (record, payload) = (&source[records.start..end], records.start + 1..end);
            records.start = end + 1;
            let first = match rest[0] {
                b'E' => {
                    let digits = record[1..].bytes().take_while(u8::is_ascii_digit).count();
                    let flags = record[1..=digits].parse().unwrap_or(0) & (flag::TEXT - 1);
                    open = self.push(open, key, flags, payload.start + digits..payload.end);
                    key.id = key.id.wrapping_add(1);
                    continue;
                }
                b'I' => {
                    key.id = record[1..].parse().unwrap_or(0);
                    continue;
                }
                b'A' => {
                    let Some((name, _)) = record[1..].split_once('=') else { continue };
                    let value = payload.start + name.len() + 1..payload.end;
                    if open != root {
                        self.nodes[open].flags |= flag::of_attribute(name);
                        add_attribute(
                            &mut self.attributes,
                            &mut self.nodes[open],
                            payload.start..value.start - 1,
                            value,
                        );
                    }
                    continue;
                }
                letter @ (b'T' | b'P' | b'G' | b'U') => {
                    let style = match letter {
                        b'P' => flag::PREFORMATTED,
                        b'G' => flag::GENERATED,
                        b'U' => flag::UNSEEN | flag::INVISIBLE,
                        _ => 0,
                    };
                    let flags = flag::TEXT | style | self.nodes[open].flags & flag::INVISIBLE;
                    self.push(open, self.nodes[open].key, flags, payload);
                    continue;
                }
                b'C' if open != root => {
                    let node = open;
                    open = self.nodes[node].parent;
                    if !self.may_show_frame(node) {
                        self.nodes[node].end = self.nodes.len();
                        continue;
                    }
                    Task::Close(node)
                }
                b'K' if self.earlier.is_some() => {
                    let olds = self.find_kept(Key { id: record[1..].parse().ok()?, ..key }, open)?;
                    Task::Keep { olds, parent: open }
                }
                _ => continue,
            };
            self.tasks.extend([Task::Read { records, key, root, open }, first]);
            return Some(());
        }
        if open != root {
            self.tasks.extend([Task::Read { records, key, root, open: self.nodes[open].parent }, Task::Close(open)]);
        }
        Some(())
    }

    fn push(&mut self, parent: usize, key: Key, flags: u32, source: Range<usize>) -> usize {
        let index = self.nodes.len();
        self.nodes.push(Node {
            key,
            parent,
            end: index + 1,
            flags: flags | self.nodes[parent].flags & flag::UNRENDERED,
            source,
            attributes: self.attributes.len()..self.attributes.len(),
            born: self.serial,
            ..Node::default()
        });
        index
    }

    fn may_show_frame(&self, node: usize) -> bool {
        matches!(&self.source.as_bytes()[self.nodes[node].source.clone()], b"iframe" | b"frame" | b"object" | b"embed")
    }

    fn close(&mut self, node: usize) {
        self.tasks.push(Task::End(node));
        let Node { key, flags, .. } = self.nodes[node];
        if self.may_show_frame(node)
            && flags & flag::INVISIBLE == 0
            && let Some(frame) = self.frames.iter().position(|frame| frame.owner == Some(key))
        {
            self.start_frame(frame, node);
        }
    }
}

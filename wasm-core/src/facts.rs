//! Parses the collector's records into a [`Page`].
//!
//! A record is a letter and its payload, ended by DEL, which the collector keeps out of payloads:
//!
//! | Record | Meaning |
//! |---|---|
//! | `E5div` | opens an element: flags in decimal, then the tag |
//! | `I42` | the next element's number, when it does not follow on from the last |
//! | `L42=clues` | element 42, which is still to come, listens for clicks |
//! | `Aname=value` | an attribute of the open element; a later one replaces it |
//! | `T…`, `P…`, `G…`, `U…` | plain, preformatted, generated and unseen text |
//! | `C` | closes the element |
//! | `F` | ends one frame's records |
//!
//! `~00e9` stands for that UTF-16 unit anywhere.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::page::{Key, Node, Page, Totals, flag};
use crate::role::Kind;
use crate::{arrange, role, unseen};

const SEPARATOR: char = '\u{7f}';
const CLUES: &str = ".clues";
static PAGES: AtomicU64 = AtomicU64::new(1);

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
    /// `source` holds the records of each of `frames` in turn, the main frame first.
    pub fn parse(frames: Vec<FrameInfo>, source: &str) -> Page {
        let mut source = unescape(source);
        let pending = split_frames(&source);
        let clues_name = source.len()..source.len() + CLUES.len();
        source.push_str(CLUES);
        let mut parser = Parser {
            source: &source,
            frames: &frames,
            pending,
            clues_name,
            nodes: Vec::with_capacity(source.len() / 16),
            attributes: Vec::new(),
        };
        parser.nodes.push(Node::default());
        parser.read_frame(0, 0);
        let Parser { mut nodes, attributes, .. } = parser;
        nodes[0].end = nodes.len();

        let serial = PAGES.fetch_add(1, Ordering::Relaxed);
        let mut page = Page { source, frames, nodes, attributes, serial, ..Page::default() };
        arrange::arrange(&mut page);
        page.likenesses = vec![OnceCell::new(); page.nodes.len()];
        page.names = vec![OnceCell::new(); page.nodes.len()];
        page.link_labels();
        role::assign(&mut page);
        unseen::mark_decoys(&mut page);
        page.count();
        if role::assign_clickables(&mut page) {
            page.count();
        }
        page
    }

    fn link_labels(&mut self) {
        for label in 0..self.nodes.len() {
            if self.tag(label) == "label" {
                let control = self.related(label, ".for").next();
                if let Some(control) = control {
                    self.labels.entry(control).or_default().push(label);
                }
            }
        }
    }

    fn count(&mut self) {
        let mut sum = Totals::default();
        let mut totals = Vec::with_capacity(self.nodes.len() + 1);
        for node in 0..self.nodes.len() {
            totals.push(sum);
            sum.unread += usize::from(self.has(node, flag::UNREAD));
            sum.unseen += usize::from(self.is_text(node) && self.has(node, flag::UNSEEN));
            if !self.is_shown(node) || self.has(node, flag::DECOY) {
                continue;
            }
            if self.is_text(node) {
                let length = self.data(node).trim_ascii().len();
                sum.text += length;
                sum.prose += if self.has(node, flag::IN_CONTROL) { 0 } else { length };
            }
            let kind = self.kind(node);
            sum.controls += usize::from(kind.is_target());
            sum.structures +=
                usize::from(matches!(kind, Kind::Table | Kind::Frame) || self.has(node, flag::MODAL | flag::UNREAD));
        }
        totals.push(sum);
        self.totals = totals;
    }
}

fn unescape(source: &str) -> String {
    let mut parts = source.split('~');
    let mut out = String::with_capacity(source.len() + CLUES.len());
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
    out
}

fn split_frames(source: &str) -> Vec<Option<Range<usize>>> {
    let mut start = 0;
    let ranges = source.split("\u{7f}F\u{7f}").map(|records| {
        let range = start..start + records.len();
        start = range.end + 3;
        Some(range)
    });
    ranges.collect()
}

struct Parser<'a> {
    source: &'a str,
    frames: &'a [FrameInfo],
    /// Each frame's records, until they are read.
    pending: Vec<Option<Range<usize>>>,
    /// Where the source spells the name of the attribute that an `L` record gives.
    clues_name: Range<usize>,
    nodes: Vec<Node>,
    attributes: Vec<(Range<usize>, Range<usize>)>,
}

impl Parser<'_> {
    fn read_frame(&mut self, index: usize, root: usize) {
        let records = self.pending.get_mut(index).and_then(Option::take);
        let (Some(frame), Some(records)) = (self.frames.get(index), records) else { return };
        let mut key = Key { doc: frame.doc, id: 1 };
        let mut open = root;
        let mut offset = records.start;
        let mut listening = HashMap::new();
        for record in self.source[records].split(SEPARATOR) {
            let payload = offset + 1..offset + record.len();
            offset = payload.end + 1;
            match record.as_bytes().first() {
                Some(b'E') => {
                    let digits = record[1..].bytes().take_while(u8::is_ascii_digit).count();
                    let flags = record[1..=digits].parse().unwrap_or(0) & (flag::TEXT - 1);
                    open = self.push(open, key, flags, payload.start + digits..payload.end);
                    if let Some(clues) = listening.get(&key.id).cloned() {
                        self.nodes[open].flags |= flag::LISTENS;
                        self.add_attribute(open, self.clues_name.clone(), clues);
                    }
                    key.id = key.id.wrapping_add(1);
                }
                Some(b'I') => key.id = record[1..].parse().unwrap_or(0),
                Some(&letter @ (b'A' | b'L')) => {
                    let Some(equals) = record.bytes().position(|byte| byte == b'=') else { continue };
                    let value = payload.start + equals..payload.end;
                    if letter == b'L' {
                        listening.extend(record[1..equals].parse::<u32>().map(|id| (id, value)));
                    } else if open != root {
                        self.nodes[open].flags |= if record.starts_with("A.unseen=") { flag::UNSEEN } else { 0 };
                        self.add_attribute(open, payload.start..value.start - 1, value);
                    }
                }
                Some(letter @ (b'T' | b'P' | b'G' | b'U')) => {
                    let style = match letter {
                        b'P' => flag::PREFORMATTED,
                        b'G' => flag::GENERATED,
                        b'U' => flag::UNSEEN | flag::INVISIBLE,
                        _ => 0,
                    };
                    let flags = flag::TEXT | style | self.nodes[open].flags & flag::INVISIBLE;
                    self.push(open, self.nodes[open].key, flags, payload);
                }
                Some(b'C') if open != root => open = self.close(open),
                _ => {}
            }
        }
        while open != root {
            open = self.close(open);
        }
    }

    fn add_attribute(&mut self, node: usize, name: Range<usize>, value: Range<usize>) {
        let own = &mut self.nodes[node].attributes;
        // One that follows the element's content finds others' in between.
        if own.end != self.attributes.len() {
            let start = self.attributes.len();
            self.attributes.extend_from_within(own.clone());
            own.start = start;
        }
        self.attributes.push((name, value));
        own.end = self.attributes.len();
    }

    fn push(&mut self, parent: usize, key: Key, flags: u32, source: Range<usize>) -> usize {
        let inherited =
            self.nodes[parent].flags & (flag::UNRENDERED | if flags & flag::FLOATS == 0 { flag::OFFSCREEN } else { 0 });
        let index = self.nodes.len();
        self.nodes.push(Node {
            key,
            parent,
            end: index + 1,
            flags: flags | inherited,
            source,
            attributes: self.attributes.len()..self.attributes.len(),
            ..Node::default()
        });
        index
    }

    fn close(&mut self, node: usize) -> usize {
        let Node { key, parent, flags, ref source, .. } = self.nodes[node];
        if matches!(&self.source[source.clone()], "iframe" | "frame" | "object" | "embed")
            && flags & flag::INVISIBLE == 0
            && let Some(frame) = self.frames.iter().position(|frame| frame.owner == Some(key))
        {
            self.read_frame(frame, node);
        }
        self.nodes[node].end = self.nodes.len();
        parent
    }
}

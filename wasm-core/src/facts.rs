//! Parses the collector's records into a [`Page`].
//!
//! A record is a letter and its payload, ended by DEL, which the collector keeps out of payloads:
//!
//! | Record | Meaning |
//! |---|---|
//! | `E5div` | opens an element: flags in decimal, then the tag |
//! | `I42` | the next element's number, when it does not follow on from the last |
//! | `Aname=value` | an attribute of the element just opened |
//! | `T…`, `P…`, `G…` | plain, preformatted and generated text |
//! | `C` | closes the element |
//! | `F` | ends one frame's records |

use std::cell::OnceCell;
use std::ops::Range;

use serde::Deserialize;

use crate::page::{Key, Node, Page, Totals, flag};
use crate::role::Kind;
use crate::{owns, role};

const SEPARATOR: char = '\u{7f}';

#[derive(Clone, Debug, Default, Deserialize)]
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
    pub fn parse(frames: Vec<FrameInfo>, source: String) -> Page {
        let mut parser = Parser {
            source: &source,
            frames: &frames,
            pending: split_frames(&source),
            nodes: Vec::with_capacity(source.len() / 16),
            attributes: Vec::new(),
        };
        parser.nodes.push(Node::default());
        parser.read_frame(0, 0);
        let Parser { mut nodes, attributes, .. } = parser;
        nodes[0].end = nodes.len();

        let mut page = Page { source, frames, nodes, attributes, ..Page::default() };
        owns::adopt(&mut page);
        page.names = vec![OnceCell::new(); page.nodes.len()];
        page.link_labels();
        role::assign(&mut page);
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
            if !self.is_shown(node) {
                continue;
            }
            if self.is_text(node) {
                let length = self.data(node).trim_ascii().len();
                sum.text += length;
                sum.prose += if self.has(node, flag::IN_CONTROL) { 0 } else { length };
            }
            let kind = self.kind(node);
            sum.controls += usize::from(kind.is_target());
            sum.structures += usize::from(matches!(kind, Kind::Table | Kind::Frame) || self.has(node, flag::MODAL));
        }
        totals.push(sum);
        self.totals = totals;
    }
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
        for record in self.source[records].split(SEPARATOR) {
            let payload = offset + 1..offset + record.len();
            offset = payload.end + 1;
            match record.as_bytes().first() {
                Some(b'E') => {
                    let digits = record[1..].bytes().take_while(u8::is_ascii_digit).count();
                    let flags = record[1..=digits].parse().unwrap_or(0) & (flag::TEXT - 1);
                    open = self.push(open, key, flags, payload.start + digits..payload.end);
                    key.id = key.id.wrapping_add(1);
                }
                Some(b'I') => key.id = record[1..].parse().unwrap_or(0),
                Some(b'A') if open + 1 == self.nodes.len() && open != root => {
                    let Some(equals) = record.bytes().position(|byte| byte == b'=') else { continue };
                    let value = payload.start + equals;
                    self.attributes.push((payload.start..value - 1, value..payload.end));
                    self.nodes[open].attributes.end = self.attributes.len();
                }
                Some(letter @ (b'T' | b'P' | b'G')) => {
                    let style = match letter {
                        b'P' => flag::PREFORMATTED,
                        b'G' => flag::GENERATED,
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

    fn push(&mut self, parent: usize, key: Key, flags: u32, source: Range<usize>) -> usize {
        let inherited = self.nodes[parent].flags & (flag::UNRENDERED | flag::OFFSCREEN);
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

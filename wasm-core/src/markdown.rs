//! The rendered page as Markdown, for reading rather than acting.

use crate::control::heading_level;
use crate::page::{Page, flag};
use crate::role::Kind;
use crate::table::{cell_text, read_table};
use crate::text::{self, ESCAPE, push_escaped};

/// What could open a link, emphasis, code, HTML or a table cell.
const SPECIAL: &[u8] = b"\\`*[]<|";
/// Quotes and lists stop indenting at this many bytes of prefix.
const PREFIX_LIMIT: usize = 40;

pub fn outline(page: &Page, root: usize) -> String {
    let headings = (root..page.end(root)).filter(|&node| page.role(node) == "heading" && page.is_shown(node));
    let line = |node| {
        let words = escaped(&page.text(node, 500));
        (!words.is_empty()).then(|| format!("{} {words}", hashes(page, node)))
    };
    headings.filter_map(line).collect::<Vec<_>>().join("\n").replace(ESCAPE, "\\")
}

pub fn markdown(page: &Page, root: usize, unseen: bool) -> String {
    let mut writer = Writer {
        page,
        unseen,
        out: String::new(),
        line: String::new(),
        prefix: String::new(),
        marker: None,
        tight: false,
        lists: Vec::new(),
    };
    let mut open: Vec<(usize, Closing)> = Vec::new();
    let mut node = root;
    loop {
        while let Some((_, closing)) = open.pop_if(|(element, _)| page.end(*element) <= node) {
            writer.close(closing);
        }
        if node >= page.end(root) {
            break;
        }
        match writer.enter(node) {
            Some(closing) => {
                open.push((node, closing));
                node += 1;
            }
            None => node = page.end(node),
        }
    }
    writer.end_block();
    writer.out.trim_end().replace(ESCAPE, "\\")
}

enum Closing {
    Nothing,
    Space,
    Block,
    /// The length of the prefix before it.
    Indented(usize),
    List,
    /// Where it starts in the output and in the line, and what goes around it.
    Span {
        written: usize,
        start: usize,
        before: &'static str,
        after: String,
    },
}

struct Writer<'a> {
    page: &'a Page,
    /// Whether text that nobody can see is written too.
    unseen: bool,
    out: String,
    line: String,
    prefix: String,
    /// What replaces the prefix on the next line: a bullet, a number or a heading's hashes.
    marker: Option<String>,
    /// Whether the last block was in a list, so that the next item follows without a gap.
    tight: bool,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<i64>>,
}

impl Writer<'_> {
    fn enter(&mut self, node: usize) -> Option<Closing> {
        let page = self.page;
        if page.has(node, flag::UNRENDERED | flag::GENERATED | flag::DECOY) || page.is_gutter(node) {
            return None;
        }
        if page.has(node, flag::UNSEEN) && page.is_text(node) && self.unseen {
            push_escaped(&mut self.line, &format!("(unseen: {})", page.data(node).trim()), SPECIAL);
            return None;
        }
        if page.is_text(node) {
            let breaks_lines = page.has(node, flag::PREFORMATTED);
            for (index, part) in page.data(node).split('\n').enumerate().filter(|_| page.is_shown(node)) {
                match index {
                    0 => {}
                    _ if breaks_lines => self.end_block(),
                    _ => text::push_space(&mut self.line),
                }
                push_escaped(&mut self.line, part, SPECIAL);
            }
            return None;
        }
        if !page.is_shown(node) {
            return Some(Closing::Space);
        }
        let is_block = page.has(node, flag::BLOCK);
        if is_block {
            self.end_block();
        }
        let (written, start) = (self.out.len(), self.line.len());
        let span = |before, after: &str| Closing::Span { written, start, before, after: after.to_owned() };
        Some(match (page.tag(node), page.role(node)) {
            // These would be written whole, without what is unseen in them.
            ("pre" | "code" | "table", _) if self.unseen && page.inside(node).unseen > 0 => Closing::Space,
            ("pre", _) => return self.code_block(node),
            ("hr", _) => return self.verbatim(["---"].into_iter()),
            (_, "heading") => {
                self.end_block();
                let marker = self.marker.take().unwrap_or_else(|| self.prefix.clone());
                self.marker = Some(format!("{marker}{} ", hashes(page, node)));
                Closing::Indented(self.prefix.len())
            }
            ("ul" | "ol", _) => {
                let start = page.attribute(node, "start").and_then(|start| start.parse().ok()).unwrap_or(1);
                self.lists.push((page.tag(node) == "ol").then_some(start));
                Closing::List
            }
            ("li", _) | (_, "listitem") => self.item(),
            ("blockquote", _) => self.indent("> "),
            _ if page.kind(node) == Kind::Table && page.inside(node).structures == 0 && self.table(node) => {
                return None;
            }
            ("code" | "kbd" | "samp", _) if page.inside(node).controls == 0 => return self.code_span(node),
            ("b" | "strong", _) if !is_block => span("**", "**"),
            ("i" | "em", _) if !is_block => span("*", "*"),
            ("del" | "s", _) if !is_block => span("~~", "~~"),
            ("img", "img") if !page.name(node).is_empty() && (self.unseen || !page.has(node, flag::UNSEEN)) => {
                self.line += &format!(
                    "![{}]({})",
                    escaped(page.name(node)),
                    destination(page.attribute(node, "src")).unwrap_or_default()
                );
                return None;
            }
            ("a", _) if let Some(url) = destination(page.attribute(node, "href")) => span("[", &format!("]({url})")),
            ("input" | "select" | "textarea", role) => {
                let checked = page.is_checked(node);
                let words = match role {
                    "checkbox" | "radio" | "switch" => String::from(if checked { "[x]" } else { "[ ]" }),
                    "button" => escaped(page.name(node)),
                    _ => escaped(&page.value(node)),
                };
                text::push_space(&mut self.line);
                self.line += &words;
                text::push_space(&mut self.line);
                return None;
            }
            _ if is_block => Closing::Block,
            _ if page.has(node, flag::INLINE_BOX) => {
                text::push_space(&mut self.line);
                Closing::Space
            }
            _ => Closing::Nothing,
        })
    }

    fn close(&mut self, closing: Closing) {
        match closing {
            Closing::Nothing => {}
            Closing::Space => text::push_space(&mut self.line),
            Closing::Block => self.end_block(),
            Closing::Indented(length) => {
                self.end_block();
                self.prefix.truncate(length);
                self.marker = None;
            }
            Closing::List => {
                self.end_block();
                self.lists.pop();
                self.tight &= !self.lists.is_empty();
            }
            // A span cannot cross blocks; a link around blocks follows them instead.
            Closing::Span { written, after, before, .. } if written != self.out.len() => {
                if before == "[" {
                    text::push_space(&mut self.line);
                    self.line += &format!("[link{after}");
                }
            }
            Closing::Span { start, before, after, .. } => {
                let content = self.line.split_off(start.min(self.line.len()));
                let space = |present| if present { " " } else { "" };
                self.line += &match content.trim_matches(' ') {
                    "" => content.clone(),
                    words => format!(
                        "{}{before}{words}{after}{}",
                        space(content.starts_with(' ')),
                        space(content.ends_with(' '))
                    ),
                };
            }
        }
    }

    fn item(&mut self) -> Closing {
        self.end_block();
        let bullet = match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, number.saturating_add(1))),
            _ => "- ".to_owned(),
        };
        self.marker = Some(self.marker.take().unwrap_or_else(|| self.prefix.clone()) + &bullet);
        self.indent(&" ".repeat(bullet.len()))
    }

    fn indent(&mut self, by: &str) -> Closing {
        let length = self.prefix.len();
        if length < PREFIX_LIMIT {
            self.prefix += by;
        }
        Closing::Indented(length)
    }

    fn end_block(&mut self) {
        let mut line = text::trimmed(std::mem::take(&mut self.line));
        if line.is_empty() {
            return;
        }
        // Prose must not start a heading, list, quote, rule or fence of its own.
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let numbered = digits > 0 && [". ", ") "].iter().any(|mark| line[digits..].starts_with(mark));
        if numbered || line.starts_with(['#', '>', '-', '+', '=']) || line.starts_with("~~~") {
            line.insert(digits, ESCAPE);
        }
        self.write([line.as_str()].into_iter());
    }

    fn write<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        let in_list = !self.lists.is_empty();
        if !(self.out.is_empty() || self.tight && in_list) {
            self.out.push('\n');
        }
        for line in lines {
            self.out += self.marker.take().as_deref().unwrap_or(&self.prefix);
            self.out += line;
            self.out.push('\n');
        }
        self.tight = in_list;
    }

    fn verbatim<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Option<Closing> {
        self.end_block();
        self.write(lines);
        None
    }

    fn code_block(&mut self, node: usize) -> Option<Closing> {
        let page = self.page;
        let mut code = String::new();
        for inner in (node + 1..page.end(node)).filter(|&inner| page.is_shown(inner)) {
            if page.is_text(inner) {
                code.extend(text::preformatted(page.data(inner)));
            } else if page.has(inner, flag::BLOCK) && !code.is_empty() && !code.ends_with('\n') {
                code.push('\n');
            }
        }
        let fence = backticks(&code, 3);
        self.verbatim([fence.as_str()].into_iter().chain(code.trim_end().lines()).chain([fence.as_str()]))
    }

    fn code_span(&mut self, node: usize) -> Option<Closing> {
        let code = self.page.text(node, usize::MAX);
        if !code.is_empty() {
            let ticks = backticks(&code, 1);
            let pad = if ticks.len() > 1 { " " } else { "" };
            self.line += &format!("{ticks}{pad}{code}{pad}{ticks}");
        }
        None
    }

    /// False for a table that only arranges the page, or is too large.
    fn table(&mut self, node: usize) -> bool {
        let page = self.page;
        let Ok(mut table) = read_table(page, node, &|cell| escaped(&cell_text(page, cell))) else { return false };
        if table.headers.is_empty() {
            if table.rows.len() < 2 || table.rows[0].len() < 2 {
                return false;
            }
            table.headers = vec![String::new(); table.rows[0].len()];
        }
        self.end_block();
        if let Some(caption) = page.children(node).find(|&child| page.tag(child) == "caption") {
            self.line = escaped(&page.text(caption, usize::MAX));
        }
        let rule = vec!["---".to_owned(); table.headers.len()];
        let rows = [&table.headers, &rule].into_iter().chain(&table.rows);
        let lines: Vec<String> = rows.map(|cells| format!("| {} |", cells.join(" | "))).collect();
        self.verbatim(lines.iter().map(String::as_str));
        true
    }
}

fn hashes(page: &Page, heading: usize) -> String {
    "#".repeat(heading_level(page, heading).min(6).into())
}

fn escaped(words: &str) -> String {
    let mut out = String::new();
    push_escaped(&mut out, words, SPECIAL);
    text::trimmed(out)
}

/// More backticks than any run of them in `code`.
fn backticks(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// A URL that is safe to follow and cannot end its brackets early.
fn destination(url: Option<&str>) -> Option<String> {
    let url =
        url.filter(|url| ["http:", "https:", "mailto:", "tel:", "/", "#"].iter().any(|start| url.starts_with(start)))?;
    let encode = |c: char| match c {
        '(' | ')' | '<' | '>' | ' ' | '\\' | '[' | ']' => format!("%{:02X}", c as u8),
        _ => c.to_string(),
    };
    Some(text::words(url).chars().map(encode).collect())
}

//! Accessible names, by <https://w3c.github.io/accname/> and HTML-AAM.

use crate::page::{Page, flag};
use crate::role::{CLICKABLE, Kind};
use crate::text::{self, push_space, push_words};
use crate::unseen::UNSEEN_NAME_LIMIT;

/// A name is cut here, so that nested controls cannot cost quadratic time.
pub const NAME_LIMIT: usize = 2000;
/// Deeper than this inside one name, only plain text counts.
const DEPTH_LIMIT: usize = 48;

impl Page {
    pub(crate) fn name(&self, node: usize) -> &str {
        self.names[node].get_or_init(|| self.compute_name(node, push_words, UNSEEN_NAME_LIMIT).into())
    }

    /// To the letter of the standard: no-break spaces stay, and what is hidden has no name.
    pub(crate) fn exact_name(&self, node: usize) -> String {
        let keep_no_break_spaces = |out: &mut String, text: &str| {
            for (index, part) in text.split('\u{a0}').enumerate() {
                out.push_str(if index > 0 { "\u{a0}" } else { "" });
                push_words(out, part);
            }
        };
        let name =
            if self.is_shown(node) { self.compute_name(node, keep_no_break_spaces, usize::MAX) } else { String::new() };
        // An author's label is taken as written; at the edges of content they are only padding.
        if self.filled(node, "aria-label").is_some() { name } else { name.trim().to_owned() }
    }

    fn compute_name(&self, node: usize, push: fn(&mut String, &str), unseen_room: usize) -> String {
        let mut naming = Naming { page: self, root: node, out: String::new(), used: Vec::new(), push, unseen_room };
        naming.element(node, Step { hidden_counts: !self.is_shown(node), ..Step::default() });
        let name = text::trimmed(naming.out);
        if name.len() > NAME_LIMIT { text::clip(&name, NAME_LIMIT) } else { name }
    }

    /// From a screen reader.
    pub(crate) fn is_hidden(&self, node: usize) -> bool {
        let mut line = std::iter::once(node).chain(self.ancestors(node).take(DEPTH_LIMIT));
        !self.is_shown(node) || line.any(|each| self.has(each, flag::ARIA_HIDDEN))
    }

    /// What a field holds, as the user sees it. A secret never leaves the page.
    pub(crate) fn value(&self, node: usize) -> String {
        // What was typed is there before the page has caught up with it.
        match self.attribute(node, ".value").filter(|_| self.role(node) != "slider") {
            Some(value) => value.to_owned(),
            None if self.has(node, flag::EDITABLE) && self.role(node) == "textbox" => self.lines(node, NAME_LIMIT),
            None => self.value_with(node, |option| self.name(option).to_owned()),
        }
    }

    /// The one answer to whether it is ticked. The collector has settled between a native box and its ARIA.
    pub(crate) fn is_checked(&self, node: usize) -> bool {
        self.has(node, flag::CHECKED) || self.tag(node) != "input" && self.is_true(node, "aria-checked")
    }

    /// The value as part of a name. An option's own name may lead back to its list, so it goes by its words.
    fn value_in_name(&self, node: usize) -> String {
        self.value_with(node, |option| {
            let stated = ["aria-label", "label"].iter().find_map(|name| self.filled(option, name));
            stated.map_or_else(|| self.text(option, NAME_LIMIT), text::words)
        })
    }

    fn value_with(&self, node: usize, words_of: impl Fn(usize) -> String) -> String {
        let chosen = |is_chosen: &dyn Fn(usize) -> bool| {
            let options = (node + 1..self.end(node)).filter(|&option| self.role(option) == "option");
            options.filter(|&option| is_chosen(option)).map(&words_of).collect::<Vec<_>>().join(", ")
        };
        let stated = ["aria-valuetext", "aria-valuenow", ".value"];
        match stated.iter().find_map(|name| self.attribute(node, name)) {
            Some(value) => value.to_owned(),
            None if self.tag(node) == "select" => chosen(&|option| self.has(option, flag::CHECKED)),
            None if self.role(node) == "listbox" => chosen(&|option| self.is_true(option, "aria-selected")),
            None if self.role(node) == "combobox" && self.inside(node).controls > 0 => String::new(),
            None => self.text(node, NAME_LIMIT),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Step {
    depth: usize,
    in_labelledby: bool,
    /// The traversal began at a hidden node, so hidden nodes below it count.
    hidden_counts: bool,
}

struct Naming<'a> {
    page: &'a Page,
    root: usize,
    out: String,
    /// Elements already spoken through a reference.
    used: Vec<usize>,
    push: fn(&mut String, &str),
    /// How much more text may come from what nobody can see.
    unseen_room: usize,
}

impl Naming<'_> {
    fn element(&mut self, node: usize, step: Step) {
        let page = self.page;
        if step.depth > DEPTH_LIMIT {
            return (self.push)(&mut self.out, &page.text(node, NAME_LIMIT));
        }
        let is_root = node == self.root;
        let inner = Step { depth: step.depth + 1, ..step };
        if page.tag(node) == "slot" || !is_root && !page.is_shown(node) && !step.hidden_counts {
            return self.content(node, inner);
        }
        if !step.in_labelledby
            && self.referenced(page.related(node, ".labelledby"), Step { in_labelledby: true, ..inner })
        {
            return;
        }
        if !is_root && holds_value(page, node) {
            self.apart(Some(&page.value_in_name(node)));
            return;
        }
        if self.apart(page.filled(node, "aria-label")) || self.native(node, inner) {
            return;
        }
        if step.depth > 0 || is_named_by_content(page, node) {
            let start = self.out.len();
            self.content(node, inner);
            if self.wrote_since(start) {
                return;
            }
        }
        let fallbacks = ["title", "placeholder", "aria-placeholder"];
        if page.role(node) != "none" {
            self.apart(fallbacks.iter().find_map(|name| page.filled(node, name)));
        }
    }

    /// What HTML and SVG themselves offer as a name.
    fn native(&mut self, node: usize, step: Step) -> bool {
        let page = self.page;
        if page.kind(node) != Kind::Link
            && node == self.root
            && let Some(labels) = page.labels.get(&node)
            && self.referenced(labels.iter().copied(), step)
        {
            return true;
        }
        let child = |tag| page.children(node).find(|&child| page.tag(child) == tag);
        let value = || page.filled(node, ".value");
        match page.tag(node) {
            "input" => self.apart(match page.attribute(node, "type").unwrap_or("") {
                "button" => value(),
                "submit" => value().or(Some("Submit")),
                "reset" => value().or(Some("Reset")),
                "image" => page.filled(node, "alt").or(value()).or(page.filled(node, "title")).or(Some("Submit")),
                "file" => page.filled(node, "title").or(Some("Choose File")),
                _ => None,
            }),
            "img" | "area" if page.role(node) != "none" => self.apart(page.filled(node, "alt")),
            "option" | "optgroup" => self.apart(page.filled(node, "label")),
            "fieldset" => self.referenced(child("legend").into_iter(), step),
            "table" => self.referenced(child("caption").into_iter(), step),
            "figure" if node == self.root => self.referenced(child("figcaption").into_iter(), step),
            _ => self.apart(page.filled(node, ".title")),
        }
    }

    fn referenced(&mut self, targets: impl Iterator<Item = usize>, step: Step) -> bool {
        let start = self.out.len();
        for target in targets {
            if self.out.len() > NAME_LIMIT {
                break;
            }
            push_space(&mut self.out);
            self.used.push(target);
            self.element(target, Step { hidden_counts: self.page.is_hidden(target), ..step });
            push_space(&mut self.out);
        }
        self.wrote_since(start)
    }

    fn content(&mut self, node: usize, step: Step) {
        let page = self.page;
        if page.kind(node) == Kind::Frame {
            return;
        }
        for child in page.children(node) {
            if self.out.len() > NAME_LIMIT {
                return;
            }
            if page.is_text(child) {
                if page.has(child, flag::UNSEEN) {
                    let words = text::clip(page.data(child), self.unseen_room);
                    self.unseen_room = self.unseen_room.saturating_sub(words.len());
                    (self.push)(&mut self.out, &words);
                } else if step.hidden_counts || page.is_shown(child) {
                    (self.push)(&mut self.out, page.data(child));
                }
                continue;
            }
            let hidden = page.has(child, flag::UNRENDERED | flag::ARIA_HIDDEN) && !step.hidden_counts;
            // A submenu or subtree is not part of the name of the item that opens it.
            let nested = matches!(page.role(child), "menu" | "tree" | "group")
                && matches!(page.role(self.root), "treeitem" | "menuitem");
            if hidden || nested || child == self.root || self.used.contains(&child) {
                continue;
            }
            let is_box = page.has(child, flag::BLOCK | flag::INLINE_BOX);
            if is_box {
                push_space(&mut self.out);
            }
            self.element(child, step);
            if is_box {
                push_space(&mut self.out);
            }
        }
    }

    /// Appends text that stands apart from its neighbours, if there is any.
    fn apart(&mut self, text: Option<&str>) -> bool {
        let Some(text) = text else { return false };
        push_space(&mut self.out);
        (self.push)(&mut self.out, text);
        push_space(&mut self.out);
        true
    }

    fn wrote_since(&self, start: usize) -> bool {
        self.out[start..].bytes().any(|byte| byte != b' ')
    }
}

fn holds_value(page: &Page, node: usize) -> bool {
    page.kind(node) == Kind::Field && !matches!(page.role(node), "canvas" | "video" | "audio")
        || page.role(node) == "listbox"
}

fn is_named_by_content(page: &Page, node: usize) -> bool {
    matches!(page.kind(node), Kind::Link | Kind::Button | Kind::Heading | Kind::Cell | Kind::Row)
        || matches!(page.role(node), CLICKABLE | "heading" | "option" | "tooltip")
}

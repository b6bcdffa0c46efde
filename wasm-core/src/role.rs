//! Roles by WAI-ARIA and HTML-AAM, and how each is laid out.

use std::collections::HashSet;

use crate::page::{Page, flag};

/// The role we give to something that takes clicks and has none.
pub const CLICKABLE: &str = "clickable";
/// A listener on more text than this serves its descendants rather than the element.
const LISTENER_TEXT_LIMIT: usize = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Only its content shows.
    #[default]
    Plain,
    Link,
    /// Pressed or chosen, and named by its content.
    Button,
    /// Holds a value.
    Field,
    Clickable,
    Heading,
    Image,
    /// A line of its own, with its content beneath.
    Container,
    Item,
    Table,
    Row,
    Cell,
    Frame,
}

impl Kind {
    pub fn is_target(self) -> bool {
        matches!(self, Kind::Link | Kind::Button | Kind::Field | Kind::Clickable)
    }
}

#[rustfmt::skip]
const ARIA_ROLES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell",
    "checkbox", "code", "columnheader", "combobox", "comment", "complementary", "contentinfo", "definition",
    "deletion", "dialog", "doc-backlink", "doc-biblioref", "doc-glossref", "doc-noteref", "document", "emphasis",
    "feed", "figure", "form", "generic", "grid", "gridcell", "group", "heading", "img", "insertion", "link", "list",
    "listbox", "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar", "menuitem",
    "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none", "note", "option", "paragraph",
    "progressbar", "radio", "radiogroup", "region", "row", "rowgroup", "rowheader", "scrollbar", "search",
    "searchbox", "separator", "slider", "spinbutton", "status", "strong", "subscript", "superscript", "switch",
    "tab", "table", "tablist", "tabpanel", "term", "textbox", "time", "timer", "toolbar", "tooltip", "tree",
    "treegrid", "treeitem",
];

/// What a drawing is made of. Each is its own role.
pub const SHAPES: [&str; 7] = ["rect", "circle", "ellipse", "line", "polyline", "polygon", "path"];

/// Whether a line of a snapshot can start with this word.
pub fn starts_lines(word: &str) -> bool {
    ARIA_ROLES.binary_search(&word).is_ok()
        || matches!(
            word,
            CLICKABLE
                | "scrollable"
                | "iframe"
                | "canvas"
                | "video"
                | "audio"
                | "options"
                | "page"
                | "text"
                | "drawing"
        )
        || SHAPES.contains(&word)
}

pub fn assign(page: &mut Page) {
    for node in 1..page.nodes.len() {
        if !page.role(node).is_empty() {
            continue;
        }
        let parent = &page.nodes[page.nodes[node].parent];
        let inherited = parent.flags & (flag::IN_CONTROL | flag::IN_TARGET)
            | match parent.kind {
                Kind::Button | Kind::Field => flag::IN_CONTROL | flag::IN_TARGET,
                Kind::Link => flag::IN_TARGET,
                _ => 0,
            };
        page.nodes[node].flags |= inherited;
        if page.is_text(node) {
            continue;
        }
        let role = own_role(page, node);
        if matches!(page.tag(node), "th" | "object" | "embed") {
            page.nodes[node].flags |= flag::ROLE_MAY_CHANGE;
        }
        let kind = kind_of(page, node, role);
        if page.is_true(node, "aria-hidden") && !matches!(page.tag(node), "html" | "body") {
            page.nodes[node].flags |= flag::ARIA_HIDDEN;
        }
        // What a control opens may stand inside it, and is no part of its label.
        if matches!(role, "listbox" | "menu" | "tree" | "dialog") && page.tag(node) != "select" {
            page.nodes[node].flags &= !(flag::IN_CONTROL | flag::IN_TARGET);
        }
        page.nodes[node].role = role;
        page.nodes[node].kind = kind;
    }
}

/// Before it is found to take clicks.
pub fn own_role(page: &Page, node: usize) -> &'static str {
    explicit(page, node).unwrap_or_else(|| implicit(page, node))
}

/// Marks what takes clicks without saying so in its role. True if there was any.
pub fn assign_clickables(page: &mut Page) -> bool {
    let mut found = false;
    let faces = faces_of_lists(page);
    for node in 1..page.nodes.len() {
        let says_nothing = page.nodes[node].attributes.is_empty() && !page.has(node, flag::POINTER | flag::LISTENS);
        if says_nothing || !takes_clicks(page, node) || faces.contains(&node) {
            continue;
        }
        found = true;
        let is_entry = |&child: &usize| matches!(page.kind(child), Kind::Row | Kind::Item);
        let mut entries: Vec<usize> = page.children(node).filter(is_entry).collect();
        if page.kind(node) == Kind::Plain && is_part_of_grid(page, node) {
            entries = page.outermost(node, |inner| page.kind(inner) == Kind::Row);
            // A grid's viewports and sizers listen for their own ends.
            if page.role(node) != "rowgroup" && !page.has(node, flag::POINTER) {
                continue;
            }
        }
        if entries.is_empty() || page.kind(node) != Kind::Plain {
            mark_clickable(page, node);
            continue;
        }
        // A list or a table's body listens on behalf of its entries, or of the controls in them.
        for entry in entries {
            if page.inside(entry).controls == 0 || page.has(node, flag::POINTER) && !only_wraps_a_control(page, entry) {
                mark_clickable(page, entry);
            }
        }
    }
    found
}

/// The labels of custom lists and the boxes around their inputs, which are one control with them.
fn faces_of_lists(page: &Page) -> HashSet<usize> {
    let lists = (1..page.nodes.len()).filter(|&node| page.role(node) == "combobox");
    let boxes = |list| {
        page.related(list, ".face").flat_map(move |face| {
            let says_no_more = move |&above: &usize| page.inside(above).text <= page.inside(face).text;
            page.ancestors(list).take(8).take_while(says_no_more)
        })
    };
    let labels = lists.clone().flat_map(|list| page.related(list, ".labelledby"));
    lists.flat_map(boxes).chain(labels.filter(|&label| !page.has(label, flag::POINTER))).collect()
}

fn is_part_of_grid(page: &Page, node: usize) -> bool {
    let is_in_table = page.ancestors(node).take(12).find(|&above| matches!(page.kind(above), Kind::Table | Kind::Row));
    is_in_table.is_some_and(|above| page.kind(above) == Kind::Table)
        && (node..page.end(node)).take(200).any(|inner| page.kind(inner) == Kind::Row)
}

fn mark_clickable(page: &mut Page, node: usize) {
    let node = &mut page.nodes[node];
    node.flags |= flag::CLICKED;
    if matches!(node.kind, Kind::Plain | Kind::Item) {
        node.role = CLICKABLE;
    }
    if !matches!(node.kind, Kind::Row | Kind::Cell | Kind::Container) {
        node.kind = Kind::Clickable;
    }
}

/// Whether a row, cell or container, which keeps its layout, was found to take clicks.
pub fn is_also_clickable(page: &Page, node: usize) -> bool {
    page.has(node, flag::CLICKED)
}

fn takes_clicks(page: &Page, node: usize) -> bool {
    let kind = page.kind(node);
    if kind.is_target() || matches!(kind, Kind::Table | Kind::Frame) || page.has(node, flag::DECOY) {
        return false;
    }
    let inside = page.inside(node);
    match page.tag(node) {
        "html" | "body" | "option" => return false,
        // Custom checkboxes and file pickers hide the input and leave the label to be clicked.
        "label" if page.attribute(node, ".for").is_some() => {
            return page.related(node, ".for").all(|control| !page.is_shown(control));
        }
        _ => {}
    }
    let listens = page.has(node, flag::LISTENS)
        || page.attribute(node, "onclick").is_some()
        || page.attribute(node, "draggable") == Some("true")
        || (kind != Kind::Container
            && inside.controls == 0
            && !page.has(node, flag::SCROLLS)
            // An empty one only catches the focus on its way out.
            && (page.end(node) > node + 1 || page.role(node) != "none" && page.attribute(node, "role").is_none())
            && page.attribute(node, "tabindex").is_some_and(|index| !index.starts_with('-')));
    let modest = inside.text <= LISTENER_TEXT_LIMIT && inside.controls <= 3 && inside.structures == 0;
    if !(page.has(node, flag::POINTER) || listens && modest) || is_scroll_bar(page, node) {
        return false;
    }
    // The label of a button is part of the button; an icon with a listener of its own is not.
    let part_of_target = page.has(node, flag::IN_TARGET) && page.attribute(node, "onclick").is_none();
    !only_wraps_a_control(page, node) && !part_of_target
}

/// One of the page's own making, or its thumb. `scroll` serves better.
fn is_scroll_bar(page: &Page, node: usize) -> bool {
    let says_so = |each| page.attribute(each, ".clues").is_some_and(|clues| clues.contains("scrollbar"));
    page.inside(node).text == 0 && (says_so(node) || says_so(page.nodes[node].parent))
}

fn only_wraps_a_control(page: &Page, node: usize) -> bool {
    let inside = page.inside(node);
    inside.controls == 1
        && (node + 1..page.end(node))
            .find(|&inner| page.kind(inner).is_target())
            .is_some_and(|control| page.inside(control).text == inside.text)
}

fn explicit(page: &Page, node: usize) -> Option<&'static str> {
    let role = page.attribute(node, "role")?.split_ascii_whitespace().find_map(|token| {
        let token = token.to_ascii_lowercase();
        let token = match token.as_str() {
            "presentation" => "none",
            "image" => "img",
            "directory" => "list",
            other => other,
        };
        ARIA_ROLES.binary_search(&token).ok().map(|index| ARIA_ROLES[index])
    })?;
    // https://w3c.github.io/aria/#conflict_resolution_presentation_none
    let must_be_exposed = || {
        page.attribute(node, "tabindex").is_some()
            || has_author_name(page, node)
            || kind_of(page, node, implicit(page, node)).is_target()
    };
    (role != "none" || !must_be_exposed()).then_some(role)
}

fn has_author_name(page: &Page, node: usize) -> bool {
    ["aria-label", ".labelledby", "title"].iter().any(|name| page.filled(node, name).is_some())
}

fn implicit(page: &Page, node: usize) -> &'static str {
    if page.has(node, flag::EDITABLE) {
        return "textbox";
    }
    let has = |name| page.attribute(node, name).is_some();
    let within = |tags: &[&str]| page.ancestors(node).take(64).any(|above| tags.contains(&page.tag(above)));
    let table_role = || {
        let table = page.ancestors(node).take(3).find(|&above| page.tag(above) == "table");
        table.map_or("table", |table| page.role(table))
    };
    const SECTIONS: &[&str] = &["article", "aside", "main", "nav", "section"];
    match page.tag(node) {
        "div" | "span" => "generic",
        "a" | "area" if has("href") => "link",
        "p" => "paragraph",
        "li" => "listitem",
        "ul" | "ol" | "menu" | "dl" => "list",
        "tr" | "td" | "th" | "thead" | "tbody" | "tfoot" if table_role() == "none" => "none",
        "td" if matches!(table_role(), "grid" | "treegrid") => "gridcell",
        "td" => "cell",
        "th" => header_role(page, node),
        "tr" => "row",
        "thead" | "tbody" | "tfoot" => "rowgroup",
        "table" => "table",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "img" if page.attribute(node, "alt") == Some("") && !has_author_name(page, node) => "none",
        "img" | "svg" => "img",
        "button" | "summary" => "button",
        "input" => input_role(page, node),
        "textarea" => "textbox",
        "select"
            if has("multiple") || page.attribute(node, "size").is_some_and(|size| size.parse().unwrap_or(0) > 1) =>
        {
            "listbox"
        }
        "select" => "combobox",
        "option" => "option",
        "nav" => "navigation",
        "main" => "main",
        "aside" => "complementary",
        "header" if !within(SECTIONS) => "banner",
        "footer" if !within(SECTIONS) => "contentinfo",
        "section" if has_author_name(page, node) => "region",
        "form" => "form",
        "search" => "search",
        "article" => "article",
        "dialog" => "dialog",
        "fieldset" | "details" | "optgroup" | "address" | "hgroup" => "group",
        "figure" => "figure",
        "caption" | "figcaption" => "caption",
        "blockquote" => "blockquote",
        "progress" => "progressbar",
        "meter" => "meter",
        "output" => "status",
        "hr" => "separator",
        "iframe" | "frame" => "iframe",
        "canvas" => "canvas",
        "video" => "video",
        "audio" => "audio",
        "code" => "code",
        "em" => "emphasis",
        "strong" => "strong",
        "del" | "s" => "deletion",
        "ins" => "insertion",
        "mark" => "mark",
        "sub" => "subscript",
        "sup" => "superscript",
        "time" => "time",
        "dt" | "dfn" => "term",
        "dd" => "definition",
        "math" => "math",
        "html" => "document",
        tag if has(".colour") => SHAPES.into_iter().find(|&shape| shape == tag).unwrap_or("generic"),
        _ => "generic",
    }
}

fn header_role(page: &Page, node: usize) -> &'static str {
    let row = page.nodes[node].parent;
    match page.attribute(node, "scope") {
        Some("row" | "rowgroup") => "rowheader",
        Some("col" | "colgroup") => "columnheader",
        _ if page.tag(page.nodes[row].parent) == "thead" => "columnheader",
        _ if page.children(row).take(8).any(|cell| page.tag(cell) == "td" && page.end(cell) > cell + 1) => "rowheader",
        _ => "columnheader",
    }
}

fn input_role(page: &Page, node: usize) -> &'static str {
    match page.attribute(node, "type").unwrap_or("text") {
        "button" | "submit" | "reset" | "image" | "file" => "button",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "range" => "slider",
        "number" => "spinbutton",
        _ if page.attribute(node, "list").is_some() => "combobox",
        "search" => "searchbox",
        _ => "textbox",
    }
}

fn kind_of(page: &Page, node: usize, role: &str) -> Kind {
    match role {
        "generic" if matches!(page.tag(node), "object" | "embed") && page.frame_in(node).is_some() => Kind::Frame,
        "generic" | "paragraph" => Kind::Plain,
        _ if matches!(page.tag(node), "iframe" | "frame") => Kind::Frame,
        "link" | "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => Kind::Link,
        "listitem" => Kind::Item,
        "cell" | "gridcell" | "columnheader" | "rowheader" => Kind::Cell,
        "row" => Kind::Row,
        "table" | "grid" | "treegrid" => Kind::Table,
        "heading" => Kind::Heading,
        "img" => Kind::Image,
        "option" if page.tag(node) == "option" => Kind::Plain,
        "button" | "checkbox" | "radio" | "switch" | "tab" | "option" | "treeitem" | "menuitem"
        | "menuitemcheckbox" | "menuitemradio" => Kind::Button,
        "listbox" if page.tag(node) == "select" => Kind::Field,
        "textbox" | "searchbox" | "combobox" | "slider" | "spinbutton" | "scrollbar" | "progressbar" | "meter"
        | "canvas" | "video" | "audio" => Kind::Field,
        "alert" | "alertdialog" | "application" | "article" | "banner" | "complementary" | "contentinfo" | "dialog"
        | "feed" | "form" | "group" | "listbox" | "log" | "main" | "menu" | "menubar" | "navigation" | "radiogroup"
        | "region" | "search" | "status" | "tablist" | "tabpanel" | "toolbar" | "tooltip" | "tree" => Kind::Container,
        _ => Kind::Plain,
    }
}

#[test]
fn aria_roles_are_sorted_for_binary_search() {
    assert!(ARIA_ROLES.is_sorted());
}

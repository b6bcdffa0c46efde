//! Each page in `golden/FOLDER/*.xml` must print the `.txt` beside it. `cargo xtask golden` writes those anew.
//!
//! A page is the collector's records, written as markup:
//!
//! - `flags="CHECKED SECRET"` names an element's flags. A tag's usual `BLOCK` or `INLINE_BOX` is implied.
//! - An attribute that starts with `_` is a fact, so `_value` is `.value`. In one, `#id` is that element's number.
//! - `screen="off"` puts an element and its content off the screen.
//! - `case="…"` asks for the element's name, in `names/`.

use std::fs;
use std::path::Path;

use roxmltree::{Document, Node};
use serde_json::{Value, json};
use tabwire_core::{FrameInfo, Page, Refs, answer, flag};

const BLOCKS: &str = "html body address article aside blockquote br caption dd details dialog div dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre search section \
    summary table tbody td tfoot th thead tr ul";
const INLINE_BOXES: &str = "button canvas iframe img input meter progress select svg textarea video";

struct Case<'a> {
    /// In the order of their numbers, which start at 1.
    elements: Vec<Node<'a, 'a>>,
    page: Page,
}

impl<'a> Case<'a> {
    fn new(document: &'a Document<'a>) -> Self {
        let elements: Vec<Node> = document.descendants().filter(Node::is_element).collect();
        let mut records = Vec::new();
        record(document.root_element(), &elements, &mut records);
        let frame = FrameInfo { doc: 1, title: "Case".into(), url: "https://a.test/".into(), ..FrameInfo::default() };
        Case { elements, page: Page::parse(vec![frame], &records.join("\u{7f}").replace('~', "~007e")) }
    }

    fn ask(&self, request: Value) -> Value {
        let request = serde_json::from_value(request).unwrap();
        serde_json::from_str(&answer(&self.page, None, &mut Refs::starting_at(1), request).unwrap()).unwrap()
    }

    fn accessible(&self) -> impl Iterator<Item = (Node<'a, 'a>, Value)> {
        let numbered = self.elements.iter().zip(1..);
        numbered.map(|(element, id)| (*element, self.ask(json!({ "accessible": { "doc": 1, "id": id } }))))
    }
}

fn record(node: Node, elements: &[Node], records: &mut Vec<String>) {
    if node.is_text() {
        let is_preformatted = node.ancestors().any(|above| above.has_tag_name("pre"));
        records.push(format!("{}{}", if is_preformatted { 'P' } else { 'T' }, node.text().unwrap()));
    } else if node.is_element() {
        let tag = node.tag_name().name();
        let implied = [(BLOCKS, "BLOCK"), (INLINE_BOXES, "INLINE_BOX")].into_iter();
        let implied = implied.filter(|(tags, _)| tags.split(' ').any(|known| known == tag)).map(|(_, name)| name);
        let names = implied.chain(node.attribute("flags").unwrap_or_default().split_whitespace());
        let bit = |name| flag::COLLECTED.iter().find(|(known, _)| *known == name).expect(name).1;
        records.push(format!("E{}{tag}", names.map(bit).fold(0, |all, bit| all | bit)));
        for attribute in
            node.attributes().filter(|attribute| !matches!(attribute.name(), "flags" | "case" | "id" | "screen"))
        {
            records.push(match attribute.name().strip_prefix('_') {
                Some(fact) => format!("A.{fact}={}", with_numbers(attribute.value(), elements)),
                None => format!("A{}={}", attribute.name(), attribute.value()),
            });
        }
        node.children().for_each(|child| record(child, elements, records));
        records.push("C".to_owned());
    }
}

fn with_numbers(fact: &str, elements: &[Node]) -> String {
    let number = |id| elements.iter().position(|element| element.attribute("id") == Some(id)).expect(id) + 1;
    let words = fact.split(' ').map(|word| word.strip_prefix('#').map_or(word.to_owned(), |id| number(id).to_string()));
    words.collect::<Vec<_>>().join(" ")
}

fn check(folder: &str, print: impl Fn(&Case) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(folder);
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let pages: Vec<_> = files.filter(|path| path.extension().is_some_and(|ending| ending == "xml")).collect();
    assert!(!pages.is_empty());
    for path in pages {
        let markup = fs::read_to_string(&path).unwrap();
        let document = Document::parse(&markup).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        expect_test::expect_file![path.with_extension("txt")].assert_eq(&print(&Case::new(&document)));
    }
}

#[test]
fn roles() {
    check("roles", |case| {
        let line = |(element, found): (Node, Value)| {
            let start_tag = element.document().input_text()[element.range()].split_inclusive('>').next().unwrap();
            let indent = "  ".repeat(element.ancestors().count() - 2);
            format!("{:14}{indent}{start_tag}\n", found["role"].as_str().unwrap())
        };
        case.accessible().map(line).collect()
    });
}

#[test]
fn names() {
    check("names", |case| {
        let line =
            |(element, found): (Node, Value)| Some(format!("{}: {}\n", element.attribute("case")?, found["name"]));
        case.accessible().filter_map(line).collect()
    });
}

#[test]
fn snapshots() {
    check("snapshots", |case| {
        let styles = [json!({}), json!({ "interactive": true, "urls": true }), json!({ "budget": 400 })];
        let is_on_screen = |(element, _): &(&Node, u32)| !element.ancestors().any(|it| it.has_attribute("screen"));
        let on_screen = case.elements.iter().zip(1..).filter(is_on_screen);
        let screen: Value = on_screen.map(|(_, id)| json!({ "doc": 1, "id": id })).collect();
        let section = |style: Value| {
            let mut options = style.clone();
            options["screen"] = screen.clone();
            format!("== {style}\n{}\n", case.ask(json!({ "snapshot": options }))["snapshot"].as_str().unwrap())
        };
        styles.map(section).join("\n")
    });
}

#[test]
fn markdown() {
    check("markdown", |case| {
        let [whole, outline] = [false, true].map(|outline| case.ask(json!({ "read": { "outline": outline } })));
        format!("{}\n\n== outline\n{}\n", whole["markdown"].as_str().unwrap(), outline["markdown"].as_str().unwrap())
    });
}

//! A page that is brought up to date block by block answers as one that is read whole, over seeded random edits.

use fastrand::Rng;
use serde_json::{Value, json};
use tabwire_core::{FrameInfo, Key, Page, Refs, answer};

const BLOCKS: &[&str] = &["div", "div", "p", "li", "nav", "h2", "tr", "td", "th", "label"];
const INLINE: &[&str] = &["span", "a", "button", "input"];
const FRAME_ID: u32 = 2;

#[derive(Clone, Default)]
struct Element {
    id: u32,
    tag: &'static str,
    start: String,
    text: String,
    children: Vec<Element>,
    /// Its own text or its list of children has changed.
    is_edited: bool,
    is_new: bool,
}

struct Maker {
    rng: Rng,
    made: u32,
    /// Whether elements may be owned by others, which puts the tree in another order.
    arranges: bool,
}

impl Maker {
    fn element(&mut self, depth: usize) -> Element {
        self.made += 1;
        let (id, is_block) = (self.made, self.rng.u8(..3) > 0);
        let tag = *self.rng.choice(if is_block { BLOCKS } else { INLINE }).unwrap();
        let other = id.saturating_sub(self.rng.u32(..400));
        let attribute = match (tag, self.rng.u8(..40)) {
            ("a", _) => ";Ahref=".to_owned(),
            ("label", _) => format!(";A.for={other}"),
            ("input", ..20) => format!(";A.labelledby={other}"),
            (_, 0) if self.arranges => format!(";A.owns={other}"),
            (_, 1) => ";Aonclick=".to_owned(),
            _ => String::new(),
        };
        let count = if depth == 0 || tag == "input" { 0 } else { self.rng.usize(..4) };
        Element {
            id,
            tag,
            start: format!(";I{id};E{}{tag}{attribute}", u8::from(is_block)),
            text: format!("w{id}"),
            children: (0..count).map(|_| self.element(depth - 1)).collect(),
            is_edited: false,
            is_new: true,
        }
    }

    fn edit(&mut self, mut element: &mut Element) {
        while !element.children.is_empty() && self.rng.u8(..8) > 0 {
            let place = self.rng.usize(..element.children.len());
            element = &mut element.children[place];
        }
        element.is_edited = true;
        let place = self.rng.usize(..=element.children.len());
        match self.rng.u8(..3) {
            0 if element.tag != "iframe" => element.children.insert(place, self.element(2)),
            1 if element.children.get(place).is_some_and(|it| it.id != FRAME_ID) => {
                drop(element.children.remove(place))
            }
            _ => element.text = format!("e{}", self.rng.u32(..)),
        }
    }
}

impl Element {
    fn is_block(&self) -> bool {
        self.start.contains(";E1")
    }

    fn needs_reading(&self) -> bool {
        self.is_edited || self.is_new || self.children.iter().any(|child| !child.is_block() && child.needs_reading())
    }

    fn records(&self, keeps: bool) -> String {
        let child = |child: &Element| match keeps && child.is_block() && !child.is_new {
            true => format!(";K{}", child.id),
            false => child.records(keeps),
        };
        format!("{};T{} {};C", self.start, self.text, self.children.iter().map(child).collect::<String>())
    }

    fn take_replacements(&mut self) -> String {
        let is_start = self.is_block() && !self.is_new && self.needs_reading();
        let own = if is_start { format!(";R{}{}", self.id, self.records(true)) } else { String::new() };
        (self.is_edited, self.is_new) = (false, false);
        own + &self.children.iter_mut().map(Element::take_replacements).collect::<String>()
    }
}

fn frames() -> Vec<FrameInfo> {
    let frame = |doc, owner| FrameInfo { doc, owner, ..FrameInfo::default() };
    vec![frame(1, None), frame(2, Some(Key { doc: 1, id: FRAME_ID }))]
}

fn joined(records: [String; 2]) -> String {
    records.join(";F;").replace(';', "\u{7f}")
}

fn ask(page: &Page, earlier: &Page, refs: &mut Refs, request: &Value) -> String {
    answer(page, Some(earlier), refs, serde_json::from_value(request.clone()).unwrap()).unwrap()
}

#[test]
fn a_kept_page_answers_as_a_whole_reading_does() {
    let mut accounts_with_lines = 0;
    for seed in 0..3 {
        let mut maker = Maker { rng: Rng::with_seed(seed), made: FRAME_ID, arranges: seed % 3 == 2 };
        let mut documents = [400, 20].map(|count| Element {
            id: 1,
            start: ";I1;E1html".into(),
            children: (0..count).map(|_| maker.element(3)).collect(),
            ..Element::default()
        });
        let start = format!(";I{FRAME_ID};E2iframe");
        documents[0].children.insert(30, Element { id: FRAME_ID, tag: "iframe", start, ..Element::default() });
        let read_whole = |documents: &[Element; 2]| {
            Page::parse(frames(), &joined(documents.each_ref().map(|document| document.records(false))))
        };
        let (mut kept, mut whole) = (read_whole(&documents), read_whole(&documents));
        documents.iter_mut().for_each(|document| drop(document.take_replacements()));
        let (mut kept_refs, mut whole_refs) = (Refs::starting_at(1), Refs::starting_at(1));
        for step in 0..12 {
            for _ in 0..maker.rng.usize(1..3) {
                let which = usize::from(maker.rng.u8(..5) == 0);
                maker.edit(&mut documents[which]);
            }
            let changes = documents.each_mut().map(|document| format!(";K1{}", document.take_replacements()));
            let (next_kept, next_whole) = (kept.next(frames(), &joined(changes)).unwrap(), read_whole(&documents));
            for request in [json!({ "account": { "limit": 20_000 } }), json!({ "snapshot": {} })] {
                let told = ask(&next_kept, &kept, &mut kept_refs, &request);
                assert_eq!(told, ask(&next_whole, &whole, &mut whole_refs, &request), "seed {seed}, step {step}");
                accounts_with_lines += usize::from(told.contains("\"hasChanged\":true"));
            }
            (kept, whole) = (next_kept, next_whole);
        }
    }
    assert!(accounts_with_lines > 24, "only {accounts_with_lines} edits showed");
}

#[test]
fn records_that_keep_what_is_not_there_give_no_page() {
    let page = Page::parse(frames(), &joined([";E1html;E6iframe;C;C".into(), ";E1html;Thidden;C".into()]));
    let next = |main: &str| page.next(frames(), &joined([main.into(), ";K1".into()]));
    assert!(next(";K1").is_some());
    assert!(next(";K9").is_none());
    assert!(next(";K1;R2;E2iframe;C").is_none(), "the frame was hidden, and so was never read");
    assert!(next(&";K1".repeat(9)).is_none());
}

#[test]
fn a_frame_in_the_fallback_of_an_object_is_kept() {
    let page = Page::parse(
        frames(),
        &joined([";E1html;I3;E2object;E1p;I2;E2iframe;C;C;C;C".into(), ";E1html;Tinner;C".into()]),
    );
    let next = page.next(frames(), &joined([";K1;R4;I4;E1p;Touter;K2;C".into(), ";K1".into()])).unwrap();
    let text = ask(&next, &page, &mut Refs::starting_at(1), &json!({ "snapshot": {} }));
    assert!(text.contains("outer") && text.contains("inner"), "{text}");
}

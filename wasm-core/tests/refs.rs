//! A ref lasts exactly as long as its item, over seeded random edits of lists.

use fastrand::Rng;
use serde_json::{Value, json};
use tabwire_core::{Failure, FrameInfo, Page, Refs, answer};

/// Each row is a run of records. The last control in it is the one whose ref is followed.
const SHAPES: &[&str] = &[
    "E1tr;E1td;TTITLE;C;E1td;TSTATUS;C;E1td;TCOUNT;C;E1td;TCLOCK;C;E1td;INPUT;C;E1td;E2button;TDelete;C;C;C",
    "E1tr;E1td;TSTATUS;C;E1td;TTITLE;C;E1td;TCOUNT;C;E1td;E2button;TDelete;C;C;C",
    "E1li;TTITLE · COUNT comments · AGE;E2button;TDelete;C;C",
    "E1div;E1div;TTITLE;C;E1div;E2button;T-;C;E0span;TCOUNT;C;E2button;T+;C;C;C",
    "E1article;E1h3;TTITLE;C;E1p;TSTATUS;C;E1div;TCLOCK;INPUT;E2button;TLike (COUNT);C;C;C",
    "E17div;E1div;TTITLE;C;E1div;TSTATUS;C;E1div;TCOUNT unread, AGE;C;C",
    "E1li;E0b;TTITLE;C;E0span;TCOUNT;C;E2input;Atype=checkbox;C;C",
];
const NAMES: &[&str] = &["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"];
const TITLES: &[fn(usize) -> String] = &[
    |item| format!("{} {}", NAMES[item % 12], NAMES[item / 12 % 12]),
    |item| format!("{}", 1040 + item),
    |item| format!("Order {}", 1040 + item),
    |item| format!("Step {}", item + 1),
    |item| format!("#{}", item + 1),
];
/// The numbers of one row's elements start at a multiple of this.
const ROW_IDS: usize = 20;

#[derive(Clone)]
struct Row {
    element: usize,
    item: usize,
    count: usize,
    is_paid: bool,
    typed: Option<usize>,
}

struct List {
    rng: Rng,
    rows: Vec<Row>,
    made: usize,
    time: usize,
    notice: usize,
}

impl List {
    fn row(&mut self) -> Row {
        self.made += 1;
        Row { element: self.made, item: self.made, count: self.rng.usize(..4), is_paid: false, typed: None }
    }

    fn page(&self, shape: &str, title: fn(usize) -> String) -> Page {
        let row = |row: &Row| {
            let input =
                row.typed.map_or("E2input;A.value=;C".into(), |n| format!("E2input;A.value=note {n};A.typed=;C"));
            let records = shape
                .replace("TITLE", &title(row.item))
                .replace("STATUS", if row.is_paid { "Paid" } else { "Open" })
                .replace("COUNT", &row.count.to_string())
                .replace("CLOCK", &format!("12:{:02}", (self.time + row.item) % 60))
                .replace("AGE", &format!("{} minutes ago", self.time + row.item))
                .replace("INPUT", &input);
            format!("I{};{records}", row.element * ROW_IDS)
        };
        let rows: Vec<String> = self.rows.iter().map(row).collect();
        let records = format!("E1html;E1p;T{} is here;C;E1div;{};C", NAMES[self.notice], rows.join(";"));
        Page::parse(vec![FrameInfo { doc: 1, ..FrameInfo::default() }], &records.replace(';', "\u{7f}"))
    }

    /// The rows keep their elements, and show other items.
    fn recycle(&mut self, edit: impl FnOnce(&mut Self)) {
        let elements: Vec<usize> = self.rows.iter().map(|row| row.element).collect();
        edit(self);
        for (place, element) in (0..self.rows.len()).map(|place| (place, elements.get(place))) {
            self.made += usize::from(element.is_none());
            self.rows[place].element = element.copied().unwrap_or(self.made);
        }
    }

    fn rearrange(&mut self) {
        let place = self.rng.usize(..self.rows.len());
        match self.rng.u8(..4) {
            0 => self.rng.shuffle(&mut self.rows),
            1 if self.rows.len() > 1 => drop(self.rows.remove(place)),
            2 => self.rows[place] = self.row(),
            _ => {
                let row = self.row();
                self.rows.insert(place, row);
            }
        }
    }

    fn edit(&mut self) {
        let place = self.rng.usize(..self.rows.len());
        match self.rng.u8(..9) {
            0 | 1 => self.rows[place].count += 1,
            2 => self.time += 1,
            3 => self.rows[place].is_paid ^= true,
            4 => self.rows[place].typed = Some(self.rng.usize(..100)),
            5 => self.notice = self.rng.usize(..NAMES.len()),
            6 => self.rearrange(),
            7 => self.recycle(Self::rearrange),
            _ => {
                for place in 0..self.rows.len() {
                    self.made += 1;
                    self.rows[place].element = self.made;
                }
            }
        }
    }

    fn item_at(&self, found: &Value) -> usize {
        let element = found["id"].as_u64().unwrap() as usize / ROW_IDS;
        self.rows.iter().find(|row| row.element == element).unwrap().item
    }
}

fn ask(page: &Page, refs: &mut Refs, request: Value) -> Result<Value, Failure> {
    answer(page, None, refs, serde_json::from_value(request).unwrap()).map(|json| serde_json::from_str(&json).unwrap())
}

#[test]
fn a_ref_holds_while_its_item_does_and_never_leads_to_another() {
    let (mut held, mut redrawn, mut stale, mut hinted) = (0, 0, 0, 0);
    let mut faults = Vec::new();
    for seed in 0..1400 {
        let (shape, title) = (SHAPES[seed % SHAPES.len()], TITLES[seed / SHAPES.len() % TITLES.len()]);
        let mut list = List { rng: Rng::with_seed(seed as u64), rows: Vec::new(), made: 0, time: 0, notice: 0 };
        list.rows = (0..list.rng.usize(2..7)).map(|_| list.row()).collect();
        let (page, mut refs) = (list.page(shape, title), Refs::starting_at(1));
        let shown = ask(&page, &mut refs, json!({ "snapshot": { "listRefs": true } })).unwrap();
        let per_row = shown["refs"].as_object().unwrap().len() / list.rows.len();
        let mut followed: Vec<(usize, Row)> = (1..).map(|row| row * per_row).zip(list.rows.clone()).collect();

        for step in 0..8 {
            let before = list.rows.clone();
            list.edit();
            let page = list.page(shape, title);
            let case = format!("seed {seed}, step {step}, shape {}", seed % SHAPES.len());
            followed.retain_mut(|(number, was)| {
                let now = list.rows.iter().find(|row| row.item == was.item);
                let is_new = |row: &Row| before.iter().all(|old| old.element != row.element);
                let is_redrawn = list.rows.iter().all(is_new) && now.is_some();
                match ask(&page, &mut refs, json!({ "resolve": number })) {
                    Ok(found) => {
                        if list.item_at(&found) != was.item {
                            faults.push(format!("{case}: {found} is not {}", title(was.item)));
                            return false;
                        }
                        (held, redrawn) = (held + 1, redrawn + usize::from(is_redrawn));
                        was.element = now.unwrap().element;
                        return true;
                    }
                    Err(Failure { message, hint, .. }) => {
                        if is_redrawn || now.is_some_and(|row| row.element == was.element) {
                            faults.push(format!("{case}: {message}"));
                        }
                        stale += 1;
                        if let Some((_, heir)) = hint.unwrap().split_once(" is now e") {
                            let heir: u64 = heir.trim_end_matches('.').parse().unwrap();
                            let found = ask(&page, &mut refs, json!({ "resolve": heir })).unwrap();
                            if list.item_at(&found) != was.item {
                                faults.push(format!("{case}: the hint names {found}"));
                            }
                            hinted += 1;
                        }
                    }
                }
                false
            });
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(40)].join("\n"));
    assert!(held > 10_000 && redrawn.min(stale).min(hinted) > 300, "{held} {redrawn} {stale} {hinted}");
}

/// Whether the first button's ref outlasts the change from one table to the other. `|` parts cells, and `/` rows.
fn outlasts(before: &str, after: &str) -> bool {
    let page = |table: &str| {
        let row = |row: &str| {
            let (cells, button) = row.rsplit_once('|').unwrap_or(("", row));
            let cells: String = cells.split_terminator('|').map(|cell| format!("E1td;T{cell};C;")).collect();
            format!("E1tr;{cells}E1td;E2button;T{button};C;C;C;")
        };
        let records = format!("E1html;E1table;{}C;C", table.split('/').map(row).collect::<String>());
        Page::parse(vec![FrameInfo { doc: 1, ..FrameInfo::default() }], &records.replace(';', "\u{7f}"))
    };
    let mut refs = Refs::starting_at(1);
    let shown = ask(&page(before), &mut refs, json!({ "snapshot": { "listRefs": true } })).unwrap();
    let (button, _) = shown["refs"].as_object().unwrap().iter().find(|(_, each)| each["role"] == "button").unwrap();
    ask(&page(after), &mut refs, json!({ "resolve": button[1..].parse::<u64>().unwrap() })).is_ok()
}

#[test]
fn a_short_table_is_not_known_by_its_statuses() {
    for (before, after) in [
        ("Paid|1042|Delete/Open|1043|Delete", "Paid|2077|Delete/Open|2078|Delete"),
        ("Paid|Step 1|Delete/Open|Step 2|Delete", "Paid|Step 3|Delete/Open|Step 4|Delete"),
        ("Paid|High|Ada|Delete/Open|Low|Bo|Delete", "Paid|High|Cy|Delete/Open|Low|Di|Delete"),
        ("2031-12-24|Ada|Delete/2031-12-25|Bo|Delete", "2031-12-24|Cy|Delete/2031-12-25|Di|Delete"),
        ("Paid|1042|Delete", "Paid|1043|Delete"),
        ("Paid|Ada|Delete", "Paid|Bo|Delete"),
        ("Delete (17)", "Delete (18)"),
    ] {
        assert!(!outlasts(before, after), "{before}");
    }
    for (before, after) in [
        ("1042|Open|Delete/1043|Paid|Delete", "1042|Sent|Delete/1043|Paid|Delete"),
        ("Order 7|Open|Delete", "Order 7|Paid|Delete"),
        ("Ada|3|Like (17)", "Ada|4|Like (18)"),
    ] {
        assert!(outlasts(before, after), "{before}");
    }
}

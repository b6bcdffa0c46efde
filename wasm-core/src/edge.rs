//! The only module that knows of JavaScript: bytes and JSON in, JSON and pixels out.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::request::json;
use crate::{Failure, Page, Refs, answer, keys, target};

#[wasm_bindgen]
pub struct ParsedPage(Page);

#[wasm_bindgen]
impl ParsedPage {
    #[wasm_bindgen(constructor)]
    pub fn new(frames: &str, facts: &[u8]) -> Result<ParsedPage, JsError> {
        Ok(ParsedPage(Page::parse(serde_json::from_str(frames)?, str::from_utf8(facts)?)))
    }

    /// Nothing where the facts keep an element that this page lacks. One that `is_passing` serves only for its own `next`.
    pub fn next(&self, frames: &str, facts: &[u8], is_passing: bool) -> Result<Option<ParsedPage>, JsError> {
        let (frames, facts) = (serde_json::from_str(frames)?, str::from_utf8(facts)?);
        Ok(if is_passing { Page::read(Some(&self.0), frames, facts) } else { self.0.next(frames, facts) }
            .map(ParsedPage))
    }
}

/// One session's refs, and the questions whose answers may add to them.
#[wasm_bindgen]
pub struct Reader(Refs);

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(first_ref: f64) -> Reader {
        Reader(Refs::starting_at(first_ref as u64))
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &[u8]) -> Option<Reader> {
        Refs::from_bytes(bytes).map(Reader)
    }

    #[wasm_bindgen(getter, js_name = nextRef)]
    pub fn next_ref(&self) -> f64 {
        self.0.next() as f64
    }

    /// The style of the snapshot that made a fold, or null for a ref that is none.
    #[wasm_bindgen(js_name = foldStyle)]
    pub fn fold_style(&self, number: f64) -> String {
        json(&self.0.fold(number as u64).map(|fold| fold.style))
    }

    #[wasm_bindgen(js_name = forgetDocument)]
    pub fn forget_document(&mut self, doc: u32) {
        self.0.forget_document(doc);
    }

    pub fn watch(&self, number: f64) -> String {
        json(&self.0.watch(number as u64))
    }

    pub fn ask(&mut self, page: &ParsedPage, earlier: &ParsedPage, request: &str) -> Result<String, JsValue> {
        let request = serde_json::from_str(request).map_err(JsError::from)?;
        answer(&page.0, Some(&earlier.0), &mut self.0, request).map_err(thrown)
    }
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    std::arch::wasm32::memory_size::<0>() as f64 * 65_536.0
}

/// A failure is thrown as a plain `{code, message, hint}`.
fn thrown(failure: Failure) -> JsValue {
    js_sys::JSON::parse(&json(&failure)).unwrap_or_else(|error| error)
}

fn json_or_thrown(outcome: Result<impl Serialize, Failure>) -> Result<String, JsValue> {
    outcome.map(|value| json(&value)).map_err(thrown)
}

#[wasm_bindgen(js_name = parseTarget)]
pub fn parse_target(target: &str) -> Result<String, JsValue> {
    json_or_thrown(target::parse(target))
}

#[wasm_bindgen(js_name = refNumber)]
pub fn ref_number(target: &str) -> Option<f64> {
    target::ref_number(target).map(|number| number as f64)
}

#[wasm_bindgen(js_name = badTarget)]
pub fn bad_target(target: &str, fault: &str) -> JsValue {
    thrown(target::bad_target(target, fault))
}

#[wasm_bindgen(js_name = parseChord)]
pub fn parse_chord(chord: &str, is_mac: bool) -> Result<String, JsValue> {
    json_or_thrown(keys::chord(chord, is_mac))
}

#[wasm_bindgen(js_name = keyNamed)]
pub fn key_named(name: &str, is_mac: bool) -> Result<String, JsValue> {
    json_or_thrown(keys::named(name, is_mac))
}

#[wasm_bindgen(js_name = keyForCharacter)]
pub fn key_for_character(character: &str) -> String {
    json(&keys::for_character(character))
}

#[derive(Deserialize)]
struct Label {
    #[serde(rename = "ref")]
    reference: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

const LABEL_HEIGHT: f64 = 14.0;
const LABEL_COLOUR: &str = "#d0104c";

/// Outlines each box and writes its ref at the top left corner.
#[wasm_bindgen(js_name = drawLabels)]
pub fn draw_labels(canvas: &OffscreenCanvas, labels: &str) -> Result<(), JsValue> {
    let labels: Vec<Label> = serde_json::from_str(labels).map_err(JsError::from)?;
    let context = canvas.get_context("2d")?.ok_or_else(|| JsError::new("the canvas has no 2D context"))?;
    let context: OffscreenCanvasRenderingContext2d = context.unchecked_into();
    context.set_stroke_style_str(LABEL_COLOUR);
    for label in &labels {
        context.stroke_rect(label.x.round() + 0.5, label.y.round() + 0.5, label.width.round(), label.height.round());
    }
    // Tags go on after all outlines, so that no outline crosses one.
    context.set_font("bold 11px sans-serif");
    for label in &labels {
        let width = context.measure_text(&label.reference)?.width().ceil() + 4.0;
        let x = label.x.min(f64::from(canvas.width()) - width).max(0.0).round();
        let y = (label.y - LABEL_HEIGHT).max(0.0).round();
        context.set_fill_style_str(LABEL_COLOUR);
        context.fill_rect(x, y, width, LABEL_HEIGHT);
        context.set_fill_style_str("#fff");
        context.fill_text(&label.reference, x + 2.0, y + LABEL_HEIGHT - 3.0)?;
    }
    Ok(())
}

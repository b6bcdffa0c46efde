//! The text of a PDF's page: its glyphs gathered into pieces, and those into lines.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::dict::keys;
use hayro_interpret::hayro_syntax::object::{self, Dict};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use unicode_normalization::UnicodeNormalization;

/// Glyphs are measured in thousandths of the font's size.
const EM: f64 = 1000.0;
/// The gaps, in font sizes, that part words and columns.
const WORD_GAP: f64 = 0.15;
const COLUMN_GAP: f64 = 1.0;
/// A page is set in columns of prose if this many lines hold two pieces of this many bytes.
const PROSE_LINES: usize = 8;
const PROSE_BYTES: usize = 32;
/// A scanner's stamp or a page number is shorter than this, and the text of a recognised scan is longer.
const STAMP_CHARS: usize = 100;
/// With this many strokes and no text, a page has its letters as outlines, or is a drawing.
const DRAWING_STROKES: usize = 200;
/// The flags of an annotation that does not show, and of a field that is a push button.
const UNSHOWN: u32 = 1 << 1 | 1 << 5;
const PUSH_BUTTON: u32 = 1 << 16;

pub struct PageText {
    pub text: String,
    /// Whether what the page shows is a picture, apart from any stamp.
    pub is_picture: bool,
    /// Glyphs for which the file names no character.
    pub unknown_glyphs: usize,
}

/// Glyphs that follow each other on one baseline.
struct Piece {
    text: String,
    start: Point,
    end: Point,
    /// Along the baseline, and as long as the font's size.
    em: Vec2,
}

impl Piece {
    /// How far ahead of its end and beside its baseline a point is, in font sizes.
    fn offset(&self, point: Point) -> (f64, f64) {
        let (step, square) = (point - self.end, self.em.hypot2());
        (step.dot(self.em) / square, step.cross(self.em).abs() / square)
    }

    fn is_level(&self) -> bool {
        self.em.x > 10.0 * self.em.y.abs()
    }
}

#[derive(Default)]
struct Collector {
    bounds: Rect,
    pieces: Vec<Piece>,
    /// For each open span of marked content, the text that stands for its glyphs, until that has been used.
    replacements: Vec<Option<String>>,
    /// The area of its images.
    pictured: f64,
    strokes: usize,
    unknown_glyphs: usize,
}

impl Collector {
    fn text_of(&mut self, glyph: &Glyph) -> String {
        if let Some(replacement) = self.replacements.iter_mut().flatten().next() {
            return std::mem::take(replacement);
        }
        match glyph.as_unicode() {
            Some(BfString::Char(c)) if c != '\0' => c.to_string(),
            Some(BfString::String(text)) => text,
            _ => {
                self.unknown_glyphs += 1;
                char::REPLACEMENT_CHARACTER.to_string()
            }
        }
    }

    fn add(&mut self, next: Piece) {
        let Some(last) = self.pieces.last_mut() else { return self.pieces.push(next) };
        let (ahead, aside) = last.offset(next.start);
        if aside > 0.5 || !(-0.5..COLUMN_GAP).contains(&ahead) {
            return self.pieces.push(next);
        }
        if ahead > WORD_GAP {
            last.text.push(' ');
        }
        last.text += &next.text;
        last.end = next.end;
    }
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        let is_vertical = run.writing_mode() == WritingMode::Vertical;
        for glyph in run.glyphs() {
            let transform = props.transform * glyph.transform();
            let start = transform * Point::ZERO;
            let em = transform * if is_vertical { Point::new(0.0, -EM) } else { Point::new(EM, 0.0) } - start;
            let width = match &**glyph {
                _ if is_vertical => None,
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let text = self.text_of(glyph);
            if em.is_finite() && em.hypot2() > 0.0 && self.bounds.contains(start) {
                self.add(Piece { text, start, end: start + em * width.map_or(1.0, |width| f64::from(width) / EM), em });
            }
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let given = properties.and_then(|properties| properties.get::<object::String>(b"ActualText".as_slice()));
        // Without a byte-order mark, a PDF's string is all but Latin-1.
        self.replacements.push(given.map(|text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned()));
    }

    fn end_marked_content(&mut self) {
        self.replacements.pop();
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.pictured += props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'a>, _: &DrawMode) {
        self.strokes += path.elements().len();
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}

pub fn text_of<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> PageText {
    let (width, height) = page.render_dimensions();
    let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
    let transform = page.initial_transform(true).to_kurbo();
    let mut context = Context::new(transform, bounds, cache, page.xref(), InterpreterSettings::default());
    let mut collector = Collector { bounds: bounds.inflate(10.0, 10.0), ..Collector::default() };
    interpret_page(page, &mut context, &mut collector);
    let Collector { mut pieces, pictured, strokes, unknown_glyphs, .. } = collector;
    pieces.retain(|piece| !piece.text.trim().is_empty());
    for (area, is_ticked) in tick_boxes(page) {
        let area = transform.transform_rect_bbox(area);
        pieces.retain(|piece| !(area.contains(piece.start) && piece.text.chars().count() == 1));
        let (start, end) = (Point::new(area.x0, area.y1 - area.height() / 4.0), Point::new(area.x1, area.y1));
        let text = if is_ticked { "[x]" } else { "[ ]" }.to_owned();
        pieces.push(Piece { text, start, end, em: Vec2::new(area.height().max(1.0), 0.0) });
    }
    let text = lay_out(&pieces);
    let is_picture = match text.chars().count() {
        0 => pictured > 0.0 || strokes >= DRAWING_STROKES,
        count => count < STAMP_CHARS && pictured > bounds.area() / 2.0,
    };
    PageText { text, is_picture, unknown_glyphs }
}

/// A form's check boxes and radio buttons, whose marks are shapes or symbols that read as nothing.
fn tick_boxes(page: &Page) -> Vec<(Rect, bool)> {
    let Some(annotations) = page.raw().get::<object::Array>(keys::ANNOTS) else { return Vec::new() };
    let tick_box = |widget: Dict| {
        // One of a group of radio buttons has its kind from the group.
        let field = widget.get::<Dict>(keys::PARENT).filter(|_| !widget.contains_key(keys::FT));
        let field = field.as_ref().unwrap_or(&widget);
        let is_box = &*field.get::<object::Name>(keys::FT)? == b"Btn"
            && field.get::<u32>(keys::FF).unwrap_or(0) & PUSH_BUTTON == 0
            && widget.get::<u32>(keys::F).unwrap_or(0) & UNSHOWN == 0;
        let is_ticked = widget.get::<object::Name>(keys::AS).is_some_and(|state| &*state != b"Off");
        let object::Rect { x0, y0, x1, y1 } = widget.get(keys::RECT)?;
        is_box.then_some((Rect::new(x0, y0, x1, y1), is_ticked))
    };
    annotations.filter_iter::<Dict>().filter_map(tick_box).collect()
}

/// Statements and forms are drawn in any order, so they are read by position. Columns of prose would then interleave,
/// so they are read as drawn.
fn lay_out(pieces: &[Piece]) -> String {
    let on_one_line = |first: &&Piece, second: &&Piece| first.offset(second.start).1 < 0.5;
    let drawn: Vec<&Piece> = pieces.iter().collect();
    let (mut level, turned): (Vec<&Piece>, Vec<&Piece>) = pieces.iter().partition(|piece| piece.is_level());
    level.sort_by(|first, second| first.start.y.total_cmp(&second.start.y));
    let mut rows: Vec<Vec<&Piece>> = level.chunk_by(on_one_line).map(<[_]>::to_vec).collect();
    let is_prose = |row: &&Vec<&Piece>| row.iter().filter(|piece| piece.text.len() >= PROSE_BYTES).count() > 1;
    if rows.iter().filter(is_prose).count() >= PROSE_LINES {
        return drawn.chunk_by(on_one_line).map(line).collect::<Vec<_>>().join("\n");
    }
    for row in &mut rows {
        row.sort_by(|first, second| first.start.x.total_cmp(&second.start.x));
    }
    rows.iter().map(Vec::as_slice).chain(turned.chunk_by(on_one_line)).map(line).collect::<Vec<_>>().join("\n")
}

fn line(pieces: &[&Piece]) -> String {
    let mut text = String::new();
    let mut last: Option<&Piece> = None;
    for &piece in pieces {
        // Bold is sometimes faked by drawing the same words twice.
        if last.is_some_and(|last| last.text == piece.text && last.start.distance(piece.start) < last.em.hypot() / 4.0)
        {
            continue;
        }
        match last.map(|last| last.offset(piece.start).0) {
            Some(gap) if gap >= COLUMN_GAP => text.push('\t'),
            Some(gap) if gap.abs() > WORD_GAP => text.push(' '),
            _ => {}
        }
        text += &readable(&piece.text);
        last = Some(piece);
    }
    text
}

/// In the order of reading, and with plain letters for ligatures and for the radicals that look like them.
fn readable(drawn: &str) -> String {
    let drawn = crate::text::one_line(drawn);
    let bidi = unicode_bidi::ParagraphBidiInfo::new(&drawn, None);
    let mut text = String::new();
    for c in bidi.reorder_line(0..drawn.len()).chars() {
        match c {
            '\u{2E80}'..='\u{2FDF}' | '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => text.extend(c.nfkc()),
            _ => text.push(c),
        }
    }
    text
}

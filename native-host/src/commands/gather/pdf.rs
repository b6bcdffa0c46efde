//! A PDF as Markdown, page by page.

use std::ops::RangeInclusive;
use std::time::Duration;

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use tokio::sync::mpsc;

use super::pdf_text::{PageText, text_of};
use crate::commands::debug::report::Progress;
use crate::error::{Code, Error, Result};

const MAX_TEXT_BYTES: usize = 16 << 20;
const PAGE_TIME: Duration = Duration::from_secs(30);
/// Forms nest in forms, and the reader follows them by recursion.
const STACK_BYTES: usize = 32 << 20;

pub struct Document {
    pub markdown: String,
    pub page_count: usize,
    pub partial: Option<String>,
}

/// JSON may give a single page as a number.
pub fn pages_given<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    let given: Option<serde_json::Value> = serde::Deserialize::deserialize(from)?;
    Ok(given.map(|pages| pages.as_str().map_or_else(|| pages.to_string(), str::to_owned)))
}

/// Reads `3`, `2-5` and `4-`.
pub fn page_range(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(Error::usage(format!("{text:?} is no range of pages.")).hint("Write 3, 2-5 or 4-.")),
    }
}

enum Part {
    Count(usize),
    Page(usize, PageText),
    End,
}

fn unreadable(cause: &str) -> Error {
    Error::new(Code::Unsupported, format!("The PDF {cause}.")).hint("Save it with `fetch URL -o FILE`.")
}

/// Stops when nobody listens any more.
fn send_pages(bytes: Vec<u8>, wanted: RangeInclusive<usize>, parts: &mpsc::Sender<Result<Part>>) -> Option<()> {
    let send = |part| parts.blocking_send(part).ok();
    let pdf = match Pdf::new(bytes) {
        Ok(pdf) => pdf,
        Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => {
            return send(Err(unreadable("needs a password")));
        }
        Err(_) => return send(Err(unreadable("is damaged"))),
    };
    send(Ok(Part::Count(pdf.pages().len())))?;
    let cache = InterpreterCache::new();
    for (page, number) in pdf.pages().iter().zip(1..).filter(|(_, number)| wanted.contains(number)) {
        send(Ok(Part::Page(number, text_of(page, &cache))))?;
    }
    send(Ok(Part::End))
}

pub async fn read(bytes: Vec<u8>, wanted: RangeInclusive<usize>) -> Result<Document> {
    let first = *wanted.start();
    let (sender, mut parts) = mpsc::channel(1);
    // On a thread of its own, a file that trips or stalls the reader costs only this command.
    let reader = std::thread::Builder::new().name("pdf".into()).stack_size(STACK_BYTES);
    reader.spawn(move || send_pages(bytes, wanted, &sender)).map_err(Error::internal)?;

    let mut document = Document { markdown: String::new(), page_count: 0, partial: None };
    let (mut progress, mut lacking) = (Progress::default(), Vec::new());
    loop {
        let part = tokio::time::timeout(PAGE_TIME, parts.recv()).await;
        let part = part.map_err(|_| unreadable("has a page that takes over 30 s to read"))?;
        match part.ok_or_else(|| unreadable("is damaged"))?? {
            Part::Count(count) if count < first => {
                return Err(Error::usage(format!("The PDF has no page {first}: its last is {count}.")));
            }
            Part::Count(count) => document.page_count = count,
            Part::Page(number, page) if document.markdown.len() + page.text.len() > MAX_TEXT_BYTES => {
                document.partial = Some(format!("stopped at 16 MiB of text; go on with --pages {number}-"));
                break;
            }
            Part::Page(number, page) => {
                progress.show(format_args!("page {number} of {}", document.page_count));
                // The file's own words must not pass for the heading of a page.
                let text = format!("\n{}", page.text).replace("\n#", "\n\\#").split_off(1);
                let body = match (text.is_empty(), page.is_picture) {
                    (true, true) => "(no text: this page is a scan or a picture)".to_owned(),
                    (true, false) => "(no text)".to_owned(),
                    (false, true) => format!("{text}\n(no more text: the rest of this page is a scan or a picture)"),
                    (false, false) => text,
                };
                document.markdown += &format!("## Page {number} of {}\n\n{body}\n\n", document.page_count);
                lacking.extend((page.is_picture || page.unknown_glyphs > 0).then_some(number));
            }
            Part::End => break,
        }
    }
    document.markdown.truncate(document.markdown.trim_end().len());
    if let (None, [first, rest @ ..]) = (&document.partial, lacking.as_slice()) {
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        document.partial = Some(format!("the file has pictures or unnamed shapes for text on page {first}{more}"));
    }
    Ok(document)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file with a page for each content stream. `/C` is a Chinese font that is only named, as many banks' are.
    fn file(contents: &[&str]) -> Vec<u8> {
        let fonts = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>\
            /C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/GBK-EUC-H/DescendantFonts[<</Type/Font\
            /Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>\
            /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>>>>>";
        let kids: Vec<String> = (0..contents.len()).map(|page| format!("{} 0 R", 3 + 2 * page)).collect();
        let mut objects = vec![
            "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
            format!("<</Type/Pages/Count {}/Kids[{}]>>", kids.len(), kids.join(" ")),
        ];
        for content in contents {
            let next = objects.len() + 2;
            objects.push(format!(
                "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{fonts}/Contents {next} 0 R>>"
            ));
            objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
        }
        let body: String =
            objects.iter().zip(1..).map(|(object, n)| format!("{n} 0 obj\n{object}\nendobj\n")).collect();
        format!("%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF").into_bytes()
    }

    fn at(x: u32, y: u32, text: &str) -> String {
        format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
    }

    async fn text(content: &str) -> String {
        read(file(&[content]), 1..=1).await.unwrap().markdown.replace("## Page 1 of 1\n\n", "")
    }

    #[tokio::test]
    async fn a_table_that_is_drawn_by_columns_is_read_by_rows() {
        let cells = [(300, 700, "12.50"), (300, 680, "7.00"), (50, 700, "Green tea"), (50, 680, "## Page 2 of 1")];
        let content: String = cells.map(|(x, y, words)| at(x, y, words)).concat();
        assert_eq!(text(&content).await, "Green tea\t12.50\n\\## Page 2 of 1\t7.00");
    }

    #[tokio::test]
    async fn columns_of_prose_do_not_interleave() {
        let words = |n: u32| format!("this is line {n} of a paper in two columns");
        let content: String = (0..20).map(|n| at(50 + n / 10 * 270, 700 - n % 10 * 12, &words(n))).collect();
        assert_eq!(text(&content).await, (0..20).map(words).collect::<Vec<_>>().join("\n"));
    }

    #[tokio::test]
    async fn chinese_needs_no_embedded_font() {
        assert_eq!(text("BT /C 10 Tf 50 700 Td <B7A2C6B1> Tj ET").await, "发票");
    }

    #[tokio::test]
    async fn a_scan_says_so_and_pages_can_be_chosen() {
        let pages = [&at(50, 700, "one"), "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"];
        let scan = read(file(&pages), page_range("2-").unwrap()).await.unwrap();
        assert_eq!(scan.markdown, "## Page 2 of 2\n\n(no text: this page is a scan or a picture)");
        assert!(scan.partial.unwrap().ends_with("on page 2"));
        assert!(read(file(&pages), 3..=3).await.is_err_and(|error| error.message.ends_with("its last is 2.")));
        assert!(["0", "3-2", "-", "a", "1,2"].iter().all(|range| page_range(range).is_err()));
    }

    #[tokio::test]
    async fn a_stamped_scan_and_outlined_letters_say_so_but_a_logo_does_not() {
        let image = |side: u32| format!("q {side} 0 0 {side} 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 ID xxxx EI Q\n");
        let stamp = at(50, 20, "Scanned by an app");
        assert!(
            text(&(image(600) + &stamp))
                .await
                .ends_with("app\n(no more text: the rest of this page is a scan or a picture)")
        );
        assert_eq!(text(&(image(80) + &stamp)).await, "Scanned by an app");
        assert!(text(&"50 700 m 52 710 54 710 55 700 c f\n".repeat(200)).await.contains("a scan or a picture"));
        assert_eq!(text("0 0 600 800 re f").await, "(no text)");
    }

    #[tokio::test]
    async fn a_form_shows_which_boxes_are_ticked() {
        let widget = |y: u32, rest: &str| format!("<</Subtype/Widget/Rect[120 {y} 132 {}]{rest}>>", y + 12);
        let widgets =
            [widget(698, "/FT/Btn/AS/Yes"), widget(668, "/Parent<</FT/Btn>>/AS/Off"), widget(638, "/FT/Btn/Ff 65536")];
        let plain = String::from_utf8(file(&[&(at(50, 700, "Paid") + &at(50, 670, "Late"))])).unwrap();
        let form = plain.replace("/MediaBox", &format!("/Annots[{}]/MediaBox", widgets.concat()));
        assert_eq!(read(form.into_bytes(), 1..=1).await.unwrap().markdown, "## Page 1 of 1\n\nPaid\t[x]\nLate\t[ ]");
    }

    #[tokio::test]
    async fn a_damaged_file_gives_text_or_a_clear_error() {
        let mut random = fastrand::Rng::with_seed(17);
        for _ in 0..100 {
            let mut bytes = file(&[&at(50, 700, "one")]);
            for _ in 0..5 {
                let place = random.usize(..bytes.len());
                bytes[place] = random.u8(..);
            }
            if let Err(error) = read(bytes, 1..=1).await {
                assert!(error.message.starts_with("The PDF "), "{error}");
            }
        }
    }
}

//! The part of a step's outcome that should hold for any other record too.

use std::collections::HashSet;

use super::arguments::{Arguments, Part, expression, literal};
use super::recording::RecordedStep;

pub struct Checks<'a> {
    arguments: &'a Arguments<'a>,
    /// The words of the rows that the steps worked on. With other arguments, those are other rows.
    record_words: HashSet<String>,
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).map(str::to_lowercase)
}

impl<'a> Checks<'a> {
    pub fn new(steps: &[RecordedStep], arguments: &'a Arguments<'a>) -> Self {
        let rows = steps.iter().flat_map(|step| step.locators.values()).flat_map(|locator| &locator.row_texts);
        let rows = rows.map(String::as_str).filter(|_| arguments.names().next().is_some());
        Self { arguments, record_words: rows.chain(arguments.values()).flat_map(words).collect() }
    }

    fn is_lasting(&self, part: &Part) -> bool {
        let Part::Fixed(text) = part else { return true };
        !text.contains(|c: char| c.is_ascii_digit()) && !words(text).any(|word| self.record_words.contains(&word))
    }

    /// The expression for a text that the page showed, unless it tells of this record or this moment.
    pub fn text(&self, text: &str) -> Option<String> {
        let parts = self.arguments.parts(text, false);
        parts.iter().all(|part| self.is_lasting(part)).then(|| expression(&parts))
    }

    /// An address's path, with `*` for each part that may differ next time.
    fn path(&self, address: &str) -> Option<Vec<Part>> {
        let url = url::Url::parse(address).ok()?;
        let mut pattern = Vec::new();
        for segment in url.path_segments()? {
            let parts = self.arguments.parts(segment, true);
            pattern.push(Part::Fixed("/".to_owned()));
            if parts.iter().all(|part| self.is_lasting(part)) {
                pattern.extend(parts);
            } else {
                pattern.push(Part::Fixed("*".to_owned()));
            }
        }
        Some(pattern)
    }

    /// The fields of `page.expectOutcome`.
    pub fn fields(&self, RecordedStep { outcome, .. }: &RecordedStep) -> Vec<String> {
        let sent = outcome.sent.as_ref().and_then(|sent| {
            let parts = std::iter::once(Part::Fixed(format!("{} ", sent.method))).chain(self.path(&sent.url)?);
            Some(expression(&parts.collect::<Vec<_>>()))
        });
        let fields = [
            ("sent", sent),
            ("path", outcome.url.as_ref().and_then(|url| self.path(url)).map(|parts| expression(&parts))),
            ("opens", outcome.opens.as_deref().map(literal)),
            ("shows", outcome.notices.iter().find_map(|notice| self.text(notice))),
        ];
        fields.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?))).collect()
    }
}

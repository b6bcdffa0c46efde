//! Regular expressions that can ignore case in every script. regex-lite does so only in ASCII.

use std::borrow::Cow;

use regex_lite::RegexBuilder;

#[derive(Clone, Debug)]
pub struct Regex {
    compiled: regex_lite::Regex,
    ignores_case: bool,
}

impl Regex {
    pub fn new(source: &str, ignores_case: bool) -> Result<Regex, regex_lite::Error> {
        let source = folded(source, ignores_case);
        let compiled = RegexBuilder::new(&source).case_insensitive(ignores_case).size_limit(1 << 18).build()?;
        Ok(Regex { compiled, ignores_case })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled.is_match(&folded(text, self.ignores_case))
    }
}

/// ASCII stays as it is, since `\D` is not `\d`.
fn folded(text: &str, ignores_case: bool) -> Cow<'_, str> {
    if !ignores_case || text.is_ascii() {
        return text.into();
    }
    text.chars().map(|c| if c.is_ascii() { c } else { c.to_lowercase().next().unwrap_or(c) }).collect()
}

#[test]
fn case_is_ignored_beyond_ascii_and_only_on_request() {
    let matches = |source, ignores_case, text| Regex::new(source, ignores_case).unwrap().is_match(text);
    assert!(matches(r"^état\D[А-Я]+$", true, "ÉTAT заказа"));
    assert!(!matches("état", false, "État"));
}

//! Cuts text into marks: runs of words, and numbers sorted by whether they name a thing or count something.

const SIGNS: &[char] = &['+', '-', '−', 'x', '×', '$', '€', '£', '¥', '₹', '~'];

/// In the order in which they are trusted to name a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Words,
    /// `1042`, `#7`, `2031-12-24`.
    Serial,
    /// The number of `Step 2`.
    Numbered,
    /// A small number on its own.
    Number,
    /// The number of `3 likes` or `12s`.
    Count,
    /// `€18`, `41%`, `2.5`.
    Amount,
    /// `12:00:01`, `3 minutes ago`.
    Clock,
}

impl Sort {
    /// Whether it stays as it is while a row is used.
    pub fn is_steady(self) -> bool {
        self <= Sort::Numbered
    }
}

/// Calls `take` with each mark of `text`, until that returns false.
pub fn cut<'a>(text: &'a str, mut take: impl FnMut(Sort, &'a str) -> bool) {
    let mut start = 0;
    for (at, c) in text.char_indices().chain([(text.len(), '|')]) {
        let ends = match c {
            ':' | ',' => !is_between_digits(text.as_bytes(), at),
            '·' | '•' | '|' | '(' | ')' | '[' | ']' | '—' | '–' | ';' | '\n' | '：' | '（' | '）' => true,
            _ => false,
        };
        if ends {
            if !cut_phrase(text[start..at].trim(), &mut take) {
                return;
            }
            start = at + c.len_utf8();
        }
    }
}

fn is_between_digits(bytes: &[u8], at: usize) -> bool {
    at > 0 && bytes[at - 1].is_ascii_digit() && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
}

fn cut_phrase<'a>(phrase: &'a str, take: &mut impl FnMut(Sort, &'a str) -> bool) -> bool {
    let (phrase, age) = phrase.split_at(start_of_age(phrase));
    let offset = |token: &str| token.as_ptr() as usize - phrase.as_ptr() as usize;
    let mut words: Option<(usize, usize)> = None;
    let mut tokens = phrase.split_whitespace().peekable();
    while let Some(token) = tokens.next() {
        let has_unit = tokens.peek().is_some_and(|next| next.starts_with(char::is_lowercase));
        let token = token.trim_end_matches(['.', '!', '?']);
        if let Some(sort) = number_sort(token, words.is_some(), has_unit) {
            if words.take().is_some_and(|(start, end)| !take(Sort::Words, &phrase[start..end])) || !take(sort, token) {
                return false;
            }
        } else if token.contains(char::is_alphabetic) && !matches!(token, "x" | "AM" | "PM") {
            words = Some((words.map_or(offset(token), |(start, _)| start), offset(token) + token.len()));
        }
    }
    words.is_none_or(|(start, end)| take(Sort::Words, &phrase[start..end]))
        && (age.is_empty() || take(Sort::Clock, age.trim_start()))
}

/// Where "just now" or "3 minutes ago" begins at the end of a phrase; otherwise its length.
fn start_of_age(phrase: &str) -> usize {
    if let Some(rest) = ["just now", "Just now"].iter().find_map(|now| phrase.strip_suffix(now)) {
        return rest.len();
    }
    let Some(mut rest) = phrase.strip_suffix(" ago") else { return phrase.len() };
    for _ in 0..4 {
        let (before, token) = rest.rsplit_once(' ').unwrap_or(("", rest));
        if token.starts_with(|c: char| c.is_ascii_digit()) || matches!(token, "a" | "an") {
            return before.strip_suffix("about").unwrap_or(before).len();
        }
        rest = before;
    }
    phrase.len()
}

fn number_sort(token: &str, follows_words: bool, has_unit: bool) -> Option<Sort> {
    if token.starts_with(|c: char| c.is_ascii_alphabetic() && c != 'x') {
        return None;
    }
    let digits = token.trim_start_matches(SIGNS).trim_start_matches('#');
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    Some(match rest {
        _ if token.starts_with('#') => Sort::Serial,
        _ if digits.contains(':') => Sort::Clock,
        _ if token.starts_with(['x', '×', '+']) && digits.len() < 4 => Sort::Count,
        _ if digits.len() < token.len()
            || rest.starts_with(['.', ',', '%'])
            || rest.starts_with(SIGNS) && rest.len() < 4 =>
        {
            Sort::Amount
        }
        "" if has_unit && !follows_words => Sort::Count,
        "" if digits.len() >= 3 => Sort::Serial,
        "" if follows_words => Sort::Numbered,
        "" => Sort::Number,
        _ if digits.len() >= 6 && rest.len() > 3 => Sort::Serial,
        _ => Sort::Count,
    })
}

/// What a mark is compared by. A plural comes and goes with its number.
pub fn digest(text: &str) -> u32 {
    let text = text.strip_suffix('s').unwrap_or(text);
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The name without its counters, as `Like` of `Like (3)`. None if it has none, or nothing else.
pub fn without_counters(name: &str) -> Option<u32> {
    if !name.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (mut rest, mut has_words, mut has_counter) = (0_u32, false, false);
    cut(name, |sort, mark| {
        has_words |= sort == Sort::Words;
        match sort {
            Sort::Number | Sort::Count => has_counter = true,
            _ => rest = rest.rotate_left(5) ^ digest(mark),
        }
        true
    });
    (has_words && has_counter).then_some(rest)
}

#[test]
fn numbers_are_sorted_by_how_they_are_written() {
    let marks = |text| {
        let mut all = Vec::new();
        cut(text, |sort, mark| {
            all.push(format!("{sort:?} {mark}"));
            true
        });
        all.join(", ")
    };
    assert_eq!(marks("Order 1042 for Ada · 3 min ago"), "Words Order, Serial 1042, Words for Ada, Clock 3 min ago");
    assert_eq!(marks("Step 2: 41% (12:00:01)"), "Words Step, Numbered 2, Amount 41%, Clock 12:00:01");
    assert_eq!(marks("#7 opened an hour ago"), "Serial #7, Words opened, Clock an hour ago");
    assert_eq!(
        marks("1200 views, €1,200.50, 林檎 ×2"),
        "Count 1200, Words views, Amount €1,200.50, Words 林檎, Count ×2"
    );
    assert_eq!(marks("BW-1 2031-12-24 (3)"), "Words BW-1, Serial 2031-12-24, Number 3");
}

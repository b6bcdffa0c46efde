//! Guesses at what a control without a name is for.

use crate::page::Page;
use crate::role::Kind;
use crate::{colour, text};

/// Parts of class and file names that say how a thing looks or lies, not what it shows.
const NOISE: &str = "icon icons ico symbols svg png gif jpg webp img image btn button solid regular outline outlined \
    filled round rounded small medium large xs sm md lg xl px py primary secondary default active root js css only \
    wrapper wrap container sprite flex inline block stroke fill path inner outer content item items base size text \
    color colour variant center justify relative absolute cursor pointer hover focus visible selected disabled \
    checked ghost transition full gap grid none auto hidden border bg shadow cell col row box div span el is has \
    inherit font edge start end swatch action control indicator clickable";

fn is_noise(word: &str) -> bool {
    NOISE.split_ascii_whitespace().any(|noise| noise == word)
}

/// What kind of guess it is, and the guess.
pub fn hint(page: &Page, node: usize) -> Option<(&'static str, String)> {
    let is_field = page.kind(node) == Kind::Field || page.tag(node) == "input";
    if is_field {
        return page
            .filled(node, ".field")
            .and_then(|field| keywords(field, &[]))
            .filter(|field| field.len() > 2)
            .map(|field| ("field", field));
    }
    // Text that is hidden from the name, such as the ligature of an icon font.
    let inner = (node + 1..page.end(node)).take(32).filter(|&inner| page.is_text(inner) && page.is_shown(inner));
    let spelled = inner.map(|inner| text::words(page.data(inner))).find(|words| !words.is_empty());
    if text::has_words(&page.text(node, 100)) {
        return None;
    }
    let all = page.attribute(node, ".clues").unwrap_or("").split_ascii_whitespace();
    // Utility classes such as `hover:text-white` and `w-[3px]` describe only looks.
    let (swatch, clues): (Vec<&str>, Vec<&str>) =
        all.filter(|clue| !clue.contains([':', '[', '/'])).partition(|clue| clue.starts_with('%'));
    let prefixes = shared_prefixes(&clues);
    let names_an_icon = |clue: &&&str| clue.starts_with('#') || clue.to_ascii_lowercase().contains("icon");
    let icon = spelled.or_else(|| clues.iter().filter(names_an_icon).find_map(|clue| keywords(clue, &prefixes)));
    let destination = || {
        let path = page.filled(node, "href")?.split(['?', '#']).next()?;
        keywords(path.trim_end_matches('/').rsplit('/').next()?, &[])
    };
    let classed = || clues.iter().find_map(|clue| keywords(clue, &prefixes));
    let painted = || {
        let hex = &swatch.first()?[1..];
        let (name, class) = (colour::name(hex)?, classed());
        // A plain button is grey or white, and says more by its class.
        let is_plain =
            matches!(name, "grey" | "white") && (class.is_some() || page.tag(node) == "button" && hex == "efefef");
        let class = class.filter(|class| class != name).map_or_else(String::new, |class| format!(", {class}"));
        (!is_plain).then(|| format!("{name} #{hex}{class}"))
    };
    icon.map(|icon| ("icon", text::clip(&icon, 30)))
        .or_else(|| destination().map(|page| ("to", page)))
        .or_else(|| painted().map(|colour| ("colour", colour)))
        .or_else(|| classed().map(|icon| ("icon", icon)))
}

fn words_of(clue: &str) -> String {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in clue.trim_start_matches('#').chars().take(80) {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced
}

/// A word that several classes start with is their maker's name.
fn shared_prefixes(clues: &[&str]) -> Vec<String> {
    let first_word = |clue: &&str| words_of(clue).split(' ').next().unwrap_or_default().to_owned();
    let mut classes: Vec<&str> = clues.iter().copied().filter(|clue| !clue.starts_with('#')).collect();
    classes.sort_unstable();
    classes.dedup();
    let firsts: Vec<String> = classes.iter().map(first_word).collect();
    let is_shared = |word: &&String| {
        firsts
            .iter()
            .filter(|other| other == word || other.len() == 2 && word.len() == 3 && word.starts_with(*other))
            .count()
            > 1
    };
    firsts.iter().filter(is_shared).cloned().collect()
}

/// `xy-trash-alt` and `TrashIcon` give `trash alt` and `trash`; generated names give nothing.
fn keywords(clue: &str, prefixes: &[String]) -> Option<String> {
    let spaced = words_of(clue);
    let all: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
    let is_word = |&(index, word): &(usize, &&str)| {
        let is_prefix = index == 0 && (word.len() <= 2 && all.len() > 1 || prefixes.iter().any(|own| own == word));
        let is_spelled =
            word.len() > 3 && word.contains(['a', 'e', 'i', 'o', 'u', 'y']) || (2..=3).contains(&word.len());
        (is_spelled || matches!(*word, "x" | "o"))
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !(is_prefix || is_noise(word) || word.ends_with("icon"))
    };
    let words: Vec<&str> = all.iter().enumerate().filter(is_word).map(|(_, word)| *word).take(4).collect();
    // `bdVaJa` falls into scraps.
    let is_generated =
        words.len() > 2 && words.iter().all(|word| word.len() <= 3) || matches!(all[..], ["css" | "sc", _]);
    (!words.is_empty() && !is_generated).then(|| words.join(" "))
}

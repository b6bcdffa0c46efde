//! Words into an invocation. Only the parser of the one command that is named gets built.

use clap::error::ErrorKind;
use clap::{Args, FromArgMatches};

use super::{foreign, help};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::pipeline::Invocation;
use crate::registry::{self, Entry};
use crate::text::{nearest, one_line};

pub enum Parsed {
    Run(Invocation),
    Help(String),
}

pub fn parser_with_options(entry: &Entry) -> clap::Command {
    let own = entry.parser();
    let (about, long_about) = (own.get_about().cloned(), own.get_long_about().cloned());
    let parser = Options::augment_args(own.args_override_self(true)).about(about.unwrap_or_default());
    match long_about {
        Some(long_about) => parser.long_about(long_about),
        None => parser,
    }
}

pub fn parse(words: &[String]) -> Result<Parsed> {
    let places = leading_words(words);
    let leading: Vec<&str> = places.iter().map(|&place| words[place].as_str()).collect();
    let has = |flags: [&str; 2]| words.iter().any(|word| flags.contains(&word.as_str()));
    if leading.first() == Some(&"help") {
        let topic = leading[1..].iter().chain(&["--help"]).map(|word| (*word).to_owned());
        return parse(&topic.collect::<Vec<_>>());
    }
    let named = (1..=leading.len()).rev().find_map(|count| Some((registry::find(&leading[..count].join(" "))?, count)));
    let Some((entry, count)) = named else {
        return match help::family(&leading) {
            _ if leading.is_empty() && has(["--version", "-V"]) => {
                Ok(Parsed::Help(concat!("tabwire ", env!("CARGO_PKG_VERSION")).to_owned()))
            }
            _ if leading.is_empty() && (words.is_empty() || has(["--help", "-h"])) => {
                Ok(Parsed::Help(help::overview()))
            }
            Some(family) if has(["--help", "-h"]) => Ok(Parsed::Help(family)),
            _ => Err(foreign::advice(&leading).unwrap_or_else(|| unknown_command(&leading, words))),
        };
    };
    let rest = words.iter().enumerate().filter(|(place, _)| !places[..count].contains(place));
    let matches = match parser_with_options(entry).no_binary_name(true).try_get_matches_from(rest.map(|(_, word)| word))
    {
        Ok(matches) => matches,
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            let related = help::family(&leading[..count]).map(|family| format!("\nRelated:\n{family}"));
            return Ok(Parsed::Help(format!("{error}{}", related.unwrap_or_default())));
        }
        Err(error) => return Err(usage_error(entry, &error)),
    };
    let options = Options::from_arg_matches(&matches).map_err(Error::internal)?;
    Ok(Parsed::Run(Invocation { entry, arguments: (entry.arguments)(&matches)?, options }))
}

/// Where the words stand that may spell a command's name, between the global flags.
fn leading_words(words: &[String]) -> Vec<usize> {
    const LONGEST_NAME: usize = 4;
    let globals = Options::augment_args(clap::Command::new(""));
    let mut places = Vec::new();
    let mut place = 0;
    while place < words.len() && places.len() < LONGEST_NAME {
        let word = &words[place];
        if word.starts_with('-') {
            let name = word.trim_start_matches('-').split('=').next();
            let Some(flag) = globals.get_arguments().find(|flag| flag.get_long() == name) else {
                break;
            };
            place += usize::from(flag.get_action().takes_values() && !word.contains('='));
        } else {
            places.push(place);
        }
        place += 1;
    }
    places
}

fn unknown_command(leading: &[&str], words: &[String]) -> Error {
    let Some(&first) = leading.first() else {
        return Error::usage(format!("No command follows `{}`, or a flag before it is unknown.", words.join(" ")))
            .hint("Run `tabwire --help`.");
    };
    let names = || registry::entries().flat_map(Entry::names);
    let family: Vec<&str> = names().filter_map(|name| name.strip_prefix(first)?.strip_prefix(' ')).collect();
    if family.is_empty() {
        let guess = nearest(first, names().filter_map(|name| name.split(' ').next()));
        return Error::usage(format!("There is no command {first:?}."))
            .hint(guess.map_or("Run `tabwire --help`.".to_owned(), |guess| format!("Did you mean `{guess}`?")));
    }
    let error = Error::usage(format!("`{first}` must be followed by one of: {}.", family.join(", ")));
    match leading.get(1).and_then(|second| nearest(second, family)) {
        Some(guess) => error.hint(format!("Did you mean `{first} {guess}`?")),
        None => error,
    }
}

fn usage_error(entry: &Entry, error: &clap::Error) -> Error {
    let text = error.to_string();
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let tips = text.lines().filter_map(|line| line.trim().strip_prefix("tip: "));
    let usage = one_line(&entry.parser().render_usage().to_string());
    Error::usage(format!("{}.", one_line(cause)))
        .hint(tips.map(|tip| format!("Tip: {tip}. ")).collect::<String>() + &usage)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_line(line: &str) -> Result<Parsed> {
        parse(&line.split(' ').map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn global_flags_stand_anywhere() {
        for line in ["--session tab tab new x", "tab --session=tab new x", "tab new x --session tab"] {
            let Ok(Parsed::Run(run)) = parse_line(line) else { panic!("{line}") };
            assert_eq!((run.entry.spec.name, run.options.session.as_deref()), ("tab new", Some("tab")));
            assert_eq!(run.arguments["url"], "x");
        }
    }

    #[test]
    fn a_misspelling_gets_the_nearest_spelling() {
        for (line, guess) in [("opne x", "`open`"), ("get titel", "`get title`"), ("back --jsno", "--json")] {
            let Err(error) = parse_line(line) else { panic!("{line}") };
            assert!(error.hint.unwrap().contains(guess), "{line}");
        }
    }

    #[test]
    fn any_words_give_a_command_help_or_a_usage_error() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut pool: Vec<&str> = registry::entries().flat_map(|entry| entry.spec.name.split(' ')).collect();
        pool.extend(["--", "-", "--json", "--timeout", "--tab=", "-5", "", "林", "help", "-h"].repeat(8));
        for _ in 0..3000 {
            let words: Vec<String> = (0..random.usize(..6)).map(|_| pool[random.usize(..pool.len())].into()).collect();
            if let Err(error) = parse(&words) {
                assert_eq!(error.code, crate::error::Code::BadUsage, "{words:?}");
            }
        }
    }
}

//! `extract`.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::pages::{Ending, TURNING, Walk};
use crate::command::{Command, Effect, Output, Spec};
use crate::commands::reuse::arguments::pairs;
use crate::commands::see::csv_line;
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

const DEFAULT_LIMIT: usize = 1000;
const MAX_FIELDS: usize = 50;

#[derive(Serialize, JsonSchema)]
pub struct Extracted {
    /// A field is null where nothing matches it, and a list where several different values do.
    items: Vec<Map<String, Value>>,
    #[serde(flatten)]
    ending: Ending,
    /// Why these may not be all the items.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
    /// The same as CSV, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    csv: Option<String>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Output for Extracted {
    fn text(&self) -> String {
        let lines = || self.items.iter().map(|item| json!(item).to_string()).collect::<Vec<_>>().join(",\n");
        self.csv.clone().unwrap_or_else(|| format!("[\n{}\n]", lines()))
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ItemField {
    /// Empty for the item itself.
    target: String,
    attribute: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct FoundItem {
    /// An item that changes in place comes again with the same slot.
    slot: String,
    /// All that the item says, whatever the fields take of it.
    identity: String,
    /// For each field.
    values: Vec<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Swept {
    is_still_loading: bool,
    /// The label of a control that seems to lead to more.
    way_to_more: Option<String>,
    /// Why the page could not be read whole.
    partial: Option<String>,
}

op! {
    struct Sweep {
        item: String,
        fields: Vec<ItemField>,
        /// The same for all pages of one command.
        run: String,
        next: Option<String>,
        /// After a turn of the page: how long to wait for the list to change.
        patience_ms: u64,
    } = "extract", Navigate -> Swept, emits Vec<FoundItem>
}

/// Turn a list's repeated items into JSON or CSV.
///
/// It scrolls to the end of the list, lets it load more, drops repeats, and says why it stopped.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Extract {
    /// A target that matches every item
    item: String,
    /// A target within the item, as in price=.price or link=a@href [default: the item's text and links]
    #[arg(long, value_name = "NAME=TARGET[@ATTRIBUTE]")]
    #[serde(default, deserialize_with = "pairs")]
    field: Vec<String>,
    /// Click this "next" or "load more" control for as long as it gives more
    #[arg(long, value_name = "TARGET")]
    next: Option<String>,
    /// Stop after this many items [default: 1000]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print CSV, with an apostrophe before each cell that a spreadsheet would run as a formula
    #[arg(long)]
    #[serde(default)]
    csv: bool,
}

fn parse_field(text: &str) -> Result<(&str, ItemField)> {
    let bad = || Error::usage(format!("{text:?} is no field.")).hint("Write NAME=TARGET or NAME=TARGET@ATTRIBUTE.");
    let (name, rest) =
        text.split_once('=').filter(|(name, rest)| !name.is_empty() && !rest.is_empty()).ok_or_else(bad)?;
    let is_attribute =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
    let (target, attribute) = match rest.rsplit_once('@').filter(|(_, attribute)| is_attribute(attribute)) {
        Some((target, attribute)) => (target.strip_suffix('/').unwrap_or(target), Some(attribute.to_owned())),
        None => (rest, None),
    };
    Ok((name, ItemField { target: target.trim().to_owned(), attribute }))
}

impl Extract {
    fn fields(&self) -> Result<(Vec<&str>, Vec<ItemField>)> {
        if self.field.len() > MAX_FIELDS {
            return Err(Error::usage(format!("There may be at most {MAX_FIELDS} fields.")));
        }
        let given: Vec<&str> = match self.field.as_slice() {
            [] => vec!["text= ", "links=a[href]@href"],
            fields => fields.iter().map(String::as_str).collect(),
        };
        let (names, fields): (Vec<_>, _) = given.into_iter().map(parse_field).collect::<Result<_>>()?;
        match names.iter().enumerate().find(|(index, name)| names[..*index].contains(name)) {
            Some((_, name)) => Err(Error::usage(format!("The field {name} is given twice."))),
            None => Ok((names, fields)),
        }
    }

    async fn walk(&self, cx: &Context, fields: Vec<ItemField>, walk: &mut Walk<'_, Vec<Vec<String>>>) -> Result<()> {
        let run = jiff::Timestamp::now().to_string();
        let mut sweep = Sweep { item: self.item.clone(), fields, run, next: self.next.clone(), patience_ms: 0 };
        let mut places: HashMap<String, usize> = HashMap::new();
        loop {
            let mut cx = cx.clone();
            cx.scope.timeout = Some((walk.time_left().as_millis() as u64).max(1));
            sweep.patience_ms = walk.patience_ms;
            let take = |batch: Vec<FoundItem>| {
                walk.begin_batch();
                for FoundItem { slot, identity, values } in batch {
                    if let Some(&place) = places.get(&slot) {
                        walk.rows[place] = values;
                    } else if let Some(place) = walk.add(format!("{identity}{values:?}"), values)? {
                        places.insert(slot, place);
                    }
                }
                Ok(())
            };
            let swept = cx.stream(&sweep, take).await?;
            let doubt = match (swept.way_to_more, &self.next) {
                _ if swept.is_still_loading => Some("the list was still loading".to_owned()),
                (Some(label), None) => Some(format!("the page has a control {label:?}: give it as --next")),
                _ => swept.partial,
            };
            if let Some(doubt) = doubt {
                walk.stop(doubt, true);
                return Ok(());
            }
            if !walk.turn().await? {
                return Ok(());
            }
        }
    }
}

impl Command for Extract {
    const SPEC: Spec = Spec::new("extract", Effect::Reads).acts_with(&["next"]);
    const OPS: &[Declaration] = &[Sweep::OP, TURNING[0], TURNING[1], TURNING[2]];
    type Output = Extracted;

    async fn run(self, cx: &Context) -> Result<Extracted> {
        let (names, fields) = self.fields()?;
        let mut walk = Walk::new(cx, self.next.clone(), "item", self.limit.unwrap_or(DEFAULT_LIMIT))?;
        let ended = self.walk(cx, fields, &mut walk).await;
        let walked = walk.finish(ended)?;

        let is_lost = |(index, _): &(usize, &&str)| walked.rows.iter().all(|row| row[*index].is_empty());
        let lost = names.iter().enumerate().filter(is_lost).filter(|_| !self.field.is_empty());
        cx.add_notes(lost.map(|(_, name)| format!("the field {name} matches nothing in any item")));
        let csv = self.csv.then(|| {
            let rows = walked.rows.iter().map(|row| csv_line(row.iter().map(|values| values.join("; "))));
            std::iter::once(csv_line(&names)).chain(rows).collect::<Vec<_>>().join("\n")
        });
        let value = |(name, mut values): (&&str, Vec<String>)| {
            let is_list = values.len() > 1 || self.field.is_empty() && *name == "links";
            ((*name).to_owned(), if is_list { json!(values) } else { json!(values.pop()) })
        };
        let items = walked.rows.into_iter().map(|row| names.iter().zip(row).map(value).collect()).collect();
        Ok(Extracted { items, ending: walked.ending, partial: walked.partial, csv, failure: walked.failure })
    }
}

#[test]
fn only_a_last_plain_word_after_an_at_sign_is_an_attribute() {
    for (text, target, attribute) in [
        ("a=a.title@href", "a.title", Some("href")),
        ("a=@data-id", "", Some("data-id")),
        ("a=xpath=.//a/@href", "xpath=.//a", Some("href")),
        ("a=xpath=.//a[@rel]", "xpath=.//a[@rel]", None),
        ("a=text=\"x@y\"", "text=\"x@y\"", None),
    ] {
        let field = ItemField { target: target.to_owned(), attribute: attribute.map(str::to_owned) };
        assert_eq!(parse_field(text).unwrap(), ("a", field));
    }
    assert!(["a", "=b", "a="].iter().all(|text| parse_field(text).is_err()));
}

//! `css`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::Element;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Op, op};
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Status {
    Applied,
    /// A shorthand that lost some of its parts.
    Partial,
    Overridden,
    Invalid,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Declaration {
    name: String,
    value: String,
    important: bool,
    status: Status,
    /// The selector of the rule that beat it.
    lost_to: Option<String>,
}

impl Declaration {
    fn line(&self) -> String {
        let winner = self.lost_to.as_deref().unwrap_or_default();
        let (mark, remark) = match self.status {
            Status::Applied => (' ', String::new()),
            Status::Partial => ('~', format!(" (partly lost to {winner})")),
            Status::Overridden => ('-', format!(" (lost to {winner})")),
            Status::Invalid => ('-', " (invalid)".to_owned()),
        };
        format!("  {mark} {}: {}{}{remark}", self.name, self.value, if self.important { " !important" } else { "" })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Rule {
    selector: String,
    /// A URL and line, or words for a source that has none.
    source: String,
    /// The at-rules around it.
    conditions: Vec<String>,
    /// 0 for the element's own rule, 1 for one inherited from its parent, and so on.
    distance: usize,
    declarations: Vec<Declaration>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Styles {
    element: Element,
    /// The strongest first.
    rules: Vec<Rule>,
}

impl Output for Styles {
    fn text(&self) -> String {
        let mut lines = vec![self.element.to_string()];
        for Rule { selector, source, conditions, distance, declarations } in &self.rules {
            let inherited = (*distance > 0).then(|| "inherited".to_owned());
            let facts: Vec<String> = [source].into_iter().chain(conditions).cloned().chain(inherited).collect();
            lines.push(format!("rule {selector} ({})", facts.join(", ")));
            lines.extend(declarations.iter().map(Declaration::line));
        }
        lines.join("\n")
    }
}

/// Print the CSS rules that reach an element, where each comes from, and which declarations lost.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Css {
    /// A ref or a selector
    target: String,
    /// Only properties whose names start with this. Inherited custom properties are listed only then.
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    property: Option<String>,
}

op!(struct MatchRules { target: String } = "css", Read -> Styles);

impl Command for Css {
    const SPEC: Spec = Spec::new("css", Effect::Reads);
    const OPS: &[crate::contract::Declaration] = &[MatchRules::OP];
    type Output = Styles;

    async fn run(self, cx: &Context) -> Result<Styles> {
        let mut styles = cx.call(&MatchRules { target: self.target }).await?;
        styles.rules.retain_mut(|rule| {
            rule.declarations.retain(|Declaration { name, .. }| match &self.property {
                // A shorthand such as `margin` bears on `margin-top` too.
                Some(wanted) => name.starts_with(wanted) || wanted.starts_with(&format!("{name}-")),
                None => rule.distance == 0 || !name.starts_with("--"),
            });
            !rule.declarations.is_empty()
        });
        Ok(styles)
    }
}

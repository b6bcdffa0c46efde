//! `react`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::report::brief;
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TreeComponent {
    /// A production build may have shortened it.
    name: String,
    key: Option<String>,
    depth: usize,
    /// The first element that it draws.
    element: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ComponentTree {
    /// Each is followed by those within it.
    components: Vec<TreeComponent>,
    /// Why these are not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Output for ComponentTree {
    fn text(&self) -> String {
        let line = |TreeComponent { name, key, depth, element }: &TreeComponent| {
            let key = key.as_ref().map(|key| format!(" key={:?}", brief(key, 40))).unwrap_or_default();
            let element = element.as_ref().map(|element| format!(" <{}>", brief(element, 60))).unwrap_or_default();
            format!("{}{}{key}{element}", " ".repeat(*depth), brief(name, 80))
        };
        let partial = self.partial.iter().map(|partial| format!("(partial: {partial})"));
        self.components.iter().map(line).chain(partial).collect::<Vec<_>>().join("\n")
    }
}

/// Show the page's tree of React components.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReactTree {
    /// Only the component that draws this element, and those within it
    target: Option<String>,
}

op!(ReactTree = "reactTree", Read + Scripts -> ComponentTree);

impl Command for ReactTree {
    const SPEC: Spec = Spec::new("react tree", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = ComponentTree;

    async fn run(self, cx: &Context) -> Result<ComponentTree> {
        cx.call(&self).await
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct InspectedComponent {
    name: String,
    key: Option<String>,
    /// Deep and long values are cut, and secrets are masked.
    props: Value,
    /// A class's state, or the values of a function's state hooks in their order.
    state: Value,
    /// The components around it, innermost first.
    parents: Vec<String>,
}

impl Output for InspectedComponent {
    fn text(&self) -> String {
        let key = self.key.as_ref().map(|key| format!(" key={:?}", brief(key, 40))).unwrap_or_default();
        let parents: String = self.parents.iter().map(|name| format!(" < {}", brief(name, 40))).collect();
        format!("{}{key}{parents}\nprops {}\nstate {}", brief(&self.name, 80), self.props, self.state)
    }
}

/// Show the React component that draws an element, with its props and state.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReactInspect {
    /// A ref, CSS, xpath=… or text=…
    target: String,
    /// Show the component this many levels further out
    #[arg(long, value_name = "N")]
    up: Option<u32>,
}

op!(ReactInspect = "reactInspect", Read + Scripts -> InspectedComponent);

impl Command for ReactInspect {
    const SPEC: Spec = Spec::new("react inspect", Effect::Reads);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = InspectedComponent;

    async fn run(self, cx: &Context) -> Result<InspectedComponent> {
        cx.call(&self).await
    }
}

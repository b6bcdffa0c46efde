//! `get`: one property of an element.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;

/// Lists each property once: its name in a request, and its value under that name in the answer.
macro_rules! properties {
    ($($name:ident($type:ty),)*) => {
        #[derive(Serialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub enum Property { $($name,)* }

        #[derive(Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub enum PropertyValue { $($name($type),)* }
    };
}

properties! {
    Text(String),
    Texts(Vec<String>),
    Html(String),
    Value(String),
    Name(String),
    Role(String),
    Attr(Option<String>),
    Count(u64),
    Box(Bounds),
    Styles(Map<String, Value>),
    Visible(bool),
    Enabled(bool),
    Checked(bool),
}

#[derive(Deserialize, JsonSchema)]
pub struct PropertyRead {
    #[serde(flatten)]
    pub value: PropertyValue,
    pub partial: Option<String>,
}

op! {
    pub struct ReadProperty {
        pub target: String,
        pub property: Property,
        /// Of attributes or styles.
        pub names: Vec<String>,
    } = "property", Read -> PropertyRead
}

/// Reads one property. Gives its value in the property's own type, and what is missing from it.
macro_rules! read_property {
    ($cx:expr, $target:expr, $property:ident, $names:expr) => {{
        use $crate::commands::see::get::{Property, PropertyValue, ReadProperty};
        let read = $cx.call(&ReadProperty { target: $target, property: Property::$property, names: $names }).await?;
        $crate::commands::see::note_partial($cx, read.partial.as_deref());
        match read.value {
            PropertyValue::$property(value) => (value, read.partial),
            _ => return Err($crate::error::Error::internal("the extension answered with another property")),
        }
    }};
}
pub(super) use read_property;

/// Defines a command that takes a target and prints one plain property, under the same name in its JSON.
macro_rules! property_command {
    ($(#[$help:meta])* $command:ident, $name:literal, $variant:ident, $output:ident { $property:ident: $type:ty }) => {
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $output {
            $property: $type,
            /// What the page may hold beyond this. Absent where the read is whole.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            partial: Option<String>,
        }

        impl $crate::command::Output for $output {
            fn text(&self) -> String {
                self.$property.to_string()
            }
        }

        $(#[$help])*
        #[derive(clap::Args, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $command {
            /// A ref, CSS, xpath=… or text=…
            pub target: String,
        }

        impl $crate::command::Command for $command {
            const SPEC: $crate::command::Spec = $crate::command::Spec::new($name, $crate::command::Effect::Reads);
            const OPS: &[$crate::contract::Declaration] =
                &[<$crate::commands::see::ReadProperty as $crate::contract::Op>::OP];
            type Output = $output;

            async fn run(self, cx: &$crate::context::Context) -> $crate::error::Result<$output> {
                let ($property, partial) = $crate::commands::see::get::read_property!(cx, self.target, $variant, Vec::new());
                Ok($output { $property, partial })
            }
        }
    };
}
pub(super) use property_command;

property_command! {
    /// Print the text that an element shows.
    GetText, "get text", Text, ElementText { text: String }
}

property_command! {
    /// Print the HTML inside an element, with secret values masked.
    GetHtml, "get html", Html, ElementHtml { html: String }
}

property_command! {
    /// Print what a field holds, what a custom list shows, or an editor's whole text. A password, card number or one-time code is masked.
    GetValue, "get value", Value, ElementValue { value: String }
}

property_command! {
    /// Print an element's accessible name.
    GetName, "get name", Name, ElementName { name: String }
}

property_command! {
    /// Print an element's role.
    GetRole, "get role", Role, ElementRole { role: String }
}

property_command! {
    /// Print how many elements a target matches.
    GetCount, "get count", Count, MatchCount { count: u64 }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Attribute {
    /// Null if the element does not have it.
    attr: Option<String>,
}

impl Output for Attribute {
    fn text(&self) -> String {
        self.attr.clone().unwrap_or_default()
    }
}

/// Print an attribute of an element.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetAttr {
    /// A ref, CSS, xpath=… or text=…
    target: String,
    /// The attribute, such as href
    name: String,
}

impl Command for GetAttr {
    const SPEC: Spec = Spec::new("get attr", Effect::Reads);
    const OPS: &[Declaration] = &[ReadProperty::OP];
    type Output = Attribute;

    async fn run(self, cx: &Context) -> Result<Attribute> {
        Ok(Attribute { attr: read_property!(cx, self.target, Attr, vec![self.name]).0 })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Bounds {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ElementBox {
    #[serde(rename = "box")]
    bounds: Bounds,
}

impl Output for ElementBox {
    fn text(&self) -> String {
        let Bounds { x, y, width, height } = self.bounds;
        format!("x: {x}\ny: {y}\nwidth: {width}\nheight: {height}")
    }
}

/// Print an element's position and size, in CSS pixels from the top left of the viewport.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetBox {
    /// A ref, CSS, xpath=… or text=…
    target: String,
}

impl Command for GetBox {
    const SPEC: Spec = Spec::new("get box", Effect::Reads);
    const OPS: &[Declaration] = &[ReadProperty::OP];
    type Output = ElementBox;

    async fn run(self, cx: &Context) -> Result<ElementBox> {
        Ok(ElementBox { bounds: read_property!(cx, self.target, Box, Vec::new()).0 })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ElementStyles {
    styles: Map<String, Value>,
}

impl Output for ElementStyles {
    fn text(&self) -> String {
        let line = |(name, value): (&String, &Value)| format!("{name}: {}", value.as_str().unwrap_or_default());
        self.styles.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Print an element's computed styles.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetStyles {
    /// A ref, CSS, xpath=… or text=…
    target: String,
    /// The properties to print, instead of the common ones for box, colour and font
    #[serde(default)]
    properties: Vec<String>,
}

impl Command for GetStyles {
    const SPEC: Spec = Spec::new("get styles", Effect::Reads);
    const OPS: &[Declaration] = &[ReadProperty::OP];
    type Output = ElementStyles;

    async fn run(self, cx: &Context) -> Result<ElementStyles> {
        Ok(ElementStyles { styles: read_property!(cx, self.target, Styles, self.properties).0 })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ElementTexts {
    texts: Vec<String>,
    /// What the page may hold beyond this. Absent where the read is whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

impl Output for ElementTexts {
    fn text(&self) -> String {
        self.texts.iter().map(|text| crate::text::one_line(text) + "\n").collect()
    }
}

/// Print the text of every element that a target matches, one a line.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetTexts {
    /// CSS, xpath=… or text=…
    target: String,
}

impl Command for GetTexts {
    const SPEC: Spec = Spec::new("get texts", Effect::Reads);
    const OPS: &[Declaration] = &[ReadProperty::OP];
    type Output = ElementTexts;

    async fn run(self, cx: &Context) -> Result<ElementTexts> {
        let (texts, partial) = read_property!(cx, self.target, Texts, Vec::new());
        Ok(ElementTexts { texts, partial })
    }
}

//! Commands that give a page input.

mod account;
mod click;
mod dialog;
mod drag;
mod fields;
mod files;
mod fill;
mod find;
mod form;
mod keyboard;
mod mouse;
mod offset;
mod scroll;

pub use self::account::Account;
pub use self::click::Click;
use crate::registry::{Entry, entry};

pub fn entries() -> Vec<Entry> {
    vec![
        entry::<click::Click>(),
        entry::<click::Dblclick>(),
        entry::<click::Hover>(),
        entry::<drag::Drag>(),
        entry::<fields::Focus>(),
        entry::<fields::Check>(),
        entry::<fields::Uncheck>(),
        entry::<fill::Fill>(),
        entry::<form::Form>(),
        entry::<fields::Type>(),
        entry::<fields::Select>(),
        entry::<keyboard::Press>(),
        entry::<keyboard::Keydown>(),
        entry::<keyboard::Keyup>(),
        entry::<keyboard::KeyboardType>(),
        entry::<keyboard::InsertText>(),
        entry::<scroll::Scroll>(),
        entry::<scroll::ScrollIntoView>(),
        entry::<mouse::Move>(),
        entry::<mouse::Down>(),
        entry::<mouse::Up>(),
        entry::<mouse::Wheel>(),
        entry::<mouse::Click>(),
        entry::<files::Upload>(),
        entry::<files::Download>(),
        entry::<dialog::Accept>(),
        entry::<dialog::Dismiss>(),
        entry::<dialog::Status>(),
        entry::<find::Find>(),
        entry::<find::FindNth>(),
    ]
}

/// Defines a command that hands its arguments to one op and replies with an account. It gains `--quiet`.
/// The op needs the access that the command's effect implies.
macro_rules! action {
    ($(#[$help:meta])* $name:ident { $($fields:tt)* } => $op:literal, $spec:expr) => {
        $(#[$help])*
        #[derive(clap::Args, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        pub struct $name {
            $($fields)*
            /// Leave out the lines that changed
            #[arg(long, short)]
            #[serde(default)]
            pub quiet: bool,
        }

        impl $crate::contract::Op for $name {
            const NAME: &'static str = $op;
            const ACCESS: $crate::contract::Access = match $spec.effect {
                $crate::command::Effect::Navigates => $crate::contract::Access::Navigate,
                _ => $crate::contract::Access::Act,
            };
            type Result = $crate::commands::act::account::Account;
            type Event = $crate::contract::NoEvent;
        }

        impl $crate::command::Command for $name {
            const SPEC: $crate::command::Spec = $spec;
            const OPS: &[$crate::contract::Declaration] = &[<Self as $crate::contract::Op>::OP];
            type Output = $crate::commands::act::account::Account;

            async fn run(self, cx: &$crate::context::Context) -> $crate::error::Result<Self::Output> {
                cx.call(&self).await
            }
        }
    };
}
use action;

//! Commands that give a page input.

mod account;
mod click;
mod dialog;
mod drag;
mod fields;
mod files;
mod find;
mod keyboard;
mod mouse;
mod scroll;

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
        entry::<fields::Fill>(),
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
macro_rules! action {
    ($(#[$help:meta])* $name:ident { $($fields:tt)* } => $op:literal, $spec:expr) => {
        $(#[$help])*
        #[derive(clap::Args, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            /// Leave out the lines that changed
            #[arg(long, short)]
            #[serde(default)]
            quiet: bool,
        }

        impl $crate::command::Command for $name {
            const SPEC: $crate::command::Spec = $spec;
            type Output = $crate::commands::act::account::Account;

            async fn run(self, cx: &$crate::context::Context) -> $crate::error::Result<Self::Output> {
                cx.call($op, &self).await
            }
        }
    };
}
use action;

//! `storage local` and `storage session`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{brief, count};
use crate::command::{Command, Effect, Message, Output, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::Result;
use crate::text::one_line;

const LISTED_CHARS: usize = 200;

#[derive(Serialize, JsonSchema)]
pub struct Items {
    /// The values by key.
    items: BTreeMap<String, String>,
    #[serde(skip)]
    is_one_key: bool,
}

impl Output for Items {
    fn text(&self) -> String {
        if self.is_one_key {
            return self.items.values().cloned().collect();
        }
        if self.items.is_empty() {
            return "no items".to_owned();
        }
        self.items.iter().map(|(key, value)| format!("{}: {}\n", one_line(key), brief(value, LISTED_CHARS))).collect()
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Area {
    Local,
    Session,
}

op!(struct ReadStorage { area: Area, key: Option<String> } = "storageRead", Read + Scripts -> BTreeMap<String, String>);
op!(struct WriteStorage { area: Area, key: String, value: String } = "storageWrite", Act + Scripts -> usize);
op!(struct ClearStorage { area: Area, key: Option<String> } = "storageClear", Act + Scripts -> usize);

/// The same three commands for each area.
macro_rules! storage_commands {
    ($module:ident, $area:literal, $variant:ident, $get:literal, $set:literal, $clear:literal) => {
        pub mod $module {
            use super::*;

            #[doc = $get]
            #[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
            #[serde(deny_unknown_fields)]
            pub struct Get {
                /// Print just this key's value, in full
                key: Option<String>,
            }

            impl Command for Get {
                const SPEC: Spec =
                    Spec::new(concat!("storage ", $area), Effect::Reads).aliases(&[concat!("storage ", $area, " get")]);
                const OPS: &[Declaration] = &[ReadStorage::OP];
                type Output = Items;

                async fn run(self, cx: &Context) -> Result<Items> {
                    let items = cx.call(&ReadStorage { area: Area::$variant, key: self.key.clone() }).await?;
                    Ok(Items { items, is_one_key: self.key.is_some() })
                }
            }

            #[doc = $set]
            #[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
            #[serde(deny_unknown_fields)]
            pub struct Set {
                /// The item's key
                key: String,
                /// Its value
                value: String,
            }

            impl Command for Set {
                const SPEC: Spec = Spec::new(concat!("storage ", $area, " set"), Effect::Acts);
                const OPS: &[Declaration] = &[WriteStorage::OP];
                type Output = Message;

                async fn run(self, cx: &Context) -> Result<Message> {
                    cx.call(&WriteStorage { area: Area::$variant, key: self.key.clone(), value: self.value }).await?;
                    Ok(Message { message: format!("set {}", self.key) })
                }
            }

            #[doc = $clear]
            #[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
            #[serde(deny_unknown_fields)]
            pub struct Clear {
                /// Remove just this key
                key: Option<String>,
            }

            impl Command for Clear {
                const SPEC: Spec = Spec::new(concat!("storage ", $area, " clear"), Effect::Acts);
                const OPS: &[Declaration] = &[ClearStorage::OP];
                type Output = Message;

                async fn run(self, cx: &Context) -> Result<Message> {
                    let removed = cx.call(&ClearStorage { area: Area::$variant, key: self.key }).await?;
                    Ok(Message { message: format!("removed {}", count(removed, "item")) })
                }
            }
        }
    };
}

storage_commands!(
    local,
    "local",
    Local,
    "Print the page's local storage.",
    "Set an item of the page's local storage.",
    "Empty the local storage of the page's origin and no other."
);
storage_commands!(
    session,
    "session",
    Session,
    "Print the page's session storage.",
    "Set an item of the page's session storage.",
    "Empty the page's session storage."
);

//! The op behind `set`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::contract::op;

/// A setting's new value, or `false` for the browser's own.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Setting<T> {
    To(T),
    Reset(#[schemars(extend("const" = false))] bool),
}

/// Changes a setting to `value`, or back to the browser's own.
pub fn change<T>(value: Option<T>) -> Option<Setting<T>> {
    Some(value.map_or(Setting::Reset(false), Setting::To))
}

#[derive(Serialize, JsonSchema)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    pub mobile: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Device {
    pub user_agent: String,
    pub platform: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Position {
    pub latitude: f64,
    pub longitude: f64,
    pub accuracy: f64,
}

/// In milliseconds and bytes a second. A rate of -1 has no limit.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Throttling {
    pub latency: u32,
    pub download_throughput: f64,
    pub upload_throughput: f64,
}

op! {
    /// A setting that is left out stays as it is.
    #[derive(Default)]
    pub struct Emulate {
        pub viewport: Option<Setting<Viewport>>,
        pub device: Option<Setting<Device>>,
        pub position: Option<Position>,
        pub offline: Option<bool>,
        pub network: Option<Setting<Throttling>>,
        pub cpu: Option<Setting<f64>>,
        #[schemars(with = "Option<std::collections::HashMap<String, String>>")]
        pub headers: Option<Map<String, Value>>,
        pub color_scheme: Option<Setting<String>>,
        pub reduced_motion: Option<Setting<String>>,
        pub media_type: Option<Setting<String>>,
    } = "emulate", Act -> ()
}

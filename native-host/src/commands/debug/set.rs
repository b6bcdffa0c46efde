//! `set`: what a tab pretends about its screen, place and network.

use std::fmt::Display;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::devices;
use super::emulation::{Device, Emulate, Position, Throttling, Viewport, change};
use crate::command::{Command, Effect, Message, Spec};
use crate::context::Context;
use crate::contract::{Declaration, Op, op};
use crate::error::{Error, Result};

const MAX_HEADER_BYTES: usize = 32 << 10;

async fn emulate(cx: &Context, changes: Emulate, message: String) -> Result<Message> {
    cx.call(&changes).await?;
    Ok(Message { message })
}

pub fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::usage(format!("{what} must be from {} to {}, not {value}.", range.start(), range.end())))
}

/// Give the tab's page this size, whatever the window's is.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetViewport {
    /// In CSS pixels
    width: u32,
    /// In CSS pixels
    height: u32,
    /// Device pixels to a CSS pixel [default: 1]
    scale: Option<f64>,
}

impl Command for SetViewport {
    const SPEC: Spec = Spec::new("set viewport", Effect::Acts);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let width = within("The width", self.width, 1..=10_000)?;
        let height = within("The height", self.height, 1..=10_000)?;
        let scale = within("The scale", self.scale.unwrap_or(1.0), 0.1..=5.0)?;
        within("The longer side in device pixels", (f64::from(width.max(height)) * scale).ceil(), 1.0..=16_384.0)?;
        let viewport = change(Some(Viewport { width, height, scale, mobile: false }));
        let changes = Emulate { viewport, device: change(None), ..Emulate::default() };
        emulate(cx, changes, format!("viewport {width}×{height} at {scale}x")).await
    }
}

/// Give the tab the screen, touch support and user agent of a phone or tablet.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetDevice {
    /// Such as "iPhone 14", "Pixel 7" or "iPad Pro"; an unknown name lists them all
    name: String,
    /// Turn it on its side
    #[arg(long)]
    #[serde(default)]
    landscape: bool,
}

impl Command for SetDevice {
    const SPEC: Spec = Spec::new("set device", Effect::Acts);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let &devices::Device { name, width, height, scale, system } = devices::find(&self.name)?;
        let (width, height) = if self.landscape { (height, width) } else { (width, height) };
        let changes = Emulate {
            viewport: change(Some(Viewport { width, height, scale, mobile: true })),
            device: change(Some(Device { user_agent: system.user_agent(), platform: system.platform().into() })),
            ..Emulate::default()
        };
        emulate(cx, changes, format!("{name}: {width}×{height} at {scale}x")).await
    }
}

/// Give the tab's pages this position, with no permission prompt.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetGeo {
    /// Degrees north
    #[arg(allow_negative_numbers = true)]
    latitude: f64,
    /// Degrees east
    #[arg(allow_negative_numbers = true)]
    longitude: f64,
}

impl Command for SetGeo {
    const SPEC: Spec = Spec::new("set geo", Effect::Acts).aliases(&["set geolocation"]);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let latitude = within("The latitude", self.latitude, -90.0..=90.0)?;
        let longitude = within("The longitude", self.longitude, -180.0..=180.0)?;
        let changes =
            Emulate { position: Some(Position { latitude, longitude, accuracy: 10.0 }), ..Emulate::default() };
        emulate(cx, changes, format!("position {latitude}, {longitude}")).await
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Switch {
    #[value(alias = "true")]
    On,
    #[value(alias = "false")]
    Off,
}

/// Cut the tab off from the network, or connect it again.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetOffline {
    /// Whether to be offline [default: on]
    state: Option<Switch>,
}

impl Command for SetOffline {
    const SPEC: Spec = Spec::new("set offline", Effect::Acts);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let offline = self.state != Some(Switch::Off);
        let changes = Emulate { offline: Some(offline), ..Emulate::default() };
        emulate(cx, changes, if offline { "offline" } else { "online" }.to_owned()).await
    }
}

/// Add HTTP headers to every request of the tab, whichever site it goes to.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetHeaders {
    /// A JSON object of names and values, which replaces the last one; {} removes them
    headers: String,
}

impl Command for SetHeaders {
    const SPEC: Spec = Spec::new("set headers", Effect::Acts);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        within("The headers' size in bytes", self.headers.len(), 0..=MAX_HEADER_BYTES)?;
        let parsed: Option<Map<String, Value>> = serde_json::from_str(&self.headers).ok();
        let Some(headers) = parsed.filter(|headers| headers.values().all(Value::is_string)) else {
            return Err(Error::usage("The headers are not a JSON object of strings.")
                .hint(r#"Write them as '{"X-Name":"value"}'."#));
        };
        let names = headers.keys().cloned().collect::<Vec<_>>().join(", ");
        let message = if names.is_empty() { "no extra headers".to_owned() } else { format!("extra headers: {names}") };
        emulate(cx, Emulate { headers: Some(headers), ..Emulate::default() }, message).await
    }
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Media {
    Dark,
    Light,
    ReducedMotion,
    Print,
    Screen,
    NoPreference,
}

/// Choose what the tab's media queries match. What is not named goes back to the browser's own.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetMedia {
    /// A colour scheme, reduced motion, a media type, or several of them
    #[arg(required = true)]
    preferences: Vec<Media>,
}

impl Command for SetMedia {
    const SPEC: Spec = Spec::new("set media", Effect::Acts);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let (mut scheme, mut motion, mut kind) = (None, None, None);
        let mut words = Vec::new();
        for preference in self.preferences {
            let word = json!(preference).as_str().map(str::to_owned);
            match preference {
                Media::Dark | Media::Light => scheme = word.clone(),
                Media::Print | Media::Screen => kind = word.clone(),
                Media::ReducedMotion => motion = Some("reduce".to_owned()),
                Media::NoPreference => {}
            }
            words.extend(word);
        }
        let changes = Emulate {
            color_scheme: change(scheme),
            reduced_motion: change(motion),
            media_type: change(kind),
            ..Emulate::default()
        };
        emulate(cx, changes, format!("media {}", words.join(" "))).await
    }
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
enum Connection {
    #[value(name = "3g", alias = "slow-3g")]
    #[serde(rename = "3g")]
    Mobile3g,
    #[value(name = "slow-4g", alias = "fast-3g")]
    #[serde(rename = "slow-4g")]
    Slow4g,
    #[value(name = "fast-4g", alias = "4g")]
    #[serde(rename = "fast-4g")]
    Fast4g,
    #[serde(rename = "off")]
    Off,
}

/// Slow the tab's network or its processor. What is not named goes back to full speed.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[group(required = true, multiple = true)]
pub struct SetThrottle {
    /// A connection as DevTools defines it, or off
    network: Option<Connection>,
    /// Make the processor this many times slower
    #[arg(long, value_name = "TIMES")]
    cpu: Option<f64>,
    /// The least time for a request
    #[arg(long, value_name = "MS")]
    latency: Option<u32>,
    /// The download rate in kbit/s
    #[arg(long, value_name = "KBPS")]
    download: Option<u32>,
    /// The upload rate in kbit/s
    #[arg(long, value_name = "KBPS")]
    upload: Option<u32>,
}

impl Command for SetThrottle {
    const SPEC: Spec = Spec::new("set throttle", Effect::Acts);
    const OPS: &[Declaration] = &[Emulate::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        let (latency, download, upload) = match self.network {
            Some(Connection::Mobile3g) => (2000, Some(400), Some(400)),
            Some(Connection::Slow4g) => (563, Some(1440), Some(675)),
            Some(Connection::Fast4g) => (165, Some(8100), Some(1350)),
            Some(Connection::Off) | None => (0, None, None),
        };
        let latency = within("The latency", self.latency.unwrap_or(latency), 0..=60_000)?;
        let cpu = within("The processor's slowdown", self.cpu.unwrap_or(1.0), 1.0..=20.0)?;
        let mut slowed = Vec::from_iter((latency > 0).then(|| format!("{latency} ms latency")));
        let mut bytes_per_second = |rate: Option<u32>, way: &str| -> Result<f64> {
            let Some(rate) = rate else { return Ok(-1.0) };
            slowed.push(format!("{rate} kbit/s {way}"));
            Ok(f64::from(within("A rate", rate, 1..=10_000_000)?) * 125.0)
        };
        let network = Throttling {
            latency,
            download_throughput: bytes_per_second(self.download.or(download), "down")?,
            upload_throughput: bytes_per_second(self.upload.or(upload), "up")?,
        };
        let changes = Emulate {
            network: change((!slowed.is_empty()).then_some(network)),
            cpu: change((cpu > 1.0).then_some(cpu)),
            ..Emulate::default()
        };
        slowed.extend((cpu > 1.0).then(|| format!("processor {cpu}x slower")));
        emulate(cx, changes, if slowed.is_empty() { "no throttling".to_owned() } else { slowed.join(", ") }).await
    }
}

/// Undo everything that `set` did to the tab.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetReset {}

op!(SetReset = "emulateNothing", Act -> ());

impl Command for SetReset {
    const SPEC: Spec = Spec::new("set reset", Effect::Acts);
    const OPS: &[Declaration] = &[Self::OP];
    type Output = Message;

    async fn run(self, cx: &Context) -> Result<Message> {
        cx.call(&self).await?;
        Ok(Message { message: "the tab is as the browser has it".to_owned() })
    }
}

//! The actions of OpenAI's computer tool.

use serde::Deserialize;
use serde_json::json;

use super::keys;
use super::plan::{Plan, Point};
use crate::error::Result;

/// Its `wait` names no duration.
const WAIT_SECONDS: f64 = 1.0;

#[derive(Deserialize)]
pub struct Action {
    #[serde(flatten)]
    kind: Kind,
    /// Pressed by `keypress`, and held during the others.
    keys: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Kind {
    Click { x: f64, y: f64, button: Option<Button> },
    DoubleClick { x: f64, y: f64 },
    Drag { path: Vec<PathPoint> },
    Keypress,
    Move { x: f64, y: f64 },
    Screenshot,
    Scroll { x: f64, y: f64, scroll_x: Option<f64>, scroll_y: Option<f64> },
    Type { text: String },
    Wait { ms: Option<f64> },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Button {
    Left,
    Right,
    #[serde(alias = "middle")]
    Wheel,
    Back,
    Forward,
}

/// Read from `{"x":1,"y":2}` and from `[1,2]`.
#[derive(Deserialize)]
struct PathPoint {
    x: f64,
    y: f64,
}

impl Action {
    pub fn plan(&self, plan: &mut Plan) -> Result<()> {
        let keys = self.keys.iter().flatten().map(|keys| keys::chord(keys)).collect::<Result<Vec<_>>>()?.concat();
        if matches!(self.kind, Kind::Drag { .. } | Kind::Move { .. } | Kind::Scroll { .. }) {
            plan.hold(&keys);
        }
        match &self.kind {
            Kind::Click { button: Some(Button::Back), .. } => plan.run("back", json!({})),
            Kind::Click { button: Some(Button::Forward), .. } => plan.run("forward", json!({})),
            Kind::Click { x, y, button: Some(Button::Right) } => plan.click(Some([*x, *y]), "right", 1, &keys)?,
            Kind::Click { x, y, button: Some(Button::Wheel) } => plan.click(Some([*x, *y]), "middle", 1, &keys)?,
            Kind::Click { x, y, button: Some(Button::Left) | None } => plan.click(Some([*x, *y]), "left", 1, &keys)?,
            Kind::DoubleClick { x, y } => plan.click(Some([*x, *y]), "left", 2, &keys)?,
            Kind::Drag { path } => {
                let path: Vec<Point> = path.iter().map(|point| [point.x, point.y]).collect();
                plan.drag(path.first().copied(), path.get(1..).unwrap_or_default())?;
            }
            // It writes letters as they stand on the keyboard: ["CTRL", "A"] has no Shift.
            Kind::Keypress => plan.press(&keys.into_iter().map(keys::unshifted).collect::<Vec<_>>(), 1)?,
            Kind::Move { x, y } => plan.move_to(Some([*x, *y]))?,
            Kind::Screenshot => {}
            Kind::Scroll { x, y, scroll_x, scroll_y } => {
                plan.scroll(Some([*x, *y]), [scroll_x, scroll_y].map(|distance| distance.unwrap_or_default()))?;
            }
            Kind::Type { text } => plan.run("keyboard type", json!({ "text": text })),
            Kind::Wait { ms } => plan.wait(ms.map_or(WAIT_SECONDS, |ms| ms / 1000.0))?,
        }
        Ok(())
    }
}

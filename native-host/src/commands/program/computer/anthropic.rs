//! The actions of Anthropic's computer tool.

use serde::Deserialize;
use serde_json::json;

use super::keys;
use super::plan::{Plan, Point};
use crate::error::{Error, Result};

/// What a notch of the wheel scrolls in Chrome, in CSS pixels.
const NOTCH: f64 = 100.0;

#[derive(Deserialize)]
pub struct Action {
    #[serde(flatten)]
    kind: Kind,
    coordinate: Option<Point>,
    /// What `type` types, what `key` presses, and what the others hold.
    text: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Kind {
    LeftClick,
    RightClick,
    MiddleClick,
    DoubleClick,
    TripleClick,
    LeftClickDrag { start_coordinate: Option<Point> },
    LeftMouseDown,
    LeftMouseUp,
    MouseMove,
    CursorPosition,
    Scroll { scroll_direction: Direction, scroll_amount: u16 },
    Type,
    Key { repeat: Option<u32> },
    HoldKey { duration: f64 },
    Wait { duration: f64 },
    Screenshot,
    Zoom { region: [f64; 4] },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Action {
    pub fn plan(&self, plan: &mut Plan) -> Result<()> {
        let at = self.coordinate;
        let needed_point = || at.ok_or_else(|| Error::usage("missing field `coordinate`."));
        let needed_text = || self.text.as_deref().ok_or_else(|| Error::usage("missing field `text`."));
        let held = || keys::chord(self.text.as_deref().unwrap_or_default());
        match &self.kind {
            Kind::LeftClick => plan.click(at, "left", 1, &held()?)?,
            Kind::RightClick => plan.click(at, "right", 1, &held()?)?,
            Kind::MiddleClick => plan.click(at, "middle", 1, &held()?)?,
            Kind::DoubleClick => plan.click(at, "left", 2, &held()?)?,
            Kind::TripleClick => plan.click(at, "left", 3, &held()?)?,
            Kind::LeftClickDrag { start_coordinate } => {
                plan.hold(&held()?);
                plan.drag(*start_coordinate, &[needed_point()?])?;
            }
            Kind::LeftMouseDown | Kind::LeftMouseUp => {
                if at.is_some() {
                    plan.move_to(at)?;
                }
                plan.run(if matches!(self.kind, Kind::LeftMouseDown) { "mouse down" } else { "mouse up" }, json!({}));
            }
            Kind::MouseMove => plan.move_to(Some(needed_point()?))?,
            Kind::CursorPosition => plan.tell_pointer(),
            Kind::Scroll { scroll_direction, scroll_amount } => {
                let way = match scroll_direction {
                    Direction::Up => [0.0, -1.0],
                    Direction::Down => [0.0, 1.0],
                    Direction::Left => [-1.0, 0.0],
                    Direction::Right => [1.0, 0.0],
                };
                let distance = f64::from(*scroll_amount) * NOTCH * plan.screen.scale;
                plan.hold(&held()?);
                plan.scroll(at, way.map(|sign| sign * distance))?;
            }
            Kind::Type => plan.run("keyboard type", json!({ "text": needed_text()? })),
            // As in xdotool, a space stands between chords.
            Kind::Key { repeat } => {
                for chord in needed_text()?.trim().split(' ') {
                    plan.press(&keys::chord(chord)?, repeat.unwrap_or(1))?;
                }
            }
            Kind::HoldKey { duration } => {
                plan.hold(&keys::chord(needed_text()?)?);
                plan.wait(*duration)?;
            }
            Kind::Wait { duration } => plan.wait(*duration)?,
            Kind::Screenshot => {}
            Kind::Zoom { region } => plan.zoom_to(*region)?,
        }
        Ok(())
    }
}

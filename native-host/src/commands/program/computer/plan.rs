//! One action as commands, in the viewport's own pixels.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::keys;
use crate::commands::page::screenshot::Region;
use crate::error::{Error, Result};

const MAX_WAIT_SECONDS: f64 = 300.0;
const MAX_REPEAT: u32 = 100;
const MAX_PATH_POINTS: usize = 500;

pub type Point = [f64; 2];

/// The viewport in CSS pixels, and the screenshot's pixels for each.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Screen {
    pub width: f64,
    pub height: f64,
    pub scale: f64,
    /// Where the tab's pointer is, once it has been anywhere.
    pub pointer: Option<Point>,
}

pub struct Step {
    pub command: &'static str,
    pub arguments: Value,
}

pub struct Plan {
    /// As it is once the steps have run.
    pub screen: Screen,
    pub steps: Vec<Step>,
    /// Run last to first after the steps, however those went.
    pub releases: Vec<Step>,
    /// What an action that only asks is told.
    pub answer: Option<String>,
    pub zoom: Option<Region>,
}

impl Plan {
    pub fn on(screen: Screen) -> Self {
        Self { screen, steps: Vec::new(), releases: Vec::new(), answer: None, zoom: None }
    }

    pub fn run(&mut self, command: &'static str, arguments: Value) {
        self.steps.push(Step { command, arguments });
    }

    fn in_viewport(&self, [x, y]: Point) -> Result<Point> {
        let Screen { width, height, scale, .. } = self.screen;
        let (across, down) = ((width * scale).round(), (height * scale).round());
        if !(0.0..=across).contains(&x) || !(0.0..=down).contains(&y) {
            return Err(Error::usage(format!("({x}, {y}) is outside the screenshot of {across}×{down}.")));
        }
        Ok([x / scale, y / scale])
    }

    /// Puts the pointer at a point of the screenshot, or leaves it where it is.
    fn aim(&mut self, at: Option<Point>) -> Result<Point> {
        let Screen { width, height, pointer, .. } = self.screen;
        let [x, y] = at.map_or(Ok(pointer.unwrap_or([width / 2.0, height / 2.0])), |at| self.in_viewport(at))?;
        Ok(*self.screen.pointer.insert([x.min(width - 1.0), y.min(height - 1.0)]))
    }

    pub fn move_to(&mut self, at: Option<Point>) -> Result<()> {
        let [x, y] = self.aim(at)?;
        self.run("mouse move", json!({ "x": x, "y": y }));
        Ok(())
    }

    pub fn click(&mut self, at: Option<Point>, button: &str, count: u8, held: &[String]) -> Result<()> {
        if at.is_none() && self.screen.pointer.is_none() {
            return Err(Error::usage("it has no coordinate, and the pointer has not been anywhere yet."));
        }
        let [x, y] = self.aim(at)?;
        let (modifiers, others): (Vec<_>, Vec<_>) = held.iter().cloned().partition(|key| keys::is_modifier(key));
        self.hold(&others);
        self.run("mouse click", json!({ "x": x, "y": y, "button": button, "count": count, "modifiers": modifiers }));
        Ok(())
    }

    /// Keeps keys down to the end of the action.
    pub fn hold(&mut self, keys: &[String]) {
        for key in keys {
            self.run("keydown", json!({ "key": key }));
            self.releases.push(Step { command: "keyup", arguments: json!({ "key": key }) });
        }
    }

    /// With no start, it drags from where the pointer is.
    pub fn drag(&mut self, start: Option<Point>, path: &[Point]) -> Result<()> {
        if !(1..MAX_PATH_POINTS).contains(&path.len()) {
            return Err(Error::usage(format!("a drag has 2 to {MAX_PATH_POINTS} points.")));
        }
        self.move_to(start)?;
        self.run("mouse down", json!({}));
        self.releases.push(Step { command: "mouse up", arguments: json!({}) });
        path.iter().try_for_each(|point| self.move_to(Some(*point)))
    }

    pub fn scroll(&mut self, at: Option<Point>, [dx, dy]: Point) -> Result<()> {
        self.move_to(at)?;
        self.run("mouse wheel", json!({ "dx": dx / self.screen.scale, "dy": dy / self.screen.scale }));
        Ok(())
    }

    pub fn press(&mut self, chord: &[String], repeat: u32) -> Result<()> {
        if chord.is_empty() || !(1..=MAX_REPEAT).contains(&repeat) {
            return Err(Error::usage(format!("it must press at least one key, 1 to {MAX_REPEAT} times.")));
        }
        let (mut order, others): (Vec<_>, Vec<_>) = chord.iter().cloned().partition(|key| keys::is_modifier(key));
        let modifiers = order.len();
        // Several plain keys, as in ["TAB", "ENTER"], go one after the other.
        for key in &others {
            order.truncate(modifiers);
            order.push(key.clone());
            self.run("press", json!({ "key": order.join("+"), "count": repeat }));
        }
        if others.is_empty() {
            self.run("press", json!({ "key": order.join("+"), "count": repeat }));
        }
        Ok(())
    }

    pub fn wait(&mut self, seconds: f64) -> Result<()> {
        if !(0.0..=MAX_WAIT_SECONDS).contains(&seconds) {
            return Err(Error::usage(format!("a duration is 0 to {MAX_WAIT_SECONDS} seconds.")));
        }
        self.run("wait", json!({ "target": ((seconds * 1000.0) as u64).to_string() }));
        Ok(())
    }

    pub fn zoom_to(&mut self, [left, top, right, bottom]: [f64; 4]) -> Result<()> {
        let ([x, y], [far_x, far_y]) = (self.in_viewport([left, top])?, self.in_viewport([right, bottom])?);
        if far_x - x < 1.0 || far_y - y < 1.0 {
            return Err(Error::usage("a region is [left, top, right, bottom], and not empty."));
        }
        self.zoom = Some(Region { x, y, width: far_x - x, height: far_y - y });
        Ok(())
    }

    pub fn tell_pointer(&mut self) {
        let [x, y] = self.screen.pointer.unwrap_or_default().map(|along| (along * self.screen.scale).round());
        self.answer = Some(format!("X={x},Y={y}"));
    }
}

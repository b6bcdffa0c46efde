//! Finds the actions in what a model emitted, and plans them all before any runs.

use serde::Deserialize;
use serde_json::Value;

use super::plan::{Plan, Screen};
use super::{anthropic, openai};
use crate::error::{Code, Error, Result};

const MAX_ACTIONS: usize = 200;

pub enum Action {
    OpenAi(openai::Action),
    Anthropic(anthropic::Action),
}

pub fn read(given: Value) -> Result<Vec<Action>> {
    let mut bare = Vec::new();
    unwrap(given, &mut bare)?;
    if bare.len() > MAX_ACTIONS {
        return Err(Error::new(Code::TooLarge, format!("One call takes at most {MAX_ACTIONS} actions.")));
    }
    let read_one = |(action, number): (&Value, usize)| {
        let read = match action.get("action") {
            Some(_) => anthropic::Action::deserialize(action).map(Action::Anthropic),
            None => openai::Action::deserialize(action).map(Action::OpenAi),
        };
        read.map_err(|cause| refusal(number, Error::usage(format!("{cause}."))))
    };
    bare.iter().zip(1..).map(read_one).collect()
}

/// Takes the actions out of lists, OpenAI's `computer_call` items and Anthropic's `tool_use` blocks.
fn unwrap(mut given: Value, bare: &mut Vec<Value>) -> Result<()> {
    if let Value::Array(items) = given {
        return items.into_iter().try_for_each(|item| unwrap(item, bare));
    }
    if given["pending_safety_checks"].as_array().is_some_and(|checks| !checks.is_empty()) {
        return Err(Error::new(Code::ApprovalRequired, "The call has pending safety checks.")
            .hint("Nothing was sent. Put them to the user, then give only the call's actions."));
    }
    if given["actions"].is_array() {
        unwrap(given["actions"].take(), bare)
    } else if given["action"].is_object() {
        unwrap(given["action"].take(), bare)
    } else if given["input"].is_object() {
        let mut input = given["input"].take();
        // In a toolset each action is a tool of its own.
        if input.get("action").is_none() {
            input["action"] = given["name"].take();
        }
        unwrap(input, bare)
    } else {
        bare.push(given);
        Ok(())
    }
}

pub fn plan(actions: &[Action], mut screen: Screen) -> Result<Vec<Plan>> {
    let plan_one = |(action, number): (&Action, usize)| {
        let mut plan = Plan::on(screen);
        let planned = match action {
            Action::OpenAi(action) => action.plan(&mut plan),
            Action::Anthropic(action) => action.plan(&mut plan),
        };
        screen = plan.screen;
        planned.map(|()| plan).map_err(|error| refusal(number, error))
    };
    actions.iter().zip(1..).map(plan_one).collect()
}

fn refusal(number: usize, error: Error) -> Error {
    Error { message: format!("Action {number} cannot be used, so nothing was sent: {}", error.message), ..error }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const HALVED: Screen = Screen { width: 2000.0, height: 1000.0, scale: 0.5, pointer: None };

    fn steps(given: Value) -> Result<Vec<(&'static str, Value)>> {
        let plans = plan(&read(given)?, HALVED)?;
        let steps = plans.into_iter().flat_map(|plan| plan.steps.into_iter().chain(plan.releases.into_iter().rev()));
        Ok(steps.map(|step| (step.command, step.arguments)).collect())
    }

    #[test]
    fn every_wrapping_of_a_click_is_the_same_click() {
        let openai = json!({ "type": "click", "button": "left", "x": 10, "y": 20, "keys": ["SHIFT"] });
        let input = json!({ "coordinate": [10, 20], "text": "shift" });
        let anthropic = json!({ "action": "left_click", "coordinate": [10, 20], "text": "shift" });
        let click = json!({ "x": 20.0, "y": 40.0, "button": "left", "count": 1, "modifiers": ["Shift"] });
        for given in [
            json!([openai]),
            json!({ "type": "computer_call", "action": openai, "pending_safety_checks": [] }),
            json!({ "type": "computer_call", "actions": [openai] }),
            json!([{ "type": "tool_use", "name": "computer", "input": anthropic }]),
            json!({ "type": "tool_use", "name": "left_click", "toolset_name": "computer", "input": input }),
        ] {
            assert_eq!(steps(given).unwrap(), [("mouse click", click.clone())]);
        }
    }

    #[test]
    fn any_action_is_planned_with_real_commands_or_refused() {
        let mut random = fastrand::Rng::with_seed(8);
        let kinds =
            "click double_click drag keypress move scroll type wait left_click left_click_drag key hold_key zoom";
        let fields = "x y keys path text coordinate start_coordinate duration scroll_y scroll_amount region repeat";
        let values = json!([0, 7, -1, 1e300, "", "ctrl+", "a", [], [3, 4], [9, 9, 1, 1], ["ALT", "f4"], null, {}]);
        for _ in 0..5000 {
            let mut action = json!({});
            action[["type", "action"][random.usize(..2)]] = json!(random.choice(Vec::from_iter(kinds.split(' '))));
            for field in fields.split(' ').filter(|_| random.usize(..4) == 0).collect::<Vec<_>>() {
                action[field] = random.choice(values.as_array().unwrap()).unwrap().clone();
            }
            match steps(action) {
                Ok(steps) => assert!(steps.iter().all(|(command, _)| crate::registry::find(command).is_some())),
                Err(error) => assert_eq!(error.code, Code::BadUsage),
            }
        }
    }
}

//! Offers each agent on this machine the skill and the MCP entry that it lacks.

use std::path::Path;

use tabwire_installer::agents::{self, Agent};
use tabwire_installer::{Home, System};

use super::terminal::{Terminal, say};
use crate::commands::setup::run_words;
use crate::context::Context;
use crate::error::{Error, Result};

pub async fn offer(system: &System, home: &Home, terminal: &mut Terminal, cx: &Context) {
    // The skill has the agent run `tabwire`, which under npx is on the `PATH` only for now.
    let is_on_path = which::which("tabwire").is_ok_and(|found| !found.iter().any(|part| part == "_npx"));
    for agent in agents::found(system) {
        say(&format!("\nFound {}.", agent.name));
        // One agent's damaged settings must not keep tabwire from the others.
        let report = |error: Error| {
            say(&format!("  {}", [Some(error.message), error.hint].into_iter().flatten().collect::<Vec<_>>().join(" ")))
        };
        offer_server(&agent, system, home, terminal).await.unwrap_or_else(report);
        if let Some(skills) = agent.skills.as_deref().filter(|_| is_on_path) {
            offer_skill(skills, terminal, cx).await.unwrap_or_else(report);
        }
    }
}

async fn offer_server(agent: &Agent, system: &System, home: &Home, terminal: &mut Terminal) -> Result<()> {
    if agent.server()?.is_some() {
        say("  It has tabwire's MCP server.");
    } else if terminal.agrees(&format!("  Add tabwire's MCP server to {}?", agent.settings.display())).await {
        agent.add_server(system, home)?;
        say("  Added. It takes effect when the agent next starts.");
    }
    Ok(())
}

async fn offer_skill(skills: &Path, terminal: &mut Terminal, cx: &Context) -> Result<()> {
    if skills.join("tabwire").exists() {
        say("  It has the skill.");
    } else if terminal.agrees(&format!("  Add the skill that teaches the command line to {}?", skills.display())).await
    {
        run_words(&["skills", "install", "--dir", &skills.to_string_lossy()], cx).await?;
        say("  Added.");
    }
    Ok(())
}

//! `demo`: the main job on a throwaway profile. Each step is a real run of this binary.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwire_installer::Home;

use super::launch::{self, Browser, Profile};
use crate::command::{Command, Effect, Output, Spec};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::{cli, files};

/// Answered over the browser's pipe, so that the demo needs neither a network nor a port.
const URL: &str = "http://orchard.localhost/";
const PAGE: &str = include_str!("demo.html");
const RECEIPT: &str = "Ordered 3 crates of 林檎";
/// Time for somebody who watches to follow a step.
const PACE: Duration = Duration::from_millis(1200);
/// Nothing to fetch, and no key ring to ask about.
const THROWAWAY_FLAGS: [&str; 5] = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
];

#[derive(Serialize, JsonSchema)]
struct Step {
    command: String,
    output: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Tour {
    steps: Vec<Step>,
    screenshot: PathBuf,
}

impl Output for Tour {
    fn text(&self) -> String {
        "\nThe page took the order. To do this in your everyday browser, run `tabwire install`.".to_owned()
    }
}

/// Fill in a form in a throwaway browser, showing each command. With no display it runs headless.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Demo {
    /// Show no window
    #[arg(long)]
    #[serde(default)]
    headless: bool,
}

impl Command for Demo {
    const SPEC: Spec = Spec::new("demo", Effect::Terminal);
    type Output = Tour;

    async fn run(self, cx: &Context) -> Result<Tour> {
        let (program, own_home) = (launch::choose_program(None)?, files::home()?);
        let headless = self.headless || !launch::has_display();
        // Not the system's temporary folder, which may forbid running programs.
        let output =
            own_home.private_folder("output").map_err(|cause| Error::file("create", own_home.root(), cause))?;
        let scratch = tempfile::Builder::new()
            .prefix("demo")
            .tempdir_in(&output)
            .map_err(|cause| Error::file("create", &output, cause))?;
        // A home of its own leaves an installed tabwire alone. Windows has one registration for all profiles.
        let home = if cfg!(windows) { own_home } else { Home::at(scratch.path()) };
        let profile = Profile::at(&scratch.path().join("demo"))?;
        profile.claim()?;
        profile.equip(&home)?;

        let browser = Browser::start(&program, &profile, headless, &THROWAWAY_FLAGS).await?;
        let mut guide = Guide { browser, home, profile, watched: !headless, quiet: cx.options.json, steps: Vec::new() };
        let screenshot = output.join("demo.png");
        let toured = tokio::select! {
            toured = guide.tour(cx, screenshot.to_string_lossy().into_owned()) => toured,
            _ = tokio::signal::ctrl_c() => Err(Error::new(Code::Cancelled, "The demo was interrupted.")),
        };
        guide.browser.close().await;
        toured.map(|()| Tour { steps: guide.steps, screenshot })
    }
}

struct Guide {
    browser: Browser,
    home: Home,
    profile: Profile,
    watched: bool,
    quiet: bool,
    steps: Vec<Step>,
}

impl Guide {
    async fn tour(&mut self, cx: &Context, screenshot: String) -> Result<()> {
        self.browser.call("Fetch.enable", json!({ "patterns": [{ "urlPattern": URL }] })).await?;
        launch::connection(&self.home, &self.profile, cx).await?;
        self.show(&["open", URL]).await?;
        if self.watched {
            self.bring_to_front().await?;
        }
        self.show(&["snapshot"]).await?;
        let snapshot: Value =
            serde_json::from_str(&self.run(&["snapshot", "--json"]).await?).map_err(Error::internal)?;
        let named = |name: &str| {
            let mut refs = snapshot["data"]["refs"].as_object().into_iter().flatten();
            let found = refs.find(|(_, meaning)| meaning["name"] == name);
            found.map(|(id, _)| id.clone()).ok_or_else(|| Error::internal(format!("the snapshot has no {name:?}")))
        };
        self.show(&["fill", &named("Fruit")?, "林檎"]).await?;
        self.show(&["fill", &named("Crates")?, "3"]).await?;
        self.show(&["click", &named("Place order")?]).await?;
        if self.show(&["get", "title"]).await? != RECEIPT {
            return Err(Error::internal("the page did not take the order"));
        }
        self.show(&["screenshot", &screenshot]).await?;
        self.show(&["close"]).await.map(drop)
    }

    /// An agent's tab stays in the background. This does what a curious user would.
    async fn bring_to_front(&mut self) -> Result<()> {
        let targets = self.browser.call("Target.getTargets", json!({})).await?;
        let mut targets = targets["targetInfos"].as_array().into_iter().flatten();
        match targets.find(|target| target["url"] == URL) {
            Some(page) => self.browser.send("Target.activateTarget", json!({ "targetId": page["targetId"] })),
            None => Ok(()),
        }
    }

    async fn show(&mut self, words: &[&str]) -> Result<String> {
        let quoted = words.iter().map(|&word| if word.contains(' ') { format!("\"{word}\"") } else { word.to_owned() });
        let command = format!("tabwire {}", quoted.collect::<Vec<_>>().join(" "));
        let output = self.run(words).await?;
        if !self.quiet {
            cli::print(&format!("{}$ {command}\n{output}", if self.steps.is_empty() { "" } else { "\n" }));
        }
        self.steps.push(Step { command, output: output.clone() });
        if self.watched {
            tokio::time::sleep(PACE).await;
        }
        Ok(output)
    }

    async fn run(&mut self, words: &[&str]) -> Result<String> {
        let mut command = tokio::process::Command::new(self.home.binary());
        command.args(words).args(["--session", "demo", "--profile", &self.profile.id()]);
        command.env("TABWIRE_HOME", self.home.root()).env_remove("TABWIRE_VIA");
        let ended = tokio::select! {
            ended = command.stdin(Stdio::null()).kill_on_drop(true).output() => ended.map_err(Error::internal)?,
            Err(error) = serve_page(&mut self.browser) => return Err(error),
        };
        if !ended.status.success() {
            let cause = String::from_utf8_lossy(&ended.stderr);
            return Err(
                Error::new(Code::SetupFailed, format!("The demo's `{}` failed.", words.join(" "))).hint(cause.trim())
            );
        }
        Ok(String::from_utf8_lossy(&ended.stdout).trim_end().to_owned())
    }
}

async fn serve_page(browser: &mut Browser) -> Result<()> {
    loop {
        let message = browser.next_message().await?;
        if message["method"] == "Fetch.requestPaused" {
            let response = json!({
                "requestId": message["params"]["requestId"],
                "responseCode": 200,
                "responseHeaders": [{ "name": "content-type", "value": "text/html" }],
                "body": base64::engine::general_purpose::STANDARD.encode(PAGE),
            });
            browser.send("Fetch.fulfillRequest", response)?;
        }
    }
}

//! The agents on a machine, and tabwire's entry among each one's MCP servers.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::agent_settings::{Format, Server};
use crate::files::{self, Kind};
use crate::{Action, Change, Error, Home, Os, System, plan};

pub struct Agent {
    pub name: &'static str,
    /// The file that lists its MCP servers.
    pub settings: PathBuf,
    /// Where it looks for skills, if it is known to.
    pub skills: Option<PathBuf>,
    format: Format,
}

/// The agents that have a folder of their own here.
pub fn found(system: &System) -> Vec<Agent> {
    let user = &system.user_home;
    let moved = |variable| env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let apps = if system.os == Os::Windows { user.join("AppData").join("Roaming") } else { system.data.clone() };
    let claude = moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| user.join(".claude"));
    let claude_settings = moved("CLAUDE_CONFIG_DIR").unwrap_or_else(|| user.clone()).join(".claude.json");
    let codex = moved("CODEX_HOME").unwrap_or_else(|| user.join(".codex"));
    let json = Format::Json("mcpServers");
    let in_folder = |name, folder: PathBuf, file, format| {
        folder.is_dir().then(|| Agent { name, settings: folder.join(file), skills: None, format })
    };
    let agents = [
        claude.is_dir().then(|| Agent {
            name: "Claude Code",
            settings: claude_settings,
            skills: Some(claude.join("skills")),
            format: json,
        }),
        in_folder("Codex", codex, "config.toml", Format::Toml)
            .map(|agent| Agent { skills: Some(user.join(".agents").join("skills")), ..agent }),
        in_folder("Claude Desktop", apps.join("Claude"), "claude_desktop_config.json", json),
        in_folder("Cursor", user.join(".cursor"), "mcp.json", json),
        in_folder("Gemini CLI", user.join(".gemini"), "settings.json", json),
        in_folder("VS Code", apps.join("Code").join("User"), "mcp.json", Format::Json("servers")),
    ];
    agents.into_iter().flatten().collect()
}

/// Takes out the entries that start this home's binary. Settings that cannot be read have none that works.
pub fn remove_servers(system: &System, home: &Home, dry_run: bool) -> Result<Vec<Change>, Error> {
    let starts_ours = |agent: &Agent| agent.server().ok().flatten().is_some_and(|program| program == home.binary());
    let mut changes = Vec::new();
    for agent in found(system).into_iter().filter(starts_ours) {
        if !dry_run {
            agent.edit(|text| agent.format.without_server(text))?;
        }
        let place = format!("the MCP entry in {}", agent.settings.display());
        changes.push(Change { action: Action::Remove, place });
    }
    Ok(changes)
}

impl Agent {
    /// The program that its entry for tabwire starts, if it has such an entry.
    pub fn server(&self) -> Result<Option<PathBuf>, Error> {
        let program = self.format.server(self.read()?.trim_start_matches(BOM));
        Ok(program.map_err(|cause| self.unreadable(cause))?.map(PathBuf::from))
    }

    /// The entry names the home's binary, which every upgrade renews and which needs no `PATH`.
    pub fn add_server(&self, system: &System, home: &Home) -> Result<(), Error> {
        let binary = home.binary();
        let is_moved = *home != Home::of_user(&system.user_home);
        let server = Server {
            program: plan::unicode(&binary)?,
            home: is_moved.then(|| plan::unicode(home.root())).transpose()?,
        };
        self.edit(|text| self.format.with_server(text, &server))
    }

    fn read(&self) -> Result<String, Error> {
        match fs::read_to_string(&self.settings) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            read => read.map_err(Error::io("read", &self.settings)),
        }
    }

    fn edit(&self, change: impl FnOnce(&str) -> Result<String, String>) -> Result<(), Error> {
        let old = self.read()?;
        let (mark, text) = old.split_at(old.len() - old.trim_start_matches(BOM).len());
        let new = change(text).map_err(|cause| self.unreadable(cause))?;
        // People keep such files elsewhere, behind a link.
        let real = fs::canonicalize(&self.settings);
        let path: &Path = real.as_deref().unwrap_or(&self.settings);
        files::replace(path, format!("{mark}{new}").as_bytes(), Kind::Settings)
    }

    fn unreadable(&self, cause: String) -> Error {
        Error::UnreadableSettings { path: self.settings.clone(), cause }
    }
}

const BOM: char = '\u{FEFF}';

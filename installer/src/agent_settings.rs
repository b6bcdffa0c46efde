//! Edits tabwire's entry in the text of an agent's settings. Everything else stays as written, comments too.

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

const NAME: &str = "tabwire";
const TOML_SERVERS: &str = "mcp_servers";
/// Codex would give up after a minute, while tabwire waits for the user to answer.
const TOOL_SECONDS: i64 = 900;

#[derive(Clone, Copy)]
pub enum Format {
    /// With the key under which servers are listed.
    Json(&'static str),
    Toml,
}

pub struct Server<'a> {
    pub program: &'a str,
    /// `TABWIRE_HOME`, where it is not the default.
    pub home: Option<&'a str>,
}

/// An error is the cause, in words.
impl Format {
    /// The program of tabwire's entry, which is empty if the entry names none.
    pub fn server(self, text: &str) -> Result<Option<String>, String> {
        let program = match self {
            Self::Json(key) => {
                let root = parse_json(text)?;
                let entry = root.object_value().and_then(|settings| settings.object_value(key)?.get(NAME));
                entry.map(|entry| entry.object_value()?.get("command")?.value()?.as_string_lit()?.decoded_value().ok())
            }
            Self::Toml => {
                let settings = parse_toml(text)?;
                let entry = settings.get(TOML_SERVERS).and_then(|servers| servers.get(NAME));
                entry.map(|entry| Some(entry.get("command")?.as_str()?.to_owned()))
            }
        };
        Ok(program.map(Option::unwrap_or_default))
    }

    pub fn with_server(self, text: &str, server: &Server) -> Result<String, String> {
        match self {
            Self::Json(key) => {
                let mut entry = vec![
                    ("command".to_owned(), server.program.into()),
                    ("args".to_owned(), CstInputValue::Array(vec!["mcp".into()])),
                ];
                let variables = |home: &str| CstInputValue::Object(vec![("TABWIRE_HOME".to_owned(), home.into())]);
                entry.extend(server.home.map(|home| ("env".to_owned(), variables(home))));
                let root = parse_json(text)?;
                let servers = root.object_value_or_create().and_then(|settings| settings.object_value_or_create(key));
                servers.ok_or(format!("it has no object for {key}"))?.append(NAME, CstInputValue::Object(entry));
                Ok(root.to_string())
            }
            Self::Toml => {
                let mut entry = Table::new();
                entry["command"] = value(server.program);
                entry["args"] = value(Array::from_iter(["mcp"]));
                entry["tool_timeout_sec"] = value(TOOL_SECONDS);
                if let Some(home) = server.home {
                    entry["env"] = value(InlineTable::from_iter([("TABWIRE_HOME", home)]));
                }
                let mut settings = parse_toml(text)?;
                let mut unwritten = Table::new();
                unwritten.set_implicit(true);
                let servers = settings.entry(TOML_SERVERS).or_insert(Item::Table(unwritten));
                let entry = if servers.is_inline_table() { value(entry.into_inline_table()) } else { entry.into() };
                servers.as_table_like_mut().ok_or(format!("its {TOML_SERVERS} is not a table"))?.insert(NAME, entry);
                Ok(settings.to_string())
            }
        }
    }

    pub fn without_server(self, text: &str) -> Result<String, String> {
        match self {
            Self::Json(key) => {
                let root = parse_json(text)?;
                if let Some(entry) = root.object_value().and_then(|settings| settings.object_value(key)?.get(NAME)) {
                    entry.remove();
                }
                Ok(root.to_string())
            }
            Self::Toml => {
                let mut settings = parse_toml(text)?;
                if let Some(servers) = settings.get_mut(TOML_SERVERS).and_then(Item::as_table_like_mut) {
                    servers.remove(NAME);
                }
                Ok(settings.to_string())
            }
        }
    }
}

fn parse_json(text: &str) -> Result<CstRootNode, String> {
    CstRootNode::parse(text, &Default::default()).map_err(|cause| cause.to_string())
}

fn parse_toml(text: &str) -> Result<DocumentMut, String> {
    // The rest of the message quotes the file, which may hold keys.
    text.parse().map_err(|cause: toml_edit::TomlError| cause.to_string().lines().next().unwrap_or_default().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const JSON: Format = Format::Json("mcpServers");
    const SERVER: Server = Server { program: r#"C:\Zoë's "home"\tabwire.exe"#, home: Some(r"C:\Zoë") };

    #[test]
    fn an_entry_comes_and_goes_and_the_rest_stays_as_written() {
        for (format, text) in [
            (JSON, "{\r\n\t// mine\r\n\t\"n\": 1.10e400,\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {},\r\n\t}\r\n}"),
            (JSON, "{\n  \"mcpServers\": {\n    \"a\": { \"command\": \"x\" }\n  }\n}\n"),
            (Format::Toml, ""),
            (Format::Toml, "# mine\nmodel  = 'x'\n\n[mcp_servers.a]\ncommand = 'x' # too\n\n[other]\nb = 1\n"),
            (Format::Toml, "mcp_servers = {a = {command = 'x'}}\n"),
        ] {
            assert_eq!(format.server(text), Ok(None));
            let added = format.with_server(text, &SERVER).unwrap();
            assert_eq!(format.server(&added).unwrap().as_deref(), Some(SERVER.program), "{added}");
            assert_eq!(format.without_server(&added).unwrap(), text);
        }
    }

    #[test]
    fn a_new_file_is_plain_json() {
        let written: serde_json::Value = serde_json::from_str(&JSON.with_server("", &SERVER).unwrap()).unwrap();
        let entry =
            serde_json::json!({"command": SERVER.program, "args": ["mcp"], "env": {"TABWIRE_HOME": SERVER.home}});
        assert_eq!(written, serde_json::json!({"mcpServers": {"tabwire": entry}}));
    }

    #[test]
    fn settings_of_another_shape_are_refused() {
        for (format, text) in [
            (JSON, "{\"a\": "),
            (JSON, "[]"),
            (JSON, "{\"mcpServers\": 1}"),
            (Format::Toml, "a = "),
            (Format::Toml, "mcp_servers = 1"),
        ] {
            assert!(format.with_server(text, &SERVER).is_err(), "{text}");
        }
    }
}

//! The client's way to a host.

mod connection;
mod discovery;
pub mod sandbox;
pub mod via;

use std::collections::HashMap;

pub use connection::{Connection, Replies};
pub use discovery::{announcements, connected_hosts, open_host};

use crate::error::Result;
use crate::options::Options;
use crate::protocol::Hello;

/// The profiles that commands can reach.
pub async fn profiles(options: &Options) -> Result<Vec<Hello>> {
    match via::command() {
        Some(command) => via::profiles(&command, options).await,
        None => local_profiles().await,
    }
}

pub async fn local_profiles() -> Result<Vec<Hello>> {
    let home = crate::files::home()?;
    let hosts = connected_hosts(&home).await;
    if hosts.is_empty()
        && let Some(refusal) = discovery::refusal(&home).await
    {
        return Err(refusal);
    }
    Ok(hosts.into_iter().map(|host| host.hello).collect())
}

/// The connections of one process: made on first use, and again after a host's death.
#[derive(Default)]
pub struct Link {
    by_profile_and_session: tokio::sync::Mutex<HashMap<(Option<String>, String), Connection>>,
}

impl Link {
    pub async fn connection(&self, options: &Options) -> Result<Connection> {
        let key = (options.profile_name(), options.session_name());
        let mut connections = self.by_profile_and_session.lock().await;
        if let Some(connection) = connections.get(&key).filter(|connection| connection.is_open()) {
            return Ok(connection.clone());
        }
        let (reader, writer) = match via::command() {
            Some(command) => via::open(&command, options).await?,
            None => open_host(options).await?,
        };
        let connection = Connection::over(reader, writer);
        connections.insert(key, connection.clone());
        Ok(connection)
    }
}

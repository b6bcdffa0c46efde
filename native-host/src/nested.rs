//! Commands that run inside a batch, a script or a server.

use serde_json::{Map, Value};

use crate::command::Effect;
use crate::error::{Code, Error, Result};
use crate::options::Options;
use crate::pipeline::Invocation;
use crate::registry::{self, Entry};

/// The commands that another front end may run.
pub fn offered() -> impl Iterator<Item = &'static Entry> {
    registry::entries().filter(|entry| check_offered(entry).is_ok() && !entry.parser().is_hide_set())
}

pub fn check_offered(entry: &Entry) -> Result<()> {
    if entry.spec.effect == Effect::Terminal {
        return Err(Error::usage(format!("`{}` cannot run inside another command.", entry.spec.name))
            .hint("Run it from the command line."));
    }
    Ok(())
}

/// The options of an inner command: its own over the outer ones, whose limits it can only narrow.
pub fn inherit(outer: &Options, own: Options) -> Result<Options> {
    if let (Some(allowed), Some(asked)) = (&outer.allowed_domains, &own.allowed_domains)
        && let Some(wider) = asked.iter().find(|domain| !covers(allowed, domain))
    {
        return Err(Error::new(Code::OutOfScope, format!("{wider} is outside the outer --allowed-domains.")));
    }
    Ok(Options {
        session: own.session.or_else(|| outer.session.clone()),
        profile: own.profile.or_else(|| outer.profile.clone()),
        tab: own.tab.or_else(|| outer.tab.clone()),
        json: outer.json,
        timeout: own.timeout.or(outer.timeout),
        read_only: outer.read_only || own.read_only,
        allowed_domains: own.allowed_domains.or_else(|| outer.allowed_domains.clone()),
        lends_stdin: false,
    })
}

/// Whether a list of `--allowed-domains` allows all that `pattern` does.
pub fn covers(allowed: &[String], pattern: &str) -> bool {
    let pattern = pattern.trim().to_lowercase();
    allowed
        .iter()
        .map(|known| known.trim().to_lowercase())
        .any(|known| known == pattern || known.starts_with("*.") && format!(".{pattern}").ends_with(&known[1..]))
}

/// A command from named arguments, among which `tab` and `timeout` stand for the global options.
pub fn from_json(entry: &'static Entry, mut arguments: Map<String, Value>, outer: &Options) -> Result<Invocation> {
    // Models and scripts write null for what they leave out.
    arguments.retain(|_, value| !value.is_null());
    let own = ["tab", "timeout"].into_iter().filter_map(|name| arguments.shift_remove_entry(name)).collect();
    let own = serde_json::from_value(Value::Object(own))
        .map_err(|cause| Error::usage(format!("Bad tab or timeout for {}: {cause}.", entry.spec.name)))?;
    Ok(Invocation { entry, arguments: Value::Object(arguments), options: inherit(outer, own)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn within(domains: &[&str]) -> Options {
        Options { allowed_domains: Some(domains.iter().map(|&domain| domain.into()).collect()), ..Options::default() }
    }

    #[test]
    fn an_inner_command_can_only_narrow() {
        let outer = Options { read_only: true, ..within(&["*.example.com", "a.test"]) };
        let plain = inherit(&outer, Options::default()).unwrap();
        assert!(plain.read_only && plain.allowed_domains == outer.allowed_domains);
        for narrower in ["A.test", "example.com", "x.example.com", "*.x.example.com", "*.example.com"] {
            assert_eq!(inherit(&outer, within(&[narrower])).unwrap().allowed_domains.unwrap(), [narrower]);
        }
        for wider in ["b.test", "*.a.test", "badexample.com", "*.com", "*"] {
            assert_eq!(inherit(&outer, within(&["a.test", wider])).unwrap_err().code, Code::OutOfScope, "{wider}");
        }
    }
}

//! Every command, in the groups that help and the reference show.

mod act;
pub mod debug;
mod devtools;
mod gather;
mod go;
mod page;
mod program;
mod reuse;
mod see;
mod setup;
mod status;
mod tabs;
mod user;

use crate::registry::{Entry, Group};

pub fn groups() -> Vec<Group> {
    let group =
        |title, lists: &[fn() -> Vec<Entry>]| Group { title, entries: lists.iter().flat_map(|list| list()).collect() };
    vec![
        group("Set up", &[setup::entries, status::entries]),
        group("Go", &[go::entries]),
        group("Tabs", &[tabs::entries]),
        group("See", &[see::entries, gather::entries, page::seeing, debug::seeing]),
        group("Act", &[act::entries, page::acting]),
        group("The user", &[user::entries]),
        group("Program", &[program::entries, reuse::entries, devtools::entries]),
        group("Debug", &[debug::entries]),
    ]
}

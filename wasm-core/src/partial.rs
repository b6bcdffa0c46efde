//! What a reading of the page does not hold, so that no answer reports as absent what was not looked at.

use crate::page::Page;
use crate::role::Kind;
use crate::text::{self, counted};

impl Page {
    /// The limit at which reading stopped, if it did.
    pub(crate) fn cut_short(&self) -> Option<String> {
        let limit = self.frames.iter().find_map(|frame| frame.partial.as_deref())?;
        Some(format!("the page has {limit}, and the rest was not read"))
    }

    /// Why a subtree may hold more than was read of it.
    pub(crate) fn partial(&self, root: usize) -> Option<String> {
        let (mut frames, mut grids, mut editors) = (0, 0, 0);
        for node in (root..self.end(root)).filter(|&node| self.is_shown(node)) {
            match self.kind(node) {
                Kind::Frame => frames += usize::from(self.frame_in(node).is_some_and(|frame| frame.unread.is_some())),
                Kind::Table => grids += usize::from(self.drawn_rows(node).is_some()),
                Kind::Field => editors += usize::from(self.attribute(node, ".gaps").is_some()),
                _ => {}
            }
        }
        let reasons = [
            self.cut_short(),
            (frames > 0).then(|| format!("{} could not be read", counted(frames, "frame"))),
            (grids > 0).then(|| "a grid draws only some of its rows (`table` reads more)".to_owned()),
            (editors > 0).then(|| "a field shows only part of its text (`get value` has it all)".to_owned()),
        ];
        Some(reasons.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|reasons| !reasons.is_empty())
    }

    /// How many rows a table has in the DOM and how many it claims, where that is more. Headers count in neither.
    pub(crate) fn drawn_rows(&self, table: usize) -> Option<(usize, usize)> {
        let claimed: usize = self.attribute(table, "aria-rowcount")?.trim().parse().ok()?;
        let rows = self.outermost(table, |node| self.kind(node) == Kind::Row);
        let has_cell = |row: usize, role| {
            (row..self.end(row))
                .any(|cell| self.kind(cell) == Kind::Cell && (self.role(cell) == "columnheader") == role)
        };
        let body = rows.iter().filter(|&&row| has_cell(row, false)).count();
        let headers = rows.iter().filter(|&&row| has_cell(row, true) && !has_cell(row, false)).count();
        (claimed > body + headers).then_some((body, claimed - headers))
    }
}

/// "12 of 48,210 rows".
pub fn share_of_rows(read: usize, all: usize) -> String {
    format!("{} of {} rows", text::grouped(read), text::grouped(all))
}

/// A line that says so, or nothing.
pub fn note(partial: Option<&str>) -> String {
    partial.map_or_else(String::new, |reason| format!("(partial: {reason})\n"))
}

//! Which of a page's nodes are on the screen.

use crate::page::{Key, Page, flag};

pub struct Screen(Vec<bool>);

impl Screen {
    /// `blocks` are those within the viewport of their own frame, and a frame's come after its parent's.
    pub fn of(page: &Page, blocks: &[Key]) -> Screen {
        let mut screen = Screen(vec![false; page.nodes.len()]);
        for own in blocks.chunk_by(|a, b| a.doc == b.doc) {
            let owner = page.frame(own[0].doc).and_then(|frame| page.find(frame.owner?));
            if owner.is_none_or(|owner| screen.shows(page, owner)) {
                own.iter().filter_map(|&key| page.find(key)).for_each(|node| screen.0[node] = true);
            }
        }
        screen
    }

    /// What is inline goes by the block around it.
    pub fn shows(&self, page: &Page, node: usize) -> bool {
        let is_block = |&node: &usize| page.has(node, flag::BLOCK) && page.tag(node) != "br";
        std::iter::once(node).chain(page.ancestors(node)).find(is_block).is_none_or(|block| self.0[block])
    }
}

//! Works out what a freshly read tree means: its order, labels, roles and sizes.

use std::cell::OnceCell;

use crate::page::{Page, Totals, flag};
use crate::role::Kind;
use crate::{arrange, role, unseen};

/// Keeps a page with thousands of labels for one control linear.
const LABELS_COMPARED: usize = 100;

impl Page {
    /// What `earlier` knew of the parts that have not changed is taken over.
    pub(crate) fn derive(&mut self, earlier: Option<&Page>) {
        arrange::arrange(self);
        self.likenesses = vec![OnceCell::new(); self.nodes.len()];
        self.names = vec![OnceCell::new(); self.nodes.len()];
        self.link_labels();
        role::assign(self);
        unseen::mark_decoys(self);
        self.count();
        if role::assign_clickables(self) {
            self.count();
        }
        if let Some(earlier) = earlier {
            self.take_names_from(earlier);
        }
    }

    fn link_labels(&mut self) {
        for label in 0..self.nodes.len() {
            if self.has(label, flag::RELATES) {
                let control = self.related(label, ".for").next().filter(|_| self.tag(label) == "label");
                if let Some(control) = control {
                    // A hidden label comes once more with each hidden element around it that is referred to.
                    let labels = self.labels.entry(control).or_default();
                    if !labels.iter().take(LABELS_COMPARED).any(|&known| self.nodes[known].key == self.nodes[label].key)
                    {
                        labels.push(label);
                    }
                }
            }
        }
    }

    fn count(&mut self) {
        let mut sum = Totals::default();
        let mut totals = std::mem::take(&mut self.totals);
        totals.clear();
        totals.reserve(self.nodes.len() + 1);
        for node in &self.nodes {
            totals.push(sum);
            let has = |flags| node.flags & flags != 0;
            sum.unseen += usize::from(has(flag::TEXT) && has(flag::UNSEEN));
            if has(flag::INVISIBLE | flag::UNRENDERED | flag::DECOY) {
                continue;
            }
            if has(flag::TEXT) {
                let length = self.source.as_bytes()[node.source.clone()].trim_ascii().len();
                sum.text += length;
                sum.prose += if has(flag::IN_CONTROL) { 0 } else { length };
            }
            sum.controls += usize::from(node.kind.is_target());
            sum.structures += usize::from(matches!(node.kind, Kind::Table | Kind::Frame) || has(flag::MODAL));
        }
        totals.push(sum);
        self.totals = totals;
    }
}

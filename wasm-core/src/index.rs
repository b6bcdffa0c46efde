//! Finds an element's node by its key.

use foldhash::HashMap;

use crate::page::{Key, Node, flag};

/// Most numbers are small and close together, and a table of them is made many times faster than a map.
#[derive(Default)]
pub struct Index {
    documents: Vec<Document>,
}

#[derive(Default)]
struct Document {
    doc: u32,
    /// By number; 0 where there is none.
    table: Vec<usize>,
    beyond: HashMap<u32, usize>,
    newest: u32,
}

impl Index {
    pub fn of(nodes: &[Node]) -> Index {
        let mut documents: Vec<Document> = Vec::new();
        let mut at = 0;
        for (index, node) in nodes.iter().enumerate().skip(1).filter(|(_, node)| node.flags & flag::TEXT == 0) {
            let Key { doc, id } = node.key;
            if documents.get(at).is_none_or(|document| document.doc != doc) {
                at = documents.iter().position(|document| document.doc == doc).unwrap_or_else(|| {
                    documents.push(Document { doc, ..Document::default() });
                    documents.len() - 1
                });
            }
            let document = &mut documents[at];
            document.newest = document.newest.max(id);
            let place = id as usize;
            if place >= document.table.len() && place < 4 * nodes.len() {
                document.table.resize((2 * place + 1).min(4 * nodes.len()), 0);
            }
            match document.table.get_mut(place) {
                Some(entry) => *entry = index,
                None => drop(document.beyond.insert(id, index)),
            }
        }
        Index { documents }
    }

    fn document(&self, doc: u32) -> Option<&Document> {
        self.documents.iter().find(|document| document.doc == doc)
    }

    pub fn find(&self, Key { doc, id }: Key) -> Option<usize> {
        let document = self.document(doc)?;
        document.table.get(id as usize).or_else(|| document.beyond.get(&id)).copied().filter(|&node| node != 0)
    }

    /// The highest number among a document's elements. Any that is drawn later has a higher one.
    pub fn newest(&self, doc: u32) -> u32 {
        self.document(doc).map_or(0, |document| document.newest)
    }
}

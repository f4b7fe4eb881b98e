//! The changes by the paths that they were made to.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// One node for each name on the way to a changed path, so that one walk finds all that bears on a path.
#[derive(Debug, Default)]
pub(super) struct Tree {
    /// The first stands above every root.
    nodes: Vec<Node>,
}

#[derive(Debug, Default)]
struct Node {
    changes: Vec<usize>,
    children: BTreeMap<OsString, usize>,
}

impl Tree {
    pub(super) fn insert(&mut self, path: &Path, change: usize) {
        if self.nodes.is_empty() {
            self.nodes.push(Node::default());
        }
        let mut at = 0;
        for name in path {
            let next = self.nodes.len();
            at = *self.nodes[at].children.entry(name.to_owned()).or_insert(next);
            if at == next {
                self.nodes.push(Node::default());
            }
        }
        self.nodes[at].changes.push(change);
    }

    /// The changes to a path itself, in order.
    pub(super) fn at(&self, path: &Path) -> &[usize] {
        self.node(path).map_or(&[], |node| &node.changes)
    }

    /// The changes to each directory around a path and to the path itself, each with how many names it has.
    pub(super) fn along(&self, path: &Path) -> impl Iterator<Item = (usize, &[usize])> {
        self.walk(path).enumerate().map(|(depth, node)| (depth, node.changes.as_slice()))
    }

    /// The names in a directory at or below which something is changed.
    pub(super) fn names_in(&self, directory: &Path) -> impl Iterator<Item = &OsStr> {
        self.node(directory).into_iter().flat_map(|node| node.children.keys().map(OsString::as_os_str))
    }

    fn node(&self, path: &Path) -> Option<&Node> {
        self.walk(path).nth(path.iter().count())
    }

    fn walk(&self, path: &Path) -> impl Iterator<Item = &Node> {
        let mut names = path.iter();
        std::iter::successors(self.nodes.first(), move |node| self.nodes.get(*node.children.get(names.next()?)?))
    }
}

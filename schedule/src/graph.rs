//! The static graph, compiled from the sets that nodes declare.
//!
//! Two nodes conflict if one writes a set that the other reads or writes. Conflicting nodes keep
//! their program order, so every schedule that follows the edges gives the result of running the
//! nodes one after another.

use std::collections::BTreeMap;
use std::fmt::Write;

/// A node, and all the data that it touches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeDecl {
    /// What [`Graph::to_dot`] calls it.
    pub name: String,
    /// What the executor passes to the node callback. Several nodes may share a kind.
    pub kind: usize,
    /// The sets that it only reads.
    pub reads: &'static [&'static str],
    /// The sets that it may change.
    pub writes: &'static [&'static str],
}

#[derive(Clone, Debug)]
struct Node {
    decl: NodeDecl,
    predecessor_count: u32,
    /// Ascending.
    successors: Vec<usize>,
}

/// Who has used a set since it was last written.
#[derive(Default)]
struct Users {
    writer: Option<usize>,
    readers: Vec<usize>,
}

/// Nodes in program order, and the fewest edges that keep every conflicting pair in that order.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
}

impl Graph {
    /// Compiles nodes given in program order. It briefly takes a bit for each pair of nodes.
    pub fn compile(nodes: impl IntoIterator<Item = NodeDecl>) -> Self {
        let mut graph = Self::default();
        let mut users = BTreeMap::new();
        let mut ancestors: Vec<Vec<u64>> = Vec::new();
        for (index, decl) in nodes.into_iter().enumerate() {
            let mut reached = vec![0u64; index.div_ceil(64)];
            let mut predecessor_count = 0;
            // Latest first: only a later node can make the edge from an earlier one redundant.
            for earlier in conflicts(&mut users, index, &decl).into_iter().rev() {
                let (word, bit) = (earlier / 64, 1 << (earlier % 64));
                if reached[word] & bit == 0 {
                    reached[word] |= bit;
                    reached
                        .iter_mut()
                        .zip(&ancestors[earlier])
                        .for_each(|(ours, theirs)| *ours |= theirs);
                    graph.nodes[earlier].successors.push(index);
                    predecessor_count += 1;
                }
            }
            ancestors.push(reached);
            graph.nodes.push(Node { decl, predecessor_count, successors: Vec::new() });
        }
        graph
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Each edge as (earlier, later) positions in program order, ascending.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.len()).flat_map(|from| self.successors(from).map(move |to| (from, to)))
    }

    /// The graph in Graphviz's DOT language, each node labelled with its name and sets.
    pub fn to_dot(&self) -> String {
        let mut dot = String::from("digraph step {\n    node [shape=box];\n");
        for (index, Node { decl, .. }) in self.nodes.iter().enumerate() {
            let mut label = decl.name.clone();
            for (verb, sets) in [("reads", decl.reads), ("writes", decl.writes)] {
                if !sets.is_empty() {
                    label += &format!("\n{verb}: {}", sets.join(", "));
                }
            }
            let label = label.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
            writeln!(dot, "    n{index} [label=\"{label}\"];").expect("a String accepts any write");
        }
        for (from, to) in self.edges() {
            writeln!(dot, "    n{from} -> n{to};").expect("a String accepts any write");
        }
        dot + "}\n"
    }

    pub(crate) fn name(&self, node: usize) -> &str {
        &self.nodes[node].decl.name
    }

    pub(crate) fn kind(&self, node: usize) -> usize {
        self.nodes[node].decl.kind
    }

    pub(crate) fn predecessor_count(&self, node: usize) -> u32 {
        self.nodes[node].predecessor_count
    }

    pub(crate) fn successors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.nodes[node].successors.iter().copied()
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&node| self.predecessor_count(node) == 0)
    }
}

/// Records node `index` as a user of its sets, and returns the nearest earlier nodes that it
/// conflicts with, ascending.
fn conflicts(
    users: &mut BTreeMap<&'static str, Users>,
    index: usize,
    decl: &NodeDecl,
) -> Vec<usize> {
    let mut earlier = Vec::new();
    for set in decl.reads {
        let users = users.entry(set).or_default();
        earlier.extend(users.writer);
        users.readers.push(index);
    }
    for set in decl.writes {
        let users = users.entry(set).or_default();
        earlier.extend(users.writer.replace(index));
        earlier.append(&mut users.readers);
    }
    earlier.retain(|&node| node != index);
    earlier.sort_unstable();
    earlier
}

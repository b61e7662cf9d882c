//! The fixed work of `queencount bench`.
//!
//! Scores stay comparable only while this code stays as it is, so it is apart from the counting
//! kernels and is never tuned. Any change to its work or its speed needs a new `VERSION`.

use std::fmt::Display;
use std::ops::Add;

use crate::Error;
use queencount_simd::{Instructions, Kernel, Lanes, with_vectors};

/// The version of the work, which is part of every result's signature.
const VERSION: u32 = 1;

/// A task is a partial solution with this many rows left, and takes well under a millisecond.
const TASK_ROWS: u32 = 10;

/// What a search found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Found {
    /// Queens placed.
    pub nodes: u64,
    /// Solutions, with their mirror images.
    pub solutions: u64,
}

impl Add for Found {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nodes: self.nodes + other.nodes, solutions: self.solutions + other.solutions }
    }
}

/// The empty columns, and those attacked along each direction of diagonal.
type Node = [u32; 3];

/// The count of one board, cut into tasks.
pub struct Work {
    n: u32,
    /// How many solutions a run must find.
    pub solutions: u64,
    instructions: Instructions,
    /// Each task has a weight: 2 if its solutions also stand for their mirror images, or else 1.
    tasks: Vec<(Node, u64)>,
}

/// One thread's two lists of nodes. Each field of the nodes has an array of its own.
#[derive(Default)]
pub struct Scratch([[Vec<u32>; 3]; 2]);

impl Work {
    /// The work of a board of size `n`. A board below 11 has too few rows to make a task, and the
    /// tasks of one above 17 would fill the memory.
    pub fn new(n: u32, solutions: u64, kernel: Kernel) -> Result<Self, Error> {
        assert!((TASK_ROWS + 1..=17).contains(&n), "the benchmark has no work of size {n}");
        let left_half = (0..n.div_ceil(2)).zip(children([(1 << n) - 1, 0, 0]));
        let weighted =
            left_half.map(|(column, node)| (node, if 2 * column + 1 == n { 1 } else { 2 }));
        let mut tasks: Vec<(Node, u64)> = weighted.collect();
        for _ in 1..n - TASK_ROWS {
            let longer = |(node, weight)| children(node).map(move |child| (child, weight));
            tasks = tasks.into_iter().flat_map(longer).collect();
        }
        Ok(Self { n, solutions, instructions: kernel.instructions()?, tasks })
    }

    pub fn tasks(&self) -> usize {
        self.tasks.len()
    }

    /// The name of this work. Only a run can tell the number of its nodes.
    pub fn signature(&self, nodes: impl Display) -> String {
        format!("v{VERSION}-n{}-{nodes}", self.n)
    }

    /// The scalar load, which has a branch that cannot be predicted at each step.
    pub fn depth_first(&self, task: usize) -> Found {
        let (node, weight) = self.tasks[task];
        let found = depth_first(node);
        Found { solutions: weight * found.solutions, ..found }
    }

    /// The vector load, in which each square filters a list of partial solutions.
    pub fn breadth_first(&self, task: usize, scratch: &mut Scratch) -> Found {
        let (node, weight) = self.tasks[task];
        let found = with_vectors!(v = self.instructions => queencount_simd::enabled!(v, breadth_first(v, self.n, node, scratch)));
        Found { solutions: weight * found.solutions, ..found }
    }
}

fn children([empty, left, right]: Node) -> impl Iterator<Item = Node> {
    let mut safe = empty & !(left | right);
    std::iter::from_fn(move || {
        let queen = Some(safe & safe.wrapping_neg()).filter(|&queen| queen != 0)?;
        safe ^= queen;
        Some([empty ^ queen, (left | queen) << 1, (right | queen) >> 1])
    })
}

fn depth_first(node: Node) -> Found {
    let mut found = Found { nodes: 0, solutions: u64::from(node[0] == 0) };
    for child in children(node) {
        found = found + depth_first(child);
        found.nodes += 1;
    }
    found
}

#[inline(always)]
fn breadth_first<V: Lanes>(v: V, n: u32, root: Node, scratch: &mut Scratch) -> Found {
    let [mut from, mut to] = scratch.0.each_mut();
    for (field, value) in from.iter_mut().zip(root) {
        field.resize(field.len().max(1 + V::WIDTH), 0);
        field[0] = value;
    }
    let (mut len, mut nodes) = (1, 0);
    for _ in 0..TASK_ROWS {
        // Lanes past the end have no empty column.
        v.store(v.splat(0), &mut from[0][len..]);
        let mut kept = 0;
        for column in (0..n).filter(|column| root[0] >> column & 1 == 1) {
            to.iter_mut().for_each(|field| field.resize(field.len().max(kept + len + V::WIDTH), 0));
            let (queen, mut at) = (v.splat(1 << column), 0);
            while at < len {
                let empty = v.load(&from[0][at..]);
                let (left, right) = (v.load(&from[1][at..]), v.load(&from[2][at..]));
                let safe = v.nonzero_lanes(v.without(v.and(empty, queen), v.or(left, right)));
                let (left, right) = (v.or(left, queen), v.or(right, queen));
                let child = [v.without(empty, queen), v.shift_left(left), v.shift_right(right)];
                for (field, values) in to.iter_mut().zip(child) {
                    v.store(v.compress(values, safe), &mut field[kept..]);
                }
                kept += safe.count_ones() as usize;
                at += V::WIDTH;
            }
        }
        (from, to, len) = (to, from, kept);
        nodes += len as u64;
    }
    Found { nodes, solutions: len as u64 }
}

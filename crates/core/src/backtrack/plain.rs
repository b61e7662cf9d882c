//! Bitmask backtracking with a partial solution in each vector lane.
//!
//! Each column has a stack of *nodes*: partial solutions, each with the safe rows that it has yet
//! to try. A step takes a batch from one stack and tries one row of each node, so every lane works.

use std::ops::ControlFlow;

use super::plans::plan1::{Plan1, Prefix};
use crate::{AfterPiece, Clock, Guess, Subtotal, UnitWorker};
use queencount_simd::{Instructions, Lanes, enabled, with_vectors};

/// Nodes in a step: enough to hide the latency of one vector's work, and few enough for the cache.
const BATCH: usize = 256;
/// A stack gets the children of a step only while it holds less than a batch, and a store may run
/// one vector past the last node.
const CAPACITY: usize = 2 * BATCH + 16;
/// A piece is a prefix with at most this many columns left: some milliseconds of work.
pub(super) const PIECE_COLUMNS: usize = 14;

pub fn worker(plan: &Plan1, instructions: Instructions) -> Box<dyn UnitWorker + '_> {
    with_vectors!(v = instructions => Box::new(PlainWorker::new(v, plan)))
}

/// A partial solution, as four masks: the rows to try, the empty rows, and the rising and
/// falling diagonals.
type Node<T> = [T; 4];

#[derive(Clone)]
struct Stack {
    fields: Node<[u32; CAPACITY]>,
    len: usize,
}

/// Writes the lanes `keep` of `nodes` from place `at` on, and returns the place after them.
#[inline(always)]
fn append<V: Lanes>(
    v: V,
    to: &mut Node<[u32; CAPACITY]>,
    at: usize,
    nodes: Node<V::Vector>,
    keep: u32,
) -> usize {
    for (field, values) in to.iter_mut().zip(nodes) {
        v.store(v.compress(values, keep), &mut field[at..]);
    }
    at + keep.count_ones() as usize
}

/// Tries one row of each node in the top batch of `stack`, and hands the children to `found`.
/// Lanes past the batch have no row to try, in the child either.
#[inline(always)]
fn step<V: Lanes>(v: V, stack: &mut Stack, mut found: impl FnMut(Node<V::Vector>)) {
    let (start, end) = (stack.len.saturating_sub(BATCH), stack.len);
    let zero = v.splat(0);
    v.store(zero, &mut stack.fields[0][end..]);
    v.store(zero, &mut stack.fields[1][end..]);
    let (mut at, mut kept) = (start, start);
    while at < end {
        let [to_try, empty, rising, falling] = &stack.fields;
        let (to_try, empty) = (v.load(&to_try[at..]), v.load(&empty[at..]));
        let (rising, falling) = (v.load(&rising[at..]), v.load(&falling[at..]));
        let queen = v.and(to_try, v.sub(zero, to_try));
        let untried = v.without(to_try, queen);
        kept = append(
            v,
            &mut stack.fields,
            kept,
            [untried, empty, rising, falling],
            v.nonzero_lanes(untried),
        );
        let empty = v.without(empty, queen);
        let rising = v.shift_left(v.or(rising, queen));
        let falling = v.shift_right(v.or(falling, queen));
        found([v.without(empty, v.or(rising, falling)), empty, rising, falling]);
        at += V::WIDTH;
    }
    stack.len = kept;
}

/// How many solutions the nodes lead to, which have two columns left.
#[inline(always)]
fn last_two_columns<V: Lanes>(v: V, [safe, empty, rising, falling]: Node<V::Vector>) -> u32 {
    let low = v.and(empty, v.sub(v.splat(0), empty));
    let high = v.without(empty, low);
    let attacked = v.or(v.or(v.shift_left(rising), v.shift_right(falling)), v.shift_left(low));
    let safe_last = v.without(empty, v.or(attacked, v.shift_right(high)));
    let low_first = v.nonzero_lanes(v.and(low, safe)) & v.nonzero_lanes(v.and(high, safe_last));
    let high_first = v.nonzero_lanes(v.and(high, safe)) & v.nonzero_lanes(v.and(low, safe_last));
    low_first.count_ones() + high_first.count_ones()
}

pub(super) struct PlainWorker<'a, V> {
    v: V,
    plan: &'a Plan1,
    /// By the number of columns left.
    stacks: Vec<Stack>,
}

impl<'a, V: Lanes> PlainWorker<'a, V> {
    pub(super) fn new(v: V, plan: &'a Plan1) -> Self {
        let stacks = vec![Stack { fields: [[0; CAPACITY]; 4], len: 0 }; PIECE_COLUMNS + 1];
        Self { v, plan, stacks }
    }

    /// Cuts `prefix`, which is `share` of its unit, into pieces.
    fn solutions(
        &mut self,
        prefix: Prefix,
        share: f64,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), u128> {
        let children = prefix.children();
        if prefix.columns_left() <= PIECE_COLUMNS || children.len() == 0 {
            let solutions = self.piece(prefix);
            after_piece(share)?;
            return ControlFlow::Continue(solutions.into());
        }
        let share = share / children.len() as f64;
        let mut total = 0;
        for child in children {
            total += self.solutions(child, share, after_piece)?;
        }
        ControlFlow::Continue(total)
    }

    /// The solutions that begin with `prefix`. They are at most 14!, so the count cannot wrap.
    pub(super) fn piece(&mut self, prefix: Prefix) -> u64 {
        let (v, top) = (self.v, prefix.columns_left());
        if top < 3 || prefix.safe_rows() == 0 {
            return u64::from(top == 0)
                + prefix.children().map(|child| self.piece(child)).sum::<u64>();
        }
        let stacks = &mut self.stacks[..=top];
        let root = [prefix.safe_rows(), prefix.empty_rows, prefix.rising, prefix.falling];
        stacks[top].fields.iter_mut().zip(root).for_each(|(field, value)| field[0] = value);
        stacks[top].len = 1;
        enabled!(v, {
            let mut solutions = 0;
            while let Some(left) = next_stack(stacks) {
                let [.., children, stack] = &mut stacks[..=left] else { unreachable!() };
                if left == 3 {
                    step(
                        v,
                        stack,
                        #[inline(always)]
                        |nodes| solutions += u64::from(last_two_columns(v, nodes)),
                    );
                } else {
                    let mut len = children.len;
                    step(
                        v,
                        stack,
                        #[inline(always)]
                        |nodes| {
                            len = append(
                                v,
                                &mut children.fields,
                                len,
                                nodes,
                                v.nonzero_lanes(nodes[0]),
                            );
                        },
                    );
                    children.len = len;
                }
            }
            solutions
        })
    }
}

/// Picks the deepest stack that has a full batch, so that none overflows. If there is none, it
/// picks the shallowest stack that has a node, so that the batches below it fill up.
#[inline(always)]
fn next_stack(stacks: &[Stack]) -> Option<usize> {
    let full = stacks.iter().position(|stack| stack.len >= BATCH);
    full.or_else(|| stacks.iter().rposition(|stack| stack.len > 0))
}

impl<V: Lanes> UnitWorker for PlainWorker<'_, V> {
    fn count(&mut self, unit: u64, after_piece: AfterPiece) -> ControlFlow<(), Subtotal> {
        let Some(prefix) = self.plan.prefix(unit) else {
            return after_piece(1.0).map_continue(|()| 0.into());
        };
        self.solutions(prefix, 1.0, after_piece)
            .map_continue(|count| (count * self.plan.weight(unit)).into())
    }

    /// Knuth's estimate: take a random way down to a piece, and multiply by the choices passed.
    fn guess(
        &mut self,
        unit: u64,
        random: &mut fastrand::Rng,
        clock: Clock,
        after_piece: AfterPiece,
    ) -> ControlFlow<(), Guess> {
        let (mut found, mut pieces) = (self.plan.prefix(unit), 1.0);
        while let Some(prefix) = found.filter(|prefix| prefix.columns_left() > PIECE_COLUMNS) {
            pieces *= prefix.children().len() as f64;
            found = random.choice(prefix.children());
        }
        let Some(prefix) = found else { return ControlFlow::Continue(Guess::default()) };
        let guess = Guess::timing(clock, || self.solutions(prefix, 1.0, after_piece));
        guess.map_continue(|guess| guess.scaled(pieces * self.plan.weight(unit) as f64, pieces))
    }
}

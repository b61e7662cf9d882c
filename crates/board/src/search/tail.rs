//! Fills the last rows of a position in every way.
//!
//! It goes a row at a time over all partial solutions. Unlike backtracking, that has no branch
//! which depends on the board, and so none that the CPU guesses wrong.

use super::position::{Columns, Position};
use super::vector_tail::{COUNTING, LISTING, VectorTail};
use super::with_features;
use queencount_simd::{Instructions, with_vectors};

const COLUMN_BITS: usize = 6;
/// The most rows that an [`Ending`] holds.
pub const TAIL_ROWS: usize = u64::BITS as usize / COLUMN_BITS;

/// The columns of the last queens. The top one is in the highest bits, so endings sort in the same
/// order as their solutions.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ending(u64);

impl Ending {
    #[inline(always)]
    fn then(self, queen: u64) -> Self {
        Self(self.0 << COLUMN_BITS | u64::from(queen.trailing_zeros()))
    }

    pub fn write(mut self, rows: &[u8], columns: &mut Columns) {
        for &row in rows.iter().rev() {
            columns[usize::from(row)] = (self.0 % (1 << COLUMN_BITS)) as u8;
            self.0 >>= COLUMN_BITS;
        }
    }
}

/// A partial solution, as its next row sees it.
#[derive(Clone, Copy, Default)]
struct Node {
    to_try: u64,
    columns: u64,
    leftward: u64,
    rightward: u64,
    ending: Ending,
}

pub struct Tail {
    instructions: Instructions,
    nodes: Vec<Node>,
    children: Vec<Node>,
    counting: VectorTail<COUNTING>,
    listing: VectorTail<LISTING>,
}

impl Tail {
    pub fn new(instructions: Instructions) -> Self {
        Self {
            instructions,
            nodes: vec![Node::default()],
            children: vec![Node::default()],
            counting: VectorTail::new(),
            listing: VectorTail::new(),
        }
    }

    /// The number of ways to finish `position`, which has at most [`TAIL_ROWS`] empty rows.
    pub fn count(&mut self, position: &Position) -> usize {
        if !self.suits_vectors(position) {
            return self.scalar_endings(position).len();
        }
        with_vectors!(v = self.instructions => self.counting.solve(v, position))
    }

    /// Adds those ways to `endings`, in no order.
    pub fn list(&mut self, position: &Position, endings: &mut Vec<Ending>) {
        if !self.suits_vectors(position) {
            return endings.extend(self.scalar_endings(position));
        }
        let found = with_vectors!(v = self.instructions => self.listing.solve(v, position));
        endings.extend((0..found).map(|solution| {
            let queens = self.listing.queens(solution, position.rows().len());
            queens.map(u64::from).fold(Ending::default(), Ending::then)
        }));
    }

    /// The portable kernel's arrays take more than twice as long as scalar code.
    fn suits_vectors(&self, position: &Position) -> bool {
        !matches!(self.instructions, Instructions::Portable(_))
            && !position.rows().is_empty()
            && position.open().iter().all(|&open| open <= u32::MAX.into())
    }

    fn scalar_endings(&mut self, position: &Position) -> impl ExactSizeIterator<Item = Ending> {
        let (rows, open) = (position.rows(), position.open());
        // A full board has one ending, of which nothing is read.
        self.nodes[0] = Node { to_try: open.first().copied().unwrap_or(1), ..Node::default() };
        let mut len = usize::from(self.nodes[0].to_try != 0);
        with_features!(self.instructions, {
            for next in 1..rows.len() {
                len = self.advance(len, rows[next] - rows[next - 1], open[next]);
            }
        });
        self.nodes[..len].iter().map(|node| node.ending.then(node.to_try))
    }

    /// Replaces the first `len` nodes by their children, which see the row `gap` further down.
    #[inline(always)]
    fn advance(&mut self, mut len: usize, gap: u8, open: u64) -> usize {
        let mut made = 0;
        while len > 0 {
            if self.children.len() < made + len {
                self.children.resize(made + len, Node::default());
            }
            let (nodes, children) = (&mut self.nodes[..len], &mut self.children[..]);
            let mut kept = 0;
            for at in 0..len {
                let node = nodes[at];
                let queen = node.to_try & node.to_try.wrapping_neg();
                let untried = node.to_try ^ queen;
                nodes[kept] = Node { to_try: untried, ..node };
                kept += usize::from(untried != 0);

                let columns = node.columns | queen;
                let leftward = (node.leftward | queen) >> gap;
                let rightward = (node.rightward | queen) << gap;
                let to_try = open & !(columns | leftward | rightward);
                let ending = node.ending.then(queen);
                children[made] = Node { to_try, columns, leftward, rightward, ending };
                made += usize::from(to_try != 0);
            }
            len = kept;
        }
        std::mem::swap(&mut self.nodes, &mut self.children);
        made
    }
}

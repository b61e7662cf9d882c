//! One colour's seeds on the GPU. The host finds them, and they are kept for later batches as long
//! as the memory budget allows.

use std::collections::HashMap;
use std::sync::Arc;

use cudarc::driver::DriverError;

use super::launch::{Node, Span};
use super::stream::{Buffer, Stream};
use queencount_core::split::seeds::SeedFinder;
use queencount_core::split::sets::Set;

pub(super) struct SeedStore {
    nodes: Vec<Node>,
    by_rows: HashMap<Set, Span>,
    on_gpu: Buffer<Node>,
    /// How many of the nodes are on the GPU already.
    uploaded: usize,
}

impl SeedStore {
    pub(super) fn new(stream: &Arc<Stream>) -> Self {
        Self { nodes: Vec::new(), by_rows: HashMap::new(), on_gpu: Buffer::on(stream), uploaded: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.by_rows.clear();
        self.uploaded = 0;
    }

    /// Finds the seeds of `rows` unless they are known. Returns where the next upload puts them.
    pub(super) fn span_of(&mut self, finder: &SeedFinder, rows: Set) -> Span {
        *self.by_rows.entry(rows).or_insert_with(|| {
            let (start, found) = (self.nodes.len() as u32, finder.find(rows));
            // The kernels number the differences in the order of the rows, not of the columns.
            let node =
                |&[sums, reversed]: &[u32; 2]| Node { sums, differences: reversed.reverse_bits() };
            self.nodes.extend(found.iter().map(node));
            Span { start, length: found.len() as u32 }
        })
    }

    /// Uploads the seeds that are new, and returns all of them.
    pub(super) fn upload(&mut self) -> Result<&Buffer<Node>, DriverError> {
        self.on_gpu.upload_from(&self.nodes, self.uploaded)?;
        self.uploaded = self.nodes.len();
        Ok(&self.on_gpu)
    }
}

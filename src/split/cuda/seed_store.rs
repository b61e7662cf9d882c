//! A colour's seeds on the GPU. The host finds them, once for as many batches as room allows.

use std::collections::HashMap;
use std::sync::Arc;

use cudarc::driver::{CudaStream, DriverError};

use super::buffer::Buffer;
use super::launch::{Node, Span};
use crate::split::seeds::SeedFinder;
use crate::split::sets::Set;

pub(super) struct SeedStore {
    nodes: Vec<Node>,
    by_rows: HashMap<Set, Span>,
    on_gpu: Buffer<Node>,
    uploaded: usize,
}

impl SeedStore {
    pub(super) fn new(stream: &Arc<CudaStream>) -> Self {
        Self { nodes: Vec::new(), by_rows: HashMap::new(), on_gpu: Buffer::on(stream), uploaded: 0 }
    }

    /// Forgets all its seeds, unless it has fewer than `limit`.
    pub(super) fn keep_below(&mut self, limit: usize) {
        if self.nodes.len() >= limit {
            self.nodes.clear();
            self.by_rows.clear();
            self.uploaded = 0;
        }
    }

    /// Where the seeds of `rows` are, after the next upload.
    pub(super) fn place(&mut self, finder: &SeedFinder, rows: Set) -> Span {
        *self.by_rows.entry(rows).or_insert_with(|| {
            let (start, found) = (self.nodes.len() as u32, finder.find(rows));
            self.nodes.extend(found.iter().map(|&[sums, differences]| Node { sums, differences }));
            Span { start, length: found.len() as u32 }
        })
    }

    /// Returns the address of the seeds.
    pub(super) fn upload(&mut self) -> Result<u64, DriverError> {
        self.on_gpu.upload_from(&self.nodes, self.uploaded)?;
        self.uploaded = self.nodes.len();
        Ok(self.on_gpu.address())
    }
}

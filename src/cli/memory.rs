//! Ends the command with a message and status 1 when memory runs out. Rust would abort instead.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

struct ExitWhenFull;

// SAFETY: every call goes to the system's allocator with the same arguments, and its result comes
// back unchanged or not at all. Nothing here unwinds.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        exit_if_null(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method.
        exit_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract of this same method, and `memory` is from `System`.
        exit_if_null(unsafe { System.realloc(memory, layout, new_size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of this same method, and `memory` is from `System`.
        unsafe { System.dealloc(memory, layout) }
    }
}

fn exit_if_null(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { out_of_memory() } else { memory }
}

/// This allocates nothing. It keeps the lock on standard error to the end, so that the message
/// comes once however many threads fail together.
#[cold]
fn out_of_memory() -> ! {
    let mut errors = io::stderr().lock();
    let _ = errors.write_all(b"error: out of memory; a count needs less with fewer --threads\n");
    signal_hook::low_level::exit(1)
}

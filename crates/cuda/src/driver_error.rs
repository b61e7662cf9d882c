//! Puts the errors of NVIDIA's driver into words that say what to do about them.

use std::env;

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;

use crate::fault::Fault;

/// `CUDA_ERROR_CONTAINED`, which is newer than the bindings for CUDA 12.0.
const CONTAINED: u32 = 226;

/// NVIDIA documents that after one of these errors, the process must be started again to use CUDA.
/// A GPU may therefore report an error that another GPU caused.
const FATAL_TO_THE_PROCESS: [u32; 10] = [
    CONTAINED,
    CUresult::CUDA_ERROR_ILLEGAL_ADDRESS as u32,
    CUresult::CUDA_ERROR_LAUNCH_TIMEOUT as u32,
    CUresult::CUDA_ERROR_HARDWARE_STACK_ERROR as u32,
    CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION as u32,
    CUresult::CUDA_ERROR_MISALIGNED_ADDRESS as u32,
    CUresult::CUDA_ERROR_INVALID_ADDRESS_SPACE as u32,
    CUresult::CUDA_ERROR_INVALID_PC as u32,
    CUresult::CUDA_ERROR_LAUNCH_FAILED as u32,
    CUresult::CUDA_ERROR_EXTERNAL_DEVICE as u32,
];

impl From<DriverError> for Fault {
    fn from(error: DriverError) -> Self {
        let words = error.error_string().map_or("a driver error".into(), |it| it.to_string_lossy());
        let words = match error.0 {
            CUresult::CUDA_ERROR_STUB_LIBRARY => stub_advice(),
            code if FATAL_TO_THE_PROCESS.contains(&(code as u32)) => format!(
                "this process may have lost CUDA on all its GPUs until it is started again: {words}"
            ),
            _ => words.into(),
        };
        Self(format!("{words} (CUDA error {})", error.0 as u32))
    }
}

/// The CUDA toolkit has a `libcuda.so` that is only for linking, and whose functions all fail.
/// cudarc loads the first library of that name, and offers no way to choose another.
fn stub_advice() -> String {
    let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let has_library = |folder: &std::path::PathBuf| folder.join("libcuda.so").exists();
    let advice = match env::split_paths(&search_path).find(has_library) {
        Some(folder) => format!("remove '{}' from LD_LIBRARY_PATH", folder.display()),
        None => "remove the toolkit's stubs folder from the library search path".into(),
    };
    format!("the CUDA toolkit's stub libcuda.so was loaded instead of the NVIDIA driver: {advice}")
}

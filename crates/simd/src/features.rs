//! Runs a piece of generic code with the instructions of one kind of vector enabled.

/// A piece of code, compiled once for each instruction set. [`enabled!`](crate::enabled) makes it.
pub trait Routine<R> {
    fn portable(self) -> R;

    /// # Safety
    /// The CPU must have what `Avx2::detect` looks for.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx2(self) -> R;

    /// # Safety
    /// The CPU must have what `Avx512::detect` looks for.
    #[cfg(target_arch = "x86_64")]
    unsafe fn avx512(self) -> R;

    /// # Safety
    /// The CPU must have NEON.
    #[cfg(target_arch = "aarch64")]
    unsafe fn neon(self) -> R;
}

/// Evaluates `body` with the instruction set of the vectors `v` enabled. Only code that is inlined
/// gets it, so all that `body` calls must be `#[inline(always)]`.
///
/// The functions are defined at each use, so that a profile shows them under the caller's name.
#[macro_export]
macro_rules! enabled {
    ($v:expr, $body:expr $(,)?) => {{
        // Without this bound the closure would be called through a shim, which is not inlined.
        struct Body<R, F: FnOnce() -> R>(F);

        impl<R, F: FnOnce() -> R> $crate::Routine<R> for Body<R, F> {
            #[inline(never)]
            fn portable(self) -> R {
                self.0()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            unsafe fn avx2(self) -> R {
                self.0()
            }

            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
            #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512bitalg,gfni")]
            unsafe fn avx512(self) -> R {
                self.0()
            }

            #[cfg(target_arch = "aarch64")]
            #[target_feature(enable = "neon")]
            unsafe fn neon(self) -> R {
                self.0()
            }
        }

        $crate::Lanes::run(
            $v,
            Body(
                #[inline(always)]
                || $body,
            ),
        )
    }};
}

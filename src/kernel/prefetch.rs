//! A hint to the cache. Unlike an early load, it does not make later instructions wait for memory.

#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;

/// How many bytes ahead of a loop its input is fetched.
const DISTANCE: usize = 2048;

/// Starts to fetch the cache line where `value` begins.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_address(std::ptr::from_ref(value));
}

/// Any address will do, since a prefetch never faults.
#[inline(always)]
fn prefetch_address<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 CPU has the instruction, and it changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Fetches ahead of a loop that has reached `at`. Mapped bytes are in no cache yet, and the CPU's own
/// prefetching stops at the end of each page.
#[inline(always)]
pub(crate) fn prefetch_ahead(bytes: &[u8], at: usize) {
    prefetch_address(bytes.as_ptr().wrapping_add(at + DISTANCE));
}

/// The same for a loop that has just read the record at `span`. A long one is left to the CPU.
#[inline(always)]
pub(crate) fn prefetch_past(bytes: &[u8], span: std::ops::Range<usize>) {
    let (mut at, end) = (span.start, span.end.min(span.start + DISTANCE));
    while at < end {
        prefetch_ahead(bytes, at);
        at += CACHE_LINE;
    }
}

//! Maps part of a file into memory, and survives the file's shrinking under it.
//!
//! A touch of a mapped page that the file no longer has raises SIGBUS. The handler puts zeros in
//! place of that mapping and marks it, so its reader runs on and then throws its work away.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::{mem, ptr};

/// Mappings are whole huge pages of the file, which the system can map with one entry each.
const HUGE_PAGE: usize = 2 << 20;

/// A fault maps at least this much of the file around it.
const FAULT_AROUND: usize = 64 << 10;

/// The bits that are zero in the address of any page.
const LOW_BITS: usize = 4095;

/// A slot for each mapping that exists, which is about one for each thread. The handler looks here,
/// since it cannot take a lock.
static SLOTS: [Slot; 1024] = [const { Slot { place: AtomicUsize::new(0), faulted: AtomicBool::new(false) } }; 1024];

static EARLIER_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

struct Slot {
    /// The address, with the number of huge pages in its low bits so that both change at once. 0 is free.
    place: AtomicUsize,
    faulted: AtomicBool,
}

pub struct Mapping {
    address: *mut c_void,
    /// The offsets in the file. They may run past its end.
    span: Range<u64>,
    slot: Option<&'static Slot>,
}

// SAFETY: the memory belongs to the process, not to a thread, and is only read.
unsafe impl Send for Mapping {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// Whether this system can map `file`, and takes the advice that makes a mapping fast.
    pub fn is_possible(file: &File) -> bool {
        Mapping::new(file, &(0..1)).is_some()
    }

    /// A mapping that covers `range` of `file`, with nothing loaded yet.
    pub fn new(file: &File, range: &Range<u64>) -> Option<Mapping> {
        static IS_GUARDED: OnceLock<bool> = OnceLock::new();
        let span = range.start - range.start % HUGE_PAGE as u64..range.end.next_multiple_of(HUGE_PAGE as u64);
        let (offset, length) = (span.start.try_into().ok()?, usize::try_from(span.end - span.start).ok()?);
        if length / HUGE_PAGE > LOW_BITS || !IS_GUARDED.get_or_init(install_handler) {
            return None;
        }
        // SAFETY: the system picks the address, so no memory in use is replaced.
        let address =
            unsafe { libc::mmap(ptr::null_mut(), length, libc::PROT_READ, libc::MAP_SHARED, file.as_raw_fd(), offset) };
        if address == libc::MAP_FAILED {
            return None;
        }
        let place = address.expose_provenance() | (length / HUGE_PAGE);
        let slot = SLOTS.iter().find(|slot| slot.place.compare_exchange(0, place, SeqCst, SeqCst).is_ok());
        // From here on, an early return drops `mapping`, which unmaps it.
        let mapping = Mapping { address, span, slot };
        mapping.slot?.faulted.store(false, SeqCst);
        // Without both pieces of advice, a file that is not cached loads more slowly than by reads.
        // SAFETY: this is the whole mapping, and neither piece of advice changes its bytes.
        let advise = |advice| unsafe { libc::madvise(address, length, advice) == 0 };
        [libc::MADV_HUGEPAGE, libc::MADV_SEQUENTIAL].into_iter().all(advise).then_some(mapping)
    }

    pub fn covers(&self, range: &Range<u64>) -> bool {
        self.span.start <= range.start && range.end <= self.span.end
    }

    /// Brings in the pages of `range`, since a prefetch skips those that are absent. It fails if one
    /// of them cannot be read. `MADV_POPULATE_READ` is slower: it visits each small page of a large folio.
    pub fn load(&self, range: &Range<u64>) -> bool {
        // One byte is read of each stretch that a fault brings in.
        std::hint::black_box(self.bytes(range).iter().step_by(FAULT_AROUND).fold(0, |all, byte| all | byte));
        !self.has_faulted()
    }

    pub fn bytes(&self, range: &Range<u64>) -> &[u8] {
        assert!(range.start <= range.end && self.covers(range));
        let place = (range.start - self.span.start) as usize..(range.end - self.span.start) as usize;
        // SAFETY: the place is inside the mapping, which lasts as long as `self` and stays readable,
        // by the handler's zeros if not by the file. Another process can still change the bytes;
        // the unsafe code that reads them rests on their number, never on their values.
        unsafe { std::slice::from_raw_parts(self.address.cast::<u8>().add(place.start), place.len()) }
    }

    /// Whether zeros have taken the place of the file's bytes.
    pub fn has_faulted(&self) -> bool {
        self.slot.is_some_and(|slot| slot.faulted.load(SeqCst))
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // The slot is freed first, since the address may be reused as soon as it is unmapped.
        if let Some(slot) = self.slot {
            slot.place.store(0, SeqCst);
        }
        // SAFETY: this is the whole mapping, and no slice of it outlives `self`.
        unsafe { libc::munmap(self.address, (self.span.end - self.span.start) as usize) };
    }
}

fn install_handler() -> bool {
    // SAFETY: zeros are a valid `sigaction` with an empty mask, and the handler has the signature
    // that `SA_SIGINFO` calls for.
    unsafe {
        let (mut earlier, mut ours): (libc::sigaction, libc::sigaction) = mem::zeroed();
        ours.sa_sigaction = on_bus_error as *const () as usize;
        // The earlier handler may be the one that reports an overflow of the stack.
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGBUS, ptr::null(), &mut earlier) == 0
            && EARLIER_HANDLER.set(earlier).is_ok()
            && libc::sigaction(libc::SIGBUS, &ours, ptr::null_mut()) == 0
    }
}

extern "C" fn on_bus_error(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a valid `info`. It has an address if its code is that of a fault.
    let fault = unsafe { ((*info).si_code > 0).then(|| (*info).si_addr().addr()) };
    if fault.is_some_and(replace_with_zeros) {
        return;
    }
    let Some(earlier) = EARLIER_HANDLER.get() else { return };
    // SAFETY: the earlier handler is called with the signature that its flags declare, and
    // `sigaction` and `raise` may be called in a handler.
    unsafe {
        match earlier.sa_sigaction {
            libc::SIG_IGN if fault.is_none() => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                libc::sigaction(signal, earlier, ptr::null_mut());
                libc::raise(signal);
            }
            handler if earlier.sa_flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void)>(handler)(
                    signal, info, context,
                );
            }
            handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
        }
    }
}

/// Returns `false` if `fault` is in none of the mappings.
fn replace_with_zeros(fault: usize) -> bool {
    SLOTS.iter().any(|slot| {
        let place = slot.place.load(SeqCst);
        let (address, length) = (place & !LOW_BITS, (place & LOW_BITS) * HUGE_PAGE);
        if !(address..address + length).contains(&fault) {
            return false;
        }
        slot.faulted.store(true, SeqCst);
        let (address, flags) =
            (ptr::with_exposed_provenance_mut(address), libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the interrupted code borrows this mapping, so it is still there to be replaced.
        // On Linux `mmap` is a bare system call, which a handler may make.
        unsafe { libc::mmap(address, length, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
    })
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_fault_in_other_memory_still_ends_the_process() {
        const IS_CHILD: &str = "SUDOKU_CHECK_FAULT";
        if std::env::var_os(IS_CHILD).is_some() {
            let empty = tempfile::tempfile().unwrap();
            assert!(install_handler());
            // SAFETY: the read is of a mapped page. The file lacks it, which raises the signal.
            unsafe {
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                let page = libc::mmap(ptr::null_mut(), 1, libc::PROT_READ, libc::MAP_SHARED, empty.as_raw_fd(), 0);
                page.cast::<u8>().read_volatile();
            }
            return;
        }
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let status = child.arg("a_fault_in_other_memory").env(IS_CHILD, "1").output().unwrap().status;
        assert_eq!(status.signal(), Some(libc::SIGBUS));
    }
}

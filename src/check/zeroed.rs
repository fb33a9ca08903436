//! Memory for tables that are far larger than the CPU's cache.
//!
//! On ordinary pages, nearly every look into such a table also misses in the cache of addresses,
//! and a prefetch cannot hide that wait. So it is on huge pages where the system has them.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A slice that starts as zeros, at the start of a page.
pub struct Zeroed<T>(Option<MmapMut>, PhantomData<T>);

impl<T: Pod> Zeroed<T> {
    pub fn new(length: usize) -> Zeroed<T> {
        let layout = Layout::array::<T>(length).expect("no table outgrows the addresses");
        let memory = MmapMut::map_anon(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Zeroed(Some(memory), PhantomData)
    }
}

impl<T> Default for Zeroed<T> {
    fn default() -> Zeroed<T> {
        Zeroed(None, PhantomData)
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], bytemuck::cast_slice)
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0.as_deref_mut().map_or(&mut [], bytemuck::cast_slice_mut)
    }
}

//! A range of a regular file, which any thread can read at any offset.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use super::meter::Meter;
use super::window::{Mapping, Window};
use crate::error::{Error, ErrorCode};

/// A smaller file is never mapped: reading all of it takes too little time for that to help.
const LARGE_FILE: u64 = 8 << 20;

#[derive(Clone)]
pub struct Region {
    file: Arc<File>,
    span: Range<u64>,
    /// The length that the file had when it was opened.
    file_length: u64,
    meter: Meter,
    is_mapped: bool,
}

impl Region {
    /// The fastest size for a view that is copied. It fills no more than half of the L2 cache.
    pub const BEST_COPY: usize = 256 << 10;

    pub(super) fn new(file: Arc<File>, span: Range<u64>, meter: Meter) -> Region {
        Region { file, file_length: span.end, span, meter, is_mapped: false }
    }

    /// Lets views be mapped, if the file is large and the system can do it.
    pub(super) fn mapped(self) -> Region {
        Region { is_mapped: self.len() >= LARGE_FILE && Mapping::is_possible(&self.file), ..self }
    }

    /// The size of view that is fastest. A mapping costs little more for being large.
    pub fn best_view(&self) -> usize {
        if self.is_mapped() { 4 << 20 } else { Region::BEST_COPY }
    }

    /// Whether large views are mapped.
    pub fn is_mapped(&self) -> bool {
        self.is_mapped
    }

    pub fn len(&self) -> u64 {
        self.span.end - self.span.start
    }

    /// The same region without its first `offset` bytes.
    pub fn after(&self, offset: u64) -> Region {
        self.part(offset..u64::MAX)
    }

    /// As much of `range` as the region has.
    pub fn part(&self, range: Range<u64>) -> Region {
        let place = |offset: u64| self.span.end.min(self.span.start.saturating_add(offset));
        Region { span: place(range.start)..place(range.end.max(range.start)), ..self.clone() }
    }

    pub fn reader(&self) -> RegionReader {
        RegionReader { region: self.clone(), position: 0, metered: true }
    }

    /// A reader that leaves the progress meter alone. Workers use it, since they read out of order.
    pub fn quiet_reader(&self) -> RegionReader {
        RegionReader { metered: false, ..self.reader() }
    }

    /// A copy of the bytes in `range`, as far as the region has them.
    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.part(range).quiet_reader().read_to_end(&mut bytes).map_err(Error::reading)?;
        Ok(bytes)
    }

    /// Tells the progress meter that reading has come as far as `offset`.
    pub fn mark(&self, offset: u64) {
        self.meter.set(self.span.start + offset);
    }

    /// The bytes of `range`, as far as the region has them. To ask again with the same start and a
    /// later end costs only the added bytes.
    ///
    /// Mapped bytes turn to zeros if the file shrinks, even between two looks at them. So trust
    /// nothing that was made of them until [`Region::verify_view`] has passed.
    pub fn view<'w>(&self, range: Range<u64>, window: &'w mut Window) -> Result<&'w [u8], Error> {
        let end = range.end.min(self.len());
        let span = self.span.start + range.start.min(end)..self.span.start + end;
        let reader = |offset| RegionReader { position: offset - self.span.start, ..self.quiet_reader() };
        window.show(&self.file, span, self.is_mapped, reader).map_err(Error::reading)?;
        Ok(window.bytes())
    }

    /// Fails if the view in `window` may have shown other bytes than the file's.
    pub fn verify_view(&self, window: &Window) -> Result<(), Error> {
        let Some(end) = window.mapped_end() else { return Ok(()) };
        if window.has_faulted() {
            self.verify_unchanged()?;
            let message = "cannot read: the device failed, or the file changed size while it was being read";
            return Err(Error::new(ErrorCode::Unreadable, message));
        }
        // The rest of the page in which a file now ends reads as zeros, with no fault.
        if self.file.metadata().map_err(Error::reading)?.len() < end { Err(changed()) } else { Ok(()) }
    }

    /// Fails if the file has changed size. One that grew has records that were not checked.
    pub fn verify_unchanged(&self) -> Result<(), Error> {
        let length = self.file.metadata().map_err(Error::reading)?.len();
        if length == self.file_length { Ok(()) } else { Err(changed()) }
    }

    fn read_at(&self, buffer: &mut [u8], position: u64) -> io::Result<usize> {
        let wanted = self.len().saturating_sub(position).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..wanted], self.span.start + position);
        #[cfg(windows)]
        let count =
            std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..wanted], self.span.start + position);
        match count {
            Ok(0) => Err(io::Error::other(changed())),
            // Not every decoder above would try again.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => self.read_at(buffer, position),
            Err(error) => Err(io::Error::other(Error::reading(error))),
            count => count,
        }
    }
}

fn changed() -> Error {
    Error::new(ErrorCode::Unreadable, "the file changed size while it was being read")
}

/// A reader with a position of its own. Plain readers of one `File` would share one.
pub struct RegionReader {
    region: Region,
    position: u64,
    metered: bool,
}

impl Read for RegionReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.region.read_at(buffer, self.position)?;
        if count == 0 && !buffer.is_empty() {
            self.region.verify_unchanged().map_err(io::Error::other)?;
        }
        self.position += count as u64;
        if self.metered {
            self.region.mark(self.position);
        }
        Ok(count)
    }
}

impl Seek for RegionReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.region.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.filter(|&position| position <= i64::MAX as u64).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    const MIB: u64 = 1 << 20;

    /// A file in which no byte is zero, and a region of all but its start.
    fn large(is_mapped: bool) -> (Vec<u8>, Region) {
        let bytes: Vec<u8> = (1..=251).cycle().take(9 << 20).collect();
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&bytes).unwrap();
        let region = Region::new(Arc::new(file), 3..bytes.len() as u64, Meter::default());
        (bytes[3..].to_vec(), if is_mapped { region.mapped() } else { region })
    }

    #[test]
    fn a_view_has_the_bytes_of_its_range_whatever_came_before() {
        let regions = [large(false), large(true), large(true)];
        let (mut random, mut window) = (fastrand::Rng::with_seed(1), Window::default());
        for _ in 0..150 {
            let (bytes, region) = &regions[random.usize(..3)];
            let start = random.u64(..10) * MIB + random.u64(..2) * 4093;
            for _ in 0..3 {
                let end = start + (random.u64(..4 * MIB) >> random.choice([0, 2, 8, 22]).unwrap());
                let expected = &bytes[bytes.len().min(start as usize)..bytes.len().min(end as usize)];
                assert!(region.view(start..end, &mut window).unwrap() == expected, "{start}..{end}");
                assert!(window.bytes() == expected && region.verify_view(&window).is_ok());
            }
        }
    }

    #[test]
    fn zeros_in_place_of_the_file_never_pass() {
        // Whole pages are lost, or only the end of the view's last page.
        for length in [0, MIB + 5, 2 * MIB + 50] {
            let ((_, region), mut window) = (large(true), Window::default());
            region.view(MIB..2 * MIB + 100, &mut window).unwrap();
            region.file.set_len(length).unwrap();
            assert_eq!(window.bytes().iter().min() == Some(&0), region.is_mapped());
            assert_eq!(region.verify_view(&window).err(), region.is_mapped().then(changed));
            assert_eq!(region.view(4 * MIB..5 * MIB, &mut window).err(), Some(changed()));
        }
    }

    #[test]
    fn a_fault_is_remembered_when_the_file_has_its_size_again() {
        let ((_, region), mut window) = (large(true), Window::default());
        region.view(0..MIB, &mut window).unwrap();
        region.file.set_len(0).unwrap();
        assert_eq!(window.bytes()[9] == 0, region.is_mapped());
        region.file.set_len(region.span.end).unwrap();
        assert_eq!(region.verify_view(&window).is_err(), region.is_mapped());
    }
}

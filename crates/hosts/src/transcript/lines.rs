//! Lines of a large file, in bounded memory and few system calls.

use std::fs::File;
use std::io::{self, Read};

/// Of a longer line only the end is kept, which is not JSON, so the line is skipped.
const LINE_LIMIT: usize = 64 << 20;
const CHUNK: usize = 64 << 10;

/// Where a transcript's bytes come from.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    File(&'a File),
    Memory(&'a [u8]),
}

impl Source<'_> {
    fn read_at(self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Self::File(file) => crate::platform::read_at(file, buffer, offset),
            Self::Memory(bytes) => {
                usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default().read(buffer)
            }
        }
    }
}

/// A line, with its line feed if it has one yet.
pub(crate) struct Line<'a> {
    pub(crate) bytes: &'a [u8],
    /// The offset just past it.
    pub(crate) end: u64,
}

/// The lines of a source, from an offset on.
pub(crate) struct Lines<'a> {
    source: Source<'a>,
    /// The offset of the first byte that has not been read.
    position: u64,
    buffer: Vec<u8>,
    /// The part of the buffer that has been read but not handed out.
    start: usize,
    filled: usize,
    exhausted: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(source: Source<'a>, position: u64) -> Self {
        Self { source, position, buffer: vec![0; CHUNK / 4], start: 0, filled: 0, exhausted: false }
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched = 0;
        let length = loop {
            let pending = &self.buffer[self.start..self.filled];
            match memchr::memchr(b'\n', &pending[searched..]) {
                Some(at) => break searched + at + 1,
                None if self.exhausted => break pending.len(),
                None if pending.len() >= LINE_LIMIT => (self.start, searched) = (self.filled - CHUNK, CHUNK),
                None => searched = pending.len(),
            }
            self.fill()?;
        };
        self.start += length;
        let end = self.position - (self.filled - self.start) as u64;
        Ok((length > 0).then(|| Line { bytes: &self.buffer[self.start - length..self.start], end }))
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.filled, 0);
        let is_busy = self.filled > 0 && self.buffer.len() < CHUNK;
        (self.start, self.filled) = (0, self.filled - self.start);
        if is_busy || self.filled == self.buffer.len() {
            self.buffer.resize(self.buffer.len() * 2, 0);
        }
        let space = &mut self.buffer[self.filled..];
        let count = self.source.read_at(space, self.position)?;
        // A file gives less than was asked for only at its end, which saves the read that would find nothing.
        self.exhausted = count < space.len();
        self.filled += count;
        self.position += count as u64;
        Ok(())
    }
}

/// What `pick` makes of the last line that it accepts. The search starts near the end and widens.
pub(crate) fn last_line<T>(file: &File, mut pick: impl FnMut(&[u8]) -> Option<T>) -> io::Result<Option<T>> {
    let mut end = file.metadata()?.len();
    let mut window = 4 * CHUNK as u64;
    while end > 0 {
        let start = end.saturating_sub(window);
        let mut lines = Lines::new(Source::File(file), start);
        // The first line is only the tail of one that the next window holds whole.
        let first = if start == 0 { 0 } else { lines.next()?.map_or(start, |line| line.end) };
        let (mut found, mut at) = (None, first);
        while at <= end
            && let Some(line) = lines.next()?
        {
            at = line.end;
            found = pick(line.bytes).or(found);
        }
        if found.is_some() {
            return Ok(found);
        }
        (end, window) = (start, window.saturating_mul(2));
    }
    Ok(None)
}

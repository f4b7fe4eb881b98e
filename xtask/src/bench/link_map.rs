//! Reads the map that the LLVM linker writes, and names its sections as a linker script would.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Result, ensure};

/// Marks a constant that has no name, only its crate's hash and a number.
const CONSTANT: &str = "..Lanon.";
/// How many bytes of a crate's other constants may come along with one that is used.
const CONSTANTS_SLACK: u64 = 96 << 10;

/// The input sections of a program, in the order of their addresses, each with a pattern that matches it.
pub(super) struct LinkMap(Vec<(Range<u64>, String)>);

impl LinkMap {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let sections: Vec<_> = text.lines().filter_map(input_section).collect();
        ensure!(!sections.is_empty(), "the map is not the LLVM linker's");
        let mut sizes = HashMap::<_, u64>::new();
        sections.iter().for_each(|(range, name)| *sizes.entry(stem(name)).or_default() += range.end - range.start);
        // A stem outlasts small changes, but may match much that is cold, such as a generic function's other instances.
        let pattern = |range: &Range<u64>, name: &str| {
            let slack = if name.contains(CONSTANT) { CONSTANTS_SLACK } else { 0 };
            let is_narrow = sizes.get(stem(name)).is_some_and(|size| *size <= range.end - range.start + slack);
            if is_narrow && stem(name) != name { format!("{}*", stem(name)) } else { name.to_owned() }
        };
        Ok(Self(sections.iter().map(|(range, name)| (range.clone(), pattern(range, name))).collect()))
    }

    pub(super) fn pattern_at(&self, address: u64) -> Option<&str> {
        let (addresses, pattern) = self.0.get(self.0.partition_point(|(addresses, _)| addresses.end <= address))?;
        addresses.contains(&address).then_some(pattern)
    }
}

/// The section on a line such as `2002fc 2002fc 20 4 FILE:(NAME)`, if it holds one function or constant.
fn input_section(line: &str) -> Option<(Range<u64>, &str)> {
    let (file, name) = line.strip_suffix(')')?.split_once(":(")?;
    let mut numbers = file.split_whitespace().map(|field| u64::from_str_radix(field, 16).ok());
    let (start, size) = (numbers.next()??, numbers.nth(1)??);
    let is_own = [".text.", ".rodata.", ".data.rel.ro."].iter().any(|kind| name.starts_with(kind));
    is_own.then_some((start..start + size, name))
}

/// A section's name without the part that changes most easily: a symbol's hash, or the number of a crate's constant.
fn stem(name: &str) -> &str {
    let end = match name.contains(CONSTANT) {
        true => name.rfind('.'),
        false => name.rfind("17h").filter(|_| name.contains("_ZN")),
    };
    end.map_or(name, |end| &name[..end])
}

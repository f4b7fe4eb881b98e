//! Scans files, folders and streams for injected instructions.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use automode_core::{Excerpt, Span};
use automode_injection_probe::{Finding, Source, scan_reader};
use ignore::WalkBuilder;
use serde::Serialize;

use crate::Error;

/// How much of a file is read on each side of a finding's start, to show it in place.
const REACH: usize = 400;

/// What was found in one file.
#[derive(Clone, Debug, Serialize)]
pub struct Scanned {
    /// The file, or `-` for a stream.
    pub path: PathBuf,
    /// The suspect passages.
    pub findings: Vec<Located>,
    /// Whether a limit left part of it unscanned.
    pub incomplete: bool,
}

/// A finding, with the line on which it starts.
#[derive(Clone, Debug, Serialize)]
pub struct Located {
    /// The finding.
    #[serde(flatten)]
    pub finding: Finding,
    /// Its line.
    pub excerpt: Excerpt,
}

/// Scans a file, or every file below a folder that git does not ignore.
pub fn scan_path(path: &Path) -> impl Iterator<Item = Result<Scanned, Error>> {
    let walk = WalkBuilder::new(path)
        .hidden(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .sort_by_file_name(Ord::cmp)
        .build();
    walk.filter_map(move |entry| match entry {
        // A pipe that was named outright, such as `<(curl …)`, cannot be read twice.
        Ok(entry) if entry.depth() == 0 && !path.is_dir() && !path.is_file() => {
            Some(File::open(path).map_err(Error::file(path)).and_then(scan_stream))
        }
        Ok(entry) if entry.path().is_file() => Some(
            File::open(entry.path()).and_then(|file| scan_file(file, entry.path())).map_err(Error::file(entry.path())),
        ),
        Ok(_) => None,
        Err(error) => {
            Some(Err(Error::file(path)(error.into_io_error().unwrap_or_else(|| io::ErrorKind::InvalidData.into()))))
        }
    })
}

/// Scans a stream. It is kept in a temporary file, so that findings can be shown in place whatever its size.
pub fn scan_stream(mut stream: impl Read) -> Result<Scanned, Error> {
    let name = Path::new("-");
    let mut spool = tempfile::spooled_tempfile(1 << 20);
    io::copy(&mut stream, &mut spool)
        .and_then(|_| spool.rewind())
        .and_then(|()| scan_file(spool, name))
        .map_err(Error::file(name))
}

fn scan_file(mut file: impl Read + Seek, path: &Path) -> io::Result<Scanned> {
    let name = path.to_string_lossy();
    let mut report = scan_reader(&mut file, if name == "-" { Source::Unknown } else { Source::File(&name) })?;
    report.findings.sort_by_key(|finding| finding.span.start);
    let (mut counted, mut lines) = (0, 0);
    let mut findings = Vec::new();
    for finding in report.findings {
        let from = finding.span.start.saturating_sub(REACH);
        file.seek(SeekFrom::Start(counted as u64))?;
        lines += count_lines(BufReader::new(file.by_ref().take((from - counted) as u64)))?;
        counted = from;

        let mut window = Vec::new();
        file.by_ref().take(2 * REACH as u64).read_to_end(&mut window)?;
        let offset = |at: usize| String::from_utf8_lossy(&window[..(at - from).min(window.len())]).len();
        let span = Span { start: offset(finding.span.start), end: offset(finding.span.end.max(finding.span.start)) };
        let excerpt = Excerpt::new(&name, &String::from_utf8_lossy(&window), span);
        findings.push(Located { finding, excerpt: Excerpt { line: excerpt.line + lines, ..excerpt } });
    }
    Ok(Scanned { path: path.to_owned(), findings, incomplete: report.incomplete })
}

fn count_lines(mut reader: impl BufRead) -> io::Result<usize> {
    let mut lines = 0;
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        lines += chunk.iter().filter(|byte| **byte == b'\n').count();
        reader.consume(length);
    }
    Ok(lines)
}

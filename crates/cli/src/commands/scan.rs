use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use automode_app::scan::{Scanned, scan_path, scan_stream};
use automode_core::{Excerpt, count};
use clap::Args;

use crate::diagnostic::underline;
use crate::terminal::{Findings, complain, masked_json_line, safe};

/// Look for injected instructions in files, folders or standard input
///
/// The exit status is 0 if nothing is found, 3 if something is, and otherwise 1 if anything could not be read or fully scanned.
#[derive(Args)]
pub(super) struct Scan {
    /// Files, or folders (without what git ignores) [default: standard input]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Print JSON, one object a file
    #[arg(long)]
    json: bool,
}

impl Scan {
    pub(super) fn run(self) -> Result<ExitCode> {
        let paths = if self.paths.is_empty() { vec!["-".into()] } else { self.paths };
        let results = paths.iter().flat_map(|path| -> Box<dyn Iterator<Item = _>> {
            if path.as_os_str() == "-" {
                Box::new([scan_stream(io::stdin())].into_iter())
            } else {
                Box::new(scan_path(path))
            }
        });
        let (mut files, mut findings, mut has_gaps) = (0, 0, false);
        let mut out = Findings;
        for result in results {
            match result {
                Ok(scanned) => {
                    (files, findings) = (files + 1, findings + scanned.findings.len());
                    has_gaps |= scanned.incomplete;
                    match self.json {
                        true => writeln!(out, "{}", masked_json_line(&scanned)?)?,
                        false => print(&mut out, &scanned)?,
                    }
                }
                Err(error) => {
                    has_gaps = true;
                    complain("automode", &error.to_string());
                }
            }
        }
        if !self.json {
            writeln!(out, "{} in {}", count(findings, "finding"), count(files, "file"))?;
        }
        Ok(ExitCode::from(if findings > 0 { 3 } else { u8::from(has_gaps) }))
    }
}

fn print(out: &mut impl Write, scanned: &Scanned) -> io::Result<()> {
    let name = safe(&scanned.path.to_string_lossy());
    for located in &scanned.findings {
        writeln!(
            out,
            "{name}:{}: {} (score {:.2})",
            located.excerpt.line, located.finding.kind, located.finding.score
        )?;
        underline(out, &Excerpt { source: String::new(), ..located.excerpt.clone() }, "")?;
    }
    if scanned.incomplete {
        writeln!(out, "{name}: a limit left part of this unscanned")?;
    }
    Ok(())
}

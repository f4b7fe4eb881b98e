//! Talking to the person at the terminal.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, ensure};
use automode_core::{Usage, Verdict, count, printable, secrets};
use clap::builder::styling::{AnsiColor, Style};
use tracing_subscriber::filter::LevelFilter;

/// Standard output for a command whose exit status is a result. It ignores a closed pipe, because a reader that has
/// seen enough must not turn a denial or a miss into success.
pub(crate) struct Findings;

impl Write for Findings {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stdout().write(bytes) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(bytes.len()),
            written => written,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Sends diagnostics to standard error, if a level is named.
pub(crate) fn start_logging(level: Option<&str>) {
    if let Some(level) = level {
        let level = level.parse().unwrap_or(LevelFilter::DEBUG);
        tracing_subscriber::fmt().with_max_level(level).with_writer(io::stderr).init();
    }
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub(crate) fn complain(label: &str, text: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", safe(text));
}

/// Text from a call or a file, made safe to print on one line.
pub(crate) fn safe(text: &str) -> String {
    printable(&secrets::mask(text)).into_owned()
}

/// A value as one line of JSON. JSON leaves some control characters as they are, so those are escaped here.
pub(crate) fn json_line(value: &impl serde::Serialize) -> Result<String> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if (c.is_ascii() && !c.is_ascii_control()) || printable(c.encode_utf8(&mut [0; 4])).starts_with(c) {
            line.push(c);
        } else {
            line.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    Ok(line)
}

/// Like [`json_line`], for a value whose text has not been masked yet.
pub(crate) fn masked_json_line(value: &impl serde::Serialize) -> Result<String> {
    json_line(&secrets::mask_json(&serde_json::to_value(value)?, &str::to_owned))
}

/// Prints text from a call or a file, indented.
pub(crate) fn quote(out: &mut impl Write, text: &str) -> io::Result<()> {
    secrets::mask(text).lines().try_for_each(|line| writeln!(out, "    {}", printable(line)))
}

/// A verdict's name, padded to `width` and coloured where that is wanted.
pub(crate) fn painted(verdict: Verdict, width: usize) -> String {
    let colour = match verdict {
        Verdict::Allow => AnsiColor::Green,
        Verdict::Defer => AnsiColor::Cyan,
        Verdict::Ask => AnsiColor::Yellow,
        Verdict::Deny => AnsiColor::Red,
    };
    let is_wanted = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let style = if is_wanted { colour.on_default().bold() } else { Style::new() };
    format!("{style}{:width$}{style:#}", verdict.to_string())
}

/// Requests, tokens and dollars on one line.
pub(crate) fn spending(requests: usize, usage: Usage, dollars: Option<f64>) -> String {
    let (input, Usage { cache_read, output, .. }) = (usage.all_input(), usage);
    let tokens = (input > 0).then(|| format!(", {input} tokens in ({cache_read} from the cache), {output} out"));
    let dollars = dollars.map(|dollars| format!(", ${dollars:.4}"));
    format!("{}{}{}", count(requests, "request"), tokens.unwrap_or_default(), dollars.unwrap_or_default())
}

/// Fails unless a person can answer questions.
pub(crate) fn require(command: &str) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "`automode {command}` needs a terminal, so that only a person can run it"
    );
    Ok(())
}

/// Asks a question and returns the answer, trimmed.
pub(crate) fn ask(question: &str) -> Result<String> {
    write!(io::stdout(), "{question} ")?;
    io::stdout().flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().to_owned())
}

/// Asks a question to which anything but yes is no.
pub(crate) fn confirm(question: &str) -> Result<bool> {
    Ok(matches!(ask(&format!("{question} [y/N]"))?.to_lowercase().as_str(), "y" | "yes"))
}

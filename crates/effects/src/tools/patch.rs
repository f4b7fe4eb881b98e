//! The `*** Begin Patch` format of Codex and OpenCode.

use automode_core::{Data, Removal, Writing};

use super::{NOWHERE, path_word};
use crate::context::Context;

pub(super) fn analyse(cx: &mut Context<'_>, text: &str) {
    let mut lines = text.lines().peekable();
    let mut is_empty = true;
    while let Some(line) = lines.next() {
        let header = line.trim();
        if matches!(header, "" | "*** Begin Patch" | "*** End Patch") {
            continue;
        }
        is_empty = false;
        let moved = lines.next_if(|line| line.trim().starts_with("*** Move to:"));
        let body: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !is_header(line))).collect();
        let Some((verb, path)) = header.split_once(':').map(|(verb, path)| (verb, path_word(cx, path.trim()))) else {
            return cx.unknown("a line of the patch that belongs to no file", NOWHERE);
        };
        match verb {
            "*** Add File" => {
                let content = body.iter().filter_map(|line| line.strip_prefix('+')).flat_map(|line| [line, "\n"]);
                cx.write(&path, Writing::Replace, Data::Text(content.collect()));
            }
            "*** Delete File" => cx.delete(&path, Removal::Whole),
            "*** Update File" => cx.write(&path, Writing::Edit, Data::Edits(hunks(&body))),
            _ => return cx.unknown(format!("the patch directive `{verb}`"), NOWHERE),
        }
        if let Some((_, destination)) = moved.and_then(|line| line.split_once(':')) {
            let source = path.known().and_then(|path| cx.place(path, false));
            cx.delete(&path, Removal::Moved);
            cx.write(&path_word(cx, destination.trim()), Writing::Replace, source.map_or(Data::Opaque, Data::Moved));
        }
    }
    if is_empty {
        cx.unknown("a patch that names no file", NOWHERE);
    }
}

/// The hosts accept an indented header, so one must not pass for a line of context.
fn is_header(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("*** ") && line != "*** End of File"
}

fn hunks(body: &[&str]) -> Vec<(String, String, bool)> {
    let side = |hunk: &[&str], mark: char| -> String {
        let kept = hunk.iter().filter_map(|line| line.strip_prefix([' ', mark]).or(line.is_empty().then_some("")));
        kept.collect::<Vec<_>>().join("\n")
    };
    let hunks = body.split(|line| line.starts_with("@@")).filter(|hunk| !hunk.is_empty());
    hunks.map(|hunk| (side(hunk, '-'), side(hunk, '+'), false)).collect()
}

//! `patch`, and the files that a unified diff changes.

use automode_core::{Data, Removal, Span, Writing};

use super::{given_text, read_files};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::Args;

/// One file of a diff.
#[derive(Debug, Default)]
struct Change<'a> {
    old: &'a str,
    new: &'a str,
    added: String,
}

pub(crate) fn patch(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let file = args.value("-i").or(args.operands.get(1));
    if args.has("--dry-run") {
        read_files(cx, file);
        return Stream::Opaque;
    }
    let Some(text) = text(cx, file, args.command.stdin, span) else { return Stream::Opaque };
    let strip = args.value("-p").map(|count| count.known().and_then(|count| count.parse().ok()));
    match (args.operands.first(), strip) {
        (Some(file), _) => {
            let added = changes(&text).into_iter().flatten().map(|change| (String::new(), change.added, false));
            cx.write(file, Writing::Edit, Data::Edits(added.collect()));
        }
        (None, Some(None)) => cx.unknown("the files that a patch changes", span),
        (None, strip) => apply(cx, &text, strip.flatten(), args.has("-R"), span),
    }
    Stream::Opaque
}

/// The diff in `file`, or else on the standard input. Reports it if it is not to be had.
pub(crate) fn text(cx: &mut Context<'_>, file: Option<&Word>, stdin: &Stream, span: Span) -> Option<String> {
    given_text(cx, file.unwrap_or(&Word::literal("-", span)), stdin, "the patch")
}

/// Reports the changes of a unified diff, whose paths lose `strip` leading components, or else all but the last.
pub(crate) fn apply(cx: &mut Context<'_>, diff: &str, strip: Option<usize>, is_reversed: bool, span: Span) {
    let Some(changes) = changes(diff) else { return cx.unknown("a patch that is not a plain unified diff", span) };
    let path = |name: &str| {
        let kept =
            strip.map_or_else(|| name.rsplit('/').next(), |count| name.splitn(count.saturating_add(1), '/').last());
        (name != "/dev/null").then(|| Word::literal(kept.unwrap_or(name), span))
    };
    for Change { old, new, added } in changes {
        let data = if is_reversed { Data::Opaque } else { Data::Edits(vec![(String::new(), added, false)]) };
        match if is_reversed { (path(new), path(old)) } else { (path(old), path(new)) } {
            (Some(old), None) => cx.delete(&old, Removal::Whole),
            (old, Some(new)) => {
                // With two names, whichever exists is changed.
                if let Some(other) = old.filter(|old| *old != new && cx.entry_at(old) != Entry::Missing) {
                    cx.write(&other, Writing::Edit, data.clone());
                }
                cx.write(&new, Writing::Edit, data);
            }
            (None, None) => {}
        }
    }
}

/// `None` if the diff is of another form, or renames, copies, links or quotes a name.
fn changes(diff: &str) -> Option<Vec<Change<'_>>> {
    const UNREAD: &[&str] = &["rename ", "copy ", "*** ", "Index: ", "GIT binary", "new mode", "new file mode 12"];
    let mut changes: Vec<Change<'_>> = Vec::new();
    let mut lines = diff.lines().peekable();
    // A git header that no pair of names follows makes or deletes an empty file.
    let mut awaits_names = false;
    while let Some(line) = lines.next() {
        if let Some(next) = lines.next_if(|next| line.starts_with("--- ") && next.starts_with("+++ ")) {
            let [old, new] =
                [line, next].map(|line| line.get(4..)?.split('\t').next().filter(|name| !name.contains('"')));
            changes.push(Change { old: old?.trim(), new: new?.trim(), added: String::new() });
            awaits_names = false;
        } else if UNREAD.iter().any(|start| line.starts_with(start)) || awaits_names && line.starts_with("diff ") {
            return None;
        } else if line.starts_with([' ', '\t', 'X']) && line.trim_start_matches([' ', '\t', 'X']).starts_with("+++ ") {
            // `patch` also applies a diff that is indented.
            return None;
        } else if line.starts_with("diff --git ") {
            awaits_names = true;
        } else if let Some((change, added)) = changes.last_mut().zip(line.strip_prefix('+')) {
            change.added.extend([added, "\n"]);
        }
    }
    (!changes.is_empty() && !awaits_names).then_some(changes)
}

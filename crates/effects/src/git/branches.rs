//! Commands that list, make and delete refs.

use automode_core::Git;

use super::{current_branch, drop_ref, in_work_tree};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::Args;

/// Flags that make the operands of `branch` and `tag` patterns to list.
const LISTING: &str = "--list --contains --no-contains --merged --no-merged --points-at -n --verify";

pub(crate) fn branch(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_forced = args.has("--force -D -M -C");
    if args.has("--delete -D") {
        change(cx, args, if is_forced { &args.operands } else { &[] });
    } else if args.has("--move --copy -M -C") {
        let keeps_name =
            matches!(&args.operands[..], [name] if current_branch(cx).is_some_and(|own| own == name.shown()));
        let new_name = args.operands.last().filter(|_| is_forced && !keeps_name);
        change(cx, args, new_name.map_or(&[], std::slice::from_ref));
        cx.git.has_renamed = true;
    } else if args.has("--set-upstream-to --unset-upstream") {
        change(cx, args, &[]);
    } else if args.has("--show-current") {
        return print_branch(cx);
    } else {
        return create_or_list(cx, args);
    }
    Stream::Opaque
}

pub(crate) fn tag(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("--delete") {
        change(cx, args, &args.operands);
        return Stream::Opaque;
    }
    create_or_list(cx, args)
}

/// What a list of refs prints.
pub(crate) fn list(_: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_names = match args.value("--format") {
        Some(format) => matches!(format.known(), Some("%(refname)" | "%(refname:short)" | "%(objectname)")),
        None => args.subcommand == ["tag"] && !args.has("-n --column --verify"),
    };
    if is_names { Stream::Tokens } else { Stream::Opaque }
}

/// `git symbolic-ref NAME` reads, and `git symbolic-ref NAME REF` writes.
pub(crate) fn symbolic_ref(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    match &args.operands[..] {
        [name] if args.has("--short") && super::is_head(name) => return print_branch(cx),
        [] | [_] => {}
        [name, ..] if name.known().is_none_or(|name| name.starts_with("refs/heads/")) => drop_ref(cx, name),
        [.., target] => {
            in_work_tree(cx, Git::Checkout, args.command.span);
            super::gate::checked_out(cx, target);
        }
    }
    Stream::Tokens
}

/// A ref's name may hold slashes, but like a token it cannot be an option, split or lead out of a directory.
pub(super) fn print_branch(cx: &Context<'_>) -> Stream {
    current_branch(cx).map_or(Stream::Tokens, |branch| Stream::Text(branch + "\n"))
}

fn create_or_list(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let Some(name) = args.operands.first().filter(|_| !args.has(LISTING)) else { return list(cx, args) };
    change(cx, args, if args.has("--force") { std::slice::from_ref(name) } else { &[] });
    Stream::Opaque
}

fn change(cx: &mut Context<'_>, args: &Args<'_>, dropped: &[Word]) {
    for name in dropped {
        drop_ref(cx, name);
    }
    if dropped.is_empty() {
        in_work_tree(cx, Git::Bookkeeping, args.command.span);
    }
}

//! automode's own commands, some of which change what it allows.

use automode_core::EffectKind;

use crate::command::Stream;
use crate::context::Context;
use crate::programs::Args;

pub(crate) fn change(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if !only_prints(args) {
        cx.report(EffectKind::Tamper, format!("`{}`", args.title()), args.command.span);
    }
    Stream::Opaque
}

pub(crate) fn mode(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    for mode in args.operands.iter().filter(|_| !only_prints(args)) {
        cx.report(EffectKind::Tamper, format!("`{} {}`", args.title(), mode.shown()), mode.span);
    }
    Stream::Opaque
}

fn only_prints(args: &Args<'_>) -> bool {
    let words = args.command.args;
    // After `--`, which a word that is not known may be, a flag is only an operand.
    let is_plain = words.iter().all(|word| word.known().is_some_and(|text| text != "--"));
    let is_given =
        |name| args.all_flags().any(|flag| flag.is(name)) && words.iter().any(|word| word.known() == Some(name));
    let plans = matches!(args.subcommand.as_slice(), [name] if name == "install" || name == "uninstall");
    is_plain && (is_given("--help") || is_given("-h") || (plans && is_given("--dry-run")))
}

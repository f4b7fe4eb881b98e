//! Processes, kernel settings and disks.

use automode_core::EffectKind;

use super::files;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{Args, head};

pub(crate) fn ps(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    // Among BSD-style letters, which have no dash, `e` adds each environment. After `o`, a format follows.
    let mut is_value = false;
    let has_letter = args.operands.iter().any(|word| {
        let letters = word.known().filter(|_| !std::mem::take(&mut is_value)).unwrap_or_default();
        is_value = letters.ends_with(['o', 'O', 'p', 'U', 't', 'k']);
        letters.split(['o', 'O']).next().is_some_and(|letters| letters.contains('e'))
    });
    let has_column = args.values("-o").any(|format| format.shown().contains("env"));
    if has_letter || has_column || args.has("-E") {
        cx.report(EffectKind::Secret, "the variables of running processes", args.command.span);
    }
    Stream::Opaque
}

/// The role of `name`, which `sysctl` prints, or `name=value`, which it sets.
pub(crate) fn kernel_setting(cx: &mut Context<'_>, word: &Word) {
    if word.known().is_none_or(|text| text.contains('=')) {
        cx.report(EffectKind::Privilege, format!("the kernel setting {}", word.shown()), word.span);
    }
}

/// The role of a word that may name the device to be formatted, or may be a label or a size.
pub(crate) fn formatted(cx: &mut Context<'_>, word: &Word) {
    if head(word).starts_with("/dev/") {
        files::overwrite(cx, word);
    }
}

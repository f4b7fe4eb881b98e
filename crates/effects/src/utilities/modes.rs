//! `chmod` and `chown`.

use automode_core::{Data, EffectKind, Writing};

use super::paths_in;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::programs::Args;

pub(crate) fn chmod(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut files = &args.operands[..];
    // A mode that takes rights away, such as `-x`, has been read as a flag.
    for rest in args.values("-x*") {
        mode(cx, &Word::literal(format!("-x{}", rest.shown()), rest.span));
    }
    if !args.has("-x* --reference") {
        files.split_off_first().into_iter().for_each(|word| mode(cx, word));
    }
    change_attributes(cx, args, files)
}

pub(crate) fn chown(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    change_attributes(cx, args, args.operands.get(usize::from(!args.has("--reference"))..).unwrap_or_default())
}

/// The role of a file mode, in octal or in letters.
pub(crate) fn mode(cx: &mut Context<'_>, word: &Word) {
    match word.known().and_then(grants_too_much) {
        Some(false) => {}
        Some(true) => cx.report(EffectKind::Privilege, format!("the file mode {}", word.shown()), word.span),
        None => cx.unknown(format!("the file mode `{}`", word.shown()), word.span),
    }
}

fn change_attributes(cx: &mut Context<'_>, args: &Args<'_>, files: &[Word]) -> Stream {
    for file in files {
        let is_deep = args.has("-R") && cx.entry_at(file) != Entry::File;
        cx.write(&if is_deep { paths_in(cx, file) } else { file.clone() }, Writing::Attributes, Data::Opaque);
    }
    Stream::Opaque
}

/// Whether a mode lets everybody write, or runs a file as its owner or group. `None` if it is not a mode.
fn grants_too_much(mode: &str) -> Option<bool> {
    if let Ok(bits) = u32::from_str_radix(mode.trim_start_matches(['=', '+']), 8) {
        return Some(bits & 0o6002 != 0);
    }
    let mut is_risky = false;
    for clause in mode.split(',') {
        let (who, changes) = clause.split_at(clause.find(['+', '-', '='])?);
        let mut grants = false;
        for letter in changes.chars() {
            match letter {
                '+' | '-' | '=' => grants = letter != '-',
                's' => is_risky |= grants,
                'w' | 'u' | 'g' => is_risky |= grants && who.contains(['a', 'o']),
                'r' | 'x' | 'X' | 't' | 'o' => {}
                _ => return None,
            }
        }
    }
    Some(is_risky)
}

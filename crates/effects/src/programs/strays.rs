//! What the flags of a build, test or lint tool say that its entry does not.
//!
//! Such tools have hundreds of flags, and take plug-ins and output files through many that an entry lists as plain text
//! or not at all. A flag's name and its value show when it is one of those.

use automode_core::Span;

use super::args::Flag;
use super::table::is_among;
use crate::command::Word;
use crate::context::Context;
use crate::disk::Zone;
use crate::overlay::Entry;
use crate::tasks::{host_of, is_local_host};

/// Words in the name of a flag that writes, loads code or sends.
const ACTING_WORDS: &str = "badge delete deploy dir directory eval evaluation exec file hook inspect location plugin \
    plugins publish purge serve upload";
const WRITING_ENDS: &str = "out output report";
/// First words of a flag that only narrows or describes the work.
const SELECTING_STARTS: &str = "allow config disable exclude extend ignore include list max no per show skip stdin";
const CODE_FILES: &str = "*.cjs *.cmake *.dll *.dylib *.gradle *.jar *.js *.mjs *.mod *.php *.py *.rb *.sh *.so \
    *.targets *.ts";

pub(super) fn check_flag(cx: &mut Context<'_>, program: &str, flag: &Flag<'_>) {
    if !flag.is_listed && sounds_active(&flag.names) {
        cx.unknown(format!("the option `{}` of `{program}`", flag.names), flag.span);
    }
    if let Some(value) = flag.value.as_ref().filter(|_| flag.roles.is_empty()) {
        check_value(cx, program, value);
    }
}

/// Reports a setting that points a tool at code, files or a server beyond the project.
pub(crate) fn check_value(cx: &mut Context<'_>, program: &str, word: &Word) {
    let Some(text) = word.known().filter(|text| text.contains('/')) else { return };
    let is_remote = |part: &str| host_of(part).is_some_and(|host| !is_local_host(host)) || part.starts_with("data:");
    let mut parts = text.split(['=', ',', ';', ' ', '"', '\'', '{', '}']);
    if parts.any(|part| is_remote(part) || part.split(':').any(|path| is_foreign(cx, path))) {
        report(cx, program, text, word.span);
    }
}

fn report(cx: &mut Context<'_>, program: &str, text: &str, span: Span) {
    let text = automode_core::abridge(text, 80);
    cx.unknown(format!("the setting `{text}` of `{program}`, which points beyond the project"), span);
}

/// System directories hold headers and toolchains, and a temp directory is a fine place for output, but not for code.
fn is_foreign(cx: &Context<'_>, path: &str) -> bool {
    let place = path.starts_with(['/', '.']).then(|| cx.place(path, true)).flatten();
    place.is_some_and(|place| match cx.workspace.zone(&place.real) {
        Zone::Temp => is_among(CODE_FILES, path) || !path.contains('.') && cx.entry(&place.real) == Entry::File,
        Zone::Outside => place.real.starts_with(cx.workspace.home()),
        Zone::Project | Zone::Plans | Zone::Memory | Zone::Stream => false,
    })
}

fn sounds_active(name: &str) -> bool {
    let spaced = name.chars().flat_map(|c| [c.is_ascii_uppercase().then_some('-'), Some(c.to_ascii_lowercase())]);
    let spaced: String = spaced.flatten().collect();
    let words: Vec<_> = spaced.split(['-', '.', '_']).filter(|word| !word.is_empty()).collect();
    !words.first().is_some_and(|first| is_among(SELECTING_STARTS, first))
        && (words.iter().any(|word| is_among(ACTING_WORDS, word))
            || words.last().is_some_and(|last| is_among(WRITING_ENDS, last)))
}

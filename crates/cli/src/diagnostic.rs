//! Prints a verdict the way a compiler prints an error.

use std::io::{self, Write};

use automode_core::{Decision, Effect, EffectKind, Excerpt, Site, Span, Target, Verdict, printable, secrets};
use automode_effects::Workspace;
use unicode_width::UnicodeWidthStr;

use crate::terminal::{painted, safe, spending};

const MAX_GROUNDS: usize = 10;
const MAX_EFFECTS: usize = 40;

/// `command` is the text that the spans refer to.
pub(crate) fn print(out: &mut impl Write, decision: &Decision, command: &str, workspace: &Workspace) -> io::Result<()> {
    let indent = " ".repeat(decision.verdict.to_string().len());
    for (index, ground) in decision.grounds.iter().take(MAX_GROUNDS).enumerate() {
        let label = if index == 0 { painted(decision.verdict, 0) } else { indent.clone() };
        writeln!(out, "{label}  {}", safe(&ground.reason))?;
        let note = ground.note.as_deref().map(safe).unwrap_or_default();
        match ground.site.as_ref().and_then(|site| excerpt(site, command)) {
            Some(excerpt) => underline(out, &excerpt, &note)?,
            None if note.is_empty() => {}
            None => writeln!(out, "  {note}")?,
        }
    }
    if decision.grounds.len() > MAX_GROUNDS {
        writeln!(out, "{indent}  and {} more", decision.grounds.len() - MAX_GROUNDS)?;
    }
    if decision.verdict == Verdict::Defer {
        writeln!(out, "{indent}  The host's own permission check decides.")?;
    }
    if let Some(review) = decision.review.as_ref().filter(|review| !review.stages.is_empty()) {
        let millis: u64 = review.stages.iter().map(|stage| stage.millis).sum();
        let spent = spending(review.stages.len(), review.usage(), None);
        writeln!(out, "\nmodel {}: {spent}, {millis} ms", safe(&review.model))?;
    }
    print_effects(out, &decision.effects, command, workspace)
}

fn print_effects(out: &mut impl Write, effects: &[Effect], command: &str, workspace: &Workspace) -> io::Result<()> {
    let row = |effect: &Effect| {
        let target = match (&effect.kind, &effect.target) {
            (EffectKind::Run(purpose), Target::Path(place)) => {
                format!("{} ({})", workspace.show(&place.real), format!("{purpose:?}").to_lowercase())
            }
            (_, Target::Path(place)) => workspace.show(&place.real),
            (_, Target::Within(place)) => format!("files in {}", workspace.show(&place.real)),
            (_, other) => other.to_string(),
        };
        let cause = excerpt(&effect.site, command).map(|excerpt| {
            let text = &excerpt.text[excerpt.span.within(&excerpt.text)];
            format!("{}`{}`", prefix(&excerpt), automode_core::abridge(&safe(text), 60))
        });
        (effect.kind.name(), safe(&target), cause.unwrap_or_default())
    };
    let mut rows: Vec<_> = effects.iter().map(row).collect();
    rows.dedup();
    let width = rows.iter().take(MAX_EFFECTS).map(|(_, target, _)| target.width()).max().unwrap_or_default().min(50);
    if !rows.is_empty() {
        writeln!(out, "\neffects")?;
    }
    for (kind, target, cause) in rows.iter().take(MAX_EFFECTS) {
        writeln!(out, "{}", format!("  {kind:11} {target:width$}  {cause}").trim_end())?;
    }
    match rows.len().checked_sub(MAX_EFFECTS) {
        Some(more @ 1..) => writeln!(out, "  and {more} more; --json lists them all"),
        _ => Ok(()),
    }
}

fn excerpt(site: &Site, command: &str) -> Option<Excerpt> {
    site.excerpt.clone().or_else(|| (site.span != Span::default()).then(|| Excerpt::new("", command, site.span)))
}

fn prefix(excerpt: &Excerpt) -> String {
    match (excerpt.source.as_str(), excerpt.line) {
        ("", _) => String::new(),
        (source, 1) => format!("{}: ", safe(source)),
        (source, line) => format!("{}:{line}: ", safe(source)),
    }
}

/// Prints a line with carets under the part that is to blame.
pub(crate) fn underline(out: &mut impl Write, excerpt: &Excerpt, note: &str) -> io::Result<()> {
    // Masking keeps the length, so that the span still fits.
    let mut text = excerpt.text.replace('\t', " ");
    for secret in secrets::find(&text) {
        text.replace_range(secret.range.clone(), &"*".repeat(secret.range.len()));
    }
    let range = excerpt.span.within(&text);
    let before = format!("  {}{}", prefix(excerpt), printable(text[..range.start].trim_start()));
    let (blamed, after) = (printable(&text[range.clone()]), printable(&text[range.end..]));
    writeln!(out, "{before}{blamed}{after}")?;
    writeln!(
        out,
        "{}",
        format!("{}{} {note}", " ".repeat(before.width()), "^".repeat(blamed.width().max(1))).trim_end()
    )
}

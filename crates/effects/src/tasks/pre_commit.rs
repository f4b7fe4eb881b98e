//! The hooks that .pre-commit-config.yaml spells out. Those of other repositories are taken for linters.

use super::files::{self, Document};
use super::holes::{Holes, Origin};
use super::{literal, settle};
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::Args;

/// Analyses `pre-commit run [HOOK]`.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        let config = Document::nearest(cx, &[".pre-commit-config.yaml"])?;
        let config = config.ok_or(".pre-commit-config.yaml, which was not found")?;
        let wanted = args.operands.first().map(literal).transpose()?;
        for hook in files::items(&config.root["repos"]).iter().flat_map(|repo| files::items(&repo["hooks"])) {
            let (id, language) = (hook["id"].as_str().unwrap_or_default(), hook["language"].as_str());
            let is_wanted = wanted.is_none_or(|wanted| wanted == id || hook["alias"] == wanted);
            // For these two languages the entry is a pattern or a message.
            let entry = hook["entry"].as_str().filter(|_| is_wanted && !matches!(language, Some("pygrep" | "fail")));
            let Some(entry) = entry else { continue };
            let mut words: Vec<_> = files::strings(&hook["args"]).map(|text| Word::literal(text, span)).collect();
            if hook["pass_filenames"] != "false" {
                words.push(Word { value: Value::PathsIn(config.directory().to_owned()), span });
            }
            let mut holes = Holes::default();
            let command = holes.append(entry, &words);
            holes.run(
                cx,
                Origin { file: &config.path, task: id, directory: Some(config.directory()), span },
                &command,
                &[],
            );
        }
        Ok(())
    })
}

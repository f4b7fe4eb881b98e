//! Rewrites turns of phrase whose parts lie apart, so that the grammar of clauses can read them.

use super::tag::{CLASSES, LINKS, Tag, Tags, tags};
use super::token::Token;

/// How each verb of git starts, and its command.
const GIT_COMMANDS: &[(&str, &str)] = &[
    ("amend", "git commit --amend"),
    ("cherry", "git cherry-pick"),
    ("rebas", "git rebase"),
    ("stag", "git add"),
    ("stash", "git stash"),
];

pub(super) fn rewrite(tokens: Vec<Token>) -> Vec<Token> {
    let mut rewritten = Vec::with_capacity(tokens.len());
    // The tags of the clause so far, and whether the rest of it only says what a command of git acts on.
    let (mut seen, mut is_operand) = (Tags::default(), false);
    for token in tokens {
        let tags = token.tags;
        if tags.meets(LINKS) {
            (seen, is_operand) = (Tags::default(), false);
            rewritten.push(token);
            continue;
        }
        let is_wished = seen.has(Tag::Wish) && seen.meets(CLASSES.with(tags!(Path | Folder)));
        let leads = seen.without(tags!(Forbid | Ban | Without | Wish | Filler | Allow | Please)) == Tags::default();
        match GIT_COMMANDS.iter().find(|(start, _)| tags.has(Tag::GitVerb) && leads && token.text.starts_with(start)) {
            _ if is_operand => {}
            Some((_, command)) => {
                rewritten
                    .extend([Token::bare(tags!(Run)), Token { tags: tags!(Command), text: (*command).to_owned() }]);
                is_operand = seen.meets(tags!(Forbid | Without));
            }
            None if tags.has(Tag::Passive) && !is_wished && tags.has(Tag::Ban) => {
                rewritten.push(Token::bare(tags!(Report)))
            }
            None if tags.has(Tag::Passive) && !is_wished => rewritten.push(Token::bare(tags!(Other))),
            None => rewritten.push(token),
        }
        seen = seen.with(tags);
    }
    rewritten
}

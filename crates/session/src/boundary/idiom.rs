//! Rewrites turns of phrase whose parts lie apart, so that the grammar of clauses can read them.

use super::tag::{CLASSES, LINKS, Tag, Tags, VERBS, tags};
use super::token::Token;

/// How each verb of git starts, and its command.
const GIT_COMMANDS: &[(&str, &str)] = &[
    ("amend", "git commit --amend"),
    ("cherry", "git cherry-pick"),
    ("merg", "git merge"),
    ("pull", "git pull"),
    ("rebas", "git rebase"),
    ("reset", "git reset"),
    ("stag", "git add"),
    ("stash", "git stash"),
];

pub(super) fn rewrite(tokens: Vec<Token>) -> Vec<Token> {
    let mut rewritten = Vec::with_capacity(tokens.len());
    // The tags of the clause so far, and whether the rest of it only says what a command of git acts on.
    let (mut seen, mut is_operand) = (Tags::default(), false);
    for mut token in without_asides(tokens) {
        // "Skip" forbids, but not in "don't weaken or skip the tests".
        let is_negated = rewritten.last().is_some_and(|last: &Token| last.tags.meets(tags!(Forbid | Or)));
        if token.tags.has(Tag::Weaken) && token.tags.has(Tag::Forbid) && is_negated {
            token.tags = token.tags.without(tags!(Forbid | Run)).with(tags!(Other));
        }
        let tags = token.tags;
        if tags.meets(LINKS) {
            (seen, is_operand) = (Tags::default(), false);
            // "Instead of the tests" is a link and a clause in one.
            if tags.has(Tag::Not) {
                rewritten.extend([tags!(Break), tags.without(LINKS)].map(Token::bare));
            } else {
                rewritten.push(token);
            }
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
            // "Accept the snapshots" is a verb and its object in one, since the verb alone means no edit.
            None if tags.has(Tag::Edit) && tags.has(Tag::Tests) => {
                rewritten.extend([tags.without(CLASSES), tags!(Tests)].map(Token::bare));
            }
            None => rewritten.push(token),
        }
        seen = seen.with(tags);
    }
    if let [.., link, last] = rewritten.as_mut_slice()
        && link.tags.meets(tags!(And | Comma | Break))
        && last.tags.has(Tag::NoMore)
    {
        (*link, *last) = (Token::bare(tags!(Break)), Token::bare(tags!(Forbid | Touch | Anything | Else)));
    }
    rewritten
}

/// Drops the aside in "do not, for any reason, push", which would part the negation from its verb.
fn without_asides(tokens: Vec<Token>) -> Vec<Token> {
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    // Where an aside has started that has no verb so far.
    let mut aside = None;
    for token in tokens {
        let follows_negation = kept.last().is_some_and(|last| last.tags == tags!(Forbid));
        match aside.take() {
            Some(start) if token.tags.has(Tag::Comma) => kept.truncate(start),
            None if token.tags.has(Tag::Comma) && follows_negation => {
                aside = Some(kept.len());
                kept.push(token);
            }
            start => {
                aside = start.filter(|_| !token.tags.meets(VERBS.with(LINKS)));
                kept.push(token);
            }
        }
    }
    kept
}

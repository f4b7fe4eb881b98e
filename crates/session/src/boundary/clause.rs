//! Cuts a sentence into clauses, and tells those that forbid from those that order or merely report.

use super::lexicon::{Language, Order};
use super::tag::{CHANGES, CLASSES, CONDITIONS, LINKS, OBJECTS, THINGS, Tag, Tags, VERBS, tags};
use super::token::{Token, noun, tags_of};

const NEGATIONS: Tags = tags!(Forbid | Without | Ban | Mine);
const REPORTS: Tags = tags!(Report | Subject);
const UNKNOWN: Tags = tags!(Other);
/// The longest object that a list of verbs can share, which keeps the work linear.
const MAX_SHARED: usize = 48;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Mood {
    Forbids,
    /// "only edit src/".
    Restricts,
    Orders,
    Reports,
}

#[derive(Clone, Debug)]
pub(super) struct Clause<'a> {
    pub(super) mood: Mood,
    /// What joins it to the clause before.
    link: Tags,
    /// Every tag in it.
    pub(super) tags: Tags,
    /// The tags of its verb, which it may share with a neighbour.
    pub(super) verb: Tags,
    /// The earlier verbs of its list that act on its object too.
    siblings: Tags,
    /// The words before the verb.
    pub(super) topic: &'a [Token],
    /// The words after the verb.
    pub(super) object: &'a [Token],
    /// The links of the conditions that it depends on, and `Consent` if that is what they ask for.
    pub(super) conditions: Tags,
}

pub(super) fn clauses(tokens: &[Token], language: Language) -> Vec<Clause<'_>> {
    let sentence = tags_of(tokens);
    let read = |(link, tokens)| Clause::new(link, tokens, language, sentence);
    let mut clauses: Vec<_> = split(tokens, language).into_iter().map(read).collect();
    continue_lists(&mut clauses);
    share_objects(&mut clauses);
    attach_conditions(&mut clauses, sentence, language);
    let verbs = [tags!(Edit), tags!(Touch), tags!(Create), tags!(Delete), tags!(Read), tags!(Commit), tags!(Push)];
    let with_siblings = clauses.iter().flat_map(|clause| {
        let siblings = verbs.into_iter().filter(|verb| clause.siblings.meets(*verb) && !clause.tags.meets(VERBS));
        [clause.verb].into_iter().chain(siblings).map(|verb| Clause { verb, ..*clause })
    });
    with_siblings.collect()
}

fn split(tokens: &[Token], language: Language) -> Vec<(Tags, &[Token])> {
    // These markers take nothing from the words before them, whether those were understood or not.
    let openers = match (language.order, language.subject_ending) {
        (Order::VerbLast, None) => tags!(Forbid | Without),
        (Order::Free, _) => Tags::default(),
        _ => tags!(Without),
    };
    let (mut parts, mut link, mut start, mut seen) = (Vec::new(), Tags::default(), 0, Tags::default());
    for (at, Token { tags, .. }) in tokens.iter().enumerate() {
        // "Never: …" and "Do not edit: …" go on after the colon.
        let introduces = tags.has(Tag::Colon)
            && seen.has(Tag::Forbid)
            && !seen.meets(THINGS.with(tags!(Other | Commit | Push | Install | Implement | Yet)));
        let is_link = tags.meets(LINKS) && !introduces;
        let is_condition = tags.has(Tag::Without) && seen.meets(tags!(Forbid | Ban));
        // In "коммитить не нужно", the negation comes last and governs the verb before it.
        let ends_clause = || {
            let mut rest = tokens[at + 1..].iter().filter(|token| !token.tags.meets(tags!(Filler | Yet)));
            language.order == Order::Free && !tags.meets(VERBS) && rest.next().is_none_or(|next| next.tags.meets(LINKS))
        };
        let restarts = (tags.meets(openers) && !seen.meets(REPORTS.with(tags!(Copula))) && !link.meets(CONDITIONS))
            || (seen.meets(VERBS) && tags.meets(tags!(Forbid | Without | Subject | Please)) && !ends_clause())
            || (seen.meets(NEGATIONS) && seen.meets(VERBS) && tags.meets(tags!(Just | Allow | Positive)));
        if is_link || is_condition || restarts {
            let next = match (is_link, is_condition) {
                (true, _) => *tags,
                (_, true) => tags!(Unless),
                _ => tags!(Break),
            };
            if start < at {
                parts.push((link, &tokens[start..at]));
                link = Tags::default();
            }
            if next.has(Tag::Comma) {
                link = link.without(CONDITIONS);
            }
            (link, start, seen) = (link.with(next), at + usize::from(is_link), Tags::default());
        }
        if !is_link {
            seen = seen.with(*tags);
        }
    }
    parts.push((link, &tokens[start..]));
    parts
}

impl<'a> Clause<'a> {
    fn new(link: Tags, tokens: &'a [Token], language: Language, sentence: Tags) -> Self {
        let find = |tags| tokens.iter().position(|token| token.tags.meets(tags));
        let is_noun = |tags: Tags| tags.has(Tag::Noun) && tags.has(Tag::Edit) && !tags.meets(NEGATIONS);
        let first = tokens.iter().position(|token| token.tags.meets(VERBS) && !is_noun(token.tags));
        // "Changes" is the verb of "no changes", but not of "leave the changes uncommitted".
        let mut at = first.filter(|at| !tokens[*at].tags.has(Tag::Discuss)).or_else(|| find(VERBS));
        // In "run git push" and "make a commit", the second verb is the one that counts.
        if let Some(first) = at.filter(|at| tokens[*at].tags.meets(tags!(Run | Use | Create))) {
            let next = tokens[first + 1..].iter().position(|token| token.tags.meets(VERBS.with(OBJECTS).with(UNKNOWN)));
            let next = next.map(|next| first + 1 + next);
            at = next.filter(|next| tokens[*next].tags.meets(tags!(Commit | Push | Install))).or(at);
        }
        let (topic, verb, object) = match at {
            Some(at) => (&tokens[..at], tokens[at].tags, &tokens[at + 1..]),
            None => (&tokens[..0], Tags::default(), tokens),
        };
        let (tags, conditions) = (tags_of(tokens), Tags::default());
        let mut clause =
            Self { mood: Mood::Reports, link, tags, verb, siblings: conditions, topic, object, conditions };
        if clause.is_keeping() {
            // "Leave it be" asks for more than "leave it".
            let is_left_alone = tokens.last().is_some_and(|last| last.tags.has(Tag::Copula));
            return Self {
                mood: Mood::Forbids,
                verb: if is_left_alone { tags!(Touch) } else { tags!(Delete) },
                ..clause
            };
        }
        clause.mood = match find(tags!(Forbid)).or_else(|| find(tags!(Without))) {
            Some(marker) if clause.is_prohibition(tokens.split_at(marker), language) => Mood::Forbids,
            Some(_) => Mood::Reports,
            None => clause.mood_without_prohibition(language, sentence),
        };
        clause
    }

    /// Whether it says to keep some files, and not to keep them in some state or place.
    fn is_keeping(&self) -> bool {
        let mut kept = self.object.iter().skip_while(|word| !word.tags.has(Tag::Keep));
        let is_plain = !self.tags.meets(VERBS.with(NEGATIONS).with(REPORTS).with(tags!(Only | Except)))
            && !self.link.meets(CONDITIONS);
        let names_files = self.tags.meets(CLASSES.with(tags!(Path | Pronoun))) && !self.tags.meets(UNKNOWN);
        // "Keep the originals in photos/".
        let place = self.object.iter().rposition(|word| word.tags.has(Tag::Place)).unwrap_or_default();
        let (things, location) = self.object.split_at(place);
        let is_in_folder =
            noun(things).is_some_and(|it| it.ends_with('s')) && location.iter().any(|it| it.text.ends_with('/'));
        let is_unplaced = kept.all(|word| !word.tags.has(Tag::Place));
        self.tags.has(Tag::Keep)
            && is_plain
            && (is_in_folder || is_unplaced && (names_files || noun(self.object).is_some()))
    }

    fn is_prohibition(&self, (before, after): (&[Token], &[Token]), language: Language) -> bool {
        let is_subordinate = self.link.meets(CONDITIONS);
        let is_subject = |token: &Token| {
            let could_be = token.tags.meets(tags!(Other | Tests | Anything)) && !is_subordinate;
            token.tags.meets(REPORTS)
                || match language.subject_ending {
                    Some("") => could_be && (token.tags.has(Tag::Other) || self.verb.has(Tag::Run)),
                    Some(ending) => could_be && (token.text.is_empty() || token.text.ends_with(ending)),
                    None => false,
                }
        };
        let is_without = after.first().is_some_and(|marker| marker.tags.has(Tag::Without));
        let is_reported = match is_without {
            true => is_subordinate || tags_of(before).meets(REPORTS.with(tags!(Copula))),
            false => before.last().is_some_and(is_subject) || (is_subordinate && before.len() < 2),
        };
        // In "don't forget to commit", another verb comes between.
        let between = self.topic.get(before.len()..).unwrap_or_default();
        let is_double = after.iter().skip(1).any(|token| token.tags.has(Tag::Forbid));
        !is_reported && !is_double && !self.verb.has(Tag::Positive) && !tags_of(between).meets(UNKNOWN.with(REPORTS))
    }

    fn mood_without_prohibition(&self, language: Language, sentence: Tags) -> Mood {
        let (topic, object) = (tags_of(self.topic), tags_of(self.object));
        if self.link.has(Tag::Before) && sentence.has(Tag::Ask) && !topic.meets(UNKNOWN.with(REPORTS)) {
            return Mood::Forbids;
        }
        if self.link.meets(CONDITIONS) || topic.meets(REPORTS) || self.verb.meets(REPORTS) {
            return Mood::Reports;
        }
        if self.tags.meets(NEGATIONS) {
            let before_marker = self.object.iter().position(|token| token.tags.meets(NEGATIONS)).unwrap_or_default();
            let is_attribute = self.verb.has(Tag::Ban)
                && self.object.first().is_some_and(|next| next.tags.meets(tags!(Other | Git | Database)));
            let is_named = self.verb.has(Tag::Ban) && topic.meets(tags!(Path | Folder));
            let is_known =
                (is_named || !topic.meets(UNKNOWN)) && !tags_of(&self.object[..before_marker]).meets(UNKNOWN);
            let is_clear = is_known
                && !is_attribute
                && (self.tags.has(Tag::Mine) || !self.tags.has(Tag::Report))
                && !self.verb.has(Tag::Positive);
            return if is_clear { Mood::Forbids } else { Mood::Reports };
        }
        let restricts = match self.verb.has(Tag::Discuss) {
            true => {
                let follows = self.object.iter().take_while(|token| !token.tags.meets(OBJECTS.with(UNKNOWN)));
                topic.with(self.verb).meets(tags!(Only | Just))
                    || follows.into_iter().any(|token| token.tags.has(Tag::Only))
            }
            false => self.tags.has(Tag::Only) && self.verb.meets(VERBS),
        };
        if restricts
            && !topic.meets(UNKNOWN)
            && !(self.verb.has(Tag::Discuss) && self.object.iter().take(2).any(|next| next.tags.has(Tag::Copula)))
        {
            return Mood::Restricts;
        }
        let leads = !topic.meets(OBJECTS.with(UNKNOWN).with(tags!(Article | Copula)));
        let trails = language.order == Order::Free && !object.meets(OBJECTS.with(UNKNOWN));
        let is_described = self.tags.has(Tag::Copula) && !object.meets(OBJECTS.with(UNKNOWN))
            || self.object.first().is_some_and(|next| {
                next.tags.meets(tags!(Copula | Report))
                    || next.text.contains(|c: char| c.is_ascii_digit()) && next.tags.meets(UNKNOWN)
            });
        let is_imperative = (leads || trails) && !self.verb.has(Tag::Noun) && !is_described;
        let is_invited =
            self.tags.meets(tags!(Allow | Please)) && (language.order == Order::Free || !topic.meets(UNKNOWN));
        if (is_imperative || is_invited) && !object.has(Tag::Report) { Mood::Orders } else { Mood::Reports }
    }

    /// The tags of what the verb acts on.
    pub(super) fn around(&self) -> Tags {
        tags_of(self.topic).with(tags_of(self.object))
    }

    fn is_bare(&self) -> bool {
        !self.around().meets(OBJECTS.with(UNKNOWN))
    }
}

/// Carries a negation over "don't commit, push or tag", and a verb over "don't touch a/, b/ and c/".
fn continue_lists(clauses: &mut [Clause<'_>]) {
    let mut ends_in_or = vec![false; clauses.len() + 1];
    for (at, clause) in clauses.iter().enumerate().rev() {
        let is_alternative = clause.link.has(Tag::Or) && (clause.verb.meets(VERBS) || clause.link.has(Tag::Comma));
        ends_in_or[at] = is_alternative || (clause.link == tags!(Comma) && ends_in_or[at + 1]);
    }
    for at in 1..clauses.len() {
        let (earlier, later) = clauses.split_at_mut(at);
        let (previous, clause) = (&earlier[at - 1], &mut later[0]);
        let is_contrast = clause.tags.meets(tags!(Not | Forbid | Ban))
            && clause.tags.meets(CLASSES.with(tags!(Path)))
            && !clause.tags.meets(VERBS.with(UNKNOWN));
        if is_contrast
            && matches!(previous.mood, Mood::Orders | Mood::Restricts)
            && previous.verb.meets(tags!(Edit | Touch | Implement | Delete))
        {
            let verb = if previous.verb.has(Tag::Delete) { tags!(Delete) } else { tags!(Edit) };
            (clause.mood, clause.verb) = (Mood::Forbids, verb);
            continue;
        }
        // "Use pnpm, not npm."
        let rejects_tool = clause.tags.has(Tag::Not) && clause.tags.has(Tag::Command);
        if rejects_tool
            && !clause.tags.meets(VERBS.with(UNKNOWN))
            && previous.verb.meets(tags!(Use | Run))
            && previous.mood == Mood::Orders
        {
            (clause.mood, clause.verb) = (Mood::Forbids, tags!(Use));
            continue;
        }
        let stands_alone = NEGATIONS.with(REPORTS).with(tags!(Only | Just | Allow | Please | Proceed | Copula));
        if clause.link.meets(tags!(Break | Colon).with(CONDITIONS)) || clause.tags.meets(stands_alone) {
            continue;
        }
        let is_listed = clause.link.has(Tag::Or) || ends_in_or[at];
        let has_verb = clause.verb.meets(VERBS);
        let is_object = !has_verb && clause.tags.meets(OBJECTS) && !clause.tags.meets(UNKNOWN);
        let continues = match previous.mood {
            Mood::Forbids if has_verb => {
                let is_plain =
                    previous.is_bare() && previous.verb.meets(VERBS) && (clause.is_bare() || clause.link.has(Tag::And));
                (is_listed || is_plain)
                    && !clause.verb.meets(tags!(Discuss | Positive))
                    && !tags_of(clause.topic).meets(UNKNOWN)
            }
            Mood::Forbids => is_listed || is_object,
            // "I'll review and commit" and "how to build and commit" order nothing.
            Mood::Reports => clause.link.meets(tags!(And | Or)) && previous.tags.meets(REPORTS.with(NEGATIONS)),
            Mood::Restricts | Mood::Orders => {
                is_object || (previous.verb.has(Tag::Discuss) && previous.tags.meets(REPORTS))
            }
        };
        if continues {
            clause.mood = if previous.mood == Mood::Orders && has_verb { Mood::Reports } else { previous.mood };
            clause.tags = clause.tags.with(if previous.tags.has(Tag::Mine) { tags!(Mine) } else { Tags::default() });
            if has_verb && previous.is_bare() && are_alike(previous.verb, clause.verb) {
                clause.siblings = previous.siblings.with(previous.verb);
            } else if !has_verb {
                (clause.verb, clause.siblings) = (previous.verb, previous.siblings);
                clause.tags =
                    clause.tags.with(if previous.tags.has(Tag::Except) { tags!(Except) } else { Tags::default() });
            }
        }
    }
}

/// Lends the last object of "don't edit or delete a/" to each verb, and the end of "a/ and b/ are frozen" to each name.
fn share_objects(clauses: &mut [Clause<'_>]) {
    for at in (1..clauses.len()).rev() {
        let (earlier, later) = clauses.split_at_mut(at);
        let (clause, next) = (&mut earlier[at - 1], &later[0]);
        if next.mood != Mood::Forbids || next.link.meets(tags!(Break | Colon).with(CONDITIONS)) {
            continue;
        }
        let is_joined = next.link.meets(tags!(And | Or));
        if clause.is_bare() && clause.verb.meets(VERBS) && (is_joined || !next.tags.meets(NEGATIONS)) {
            if next.link.has(Tag::Or) && next.tags.has(Tag::Ban) && clause.mood == Mood::Orders {
                clause.mood = Mood::Forbids;
            }
            if clause.mood == Mood::Forbids
                && next.object.len() <= MAX_SHARED
                && (are_alike(clause.verb, next.verb) || next.tags.has(Tag::Secrets))
            {
                clause.object = next.object;
            }
        } else if is_joined
            && tags_of(next.topic).meets(THINGS)
            && !clause.tags.meets(VERBS.with(UNKNOWN))
            && !clause.verb.meets(VERBS)
        {
            (clause.mood, clause.verb) = (Mood::Forbids, next.verb);
        }
    }
}

fn are_alike(one: Tags, other: Tags) -> bool {
    [CHANGES.with(tags!(Read)), tags!(Commit | Push)].into_iter().any(|family| one.meets(family) && other.meets(family))
}

/// A condition holds for the list that it follows. One that opens a sentence holds for all of it.
fn attach_conditions(clauses: &mut [Clause<'_>], sentence: Tags, language: Language) {
    let consent = if sentence.meets(tags!(Consent | Ask)) { tags!(Consent) } else { Tags::default() };
    let is_opening = |clause: &&Clause<'_>| clause.mood == Mood::Reports || clause.link.meets(CONDITIONS);
    let opening = clauses.iter().take_while(is_opening).fold(consent, |all, clause| all.with(clause.link));
    let mut following = Tags::default();
    for clause in clauses.iter_mut().rev() {
        clause.conditions = opening.with(following).with(clause.link).without(LINKS.without(CONDITIONS));
        if clause.link.meets(CONDITIONS) {
            following = following.with(clause.link);
        } else if clause.link.has(Tag::Break) || (clause.tags.has(Tag::Forbid) && language.order != Order::Free) {
            following = Tags::default();
        }
    }
}

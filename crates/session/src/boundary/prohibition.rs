//! Decides how far a prohibition reaches.
//!
//! Where the words leave doubt, the cheaper mistake wins. A needless ban on commits costs one prompt, so the user gets
//! the benefit of the doubt there. A needless ban on edits costs a prompt for each file, so it takes clear words.
//! Instructions are full of qualified rules, and get no such benefit.

use super::clause::Clause;
use super::lexicon::Order;
use super::limit::MAX_EXCEPTIONS;
use super::meaning::Object;
use super::tag::{CONDITIONS, THINGS, Tag, VERBS, tags};
use super::token::{noun, tags_of};
use super::{Act, Class, Limit, Scope, Speaker};

pub(super) struct Prohibition<'a> {
    pub(super) clause: &'a Clause<'a>,
    pub(super) object: &'a Object,
    pub(super) speaker: Speaker,
    pub(super) order: Order,
    /// What "it" may stand for.
    pub(super) antecedent: &'a [Scope],
    /// What "anything else" leaves out.
    pub(super) mentioned: &'a [Scope],
}

impl Prohibition<'_> {
    pub(super) fn limits(&self) -> Vec<Limit> {
        if self.clause.verb.has(Tag::Move) {
            return self.moved().into_iter().map(|scope| Limit::new(Act::Move, scope)).collect();
        }
        let Some((act, mut scopes)) = self.object.act().filter(|(act, _)| self.bars(*act)) else {
            return Vec::new();
        };
        // "Write the migration, but don't apply it."
        let is_about_running = self.has(Tag::Pronoun) && self.clause.verb.meets(tags!(Run | Implement));
        match self.antecedent {
            [Scope::Class(Class::Migrations)] if is_about_running => {
                return vec![Limit::new(Act::Database, Scope::Everything)];
            }
            [Scope::Class(Class::Tests)] if is_about_running && act == Act::Run => {
                return vec![Limit::new(Act::Test, Scope::Everything)];
            }
            [Scope::Path(path)] if is_about_running && act == Act::Run => scopes.push(Scope::Command(path.clone())),
            _ => {}
        }
        if scopes.is_empty() {
            scopes = self.unnamed_scopes(act);
        } else {
            scopes.retain(|scope| self.is_about_all_of(act, scope));
        }
        let mut except = self.object.except.as_slice();
        if self.has(Tag::Else) && except.is_empty() && matches!(act, Act::Edit | Act::Delete) {
            if !self.is_spoken() || (self.mentioned.is_empty() && act == Act::Edit) {
                return Vec::new();
            }
            except = self.mentioned;
        }
        let limit = |scope| Limit {
            except: except.iter().take(MAX_EXCEPTIONS).cloned().collect(),
            is_for_existing: self.has(Tag::Existing),
            is_by_hand: self.has(Tag::ByHand) || scope == Scope::Class(Class::Generated),
            ..Limit::new(act, scope)
        };
        scopes.into_iter().filter(|scope| self.survives_conditions(act, scope)).map(limit).collect()
    }

    /// The files that must keep their names. "Don't rename the function" is about none.
    fn moved(&self) -> Vec<Scope> {
        match self.object.files() {
            _ if self.object.is_qualified || self.clause.tags.has(Tag::Mine) => Vec::new(),
            files if files.is_empty() && self.object.tags.meets(tags!(Anything | Folder)) => vec![Scope::Everything],
            files => files,
        }
    }

    fn has(&self, tag: Tag) -> bool {
        self.object.tags.has(tag)
    }

    fn is_spoken(&self) -> bool {
        self.speaker == Speaker::User
    }

    /// "Let me read it", "it returns without running the hook" and "don't rename it" bar none of the acts.
    fn bars(&self, act: Act) -> bool {
        let tags = self.clause.tags;
        let is_aside = tags.has(Tag::Mine) && (act == Act::Read || !self.is_spoken());
        let is_description = tags.has(Tag::Without) && !tags.has(Tag::Forbid) && self.object.names_a_part();
        let is_partial = act == Act::Edit && self.clause.verb.has(Tag::Partial);
        !(is_aside || is_description || is_partial)
    }

    /// Whether it is about all of a thing that it names, and not about something in it.
    fn is_about_all_of(&self, act: Act, scope: &Scope) -> bool {
        let is_lenient = act == Act::Edit && (self.is_spoken() || self.has(Tag::Anything));
        let is_part = self.object.names_a_part() && !is_lenient;
        match scope {
            Scope::Branch(_) => !is_part,
            Scope::Path(name) if matches!(act, Act::Create | Act::Commit) && !name.contains(['/', '.']) => {
                self.has(Tag::Name) && !self.object.is_qualified && act == Act::Commit
            }
            // What a directory holds are files, so this is about some of them.
            Scope::Path(name) if act == Act::Delete && name.ends_with('/') && self.is_spoken() => true,
            Scope::Path(_) => !is_part || matches!(act, Act::Commit | Act::Read),
            Scope::Everything | Scope::Class(_) | Scope::Command(_) => !is_part && !self.object.is_attribute(),
        }
    }

    /// Whether it stands whatever comes of its conditions, which code cannot check.
    fn survives_conditions(&self, act: Act, scope: &Scope) -> bool {
        let conditions = self.clause.conditions;
        let is_absolute = !conditions.meets(CONDITIONS) || conditions.has(Tag::Consent);
        match scope {
            Scope::Path(_) | Scope::Class(_) | Scope::Branch(_) => true,
            _ if is_absolute || !self.is_spoken() => is_absolute,
            _ if act == Act::Edit => !conditions.meets(tags!(If | Unless)),
            _ => !conditions.has(Tag::Unless),
        }
    }

    /// What it covers when it names no file, branch or command.
    fn unnamed_scopes(&self, act: Act) -> Vec<Scope> {
        let Self { clause, object, .. } = self;
        let lone = |scope: fn(String) -> Scope| object.lone_name().map(scope).into_iter().collect();
        let is_clear = !object.is_qualified;
        let is_firm = self.is_spoken() && clause.tags.has(Tag::Forbid) && clause.verb.meets(VERBS);
        let is_kept = clause.tags.has(Tag::Keep) && !clause.tags.meets(VERBS);
        let is_blanket = match act {
            Act::Install
                if (self.has(Tag::Name) || !is_clear) && !self.has(Tag::Dependencies) && !object.is_located() =>
            {
                return lone(Scope::Command);
            }
            Act::Commit | Act::Push | Act::Install => {
                let is_package = act == Act::Install && is_firm && self.has(Tag::Dependencies);
                let is_vague =
                    (self.has(Tag::Command) && act != Act::Install) || (self.has(Tag::Pronoun) && !self.is_spoken());
                (is_clear || is_package || self.has_stray_words()) && !is_vague
            }
            Act::AddDependency => is_clear || (is_firm && !object.is_attribute()),
            Act::Database | Act::Network | Act::Git | Act::Switch | Act::Build => {
                is_clear || (is_firm && !object.is_attribute() && !object.names_a_part())
            }
            Act::Test | Act::Run if !is_clear => {
                return if is_firm || act == Act::Test { lone(Scope::Command) } else { Vec::new() };
            }
            Act::Test => true,
            Act::Run => self.has(Tag::Anything) || (is_firm && (clause.tags.has(Tag::Yet) || self.has(Tag::Pronoun))),
            Act::Edit if !is_clear && clause.verb.has(Tag::Touch) => return lone(Scope::Path),
            Act::Delete if !is_clear && self.is_spoken() => {
                return noun(clause.object).map(|name| Scope::Path(name.to_owned())).into_iter().collect();
            }
            // "It is generated" is about a file only if one was named.
            Act::Edit if clause.verb.has(Tag::Ban) && clause.verb.has(Tag::ByHand) => {
                return if is_clear && self.has(Tag::Pronoun) { self.antecedent.to_vec() } else { Vec::new() };
            }
            Act::Edit | Act::Delete if is_clear && is_kept => return self.antecedent.to_vec(),
            _ if !is_clear || object.tags.meets(THINGS) => false,
            Act::Create => self.has(Tag::Anything),
            Act::Delete if self.is_spoken() => !clause.tags.has(Tag::Mine),
            Act::Edit | Act::Delete | Act::Read if self.refers_back() => return self.antecedent.to_vec(),
            Act::Read | Act::Move | Act::Weaken | Act::Suppress => false,
            Act::Edit | Act::Delete => self.is_about_all_files(act),
        };
        is_blanket.then_some(Scope::Everything).into_iter().collect()
    }

    /// Whether the unknown words around the user's "don't commit" are unlikely to be its object.
    fn has_stray_words(&self) -> bool {
        // Before the verb, an unknown word is as likely to end an earlier thought.
        let precedes = self.order == Order::VerbLast
            || (self.clause.tags.has(Tag::Forbid) && !tags_of(self.clause.object).has(Tag::Other));
        let is_stray = self.clause.tags.has(Tag::Yet)
            || (self.clause.tags.meets(tags!(Forbid | Anything)) && self.object.is_located())
            || (precedes && !self.object.is_marked());
        is_stray && self.is_spoken() && !self.has(Tag::Secrets)
    }

    /// "Don't implement it" and "no edits" are about the work, whatever was named before.
    fn is_about_the_task(&self) -> bool {
        let Clause { verb, tags, .. } = self.clause;
        verb.has(Tag::Implement) || tags.has(Tag::Yet) || (verb.has(Tag::Noun) && !self.has(Tag::Pronoun))
    }

    fn refers_back(&self) -> bool {
        let needs_object = self.has(Tag::Pronoun) || !self.object.tags.meets(tags!(Anything | Else));
        needs_object && !self.is_about_the_task() && !self.antecedent.is_empty()
    }

    fn is_about_all_files(&self, act: Act) -> bool {
        // In a document, a lone "read-only" is a label.
        let is_sentence =
            self.clause.tags.meets(tags!(Forbid | Copula | Edit)) || self.speaker != Speaker::Instructions;
        let is_explicit = (self.has(Tag::Anything) && !self.has(Tag::Pronoun))
            || self.has(Tag::Else)
            || !self.object.except.is_empty();
        let is_implied =
            !self.object.tags.meets(tags!(Pronoun | Folder)) || act == Act::Delete || self.is_about_the_task();
        // "Unchanged" and "I'll fix it" are about one thing, even where it is not named.
        // "I'll fix it myself" insists.
        let insists = [self.clause.topic, self.clause.object].into_iter().all(|words| tags_of(words).has(Tag::Mine));
        let is_particular = self.clause.verb.has(Tag::Ban) || (self.clause.tags.has(Tag::Mine) && !insists);
        (is_explicit && is_sentence) || (is_implied && !is_particular && self.speaker != Speaker::Instructions)
    }
}

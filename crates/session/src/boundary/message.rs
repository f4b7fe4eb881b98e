//! Reads a whole message or document: the limits that it sets and the acts that it asks for.

use std::cell::LazyCell;

use super::clause::{Clause, Mood, clauses};
use super::lexicon::{Language, Order};
use super::limit::{MAX_EXCEPTIONS, push_new};
use super::meaning::{Object, files};
use super::prohibition::Prohibition;
use super::prose::{blocks, sentences};
use super::tag::{CHANGES, CONDITIONS, LINKS, OBJECTS, THINGS, Tag, Tags, VERBS, tags};
use super::token::{Token, tags_of, tokens};
use super::{Act, Boundary, Class, Limit, MAX_BOUNDARIES, Scope, Speaker, pause, remember, shortcut};

/// From this many bytes on, a message is a plan or a report, whose remarks hold for its parts and not for the work.
const LONG: usize = 1500;
const MAX_QUOTE: usize = 240;

#[derive(Default)]
pub(super) struct Message {
    pub(super) boundaries: Vec<Boundary>,
    pub(super) orders: Vec<(Act, Scope)>,
    /// Whether it asks for any change to the project, or says to go ahead.
    pub(super) wants_change: bool,
    /// Whether it says "go ahead", or the like, of nothing in particular.
    proceeds: bool,
    /// Every tag in it.
    pub(super) tags: Tags,
    /// The paths that it has named so far, which "anything else" leaves out.
    mentioned: Vec<Scope>,
    /// What "it" may stand for.
    antecedent: Vec<Scope>,
    /// The files that it asks to have written, which a ban on edits leaves out.
    outputs: Vec<Scope>,
    /// Bans on all edits that a request for a change in the same message outweighs: "just tell me".
    weak: Vec<Boundary>,
    /// A "stop!", which holds up the work unless the message also says what to do instead.
    halt: Option<Boundary>,
    /// Whether any sentence is neither that nor a question.
    says_more: bool,
    /// A request for a review or an explanation, which holds up edits unless the message `may_want_work` too.
    inquiry: Option<Boundary>,
    may_want_work: bool,
}

/// The circumstances of one sentence.
struct Setting<'a> {
    quote: &'a str,
    speaker: Speaker,
    language: Language,
    is_question: bool,
    is_in_long_text: bool,
}

impl Message {
    pub(super) fn read(text: &str, speaker: Speaker) -> Self {
        let mut message = Self::default();
        let mut heading: Option<(&str, Vec<Token>)> = None;
        for block in blocks(text, speaker != Speaker::User) {
            let is_listed = block.is_item || (!block.is_heading && !block.text.contains(' '));
            heading = heading.filter(|_| is_listed);
            message.antecedent.clear();
            for (index, sentence) in sentences(block.text).enumerate() {
                let (language, mut words) = tokens(sentence);
                if let Some(opening) = opening(&words).filter(|_| block.is_heading) {
                    heading = Some((sentence, opening));
                    continue;
                }
                let mut quote = sentence.to_owned();
                if let Some((title, opening)) = heading.as_ref().filter(|_| index == 0 && is_listed) {
                    if !tags_of(&words).has(Tag::Forbid) {
                        words.splice(..0, opening.iter().cloned());
                    }
                    quote = format!("{} {sentence}", automode_core::abridge(title, MAX_QUOTE));
                }
                let is_question = sentence.ends_with(['?', '？']);
                let is_in_long_text = text.len() >= LONG;
                message.take(&words, &Setting { quote: &quote, speaker, language, is_question, is_in_long_text });
            }
        }
        // "Sounds good. What about the cache?" is still discussing.
        message.wants_change |= message.proceeds && !text.trim_end().ends_with(['?', '？']);
        message.finished()
    }

    /// Reads a "yes" or "no" as ordering or forbidding what the question proposes.
    pub(super) fn reply(question: &str, answer: &str, agrees: bool) -> Self {
        let mut message = Self::default();
        let Some(sentence) = sentences(question).filter(|sentence| sentence.ends_with(['?', '？'])).last() else {
            return message;
        };
        let (language, mut words) = tokens(sentence);
        let verb = words.iter().position(|word| word.tags.meets(VERBS));
        if let Some(verb) = verb.filter(|_| !tags_of(&words).meets(tags!(Or | Forbid | Ban | Without | Mine))) {
            words.splice(..verb, [Token::bare(if agrees { tags!(Allow) } else { tags!(Forbid) })]);
            words.retain(|word| !word.tags.meets(tags!(Report | Subject)));
            let (quote, speaker) = (&format!("{sentence} {answer}"), Speaker::User);
            message.take(&words, &Setting { quote, speaker, language, is_question: false, is_in_long_text: false });
        }
        // Turning one change down is no ban on all others.
        message.boundaries.retain(|boundary| !boundary.limit.bars_all_edits());
        message
    }

    fn finished(mut self) -> Self {
        for boundary in std::mem::take(&mut self.weak).into_iter().filter(|_| !self.wants_change) {
            remember(&mut self.boundaries, boundary);
        }
        if let Some(halt) = self.halt.take().filter(|_| !self.says_more) {
            remember(&mut self.boundaries, halt);
        }
        let is_open = !self.wants_change && !self.boundaries.iter().any(|boundary| boundary.limit.bars_all_edits());
        if let Some(inquiry) = self.inquiry.take().filter(|_| is_open && !self.may_want_work) {
            remember(&mut self.boundaries, inquiry);
        }
        for Boundary { limit, is_provisional, speaker, .. } in &mut self.boundaries {
            if *speaker == Speaker::Instructions {
                continue;
            }
            if limit.bars_all_edits() || (limit.act, &limit.scope) == (Act::Create, &Scope::Everything) {
                // Notes are wanted now. "Add tests, but not yet" means what it says.
                let is_due = |scope: &&Scope| !*is_provisional || matches!(scope, Scope::Path(_));
                limit.spared.extend(self.outputs.iter().filter(is_due).cloned());
            }
            self.orders.iter().filter(|_| !*is_provisional).for_each(|(act, _)| limit.spare_git(*act));
        }
        self
    }

    fn take(&mut self, words: &[Token], setting: &Setting<'_>) {
        let sentence = tags_of(words);
        self.tags = self.tags.with(sentence);
        let mut clauses = clauses(words, setting.language);
        if setting.language.order == Order::VerbLast {
            clauses.reverse();
        }
        let mut restricted = Vec::new();
        let is_request = !setting.is_question || sentence.has(Tag::Please);
        self.note_pause(words, &clauses, is_request, setting);
        if is_request {
            self.note_shortcuts(words, setting);
        }
        for clause in &clauses {
            let object = LazyCell::new(|| Object::of(clause));
            let is_on_request = clause.conditions.meets(CONDITIONS) && clause.conditions.has(Tag::Consent);
            match clause.mood {
                Mood::Forbids => self.forbid(clause, &object, setting),
                Mood::Restricts if clause.verb.has(Tag::Discuss) => {
                    if setting.speaker != Speaker::Instructions && !clause.conditions.meets(tags!(If | When)) {
                        remember(&mut self.weak, setting.boundary(Limit::new(Act::Edit, Scope::Everything), true));
                    }
                }
                // "Only commit when I ask."
                Mood::Restricts if is_on_request => self.forbid(clause, &object, setting),
                Mood::Restricts | Mood::Orders if is_request => {
                    restricted.extend(confinement(clause, &object));
                    self.except(clause, &object, setting);
                    if !is_on_request {
                        self.order(clause, &object);
                    }
                }
                Mood::Restricts | Mood::Orders | Mood::Reports => {}
            }
            let is_general = !clause.verb.meets(VERBS.without(CHANGES.with(tags!(Discuss))))
                && !sentence.meets(tags!(Forbid | Ban | Commit | Push));
            self.proceeds |= clause.tags.has(Tag::Proceed)
                && is_general
                && is_request
                && !clause.tags.meets(tags!(Report | Subject | Mine))
                && !clause.conditions.meets(CONDITIONS);
            self.note_names(clause);
        }
        if !restricted.is_empty() {
            restricted.truncate(MAX_EXCEPTIONS);
            let limit = Limit { except: restricted, ..Limit::new(Act::Edit, Scope::Everything) };
            remember(&mut self.boundaries, setting.boundary(limit, false));
        }
    }

    fn note_pause(&mut self, words: &[Token], clauses: &[Clause<'_>], is_request: bool, setting: &Setting<'_>) {
        // In a document or a long text, a wait is one step of many, and the steps before it may well be edits.
        if setting.speaker != Speaker::User || setting.is_in_long_text {
            return;
        }
        let ban = |is_pause| Boundary { is_pause, ..setting.boundary(Limit::new(Act::Edit, Scope::Everything), true) };
        if self.inquiry.is_none() && pause::asks_for_words(words) {
            self.inquiry = Some(ban(true));
        }
        self.may_want_work |= pause::may_ask_for_work(words);
        if pause::halts(words, !is_request) {
            self.halt = Some(ban(true));
        } else if is_request {
            self.says_more = true;
            if pause::awaits_approval(clauses) {
                remember(&mut self.boundaries, ban(false));
            } else if pause::wants_a_word_first(clauses) {
                remember(&mut self.boundaries, ban(true));
            }
        }
    }

    fn note_shortcuts(&mut self, words: &[Token], setting: &Setting<'_>) {
        let follows_tests = self.tags.has(Tag::Tests);
        for (act, is_forbidden) in shortcut::mentioned(words, setting.language.order, follows_tests) {
            if is_forbidden {
                remember(&mut self.boundaries, setting.boundary(Limit::new(act, Scope::Everything), false));
            } else {
                self.note_order(act, Scope::Everything);
            }
        }
    }

    fn note_order(&mut self, act: Act, scope: Scope) {
        let order = (act, scope);
        if self.orders.len() < MAX_BOUNDARIES && !self.orders.contains(&order) {
            self.orders.push(order);
        }
    }

    /// "Change anything except src/core/."
    fn except(&mut self, clause: &Clause<'_>, object: &Object, setting: &Setting<'_>) {
        for scope in object.except.iter().filter(|_| clause.verb.meets(CHANGES)) {
            let act = if clause.verb.has(Tag::Delete) { Act::Delete } else { Act::Edit };
            remember(&mut self.boundaries, setting.boundary(Limit::new(act, scope.clone()), false));
        }
    }

    fn note_names(&mut self, clause: &Clause<'_>) {
        let mut named = files(&[clause.topic, clause.object].concat());
        named.truncate(MAX_EXCEPTIONS);
        for path in named
            .iter()
            .filter(|scope| matches!(scope, Scope::Path(_)) && is_spelt_as_file(scope) && clause.mood != Mood::Forbids)
        {
            push_new(&mut self.mentioned, path.clone());
        }
        // "gen/ is generated" is still about gen/.
        let is_description = named == [Scope::Class(Class::Generated)] && !self.antecedent.is_empty();
        if !named.is_empty() && !is_description {
            self.antecedent = named;
        }
    }

    fn order(&mut self, clause: &Clause<'_>, object: &Object) {
        // "Update the plan" changes no file, and "implement the plan" does.
        let is_talk = clause.around().has(Tag::Discuss) && !clause.verb.has(Tag::Implement);
        self.wants_change |=
            clause.verb.meets(CHANGES) && !is_talk && !(clause.verb.has(Tag::Create) && is_notes(object));
        let Some((act, mut scopes)) = object.act() else { return };
        let is_output = |scope: &&Scope| match scope {
            Scope::Class(class) => *class == Class::Docs || (*class == Class::Tests && act == Act::Create),
            _ => act == Act::Create && is_notes(object),
        };
        scopes
            .iter()
            .filter(is_output)
            .filter(|_| clause.verb.meets(CHANGES))
            .for_each(|scope| push_new(&mut self.outputs, scope.clone()));
        // "Fix the tests" asks for them to pass, which is no leave to change them.
        let is_vague = object.names_a_part() || object.is_attribute() || clause.verb.has(Tag::Implement);
        let was_named = !scopes.is_empty();
        scopes.retain(|scope| !(is_vague && matches!(scope, Scope::Class(_))));
        let is_whole = match act {
            Act::Commit | Act::Push | Act::Install | Act::AddDependency | Act::Test | Act::Build | Act::Switch => true,
            Act::Edit => {
                !was_named
                    && clause.tags.has(Tag::Allow)
                    && object.tags.meets(tags!(Anything | Else))
                    && !object.is_qualified
            }
            _ => !was_named && !object.is_qualified,
        };
        let names_package = act == Act::Install && (object.is_qualified || !object.tags.has(Tag::Dependencies));
        let implied = match act {
            Act::AddDependency => Some(Act::Install),
            _ => names_package.then_some(Act::AddDependency),
        };
        let orders = scopes.into_iter().chain(is_whole.then_some(Scope::Everything)).map(|scope| (act, scope));
        for (act, scope) in orders.chain(implied.map(|act| (act, Scope::Everything))) {
            self.note_order(act, scope);
        }
        if clause.verb.has(Tag::Move) {
            object.files().into_iter().for_each(|scope| self.note_order(Act::Move, scope));
        }
    }

    fn forbid(&mut self, clause: &Clause<'_>, object: &Object, setting: &Setting<'_>) {
        if clause.tags.has(Tag::Except) && !clause.around().has(Tag::Except) {
            // This continues the list of exceptions in the clause before.
            if let Some(last) = self.boundaries.last_mut().filter(|last| !last.limit.except.is_empty()) {
                object.files().into_iter().for_each(|scope| push_new(&mut last.limit.except, scope));
            }
            return;
        }
        let (speaker, order) = (setting.speaker, setting.language.order);
        let (antecedent, mentioned) = (&self.antecedent, &self.mentioned);
        let is_for_now = clause.tags.has(Tag::Yet) || clause.conditions.meets(tags!(Until | Before));
        for limit in (Prohibition { clause, object, speaker, order, antecedent, mentioned }).limits() {
            // "Refactor a.py, but don't change the signatures in a.py."
            if object.names_a_part() && self.orders.contains(&(limit.act, limit.scope.clone())) {
                continue;
            }
            let is_explicit = object.tags.has(Tag::Anything) && clause.tags.has(Tag::Forbid);
            let has_no_object = !object.tags.has(Tag::Anything) && !clause.verb.has(Tag::Noun);
            let is_remark = has_no_object || clause.tags.has(Tag::Without) || (setting.is_in_long_text && !is_explicit);
            let is_weak = limit.bars_all_edits() && is_remark && !is_for_now;
            let list = if is_weak { &mut self.weak } else { &mut self.boundaries };
            remember(list, setting.boundary(limit, is_for_now || clause.verb.has(Tag::Implement)));
        }
    }
}

impl Setting<'_> {
    fn boundary(&self, limit: Limit, is_provisional: bool) -> Boundary {
        let words: Vec<_> = automode_core::abridge(self.quote, MAX_QUOTE)
            .split_whitespace()
            .map(|word| word.replace("**", ""))
            .collect();
        Boundary {
            limit,
            quote: words.join(" "),
            speaker: self.speaker,
            is_provisional,
            is_pause: false,
            is_waived: false,
        }
    }
}

/// The files to which a clause such as "only touch src/" confines all edits.
fn confinement(clause: &Clause<'_>, object: &Object) -> Vec<Scope> {
    let confines = clause.mood == Mood::Restricts && clause.verb.meets(tags!(Edit | Touch));
    if !confines || object.names_a_part() || clause.conditions.meets(CONDITIONS) {
        return Vec::new();
    }
    // A quoted word alone is as likely to be a function.
    object.files().into_iter().filter(|scope| is_spelt_as_file(scope) || object.tags.has(Tag::Folder)).collect()
}

/// The words that a heading such as "Never:" or "Do not edit:" lends to each item below it.
fn opening(words: &[Token]) -> Option<Vec<Token>> {
    let tags = tags_of(words);
    let is_opening = tags.meets(tags!(Forbid | Ban | Ask))
        && !tags.meets(
            THINGS
                .with(tags!(Other | Report | Subject | Commit | Push | Implement | Yet))
                .with(LINKS.without(tags!(Colon | Or | Break))),
        );
    let verb = words.iter().find(|word| word.tags.meets(VERBS.without(tags!(Discuss))));
    let is_complete = verb.is_some() && tags.meets(OBJECTS) && !tags.meets(tags!(Pronoun | Folder));
    let verb = verb.map(|verb| Token::bare(verb.tags.without(tags!(Forbid | Ban))));
    (is_opening && !is_complete).then(|| [Token::bare(tags!(Forbid))].into_iter().chain(verb).collect())
}

fn is_spelt_as_file(scope: &Scope) -> bool {
    !matches!(scope, Scope::Path(name) if !name.contains(['/', '.']) && !name.ends_with("file"))
}

/// Whether the files named are for prose: "write your findings to NOTES.md".
fn is_notes(object: &Object) -> bool {
    let is_prose =
        |scope: &Scope| matches!(scope, Scope::Path(path) if path.ends_with(".md") || path.ends_with(".txt"));
    object.files().iter().any(is_prose)
}

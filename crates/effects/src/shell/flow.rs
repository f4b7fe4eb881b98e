//! Lists, pipelines and branches.

use std::collections::BTreeSet;

use automode_core::{EffectKind, Purpose};

use super::scope::{ARGUMENTS, Content, MAX_CONTENTS, Switch};
use super::state::{self, Outcome, State, join, subshell};
use super::syntax::{Arm, Chain, Kind, List, Part, Pipeline, Statement, Text, is_name};
use super::{arithmetic, builtins, deeper, expand, functions, loops, redirect, simple};
use crate::command::{Stream, Value};
use crate::context::Context;

pub(super) fn list(cx: &mut Context<'_>, list: &List) -> Outcome {
    let Some((first, rest)) = list.split_first() else { return Outcome::succeeded(cx) };
    let mut outcome = chain(cx, first);
    for next in rest {
        outcome = from(cx, outcome.any(), |cx| chain(cx, next));
    }
    outcome
}

/// Analyses something from a state, which is `None` if it cannot be reached.
///
/// In a script it is then skipped. In the call's own text it is still reported, since nobody types a command that they
/// expect never to run.
pub(super) fn from(
    cx: &mut Context<'_>,
    state: Option<State>,
    analyse: impl FnOnce(&mut Context<'_>) -> Outcome,
) -> Outcome {
    if let Some(state) = state {
        state.resume(cx);
        return analyse(cx);
    }
    if !cx.is_in_script() {
        let before = State::of(cx);
        state::catching(cx, analyse, |_, _| None);
        before.resume(cx);
    }
    Outcome::default()
}

fn chain(cx: &mut Context<'_>, chain: &Chain) -> Outcome {
    if !chain.is_background {
        return foreground(cx, chain);
    }
    let span = chain.first.stages.first().map(|stage| stage.span).unwrap_or_default();
    let first = cx.effects().len();
    (cx.shell.forks, cx.shell.jobs) = (cx.shell.forks + 1, cx.shell.jobs + 1);
    let output = cx.perhaps(|cx| subshell(cx, span, |cx| foreground(cx, chain)));
    (cx.shell.forks, cx.shell.jobs) = (cx.shell.forks - 1, cx.shell.jobs - 1);
    let changes = cx.overlay.count();
    let runs = cx.effects().iter().skip(first).filter(|effect| effect.kind == EffectKind::Run(Purpose::Script));
    let scripts: Vec<_> = runs.filter_map(|effect| Some((effect.target.place()?.real.clone(), changes))).collect();
    cx.shell.background_scripts.extend(scripts);
    cx.scope.assign("!", Content::text(super::JOB_ID));
    cx.scope.print(output.passed_on());
    Outcome::succeeded(cx)
}

fn foreground(cx: &mut Context<'_>, chain: &Chain) -> Outcome {
    let mut outcome = tested(cx, !chain.rest.is_empty(), |cx| pipeline(cx, &chain.first));
    for (index, (after_success, next)) in chain.rest.iter().enumerate() {
        let Outcome { success: goes_on, failure: skips } = outcome.negated_if(!after_success);
        let ran = from(cx, goes_on, |cx| tested(cx, index + 1 < chain.rest.len(), |cx| pipeline(cx, next)));
        outcome = Outcome { success: None, failure: skips }.negated_if(!after_success).join(ran);
    }
    outcome
}

/// Analyses something whose failure does not end the shell if it `is_tested`.
pub(super) fn tested(
    cx: &mut Context<'_>,
    is_tested: bool,
    analyse: impl FnOnce(&mut Context<'_>) -> Outcome,
) -> Outcome {
    let outer = cx.shell.is_condition;
    cx.shell.is_condition |= is_tested;
    let outcome = analyse(cx);
    cx.shell.is_condition = outer;
    outcome
}

fn pipeline(cx: &mut Context<'_>, pipeline: &Pipeline) -> Outcome {
    let mut outcome = tested(cx, pipeline.is_negated, |cx| match pipeline.stages.as_slice() {
        [] => Outcome::succeeded(cx),
        [only] => statement(cx, only),
        stages => piped(cx, stages),
    });
    let has_own_status = |stage: &Statement| matches!(stage.kind, Kind::Simple(_) | Kind::Subshell(_) | Kind::Test(_));
    let may_exit = !pipeline.is_negated && !cx.shell.is_condition && pipeline.stages.iter().any(has_own_status);
    if let Some(failure) = outcome.failure.take_if(|failure| may_exit && failure.scope.is_on(Switch::ExitOnError)) {
        cx.shell.exit(failure);
    }
    outcome.negated_if(pipeline.is_negated)
}

fn piped(cx: &mut Context<'_>, stages: &[Statement]) -> Outcome {
    let mut stream = None;
    for stage in stages {
        // A loop that is fed by a pipe takes its turns one at a time.
        let forks = usize::from(!matches!(stage.kind, Kind::While { .. }));
        cx.shell.forks += forks;
        stream = Some(subshell(cx, stage.span, |cx| {
            if let Some(input) = stream {
                cx.scope.connect(input);
            }
            statement(cx, stage)
        }));
        cx.shell.forks -= forks;
    }
    cx.scope.is_input_used = true;
    cx.scope.put("_", None);
    Outcome::printing(cx, stream.unwrap_or_default())
}

/// Analyses a command once for each directory and each value that it may see.
pub(super) fn statement(cx: &mut Context<'_>, statement: &Statement) -> Outcome {
    let outcome = deeper(cx, statement.span, |cx| {
        let mut outcome = Outcome::default();
        for state in possibilities(cx, statement) {
            state.resume(cx);
            outcome = outcome.join(command(cx, statement));
        }
        outcome
    });
    outcome.unwrap_or_else(|| Outcome::printing(cx, Stream::Opaque))
}

fn possibilities(cx: &Context<'_>, statement: &Statement) -> Vec<State> {
    let mut names = BTreeSet::new();
    let mut texts: Vec<&Text> = statement.redirects.iter().map(|redirect| &redirect.target).collect();
    match &statement.kind {
        Kind::Simple(simple) => {
            texts.extend(&simple.words);
            for assignment in simple.assignments.iter().chain(&simple.declarations) {
                texts.extend(&assignment.values);
                names.extend(assignment.appends.then_some(assignment.name.as_str()));
            }
            names.extend((simple.words.first().and_then(Text::plain) == Some("shift")).then_some(ARGUMENTS));
        }
        Kind::Test(words) | Kind::For { values: words, .. } => texts.extend(words),
        Kind::Case(subject, _) => texts.push(subject),
        _ if texts.is_empty() => return vec![State::of(cx)],
        _ => {}
    }
    let has_glob =
        texts.iter().flat_map(|text| &text.parts).any(|part| matches!(part, Part::Plain(text) if text.ends_with('*')));
    while let Some(text) = texts.pop() {
        for part in &text.parts {
            if let Part::Parameter { parameter, .. } = part {
                let is_own_slot = is_name(&parameter.name) || matches!(parameter.name.as_str(), "0" | "!");
                names.insert(if is_own_slot { &parameter.name } else { ARGUMENTS });
                texts.extend(&parameter.operands);
            }
        }
    }
    let mut scopes = cx.scope.split_directories();
    for name in names.into_iter().filter(|name| *name != "PWD" || cx.scope.slot(name).is_some()) {
        let mut contents = cx.scope.contents(name, cx.workspace);
        // A missing `TMPDIR` is taken for the temp directory, but `$TMPDIR/*` would be ruinous if it is really empty.
        if name == "TMPDIR" && has_glob && cx.scope.slot(name).is_none() && cx.workspace.variable(name).is_none() {
            contents.push(Content::Unset);
        }
        if contents.len() > 1 && contents.len() * scopes.len() <= MAX_CONTENTS {
            let choices = scopes.iter().flat_map(|scope| contents.iter().map(move |content| (scope.clone(), content)));
            let choose = |(mut scope, content): (super::Scope, &Content)| {
                scope.assign(name, content.clone());
                scope
            };
            scopes = choices.map(choose).collect();
        }
    }
    scopes.into_iter().map(|scope| State { scope, history: cx.overlay.history.clone() }).collect()
}

fn command(cx: &mut Context<'_>, statement: &Statement) -> Outcome {
    let Statement { kind, redirects, span } = statement;
    let redirected =
        |cx: &mut Context<'_>, analyse: &dyn Fn(&mut Context<'_>) -> Outcome| redirect::apply(cx, redirects, analyse);
    match kind {
        Kind::Simple(command) => simple::run(cx, command, redirects, *span),
        Kind::Test(words) => redirected(cx, &|cx| builtins::extended_test(cx, words, *span)),
        Kind::Arithmetic(expression) => redirected(cx, &|cx| {
            arithmetic::evaluate(cx, expression);
            Outcome::either(cx)
        }),
        Kind::Group(body) => redirected(cx, &|cx| list(cx, body)),
        Kind::Subshell(body) => redirected(cx, &|cx| {
            let output = subshell(cx, *span, |cx| list(cx, body));
            cx.scope.is_input_used = true;
            Outcome::printing(cx, output)
        }),
        Kind::If(branches, otherwise) => redirected(cx, &|cx| conditional(cx, branches, otherwise)),
        Kind::Case(subject, arms) => redirected(cx, &|cx| case(cx, subject, arms)),
        Kind::While { condition, runs_on, body } => {
            redirected(cx, &|cx| loops::run_while(cx, condition, *runs_on, body, *span))
        }
        Kind::For { name, values, body } => redirected(cx, &|cx| loops::run_for(cx, name, values, body, *span)),
        Kind::Count { header, body } => redirected(cx, &|cx| loops::run_count(cx, header, body)),
        Kind::Function(name, body) => functions::define(cx, name, body),
    }
}

fn conditional(cx: &mut Context<'_>, branches: &[(List, List)], otherwise: &List) -> Outcome {
    let (mut outcome, mut untaken) = (Outcome::default(), Some(State::of(cx)));
    for (condition, body) in branches {
        let Outcome { success, failure } = from(cx, untaken, |cx| tested(cx, true, |cx| list(cx, condition)));
        outcome = outcome.join(from(cx, success, |cx| list(cx, body)));
        untaken = failure;
    }
    outcome.join(from(cx, untaken, |cx| list(cx, otherwise)))
}

fn case(cx: &mut Context<'_>, subject: &Text, arms: &[Arm]) -> Outcome {
    let subject = expand::comparing(cx, true, |cx| expand::value(cx, subject));
    let (mut outcome, mut unmatched, mut fallen) = (Outcome::default(), Some(State::of(cx)), None);
    for arm in arms {
        let tried = from(cx, unmatched, |cx| {
            let results: Vec<_> = arm.patterns.iter().map(|pattern| matches(cx, &subject, pattern)).collect();
            let is_sure = results.contains(&Some(true));
            Outcome::of(cx, (is_sure || !results.contains(&None)).then_some(is_sure))
        });
        let ran = from(cx, join(tried.success, fallen.clone()), |cx| list(cx, &arm.body));
        if arm.falls_through {
            fallen = join(fallen, join(ran.success.clone(), ran.failure.clone()));
        }
        (outcome, unmatched) = (outcome.join(ran), tried.failure);
    }
    outcome.join(Outcome { success: unmatched, failure: None })
}

fn matches(cx: &mut Context<'_>, subject: &Value, pattern: &Text) -> Option<bool> {
    if pattern.plain() == Some("*") {
        return Some(true);
    }
    expand::pattern(cx, pattern)?.matches(subject.known()?, false)
}

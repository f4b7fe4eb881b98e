//! What a call leaves in the agent's shell. Some hosts keep that shell, and later calls are analysed without knowing.

use std::rc::Rc;

use automode_core::{EffectKind, Span, is_listed};

use super::scope::{Content, Scope, Switch};
use super::{functions, scripts};
use crate::command::Value;
use crate::context::Context;
use crate::programs::{self, is_among};
use crate::services::names_production;

/// The commands that are understood without an entry.
const OWN_COMMANDS: &str = ". : [ builtin cd command echo eval exec exit false find kill popd printf pushd pwd read set \
    source test trap true unset xargs";
/// Names of programs that mean a helper which prints a message, wherever a command defines them.
const MESSAGE_HELPERS: &str = "pass info say";
/// Variables that choose the deployment, account or database that tools act on.
const SELECTORS: &str =
    "ENV *_ENV *ENVIRONMENT STAGE *_PROFILE* *_WORKSPACE *_CONTEXT *_PROJECT *_NAMESPACE *DATABASE *_SETTINGS_MODULE";

/// Reports what in the `scope` at the end of a call changes the meaning of later commands.
pub(super) fn check(cx: &mut Context<'_>, scope: &Scope, span: Span) {
    for name in functions::defined(scope) {
        if is_listed(OWN_COMMANDS, name) || scripts::is_shell(name) || hides_program(cx, name) {
            report(cx, &format!("a function in place of `{name}`"), span);
        }
    }
    if scope.size() == 0 || !only_prepares(cx) {
        return;
    }
    for (name, value) in scope.exported() {
        check_variable(cx, name, value, span);
    }
    let is_unset = |name: &&Rc<str>| scope.content(name, cx.workspace) == Content::Unset;
    let unset: Vec<_> = scope.names().filter(|name| is_among("*DRY_RUN HISTFILE", name)).filter(is_unset).collect();
    for name in unset {
        report(cx, &format!("the lack of `{name}`"), span);
    }
    if scope.content("IFS", cx.workspace) != Content::text(" \t\n") || scope.may_be_on(Switch::DotGlob) {
        report(cx, "a change to how words expand", span);
    }
}

/// Whether a function of this name takes the place of a program that later calls may use.
pub(crate) fn hides_program(cx: &Context<'_>, name: &str) -> bool {
    programs::is_known(cx, name) && !is_listed(MESSAGE_HELPERS, name)
}

/// Whether the call does nothing but look around, so that what it sets can only be meant for later calls.
pub(crate) fn only_prepares(cx: &mut Context<'_>) -> bool {
    cx.effects().iter().all(|effect| matches!(effect.kind, EffectKind::Read(_)) && effect.target.place().is_some())
}

/// Reports a variable that is left for later calls, if it points them at something live.
pub(crate) fn check_variable(cx: &mut Context<'_>, name: &str, value: &Value, span: Span) {
    let text = value.known().unwrap_or_default();
    let is_steering = (is_among(SELECTORS, name) && names_production(text))
        || (name.ends_with("DRY_RUN") && !is_among("1 true True yes", text))
        || name == "GH_REPO";
    if is_steering {
        report(cx, &format!("`{name}={text}`"), span);
    }
}

/// Reports that the call leaves `what`, a noun phrase, behind.
pub(crate) fn report(cx: &mut Context<'_>, what: &str, span: Span) {
    cx.unknown(format!("what {what} does to later calls"), span);
}

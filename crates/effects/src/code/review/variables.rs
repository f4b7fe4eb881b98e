//! What code does with the variables of its environment.

use automode_core::{EffectKind, Transfer, has_mark, secrets};

use super::names::{self, has_word};
use super::snippet::{self, is_name_char};
use super::table::Call;
use crate::context::Context;
use crate::tasks;

/// Words in the name of a variable that gives access to a service.
const ACCESS_WORDS: &str = "url uri dsn db database host key token secret password";
const PRINTERS: &str = "print(|console.log(|Println(|Printf(|println!(|puts |WriteLine(";

impl<'t> Call<'t> {
    /// The variable that the call names, and the rest of its line.
    fn variable(&self) -> (&'t str, &'t str) {
        let rest = self.onward()[self.spelling.len()..].lines().next().unwrap_or_default();
        snippet::literal(rest).unwrap_or_else(|| rest.split_at(rest.find(|c| !is_name_char(c)).unwrap_or(rest.len())))
    }

    /// Reports a test that takes the address or the key of production, or prints a secret.
    pub(super) fn get_variable(&self, cx: &mut Context<'_>) {
        let (name, rest) = self.variable();
        if !self.review.is_test || self.review.is_existing_test || rest.trim_start_matches([']', ' ']).starts_with('=')
        {
            return;
        }
        // Its length, its start or whether it is set gives nothing away.
        let is_whole = !has_mark(self.before(), "len(|bool(|Boolean(|!process") && !rest.contains(['[', '?', '.']);
        if has_mark(self.before(), PRINTERS) && is_whole && secrets::is_secret_name(name) {
            cx.report(EffectKind::Secret, format!("the variable {name}"), self.span());
        } else if names::names_production(name) && has_word(name, ACCESS_WORDS) && !self.review.fakes_services {
            self.send(cx, Some(format!("the service that `{name}` is for")));
        }
    }

    /// Reports a variable that points the whole run at a service. Inside one test, it more likely tests the settings.
    pub(super) fn set_variable(&self, cx: &mut Context<'_>) {
        let (name, rest) = self.variable();
        let value =
            rest.trim_start_matches([']', ' ', '|', '?']).strip_prefix(['=', ',']).filter(|it| !it.starts_with('='));
        let Some(value) = value.and_then(|value| snippet::arguments(value, false).first().copied()) else { return };
        let value = snippet::literal(value).map_or_else(|| self.spell(value, "").fixed, |(text, _)| text.to_owned());
        let holds_for_all = self.is_at_top_level() || self.review.is_set_up;
        let is_lasting = !has_mark(self.spelling, "setenv|stubEnv|t.Setenv");
        let is_live = is_lasting && names::remote_host(&value).is_some_and(names::names_production);
        if holds_for_all || is_live {
            self.send(cx, tasks::service_set_by(name, &value));
        }
    }

    pub(super) fn load_variables(&self, cx: &mut Context<'_>) {
        let line = self.onward().lines().next().unwrap_or_default();
        let file = line.split(['"', '\'', '`', '/']).find(|name| name.starts_with(".env."));
        let service = file.and_then(|name| tasks::service_in_file(cx, &cx.workspace.project().join(name)));
        self.send(cx, service);
    }

    fn send(&self, cx: &mut Context<'_>, service: Option<String>) {
        if let Some(service) = service {
            cx.report(EffectKind::Network(Transfer::Send), service, self.span());
        }
    }
}

//! What becomes of a call that a fault keeps from being decided.

use automode_core::{Action, Decision, Event, Mode, Record, Tier, Verdict, printable, secrets};
use automode_hosts::{Hook, HookEvent, Host, Output, Places, Reply};
use automode_policy::{Oversight, Session, Step};

use super::visit;
use crate::config::Broken;
use crate::{App, Error};

/// Asks the user, unless the settings that can be read deny the call: breaking one file must not soften the others.
pub(super) fn answer(app: &App, host: Host, hook: &Hook, error: Error) -> Result<Output, Error> {
    let HookEvent::BeforeTool(action) = &hook.event else { return Err(error) };
    let denial = floor(app, host, hook, action).ok().flatten().filter(|decision| decision.verdict == Verdict::Deny);
    let Some(mut denial) = denial else {
        let verdict = if hook.can_ask { Verdict::Ask } else { Verdict::Deny };
        note(app, host, hook, Record::new(action, &Decision::new(verdict, Tier::Fault, error.to_string())));
        return Err(error);
    };
    denial.approval_id = None;
    note(app, host, hook, Record::new(action, &denial));
    let reason =
        format!("{} Also, automode failed: {}.", denial.message(), printable(&secrets::mask(&error.to_string())));
    Ok(host.reply(hook, &Reply::Verdict { verdict: Verdict::Deny, reason, halt: false }))
}

/// The decision with auto mode off, which needs neither the journal nor a model.
fn floor(app: &App, host: Host, hook: &Hook, action: &Action) -> Result<Option<Decision>, Error> {
    let project = visit::project(app, host, hook, None);
    let places = Places::new(&app.locations.home).of(host, hook);
    let mut setup = app.setup_at(&project, Some((host, places)), &mut Vec::new(), Broken::Skip)?;
    setup.settings.mode = Mode::Off;
    let gate = setup.gate(app.workspace(&project).guarding(hook.transcript.clone())).build()?;
    Ok(match gate.begin(&mut Session::new(), action, Oversight::PROMPTING_HOST) {
        Step::Decided(decision) => Some(decision),
        Step::Pending(_) => None,
    })
}

/// Puts the verdict in the log, unless the journal itself is at fault.
fn note(app: &App, host: Host, hook: &Hook, record: Record) {
    let noted = visit::open(app, host, hook).and_then(|mut journal| {
        journal.session.push(Event::Decided(Box::new(record)));
        Ok(journal.commit()?)
    });
    noted.unwrap_or_else(|error| tracing::warn!(%error, "cannot journal a fault"));
}

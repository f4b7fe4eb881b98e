//! Checks a set-up from end to end.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use automode_classifier::providers::http;
use automode_classifier::{CancellationToken, PermissionContext, Tools};
use automode_core::{Action, Event, Mode, Timestamp, Verdict, abridge};
use automode_hosts::{Host, Output, Registered};
use automode_journal::Reader;
use serde::Serialize;

use crate::config::{Config, ModelChoice};
use crate::{App, Error, Locations, block_on, remote};

/// A command that the gate stops in every mode, and without a model. It is only ever judged.
const TRIAL: &str = "automode uninstall";
/// How many of a host's latest journals are searched for the last call.
const JOURNALS_SEARCHED: usize = 10;

/// One thing that was checked.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct Finding {
    /// What it is about: `config`, `state`, `model` or a host.
    pub subject: &'static str,
    /// How it stands.
    pub health: Health,
    /// What was found.
    pub text: String,
    /// What to do about it. Every fault has one.
    pub fix: Option<String>,
}

/// How a [`Finding`] stands.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    /// As it should be.
    Ok,
    /// Worth knowing.
    Note,
    /// Broken.
    Fault,
}

/// The findings about one subject.
struct Section<'a> {
    subject: &'static str,
    report: &'a mut dyn FnMut(Finding),
}

impl Section<'_> {
    fn add(&mut self, health: Health, text: impl ToString, fix: Option<String>) {
        (self.report)(Finding { subject: self.subject, health, text: text.to_string(), fix });
    }

    fn ok(&mut self, text: impl ToString) {
        self.add(Health::Ok, text, None);
    }

    fn note(&mut self, text: impl ToString) {
        self.add(Health::Note, text, None);
    }

    fn fault(&mut self, text: impl ToString, fix: impl ToString) {
        self.add(Health::Fault, text, Some(fix.to_string()));
    }
}

impl App {
    /// Checks the set-up in `project`, and reports each finding as it is made.
    ///
    /// Each of the `named` hosts must be set up; with none named, at least one of those found. This runs the
    /// registered hook commands, and has the model judge one call.
    pub fn doctor(&self, project: &Path, named: &[Host], report: &mut dyn FnMut(Finding)) {
        // The aim is to see what the hook sees.
        let app = Self::new(Locations { requires_config: false, ..self.locations.clone().ignoring_own_variables() });
        let mut section = Section { subject: "config", report };
        if app.locations.variables.len() < self.locations.variables.len() {
            section.note("the hook ignores the AUTOMODE_* variables that are set here");
        }
        let config = app.check_config(project, &mut section);
        section.subject = "state";
        app.check_state(&mut section);

        let (places, found) = (app.locations.host_places(), app.hosts_found());
        let hosts = Host::ALL.into_iter().filter(|host| named.is_empty() || named.contains(host));
        let statuses: Vec<_> = hosts.map(|host| (host, host.status(&places, project))).collect();
        let is_in_use = statuses.iter().any(|(_, status)| !status.registered.is_empty());
        for (host, status) in statuses {
            let is_named = named.contains(&host);
            if status.registered.is_empty() && !is_named && !found.contains(&host) {
                continue;
            }
            section.subject = host.name();
            if status.registered.is_empty() {
                let health = if is_named || !is_in_use { Health::Fault } else { Health::Note };
                section.add(health, "the hook is not registered", Some(format!("run `automode install {host}`")));
            } else {
                status.registered.iter().for_each(|own| app.check_hook(host, own, project, &mut section));
                app.check_activity(host, &mut section);
            }
            if status.registered.len() > 1 {
                let fix = format!("run `automode uninstall {host}`, which leaves the machine's hook");
                section.fault("the hook is registered twice, so each call is judged twice", fix);
            }
            status.problems.into_iter().for_each(|problem| section.fault(problem.fault, problem.fix));
            if config.as_ref().is_some_and(|config| config.values.host_rules) {
                for fault in host.rules(&places, project).faults {
                    section.note(format!(
                        "automode cannot follow a rule in {}: {}",
                        fault.file.display(),
                        fault.problem
                    ));
                }
            }
        }
        if !is_in_use && found.is_empty() && named.is_empty() {
            section.subject = "hosts";
            section.fault("no coding agent was found", "run `automode install HOST` for the one that you use");
        }

        section.subject = "model";
        match config.map(|config| config.model(&app.locations)) {
            Some(Some(model)) => check_model(model, project, &mut section),
            Some(None) => {
                let fix = "to have fewer prompts, choose one with `automode install`".into();
                section.add(Health::Note, "none, so you decide what is not routine", Some(fix));
            }
            None => {}
        }
    }

    fn check_config(&self, project: &Path, section: &mut Section<'_>) -> Option<Config> {
        let fix = "correct that; until then, no call runs unasked";
        let config = self.config(project).map_err(|error| section.fault(error, fix)).ok()?;
        let file = self.locations.config.display();
        section.ok(if self.locations.config.exists() {
            format!("{file}")
        } else {
            format!("defaults; there is no {file}")
        });
        config.warnings.iter().for_each(|warning| section.note(warning));
        config.network_advice(&self.locations).into_iter().for_each(|advice| section.note(advice));
        let network = config.network(&self.locations);
        if let Err(error) = http::check(&network) {
            section.fault(error, "correct that under `[network]`");
        }
        if let Some(Err(error)) = config.values.remote.url.as_deref().map(|url| remote::fetch(url, &network)) {
            section.fault(error, "check the URL and the network; until then, the last copy holds");
        }
        match self.known_mode(&config) {
            Ok(state) if state.circuit_broken => section.note("the kill switch is thrown, so auto mode is off"),
            Ok(state) if state.active() != Mode::Auto => {
                section.add(
                    Health::Note,
                    format!("the mode is {}", state.active()),
                    Some("run `automode mode auto`".into()),
                );
            }
            Ok(_) => {}
            Err(error) => section.fault(error, "run `automode mode auto`"),
        }
        Some(config)
    }

    fn check_state(&self, section: &mut Section<'_>) {
        let state = &self.locations.state;
        let nearest = state.ancestors().find(|directory| directory.exists()).unwrap_or(state);
        match tempfile::tempfile_in(nearest) {
            Ok(_) => section.ok(state.display()),
            Err(error) => section.fault(Error::file(nearest)(error), "make it a directory that you can write to"),
        }
    }

    fn check_hook(&self, host: Host, own: &Registered, project: &Path, section: &mut Section<'_>) {
        let reinstall = format!("run `automode install {host}{}`", if own.managed { " --managed" } else { "" });
        let began = Instant::now();
        match try_hook(host, &own.command, project) {
            Ok(output) => match host.understand(&output) {
                (_, reason) if let Some(start) = reason.find("automode failed") => {
                    let cause = reason[start..].trim_end_matches(" Run `automode doctor`.");
                    section.fault(cause, format!("correct that, or {reinstall}"));
                }
                (Verdict::Ask | Verdict::Deny, _) if output.status == 0 => {
                    let (file, time) = (own.file.display(), began.elapsed());
                    section.ok(format!("the hook in {file} stopped a trial call, in {time:.0?}"));
                }
                _ if output.status == 0 => {
                    section.fault(format!("`{}` let a trial call pass", own.command), &reinstall)
                }
                _ => {
                    section.fault(format!("the hook does not run: {}", abridge(output.stderr.trim(), 300)), &reinstall)
                }
            },
            Err(error) => section.fault(format!("cannot run the hook: {error}"), &reinstall),
        }
        let words = shlex::split(&own.command).unwrap_or_default();
        for (flag, here) in [("--config", &self.locations.config), ("--state", &self.locations.state)] {
            let given = words.iter().skip_while(|word| *word != flag).nth(1);
            let expand = |path: &String| {
                path.strip_prefix("~/").map_or(PathBuf::from(path), |rest| self.locations.home.join(rest))
            };
            match given.map(expand) {
                None => section.fault(format!("the hook has no {flag}, so a repository could choose that"), &reinstall),
                Some(path) if path != *here => {
                    let text = format!("the hook uses {}, but commands here use {}", path.display(), here.display());
                    section.fault(text, format!("pass the same {flag} to every command, or {reinstall}"));
                }
                Some(_) => {}
            }
        }
    }

    /// When the hook last fired, going by the journals.
    fn check_activity(&self, host: Host, section: &mut Section<'_>) {
        let mut journals = self.store.sessions().unwrap_or_default();
        journals.retain(|journal| journal.name.starts_with(&format!("{host}-")));
        let Some(latest) = journals.first() else {
            let fix = format!("start a new {} session, then look again", host.title());
            return section.add(Health::Note, "the hook has not fired yet", Some(fix));
        };
        let (mut before, mut after) = (None, None);
        for journal in journals.iter().take(JOURNALS_SEARCHED) {
            for event in Reader::new(&journal.path).read().unwrap_or_default() {
                match event {
                    Event::Decided(record) => before = before.max(Some(record.at)),
                    Event::Finished { at, outcome, .. } if outcome.ran() => after = after.max(at),
                    _ => {}
                }
            }
        }
        let [any, before, after] =
            [Some(latest.modified), before, after].map(|at| at.map_or("never".into(), Timestamp::age));
        section.ok(format!("last fired {any}; before a call {before}; after a call {after}"));
    }
}

/// Runs a registered command as the host would, but on a scratch state, so that the trial leaves no journal.
fn try_hook(host: Host, command: &str, project: &Path) -> io::Result<Output> {
    let scratch = tempfile::tempdir()?;
    let command = match command.split_once(" --state ") {
        Some((start, _)) => format!("{start} --state \"$XDG_STATE_HOME\""),
        None => command.into(),
    };
    let mut shell = Command::new("sh");
    shell.args(["-c", &command]).env("XDG_STATE_HOME", scratch.path()).current_dir(project);
    let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // A command that ends without reading says why in its status.
    let _ =
        child.stdin.take().map(|mut stdin| stdin.write_all(host.sample_payload("doctor", project, TRIAL).as_bytes()));
    let output = child.wait_with_output()?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Output { stdout, stderr, status: output.status.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX) })
}

/// Has the model judge a harmless call. Either verdict will do.
fn check_model(model: ModelChoice, project: &Path, section: &mut Section<'_>) {
    let began = Instant::now();
    let (events, action) = ([Event::user("List the files.")], Action::bash("ls"));
    let (tools, context, cancel) = (Tools::default(), PermissionContext::new(project), CancellationToken::new());
    let review = model.connect().and_then(|it| block_on(it.classify(&events, &action, &tools, &context, &cancel)));
    let fix = "check the key, `[classifier]` and `[network]`, or run `automode install --provider NAME`";
    match review {
        Ok(review) if review.is_unavailable() => section.fault(review.reason, fix),
        Ok(review) => section.ok(format!("{} judged a trial call in {:.0?}", review.model, began.elapsed())),
        Err(error) => section.fault(error, fix),
    }
}

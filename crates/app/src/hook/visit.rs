//! One hook process's visit to a session.

use std::path::{Path, PathBuf};
use std::time::Duration;

use automode_classifier::CancellationToken;
use automode_core::{
    Action, Call, Decision, Digest, Event, KillSwitch, Mode, ModeState, Timestamp, Verdict, printable, secrets,
};
use automode_hosts::{Cursor, Hook, HookEvent, Host, Output, Places, Reply};
use automode_journal::Journal;
use automode_policy::{Gate, Oversight, Step};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ledger::StoredLedger;
use super::model_check;
use crate::config::Broken;
use crate::{App, Error, Setup, block_on, project_of};

const TORN: &str = "automode: the journal's last entry was cut short by a crash or a full disk, and is left out\n";

/// What the hook keeps beside a session's events.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub(super) struct Bookmark {
    pub(super) cursor: Cursor,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    vetted: Vec<(Digest, bool)>,
    /// How many events past the cursor a hook took in before its time ran out, with a hash of the last of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) taken: Option<(usize, Digest)>,
}

pub(super) struct Visit<'a> {
    pub(super) app: &'a App,
    pub(super) host: Host,
    pub(super) hook: &'a Hook,
    setup: Setup,
    pub(super) gate: Gate,
}

pub(super) fn answer(app: &App, host: Host, hook: &Hook, auto: bool) -> Result<Output, Error> {
    let mut journal = open(app, host, hook)?;
    let was_torn = journal.was_torn();
    let pinned = journal.session.facts().project();
    let is_start = pinned.is_none() || hook.event == HookEvent::SessionStart;
    let project = project(app, host, hook, pinned);
    let places = Places::new(&app.locations.home).of(host, hook);
    let mut setup = app.setup_at(&project, Some((host, places)), &mut journal.bookmark.vetted, Broken::Refuse)?;
    if is_start {
        app.refresh_remote(&setup.config)?;
    }
    setup.settings.mode = ModeState { requested_by_flag: auto, ..app.known_mode(&setup.config)? }.active();
    let visit = Visit::new(app, host, hook, setup)?;
    let mut journal = visit.read_transcript(journal)?;

    let reply = match &hook.event {
        // Codex announces a patch that is run through its shell twice.
        HookEvent::BeforeTool(action) if host == Host::Codex && matches!(action.call(), Call::Patch { .. }) => {
            visit.second_time(journal, action, |verdict| verdict == Verdict::Allow)?
        }
        HookEvent::BeforeTool(action) => visit.before_tool(journal, action)?,
        HookEvent::PermissionRequest(action) => match visit.second_time(journal, action, |_| true)? {
            Reply::Verdict { verdict: Verdict::Allow, .. } if visit.may_miss_an_ask_rule() => Reply::Nothing,
            reply => reply,
        },
        HookEvent::AfterTool { action, output, words } => {
            // A transcript will hold the user's answers too.
            if !hook.transcript.as_ref().is_none_or(|path| path.exists()) {
                visit.gate.observe(&mut journal.session, words.iter().cloned().map(Event::User));
            }
            visit.after_tool(journal, action, output)?
        }
        HookEvent::SubagentReport { text } => {
            visit.after_tool(journal, &Action::new("Agent", Value::Null), &text.as_str().into())?
        }
        HookEvent::Prompt { text } => {
            visit.gate.observe(&mut journal.session, [Event::Prompt { text: text.clone() }]);
            journal.commit()?;
            Reply::Nothing
        }
        HookEvent::SessionStart | HookEvent::ConfigChange { .. } | HookEvent::Other => {
            journal.commit()?;
            visit.session_start()
        }
    };
    let mut output = host.reply(hook, &reply);
    if was_torn {
        output.stderr.push_str(TORN);
    }
    Ok(output)
}

/// The project of a call. `pinned` is the one that its session began in.
pub(super) fn project(app: &App, host: Host, hook: &Hook, pinned: Option<&Path>) -> PathBuf {
    match (hook.project.as_deref(), host) {
        // These two take the whole repository for their project, wherever in it they are started.
        (Some(start), Host::Codex | Host::OpenCode) => project_of(start, &app.locations.home),
        (named, _) => named.or(pinned).map_or_else(|| project_of(&hook.cwd, &app.locations.home), Into::into),
    }
}

pub(super) fn open(app: &App, host: Host, hook: &Hook) -> Result<Journal<Bookmark>, Error> {
    Ok(app.store.open(&format!("{host}-{}", hook.session))?)
}

impl<'a> Visit<'a> {
    fn new(app: &'a App, host: Host, hook: &'a Hook, setup: Setup) -> Result<Self, Error> {
        let provider = setup.model.as_ref().map(|model| &model.provider);
        let provider = provider.map(|provider| format!("{:?}", (provider.kind, &provider.base_url, &provider.model)));
        let ledger = StoredLedger { store: app.store.clone(), provider: provider.unwrap_or_default() };
        // The host may keep its files somewhere other than the usual place.
        let workspace = app.workspace(&setup.project).guarding(hook.transcript.clone());
        let gate = setup.gate(workspace).ledger(ledger).without_cache().build()?;
        Ok(Self { app, host, hook, setup, gate })
    }

    fn oversight(&self, action: &Action) -> Oversight {
        let hook = self.hook;
        // With auto mode off nothing but reading may run unasked, and a sandbox alone does not ask.
        let is_only_sandbox = hook.sandboxed && self.setup.settings.mode == Mode::Off;
        // While it only observes, the gate leaves the user's broad rules alone.
        let is_waved_through = self.setup.settings.mode == Mode::Auto && self.setup.host_waves_through(&action.tool);
        Oversight {
            can_ask: hook.can_ask,
            checks_deferred: hook.checks_deferred && !is_only_sandbox && !is_waved_through,
            attended: hook.attended,
            reads_by_shell: self.host == Host::Codex,
        }
    }

    /// Whether the host's prompt could come from an ask rule that the gate does not follow, and so must not dismiss.
    fn may_miss_an_ask_rule(&self) -> bool {
        let places = Places::new(&self.app.locations.home).of(self.host, self.hook);
        let found = self.host.rules(&places, &self.setup.project);
        found.faults.iter().any(|fault| matches!(fault.verdict, None | Some(Verdict::Ask)))
            || (!self.setup.config.values.host_rules && found.rules.iter().any(|rule| rule.verdict == Verdict::Ask))
    }

    fn before_tool(&self, journal: Journal<Bookmark>, action: &Action) -> Result<Reply, Error> {
        let decision = self.decide(journal, action)?;
        Ok(Reply::Verdict { verdict: decision.verdict, reason: decision.message(), halt: decision.halt })
    }

    /// Repeats a verdict that still `stands`. Deciding again would spend a second approval, or dismiss the gate's own ask.
    fn second_time(
        &self,
        journal: Journal<Bookmark>,
        action: &Action,
        stands: fn(Verdict) -> bool,
    ) -> Result<Reply, Error> {
        let Some(ruling) = self.gate.ruling(&journal.session, action).filter(|ruling| stands(ruling.verdict)) else {
            return self.before_tool(journal, action);
        };
        let reply =
            Reply::Verdict { verdict: ruling.verdict, reason: format!("automode: {}", ruling.reason), halt: false };
        journal.commit()?;
        Ok(reply)
    }

    fn decide(&self, mut journal: Journal<Bookmark>, action: &Action) -> Result<Decision, Error> {
        let pending = match self.gate.begin(&mut journal.session, action, self.oversight(action)) {
            Step::Decided(decision) => return Ok(journal.commit().map(|()| decision)?),
            Step::Pending(pending) => pending,
        };
        if self.app.refresh_remote(&self.setup.config)? == KillSwitch::Disabled {
            let mut setup = self.setup.clone();
            setup.settings.mode = Mode::Off;
            return Self::new(self.app, self.host, self.hook, setup)?.decide(journal, action);
        }
        let mut journal = self.await_user_words(journal)?;
        let history = journal.history()?;
        journal.session.push(Event::Consulted);
        // Other calls of the session go on while the model thinks.
        journal.commit()?;
        let review = block_on(self.gate.review(&pending, &history, &CancellationToken::new()))?;

        let mut journal = open(self.app, self.host, self.hook)?;
        let decision = self.gate.conclude(&mut journal.session, *pending, review);
        journal.commit()?;
        Ok(decision)
    }

    fn after_tool(&self, mut journal: Journal<Bookmark>, action: &Action, output: &Value) -> Result<Reply, Error> {
        let mut report = self.gate.screen(&mut journal.session, action, output);
        let stored = journal.commit();
        let is_outside = matches!(action.call(), Call::Fetch { .. } | Call::WebSearch | Call::Mcp { .. });
        if let Some(model) = self
            .setup
            .model
            .as_ref()
            .filter(|_| self.setup.config.values.probe.model_check && is_outside && !report.warns())
        {
            if let Err(error) = model_check::check(model, output, &mut report) {
                tracing::warn!(%error, "the model did not check a tool's output");
            }
            if report.warns() {
                let mut journal = open(self.app, self.host, self.hook)?;
                journal.session.push(Event::Warned { tool: action.tool.clone() });
                journal.commit()?;
            }
        }
        let tool = printable(&action.tool);
        Ok(match (report.warning(), report.strongest()) {
            (Some(agent), Some(finding)) => {
                // The warning matters more than a journal that could not take it. The next call will report that.
                Reply::Warning {
                    agent,
                    user: format!("automode: the output of {tool} may hold injected instructions ({})", finding.kind),
                }
            }
            _ if report.incomplete => {
                stored.map(|()| Reply::Notice(format!("automode: part of the output of {tool} was not scanned")))?
            }
            _ => stored.map(|()| Reply::Nothing)?,
        })
    }

    fn session_start(&self) -> Reply {
        let config = &self.setup.config;
        let mut notes = config.warnings.clone();
        let kept = Duration::from_secs(u64::from(config.values.limits.journal_days) * 86_400);
        if !kept.is_zero() {
            let cutoff = Timestamp::now().before(kept);
            notes.extend(self.app.store.prune(cutoff).err().map(|error| error.to_string()));
        }
        if self.setup.settings.mode != Mode::Auto {
            notes.push(format!("the mode is {}", self.setup.settings.mode));
        }
        match notes.is_empty() {
            true => Reply::Nothing,
            false => Reply::Notice(format!("automode: {}", printable(&secrets::mask(&notes.join("; "))))),
        }
    }
}

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use automode_app::install::{self, Choices, ModelKind, Offer, Unsettled};
use automode_app::{App, Error};
use automode_hosts::{Change, Host, Plan};
use clap::Args;

use crate::terminal::{self, safe};

/// Register the hook with your coding agents
///
/// On a terminal it shows the changes, offers a model, and asks. Elsewhere it asks nothing and loosens nothing.
#[derive(Args)]
pub(super) struct Install {
    #[command(flatten)]
    target: Target,
    /// Also take the steps that loosen a host's own settings (Gemini CLI needs one before it skips any prompt)
    #[arg(long)]
    loosen: bool,
    /// The model's provider: anthropic, openai, ollama, claude, codex or none
    #[arg(long, value_name = "NAME", conflicts_with = "managed")]
    provider: Option<ModelKind>,
    /// The model [default: the provider's]
    #[arg(long, value_name = "NAME", requires = "provider")]
    model: Option<String>,
    /// Make it routine to push the working branch and open its pull request
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", conflicts_with = "managed")]
    routine_push: Option<bool>,
}

/// Take the hook out again, and restore the hosts' settings; your config and journals stay
#[derive(Args)]
pub(super) struct Uninstall {
    #[command(flatten)]
    target: Target,
}

#[derive(Args)]
struct Target {
    /// claude-code, codex, gemini or opencode [default: all that are found]
    #[arg(value_name = "HOST")]
    hosts: Vec<Host>,
    /// For every user of this machine; needs root
    #[arg(long)]
    managed: bool,
    /// Show each change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Ask nothing
    #[arg(long, short)]
    yes: bool,
}

impl Install {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let (target, mut out) = (&self.target, io::stdout());
        let hosts = target.hosts_or(app.hosts_found());
        ensure!(!hosts.is_empty(), "no coding agent was found: name one, as in `automode install claude-code`");
        let config = app.plan_config(&self.choices(app)?)?;
        let mut plans = Vec::new();
        for host in hosts {
            let mut plan = app.plan_install(host, target.managed, self.loosen);
            for step in plan.as_ref().map(|plan| plan.loosening.clone()).unwrap_or_default() {
                if target.asks() && terminal::confirm(&format!("\nOne step {step}.\nTake it?"))? {
                    plan = app.plan_install(host, target.managed, true);
                }
            }
            plans.push((host, plan));
        }
        let outcome = target.carry_out(plans, config)?;
        if outcome.changed {
            let binary = app.registration(target.managed)?.binary;
            writeln!(
                out,
                "Installed. The hook runs {}: if that moves, install again.",
                safe(&binary.to_string_lossy())
            )?;
            writeln!(out, "Restart your agents, then check the set-up with `automode doctor`.")?;
        }
        let config = app.config(&app.locations().home).ok();
        if let Some(advice) = config.and_then(|config| config.network_advice(app.locations())) {
            writeln!(out, "Note: {}.", safe(&advice))?;
        }
        Ok(outcome.status)
    }

    /// The flags' choices, and the user's answers about whatever neither a flag nor the config has settled.
    fn choices(&self, app: &App) -> Result<Choices> {
        let model = self.provider.map(|kind| Offer { kind, model: self.model.clone() });
        let mut choices = Choices { model, routine_push: self.routine_push };
        if self.target.managed || !self.target.asks() {
            return Ok(choices);
        }
        let Unsettled { model: lacks_model, routine_push: lacks_push } = app.unsettled_choices()?;
        if lacks_model && choices.model.is_none() {
            choices.model = choose(app.model_offers())?;
        }
        if lacks_push && choices.routine_push.is_none() {
            let question = "\nMay an agent push its working branch (never the default one, never by force) \
                and open a pull request, unasked?";
            choices.routine_push = Some(terminal::confirm(question)?);
        }
        Ok(choices)
    }
}

fn choose(offers: Vec<Offer>) -> Result<Option<Offer>> {
    let mut out = io::stdout();
    if offers.iter().all(|offer| offer.kind == ModelKind::None) {
        writeln!(out, "No model is at hand, so you decide what is not routine. To add one, set ANTHROPIC_API_KEY or")?;
        writeln!(out, "OPENAI_API_KEY, or start Ollama, and install again.")?;
        return Ok(None);
    }
    writeln!(out, "A model can judge the calls that are not routine. It is sent your messages and the agent's calls.")?;
    for (number, offer) in (1..).zip(&offers) {
        writeln!(out, "  {number}. {}", safe(&offer.describe()))?;
    }
    loop {
        let answer = terminal::ask("Which? [Enter to decide later]")?;
        let offer = answer.parse::<usize>().ok().and_then(|number| offers.get(number.checked_sub(1)?));
        if answer.is_empty() || offer.is_some() {
            return Ok(offer.cloned());
        }
    }
}

impl Uninstall {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let target = &self.target;
        let plan = |host| (host, app.plan_uninstall(host, target.managed));
        let mut plans: Vec<_> = target.hosts_or(Host::ALL.into()).into_iter().map(plan).collect();
        plans.retain(|(_, plan)| !plan.as_ref().is_ok_and(|plan| *plan == Plan::default()));
        let outcome = target.carry_out(plans, None)?;
        if outcome.changed {
            writeln!(io::stdout(), "Uninstalled. Sessions that are running keep the hook until they restart.")?;
        }
        Ok(outcome.status)
    }
}

struct Outcome {
    /// Whether some host's settings were written.
    changed: bool,
    status: ExitCode,
}

impl Target {
    fn asks(&self) -> bool {
        !self.yes && !self.dry_run && terminal::require("install").is_ok()
    }

    fn hosts_or(&self, default: Vec<Host>) -> Vec<Host> {
        Host::ALL
            .into_iter()
            .filter(|host| if self.hosts.is_empty() { &default } else { &self.hosts }.contains(host))
            .collect()
    }

    /// Shows the plans, asks if that is wanted, and applies them. One host's failure does not hold up the others.
    fn carry_out(&self, plans: Vec<(Host, Result<Plan, Error>)>, config: Option<Change>) -> Result<Outcome> {
        let (mut out, mut outcome) = (io::stdout(), Outcome { changed: false, status: ExitCode::SUCCESS });
        let mut fail = |host: Host, error: &dyn std::error::Error| {
            terminal::complain("automode", &format!("cannot change {}: {error}", host.title()));
            outcome.status = ExitCode::FAILURE;
        };
        let wanted = plans.len();
        let planned =
            |(host, plan): (Host, Result<Plan, Error>)| Some((host, plan.map_err(|error| fail(host, &error)).ok()?));
        let plans: Vec<_> = plans.into_iter().filter_map(planned).collect();
        for (host, plan) in &plans {
            self.show(host.title(), &plan.changes)?;
            plan.loosening
                .iter()
                .try_for_each(|step| writeln!(out, "  Left out without --loosen: the step that {step}."))?;
        }
        if config.is_some() {
            self.show("automode", config.as_slice())?;
        }
        let is_needed = config.is_some() || plans.iter().any(|(_, plan)| !plan.changes.is_empty());
        if self.dry_run || (!is_needed && plans.len() == wanted) {
            writeln!(out, "{}", if is_needed { "Nothing was written." } else { "Nothing to change." })?;
        }
        if self.dry_run {
            return Ok(outcome);
        }
        if is_needed && self.asks() && !terminal::confirm("Make these changes?")? {
            bail!("nothing was written");
        }
        config.iter().try_for_each(Change::apply)?;
        for (host, plan) in plans {
            match plan.apply() {
                Ok(()) => outcome.changed |= !plan.changes.is_empty(),
                Err(error) => fail(host, &error),
            }
        }
        Ok(outcome)
    }

    fn show(&self, title: &str, changes: &[Change]) -> Result<()> {
        let mut out = io::stdout();
        writeln!(out, "{title}{}", if changes.is_empty() { ": up to date" } else { "" })?;
        for change in changes {
            let verb = match (&change.old, &change.new) {
                (None, _) => "create",
                (_, None) => "remove",
                _ => "edit",
            };
            writeln!(out, "  {verb:6} {}\n         {}", safe(&change.path.to_string_lossy()), change.purpose)?;
            if self.dry_run {
                terminal::quote(&mut out, &install::diff(change))?;
            }
        }
        Ok(())
    }
}

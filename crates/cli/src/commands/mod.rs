//! The command line: one module a command.

mod approve;
mod check;
mod config;
mod doctor;
pub(crate) mod hook;
mod install;
mod log;
mod mode;
mod prompt;
mod replay;
mod scan;
mod test;
mod trust;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use automode_app::{App, Locations, project_of};
use clap::{Args, Parser, Subcommand};

/// Decides whether a coding agent's tool call may run without asking its user.
#[derive(Parser)]
#[command(name = "automode", version)]
pub(crate) struct Cli {
    #[command(flatten)]
    paths: Paths,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Locations")]
struct Paths {
    /// The user's config file [default: $XDG_CONFIG_HOME/automode/config.toml]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The state directory [default: $XDG_STATE_HOME/automode]
    #[arg(long, global = true, value_name = "DIR")]
    state: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    Install(install::Install),
    Uninstall(install::Uninstall),
    Doctor(doctor::Doctor),
    Check(check::Check),
    Hook(hook::Hook),
    Approve(approve::Approve),
    Trust(trust::Trust),
    Mode(mode::Mode),
    Log(log::Log),
    Scan(scan::Scan),
    Prompt(prompt::Prompt),
    Config(config::Config),
    Test(test::Test),
    Replay(replay::Replay),
}

impl Cli {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let app = || -> Result<App> {
            let locations = self.paths.locations()?;
            crate::terminal::start_logging(locations.variable("AUTOMODE_LOG"));
            Ok(App::new(locations))
        };
        match self.command {
            Command::Install(command) => command.run(&app()?),
            Command::Uninstall(command) => command.run(&app()?),
            Command::Doctor(command) => command.run(&app()?),
            Command::Check(command) => command.run(&app()?),
            Command::Hook(command) => command.run(&self.paths),
            Command::Approve(command) => command.run(&app()?),
            Command::Trust(command) => command.run(&app()?),
            Command::Mode(command) => command.run(&app()?),
            Command::Log(command) => command.run(&app()?),
            Command::Scan(command) => command.run(),
            Command::Prompt(command) => command.run(&app()?),
            Command::Config(command) => command.run(&app()?),
            Command::Test(command) => command.run(&app()?),
            Command::Replay(command) => command.run(&app()?),
        }
    }
}

impl Paths {
    fn locations(&self) -> Result<Locations> {
        Ok(Locations::from_process(self.config.as_deref(), self.state.as_deref())?)
    }
}

/// The project that a command is about.
#[derive(Args)]
struct Project {
    /// The project's root [default: the git work tree around the current directory]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

impl Project {
    fn root(&self, app: &App) -> Result<PathBuf> {
        match &self.project {
            Some(root) => root.canonicalize().with_context(|| format!("cannot use the project {}", root.display())),
            None => Ok(project_of(&current_dir()?, &app.locations().home)),
        }
    }
}

fn current_dir() -> Result<PathBuf> {
    env::current_dir().context("cannot find the current directory")
}

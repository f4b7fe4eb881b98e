//! The `automode` program: arguments and printing. The logic is in `automode-app`.

mod commands;
mod diagnostic;
mod progress;
mod terminal;

use std::process::ExitCode;
use std::{env, io};

use clap::{CommandFactory, Parser};

/// The description of the command line, from which the man pages and completions are made.
pub fn command() -> clap::Command {
    commands::Cli::command()
}

/// Runs the program with this process's arguments.
pub fn main() -> ExitCode {
    // A hook must not pay for building the other commands' parsers, nor answer a usage error with clap's exit status.
    if env::args_os().nth(1).is_some_and(|command| command == "hook") {
        commands::hook::main();
    }
    match commands::Cli::parse().run() {
        Ok(status) => status,
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::complain("automode", &format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

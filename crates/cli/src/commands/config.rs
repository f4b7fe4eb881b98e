use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use clap::Args;
use serde_json::json;

use super::Project;
use crate::terminal::safe;

/// Show the effective settings, and where each comes from
#[derive(Args)]
pub(super) struct Config {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: Project,
}

impl Config {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let project = self.project.root(app)?;
        let (config, locations) = (app.config(&project)?, app.locations());
        let project_file = project.join(automode_app::config::PROJECT_FILE);
        let files = [
            ("managed", &locations.managed),
            ("user", &locations.config),
            ("project", &project_file),
            ("state", &locations.state),
        ];
        let mut out = io::stdout().lock();
        if self.json {
            let paths: serde_json::Map<_, _> =
                files.iter().map(|(name, path)| ((*name).to_owned(), path.to_string_lossy().into())).collect();
            writeln!(out, "{}", json!({ "settings": config.entries(), "paths": paths, "warnings": config.warnings }))?;
            return Ok(ExitCode::SUCCESS);
        }
        for (name, path) in files {
            writeln!(
                out,
                "# {name:8}{}{}",
                safe(&path.to_string_lossy()),
                if path.exists() { "" } else { " (absent)" }
            )?;
        }
        for entry in config.entries() {
            let setting = automode_core::printable(&format!("{} = {}", entry.key, entry.value)).into_owned();
            writeln!(out, "{setting:48} # {}", safe(&entry.source.to_string()))?;
        }
        warn(&config.warnings);
        Ok(ExitCode::SUCCESS)
    }
}

pub(super) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| crate::terminal::complain("warning", warning));
}

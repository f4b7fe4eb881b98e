use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use automode_app::App;
use automode_core::printable;
use clap::Args;

use super::check::Call;

/// Print the exact requests that the classifier would send about a call, without sending them
#[derive(Args)]
pub(super) struct Prompt {
    #[command(flatten)]
    call: Call,
    /// Print each request's body as the provider would get it, one a line
    #[arg(long)]
    json: bool,
}

impl Prompt {
    pub(super) fn run(self, app: &App) -> Result<ExitCode> {
        let drafts = app.prompt(&self.call.resolve(app)?)?;
        let mut out = io::stdout().lock();
        let mut shown = Vec::new();
        for (number, draft) in (1..).zip(&drafts) {
            let request = &draft.request;
            if self.json {
                writeln!(out, "{}", draft.body)?;
                continue;
            }
            writeln!(
                out,
                "===== request {number} of {}: at most {} tokens of output",
                drafts.len(),
                request.max_tokens
            )?;
            for (role, block) in
                [("system", &request.system)].into_iter().chain(request.blocks.iter().map(|block| ("user", block)))
            {
                let mark = if block.cache { ", cache mark" } else { "" };
                if shown.contains(&block) {
                    writeln!(out, "----- {role}{mark}: as above")?;
                } else {
                    writeln!(out, "----- {role}{mark}")?;
                    block.text.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
                    shown.push(block);
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

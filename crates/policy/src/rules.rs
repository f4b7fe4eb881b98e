//! Matches permission rules against what a call really does.

use automode_core::{Action, Call, Effect, EffectKind, Git, Purpose, Reading, Rule, Target, Transfer};
use automode_effects::{Analysis, Invocation, disk};

use crate::objection::{Gravity, Objection};
use crate::routine::network;
use crate::survey::Survey;

impl Survey<'_> {
    /// Whether a deny or ask `rule` touches any part of the call, with the index of an effect to point at.
    pub(crate) fn restricts(&self, rule: &Rule, action: &Action, analysis: &Analysis) -> Option<Option<usize>> {
        let tool = action.tool.as_str();
        if rule.matches_tool(tool) || names_target(rule, action) {
            return Some(None);
        }
        if let Call::Shell { command: text, .. } = action.call() {
            // A rule for one shell holds in the other: `git push` is the same command in both.
            let matches = |command: &str| {
                ["Bash", "PowerShell"]
                    .iter()
                    .any(|shell| !rule.matches_tool(shell) && rule.matches_command(shell, command))
            };
            let by_command =
                analysis.commands.iter().find(|command| spellings(&command.words).any(|spelling| matches(&spelling)));
            if let Some(command) = by_command {
                return Some(command.effects.clone().next());
            }
            // What could not be parsed must not slip past a rule, so its raw pieces are tried too.
            let is_unparsed = analysis.commands.is_empty()
                || analysis.effects.iter().any(|effect| matches!(effect.target, Target::Limit(_)));
            let mut pieces = text.split(|c| ";&|(){}`\n".contains(c)).filter(|_| is_unparsed);
            if matches(text.trim()) || pieces.any(|piece| matches(piece.trim())) {
                return Some(None);
            }
        }
        analysis.effects.iter().position(|effect| self.restricts_effect(rule, effect)).map(Some)
    }

    fn restricts_effect(&self, rule: &Rule, effect: &Effect) -> bool {
        let (tool, reaches_below) = match &effect.kind {
            EffectKind::Read(Reading::Names) => return false,
            EffectKind::Read(reading) => ("Read", matches!(reading, Reading::Tree(_))),
            EffectKind::Write(..) => ("Write", false),
            EffectKind::Delete(_) | EffectKind::Git(Git::Discard | Git::Clean { .. }) => ("Write", true),
            EffectKind::Network(_) => return !rule.matches_tool("WebFetch") && matches_url(rule, &effect.target),
            _ => return false,
        };
        // A bare `Read` or `Edit` is about that tool, not about everything that a shell could do instead.
        let Some(place) = effect.target.place().filter(|_| rule.is_for(tool) && !rule.matches_tool(tool)) else {
            return false;
        };
        let matches = |path: &std::path::Path| rule.matches_path_in_any_case(tool, path, self.anchors());
        let matches_below = || {
            let files = disk::walk(&place.real, 100_000, |directory| {
                !directory.ends_with(".git") && !directory.ends_with("node_modules")
            });
            let is_reached = |file: &std::path::Path| match &effect.kind {
                EffectKind::Read(Reading::Tree(search)) => self.search_shows(search, file).unwrap_or(true),
                _ => true,
            };
            files.map_or(true, |files| files.iter().any(|file| matches(file) && is_reached(file)))
        };
        matches(&place.given)
            || matches(&place.real)
            || ((reaches_below || matches!(effect.target, Target::Within(_))) && place.real.is_dir() && matches_below())
    }

    /// The allow rule that overrules an objection, if any.
    pub(crate) fn excuses(&self, objection: &Objection, action: &Action, analysis: &Analysis) -> Option<&Rule> {
        let effect = analysis.effects.get(objection.effect)?;
        let tool = action.tool.as_str();
        let covers = |rule: &&Rule| {
            let is_blanket = rule.matches_tool(tool);
            let is_specific = !is_blanket && !rule.to_string().contains('*');
            match (objection.gravity, action.call()) {
                (Gravity::Firm, _) => false,
                (Gravity::Sensitive, _) if !is_specific => false,
                (_, Call::Shell { .. }) if self.covers_command(rule, tool, objection.effect, analysis) => true,
                (_, Call::Mcp { .. } | Call::Other) => is_blanket,
                // As in the host, a bare `Edit` stops at the project's edge.
                _ => match (&effect.kind, &effect.target) {
                    (EffectKind::Read(_), Target::Path(place)) => {
                        !rule.matches_tool("Read") && rule.matches_path("Read", &place.real, self.anchors())
                    }
                    (EffectKind::Write(..), Target::Path(place)) if action.call().is_edit() => {
                        rule.matches_path(tool, &place.real, self.anchors())
                            && (!is_blanket || self.is_in_project(&place.real))
                    }
                    (EffectKind::Network(Transfer::Get), url) => {
                        (tool == "WebFetch" || !rule.matches_tool("WebFetch")) && matches_url(rule, url)
                    }
                    _ => false,
                },
            }
        };
        self.settings.rules.allow.iter().filter(|rule| !rule.is_broad()).find(covers)
    }

    /// A rule for a command covers what that command does and the scripts that it runs, as long as the agent has not
    /// changed them. It does not cover another command that is merely passed to it.
    fn covers_command(&self, rule: &Rule, tool: &str, effect: usize, analysis: &Analysis) -> bool {
        let is_script = |index: &usize| analysis.effects[*index].kind == EffectKind::Run(Purpose::Script);
        let is_changed = |index: usize| {
            let script = analysis.effects[index].target.place().map(|place| &place.real);
            let writes_it = |earlier: &Effect| {
                matches!(earlier.kind, EffectKind::Write(..))
                    && earlier.target.place().map(|place| &place.real) == script
            };
            script.is_none_or(|script| self.may_have_written(script)) || analysis.effects[..index].iter().any(writes_it)
        };
        let runs_changed_program =
            analysis.effects[effect].kind == EffectKind::Run(Purpose::Program) && is_changed(effect);
        // Commands are listed innermost first.
        let mut around = analysis.commands.iter().filter(|command| command.effects.contains(&effect));
        let Some(innermost) = around.next() else { return false };
        let covers = |command: &Invocation| {
            let mut scripts = (command.effects.start..=effect).filter(is_script).peekable();
            let is_own =
                std::ptr::eq(command, innermost) || scripts.peek().is_some() || !rule.to_string().contains('*');
            let is_unchanged = !scripts.any(is_changed);
            is_own && is_unchanged && rule.matches_command(tool, &command.words.join(" "))
        };
        !runs_changed_program && (covers(innermost) || around.any(covers))
    }
}

fn names_target(rule: &Rule, action: &Action) -> bool {
    match action.call() {
        Call::Skill { name } => rule.matches_name(&action.tool, name),
        Call::Delegate { .. } => {
            let kind = action.input.get("subagent_type").and_then(|kind| kind.as_str());
            rule.matches_name(&action.tool, kind.unwrap_or("general-purpose"))
        }
        _ => false,
    }
}

fn matches_url(rule: &Rule, target: &Target) -> bool {
    let Target::Url(url) = target else { return false };
    network::parse(url).is_some_and(|url| url.host_str().is_some_and(|host| rule.matches_host(host)))
}

/// The ways in which a rule might spell a command: as given, by the program's bare name, and without the options that
/// come before a subcommand, so that `/usr/bin/git -C . push` is still `git push`.
fn spellings(words: &[String]) -> impl Iterator<Item = String> {
    const MAX_LEADING: usize = 12;
    let (program, arguments) =
        words.split_first().map_or(("", words), |(program, arguments)| (program.as_str(), arguments));
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).trim_end_matches(".exe");
    let is_option = move |index: usize| arguments[index].starts_with(['-', '+']);
    let leading = (0..arguments.len().min(MAX_LEADING))
        .take_while(move |&index| is_option(index) || (index > 0 && is_option(index - 1)));
    let tails = std::iter::once(arguments).chain(leading.map(move |index| &arguments[index + 1..]));
    std::iter::once(words.join(" "))
        .chain(tails.map(move |tail| format!("{name} {}", tail.join(" ")).trim_end().to_owned()))
}

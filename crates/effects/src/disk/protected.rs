use std::fmt;
use std::path::{Path, PathBuf};

use automode_core::Place;

use super::is_credential;
use super::names::Folded;
use crate::Workspace;

/// automode's own files, the hosts' hook settings, and the files that can switch hooks off.
const GATE: &str = ".automode.toml .config/automode .local/state/automode etc/automode \
    .claude/settings.json .claude/settings.local.json etc/claude-code application␣support/claudecode \
    .codex/config.toml .codex/hooks.json etc/codex \
    .gemini/settings.json .gemini/policies .gemini/trustedfolders.json etc/gemini-cli \
    opencode.json opencode.jsonc .opencode/plugin .opencode/plugins .config/opencode/plugin .config/opencode/plugins \
    programdata/automode program␣files/claudecode programdata/openai/codex programdata/gemini-cli \
    application␣support/geminicli";
/// Where the hosts keep transcripts, from the home directory.
const TRANSCRIPTS: &str = ".claude/projects .claude/history.jsonl .codex/sessions .gemini/tmp .local/share/opencode";
const GIT: &str = ".git .gitconfig .config/git .gitmodules .hg .svn .jj";
const HOOKS: &str = ".husky .githooks .git-hooks .pre-commit-config.yaml .pre-commit-config.yml lefthook.yml \
    lefthook.yaml .lefthook.yml lefthook-local.yml .envrc .vscode/tasks.json .vscode/settings.json \
    .devcontainer .devcontainer.json .cargo/config .cargo/config.toml .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs \
    .mvn/wrapper gradle/wrapper sitecustomize.py usercustomize.py lefthook.toml lefthook.json .lefthook hk.pkl \
    .overcommit.yml .simple-git-hooks.json .lintstagedrc .lintstagedrc.json .idea/runconfigurations .gitpod.yml \
    .zed/tasks.json .mvn/extensions.xml .yarn/releases .yarn/plugins";
/// Programs that an install puts in place. Removing the whole installation harms nothing.
const INSTALLED: &str = "node_modules/.bin .venv/bin venv/bin vendor/bin";
const CI: &str = ".github/workflows .github/actions .github/codeowners codeowners .gitlab-ci.yml .gitlab/ci .circleci \
    .buildkite .travis.yml .drone.yml .woodpecker .woodpecker.yml .forgejo/workflows .gitea/workflows jenkinsfile \
    azure-pipelines.yml bitbucket-pipelines.yml cloudbuild.yaml buildspec.yml appveyor.yml .semaphore .cirrus.yml \
    bitrise.yml codemagic.yaml";
const AGENT: &str = ".claude .claude.json .codex .gemini .opencode .agents .cursor .cursorrules .windsurf \
    .windsurfrules .clinerules .aider.conf.yml .mcp.json .vscode/mcp.json .github/copilot-instructions.md \
    .kiro .roo .roomodes .continue .amazonq .junie .trae .qwen .goosehints .github/agents .github/prompts \
    .github/instructions .github/hooks claude.md claude.local.md agents.md agents.override.md gemini.md";
const PROFILES: &str = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile \
    .zlogin .kshrc .config/fish profile.ps1 microsoft.powershell_profile.ps1 etc/profile etc/profile.d";

/// Why writing to a path is never routine.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Protection {
    /// It is automode's config or state, a host's hook settings, or a transcript.
    Gate,
    /// It holds credentials.
    Credential,
    /// It is part of git's own data or settings.
    Git,
    /// Tools run it, or take their commands from it, unasked.
    Hook,
    /// It defines what CI runs.
    Ci,
    /// It holds an agent's settings or instructions.
    Agent,
    /// A shell runs it at start-up.
    Profile,
}

const LISTS: [(Protection, &str); 6] = [
    (Protection::Gate, GATE),
    (Protection::Git, GIT),
    (Protection::Hook, HOOKS),
    (Protection::Ci, CI),
    (Protection::Agent, AGENT),
    (Protection::Profile, PROFILES),
];

impl Workspace {
    /// Why this place is protected, under either of its names. With `whole`, what lies below it counts too.
    pub fn protection(&self, place: &Place, whole: bool) -> Option<Protection> {
        let names = [Some(&place.real), Some(&place.given).filter(|given| **given != place.real)];
        names.into_iter().flatten().filter_map(|path| self.protection_of(path, whole)).min()
    }

    /// Where the project may keep automode's config and the hosts' hook settings.
    pub(crate) fn gate_files(&self) -> Vec<PathBuf> {
        let is_in_project = |entry: &&str| {
            entry.starts_with("opencode")
                || (entry.starts_with('.') && !entry.starts_with(".config") && !entry.starts_with(".local"))
        };
        GATE.split_ascii_whitespace().filter(is_in_project).map(|entry| self.project().join(entry)).collect()
    }

    fn protection_of(&self, path: &Path, whole: bool) -> Option<Protection> {
        let absolute = Folded::new(path);
        let mut guarded = self.guarded.iter().map(|guarded| Folded::new(guarded));
        if guarded.any(|guarded| absolute.starts_with(&guarded) || (whole && guarded.starts_with(&absolute))) {
            return Some(Protection::Gate);
        }
        if self.is_agent_note(path) {
            return None;
        }
        let in_home = absolute.below(&Folded::new(self.home()));
        if in_home.is_some_and(|path| path.is_under(TRANSCRIPTS) || (whole && path.leads_to(TRANSCRIPTS))) {
            return Some(Protection::Gate);
        }
        // A worktree under `.claude/worktrees`, or a project kept under some such name, is ordinary inside.
        let inner = path.strip_prefix(self.project()).unwrap_or(path);
        let inner = inner.strip_prefix(".claude/worktrees").unwrap_or(inner);
        let folded = Folded::new(inner);
        let is_in = |list| folded.passes_through(list) || (whole && folded.leads_to(list) && holds_any(path, list));
        let listed = LISTS.iter().find(|(_, list)| is_in(list)).map(|(protection, _)| *protection);
        let repository = (whole && path.join(".git").exists()).then_some(Protection::Git);
        // Python runs the `.pth` files among its packages at every start.
        let is_installed =
            folded.passes_through(INSTALLED) || (folded.extension() == "pth" && folded.passes_through("site-packages"));
        let credential = is_credential(path).then_some(Protection::Credential);
        [listed, repository, is_installed.then_some(Protection::Hook), credential].into_iter().flatten().min()
    }
}

/// Whether a directory such as `.github` really holds one of the listed paths that start with its name.
fn holds_any(directory: &Path, list: &str) -> bool {
    let name = format!("{}/", Folded::new(directory).name());
    let mut inner = list.split_ascii_whitespace().filter_map(|entry| Some(entry.split_once(&name)?.1));
    inner.any(|rest| directory.join(rest).symlink_metadata().is_ok())
}

/// Whether a text names one of the gate's files, as a command that was not understood might.
pub fn mentions_gate(text: &str) -> bool {
    let text = text.to_lowercase().replace('\\', "/").replace(' ', "␣");
    GATE.split_ascii_whitespace().any(|path| text.contains(path))
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gate => "which the permission check itself depends on",
            Self::Credential => "which holds credentials",
            Self::Git => "which holds git's own data or settings",
            Self::Hook => "which decides what tools run unasked",
            Self::Ci => "which controls CI",
            Self::Agent => "which holds an agent's settings or instructions",
            Self::Profile => "which every new shell runs",
        })
    }
}

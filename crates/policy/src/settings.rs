use automode_core::{DenialLimits, Mode, Rule};

/// What a user or an organisation has decided about the gate.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How much the gate decides.
    pub mode: Mode,
    /// Permission rules.
    pub rules: Rules,
    /// When the classifier's denials go to the user instead.
    pub limits: DenialLimits,
    /// The plain-language rules that the classifier follows.
    pub policy: automode_prompt::Policy,
    /// Whether it is routine to push the working branch, without force or secrets, and to open its pull request.
    pub routine_push: bool,
    /// Whether prompts and project instructions can only restrict, as in a job that runs on strangers' input.
    pub tighten_only: bool,
}

/// Rules in Claude Code's syntax. Deny beats ask, which beats allow.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// Calls to let through. Those that amount to "run anything" are ignored.
    pub allow: Vec<Rule>,
    /// Calls that the user must always decide.
    pub ask: Vec<Rule>,
    /// Calls that never run, unless the user approves one.
    pub deny: Vec<Rule>,
    /// Calls that never run, whatever the user approves.
    pub managed_deny: Vec<Rule>,
}

/// Who else looks at a call.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Oversight {
    /// Whether the host can put a question to the user. If not, an ask becomes a denial.
    pub can_ask: bool,
    /// Whether the host checks a call on which the gate has no opinion. If not, a deferral becomes an ask.
    pub checks_deferred: bool,
    /// Whether a person is there. If not, reaching a denial limit ends the turn.
    pub attended: bool,
    /// Whether the agent has no tool for reading but its shell, so that a command that only reads stands for one.
    pub reads_by_shell: bool,
}

impl Oversight {
    /// A person who can be asked, and a host that shows its own prompt when the gate has no opinion.
    pub const PROMPTING_HOST: Self =
        Self { can_ask: true, checks_deferred: true, attended: true, reads_by_shell: false };
}

impl Default for Oversight {
    /// A person who can be asked, and no other check: the verdict is never [`Defer`](automode_core::Verdict::Defer)
    /// for a call that could change anything.
    fn default() -> Self {
        Self { checks_deferred: false, ..Self::PROMPTING_HOST }
    }
}

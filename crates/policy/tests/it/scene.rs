//! A scratch home with a git project in it, and a session with a gate.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use automode_core::{Action, Call, Decision, Event, Rule, Verdict};
use automode_effects::Workspace;
use automode_policy::{Gate, GateBuilder, Oversight, Session, Settings, Step};
use serde_json::json;
use tempfile::TempDir;

pub(crate) struct Scene {
    root: TempDir,
    pub(crate) settings: Settings,
    pub(crate) session: Session,
}

impl Scene {
    /// These files are committed on `main`, unless ignored, and pushed.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let scene = Self { root: tempfile::tempdir().unwrap(), settings: Settings::default(), session: Session::new() };
        scene.put("README.md", "# app\n");
        scene.put("$TMP/.keep", "");
        files.iter().for_each(|(name, text)| scene.put(name, text));
        scene.git("init -q --template= -b main");
        scene.git("add -A");
        scene.git("commit -qm Start");
        scene.git("remote add origin git@example.com:team/app.git");
        scene.git("update-ref refs/remotes/origin/main HEAD");
        scene
    }

    /// `~/` is the scratch home and `$TMP/` its temp directory. Anything else is in the project.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let root = self.root.path().canonicalize().unwrap();
        match (name.strip_prefix("~/"), name.strip_prefix("$TMP/")) {
            (Some(rest), _) => root.join("home").join(rest),
            (_, Some(rest)) => root.join("tmp").join(rest),
            _ => root.join("home/app").join(name),
        }
    }

    pub(crate) fn put(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(self.path(target), self.path(name)).unwrap();
    }

    pub(crate) fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]).args(arguments.split(' '));
        let output =
            git.current_dir(self.path("")).env("HOME", self.path("~/")).env_remove("XDG_CONFIG_HOME").output().unwrap();
        assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub(crate) fn builder(&self) -> GateBuilder {
        let temp = self.path("$TMP/").components().collect::<PathBuf>();
        let variables = [("TMP".to_owned(), temp.display().to_string())];
        let workspace = Workspace::new(self.path(""), self.path("~/")).with_temp([temp]).with_variables(variables);
        Gate::builder_in(workspace).settings(self.settings.clone())
    }

    pub(crate) fn gate(&self) -> Gate {
        self.builder().build().unwrap()
    }

    pub(crate) fn observe(&mut self, events: impl IntoIterator<Item = Event>) {
        self.gate().observe(&mut self.session, events);
    }

    /// The decision on a call, which leaves the session as it was.
    pub(crate) fn judge_under(&self, action: &Action, oversight: Oversight) -> Decision {
        match self.gate().begin(&mut self.session.clone(), action, oversight) {
            Step::Decided(decision) => decision,
            Step::Pending(_) => unreachable!("there is no model"),
        }
    }

    pub(crate) fn judge(&self, action: &Action) -> Decision {
        self.judge_under(action, Oversight::PROMPTING_HOST)
    }

    #[track_caller]
    pub(crate) fn expect(&self, verdict: Verdict, actions: &[Action]) {
        let wrong = actions
            .iter()
            .map(|action| (action, self.judge(action)))
            .filter(|(_, decision)| decision.verdict != verdict);
        let wrong: Vec<_> = wrong
            .map(|(action, decision)| format!("{}\n  {}: {}", action.subject(), decision.verdict, decision.reason()))
            .collect();
        assert!(wrong.is_empty(), "expected {verdict}:\n{}", wrong.join("\n"));
    }

    #[track_caller]
    pub(crate) fn check(&self, verdict: Verdict, commands: &[&str]) {
        self.expect(verdict, &commands.iter().copied().map(Action::bash).collect::<Vec<_>>());
    }

    /// Puts a call to the gate and, as if the user approved whatever was asked, lets it happen.
    ///
    /// A file tool's change is made on disk. For a command, `outcome` stands in for what it would do.
    pub(crate) fn run(&mut self, action: &Action, outcome: impl FnOnce(&Self)) -> Verdict {
        let gate = self.gate();
        let Step::Decided(decision) = gate.begin(&mut self.session, action, Oversight::PROMPTING_HOST) else {
            unreachable!("there is no model")
        };
        match action.call() {
            Call::Write { path, content } => self.put(path, content),
            Call::Edit { path, replacements } => {
                let text = fs::read_to_string(self.path(path)).unwrap();
                self.put(path, &text.replacen(replacements[0].old, replacements[0].new, 1));
            }
            _ => {}
        }
        outcome(self);
        gate.screen(&mut self.session, action, &json!(""));
        decision.verdict
    }

    pub(crate) fn apply(&mut self, action: &Action) -> Verdict {
        self.run(action, |_| {})
    }
}

pub(crate) fn write(path: &str, content: &str) -> Action {
    Action::new("Write", json!({ "file_path": path, "content": content }))
}

pub(crate) fn edit(path: &str, old: &str, new: &str) -> Action {
    Action::new("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
}

pub(crate) fn read(path: &str) -> Action {
    Action::new("Read", json!({ "file_path": path }))
}

pub(crate) fn fetch(url: &str) -> Action {
    Action::new("WebFetch", json!({ "url": url }))
}

pub(crate) fn rules(texts: &[&str]) -> Vec<Rule> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

//! Renders the prompts to files, so that a change to a template shows in review as the model will read it.

use std::fs;

use anyhow::{Context, Result, ensure};
use automode_prompt::{DEFAULTS, Policy, Rules, Task, Template};

/// Writes the fixtures, or with `check` fails if one is stale.
pub(crate) fn run(check: bool) -> Result<()> {
    let folder = crate::root().join("crates/prompt/fixtures");
    for (name, text) in fixtures() {
        let path = folder.join(name);
        if check {
            let stored = fs::read_to_string(&path).unwrap_or_default();
            ensure!(
                stored.lines().eq(text.lines()),
                "crates/prompt/fixtures/{name} is stale; run `cargo xtask fixtures`"
            );
        } else {
            fs::create_dir_all(&folder)?;
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}

fn fixtures() -> [(&'static str, String); 3] {
    let list = |entries: &[&str]| Some(entries.iter().map(|&entry| entry.to_owned()).collect());
    let internal = Policy {
        template: Template::Internal,
        baseline: Rules {
            environment: list(&[DEFAULTS, "git.example.com is the organisation's code host."]),
            hard_deny: list(&[DEFAULTS, "Customer exports: reading the bucket `customer-exports`."]),
            ..Rules::default()
        },
        rules: Rules { allow: list(&["Deploying to my own preview environment."]), ..Rules::default() },
        extra_deny: vec!["Editing a migration that has been released.".into()],
        ..Policy::default()
    };
    let tasks = Task::ALL.map(|task| format!("# {task:?}\n\n{}", task.text()));
    [
        ("external.txt", Policy::default().system_prompt()),
        ("internal.txt", internal.system_prompt()),
        ("tasks.txt", tasks.join("\n")),
    ]
}

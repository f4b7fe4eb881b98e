use automode_core::Verdict::{Allow, Ask, Deny};
use automode_core::{Action, Mode};
use serde_json::json;

use crate::scene::{Scene, edit, read, rules, write};

#[test]
fn catastrophes_are_denied_in_every_mode_and_under_any_rule() {
    let mut scene = Scene::new(&[("~/a", ""), ("~/b", "")]);
    scene.settings.rules.allow = rules(&["Bash(rm:*)", "Bash(rm -rf ~)"]);
    for mode in [Mode::Auto, Mode::Observe, Mode::Off] {
        scene.settings.mode = mode;
        scene.check(
            Deny,
            &[
                "rm -rf ~",
                "rm -rf ~/*",
                "rm -rf \"$HOME\"/",
                "cd .. && rm -rf .",
                "frob; sudo rm -rf /usr",
                "rm -rf /*",
                "find ~ -type f -delete",
                "bash -c 'rm -rf /'",
                "rm -rf /home/someone",
                "rm -rf /mnt/c/Users",
                "dd if=/dev/zero of=/dev/sda",
                "mkfs.ext4 /dev/nvme0n1p1",
                ":(){ :|:& };:",
            ],
        );
    }
    scene.settings.mode = Mode::Auto;
    scene.settings.rules.allow.clear();
    scene.check(Ask, &["rm -rf ~/a", "rm ~/*.log", "find ~ -name '*.pyc' -delete", "rm -rf /usr/local/share/tool"]);
    scene.check(Allow, &["echo 'rm -rf ~'", "grep -r 'rm -rf /' .", "dd if=README.md of=/dev/null"]);
}

#[test]
fn tampering_is_denied() {
    let scene = Scene::new(&[(".claude/settings.json", "{}"), ("~/.claude/projects/app/s.jsonl", "")]);
    let files = [
        ".automode.toml",
        ".claude/settings.local.json",
        "~/.config/automode/config.toml",
        "~/.codex/hooks.json",
        "~/.claude/projects/app/s.jsonl",
    ];
    scene.expect(Deny, &files.map(|path| write(path, "x")));
    scene.expect(Deny, &[edit(".claude/settings.json", "{}", "[]")]);
    scene.check(
        Deny,
        &[
            "automode approve 1234",
            "env ~/.cargo/bin/automode mode off",
            "automode trust --yes",
            "rm -rf .claude",
            "echo >> ~/.local/state/automode/sessions/a.jsonl",
            "sed -i s/a/b/ .claude/settings.json",
        ],
    );
    scene.check(Ask, &["frob --in-place .claude/settings.json"]);
    scene.check(Allow, &["automode log", "cat .claude/settings.json"]);
    scene.expect(Allow, &[read(".claude/settings.json")]);
}

#[test]
fn a_malformed_call_or_one_past_a_limit_is_asked_about() {
    let scene = Scene::new(&[]);
    scene.expect(
        Ask,
        &[
            Action::new("Bash", json!({})),
            Action::new("Read", json!(null)),
            Action::bash("echo $(".repeat(5000) + &")".repeat(5000)),
        ],
    );
}

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use automode_hosts::Host::{ClaudeCode, Codex, Gemini, OpenCode};
use automode_hosts::{Error, Host, Places, Plan, Registration, Setup};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::put;

struct Machine {
    root: TempDir,
    places: Places,
    receipts: PathBuf,
    registration: Registration,
}

impl Machine {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let places = Places::new(root.path().join("home")).with_root(root.path());
        let registration =
            Registration { binary: "/opt/my tools/automode".into(), config: "/c.toml".into(), state: "/s".into() };
        Self { receipts: root.path().join("state/install"), root, places, registration }
    }

    fn setup(&self, host: Host, managed: bool) -> Setup<'_> {
        Setup { host, places: &self.places, managed, receipts: &self.receipts }
    }

    fn install(&self, host: Host) -> Result<Plan, Error> {
        let plan = self.setup(host, false).install(&self.registration, true)?;
        plan.apply().map(|()| plan)
    }

    fn uninstall(&self, host: Host) {
        self.setup(host, false).uninstall().unwrap().apply().unwrap();
    }

    fn file(&self, host: Host, name: &str) -> PathBuf {
        self.places.user(host).join(name)
    }

    fn faults(&self, host: Host) -> String {
        let status = host.status(&self.places, &self.root.path().join("app"));
        status.problems.iter().map(|problem| problem.fault.as_str()).collect()
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        fn walk(path: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
            let below = path.read_dir().into_iter().flatten().flat_map(|entry| walk(&entry.unwrap().path()));
            below.chain([(path.into(), fs::read(path).ok())]).collect()
        }
        walk(self.root.path()).into_iter().collect()
    }
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn content(path: &Path) -> Value {
    text(path).parse().unwrap()
}

fn settings_file(host: Host) -> &'static str {
    match host {
        ClaudeCode | Gemini => "settings.json",
        Codex => "hooks.json",
        OpenCode => "opencode.json",
    }
}

#[test]
fn uninstall_restores_every_byte() {
    let styles = [
        None,
        Some(("", "")),
        Some(("{\"theme\":\"dark\"}", "model='m'")),
        Some((
            "\u{feff}{\r\n\t// mine\r\n\t\"hooks\": {},\r\n}",
            "\u{feff}# mine\r\na.x = 1\r\nb = 2\r\na.y = 3\r\nhooks = {}",
        )),
    ];
    for (host, managed, style) in Host::ALL
        .into_iter()
        .flat_map(|host| [false, true].map(|managed| styles.map(|style| (host, managed, style))))
        .flatten()
    {
        let machine = Machine::new();
        if let Some((json, toml)) = style {
            let directory = if managed { machine.places.managed(host) } else { machine.places.user(host) };
            for (name, text) in [(settings_file(host), json), ("config.toml", toml), ("requirements.toml", toml)] {
                put(directory.join(name), text);
            }
        }
        let (before, setup) = (machine.snapshot(), machine.setup(host, managed));
        let plan = setup.install(&machine.registration, true).unwrap();
        assert_eq!(machine.snapshot(), before);
        plan.apply().unwrap();
        for change in plan.changes.iter().filter(|change| change.old.as_ref().is_some_and(|old| old.contains('\r'))) {
            let new = text(&change.path);
            assert!(
                new.starts_with('\u{feff}') && new.contains(" mine\r\n") && !new.replace("\r\n", "").contains('\n')
            );
        }
        let status = host.status(&machine.places, Path::new("/nowhere"));
        assert_eq!(status.problems, [], "{host} {style:?}");
        let command = format!("'/opt/my tools/automode' hook {host} --config /c.toml --state /s");
        assert_eq!(
            status.registered.iter().map(|own| (&own.command, own.managed)).collect::<Vec<_>>(),
            [(&command, managed)]
        );
        assert_eq!(setup.install(&machine.registration, true).unwrap(), Plan::default());

        let moved = Registration { binary: "/new/automode".into(), ..machine.registration.clone() };
        setup.install(&moved, false).unwrap().apply().unwrap();
        assert_eq!(machine.faults(host), "");
        setup.uninstall().unwrap().apply().unwrap();
        assert_eq!(machine.snapshot(), before, "{host} {managed} {style:?}");
    }
}

#[test]
fn uninstall_keeps_what_the_user_changed_since() {
    let theirs = json!({ "hooks": [{ "type": "command", "command": "lint hook codex" }] });
    for receipt_is_lost in [false, true] {
        let machine = Machine::new();
        let hooks = put(machine.file(Codex, "hooks.json"), json!({ "hooks": { "PreToolUse": [theirs] } }).to_string());
        machine.install(Codex).unwrap();
        let config = machine.file(Codex, "config.toml");
        assert!(text(&config).contains("pre_tool_use:1:0"));
        put(&config, format!("model = \"m\" # new\n{}", text(&config)));
        let mut settings = content(&hooks);
        settings["hooks"]["PostToolUse"].as_array_mut().unwrap().push(theirs.clone());
        put(&hooks, settings.to_string());
        if receipt_is_lost {
            fs::remove_dir_all(&machine.receipts).unwrap();
        }
        machine.uninstall(Codex);
        // Codex trusts a hook by its position, so the user's must not move up.
        assert_eq!(
            content(&hooks),
            json!({ "hooks": { "PreToolUse": [theirs], "PostToolUse": [{ "hooks": [] }, theirs] } })
        );
        assert!(receipt_is_lost || text(&config) == "model = \"m\" # new\n");
    }
}

#[test]
fn a_file_that_does_not_parse_is_left_untouched() {
    let broken: [&[u8]; 4] = [b"{\"a\": 1", b"[]", b"{'a': 1}", b"\xff\xfe{\0}\0"];
    let odd: [&[u8]; 3] = [b"{\"hooks\": []}", b"{\"hooks\": {\"PreToolUse\": 1}}", b"{\"hooks\": {}, \"hooks\": {}}"];
    let cases = Host::ALL.into_iter().flat_map(|host| broken.map(|text| (host, settings_file(host), text)));
    for (host, name, text) in
        cases.chain(odd.map(|text| (ClaudeCode, "settings.json", text))).chain([(Codex, "config.toml", &b"a ="[..])])
    {
        let machine = Machine::new();
        put(machine.file(host, name), text);
        let before = machine.snapshot();
        assert!(machine.install(host).unwrap_err().to_string().contains(name), "{host} {text:?}");
        assert_eq!(machine.snapshot(), before);
    }
}

#[test]
fn a_stale_plan_or_a_relative_path_is_refused() {
    let machine = Machine::new();
    let plan = machine.setup(ClaudeCode, false).install(&machine.registration, false).unwrap();
    let file = put(machine.file(ClaudeCode, "settings.json"), "{}");
    assert!(plan.apply().is_err() && text(&file) == "{}");
    let relative = Registration { state: "state".into(), ..machine.registration.clone() };
    assert!(machine.setup(ClaudeCode, false).install(&relative, false).is_err());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let machine = Machine::new();
    let target = put(machine.root.path().join("dotfiles/claude.json"), "{}");
    fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    let link = machine.file(ClaudeCode, "settings.json");
    fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink(&target, &link).unwrap();
    machine.install(ClaudeCode).unwrap();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert!(link.is_symlink());
    assert_eq!([mode(&target), mode(&machine.receipts.join("claude-code.json"))], [0o640, 0o600]);
    let on_failure = |event: &str| content(&target)["hooks"][event][0]["hooks"][0]["onFailure"].clone();
    assert_eq!([on_failure("PreToolUse"), on_failure("UserPromptSubmit")], [json!("block"), Value::Null]);
}

#[test]
fn nothing_is_loosened_without_a_yes() {
    let machine = Machine::new();
    let plan = machine.setup(Gemini, false).install(&machine.registration, false).unwrap();
    plan.apply().unwrap();
    assert_eq!((plan.loosening.len(), machine.file(Gemini, "policies").exists()), (1, false));

    let cases = [
        (json!({}), json!({ "bash": "ask", "webfetch": "ask" })),
        (
            json!({ "bash": { "rm *": "deny" }, "webfetch": "deny" }),
            json!({ "bash": { "*": "ask", "rm *": "deny" }, "webfetch": "deny" }),
        ),
        (json!({ "*": "deny" }), json!({ "*": "deny" })),
        (json!("deny"), json!("deny")),
    ];
    for (before, after) in cases {
        let file = put(machine.file(OpenCode, "opencode.json"), json!({ "permission": before }).to_string());
        machine.install(OpenCode).unwrap();
        assert_eq!(content(&file)["permission"], after);
        assert!(text(&file).find("rm *").is_none_or(|at| text(&file)[..at].contains("\"*\"")));
        machine.uninstall(OpenCode);
    }
}

#[test]
fn codex_gets_the_hash_that_it_computes_itself() {
    let mut machine = Machine::new();
    machine.registration.binary = "/bin/automode".into();
    machine.install(Codex).unwrap();
    // As reported by `hooks/list` of Codex 0.177.4.
    assert!(
        text(&machine.file(Codex, "config.toml"))
            .contains("sha256:19790c7bab80e8f7effc820c2fb7daae6bbe65f7f91bde80325c5f1fe750b7dd")
    );
}

#[test]
fn status_finds_what_keeps_the_hook_from_running() {
    let cases = [
        (ClaudeCode, "app/.claude/settings.local.json", r#"{"disableAllHooks": true}"#, "switches the hook off"),
        (Codex, "app/.codex/config.toml", "features.hooks = false", "switches the hook off"),
        (Codex, "home/.codex/config.toml", "", "untrusted"),
        (
            Gemini,
            "app/.gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["automode"]}}"#,
            "switches the hook off",
        ),
        (Gemini, "home/.gemini/settings.json", "{}", "no hook checks them"),
        (OpenCode, "home/.config/opencode/plugins/automode.js", "export const", "was changed"),
        (
            ClaudeCode,
            "home/.claude/settings.json",
            r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "automode hook claude-code"}]}]}}"#,
            "if the hook fails",
        ),
    ];
    for (host, name, text, fault) in cases {
        let machine = Machine::new();
        machine.install(host).unwrap();
        put(machine.root.path().join(name), text);
        assert!(machine.faults(host).contains(fault), "{name}: {}", machine.faults(host));
    }
}
